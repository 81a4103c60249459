/*
 * ingest-source prints the rows of a MySQL source, or the items of a polled feed, as clean
 * articles. ingest runs it for --source.
 */
#include "gaoku/core/files.h"
#include "gaoku/ingest/exports.h"
#include "gaoku/ingest/feed_source.h"
#include "gaoku/ingest/ingest_common.h"
#include "gaoku/ingest/source_checkpoint.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static const IngestOptions *const options = &ingest_options;

static bool check_options(const Cli *cli, GError **error)
{
	bool has_window = !window_is_all(options->window);

	if (options->commit &&
	    (options->source || options->checkpoint || options->full || options->reconcile))
		return fail(error, EX_USAGE,
			    "--commit is a command of its own, for after the pipe");
	if (!options->commit && !options->source)
		return fail(
			error, EX_USAGE,
			"--full, --reconcile, --confirm-deletions and --checkpoint need --source");
	if (*cli_args(cli) || cli_encoding(cli))
		return fail(error, EX_USAGE, "files and --encoding do not go with %s",
			    options->commit ? "--commit" : "--source");
	if (*options->id_prefix)
		return fail(error, EX_USAGE,
			    "--id-prefix is for files; set id-prefix in the source's section");
	if (options->full && options->reconcile)
		return fail(error, EX_USAGE, "--full does not go with --reconcile");
	if (has_window && (options->checkpoint || options->commit))
		return fail(error, EX_USAGE,
			    "--since and --until leave rows out, so they cannot move the cursor");
	return true;
}

/* Removes an old checkpoint file, so that it cannot be committed if this run fails. */
static bool remove_checkpoint(const char *path, GError **error)
{
	struct stat status;

	if (lstat(path, &status) == 0 && !S_ISREG(status.st_mode))
		return fail(error, EX_USAGE, "--checkpoint: \"%s\" is not a plain file", path);
	return unlink(path) == 0 || errno == ENOENT ||
	       fail_errno(error, EX_CANTCREAT, "could not replace \"%s\"", path);
}

static bool write_checkpoint(const char *path, const Record *checkpoint, GError **error)
{
	g_autoptr(GString) line = g_string_append_c(record_json(checkpoint), '\n');

	return file_replace(path, line->str, line->len, error);
}

static bool print_article(Record *article, void *data, GError **error)
{
	IngestOutput *output = data;

	cli_progress(output->cli, 1);
	return ingest_output_print(output, article, error);
}

static SourceReadMode mode(void)
{
	if (options->reconcile)
		return READ_RECONCILE;
	return options->full || !window_is_all(options->window) ? READ_ALL_ROWS : READ_NEW_ROWS;
}

static bool read_source(Cli *cli, Store *store, GError **error)
{
	bool is_feed = source_is_feed(options->source);
	g_auto(IngestOutput) output = { .cli = cli,
					.store = store,
					.feed_items.is_polled = is_feed };
	Sink sink = { print_article, &output, cli_reject, .reject_data = cli };
	SourceRequest request = { .name = options->source,
				  .mode = mode(),
				  .map = options->map,
				  .date_order = options->date_order.value,
				  .window = options->window,
				  .splits = options->split,
				  .confirms_deletions = options->confirms_deletions,
				  .sink = &sink,
				  .withdraw = ingest_output_withdraw };
	size_t left_out = 0;
	g_autoptr(Record) checkpoint = is_feed ? feed_source_read(store, &request, &left_out, error)
					       : mysql_source_read(store, &request, error);

	exports_report(&(Exports){ .left_out = left_out }, cli);
	cli_count_input(cli, sink.seen);
	/* The rows that were read are printed even if the source's deletions were refused. */
	if (!ingest_output_finish(&output, checkpoint ? error : NULL) || !checkpoint)
		return false;
	if (!options->checkpoint)
		return true;
	return cli_require_success(cli, "wrote no checkpoint", error) &&
	       write_checkpoint(options->checkpoint, checkpoint, error);
}

static bool commit(Store *store, const char *path, GError **error)
{
	g_autoptr(InputSource) file = source_open(path, NULL, error);
	size_t size;
	g_autofree char *text = file ? source_rest(file, &size, error) : NULL;

	if (!text)
		return false;

	g_autoptr(Record) checkpoint = record_parse(text, size, NULL);

	return source_checkpoint_commit(store, checkpoint, error) ||
	       fail_prefix(error, "could not commit \"%s\": ", path);
}

static bool run(Cli *cli, GError **error)
{
	if (!check_options(cli, error) ||
	    (options->checkpoint && !remove_checkpoint(options->checkpoint, error)))
		return false;

	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	return options->commit ? commit(store, options->commit, error)
			       : read_source(cli, store, error);
}

int main(int argc, char **argv)
{
	return ingest_main(run, argc, argv);
}
