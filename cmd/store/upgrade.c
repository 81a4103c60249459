/* This file implements `store upgrade`. */
#include "gaoku/reindex/reindex.h"
#include "verbs.h"

static void show_progress(size_t records, void *cli)
{
	cli_progress(cli, records);
}

static bool upgrade(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	Reindex run = { store, .progress = show_progress, .data = cli };

	if (!store || !store_upgrade(store, error) || !reindex_upgrade(&run, error))
		return false;
	cli_remark(cli, "the store is up to date");
	return true;
}

const Command upgrade_verb = {
	.name = "upgrade",
	.doc = "Bring a store of an earlier release to the present format.",
	.run = upgrade,
};
