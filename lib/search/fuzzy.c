/*
 * Builds the query of a fuzzy search, which matches some of a text's words. A few pairs of adjacent
 * words add to the score, so that an article with the text's own phrases comes first.
 */
#include "build.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"

enum {
	/* The pairs with the rarest words tell the most, and are the cheapest to find. */
	MAX_PAIRS = 8,
	/* A longer text is ranked well by its words alone. */
	MAX_PAIRED_WORDS = 40,
};

#define PAIR_WEIGHT 0.4

static bool is_punctuation(const Word *word)
{
	return strcmp(word->tag.name, "w") == 0;
}

bool search_is_noise(const Analyzer *analyzer, const Word *word)
{
	return is_punctuation(word) || lexicon_find(analyzer->lexicon, word->text, word->size).stop;
}

double search_word_frequency(const Analyzer *analyzer, const Word *word)
{
	double frequency;
	bool is_known =
		dictionary_find(analyzer->dictionary, word->text, word->size, NULL, &frequency);

	return is_known ? frequency : 0;
}

Query *query_with_weight(Query *query, double weight)
{
	query->weight = weight;
	for (size_t i = 0; i < query->children->len; i++)
		query_with_weight(query->children->pdata[i], weight);
	return query;
}

Query *search_weighted_phrase(Search *search, const char *text, double weight)
{
	return query_with_weight(search_phrase(search, text), weight);
}

/* Adds the folded text from one word to another to an array of new strings, unless it is there. */
static void add_distinct(GPtrArray *texts, const Word *first, const Word *last)
{
	g_autofree char *spelling = g_strndup(first->text, last->text + last->size - first->text);
	g_autofree char *folded = text_fold(spelling);

	if (!g_ptr_array_find_with_equal_func(texts, folded, g_str_equal, NULL))
		g_ptr_array_add(texts, g_steal_pointer(&folded));
}

/*
 * Returns a query's distinct folded words. Punctuation and stop words are left out, unless the
 * query has nothing else.
 */
static GPtrArray *significant_words(const Analyzer *analyzer, const Words *words)
{
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);

	for (int lenient = 0; lenient < 2 && !found->len; lenient++)
		for (size_t i = 0; i < words->count; i++)
			if (lenient || !search_is_noise(analyzer, &words->at[i]))
				add_distinct(found, &words->at[i], &words->at[i]);
	return found;
}

typedef struct {
	const Word *first;
	double frequency; /* The frequency of the rarer of the two words. */
} Pair;

static int rarer_first(const void *a, const void *b)
{
	const Pair *left = a, *right = b;

	return COMPARE(left->frequency, right->frequency) ?: COMPARE(left->first, right->first);
}

/* Returns a query that matches every article, and scores some pairs of adjacent words. */
static Query *pair_scores(Search *search, const Words *words)
{
	g_autoptr(GArray) pairs = g_array_new(false, false, sizeof(Pair));
	g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
	Query *query = query_some_of(0);

	for (size_t i = 1; i < words->count; i++) {
		const Word *first = &words->at[i - 1], *second = &words->at[i];
		Pair pair = { first, MIN(search_word_frequency(search->analyzer, first),
					 search_word_frequency(search->analyzer, second)) };

		if (!is_punctuation(first) && !is_punctuation(second))
			g_array_append_val(pairs, pair);
	}
	g_array_sort(pairs, rarer_first);
	EACH(Pair, pair, pairs)
		if (texts->len < MAX_PAIRS)
			add_distinct(texts, pair->first, pair->first + 1);
	for (size_t i = 0; i < texts->len; i++)
		query_add(query, search_weighted_phrase(search, texts->pdata[i], PAIR_WEIGHT));
	return query;
}

static bool parse_min_match(const char *text, size_t words, size_t *minimum, GError **error)
{
	char *rest;
	uint64_t number = g_ascii_strtoull(text, &rest, 10);
	bool percent = strcmp(rest, "%") == 0;

	if (!g_ascii_isdigit(*text) || (*rest && !percent) || (percent && number > 100))
		return fail(error, EX_USAGE,
			    "--min-match: \"%s\" is neither a number nor a percentage", text);
	number = MIN(percent ? number * words / 100 : number, words);
	*minimum = MAX(number, 1);
	return true;
}

Query *search_fuzzy(Search *search, const char *text, const char *min_match, GError **error)
{
	g_auto(Words) words = { 0 };

	analyzer_segment(search->analyzer, text, strlen(text), NULL, &words);

	g_autoptr(GPtrArray) wanted = significant_words(search->analyzer, &words);
	size_t minimum;

	if (!parse_min_match(min_match ?: "1", wanted->len, &minimum, error))
		return NULL;

	Query *query = query_some_of(minimum);

	for (size_t i = 0; i < wanted->len; i++) {
		query_add(query, search_phrase(search, wanted->pdata[i]));
		search_add_mark(search, wanted->pdata[i]);
	}
	if (words.count > MAX_PAIRED_WORDS)
		return query;
	return query_add(query_add(query_all_of(), query), pair_scores(search, &words));
}
