/*
 * TermTotals add up the counts of terms over many segments. Each segment gives a run of terms in
 * order, and runs of like size are merged. That reads memory in sequence, and so is several times
 * as fast as looking each term up in a large hash table.
 */
#pragma once

#include "segments.h"

/* The runs, each a GString of terms with their counts, from the largest to the smallest. */
typedef GPtrArray TermTotals;

TermTotals *term_totals_new(void);
/* Starts a run, whose terms must then be added in order. */
void term_totals_begin_run(TermTotals *totals);
void term_totals_add(TermTotals *totals, Term term, uint64_t count);
/* Passes each term and its total to the callback, and frees the totals. */
void term_totals_finish(TermTotals *totals, void (*callback)(Term term, uint64_t count, void *data),
			void *data);
