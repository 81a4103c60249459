/* Builds the query of a fuzzy search, which matches some of a text's words. */
#include "build.h"
#include "gaoku/core/text.h"

/*
 * Returns a query's distinct folded words. Punctuation and stop words are left out, unless the
 * query has nothing else.
 */
static GPtrArray *significant_words(const Analyzer *analyzer, const char *text)
{
	GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
	g_auto(Words) words = { 0 };

	analyzer_segment(analyzer, text, strlen(text), NULL, &words);
	for (int lenient = 0; lenient < 2 && !found->len; lenient++) {
		for (const Word *word = words.at; word < words.at + words.count; word++) {
			g_autofree char *spelling = g_strndup(word->text, word->size);
			g_autofree char *folded = text_fold(spelling);
			bool is_noise =
				strcmp(word->tag.name, "w") == 0 ||
				lexicon_find(analyzer->lexicon, word->text, word->size).stop;

			if ((lenient || !is_noise) &&
			    !g_ptr_array_find_with_equal_func(found, folded, g_str_equal, NULL))
				g_ptr_array_add(found, g_steal_pointer(&folded));
		}
	}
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
	g_autoptr(GPtrArray) words = significant_words(search->analyzer, text);
	size_t minimum;

	if (!parse_min_match(min_match ?: "1", words->len, &minimum, error))
		return NULL;

	Query *query = query_some_of(minimum);

	for (size_t i = 0; i < words->len; i++) {
		query_add(query, search_phrase(search, words->pdata[i]));
		search_add_mark(search, words->pdata[i]);
	}
	return query;
}
