/* wordlib feedback: reports of text that was cut wrongly. */
#include "verbs.h"

static const Flag flags[] = {
	{ "type", 0, "TYPE", flag_choice, &chosen_type,
	  "What the word was wrongly taken for; it is barred as that only" },
	{ 0 },
};

typedef struct {
	const ListedWord *word;
	GPtrArray *ids;
} Report;

static bool print_report(Record *report, void *cli, GError **error)
{
	static const char *const fields[] = { "id",	     "word",	   "type",
					      "materialIds", "createTime", NULL };

	return emit_fields(cli, report, fields, error);
}

static bool list_reports(Cli *cli, Store *store, GError **error)
{
	g_autoptr(Query) query = query_all_of();

	if (chosen_type.value != TYPE_NONE)
		query_add(query, query_equals("type", word_type_names[chosen_type.value]));
	return store_each(store, &(Selection){ FEEDBACK, query, .order = ORDER_NEWEST },
			  print_report, cli, error);
}

static bool keep_id(Record *article, void *ids, GError **error)
{
	const char *id = store_require_id(article, error);

	if (id)
		g_ptr_array_add(ids, g_strdup(id));
	return id;
}

static bool gather_ids(Cli *cli, char **args, GPtrArray *ids, GError **error)
{
	for (; *args; args++) {
		g_autoptr(Record) article = record_new();

		record_set_text(article, "id", *args);
		if (strcmp(*args, "-") == 0
			    ? !cli_read_path(cli, "-", read_ndjson, NULL, keep_id, ids, error)
			    : !keep_id(article, ids, error))
			return false;
	}
	if (ids->len)
		return true;
	error_set(error, EX_USAGE,
		  "give the ids of the articles in which the word was cut wrongly");
	return fail_hint(error, "wordlib add --list black bars a word without a report");
}

/* Only a warning: the articles may have come from a file, and never been stored. */
static bool warn_of_unknown(Cli *cli, Store *store, const GPtrArray *ids, GError **error)
{
	for (size_t i = 0; i < ids->len; i++) {
		g_autoptr(Record) article = NULL;

		if (!store_get_one(store, ARTICLES, ids->pdata[i], &article, error))
			return false;
		if (!article)
			cli_say(cli, "warning: the article \"%s\" is not in the store",
				(char *)ids->pdata[i]);
	}
	return true;
}

static void append_once(GString *list, GHashTable *seen, const char *id)
{
	if (!id || !g_hash_table_add(seen, g_strdup(id)))
		return;
	if (list->len > 1)
		g_string_append_c(list, ',');
	json_quote(list, id, strlen(id));
}

static bool merge(Record **stored, G_GNUC_UNUSED size_t index, void *data,
		  G_GNUC_UNUSED GError **error)
{
	const Report *report = data;
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	GString *list = g_string_new("[");

	if (!*stored) {
		*stored = record_new();
		record_set_text(*stored, "word", report->word->word);
		record_set_text(*stored, "type", word_type_name(report->word->type));
	}
	for (JsonIter it = json_iter(record_get(*stored, "materialIds")); json_next(&it);) {
		g_autofree char *id = json_text(it.value);

		append_once(list, seen, id);
	}
	for (size_t i = 0; i < report->ids->len; i++)
		append_once(list, seen, report->ids->pdata[i]);
	record_take_bytes(*stored, "materialIds", g_string_append_c(list, ']'));
	return true;
}

static bool file_report(Cli *cli, Store *store, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	size_t added;

	if (!listed_words_add(words, cli_args(cli)[0], LIST_BLACK, chosen_type.value, error) ||
	    !gather_ids(cli, cli_args(cli) + 1, ids, error) ||
	    !warn_of_unknown(cli, store, ids, error))
		return false;

	Report report = { &g_array_index(words, ListedWord, 0), ids };
	g_autofree char *id = library_id(report.word);
	g_autoptr(Record) stored = NULL;

	return library_add(store, words, &added, error) &&
	       store_edit(store,
			  &(Edits){ FEEDBACK, (const char *[]){ id }, 1, merge, .data = &report },
			  error) &&
	       store_get_one(store, FEEDBACK, id, &stored, error) &&
	       print_report(stored, cli, error);
}

static bool feedback(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	return store && (*cli_args(cli) ? file_report : list_reports)(cli, store, error);
}

const Command feedback_verb = {
	.name = "feedback",
	.args = "[WORD ID...]",
	.doc = "Report that WORD was wrongly cut out of these articles, and blacklist it; the ID - "
	       "stands for the articles on stdin. With no arguments, list the reports.",
	.flags = flags,
	.uses = CLI_READS | CLI_WRITES | CLI_TEXTS,
	.columns = "createTime,type,word,materialIds",
	.run = feedback,
};
