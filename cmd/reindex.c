/* reindex: apply a changed word library, and rebuild and switch indexes. */
#include "gaoku/reindex.h"
#include "gaoku/cli.h"

static struct {
	bool changed, list, prune, dry_run;
} options;

static const Flag flags[] = {
	{ "changed", 0, NULL, flag_switch, &options.changed,
	  "Rebuild nothing; cut again only the articles whose words may have changed" },
	{ "list", 0, NULL, flag_switch, &options.list, "Print the versions of the indexes" },
	{ "prune", 0, NULL, flag_switch, &options.prune, "Drop the versions that were replaced" },
	{ "dry-run", 'n', NULL, flag_switch, &options.dry_run,
	  "Print what would be done, and change nothing" },
	{ 0 },
};

static void show_progress(size_t records, void *cli)
{
	cli_progress(cli, records);
}

static bool print_counts(Cli *cli, const Reindex *done, GError **error)
{
	g_autoptr(Record) summary = record_new();

	record_set_int(summary, "examined", done->examined);
	record_set_int(summary, "updated", done->updated);
	return cli_emit(summary, cli, error);
}

static bool run(Cli *cli, GError **error)
{
	if (options.changed + options.list + options.prune > 1)
		return fail(error, EX_USAGE, "give only one of --changed, --list and --prune");

	g_autoptr(Store) store = store_open(error);
	Reindex work = { store, options.dry_run, show_progress, .data = cli };

	if (!store)
		return false;
	if (options.list)
		return reindex_list(store, cli_emit, cli, error);
	if (options.prune)
		return reindex_prune(&work, cli_emit, cli, error);
	return (options.changed ? reindex_changed : reindex_rebuild)(&work, error) &&
	       print_counts(cli, &work, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "reindex",
		.doc = "Cut every stored article as today's word library would, build new article "
		       "and "
		       "event indexes beside the live ones, and switch to them.",
		.flags = flags,
		.uses = CLI_WRITES,
		.columns = "",
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
