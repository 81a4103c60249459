/* A reload need not tag an article whose entities are stored already. */
#pragma once

#include "gaoku/store/store.h"

/*
 * Sets are_tagged[i] to whether loading the article at index i would leave the stored text as it
 * is, and that text has current entities. An editor may have corrected the stored text.
 */
bool stored_entities_find(Store *store, const GPtrArray *articles, bool *are_tagged,
			  GError **error);
