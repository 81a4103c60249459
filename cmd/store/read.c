/* This file implements `store get`, `store count` and `store mark`. */
#include "gaoku/display/display.h"
#include "gaoku/reindex/backlog.h"
#include "gaoku/search/search.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/edit_by_id.h"
#include "gaoku/store/wordlib.h"
#include "verbs.h"

static const char *status;

static bool print_record(Cli *cli, Record *record, EventNames *events, GError **error)
{
	if (!event_names_fill(events, record, error))
		return false;
	if (!cli_is_for_person(cli))
		return cli_emit(record, cli, error);

	g_autoptr(GString) text = g_string_new(NULL);

	display_record(text, record);
	return cli_print(cli, text->str, text->len, error);
}

static bool get(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(EventNames) events = event_names_new(store);

	for (char **id = cli_args(cli); store && *id; id++) {
		g_autoptr(Record) record = NULL;

		if (!store_get_one(store, collection(), *id, &record, error))
			return false;
		if (!record)
			report_missing(cli, collection(), *id);
		else if (!print_record(cli, record, events, error))
			return false;
	}
	return store;
}

static bool count(Cli *cli, GError **error)
{
	g_autoptr(Query) query = query_status_in(collection(), status, error);

	if (!query)
		return false;
	g_autoptr(Store) store = store_open(error);
	size_t found;

	return store && store_count(store, collection(), query, &found, error) &&
	       cli_print_count(cli, found, error);
}

static bool mark(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? wordlib_analyzer(store, error) : NULL;

	if (!analyzer)
		return false;

	g_autofree char *environment = backlog_environment(analyzer);
	g_autofree char *articles = store_change_mark(store, ARTICLES, error);
	g_autofree char *words = lexicon_label(analyzer->lexicon);

	if (!articles)
		return false;

	g_autofree char *state = g_strjoin("\n", environment, articles, words, NULL);
	g_autofree char *token = g_compute_checksum_for_string(G_CHECKSUM_SHA256, state, -1);

	return cli_printf(cli, error, "%s\n", token);
}

const Command get_verb = {
	.name = "get",
	.args = "ID...",
	.doc = "Print records, whatever their status; on a terminal, as text to read.",
	.shared_flags = collection_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.run = get,
};

const Command count_verb = {
	.name = "count",
	.doc = "Print how many records there are.",
	.flags =
		(const Flag[]){ { "status", 0, "STATUS", flag_text, &status, STATUS_HELP }, { 0 } },
	.shared_flags = collection_flags,
	.uses = CLI_WRITES,
	.run = count,
};

const Command mark_verb = {
	.name = "mark",
	.doc = "Print a token that changes with the articles, the word library and the models.",
	.run = mark,
};
