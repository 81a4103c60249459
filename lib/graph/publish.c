/* Publishes a graph: checks its files, stores its index, and runs any graph-command. */
#include "gaoku/graph/publish.h"
#include "gaoku/core/shrink_check.h"
#include "gaoku/headline/headline.h"
#include "gaoku/jobs/supervisor.h"
#include "graph_index.h"
#include "placement_file.h"
#include "publish_tables.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

static bool note_article(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	Tables *tables = data;
	VertexRow *row = g_hash_table_lookup(tables->by_id, record_text_or_empty(article, "id"));

	tables->archive_size++;
	if (row && row->article) {
		row->stored = true;
		row->time = record_time(article, "publishTime");
	}
	return true;
}

static bool note_event(Record *event, void *data, G_GNUC_UNUSED GError **error)
{
	Tables *tables = data;
	g_autofree char *id =
		g_strconcat(graph_id_prefixes[TYPE_EVENT], record_text(event, "id"), NULL);
	VertexRow *row = g_hash_table_lookup(tables->by_id, id);

	if (row && row->type == TYPE_EVENT)
		row->stored = true;
	return true;
}

/*
 * Flags which vertices are round-ups, and which articles and events are in the store. Only a vertex
 * that is in the store when the graph is published can later count as deleted.
 */
static bool annotate(Store *store, Tables *tables, GError **error)
{
	for (size_t i = 0; i < tables->vertices->len; i++) {
		VertexRow *row = tables->vertices->pdata[i];

		row->roundup = row->article && title_is_roundup(row->name);
	}
	return store_each(store, &(Selection){ ARTICLES, .only_field = "publishTime" },
			  note_article, tables, error) &&
	       store_each(store, &(Selection){ EVENTS, .only_field = "id" }, note_event, tables,
			  error);
}

static Record *release_fields(const Tables *tables)
{
	Record *fields = record_new();
	size_t unstored = 0;

	for (size_t i = 0; i < tables->vertices->len; i++) {
		const VertexRow *row = tables->vertices->pdata[i];

		unstored += row->article && !row->stored;
	}
	record_set_int(fields, "articles", tables->articles);
	record_set_int(fields, "vertices", tables->vertices->len);
	record_set_int(fields, "edges", tables->edge_count);
	record_set_int(fields, "unstored", unstored);
	record_set_text(fields, "dialect", dialect_names[tables->dialect]);
	return fields;
}

static bool check_count(const Record *live, const char *field, int64_t count, const char *folder,
			GError **error)
{
	int64_t before = json_int(record_get(live, field), 0);

	if (!shrinks_sharply(before, count))
		return true;
	error_set(error, EX_DATAERR,
		  "the graph in \"%s\" has shrunk: version %s has %" PRId64
		  " %s, and it has %" PRId64,
		  folder, record_text(live, "version"), before, field, count);
	return fail_hint(error, "its input may have been cut short; if it is whole, add --force");
}

/* Refuses a graph much smaller than the live one, as a pipeline that died part-way would leave. */
static bool check_not_shrunk(const Releases *releases, const Tables *tables, const char *folder,
			     GError **error)
{
	g_autoptr(Record) live = NULL;

	if (!releases_live(releases, &live, error))
		return false;
	return check_count(live, "articles", (int64_t)tables->articles, folder, error) &&
	       check_count(live, "edges", (int64_t)tables->edge_count, folder, error);
}

static GStrv environment_for(const GraphPublishOptions *options, const char *version,
			     Dialect dialect)
{
	const char *folder = options->folder;
	g_autofree char *vertices =
		g_build_filename(folder, graph_file_names[GRAPH_VERTICES], NULL);
	g_autofree char *edges = g_build_filename(folder, graph_file_names[GRAPH_EDGES], NULL);
	const char *const values[][2] = {
		{ "GAOKU_GRAPH_COMMAND", options->command },
		{ "GAOKU_GRAPH_VERSION", version },
		{ "GAOKU_GRAPH_DIALECT", dialect_names[dialect] },
		{ "GAOKU_GRAPH_DIR", folder },
		{ "GAOKU_GRAPH_VERTICES", vertices },
		{ "GAOKU_GRAPH_EDGES", edges },
	};
	GStrv environment = g_get_environ();

	for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
		environment = g_environ_setenv(environment, values[i][0], values[i][1], true);
	return environment;
}

/*
 * Runs the shell command in the setting "graph-command". The command is passed in the environment,
 * as it may hold a password that ps would show.
 */
static bool run_graph_command(const GraphPublishOptions *options, const char *version,
			      Dialect dialect, GError **error)
{
	g_auto(GStrv) environment = environment_for(options, version, dialect);
	SupervisorOptions command = {
		.argv = (char *[]){ "/bin/sh", "-c", "eval \"$GAOKU_GRAPH_COMMAND\" </dev/null",
				    NULL },
		.environment = environment,
		.streams = { STDIN_FILENO, STDERR_FILENO, STDERR_FILENO },
		.grace = 10 * TIME_SECOND,
	};
	CommandOutcome outcome;

	if (!supervisor_run(&command, NULL, NULL, &outcome, error))
		return false;
	if (outcome.status)
		return fail(error, outcome.status == EX_TEMPFAIL ? EX_TEMPFAIL : EX_UNAVAILABLE,
			    "graph-command exited with status %d", outcome.status);
	return true;
}

static bool store_index(const Releases *releases, const char *version, Tables *tables,
			Record *fields, GError **error)
{
	g_autoptr(GBytes) packed = graph_index_pack(tables, error);
	g_autoptr(Record) receipt =
		packed ? release_put_file(releases, version, "atlas", packed, error) : NULL;

	if (receipt)
		record_take_bytes(fields, "atlas", record_json(receipt));
	return receipt;
}

Record *graph_publish_tables(Store *store, const GraphPublishOptions *options, Tables *tables,
			     GError **error)
{
	const Releases *releases = &(Releases){ store, GRAPH_POINTER };
	g_autoptr(Record) fields = release_fields(tables);
	g_autofree char *version = release_begin(releases, fields, error);

	if (!version)
		return NULL;
	if (store_index(releases, version, tables, fields, error) &&
	    (!options->command || run_graph_command(options, version, tables->dialect, error)) &&
	    release_complete(releases, version, fields, error))
		return release_switch(releases, version, error);
	release_abandon(releases, version, NULL, NULL);
	return fail_prefix_null(error, "version %s was not published: ", version);
}

Record *graph_publish(Store *store, const GraphPublishOptions *options, GError **error)
{
	const Releases releases = { store, GRAPH_POINTER };
	/*
	 * Resolve the graph folder's real path now, as it may be a symbolic link that the next
	 * build repoints.
	 */
	g_autofree char *real = realpath(options->folder, NULL);
	GraphPublishOptions resolved = *options;

	resolved.folder = real ?: options->folder;

	g_autoptr(Tables) tables = tables_read(resolved.folder, options->encoding, error);

	if (!tables || !placement_file_read(resolved.folder, tables, error))
		return NULL;
	if (!options->force && !check_not_shrunk(&releases, tables, resolved.folder, error))
		return NULL;
	if (!annotate(store, tables, error))
		return NULL;
	return graph_publish_tables(store, &resolved, tables, error);
}
