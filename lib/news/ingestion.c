#include "gaoku/ingestion.h"

IngestOptions ingest_options = { .date_order = { date_order_names, DATE_ORDER_UNKNOWN },
				 .window = WINDOW_ALL };

static const Flag flags[] = {
	{ "map", 0, "FIELD=COLUMN", flag_texts, &ingest_options.map,
	  "Take FIELD from COLUMN, or with FIELD= from no column; may be repeated" },
	{ "date-order", 0, "ORDER", flag_choice, &ingest_options.date_order,
	  "Read 03/04/2024 with the day first (dmy) or the month first (mdy)" },
	{ "since", 0, "TIME", flag_since, &ingest_options.window,
	  "Only articles from this date or time, or 3d ago" },
	{ "until", 0, "TIME", flag_until, &ingest_options.window,
	  "Only up to this time, or all through this date" },
	{ "source", 0, "NAME", flag_text, &ingest_options.source,
	  "Read the new rows of [source NAME] in gaoku.conf, a MySQL table or query" },
	{ "full", 0, NULL, flag_switch, &ingest_options.full, "Read all of the source's rows" },
	{ "reconcile", 0, NULL, flag_switch, &ingest_options.reconcile,
	  "Print what the source has deleted, and what the store has missed" },
	{ "checkpoint", 0, "FILE", flag_path, &ingest_options.checkpoint,
	  "Write the position reached in the source to FILE" },
	{ "commit", 0, "FILE", flag_path, &ingest_options.commit,
	  "Store the position in FILE, once its articles are stored" },
	{ 0 },
};

int ingest_main(bool (*run)(Cli *cli, GError **error), int argc, char **argv)
{
	const Command command = {
		.name = "ingest",
		.args = "[FILE|FOLDER...]",
		.doc = "Turn each row of NDJSON, JSON, CSV, TSV or a MySQL source, and each .txt "
		       "or "
		       ".html file, into a clean article record: columns named, HTML stripped, "
		       "times normalised, and an id derived where there is none. Files may be "
		       "gzipped.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
	};

	return cli_main(&command, argc, argv);
}

bool ingestion_print(Ingestion *ingestion, Record *article, GError **error)
{
	Window window = ingest_options.window;

	if (!window_is_all(window) && !window_holds(window, record_time(article, "publishTime")))
		return true;
	ingestion->undated += !json_is_set(record_get(article, "publishTime"));
	return repeats_add(&ingestion->ids, record_text(article, "id"), error) &&
	       cli_emit(article, ingestion->cli, error);
}

bool ingestion_warn(Ingestion *ingestion, GError **error)
{
	size_t undated = ingestion->undated, repeated = 0;

	if (!repeats_count(&ingestion->ids, &repeated, error))
		return false;
	if (undated)
		cli_say(ingestion->cli,
			"warning: %zu undated article%s: no time window will find %s", undated,
			plural(undated), undated == 1 ? "it" : "them");
	if (repeated)
		cli_say(ingestion->cli,
			"warning: %zu repeated id%s: the store merges records that share one",
			repeated, plural(repeated));
	return true;
}

void ingestion_clear(Ingestion *ingestion)
{
	repeats_clear(&ingestion->ids);
}
