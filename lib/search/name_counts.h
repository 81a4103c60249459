/* Turns counts by the index's terms for names into counts by main names. */
#pragma once

#include "gaoku/search/search.h"
#include "gaoku/store/counts.h"

/* Fills counts whose dimensions are set. It must count the same records each time. */
typedef bool (*CountFn)(Counts *counts, void *data, GError **error);

/*
 * Fills counts whose given dimension is COUNTED_NAMES, so that it has the main names of some types.
 * With no types, it has all names. `count` is called twice, unless the dimension has a lexicon.
 */
bool name_counts_read(Counts *counts, size_t dimension, const Lexicon *lexicon, TypeSet types,
		      CountFn count, void *data, GError **error);
