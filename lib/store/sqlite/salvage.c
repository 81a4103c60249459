/*
 * This file reads every SQLite record that is still readable, skipping damaged pages and rows.
 *
 * Records are first read through the index of ids, which gives their order and names those whose
 * body is unreadable. The bodies are then searched for any that the index did not lead to.
 */
#include "sqlite.h"

/*
 * Damaged rows are skipped one seek at a time, for at most this many failed seeks. That is more
 * than the rows under one interior B-tree page.
 */
enum { MAX_FAILED_SEEKS = 200000 };

typedef struct {
	Sqlite *s;
	const char *collection;
	const SalvageSink *to;
	GHashTable *visited_rows;
	sqlite3_stmt *read_body;
} SalvageScan;

static void salvage_scan_clear(SalvageScan *scan)
{
	g_hash_table_unref(scan->visited_rows);
	sqlite3_finalize(scan->read_body);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SalvageScan, salvage_scan_clear)

typedef enum { STEP_ROW, STEP_DONE, STEP_DAMAGED, STEP_FAILED } StepResult;

/*
 * Steps a statement, and distinguishes damage from other failures. Only STEP_FAILED sets `error`.
 */
static StepResult step(Sqlite *s, sqlite3_stmt *statement, GError **error)
{
	g_autoptr(GError) cause = NULL;
	bool has_row;

	if (sql_step(s, statement, &has_row, &cause))
		return has_row ? STEP_ROW : STEP_DONE;
	if (s->damaged)
		return STEP_DAMAGED;
	fail_with(error, &cause);
	return STEP_FAILED;
}

static void report(const SalvageScan *scan, const char *id, const char *problem)
{
	scan->to->report(id, problem, scan->to->data);
}

/*
 * Passes a salvaged record's JSON to the callback, unless it was passed before. `id` is NULL if the
 * index of ids does not have the row.
 */
static bool visit_row(const SalvageScan *scan, int64_t row, const char *id, GError **error)
{
	sqlite3_stmt *body = scan->read_body;

	if (!g_hash_table_add(scan->visited_rows, GSIZE_TO_POINTER(row)))
		return true;
	sqlite3_reset(body);
	sqlite3_bind_int64(body, 1, row);

	StepResult result = step(scan->s, body, error);

	if (result == STEP_ROW) {
		Json json;

		if (sql_json(scan->s, body, 0, &json, NULL))
			return scan->to->callback(id, json, scan->to->data, error);
		report(scan, id, "could not read the record: its compressed form is damaged");
		return true;
	}
	if (result == STEP_FAILED)
		return false;
	report(scan, id,
	       result == STEP_DONE ? "the record is missing" : "the record is on a damaged page");
	return true;
}

/*
 * Salvages records by walking the table of their ids in the given order. Sets *is_whole unless
 * damage stops the walk.
 */
static bool visit_heads(const SalvageScan *scan, const char *order, bool *is_whole, GError **error)
{
	g_autoptr(sqlite3_stmt) heads =
		sql_prepare(scan->s, error, "SELECT row, id FROM \"%w.head\" ORDER BY %s",
			    scan->collection, order);
	StepResult result;

	if (!heads)
		return false;
	while ((result = step(scan->s, heads, error)) == STEP_ROW)
		if (!visit_row(scan, sqlite3_column_int64(heads, 0), sql_text(heads, 1), error))
			return false;
	*is_whole = result == STEP_DONE;
	return result != STEP_FAILED;
}

/*
 * Salvages every record that a seek in the table of JSON bodies can reach. Sets *is_whole unless a
 * seek met damage.
 */
static bool visit_bodies(const SalvageScan *scan, bool *is_whole, GError **error)
{
	g_autoptr(sqlite3_stmt) seek = sql_prepare(
		scan->s, error, "SELECT row FROM \"%w.body\" WHERE row > ? ORDER BY row",
		scan->collection);
	int64_t last_row = 0;

	if (!seek)
		return false;
	*is_whole = true;
	for (size_t failed_seeks = 0; failed_seeks < MAX_FAILED_SEEKS; failed_seeks++) {
		StepResult result;

		sqlite3_reset(seek);
		sqlite3_bind_int64(seek, 1, last_row);
		while ((result = step(scan->s, seek, error)) == STEP_ROW) {
			int64_t row = sqlite3_column_int64(seek, 0);

			if (!visit_row(scan, row, NULL, error))
				return false;
			if (row > last_row)
				failed_seeks = 0;
			last_row = MAX(last_row, row);
		}
		if (result != STEP_DAMAGED)
			return result == STEP_DONE;
		*is_whole = false;
		if (last_row == INT64_MAX)
			break;
		last_row++;
	}
	return true;
}

bool sqlite_salvage(Backend *backend, const char *name, const SalvageSink *to, GError **error)
{
	Sqlite *s = (Sqlite *)backend;
	g_auto(SalvageScan) scan = { s, name, to, .visited_rows = g_hash_table_new(NULL, NULL) };
	bool has_all_ids, has_all_bodies;

	scan.read_body = sql_prepare(s, error, "SELECT json FROM \"%w.body\" WHERE row = ?", name);
	if (!scan.read_body || !visit_heads(&scan, "id", &has_all_ids, error))
		return false;
	if (!has_all_ids) {
		report(&scan, NULL, "the index of ids is on a damaged page");
		if (!visit_heads(&scan, "row", &has_all_ids, error))
			return false;
	}
	if (!visit_bodies(&scan, &has_all_bodies, error))
		return false;
	if (!has_all_ids && !has_all_bodies)
		report(&scan, NULL, "a damaged page may hold records whose ids are lost too");
	return true;
}
