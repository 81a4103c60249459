/* Implements `events add`, which stores new events and prints them with their ids. */
#include "gaoku/store/change_command.h"
#include "verbs.h"

enum { MAX_BATCH_EVENTS = 10000 };

static struct {
	const char *name, *time;
	char **map;
	Choice date_order;
} options = { .date_order = { date_order_names, DATE_ORDER_UNKNOWN } };

static const Flag flags[] = {
	{ "name", 0, "NAME", flag_text, &options.name, "Add one event, of this name" },
	{ "time", 0, "TIME", flag_text, &options.time, "Its date or time" },
	{ "map", 0, "FIELD=COLUMN", flag_texts, &options.map,
	  "Take id, eventName, eventTime or status from COLUMN; may be repeated" },
	{ "date-order", 0, "ORDER", flag_choice, &options.date_order,
	  "Read 03/04/2024 day first (dmy) or month first (mdy)" },
	DRY_RUN_FLAG,
	{ 0 },
};

typedef struct {
	Cli *cli;
	Store *store;
	GPtrArray *batch;
} Context;

static bool report_stored(Cli *cli, const Record *given, Record *stored, GError **error)
{
	if (event_is_same(given, stored)) {
		if (record_is_enabled(given) && !record_is_enabled(stored))
			cli_remark(cli,
				   "warning: \"%s\" was merged, deleted or disabled, and stays so",
				   record_text(stored, "id"));
		return change_options.dry_run || cli_emit(stored, cli, error);
	}

	g_autoptr(GError) cause = NULL;

	error_set(&cause, EX_DATAERR, "the id \"%s\" belongs to another event: \"%s\" at %s",
		  record_text(stored, "id"), record_text_or_empty(stored, "eventName"),
		  record_text_or_empty(stored, "eventTime"));
	error_hint(&cause, "leave the id out, or add --map id=, to get a new one");
	return cli_reject(&(Reject){ record_origin(given), given, .cause = cause }, cli, error);
}

static bool flush(Context *context, GError **error)
{
	g_autoptr(GPtrArray) stored =
		events_add(context->store, context->batch, options.name ? ADD_ANEW : ADD_UNSEEN,
			   &journal_counts(context->store)->events, error);

	for (size_t i = 0; stored && i < stored->len; i++)
		if (!report_stored(context->cli, context->batch->pdata[i], stored->pdata[i], error))
			return false;
	g_ptr_array_set_size(context->batch, 0);
	return stored;
}

static bool take_event(Record *event, void *data, GError **error)
{
	Context *context = data;

	g_ptr_array_add(context->batch, record_ref(event));
	/*
	 * A dry run stores nothing, so it keeps all events in one batch in order to notice
	 * duplicates.
	 */
	return context->batch->len < MAX_BATCH_EVENTS || change_options.dry_run ||
	       flush(context, error);
}

static bool take_flags(Context *context, GError **error)
{
	g_autoptr(Record) event = record_new();
	Time time;

	if (!options.name || !options.time)
		return fail(error, EX_USAGE, "--name and --time go together; add --%s",
			    options.name ? "time" : "name");
	if (*cli_args(context->cli))
		return fail(error, EX_USAGE, "give either files or --name and --time, not both");
	record_set_text(event, "eventName", options.name);
	if (!parse_event_time(options.time, options.date_order.value, &time, error))
		return fail_prefix(error, "--time: ");
	record_set_time(event, "eventTime", time);
	record_set_text(event, NAMED_BY, "PERSON");
	if (!event_clean(event, options.date_order.value, error))
		return fail_as(error, EX_USAGE);
	return take_event(event, context, error);
}

static bool add_events(Cli *cli, Store *store, G_GNUC_UNUSED void *data, GError **error)
{
	g_autoptr(GPtrArray) batch = record_array_new();
	EventLayout layout = { options.map, options.date_order.value };
	Context context = { cli, store, batch };
	bool was_read = options.name || options.time
				? take_flags(&context, error)
				: cli_read(cli, read_events, &layout, take_event, &context, error);

	if (!was_read || !flush(&context, error))
		return false;

	size_t added = journal_counts(store)->events;

	if (!change_options.dry_run)
		cli_remark(cli, "added %zu event%s", added, plural(added));
	return true;
}

static bool add(Cli *cli, GError **error)
{
	return cli_run_change(cli, "events add", add_events, NULL, error);
}

const Command add_verb = {
	.name = "add",
	.args = "[FILE...]",
	.doc = "Add the event of --name and --time, or those in NDJSON or CSV, and print each with "
	       "its id. One that is there already is only printed.",
	.flags = flags,
	.uses = CLI_READS | CLI_WRITES,
	.columns = "id,eventTime,eventName",
	.run = add,
	.text_hint = "to add one event, give --name NAME --time DATE",
};
