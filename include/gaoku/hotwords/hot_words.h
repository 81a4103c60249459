/* Ranks the words of a set of articles, and returns the records that hotwords(1) describes. */
#pragma once

#include "gaoku/nlp/analyzer.h"

typedef enum { HOT_FREQUENT, HOT_RISING, HOT_DISTINCTIVE, HOT_NEW } HotKind;

/*
 * The options for a word ranking. `type` and `period` do not apply to HOT_NEW, the ranking of newly
 * discovered words.
 */
typedef struct {
	HotKind kind;
	WordType type; /* Count only mentions of this type, or all words for TYPE_NONE. */
	/*
	 * The kind of Period, such as a day, for which words are ranked separately, or -1 for one
	 * overall ranking.
	 */
	int period;
	size_t top; /* The number of words to keep in each period. */
	/*
	 * A word is ranked only if it occurs at least this often. 0 selects the default for the
	 * kind of ranking.
	 */
	size_t min_freq;
} HotRequest;

typedef struct HotWords HotWords;

HotWords *hot_words_new(const Analyzer *analyzer, const HotRequest *request);
void hot_words_free(HotWords *words);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HotWords, hot_words_free)

/*
 * These two callbacks add an article to a word ranking or to its baseline, and never fail. The
 * baseline holds the articles against which a word is rising or distinctive. For distinctive words,
 * add it last.
 */
bool hot_words_add(Record *article, void *words, GError **error);
bool hot_words_add_baseline(Record *article, void *words, GError **error);
bool hot_words_has_baseline(const HotWords *words);

/* Returns a new array of records, ordered by period and then by rank. */
GPtrArray *hot_words_rank(HotWords *words);
