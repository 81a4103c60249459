/* Parses ingest's options, and prints articles once they have ids and round-ups are split. */
#include "gaoku/ingest/ingest_common.h"
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "gaoku/core/urls.h"
#include "gaoku/ingest/debris.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/id_collisions.h"

enum { MAX_PENDING_ARTICLES = 256, MAX_PENDING_BYTES = 4 << 20 };

IngestOptions ingest_options = { .date_order = { date_order_names, DATE_ORDER_UNKNOWN },
				 .window = WINDOW_ALL,
				 .id_prefix = "" };

static bool flag_columns(const char *arg, void *target, GError **error)
{
	char ***columns = target;

	if (!flag_text(arg, &arg, error))
		return false;
	g_strfreev(*columns);
	*columns = g_regex_split_simple("\\s*[,，]\\s*", arg, 0, 0);
	return true;
}

static const Flag flags[] = {
	{ "map", 0, "FIELD=COLUMN", flag_texts, &ingest_options.map,
	  "Take FIELD from COLUMN, or with FIELD= from no column; may be repeated" },
	{ "columns", 0, "NAME,...", flag_columns, &ingest_options.columns,
	  "Read tables that have no header, whose columns have these names" },
	{ "date-order", 0, "ORDER", flag_choice, &ingest_options.date_order,
	  "Read 03/04/2024 with the day first (dmy) or the month first (mdy)" },
	{ "id-prefix", 0, "TEXT", flag_text, &ingest_options.id_prefix,
	  "Put TEXT before each id, for a file whose ids other articles have" },
	{ "overwrite", 0, NULL, flag_switch, &ingest_options.overwrites,
	  "Let an article overwrite a stored one with its id, however unlike they are" },
	{ "since", 0, "TIME", flag_since, &ingest_options.window,
	  "Only articles from this date or time, or 3d ago" },
	{ "until", 0, "TIME", flag_until, &ingest_options.window,
	  "Only up to this time, or all through this date" },
	{ "split-digests", 0, NULL, flag_switch, &ingest_options.split,
	  "Print a record for each item of a round-up, with parentId" },
	{ "source", 0, "NAME", flag_text, &ingest_options.source,
	  "Read what is new in [source NAME] of gaoku.conf: a feed, or a MySQL table or query" },
	{ "full", 0, NULL, flag_switch, &ingest_options.full, "Read all of the source's rows" },
	{ "reconcile", 0, NULL, flag_switch, &ingest_options.reconcile,
	  "Print what the source has deleted, and what the store has missed" },
	{ "confirm-deletions", 0, NULL, flag_switch, &ingest_options.confirms_deletions,
	  "Pass on the source's deletions, however many they are" },
	{ "checkpoint", 0, "FILE", flag_path, &ingest_options.checkpoint,
	  "Write the position reached in the source to FILE" },
	{ "commit", 0, "FILE", flag_path, &ingest_options.commit,
	  "Store the position in FILE, once its articles are stored" },
	{ 0 },
};

static bool (*run_program)(Cli *cli, GError **error);

static bool configure_and_run(Cli *cli, GError **error)
{
	bool always_splits = false;

	if (!config_switch("split-digests", &always_splits, error))
		return false;
	ingest_options.split |= always_splits;
	return run_program(cli, error);
}

int ingest_main(bool (*run)(Cli *cli, GError **error), int argc, char **argv)
{
	const Command command = {
		.name = "ingest",
		.args = "[FILE|FOLDER...]",
		.doc = "Turn each item of a feed, each row of NDJSON, JSON, CSV, TSV, .xlsx or a "
		       "MySQL source, and each .txt, .html or .docx file, into a clean article "
		       "record: columns named, HTML stripped, times normalised, and an id derived "
		       "where there is none. Files may be gzipped.",
		.flags = flags,
		.uses = CLI_READS | CLI_WRITES,
		.run = configure_and_run,
	};

	run_program = run;
	return cli_main(&command, argc, argv);
}

static bool print_article(Record *article, void *data, GError **error)
{
	IngestOutput *output = data;

	if (!article_has_text(article))
		return cli_emit(article, output->cli, error);
	output->undated += !json_is_set(record_get(article, "publishTime"));
	return duplicate_counter_add(&output->ids, record_text(article, "id"), error) &&
	       cli_emit(article, output->cli, error);
}

bool ingest_output_withdraw(Record *withdrawal, void *output, GError **error)
{
	return cli_emit(withdrawal, ((IngestOutput *)output)->cli, error);
}

static bool compare_with_store(IngestOutput *output, GPtrArray *articles, GError **error)
{
	if (!output->store)
		output->store = output->own_store = store_open(error);
	if (!output->store)
		return false;
	if (!output->url_ids)
		output->url_ids =
			url_ids_new(output->store, ingest_options.id_prefix, ingest_options.split);
	output->feed_items.store = output->store;
	output->feed_items.id_prefix = ingest_options.id_prefix;
	output->feed_items.splits = ingest_options.split;

	size_t stored;

	return url_ids_assign(output->url_ids, articles, &stored, error) &&
	       feed_items_match(&output->feed_items, articles, stored == articles->len, error);
}

static bool reject_collision(const Reject *reject, void *output, GError **error)
{
	return cli_reject_and_report(reject, ((IngestOutput *)output)->cli, error);
}

static bool print_split(IngestOutput *output, const GPtrArray *articles, GError **error)
{
	RoundupSplitOptions options = { output->store,	  ingest_options.reconcile,
					print_article,	  ingest_output_withdraw,
					reject_collision, output };

	return roundups_split(&options, articles, error);
}

static bool flush_pending(IngestOutput *output, GError **error)
{
	g_autoptr(GPtrArray) pending = g_steal_pointer(&output->pending);

	output->pending_bytes = 0;
	if (!pending)
		return true;
	if (!compare_with_store(output, pending, error))
		return false;
	if (ingest_options.split)
		return print_split(output, pending, error);
	for (size_t i = 0; i < pending->len; i++)
		if (!print_article(pending->pdata[i], output, error))
			return false;
	return true;
}

static void add_prefix(Record *article, const char *field)
{
	const char *id = record_text(article, field);

	if (id && *ingest_options.id_prefix)
		record_take_text(article, field, g_strconcat(ingest_options.id_prefix, id, NULL));
}

bool ingest_output_print(IngestOutput *output, Record *article, GError **error)
{
	Window window = ingest_options.window;
	bool is_in_window =
		window_is_all(window) || window_holds(window, record_time(article, "publishTime"));

	if (!is_in_window && !article_is_takedown(article))
		return true;
	if (article_is_page_credit(article)) {
		output->page_credits++;
		return true;
	}
	if (!record_text(article, "id") && !url_is_address(record_text(article, "url")))
		record_take_text(article, "id", article_derive_id(article));
	/* An article that still needs an id from its URL loses its debris when it gets one. */
	if (record_text(article, "id"))
		article_remove_debris(article);
	add_prefix(article, "id");
	add_prefix(article, PARENT_ID);
	record_set(article, LOAD_OVERWRITES,
		   ingest_options.overwrites ? JSON("true") : (Json){ 0 });

	bool needs_store = ingest_options.split || !record_text(article, "id") ||
			   article_is_feed_item(article) || record_is_true(article, UNPUBLISHED) ||
			   output->feed_items.is_polled;

	/* Once one article is buffered, later articles are buffered too, to keep the order. */
	if (!needs_store && !output->pending)
		return print_article(article, output, error);
	output->pending = output->pending ?: record_array_new();
	g_ptr_array_add(output->pending, record_copy(article));
	output->pending_bytes += record_size(article);
	if (output->pending->len < MAX_PENDING_ARTICLES &&
	    output->pending_bytes < MAX_PENDING_BYTES)
		return true;
	return flush_pending(output, error);
}

bool ingest_output_finish(IngestOutput *output, GError **error)
{
	if (!flush_pending(output, error))
		return false;

	size_t undated = output->undated, repeated = 0;

	if (!duplicate_counter_total(&output->ids, &repeated, error))
		return false;
	if (undated)
		cli_say(output->cli, "warning: %zu undated article%s: no time window will find %s",
			undated, plural(undated), undated == 1 ? "it" : "them");
	if (output->page_credits)
		cli_say(output->cli,
			"warning: left out %zu record%s of page credits (本版责编) with no story",
			output->page_credits, plural(output->page_credits));
	if (output->feed_items.taken_down)
		cli_say(output->cli, "disabled %zu stored post%s that the site no longer shows",
			output->feed_items.taken_down, plural(output->feed_items.taken_down));
	if (repeated)
		cli_say(output->cli,
			"warning: %zu repeated id%s: the store merges the versions of an article, "
			"and rejects others",
			repeated, plural(repeated));
	return true;
}

void ingest_output_clear(IngestOutput *output)
{
	duplicate_counter_clear(&output->ids);
	g_clear_pointer(&output->url_ids, url_ids_free);
	g_clear_pointer(&output->feed_items.published, g_hash_table_unref);
	g_clear_pointer(&output->own_store, store_free);
	g_clear_pointer(&output->pending, g_ptr_array_unref);
}
