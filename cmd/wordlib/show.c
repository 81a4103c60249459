/* wordlib list and export. */
#include "gaoku/text.h"
#include "verbs.h"

static const Flag list_flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "Only white, black or stop (default: all)" },
	{ "type", 0, "TYPE", flag_choice, &chosen_type, "Only " TYPE_HELP },
	{ 0 },
};

static const Flag export_flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "white, black or stop (default: white; with --format, all)" },
	{ "type", 0, "TYPE", flag_choice, &chosen_type, "Only " TYPE_HELP },
	{ 0 },
};

static bool word_holds(const Record *entry, const char *text, G_GNUC_UNUSED void *data)
{
	g_autofree char *word = text_fold(record_text_or_empty(entry, "word"));

	return strstr(word, text);
}

static bool each_entry(Cli *cli, RecordFn take, void *data, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Query) query = query_all_of();

	if (chosen_list.value >= 0)
		query_add(query, query_equals("list", word_list_names[chosen_list.value]));
	if (chosen_type.value != TYPE_NONE)
		query_add(query, query_equals("type", word_type_names[chosen_type.value]));
	for (char **text = cli_args(cli); *text; text++) {
		g_autofree char *folded = text_fold(*text);

		query_add(query, query_test(word_holds, folded, NULL));
	}
	return store && store_each(store, &(Selection){ WORDS, query, .order = ORDER_ID }, take,
				   data, error);
}

bool emit_fields(Cli *cli, const Record *stored, const char *const *fields, GError **error)
{
	g_autoptr(Record) shown = record_new();

	for (; *fields; fields++) {
		Json value = record_get(stored, *fields);

		record_set(shown, *fields, json_is_set(value) ? value : JSON("null"));
	}
	return cli_emit(shown, cli, error);
}

static bool print_entry(Record *entry, void *cli, GError **error)
{
	return emit_fields(cli, entry, (const char *[]){ "word", "list", "type", NULL }, error);
}

static bool list(Cli *cli, GError **error)
{
	return each_entry(cli, print_entry, cli, error);
}

typedef struct {
	GPtrArray *words;
	GHashTable *seen; /* folded */
} Export;

/* A word has an entry for each of its types. */
static bool keep_once(Record *entry, void *data, G_GNUC_UNUSED GError **error)
{
	const Export *export = data;
	g_autofree char *word = word_clean(record_text_or_empty(entry, "word"), NULL);

	if (word && g_hash_table_add(export->seen, text_fold(word)))
		g_ptr_array_add(export->words, g_steal_pointer(&word));
	return true;
}

static bool export(Cli *cli, GError **error)
{
	if (cli_has_style(cli))
		return list(cli, error);

	g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	chosen_list.value = MAX(chosen_list.value, LIST_WHITE);
	if (!each_entry(cli, keep_once, &(Export){ words, seen }, error))
		return false;

	g_autoptr(GString) text = word_list_format(words);

	return cli_print_plain(cli, text->str, text->len, error);
}

const Command list_verb = {
	.name = "list",
	.args = "[QUERY...]",
	.doc = "Print a record with word, list and type for each entry whose word holds every "
	       "QUERY.",
	.flags = list_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "list,type,word",
	.run = list,
};

const Command export_verb = {
	.name = "export",
	.doc = "Print one list, a word a line; or with --format, records that keep the lists and "
	       "types.",
	.flags = export_flags,
	.uses = CLI_WRITES,
	.run = export,
};
