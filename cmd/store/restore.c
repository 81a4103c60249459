/*
 * This file implements `store restore`. The input goes to a temporary file first, so that nothing
 * is written until the dump proves complete.
 */
#include "dump_input.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/change_command.h"
#include "verbs.h"

static bool accepts_partial;

typedef struct {
	/*
	 * A temporary file of the records to restore. Each line has the input file's name as a
	 * GQuark, a line number and a record.
	 */
	FILE *spool;
	size_t spooled, skipped;
} Input;

/* Writes a record of the dump to the temporary file, unless -c names another collection. */
static bool spool_if_named(Record *record, void *data, GError **error)
{
	Input *input = data;
	const char *from = record_text(record, "_collection");

	if (!named_collection && !from && !record_get(record, "_version").bytes) {
		error_set(error, EX_DATAERR,
			  "the record is not from a dump: it has no _collection");
		return fail_hint(error, "load it with store put, or name the collection with -c");
	}
	if (named_collection && from && strcmp(from, named_collection) != 0) {
		input->skipped++;
		return true;
	}

	Origin origin = record_origin(record);
	g_autoptr(GString) line = g_string_sized_new(record_size(record) + 128);

	g_string_printf(line, "%u %zu ", g_quark_from_string(origin.file), origin.line);
	record_append(line, record);
	g_string_append_c(line, '\n');
	input->spooled++;
	return spool_write(input->spool, line->str, line->len, error);
}

static bool require_complete(Cli *cli, const GError *fault, GError **error)
{
	if (fault)
		error_set(error, EX_DATAERR, "nothing was restored: %s", fault->message);
	else if (cli_require_clean_input(cli, "nothing was restored", error))
		return true;
	return fail_hint(error, "--partial restores the records that can be read");
}

static bool spool_input(Cli *cli, Input *input, GError **error)
{
	DumpFindings found;

	if (!read_dumps(cli, spool_if_named, input, &found, error))
		return false;

	g_autoptr(GError) fault = found.fault;

	if (!accepts_partial && !require_complete(cli, fault, error))
		return false;
	if (input->spooled || !input->skipped)
		return true;
	error_set(error, EX_NOINPUT, "the dump has no collection \"%s\"", named_collection);
	return fail_hint(error, "to copy records into it, drop their field _collection");
}

/*
 * Enforces the normal limit on a record's JSON nesting. Dumps are parsed with a higher limit, which
 * only journal entries may use.
 */
static bool check_depth(const Record *record, GError **error)
{
	if (record_is(record, "_collection", JOURNAL_ENTRIES))
		return true;
	for (size_t i = 0; i < record_field_count(record); i++) {
		Json value = record_value_at(record, i), scanned;
		const char *cursor = value.bytes;

		if (json_type(value) >= JSON_ARRAY && !json_scan(&cursor, value.bytes + value.size,
								 limits.depth - 1, &scanned, error))
			return false;
	}
	return true;
}

static bool load_record(Record *record, void *loader, GError **error)
{
	return check_depth(record, error) && loader_add(record, loader, error);
}

static bool unspool_record(char *line, size_t size, void *sink, GError **error)
{
	char *rest;
	Origin origin = { .file = g_quark_to_string(g_ascii_strtoull(line, &rest, 10)) };

	origin.line = g_ascii_strtoull(rest, &rest, 10);

	g_autoptr(Record) record = record_from_json((Json){ rest, line + size - rest }, error);

	if (!record)
		return false;
	record_set_origin(record, origin);
	return sink_take(sink, record, error);
}

typedef struct {
	Cli *cli;
	/* maps a collection's name to the dumped records that a purge affects */
	GHashTable *purged;
} RestoreContext;

static bool reject_record(const Reject *reject, void *context, GError **error)
{
	return cli_reject(reject, ((RestoreContext *)context)->cli, error);
}

static void note_purged(const char *name, Record *record, void *data)
{
	const RestoreContext *context = data;

	if (!g_hash_table_contains(context->purged, name))
		g_hash_table_insert(context->purged, g_strdup(name), record_array_new());
	g_ptr_array_add(g_hash_table_lookup(context->purged, name), record_ref(record));
}

/*
 * Purges again each record that is purged in the dump but not in the store, or the other way round.
 */
static bool repeat_purge(Cli *cli, Store *store, const char *name, const GPtrArray *dumped,
			 GError **error)
{
	g_autofree const char **all_ids = record_ids(dumped);
	g_autoptr(GPtrArray) stored = store_get(store, name, all_ids, dumped->len, error);
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	g_autoptr(GPtrArray) roundup_ids = g_ptr_array_new();
	g_autoptr(GPtrArray) versions = g_ptr_array_new();

	if (!stored)
		return false;
	for (size_t i = 0; i < dumped->len; i++) {
		Record *version = stored->pdata[i] ?: dumped->pdata[i];

		/*
		 * A round-up that was split also contains the text of items that are not purged.
		 */
		if (strcmp(name, ARTICLES) == 0 && record_is_true(version, SUPERSEDED)) {
			g_ptr_array_add(roundup_ids, (char *)all_ids[i]);
			continue;
		}
		g_ptr_array_add(ids, (char *)all_ids[i]);
		g_ptr_array_add(versions, version);
	}
	return purge_and_warn(cli, store, name, &(PurgeRequest){ ids, roundup_ids, versions },
			      error);
}

static bool load(Cli *cli, Store *store, void *spool, GError **error)
{
	g_autoptr(GHashTable) purged = string_map_new(g_ptr_array_unref);
	LoadOptions options = { collection(), LOAD_RESTORE,
				.data = &(RestoreContext){ cli, purged }, .reject = reject_record,
				.purged = note_purged };
	g_autoptr(Loader) loader = loader_new(store, &options, error);
	Sink sink = { load_record, loader, cli_reject, .reject_data = cli };
	LoadCounts counts;

	if (!loader || !spool_each_line(spool, unspool_record, &sink, error))
		return false;
	if (!loader_finish(loader, &counts, error))
		return false;
	/* The dump or the store may still hold copies of purged text, as in an event's name. */
	EACH_ENTRY(name, dumped, purged)
		if (!repeat_purge(cli, store, name, dumped, error))
			return false;
	return print_counts(cli, &counts, error);
}

static bool restore(Cli *cli, GError **error)
{
	g_autoptr(Store) store = store_open(error);

	if (!store)
		return false;
	g_autoptr(FILE) spool = spool_new(error);

	if (!spool || !spool_input(cli, &(Input){ .spool = spool }, error))
		return false;
	return cli_make_change(cli, store, "store restore", load, spool, error);
}

static const Flag restore_flags[] = {
	{ "partial", 0, NULL, flag_switch, &accepts_partial,
	  "Restore what can be read of a dump that is incomplete" },
	VERBOSE_FLAG,
	REASON_FLAG,
	DRY_RUN_FLAG,
	{ 0 },
};

const Command restore_verb = {
	.name = "restore",
	.args = "[FILE...]",
	.doc = "Write the records of a complete dump back, exactly as they are.",
	.flags = restore_flags,
	.shared_flags = collection_flags,
	.uses = CLI_READS,
	.columns = "",
	.run = restore,
};
