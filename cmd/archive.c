/* The `archive` program links each article to the news event that it reports, and records why. */
#include "gaoku/archive/refiling.h"
#include "gaoku/core/cli.h"
#include "gaoku/events/events.h"
#include "gaoku/reindex/backlog.h"
#include "gaoku/store/visibility.h"
#include "gaoku/store/wordlib.h"

/*
 * Batches are large, because an article's event can be found through a similar article in the same
 * batch.
 */
enum { MAX_BATCH_BYTES = 16 << 20, MAX_BATCH_ARTICLES = 20000 };

static struct {
	const char *events;
	char **map;
	Choice rules, date_order;
	bool explain, review;
} options = {
	.rules = { rules_names, RULES_SCORED },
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
	  "How titles are compared with events' names: scored (the default) or classic" },
	{ "explain", 0, NULL, flag_switch, &options.explain,
	  "List every candidate, with its score and verdict, in archiveReason" },
	{ "review", 0, NULL, flag_switch, &options.review,
	  "Print the near misses of the articles that stay unfiled, and no articles" },
	{ 0 },
};

static bool load_event_file(Cli *cli, Store *store, Filer *filer, GError **error)
{
	g_autoptr(GPtrArray) events = record_array_new();
	EventLayout layout = { options.map, options.date_order.value };

	if (strcmp(options.events, "-") == 0 && !*cli_args(cli))
		return fail(error, EX_USAGE, "the events and the articles cannot both be on stdin");
	if (!cli_read_side_file(cli, options.events, read_events, &layout, record_collect, events,
				error) ||
	    !events_number(store, events, error))
		return false;
	if (!events->len)
		cli_say(cli, "\"%s\" has no events, so nothing is filed", options.events);
	for (size_t i = 0; i < events->len; i++)
		filer_add(filer, events->pdata[i]);
	return true;
}

static bool warn_if_no_events(Cli *cli, Store *store, GError **error)
{
	if (options.events || !cli_stderr_is_terminal(cli))
		return true;

	g_autofree char *mark = store_change_mark(store, EVENTS, error);

	if (mark && !*mark)
		cli_say(cli, "the store has no events, so nothing is filed\n"
			     "hint: first run search --unfiled | events suggest | events add");
	return mark;
}

typedef struct {
	Cli *cli;
	Filer *filer;
	GPtrArray *articles;
	size_t bytes;
} Batch;

static bool file_batch(Batch *batch, GError **error)
{
	bool ok = filer_file(batch->filer, batch->articles, cli_emit, batch->cli, error);

	g_ptr_array_set_size(batch->articles, 0);
	batch->bytes = 0;
	return ok;
}

static bool add_to_batch(Record *article, void *data, GError **error)
{
	Batch *batch = data;

	g_ptr_array_add(batch->articles, record_ref(article));
	batch->bytes += record_size(article);
	bool is_full =
		batch->bytes >= MAX_BATCH_BYTES || batch->articles->len >= MAX_BATCH_ARTICLES;

	if (is_full || options.rules.value == RULES_CLASSIC)
		return file_batch(batch, error);
	return true;
}

static bool check_options(const Cli *cli, GError **error)
{
	bool is_plain = !options.events && !options.explain && !options.review &&
			options.rules.value == RULES_SCORED;

	if (!backlog_check_options(cli, error))
		return false;
	if (backlog_options.changed && !is_plain)
		return fail(error, EX_USAGE,
			    "--changed does not go with --events, --explain, --review or the "
			    "classic rules");
	if (!options.events && (options.map || options.date_order.value != DATE_ORDER_UNKNOWN))
		return fail(error, EX_USAGE, "--map and --date-order are for the file of --events");
	if (options.explain && options.review)
		return fail(error, EX_USAGE, "--explain does not go with --review");
	if ((options.explain || options.review) && options.rules.value == RULES_CLASSIC)
		return fail(error, EX_USAGE,
			    "the classic rules have no scores for --explain or --review");
	return true;
}

static bool file_all(Cli *cli, Store *store, const Analyzer *analyzer, GError **error)
{
	bool uses_model = options.rules.value != RULES_CLASSIC && embedder_is_configured();
	g_autoptr(Embedder) embedder = uses_model ? embedder_new(store, error) : NULL;
	FilerSettings settings = { analyzer, store, options.events != NULL, options.rules.value,
				   .embedder = embedder };

	if (uses_model && !embedder)
		return false;
	if (backlog_options.changed)
		return warn_if_no_events(cli, store, error) &&
		       refile_changed(&settings, cli_emit, cli, error);
	if (options.review || options.explain)
		settings.report = options.review ? FILING_REVIEW : FILING_EXPLAIN;
	g_autoptr(Filer) filer = filer_new(&settings, error);
	g_autoptr(GPtrArray) articles = record_array_new();
	Batch batch = { cli, filer, articles, 0 };

	if (options.review)
		cli_set_columns(cli, "id,eventId,score,verdict,conflict,title,eventName");
	if (!filer || !warn_if_no_events(cli, store, error))
		return false;
	if (options.events && !load_event_file(cli, store, filer, error))
		return false;
	return cli_each(cli, add_to_batch, &batch, error) && file_batch(&batch, error);
}

static bool run(Cli *cli, GError **error)
{
	if (!check_options(cli, error))
		return false;
	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(store, error);

	return analyzer && file_all(cli, store, analyzer, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "archive",
		.args = "[FILE...]",
		.doc = "File each article under the event, within a day either side, whose name "
		       "best fits its title. Every record is passed on, and none is stored.",
		.flags = flags,
		.shared_flags = backlog_flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
	};

	visibility_exempt_store();
	return cli_main(&command, argc, argv);
}
