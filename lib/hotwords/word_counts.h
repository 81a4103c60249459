/*
 * Counts the words in articles' titles and content, in numbered bins such as days.
 *
 * Spellings that fold to the same text count as one word, shown in its commonest spelling. Memory
 * grows with the vocabulary, not with the number of articles.
 */
#pragma once

#include "compounds.h"

typedef struct WordCounts WordCounts;

/*
 * Creates a word counter that counts the mentions of one entity type. With TYPE_NONE it counts all
 * words except blacklisted words, stop words, numbers and single characters. Each of the
 * `compounds`, which may be NULL, counts as one word; with them, a column's label is left out too.
 */
WordCounts *word_counts_new(const Analyzer *analyzer, WordType type, const Compounds *compounds);
void word_counts_free(WordCounts *counts);

/* Counts an article's words in the bin with the given number. */
void word_counts_add(WordCounts *counts, const Record *article, int64_t number);

size_t word_counts_articles(const WordCounts *counts, int64_t number);
/* Returns how many words, counted or not, the articles of a bin have. */
size_t word_counts_length(const WordCounts *counts, int64_t number);
/* Returns true if a folded word is the `source` of an article that was added. */
bool word_counts_has_source(const WordCounts *counts, const char *folded);
/* Returns a new array of the bins' numbers, in ascending order. */
GArray *word_counts_bins(const WordCounts *counts);

/* A word in a ranking. The string belongs to the WordCounts or NewWords that produced it. */
typedef struct {
	const char *word;
	size_t freq, docs;
	size_t headlines; /* The number of articles that have the word in their title. */
	double score;
	/*
	 * The word's number of occurrences and of articles in the baseline period. They are 0
	 * without a baseline.
	 */
	size_t base_freq, base_docs;
	/*
	 * How tightly the word's parts hold together, and how varied its neighbours are. They are
	 * set only in a ranking of newly discovered words.
	 */
	double cohesion, variety;
} RankedWord;

/* Returns the words of a bin that has articles, as a new unsorted array of unscored RankedWord. */
GArray *word_counts_list(const WordCounts *counts, int64_t number, int64_t baseline);
/*
 * Is like word_counts_list(), but if the bin `baseline` has articles too, it returns only the words
 * that occur in a larger share of articles than in the baseline. Their score is Dunning's
 * log-likelihood ratio G², computed over articles so that one article cannot raise a word by
 * repeating it.
 */
GArray *word_counts_rank(const WordCounts *counts, int64_t number, int64_t baseline);
