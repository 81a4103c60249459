/* This file searches the word library, and exports the matches as a plain word list. */
#include "gaoku/core/text.h"
#include "gaoku/store/learned_words.h"

static bool word_contains(const Record *entry, const char *text, G_GNUC_UNUSED void *data)
{
	g_autofree char *word = text_fold(record_text_or_empty(entry, "word"));
	g_autofree char *name = text_fold(record_text_or_empty(entry, "name"));

	return strstr(word, text) || strstr(name, text);
}

typedef struct {
	int list;
	RecordFn callback;
	void *data;
} LearnedSearch;

static bool emit_learned(Record *entry, void *data, GError **error)
{
	const LearnedSearch *search = data;
	g_autoptr(Record) shown = learned_word_describe(entry);

	if (search->list >= 0 && !record_is(shown, "list", word_list_names[search->list]))
		return true;
	return search->callback(shown, search->data, error);
}

bool wordlib_search(Store *store, const WordFilter *request, RecordFn callback, void *data,
		    GError **error)
{
	g_autoptr(Query) query = query_all_of();
	LearnedSearch learned = { request->list, callback, data };

	if (request->learned) {
		query_add(query, query_equals("list", LEARNED_LIST));
		callback = emit_learned;
		data = &learned;
	} else if (request->list >= 0) {
		query_add(query, query_equals("list", word_list_names[request->list]));
	} else {
		query_add(query, query_not(query_equals("list", LEARNED_LIST)));
		query_add(query, query_not(query_equals("list", REJECTED_LIST)));
	}
	if (request->type != TYPE_NONE)
		query_add(query, query_equals("type", word_type_names[request->type]));
	for (char **text = request->texts; text && *text; text++) {
		g_autofree char *folded = text_fold(*text);

		query_add(query, query_test(word_contains, folded, NULL));
	}
	return store_each(store, &(Selection){ WORDS, query, .order = ORDER_ID }, callback, data,
			  error);
}

typedef struct {
	GPtrArray *words;
	GHashTable *seen; /* The case-folded form of each word seen so far, used to skip repeats. */
} Export;

/* Adds an entry's word unless it is a repeat, since a word has an entry for each of its types. */
static bool keep_once(Record *entry, void *data, G_GNUC_UNUSED GError **error)
{
	const Export *export = data;
	g_autofree char *word = word_clean(record_text_or_empty(entry, "word"), NULL);

	if (word && g_hash_table_add(export->seen, text_fold(word)))
		g_ptr_array_add(export->words, g_steal_pointer(&word));
	return true;
}

/* Appends a line with the name and the alias. A parted name stands alone before the tab. */
static bool append_alias(Record *entry, void *lines, G_GNUC_UNUSED GError **error)
{
	const char *name = record_text_or_empty(entry, "name");
	const char *word = record_text_or_empty(entry, "word");

	g_string_append_printf(lines, "%s\t%s\n", name, strcmp(word, name) == 0 ? "" : word);
	return true;
}

GString *wordlib_export(Store *store, const WordFilter *request, GError **error)
{
	if (request->list == LIST_ALIAS) {
		g_autoptr(GString) lines = g_string_new(NULL);

		return wordlib_search(store, request, append_alias, lines, error)
			       ? g_steal_pointer(&lines)
			       : NULL;
	}

	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) seen = string_map_new(NULL);

	if (!wordlib_search(store, request, keep_once, &(Export){ words, seen }, error))
		return NULL;
	return word_list_format(words);
}
