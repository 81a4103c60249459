/*
 * Takes a sample of the stored articles, as the baseline of distinctive words. The sample has a
 * fixed size and is spread over the archive's last two years, so its cost does not grow.
 */
#pragma once

#include "gaoku/store/store.h"

/* Returns a new set of the ids of the sample's articles. */
GHashTable *archive_sample_new(Store *store, GError **error);
/* Passes each enabled article whose id is still in the set to the callback. */
bool archive_sample_each(Store *store, GHashTable *ids, RecordFn callback, void *data,
			 GError **error);
