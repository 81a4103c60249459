/* This file implements `store put`, which merges records into the store. */
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/change_command.h"
#include "gaoku/store/loader.h"
#include "verbs.h"

bool verbose;
static bool replace;

static const Flag put_flags[] = {
	{ "replace", 0, NULL, flag_switch, &replace,
	  "Replace all of a stored record's fields, not only those given" },
	{ "on-conflict", 0, "ACTION", flag_choice, &on_conflict,
	  "For a record that changed since it was read: fail (the default) or skip" },
	VERBOSE_FLAG,
	REASON_FLAG,
	DRY_RUN_FLAG,
	{ 0 },
};

static void report_conflict(const Record *record, void *cli)
{
	cli_complain(cli, EX_TEMPFAIL,
		     "%s:%zu: did not write \"%s\": it is no longer stored at version %s\n"
		     "hint: read it again, or drop the field _version to write it regardless",
		     record_origin(record).file, record_origin(record).line,
		     record_text(record, "id"), record_text(record, "_version"));
}

bool print_counts(Cli *cli, const LoadCounts *counts, GError **error)
{
	if (counts->purged)
		cli_say(cli,
			"left out %zu record%s with the id of a purged one\n"
			"hint: store enable ID lets that id be loaded again; give other articles "
			"their own ids with ingest --id-prefix",
			counts->purged, plural(counts->purged));
	if (!verbose && !change_options.dry_run && !cli_is_for_person(cli))
		return true;

	g_autoptr(Record) summary = record_new();

	record_set_int(summary, "created", counts->created);
	record_set_int(summary, "updated", counts->updated);
	record_set_int(summary, "unchanged", counts->unchanged);
	record_set_int(summary, "conflicts", counts->conflicts);
	return cli_emit(summary, cli, error);
}

typedef struct {
	Loader *loader;
	Takedowns *takedowns;
} PutContext;

static bool add_record(Record *record, void *data, GError **error)
{
	const PutContext *context = data;

	record_remove_search_fields(record);
	if (!loader_add(record, context->loader, error))
		return false;
	if (strcmp(collection(), ARTICLES) == 0)
		takedowns_note(context->takedowns, record);
	return true;
}

static bool load(Cli *cli, Store *store, G_GNUC_UNUSED void *data, GError **error)
{
	bool skips = on_conflict.value == CONFLICT_SKIP;
	LoadOptions options = { collection(),
				replace ? LOAD_REPLACE : LOAD_MERGE,
				skips ? NULL : report_conflict,
				cli,
				.reject = cli_reject,
				.collision = cli_reject_and_report };
	g_autoptr(Loader) loader = loader_new(store, &options, error);
	g_auto(Takedowns) takedowns = { 0 };
	LoadCounts counts;

	if (!loader || !cli_each(cli, add_record, &(PutContext){ loader, &takedowns }, error))
		return false;
	if (!loader_finish(loader, &counts, error) || !takedowns_pass_on(&takedowns, store, error))
		return false;
	return print_counts(cli, &counts, error);
}

static bool put(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	return store && cli_make_change(cli, store, "store put", load, NULL, error);
}

const Command put_verb = {
	.name = "put",
	.args = "[FILE...]",
	.doc = "Merge each record into the stored one that has its id.",
	.flags = put_flags,
	.shared_flags = collection_flags,
	.uses = CLI_READS,
	.columns = "",
	.run = put,
};
