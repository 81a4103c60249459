/*
 * Implements the subcommands of graphwalk that manage releases of the graph: update, publish,
 * versions, rollback and prune.
 */
#include "gaoku/graph/publish.h"
#include "gaoku/core/config.h"
#include "gaoku/graph/graph.h"
#include "gaoku/graph/update.h"
#include "gaoku/pedia/wiki.h"
#include "gaoku/search/search.h"
#include "verbs.h"

#define COLUMNS "version,state,createTime,articles,vertices,edges"

static GraphPublishOptions options;
static GraphUpdateOptions updating = { .window = WINDOW_ALL, .reject = cli_reject };
static bool no_orgs;
static size_t keep = 7;

static bool emit_published(Cli *cli, Record *release, GError **error)
{
	if (!record_is(release, "state", RELEASE_LIVE))
		cli_say(cli, "warning: version %s is kept, but a newer one went live meanwhile",
			record_text(release, "version"));
	return cli_emit(release, cli, error);
}

static bool update(Cli *cli, GError **error)
{
	if (!search_check_window(updating.window, error) ||
	    !dialect_configured(&updating.dialect, error))
		return false;

	g_autofree char *glossary = wiki_configured_glossary();
	g_autoptr(Store) store = store_open(error);
	g_autoptr(Record) release = NULL;

	updating.all_orgs |= !no_orgs;
	updating.glossary = glossary;
	updating.command = config_text("graph-command");
	updating.data = cli;
	if (!store || !graph_update(store, &updating, &release, error))
		return false;
	if (release)
		return emit_published(cli, release, error);
	cli_remark(cli, "the graph is up to date");
	return true;
}

static bool publish(Cli *cli, GError **error)
{
	if (!expect_arguments(cli, 1, 1, "one folder", error))
		return false;
	options.folder = cli_args(cli)[0];
	options.command = config_text("graph-command");

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Record) release = store ? graph_publish(store, &options, error) : NULL;

	if (!release)
		return error_is(*error, EX_NOINPUT) &&
		       fail_hint(error, "search | graphgen --out DIR writes such a folder");
	if (!record_is(release, "unstored", "0"))
		cli_remark(cli,
			   "the store lacks %s of the articles; until it has them, they cannot be "
			   "taken down",
			   record_text(release, "unstored"));
	return emit_published(cli, release, error);
}

static bool versions(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(GPtrArray) list =
		store ? releases_list(&(Releases){ store, GRAPH_POINTER }, error) : NULL;

	return list && cli_emit_all(cli, list, SIZE_MAX, error);
}

static bool roll_back(Cli *cli, GError **error)
{
	if (!expect_arguments(cli, 0, 1, "at most one version", error))
		return false;

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Record) release = store ? releases_roll_back(&(Releases){ store, GRAPH_POINTER },
							       cli_args(cli)[0], error)
					  : NULL;

	if (!release)
		return error_is(*error, EX_NOINPUT) &&
		       fail_hint(error, "graphwalk versions lists those that are kept");
	return cli_emit(release, cli, error);
}

static bool prune(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);
	g_autoptr(GPtrArray) erased =
		store ? releases_prune(&(Releases){ store, GRAPH_POINTER }, keep, error) : NULL;

	return erased && cli_emit_all(cli, erased, SIZE_MAX, error);
}

const Command update_verb = {
	.name = "update",
	.doc = "Build the graph of the stored articles from what has changed, and publish it.",
	.flags = (const Flag[]){ { "no-orgs", 0, NULL, flag_switch, &no_orgs, NO_ORGS_HELP },
				 { "orgs", 0, NULL, flag_switch, &updating.all_orgs, ORGS_HELP },
				 { "since", 0, "TIME", flag_since, &updating.window,
				   "Only the articles from this date or time, or 3d or 12h ago" },
				 { "until", 0, "TIME", flag_until, &updating.window,
				   "Only those up to this time, or all through this date" },
				 { 0 } },
	.uses = CLI_READS | CLI_WRITES,
	.columns = COLUMNS,
	.run = update,
};

const Command publish_verb = {
	.name = "publish",
	.args = "DIR",
	.doc = "Check the files that graphgen wrote, load them as a new version, and make it live.",
	.flags = (const Flag[]){ { "force", 0, NULL, flag_switch, &options.force,
				   "Publish it even if it is much smaller than the live one" },
				 { "encoding", 0, "NAME", flag_encoding, &options.encoding,
				   "Read the files in this encoding (default: UTF-8)" },
				 { 0 } },
	.uses = CLI_WRITES,
	.columns = COLUMNS,
	.run = publish,
};

const Command versions_verb = {
	.name = "versions",
	.doc = "Print the versions that are kept, the newest first.",
	.uses = CLI_WRITES,
	.columns = COLUMNS,
	.run = versions,
};

const Command rollback_verb = {
	.name = "rollback",
	.args = "[VERSION]",
	.doc = "Make a version live: by default, the one before the live one.",
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = COLUMNS,
	.run = roll_back,
};

const Command prune_verb = {
	.name = "prune",
	.doc = "Erase the old versions and the failed ones, and print them.",
	.flags = (const Flag[]){ { "keep", 0, "N", flag_count, &keep,
				   "Keep N versions, the live one among them (default: 7)" },
				 { 0 } },
	.uses = CLI_WRITES,
	.columns = COLUMNS,
	.run = prune,
};
