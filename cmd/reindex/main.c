/* The reindex command applies a changed word library, and rebuilds and switches indexes. */
#include "foreign.h"
#include "gaoku/reindex/reindex.h"

static struct {
	bool changed, list, prune, dry_run;
	ForeignOptions foreign;
} options = { .foreign.rate = SIZE_MAX };

static const Flag flags[] = {
	{ "changed", 0, NULL, flag_switch, &options.changed,
	  "Rebuild nothing; segment again only the articles whose words may have changed" },
	{ "list", 0, NULL, flag_switch, &options.list, "Print the versions of the indexes" },
	{ "prune", 0, NULL, flag_switch, &options.prune, "Drop the versions that were replaced" },
	{ "dry-run", 'n', NULL, flag_switch, &options.dry_run,
	  "Print what would be done, and change nothing" },
	{ "foreign", 0, "INDEX", flag_text, &options.foreign.name,
	  "With --changed: write back the documents of your own IK index that hold a changed "
	  "word" },
	{ "field", 0, "NAME", flag_texts, &options.foreign.fields,
	  "A field of that index which IK analyses; may be repeated" },
	{ "url", 0, "URL", flag_text, &options.foreign.url,
	  "Its cluster (default: the setting foreign-url, or else the store)" },
	{ "rate", 0, "N", flag_count, &options.foreign.rate,
	  "Write at most N of its documents a second (default: no limit)" },
	{ "keep-versions", 0, NULL, flag_switch, &options.foreign.keep_versions,
	  "Its versions are external, and must not be raised" },
	{ "word", 0, "WORD", flag_texts, &options.foreign.words,
	  "Count this word as changed for it; may be repeated" },
	{ "assume-current", 0, NULL, flag_switch, &options.foreign.assume_current,
	  "Only note that it was analysed with today's words" },
	{ 0 },
};

void show_progress(size_t records, void *cli)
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

static bool check_options(GError **error)
{
	const ForeignOptions *foreign = &options.foreign;

	if (options.changed + options.list + options.prune > 1)
		return fail(error, EX_USAGE, "give only one of --changed, --list and --prune");
	if (foreign->words && foreign->assume_current)
		return fail(error, EX_USAGE, "give only one of --word and --assume-current");
	if (foreign->name)
		return options.changed || fail(error, EX_USAGE, "--foreign needs --changed");
	if (foreign->fields || foreign->url || foreign->rate != SIZE_MAX ||
	    foreign->keep_versions || foreign->words || foreign->assume_current)
		return fail(error, EX_USAGE,
			    "--field, --url, --rate, --keep-versions, --word and --assume-current "
			    "go only with --foreign");
	return true;
}

static bool run(Cli *cli, GError **error)
{
	if (!check_options(error))
		return false;

	g_autoptr(Store) store = store_open(error);
	Reindex work = { store, options.dry_run, show_progress, .data = cli };

	if (!store)
		return false;
	if (options.foreign.name)
		return refresh_foreign(cli, store, &options.foreign, options.dry_run, error) ||
		       fail_prefix(error, "could not refresh \"%s\": ", options.foreign.name);
	if (options.list || options.prune)
		return reindex_each_version(&work, options.prune, cli_emit, cli, error);
	return (options.changed ? reindex_changed : reindex_rebuild)(&work, error) &&
	       print_counts(cli, &work, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "reindex",
		.doc = "Segment every stored article as today's word library would, build new "
		       "indexes beside the live ones, and switch to them.",
		.flags = flags,
		.uses = CLI_WRITES,
		.columns = "",
		.run = run,
	};

	return cli_main(&command, argc, argv);
}
