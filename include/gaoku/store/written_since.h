/*
 * These functions tell what was written to a collection since a position in its history.
 *
 * Take the new position before reading, and save it only after the work has succeeded. A write that
 * happens meanwhile is then met again by the next reader, and is never missed.
 */
#pragma once

#include "gaoku/store/store.h"

/*
 * Returns the collection's current position as a new string, which is "" if the collection was
 * never written to. Every write up to the position is searchable when this returns.
 */
char *store_position(Store *store, const char *collection, GError **error);

/*
 * Passes the selected records that were written after `position` to the callback, in no particular
 * order. The callback may use the store. Only the selection's collection, query and with_tombstones
 * apply. A position that is NULL, or from another store or copy, selects from every record. A
 * record that was erased without a tombstone is not reported.
 */
bool store_each_written(Store *store, const Selection *selection, const char *position,
			RecordFn callback, void *data, GError **error);
