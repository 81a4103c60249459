/* Turns counts by the index's terms for names into counts by main names. */
#pragma once

#include "gaoku/search/search.h"
#include "gaoku/store/counts.h"

/* Fills counts whose dimensions are set. It must count the same records each time. */
typedef bool (*CountFn)(Counts *counts, void *data, GError **error);

typedef struct {
	size_t dimension; /* The dimension of the counts that is COUNTED_NAMES. */
	const Lexicon *lexicon;
	TypeSet types; /* The types of the names to count, or none for all names. */
	size_t limit;  /* With one dimension, names that are not among this many commonest may be
			  missing. */
	CountFn count; /* It may be called twice, unless the dimension has a lexicon. */
	void *data;
} NameCounting;

/* Fills counts whose dimensions are set, with main names in the dimension of names. */
bool name_counts_read(Counts *counts, const NameCounting *counting, GError **error);
