/*
 * This file builds a new version of a SQLite collection's index, in short transactions. A writer
 * that changes or erases a record removes it from the new version, and a later pass adds it again.
 */
#include "../index/inverted_index.h"

typedef struct {
	IndexBuild build;
	int number;
	bool live;
} SqliteBuild;

static bool list_tables(Sqlite *s, const Collection *c, void *versions, GError **error)
{
	g_autoptr(sqlite3_stmt) numbers =
		sql_prepare(s, error,
			    "SELECT DISTINCT CAST(substr(name, length('%q.text.') + 1) AS INTEGER)"
			    " FROM sqlite_schema WHERE name GLOB '%q.text.[1-9]*_*'",
			    c->name, c->name);
	bool ok;

	while (sql_next(s, numbers, &ok, error)) {
		int number = sqlite3_column_int(numbers, 0);
		IndexVersion version = { number, .state = VERSION_LIVE };

		if (number != c->text_version)
			version.state = number < c->text_version ? VERSION_OLD : VERSION_UNFINISHED;
		g_snprintf(version.name, sizeof(version.name), "%s.text.%d", c->name, number);
		g_array_append_val(versions, version);
	}
	return ok;
}

static GArray *list(Backend *backend, const char *name, GError **error)
{
	g_autoptr(GArray) versions = g_array_new(false, false, sizeof(IndexVersion));

	if (!sqlite_transact((Sqlite *)backend, name, ACCESS_SEARCH, list_tables, versions, error))
		return NULL;
	g_array_sort(versions, version_compare);
	return g_steal_pointer(&versions);
}

static bool drop_old(Sqlite *s, const Collection *c, void *version, GError **error)
{
	return sqlite_drop_text_index(s, c, ((const IndexVersion *)version)->number, error);
}

/* Drops an old text index. No search can be using it, since a search needs only one transaction. */
static bool drop(Backend *backend, const char *name, const IndexVersion *version, bool *in_use,
		 GError **error)
{
	Sqlite *s = (Sqlite *)backend;
	g_autoptr(GError) cause = NULL;

	*in_use = false;
	if (sqlite_transact(s, name, ACCESS_WRITE, drop_old, (void *)version, &cause))
		return sqlite_reclaim_pages(s, error);
	if (!s->damaged)
		return fail_with(error, &cause);
	/* s->damaged is now set, so the second try reads none of the index's pages. */
	return sqlite_transact(s, name, ACCESS_WRITE, drop_old, (void *)version, error) &&
	       sqlite_reclaim_pages(s, error);
}

static bool set_versions(Sqlite *s, const Collection *c, int live, int next, GError **error)
{
	return sql_execute(s, error,
			   "UPDATE collection SET text_version = %d, next_version = %d,"
			   " last_version = max(last_version, %d) WHERE name = %Q",
			   live, next, next, c->name);
}

static bool claim_version(Sqlite *s, const Collection *c, void *data, GError **error)
{
	SqliteBuild *build = data;

	build->number = c->last_version + 1;
	if (c->next_version && !sqlite_drop_text_index(s, c, c->next_version, error))
		return false;
	return inverted_create(s, c, build->number, error) &&
	       set_versions(s, c, c->text_version, build->number, error);
}

static IndexBuild *begin(Backend *backend, const char *name, GError **error)
{
	SqliteBuild build = { .build = { backend, name } };

	if (!sqlite_transact((Sqlite *)backend, name, ACCESS_WRITE, claim_version, &build, error))
		return NULL;
	return g_memdup2(&build, sizeof(build));
}

static bool check_claim(const IndexBuild *build, const Collection *c, GError **error)
{
	return c->next_version == ((const SqliteBuild *)build)->number || build_lost(build, error);
}

typedef struct {
	const IndexBuild *build;
	const StoredRecord *records;
	size_t count;
} RebuildBatch;

static bool index_rows(Sqlite *s, const Collection *c, void *data, GError **error)
{
	const RebuildBatch *batch = data;

	if (!check_claim(batch->build, c, error))
		return false;

	g_autoptr(GArray) rows = g_array_new(false, false, sizeof(IndexedRow));
	g_autoptr(sqlite3_stmt) find = sql_prepare(
		s, error, "SELECT 1 FROM \"%w.head\" WHERE revision = ? AND row = ?", c->name);

	if (!find)
		return false;
	for (size_t i = 0; i < batch->count; i++) {
		const StoredRecord *stored = &batch->records[i];
		bool is_current;

		sqlite3_bind_int64(find, 1, stored->revision[0]);
		sqlite3_bind_int64(find, 2, stored->revision[1]);
		if (!sql_has_row(s, find, &is_current, error))
			return false;
		if (is_current)
			g_array_append_vals(
				rows, &(IndexedRow){ stored->revision[1], stored->record, false },
				1);
	}
	return inverted_update_version(s, c, c->next_version, rows, error);
}

static bool fill(IndexBuild *build, const StoredRecord *records, size_t count, GError **error)
{
	return sqlite_transact((Sqlite *)build->backend, build->collection, ACCESS_WRITE,
			       index_rows, &(RebuildBatch){ build, records, count }, error);
}

/* Does nothing, because a writer that erases a record also removes it from the new index. */
static bool sweep(G_GNUC_UNUSED IndexBuild *build, G_GNUC_UNUSED GError **error)
{
	return true;
}

static bool block(IndexBuild *build, GError **error)
{
	return sql_execute((Sqlite *)build->backend, error, "BEGIN IMMEDIATE");
}

static bool switch_index(Sqlite *s, const Collection *c, void *build, GError **error)
{
	return check_claim(build, c, error) && set_versions(s, c, c->next_version, 0, error);
}

static bool go_live(IndexBuild *build, G_GNUC_UNUSED char **position, GError **error)
{
	Sqlite *s = (Sqlite *)build->backend;

	if (!sqlite_transact(s, build->collection, ACCESS_WRITE, switch_index, build, error))
		return false;
	((SqliteBuild *)build)->live = sql_execute(s, error, "COMMIT");
	return ((SqliteBuild *)build)->live;
}

static bool abandon_version(Sqlite *s, const Collection *c, void *build, GError **error)
{
	return check_claim(build, c, error) &&
	       sqlite_drop_text_index(s, c, c->next_version, error) &&
	       set_versions(s, c, c->text_version, 0, error);
}

static void end(IndexBuild *build)
{
	Sqlite *s = (Sqlite *)build->backend;

	if (!sqlite3_get_autocommit(s->db))
		sql_execute(s, NULL, "ROLLBACK");
	if (!((SqliteBuild *)build)->live)
		sqlite_transact(s, build->collection, ACCESS_WRITE, abandon_version, build, NULL);
	g_free(build);
}

const VersionOps sqlite_versions = {
	.position = sqlite_position,
	.written_since = sqlite_written_since,
	.list = list,
	.drop = drop,
	.begin = begin,
	.fill = fill,
	.sweep = sweep,
	.block = block,
	.go_live = go_live,
	.end = end,
};
