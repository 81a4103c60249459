/* events link and unlink: a person's say on where an article belongs. */
#include "gaoku/articles.h"
#include "gaoku/picker.h"
#include "verbs.h"

static bool file_under(Record **article, G_GNUC_UNUSED size_t index, void *event,
		       G_GNUC_UNUSED GError **error)
{
	article_file(*article, event, "PERSON");
	return true;
}

static bool link_articles(Cli *cli, GError **error)
{
	const char *id = cli_args(cli)[0];
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Record) event = NULL;

	if (!store || !store_get_one(store, EVENTS, id, &event, error))
		return false;
	if (!event) {
		error_set(error, EX_NOINPUT, "could not find \"%s\" in the events", id);
		return fail_hint(error, "the event's id comes first; events list shows the ids");
	}
	if (!record_is_enabled(event)) {
		error_set(error, EX_DATAERR, "the event \"%s\" has the status %s", id,
			  record_text_or_empty(event, "status"));
		return fail_hint(error, "store enable -c events brings it back");
	}

	/* The store keeps only the id, and fills in the rest on reading. */
	g_autoptr(Record) bare = record_new();

	record_set_text(bare, "id", id);
	return edit_picked(cli, cli_args(cli) + 1, store, ARTICLES, file_under, bare, error);
}

static bool unfile(Record **article, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data,
		   G_GNUC_UNUSED GError **error)
{
	article_unfile(*article);
	return true;
}

static bool unlink_articles(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	return store && edit_picked(cli, cli_args(cli), store, ARTICLES, unfile, NULL, error);
}

const Command link_verb = {
	.name = "link",
	.args = "EVENT [ID...]",
	.doc = "File the articles named, or those on stdin, under an event. archive leaves them "
	       "there.",
	.uses = CLI_READS | CLI_TEXTS,
	.run = link_articles,
};

const Command unlink_verb = {
	.name = "unlink",
	.args = "[ID...]",
	.doc = "Take the articles named, or those on stdin, out of their events. archive never "
	       "puts them back.",
	.uses = CLI_READS | CLI_TEXTS,
	.run = unlink_articles,
};
