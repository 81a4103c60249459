/* This file implements `wordlib list` and `wordlib export`. */
#include "verbs.h"

static const Flag list_flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "Only white, black, stop or alias (default: all)" },
	{ "type", 't', "TYPE", flag_choice, &chosen_type, "Only " TYPE_HELP },
	{ 0 },
};

static const Flag export_flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "white, black, stop or alias (default: white; with --format, all)" },
	{ "type", 't', "TYPE", flag_choice, &chosen_type, "Only " TYPE_HELP },
	{ 0 },
};

bool emit_fields(Cli *cli, const Record *stored, const char *const *fields, GError **error)
{
	g_autoptr(Record) shown = record_new();

	for (; *fields; fields++) {
		Json value = record_get(stored, *fields);

		record_set(shown, *fields, json_is_set(value) ? value : JSON("null"));
	}
	return cli_emit(shown, cli, error);
}

typedef struct {
	Cli *cli;
	size_t printed;
} Printer;

static bool print_entry(Record *entry, void *data, GError **error)
{
	Printer *printer = data;

	printer->printed++;
	return emit_fields(printer->cli, entry,
			   (const char *[]){ "word", "list", "type",
					     record_get(entry, "name").size ? "name" : NULL, NULL },
			   error);
}

static bool list(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	WordFilter request = { chosen_list.value, chosen_type.value, cli_args(cli) };
	Printer printer = { .cli = cli };

	if (!store || !wordlib_search(store, &request, print_entry, &printer, error))
		return false;
	if (!printer.printed)
		cli_remark(cli, "found no word; only those that were added are listed, not the "
				"shipped ones");
	return true;
}

static bool export(Cli *cli, GError **error)
{
	if (cli_has_style(cli))
		return list(cli, error);

	g_autoptr(Store) store = store_open(error);
	WordFilter request = { MAX(chosen_list.value, LIST_WHITE), chosen_type.value, NULL };

	if (!store)
		return false;
	g_autoptr(GString) text = wordlib_export(store, &request, error);

	return text && cli_print_plain(cli, text->str, text->len, error);
}

const Command list_verb = {
	.name = "list",
	.args = "[QUERY...]",
	.doc = "Print a record with word, list and type for each entry whose word holds every "
	       "QUERY.",
	.flags = list_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "list,type,word,name",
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
