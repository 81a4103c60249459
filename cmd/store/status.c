/* store disable, enable and delete. */
#include "gaoku/digests.h"
#include "gaoku/lineage.h"
#include "gaoku/picker.h"
#include "verbs.h"

static bool purge;

static bool set_status(Record **record, G_GNUC_UNUSED size_t index, void *status,
		       G_GNUC_UNUSED GError **error)
{
	article_set_status(*record, *(Status *)status);
	return true;
}

static bool change_digests(Store *store, const char *const *ids, size_t count, bool *done,
			   void *status, GError **error)
{
	DigestChange change = { *(Status *)status, .by_editor = true, .erases = purge };

	return digests_change(store, ids, count, change, done, error);
}

static bool change(Cli *cli, Status status, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	EditFn edit = purge ? edit_erase : set_status;

	if (!store)
		return false;
	if (strcmp(collection(), ARTICLES) == 0)
		return edit_picked_articles(cli, cli_args(cli), store, change_digests, edit,
					    &status, error);
	if (purge && strcmp(collection(), EVENTS) == 0)
		return edit_picked(cli, cli_args(cli), store, EVENTS, event_erase, store, error);
	return edit_picked(cli, cli_args(cli), store, collection(), edit, &status, error);
}

static bool disable(Cli *cli, GError **error)
{
	return change(cli, STATUS_DISABLE, error);
}

static bool enable(Cli *cli, GError **error)
{
	return change(cli, STATUS_ENABLE, error);
}

static bool delete_(Cli *cli, GError **error)
{
	return change(cli, STATUS_DELETE, error);
}

const Command disable_verb = {
	.name = "disable",
	.args = "[ID...]",
	.doc = "Take down the articles named, or those on stdin, until they are enabled.",
	.shared_flags = collection_flags,
	.uses = CLI_READS | CLI_TEXTS,
	.run = disable,
};

const Command enable_verb = {
	.name = "enable",
	.args = "[ID...]",
	.doc = "Bring back articles that were disabled or deleted.",
	.shared_flags = collection_flags,
	.uses = CLI_READS | CLI_TEXTS,
	.run = enable,
};

const Command delete_verb = {
	.name = "delete",
	.args = "[ID...]",
	.doc = "Mark the articles named, or those on stdin, as deleted.",
	.flags = (const Flag[]){ { "purge", 0, NULL, flag_switch, &purge,
				   "Erase them for good; loading them again brings them back" },
				 { 0 } },
	.shared_flags = collection_flags,
	.uses = CLI_READS | CLI_TEXTS,
	.run = delete_,
};
