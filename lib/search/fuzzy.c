/* Builds the query of a fuzzy search, which matches some of a text's words. */
#include "build.h"
#include "gaoku/core/text.h"

static bool is_punctuation(const Word *word)
{
	return strcmp(word->tag.name, "w") == 0;
}

bool search_is_noise(const Analyzer *analyzer, const Word *word)
{
	return is_punctuation(word) || lexicon_find(analyzer->lexicon, word->text, word->size).stop;
}

static Query *with_weight(Query *query, double weight)
{
	query->weight = weight;
	for (size_t i = 0; i < query->children->len; i++)
		with_weight(query->children->pdata[i], weight);
	return query;
}

Query *search_weighted_phrase(Search *search, const char *text, double weight)
{
	return with_weight(search_phrase(search, text), weight);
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
	return query;
}
