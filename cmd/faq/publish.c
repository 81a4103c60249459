/* faq publish and faq pull. */
#include "gaoku/faq_corpus.h"
#include "gaoku/faq_releases.h"
#include "gaoku/rows.h"
#include "shared.h"

#include <unistd.h>

/* A smaller corpus may well lose half of its entries on purpose. */
enum { GUARDED_SIZE = 100 };

static char **map;
static bool update, force;

typedef struct {
	Rows rows;
	FaqPublication publication;
	size_t seen, taken;
} Input;

static bool read_counting(Source *source, Sink *sink, void *data, GError **error)
{
	Input *input = data;

	source_limit_as_list(source);

	bool ok = read_rows(source, sink, &input->rows, error);

	input->seen += sink->seen;
	return ok;
}

static bool take_row(Record *row, void *data, GError **error)
{
	Input *input = data;
	bool ok = faq_publication_add(row, &input->publication, error);

	input->taken += ok;
	return ok;
}

/* A reader cannot tell a producer that died between two lines from one that has finished. */
static bool check_size(Cli *cli, Store *store, size_t size, GError **error)
{
	size_t before;

	if (!size)
		return fail(error, EX_DATAERR, "nothing was published: the corpus has no entry");
	if (!faq_corpus_size(store, app, &before, error))
		return false;
	if (!force && before >= GUARDED_SIZE && 2 * size < before) {
		error_set(error, EX_DATAERR,
			  "nothing was published: app \"%s\" would go from %zu entries to %zu", app,
			  before, size);
		return fail_hint(error, "add --update if these are changes only, or --force if "
					"they are the whole corpus");
	}
	if (size < before)
		cli_say(cli, "warning: app \"%s\" goes from %zu entries to %zu", app, before, size);
	return true;
}

/* The entries of rejected rows must not vanish, and their ids may be unknown. */
static void turn_into_update(Cli *cli, FaqPublication *publication)
{
	publication->update = true;
	cli_say(cli, "warning: rows were rejected, so entries that the input lacks are kept");
}

static bool send(Cli *cli, Input *input, GError **error)
{
	FaqPublication *publication = &input->publication;

	if (update && !input->taken) {
		cli_say(cli, "nothing was published: there are no changes");
		return true;
	}
	if (!update && input->taken < input->seen)
		turn_into_update(cli, publication);

	g_autoptr(Store) store = store_open(error);

	if (!store || (!publication->update &&
		       !check_size(cli, store, faq_publication_size(publication), error)))
		return false;

	g_autoptr(Record) summary = faq_publish(store, app, publication, error);

	return summary && cli_emit(summary, cli, error);
}

static bool publish(Cli *cli, GError **error)
{
	Input input = { .rows = { faq_entry_columns, map,
				  "name the columns with --map, as in --map question=COLUMN" } };

	if (!faq_check_app(app, error))
		return false;
	input.publication = faq_publication_new(update);

	bool ok = cli_read(cli, read_counting, &input, take_row, &input, error) &&
		  cli_require_clean_input(cli, "nothing was published", error) &&
		  send(cli, &input, error);

	faq_publication_clear(&input.publication);
	return ok;
}

static bool pull(G_GNUC_UNUSED Cli *cli, GError **error)
{
	return faq_pull(app, STDOUT_FILENO, error);
}

const Command publish_verb = {
	.name = "publish",
	.args = "[FILE...]",
	.doc = "Take an app's whole corpus, as NDJSON or CSV, to be merged at the next build.",
	.flags = one_app,
	.shared_flags = (const Flag[]){ { "update", 0, NULL, flag_switch, &update,
					  "Take changes only: new, changed and deleted entries" },
					{ "force", 0, NULL, flag_switch, &force,
					  "Let the corpus lose more than half of its entries" },
					{ "map", 0, "FIELD=COLUMN", flag_texts, &map,
					  "Read a field from this column; may be repeated" },
					{ 0 } },
	.uses = CLI_READS | CLI_WRITES,
	.columns = "app,publication,kind,entries,deleted",
	.run = publish,
};

const Command pull_verb = {
	.name = "pull",
	.doc = "Print an app's corpus, by the command that gaoku.conf has for it.",
	.flags = one_app,
	.run = pull,
};
