/*
 * Analysis and review of the articles' video and audio: one leased task for each URL.
 *
 * A task is {url, medium, title, articles, stage} in the queue MEDIA_QUEUE. It keeps what each
 * stage found, so a later attempt begins at the stage that was not finished, and a later article
 * costs nothing. Between attempts it is NEW, with `retryTime` after a failure that may pass, and
 * with `waitStart` while a service is at it.
 */
#pragma once

#include "gaoku/tasks.h"

#define MEDIA_QUEUE "media"
#define MEDIA_SECTION "media" /* of gaoku.conf */

/* The id of a URL's task, as a new string. */
char *media_task_id(const char *url);
/* A new string: the URL without its password and query, which may be secrets. */
char *media_shown_url(const char *url);

/* Fails with EX_DATAERR unless media_submit() can take the article. */
bool media_admit(const Record *article, GError **error);
/*
 * Queues the URLs of admitted articles, and gives the stored articles what is known already. Adds
 * to *queued the number of new tasks.
 */
bool media_submit(Store *store, const GPtrArray *articles, size_t *queued, GError **error);

typedef struct {
	bool wait; /* go on until no task is left that a service has or that is to be retried */
	/* Gets each task that an attempt has ended or put off, from one thread at a time. */
	RecordFn report;
	void *data;
} MediaRun;

/* Takes each task that is due as far as it will go. A task's failure is not this call's. */
bool media_run(Store *store, const MediaRun *run, GError **error);

/* Hands over the tasks, oldest first; `state` may be NULL for all. */
bool media_each(Store *store, const char *state, RecordFn take, void *data, GError **error);
/*
 * Makes a task due now, at the stage that failed, or `afresh` from the start. One that is running,
 * or has succeeded and is not wanted afresh, is left alone, and *retried is false.
 */
bool media_retry(Store *store, const char *id, bool afresh, bool *retried, GError **error);
