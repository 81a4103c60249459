/* ingest: files and folders in, clean article records out. */
#include "gaoku/clean.h"
#include "gaoku/cli.h"
#include "gaoku/documents.h"
#include "gaoku/repeats.h"
#include "gaoku/rows.h"

static char **map;
static Choice date_order = { date_order_names, DATE_ORDER_UNKNOWN };
static Window window = WINDOW_ALL;

static const Flag flags[] = {
	{ "map", 0, "FIELD=COLUMN", flag_texts, &map,
	  "Take FIELD from COLUMN, or with FIELD= from no column; may be repeated" },
	{ "date-order", 0, "ORDER", flag_choice, &date_order,
	  "Read 03/04/2024 with the day first (dmy) or the month first (mdy)" },
	{ "since", 0, "TIME", flag_since, &window,
	  "Only articles from this date or time, or 3d ago" },
	{ "until", 0, "TIME", flag_until, &window,
	  "Only up to this time, or all through this date" },
	{ 0 },
};

typedef struct {
	Cli *cli;
	Rows rows;
	Cleaning cleaning;
	DocumentWalk walk;
	Repeats *ids;
	size_t undated;
} Ingest;

static bool take_article(Record *article, void *data, GError **error)
{
	Ingest *ingest = data;

	if (!article_clean(article, &ingest->cleaning, error))
		return false;
	if (!window_is_all(window) && !window_holds(window, record_time(article, "publishTime")))
		return true;
	ingest->undated += !json_is_set(record_get(article, "publishTime"));
	return repeats_add(ingest->ids, record_text(article, "id"), error) &&
	       cli_emit(article, ingest->cli, error);
}

/* A Reader. Excel saves a table with tabs as .txt too, so that ending does not settle it. */
static bool read_text_or_rows(Source *source, Sink *sink, void *rows, GError **error)
{
	bool is_rows;

	if (!rows_recognise(source, rows, &is_rows, error))
		return false;
	return is_rows ? read_rows(source, sink, rows, error)
		       : read_text(source, sink, NULL, error);
}

static bool take_file(const char *path, void *data, GError **error)
{
	static const Reader readers[] = { [DOCUMENT_NONE] = read_rows,
					  [DOCUMENT_TEXT] = read_text_or_rows,
					  [DOCUMENT_PAGE] = read_page };
	Ingest *ingest = data;
	DocumentKind kind = document_kind(path);

	ingest->cleaning.is_plain = kind == DOCUMENT_PAGE;
	return cli_read_path(ingest->cli, path, readers[kind], &ingest->rows, take_article, ingest,
			     error);
}

static void report(const GError *error, void *ingest)
{
	cli_report(((Ingest *)ingest)->cli, error);
}

static bool read_all(Ingest *ingest, GError **error)
{
	char **paths = cli_args(ingest->cli);

	if (!*paths)
		return cli_read(ingest->cli, read_rows, &ingest->rows, take_article, ingest, error);
	for (; *paths; paths++) {
		bool is_folder =
			strcmp(*paths, "-") != 0 && g_file_test(*paths, G_FILE_TEST_IS_DIR);

		if (!(is_folder ? documents_walk(*paths, &ingest->walk, error)
				: take_file(*paths, ingest, error)))
			return false;
	}
	return true;
}

static bool warn(const Ingest *ingest, GError **error)
{
	size_t skipped = ingest->walk.skipped, undated = ingest->undated, repeated = 0;

	if (!repeats_count(ingest->ids, &repeated, error))
		return false;
	if (skipped)
		cli_say(ingest->cli,
			"warning: skipped %zu file%s: in a folder, only .txt, .html and .htm are "
			"read",
			skipped, plural(skipped));
	if (undated)
		cli_say(ingest->cli, "warning: %zu undated article%s: no time window will find %s",
			undated, plural(undated), undated == 1 ? "it" : "them");
	if (repeated)
		cli_say(ingest->cli,
			"warning: %zu repeated id%s: the store merges records that share one",
			repeated, plural(repeated));
	return true;
}

static bool run(Cli *cli, GError **error)
{
	g_auto(Repeats) ids = { 0 };
	Ingest ingest = {
		.cli = cli,
		.rows = { article_columns, map,
			  "name the column with --map title=COLUMN or --map content=COLUMN" },
		.cleaning = { .zone = time_zone(), .date_order = date_order.value },
		.walk = { take_file, report, .data = &ingest },
		.ids = &ids,
	};
	g_autoptr(Matcher) matcher = matcher_new(&ingest.rows, error);

	if (!matcher)
		return fail_prefix(error, "--map: ");
	return read_all(&ingest, error) && warn(&ingest, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "ingest",
		.args = "[FILE|FOLDER...]",
		.doc = "Turn each row of NDJSON, JSON, CSV or TSV, and each .txt or .html file, "
		       "into a "
		       "clean article record: columns named, HTML stripped, times normalised, and "
		       "an id "
		       "derived where there is none. Files may be gzipped.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
