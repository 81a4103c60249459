/* This file implements `wordlib list` and `wordlib export`. */
#include "verbs.h"

static bool only_learned;

static const Flag list_flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "Only white, black, stop or alias (default: all)" },
	{ "type", 't', "TYPE", flag_choice, &chosen_type, "Only " TYPE_HELP },
	{ "learned", 0, NULL, flag_switch, &only_learned,
	  "Only the words that were learned from the archive" },
	{ 0 },
};

static const Flag export_flags[] = {
	{ "list", 0, "LIST", flag_choice, &chosen_list,
	  "white, black, stop or alias (default: white; with --format, all)" },
	{ "type", 't', "TYPE", flag_choice, &chosen_type, "Only " TYPE_HELP },
	{ "learned", 0, NULL, flag_switch, &only_learned,
	  "Only the words that were learned from the archive" },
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
	bool is_learned;
} Printer;

static bool print_entry(Record *entry, void *data, GError **error)
{
	Printer *printer = data;

	printer->printed++;
	if (printer->is_learned)
		return cli_emit(entry, printer->cli, error);
	return emit_fields(printer->cli, entry,
			   (const char *[]){ "word", "list", "type",
					     record_get(entry, "name").size ? "name" : NULL, NULL },
			   error);
}

/* Prints the entries that people added, if `with_added`, and then the learned ones likewise. */
static bool print_entries(Cli *cli, bool with_added, bool with_learned, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	WordFilter request = { chosen_list.value, chosen_type.value, .texts = cli_args(cli) };
	Printer printer = { .cli = cli };

	if (!store ||
	    (with_added && !wordlib_search(store, &request, print_entry, &printer, error)))
		return false;
	request.learned = printer.is_learned = true;
	if (with_learned && !wordlib_search(store, &request, print_entry, &printer, error))
		return false;
	if (!printer.printed)
		cli_remark(
			cli,
			"found no word; only those that were added or learned are listed, not the "
			"shipped ones");
	return true;
}

static bool list(Cli *cli, GError **error)
{
	if (only_learned)
		cli_set_columns(cli, "list,type,word,learned");
	return print_entries(cli, !only_learned, true, error);
}

/* Learned words are left out unless asked for, since an import would make them a person's own. */
static bool export(Cli *cli, GError **error)
{
	if (cli_has_style(cli))
		return print_entries(cli, !only_learned, only_learned, error);

	g_autoptr(Store) store = store_open(error);
	WordFilter request = { MAX(chosen_list.value, LIST_WHITE), chosen_type.value,
			       .learned = only_learned };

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
	.columns = "list,type,word,name,learned.rule",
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
