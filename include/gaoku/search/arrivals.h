/*
 * Arrivals are the records that were first stored after a mark, whatever their own dates. Changing
 * a record does not make it arrive again.
 *
 * A mark is {position, arrivalTime, lookTime, shown}: a position as in written_since.h, the latest
 * arrival up to it, when it was made, and hashes of the ids of later arrivals that were shown.
 */
#pragma once

#include "gaoku/store/store.h"

/* A mark remembers at most this many shown records. Further ones may be shown again. */
enum { MAX_SHOWN_RECORDS = 10000 };

/* Returns a new mark after which nothing has arrived yet. */
Record *arrivals_mark_now(Store *store, const char *collection, GError **error);

typedef struct Arrivals Arrivals;

/* Finds what has arrived since a mark. This reads every record that was written since then. */
Arrivals *arrivals_find(Store *store, const char *collection, const Record *mark, GError **error);
void arrivals_free(Arrivals *arrivals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arrivals, arrivals_free)

/* Returns a new query for the arrivals that were not shown before. It refers to `arrivals`. */
Query *arrivals_query(Arrivals *arrivals);
void arrivals_note_shown(Arrivals *arrivals, const Record *record);
/*
 * Returns the new mark. If `saw_all` is true, it lies after all the arrivals. Otherwise it excludes
 * only those that were shown.
 */
Record *arrivals_next_mark(const Arrivals *arrivals, bool saw_all);
