/* archive: file each article under an event, and say why. */
#include "gaoku/cli.h"
#include "gaoku/events.h"
#include "gaoku/filing.h"
#include "gaoku/library.h"

static struct {
	const char *events;
	char **map;
	Choice rules, date_order;
} options = {
	.rules = { rules_names, RULES_CLASSIC },
	.date_order = { date_order_names, DATE_ORDER_UNKNOWN },
};

static const Flag flags[] = {
	{ "events", 0, "FILE", flag_path, &options.events,
	  "Take the events from NDJSON or CSV, not from the store" },
	{ "map", 0, "FIELD=COLUMN", flag_texts, &options.map,
	  "For --events: take a field from COLUMN, as events add does" },
	{ "date-order", 0, "ORDER", flag_choice, &options.date_order,
	  "For --events: read 03/04/2024 day first (dmy) or month first (mdy)" },
	{ "rules", 0, "NAME", flag_choice, &options.rules,
	  "How titles are compared with events' names: classic (the default)" },
	{ 0 },
};

static bool keep_event(Record *event, void *events, G_GNUC_UNUSED GError **error)
{
	g_ptr_array_add(events, record_ref(event));
	return true;
}

static bool offer_events(Cli *cli, Store *store, Filer *filer, GError **error)
{
	g_autoptr(GPtrArray) events = record_array_new();
	EventLayout layout = { options.map, options.date_order.value };

	if (strcmp(options.events, "-") == 0 && !*cli_args(cli))
		return fail(error, EX_USAGE, "the events and the articles cannot both be on stdin");
	if (!cli_read_aside(cli, options.events, read_events, &layout, keep_event, events, error) ||
	    !events_number(store, events, error))
		return false;
	for (size_t i = 0; i < events->len; i++)
		filer_add(filer, events->pdata[i]);
	return true;
}

static bool run(Cli *cli, GError **error)
{
	if (!options.events && (options.map || options.date_order.value != DATE_ORDER_UNKNOWN))
		return fail(error, EX_USAGE, "--map and --date-order are for the file of --events");

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? library_analyzer(store, error) : NULL;
	g_autoptr(Filer) filer = filer_new(analyzer, options.events ? NULL : store);

	return analyzer && (!options.events || offer_events(cli, store, filer, error)) &&
	       cli_filter(cli, filer_file, filer, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "archive",
		.args = "[FILE...]",
		.doc = "File each article under the event, within a day either side, whose name "
		       "best fits its title. Every record is passed on, and nothing is stored.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
