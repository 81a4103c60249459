/* This file implements `wordlib suggest`. */
#include "gaoku/hotwords/alias_suggestions.h"
#include "verbs.h"

static size_t top = SIZE_MAX;

static const Flag flags[] = {
	{ "top", 0, "N", flag_count, &top, "Print only the N most useful pairs (default: all)" },
	{ 0 },
};

static bool suggest(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? wordlib_analyzer(store, error) : NULL;
	g_autoptr(GPtrArray) pairs =
		analyzer ? alias_suggestions_find(store, analyzer, error) : NULL;

	if (!pairs)
		return false;
	if (!pairs->len)
		cli_remark(cli, "found no names to join");
	return cli_emit_all(cli, pairs, top, error);
}

const Command suggest_verb = {
	.name = "suggest",
	.doc = "Print likely aliases from the archive, with their evidence, for wordlib alias to "
	       "read.",
	.flags = flags,
	.uses = CLI_WRITES,
	.columns = "name,alias,rule,nameArticles,aliasArticles,sharedArticles,example",
	.run = suggest,
};
