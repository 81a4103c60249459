/*
 * Analysis and review of the articles' video and audio: one leased task for each URL.
 *
 * A task is {url, title, articles, stage} in the queue MEDIA_QUEUE. It keeps what each stage found,
 * so a later attempt begins at the stage that was not finished, and a later article costs nothing.
 */
#pragma once

#include "gaoku/tasks.h"

#define MEDIA_QUEUE "media"
#define MEDIA_SECTION "media" /* of gaoku.conf */

/* Whether the provider that is configured is one that exists. Fails with EX_CONFIG. */
bool media_check_provider(GError **error);
