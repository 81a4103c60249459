/*
 * Lets a store answer from given records, such as those of a file, in place of one collection. All
 * that selects and counts records then works on them. They need no ids, and ids may repeat.
 */
#pragma once

#include "gaoku/store/store.h"

/* Passes each given record to the callback, and fails with the callback's error if that fails. */
typedef bool (*RecordSource)(void *source, RecordFn callback, void *data, GError **error);

/*
 * Replaces a collection, for reading only, and leaves the other collections as they are. ORDER_ANY
 * gives the records in their own order as they arrive, and other orders sort the hits in TMPDIR.
 * The source is read once. Unless `rereads` is true, which keeps a copy of it in TMPDIR, the
 * collection can therefore be read only once.
 */
void store_substitute(Store *store, const char *collection, RecordSource read, void *source,
		      bool rereads);
