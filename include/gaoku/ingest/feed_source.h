/*
 * Polls a feed: a [source NAME] in gaoku.conf whose url is http or https. Like the reader of a
 * table it writes nothing, and returns a checkpoint to commit once the articles are stored.
 */
#pragma once

#include "gaoku/ingest/mysql_source.h"

bool source_is_feed(const char *name);

/*
 * Passes a feed's cleaned articles to the request's sink, and adds to *left_out as read_exports()
 * does. Only READ_NEW_ROWS makes a conditional request, and nothing is ever withdrawn.
 */
Record *feed_source_read(Store *store, const SourceRequest *request, size_t *left_out,
			 GError **error);
