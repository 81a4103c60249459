/* This file implements `store upgrade`. */
#include "verbs.h"

static bool upgrade(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	if (!store || !store_upgrade(store, error))
		return false;
	cli_remark(cli, "the store is up to date");
	return true;
}

const Command upgrade_verb = {
	.name = "upgrade",
	.doc = "Bring a store of an earlier release to the present format.",
	.run = upgrade,
};
