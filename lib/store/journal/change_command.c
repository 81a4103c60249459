/* This file runs a command as one change in the journal, and reports what the command changed. */
#include "gaoku/store/change_command.h"

ChangeOptions change_options;

const Flag journal_flags[] = { REASON_FLAG, DRY_RUN_FLAG, { 0 } };

static void append_count(GString *text, size_t count, const char *noun)
{
	if (count)
		g_string_append_printf(text, "%s%zu %s%s", text->len ? " and " : "", count, noun,
				       plural(count));
}

/* Describes a change's counts in a new string, such as "2 events and 14 articles". */
static char *describe(const ChangeCounts *counts)
{
	GString *text = g_string_new(NULL);

	append_count(text, counts->events, "event");
	append_count(text, counts->articles, "article");
	append_count(text, counts->others, "record");
	return g_string_free(text->len ? text : g_string_append(text, "nothing"), false);
}

static bool print_dry_run(Cli *cli, const ChangeCounts *counts, GError **error)
{
	g_autofree char *what = describe(counts);
	g_autoptr(Record) summary = record_new();

	if (cli_is_for_person(cli))
		return cli_printf(cli, error, "would change %s\n", what);
	record_set_int(summary, "count", change_counts_total(counts));
	record_set_int(summary, "articles", counts->articles);
	record_set_int(summary, "events", counts->events);
	return cli_emit(summary, cli, error);
}

static void report_change(Cli *cli, Store *store)
{
	g_autofree char *what = describe(journal_counts(store));
	const char *id = journal_change_id(store);

	if (id)
		cli_remark(cli, "changed %s (change %s)", what, id);
}

static bool make_change(Cli *cli, Store *store, const char *command, ChangeFn make, void *data,
			bool prints_dry_run, GError **error)
{
	change_options.command = command;
	journal_begin(store, &change_options);

	bool ok = make(cli, store, data, error) &&
		  (!prints_dry_run || print_dry_run(cli, journal_counts(store), error));

	report_change(cli, store);
	return journal_end(store, ok, ok ? error : NULL) && ok;
}

bool cli_make_change(Cli *cli, Store *store, const char *command, ChangeFn make, void *data,
		     GError **error)
{
	return make_change(cli, store, command, make, data, false, error);
}

bool cli_run_change(Cli *cli, const char *command, ChangeFn make, void *data, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	return store && make_change(cli, store, command, make, data, change_options.dry_run, error);
}
