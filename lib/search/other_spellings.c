/* Tells a person what the aliases and the black list mean for a search. */
#include "build.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/search/advice.h"

enum { MAX_CHECKED_TEXTS = 8, MAX_SHOWN_SPELLINGS = 5 };

/* Sets *is_missed if some enabled article has a spelling, but not the text that was searched for.
 */
static bool is_missed_in_archive(Store *store, const char *spelling, const char *text,
				 bool *is_missed, GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_status(NULL, error));
	size_t count = 0;

	query_add(query_add(query, query_text(NULL, spelling)), query_not(query_text(NULL, text)));

	bool ok = store_count(store, ARTICLES, query, &count, error);

	*is_missed = count;
	return ok;
}

static bool mention_spellings(GString *hints, Store *store, const Lexicon *lexicon,
			      const char *text, GError **error)
{
	g_autoptr(GPtrArray) spellings = alias_group(lexicon, text);
	g_autoptr(GString) list = g_string_new(NULL);
	size_t shown = 0;

	for (size_t i = 0; i < spellings->len && shown < MAX_SHOWN_SPELLINGS; i++) {
		const char *spelling = spellings->pdata[i];
		bool is_missed = false;

		if (!strstr(spelling, text) &&
		    !is_missed_in_archive(store, spelling, text, &is_missed, error))
			return false;
		if (is_missed)
			g_string_append_printf(list, "%s%s", shown++ ? ", " : "", spelling);
	}
	if (shown)
		g_string_append_printf(
			hints, "\nhint: \"%s\" is also written %s; --entity finds every spelling",
			text, list->str);
	return true;
}

static void collect_texts(const Query *query, GPtrArray *names, GHashTable *texts)
{
	if (query->kind == QUERY_SOME_OF && query->value) {
		g_ptr_array_add(names, query->value);
		return;
	}
	if (query->kind == QUERY_TEXT && g_hash_table_size(texts) < MAX_CHECKED_TEXTS)
		g_hash_table_add(texts, query->value);
	for (size_t i = 0; query->kind != QUERY_NOT && i < query->children->len; i++)
		collect_texts(query->children->pdata[i], names, texts);
}

bool search_explain_names(GString *hints, Store *store, Search *search, GError **error)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	g_autoptr(GHashTable) texts = g_hash_table_new(g_str_hash, g_str_equal);
	bool has_typed_texts = search->mode != MATCH_FUZZY && !search->like;

	if (!search_open_analyzer(search, store, error))
		return false;
	collect_texts(search->query, names, texts);
	for (size_t i = 0; i < names->len; i++)
		if (search_is_blacklisted(search, names->pdata[i]))
			g_string_append_printf(hints,
					       "\nhint: \"%s\" is on the black list, so it is no "
					       "entity; a search for the text still finds it",
					       (char *)names->pdata[i]);
	if (!has_typed_texts || search->is_of_given_records)
		return true;
	EACH_ENTRY(text, unused, texts)
		if (*(char *)text &&
		    !mention_spellings(hints, store, search->analyzer->lexicon, text, error))
			return false;
	return true;
}
