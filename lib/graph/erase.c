/* Rewrites the kept releases of the graph, and graphgen's files, without the purged articles. */
#include "gaoku/graph/erase.h"
#include "gaoku/core/files.h"
#include "gaoku/graph/publish.h"
#include "graph_index.h"
#include "placement_file.h"

/*
 * A plan of which vertices a purge of articles removes from one graph and which it renames. Both
 * hash tables are keyed by VertexRow.
 */
typedef struct {
	GHashTable *removed;
	GHashTable *new_names;
} ErasurePlan;

static void plan_clear(ErasurePlan *plan)
{
	g_hash_table_unref(plan->removed);
	g_hash_table_unref(plan->new_names);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ErasurePlan, plan_clear)

static bool plan_is_empty(const ErasurePlan *plan)
{
	return !g_hash_table_size(plan->removed) && !g_hash_table_size(plan->new_names);
}

static bool keeps_edge(const ErasurePlan *plan, const Tables *tables, size_t index)
{
	return !g_hash_table_contains(plan->removed,
				      g_array_index(tables->edges, EdgeRow, index).article);
}

static void remove_unlinked(ErasurePlan *plan, const Tables *tables)
{
	g_autoptr(GHashTable) linked = g_hash_table_new(NULL, NULL);

	for (size_t i = 0; i < tables->edges->len; i++)
		if (keeps_edge(plan, tables, i))
			g_hash_table_add(linked, g_array_index(tables->edges, EdgeRow, i).entity);
	for (size_t i = 0; i < tables->vertices->len; i++) {
		VertexRow *row = tables->vertices->pdata[i];

		if (!row->article && !g_hash_table_contains(linked, row))
			g_hash_table_add(plan->removed, row);
	}
}

static const char *event_id_of(const VertexRow *row)
{
	const char *prefix = graph_id_prefixes[TYPE_EVENT];

	return row->type == TYPE_EVENT && g_str_has_prefix(row->id, prefix)
		       ? row->id + strlen(prefix)
		       : NULL;
}

static ErasurePlan plan_erasure(const Tables *tables, const GraphErasure *erasure)
{
	ErasurePlan plan = { g_hash_table_new(NULL, NULL),
			     g_hash_table_new_full(NULL, NULL, NULL, g_free) };

	for (size_t i = 0; i < tables->vertices->len; i++) {
		VertexRow *row = tables->vertices->pdata[i];
		g_autofree char *name = erasure->rename(row->name, event_id_of(row), erasure->data);

		if (row->article && g_hash_table_contains(erasure->articles, row->id))
			g_hash_table_add(plan.removed, row);
		else if (name && strcmp(name, row->name) != 0)
			g_hash_table_insert(plan.new_names, row, graph_one_line(name));
	}
	if (g_hash_table_size(plan.removed))
		remove_unlinked(&plan, tables);
	return plan;
}

/*
 * Appends a row of a graph's CSV file to the output, unchanged or with its vertex renamed, or skips
 * the row if the purge removes it.
 */
static void append_row(GString *out, const ErasurePlan *plan, const Tables *tables, GraphFile file,
		       size_t index, const char *line)
{
	if (file == GRAPH_EDGES) {
		if (keeps_edge(plan, tables, index))
			g_string_append(out, line);
		return;
	}

	const VertexRow *row = tables->vertices->pdata[index];
	const char *name = g_hash_table_lookup(plan->new_names, row);

	char separator = dialect_layouts[tables->dialect].separator;

	if (g_hash_table_contains(plan->removed, row))
		return;
	if (!name) {
		g_string_append(out, line);
		return;
	}
	graph_append_cells(out, separator, row->id, name, row->type);
	g_string_append_c(out, '\n');
}

/*
 * Rewrites one of a graph's CSV files without the purged vertices. The in-memory tables must hold
 * the rows in the same order as the file.
 */
static bool rewrite_file(const char *folder, GraphFile file, const ErasurePlan *plan,
			 const Tables *tables, GError **error)
{
	g_autofree char *path = g_build_filename(folder, graph_file_names[file], NULL);
	size_t rows = file == GRAPH_EDGES ? tables->edges->len : tables->vertices->len;
	g_autoptr(AtomicFile) output = atomic_file_new(path, error);
	g_autoptr(FILE) old = fopen(path, "re");
	g_autoptr(GString) out = g_string_new(NULL);
	g_autofree char *line = NULL;
	size_t capacity = 0;

	if (!output)
		return false;
	for (size_t seen = 0; old && seen <= rows && getline(&line, &capacity, old) > 0;) {
		if (!line[strspn(line, " \t\r\n")])
			continue;
		if (seen++)
			append_row(g_string_truncate(out, 0), plan, tables, file, seen - 2, line);
		else
			g_string_assign(out, line);
		if (!atomic_file_write(output, out->str, out->len, error))
			return false;
	}
	if (!old || ferror(old))
		return fail_errno(error, EX_IOERR, "could not read \"%s\"", path);
	return atomic_file_commit(output, error);
}

bool graph_erase_from_folder(const char *folder, const GraphErasure *erasure, GError **error)
{
	g_autoptr(Tables) tables = tables_read(folder, NULL, error);

	if (!tables)
		return false;

	g_auto(ErasurePlan) plan = plan_erasure(tables, erasure);

	if (plan_is_empty(&plan))
		return true;
	/* Rewrite the vertices last, so that an interruption leaves no edge without its vertex. */
	return placement_file_erase(folder, erasure->articles, error) &&
	       rewrite_file(folder, GRAPH_EDGES, &plan, tables, error) &&
	       rewrite_file(folder, GRAPH_VERTICES, &plan, tables, error);
}

static Tables *read_release(const Releases *releases, const Record *release, GError **error)
{
	g_autoptr(GBytes) image = graph_index_fetch(releases, release, error);
	GraphIndex index;

	if (!image || !graph_index_open(&index, image, error))
		return NULL;

	Tables *tables = graph_index_tables(&index);

	graph_index_close(&index);
	return tables;
}

/*
 * Removes and renames vertices in the graph's tables as a purge plan says. The tables then point to
 * new names that the plan owns.
 */
static void apply_plan(const ErasurePlan *plan, Tables *tables)
{
	size_t kept = 0;

	for (size_t i = 0; i < tables->edges->len; i++)
		if (keeps_edge(plan, tables, i))
			g_array_index(tables->edges, EdgeRow, kept++) =
				g_array_index(tables->edges, EdgeRow, i);
	g_array_set_size(tables->edges, kept);
	for (size_t i = tables->vertices->len; i-- > 0;) {
		VertexRow *row = tables->vertices->pdata[i];

		row->name = g_hash_table_lookup(plan->new_names, row) ?: row->name;
		if (!g_hash_table_contains(plan->removed, row))
			continue;
		tables->articles -= row->article;
		g_ptr_array_remove_index_fast(tables->vertices, i);
	}
}

/*
 * Stores a rewritten index under a new file name, so that the old file stays readable until the
 * release is amended.
 */
static bool write_release(const Releases *releases, Record *release, Tables *tables, GError **error)
{
	const char *version = record_text(release, "version");
	g_autoptr(GBytes) packed = graph_index_pack(tables, error);

	if (!packed)
		return false;

	g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, packed);
	g_autofree char *name = g_strdup_printf("atlas-%.16s", digest);
	g_autoptr(Record) receipt = release_put_file(releases, version, name, packed, error);
	g_autoptr(Record) fields = record_new();

	if (!receipt)
		return false;
	record_take_bytes(fields, "atlas", record_json(receipt));
	record_set_int(fields, "articles", tables->articles);
	record_set_int(fields, "vertices", tables->vertices->len);
	record_set_int(fields, "edges", 2 * (int64_t)tables->edges->len);
	if (!release_amend(releases, version, fields, error))
		return false;
	record_copy_field(release, fields, "atlas");
	return true;
}

/*
 * Removes purged articles from one release of the graph. Afterwards the release's `atlas` field
 * names the index file to keep, or is absent.
 */
static bool erase_from_release(const Releases *releases, Record *release,
			       const GraphErasure *erasure, GError **error)
{
	if (record_is(release, "state", RELEASE_BUILDING))
		return release_abandon(releases, record_text(release, "version"), NULL, error);
	if (!record_get(release, "atlas").size)
		return true;

	g_autoptr(GError) cause = NULL;
	g_autoptr(Tables) tables = read_release(releases, release, &cause);

	if (!tables) {
		/*
		 * A damaged release cannot be queried but may hold purged text, so drop its file.
		 */
		bool is_damaged = error_is(cause, EX_IOERR) || error_is(cause, EX_OSFILE);

		record_remove(release, "atlas");
		return is_damaged || fail_with(error, &cause);
	}

	g_auto(ErasurePlan) plan = plan_erasure(tables, erasure);

	if (plan_is_empty(&plan))
		return true;
	apply_plan(&plan, tables);
	return write_release(releases, release, tables, error);
}

static bool is_in_use(const Record *part, const GPtrArray *list)
{
	for (size_t i = 0; i < list->len; i++) {
		const Record *release = list->pdata[i];

		if (record_is(release, "version", record_text(part, "release")))
			return json_is_text(json_member(record_get(release, "atlas"), "name"),
					    record_text(part, "file"));
	}
	return false;
}

bool graph_erase_from_versions(Store *store, const GraphErasure *erasure, GError **error)
{
	const Releases releases = { store, GRAPH_POINTER };
	/*
	 * List the stored file chunks before the releases, so that the chunks of a release that
	 * begins in between are not erased.
	 */
	g_autoptr(GPtrArray) parts = release_parts(&releases, error);
	g_autoptr(GPtrArray) list = parts ? releases_list(&releases, error) : NULL;

	if (!list)
		return false;
	for (size_t i = 0; i < list->len; i++)
		if (!erase_from_release(&releases, list->pdata[i], erasure, error))
			return false;
	for (size_t i = parts->len; i-- > 0;)
		if (is_in_use(parts->pdata[i], list))
			g_ptr_array_remove_index_fast(parts, i);
	return release_parts_erase(&releases, parts, (const char *const[]){ NULL }, error);
}
