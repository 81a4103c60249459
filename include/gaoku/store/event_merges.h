/*
 * These functions keep filings correct when events are merged or deleted.
 *
 * A merge or a deletion is one write to the event that goes away. That event keeps its id, and gets
 * the status DELETE and either MERGED_INTO or DISSOLVED. Its articles are updated afterwards, and
 * until then readers see them as if they had been updated.
 */
#pragma once

#include "gaoku/store/articles.h"

#define MERGED_INTO "mergedInto"
#define DISSOLVED "dissolved"

/* Returns the id of the event that `event` was merged into, or NULL. `event` may be NULL. */
const char *event_successor(const Record *event);
bool event_is_dissolved(const Record *event);

/*
 * Looks up an event by id and, if it was merged, follows the merges to the final event. Concurrent
 * merges may form a cycle, which resolves to its lowest id.
 */
bool event_names_resolve(EventNames *names, const char *id, const Record **event, GError **error);

/*
 * Replaces the ids of merged events in an article, both in its filing and in its list of events
 * that it must not be filed under. The article becomes unfiled if its event is dissolved, or if a
 * program filed it under an event that was merged with one on that list.
 */
bool event_names_follow(EventNames *names, Record *article, GError **error);

/* Returns the ids of the events that were merged into `id`. The array belongs to `names`. */
const GPtrArray *event_names_merged(EventNames *names, const char *id, GError **error);

/* Returns a query for the articles, of any status, under an event or any event merged into it. */
Query *event_names_query(EventNames *names, const char *id, GError **error);
/* Counts the articles that event_names_query() selects. `names` may cache the counts. */
bool event_names_count(EventNames *names, const char *id, bool only_enabled, size_t *count,
		       GError **error);

/*
 * Updates the stored articles that a query selects, so that they no longer refer to merged or
 * dissolved events.
 */
bool filings_follow_merges(Store *store, const Query *query, GError **error);

/*
 * Updates the articles of an event that is merged or dissolved. Call this after filing articles:
 * then either the caller sees that the event is gone, or the program that removed it sees the
 * articles.
 */
bool event_update_articles(Store *store, const char *id, GError **error);

/*
 * Fails with EX_USAGE while articles are filed under the event. Erasing the event would let its id
 * be reused, and those articles would then belong to an unrelated event.
 */
bool event_check_unused(Store *store, const char *id, GError **error);
