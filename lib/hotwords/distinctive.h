/*
 * Scores how unusual a word is for some articles. A word's usual rate is a blend of its rate in the
 * baseline articles and in the dictionary's corpus, so a small or missing baseline needs no special
 * case.
 */
#pragma once

#include "word_counts.h"

/*
 * Returns the words of a bin except source credits, with their scores, as a new
 * unsorted array of RankedWord.
 */
GArray *distinctive_words(const WordCounts *counts, const Analyzer *analyzer, int64_t number,
			  int64_t baseline);
/*
 * Removes from a ranking the words that are no more frequent than usual. With `drops_parts`, it
 * also removes each word that is part of a longer and no rarer one.
 */
void distinctive_prune(GArray *ranking, bool drops_parts);
