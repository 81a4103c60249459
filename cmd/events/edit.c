/* Implements `events rename`, `retime`, `merge`, `split` and `delete`. */
#include "gaoku/core/text.h"
#include "gaoku/store/change_command.h"
#include "gaoku/store/edit_by_id.h"
#include "verbs.h"

#include <unistd.h>

static const char *into, *split_name, *split_time;

/* Prints and frees the event that an edit returned. `result` is NULL if the edit failed. */
static bool print_result(Cli *cli, Store *store, Record *result, GError **error)
{
	g_autoptr(Record) event = result;
	g_autoptr(EventNames) names = event_names_new(store);

	if (!event || change_options.dry_run)
		return event;
	return event_count_articles(names, event, error) && cli_emit(event, cli, error);
}

static bool rename_event(Cli *cli, Store *store, void *name, GError **error)
{
	return print_result(cli, store, event_rename(store, cli_args(cli)[0], name, error), error);
}

static bool run_rename(Cli *cli, GError **error)
{
	char **args = cli_args(cli);

	if (g_strv_length(args) != 2)
		return fail(error, EX_USAGE, "give an id and a name; quote a name that has spaces");

	g_autofree char *name = text_trimmed(args[1]);

	if (!*name)
		return fail(error, EX_USAGE, "the new name for \"%s\" is empty", args[0]);
	return cli_run_change(cli, "events rename", rename_event, name, error);
}

static bool retime_event(Cli *cli, Store *store, void *time, GError **error)
{
	return print_result(cli, store, event_retime(store, cli_args(cli)[0], *(Time *)time, error),
			    error);
}

static bool run_retime(Cli *cli, GError **error)
{
	Time time;

	if (g_strv_length(cli_args(cli)) != 2)
		return fail(error, EX_USAGE, "give an id and a date; quote a time that has spaces");
	return parse_event_time(cli_args(cli)[1], DATE_ORDER_UNKNOWN, &time, error) &&
	       cli_run_change(cli, "events retime", retime_event, &time, error);
}

static bool collect_ids(const char *const *ids, size_t count, void *all,
			G_GNUC_UNUSED GError **error)
{
	for (size_t i = 0; i < count; i++)
		g_ptr_array_add(all, g_strdup(ids[i]));
	return true;
}

static bool split_event(Cli *cli, Store *store, void *split, GError **error)
{
	return print_result(cli, store, event_split(store, split, error), error);
}

static bool run_split(Cli *cli, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	EventSplit split = { cli_args(cli)[0], ids, split_name, TIME_NONE };

	if (split_time && !parse_event_time(split_time, DATE_ORDER_UNKNOWN, &split.time, error))
		return fail_prefix(error, "--time: ");
	change_options.moves_filings = true;
	return each_given_id(cli, cli_args(cli) + 1, collect_ids, ids, error) &&
	       cli_run_change(cli, "events split", split_event, &split, error);
}

static bool merge_events(Cli *cli, Store *store, G_GNUC_UNUSED void *data, GError **error)
{
	g_auto(GStrv) ids = g_strdupv(cli_args(cli));
	g_autofree char *kept =
		into ? g_strdup(into) : g_steal_pointer(&ids[g_strv_length(ids) - 1]);

	return print_result(cli, store, events_merge(store, ids, kept, error), error);
}

static bool merge(Cli *cli, GError **error)
{
	if (!into && g_strv_length(cli_args(cli)) < 2)
		return fail(error, EX_USAGE, "give the events to merge, and last the one to keep");
	change_options.moves_filings = true;
	return cli_run_change(cli, "events merge", merge_events, NULL, error);
}

typedef struct {
	Cli *cli;
	Store *store;
} Context;

/*
 * Deletes an event. An id that is unknown, or whose event was merged into another, is reported and
 * does not stop the other deletions.
 */
static bool delete_id(const Context *context, const char *id, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (event_delete(context->store, id, &cause))
		return true;
	if (!error_is(cause, EX_NOINPUT) && !error_is(cause, EX_DATAERR))
		return fail_with(error, &cause);
	cli_report(context->cli, cause);
	return true;
}

static bool delete_record(Record *event, void *context, GError **error)
{
	const char *id = record_require_text(event, "id", error);

	return id && delete_id(context, id, error);
}

static bool delete_events(Cli *cli, Store *store, G_GNUC_UNUSED void *data, GError **error)
{
	char **ids = cli_args(cli);
	Context context = { cli, store };

	if (!*ids)
		return cli_each(cli, delete_record, &context, error);
	for (; *ids; ids++)
		if (!delete_id(&context, *ids, error))
			return false;
	return true;
}

static bool run_delete(Cli *cli, GError **error)
{
	if (!*cli_args(cli) && isatty(STDIN_FILENO))
		return fail(error, EX_USAGE, "give ids, or pipe in events");
	change_options.moves_filings = true;
	return cli_run_change(cli, "events delete", delete_events, NULL, error);
}

const Command rename_verb = {
	.name = "rename",
	.args = "ID NAME",
	.doc = "Give an event another name, which its articles show at once, and print it.",
	.flags = journal_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = EVENT_COLUMNS,
	.run = run_rename,
};

const Command retime_verb = {
	.name = "retime",
	.args = "ID TIME",
	.doc = "Give an event another date or time, and print it. It keeps its id and its "
	       "articles.",
	.flags = journal_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = EVENT_COLUMNS,
	.run = run_retime,
};

const Command split_verb = {
	.name = "split",
	.args = "EVENT [ID...]",
	.doc = "Move the articles named, or those on stdin, from an event to a new one, and print "
	       "that.",
	.flags = (const Flag[]){ { "name", 0, "NAME", flag_text, &split_name,
				   "The new event's name (default: its first headline)" },
				 { "time", 0, "TIME", flag_text, &split_time,
				   "Its date or time (default: that of its first article)" },
				 REASON_FLAG,
				 DRY_RUN_FLAG,
				 { 0 } },
	.uses = CLI_READS | CLI_WRITES | CLI_TEXTS,
	.columns = EVENT_COLUMNS,
	.run = run_split,
};

const Command merge_verb = {
	.name = "merge",
	.args = "ID...",
	.doc = "Merge events into the last one named, which takes their articles, and print it.",
	.flags = (const Flag[]){ { "into", 0, "ID", flag_text, &into,
				   "Merge all of those named into this one" },
				 REASON_FLAG,
				 DRY_RUN_FLAG,
				 { 0 } },
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = EVENT_COLUMNS,
	.run = merge,
};

const Command delete_verb = {
	.name = "delete",
	.args = "[ID...]",
	.doc = "Delete the events named, or those on stdin. Their articles become unfiled.",
	.flags = journal_flags,
	.uses = CLI_READS | CLI_TEXTS,
	.run = run_delete,
};
