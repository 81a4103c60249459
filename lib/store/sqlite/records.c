/* This file reads and writes SQLite records by id. */
#include "../index/inverted_index.h"
#include "gaoku/core/text.h"

enum { MAX_BATCH_BYTES = 16 << 20, RECORD_OVERHEAD_BYTES = 1 << 10 };

typedef struct {
	const char *const *ids;
	size_t count;
	FoundRowFn callback;
	void *data;
} RowLookup;

static bool look_up(Sqlite *s, const Collection *c, void *data, GError **error)
{
	const RowLookup *lookup = data;
	g_autoptr(sqlite3_stmt) find = sql_prepare(
		s, error,
		"SELECT revision, row, json FROM \"%w.head\" CROSS JOIN \"%w.body\" USING (row)"
		" WHERE id = ?",
		c->name, c->name);

	for (size_t i = 0; find && i < lookup->count; i++) {
		bool row;

		sqlite3_bind_text(find, 1, lookup->ids[i], -1, SQLITE_STATIC);
		if (!sql_step(s, find, &row, error))
			return false;
		if (row && !lookup->callback(s, find, i, lookup->data, error))
			return false;
		sqlite3_reset(find);
	}
	return find;
}

bool sqlite_each_found(Backend *backend, const char *name, const char *const *ids, size_t count,
		       FoundRowFn callback, void *data, GError **error)
{
	return sqlite_transact((Sqlite *)backend, name, ACCESS_READ, look_up,
			       &(RowLookup){ ids, count, callback, data }, error);
}

static bool take_record(Sqlite *s, sqlite3_stmt *row, size_t index, void *data, GError **error)
{
	StoredRecord *found = data;

	found[index] = (StoredRecord){ sql_record(s, row, FOUND_BODY, error),
				       { sqlite3_column_int64(row, FOUND_REVISION),
					 sqlite3_column_int64(row, FOUND_ROW) } };
	return found[index].record;
}

bool sqlite_get(Backend *backend, const char *name, const char *const *ids, size_t count,
		StoredRecord *found, GError **error)
{
	return sqlite_each_found(backend, name, ids, count, take_record, found, error);
}

/*
 * The prepared statements that write a record. Those for the head table, which holds the indexed
 * columns, all take the same parameters: row, expected revision, id, new revision, time and the
 * keys.
 */
enum { CREATE_HEAD, UPDATE_HEAD, ERASE_HEAD, SET_BODY, ERASE_BODY, STATEMENT_COUNT };

typedef struct {
	Sqlite *s;
	const Collection *collection;
	sqlite3_stmt *statements[STATEMENT_COUNT];
} Writer;

static void writer_clear(Writer *w)
{
	for (size_t i = 0; i < STATEMENT_COUNT; i++)
		sqlite3_finalize(w->statements[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Writer, writer_clear)

static bool prepare(Writer *w, GError **error)
{
	static const char *const formats[] = {
		[CREATE_HEAD] = "INSERT OR IGNORE INTO \"%w.head\""
				" VALUES (NULL, ?3, ?4, ?5, ?6, ?7, ?8, ?9)",
		[UPDATE_HEAD] = "UPDATE \"%w.head\" SET (revision, time, key0, key1, key2, key3)"
				" = (?4, ?5, ?6, ?7, ?8, ?9) WHERE row = ?1 AND revision = ?2",
		[ERASE_HEAD] = "DELETE FROM \"%w.head\" WHERE row = ?1 AND revision = ?2",
		[SET_BODY] = "REPLACE INTO \"%w.body\" VALUES (?1, ?2)",
		[ERASE_BODY] = "DELETE FROM \"%w.body\" WHERE row = ?1",
	};
	const Collection *c = w->collection;

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		if (!(w->statements[i] = sql_prepare(w->s, error, formats[i], c->name)))
			return false;
	return true;
}

/*
 * Writes a record's indexed columns by compare-and-swap on its revision, and sets *row to the
 * record's row number.
 */
static bool write_head(Writer *w, RecordWrite *write, int64_t *row, GError **error)
{
	const Schema *schema = w->collection->schema;
	sqlite3_stmt *head = w->statements[!write->next	       ? ERASE_HEAD
					   : write->old.record ? UPDATE_HEAD
							       : CREATE_HEAD];

	sqlite3_bind_int64(head, 1, write->old.revision[1]);
	sqlite3_bind_int64(head, 2, write->old.revision[0]);
	if (write->next) {
		sqlite3_bind_text(head, 3, write->id, -1, SQLITE_STATIC);
		sqlite3_bind_int64(head, 4, w->collection->revision);
		sqlite3_bind_int64(head, 5, record_time(write->next, schema->time));
		for (int i = 0; i < MAX_KEYS && schema->keys[i].path; i++)
			sqlite3_bind_text(head, 6 + i,
					  schema_key_value(&schema->keys[i], write->next), -1,
					  g_free);
	}
	if (!sql_run(w->s, head, error))
		return false;
	write->lost = sqlite3_changes(w->s->db) == 0;
	*row = write->old.record ? write->old.revision[1] : sqlite3_last_insert_rowid(w->s->db);
	return true;
}

/* Returns whether a collection's records are large enough to be worth compressing. */
static bool is_compressed(const Sqlite *s, const Collection *c)
{
	return c->schema->texts[0] ||
	       (s->format == STORE_FORMAT && strcmp(c->name, RELEASE_PARTS) == 0);
}

bool sqlite_write_body(Sqlite *s, const Collection *c, sqlite3_stmt *statement, int64_t row,
		       const Record *record, GError **error)
{
	g_autoptr(GString) json = record && !is_compressed(s, c) ? record_json(record) : NULL;

	sqlite3_bind_int64(statement, 1, row);
	if (json) {
		sqlite3_bind_text64(statement, 2, json->str, json->len, SQLITE_STATIC, SQLITE_UTF8);
	} else if (record) {
		const GString *encoded = record_encode(s->codec, record, error);

		if (!encoded)
			return false;
		sqlite3_bind_blob64(statement, 2, encoded->str, encoded->len, SQLITE_STATIC);
	}
	return sql_run(s, statement, error);
}

/* Indexes written rows, and takes them out of an index that is being built, which adds them later.
 */
static bool index_rows(Sqlite *s, const Collection *c, GArray *rows, GError **error)
{
	if (!inverted_update_version(s, c, c->text_version, rows, error))
		return false;
	EACH(IndexedRow, row, rows)
		*row = (IndexedRow){ .row = row->row };
	return !c->next_version || inverted_update_version(s, c, c->next_version, rows, error);
}

typedef struct {
	RecordWrite *writes;
	size_t count;
} WriteBatch;

static bool write_all(Sqlite *s, const Collection *c, void *data, GError **error)
{
	const WriteBatch *batch = data;
	g_autoptr(GArray) rows = g_array_sized_new(false, false, sizeof(IndexedRow), batch->count);
	g_auto(Writer) w = { s, .collection = c };

	if (!prepare(&w, error))
		return false;
	for (RecordWrite *write = batch->writes; write < batch->writes + batch->count; write++) {
		IndexedRow row = { .record = write->next };

		if (!write_head(&w, write, &row.row, error))
			return false;
		if (write->lost)
			continue;
		if (!sqlite_write_body(s, c, w.statements[write->next ? SET_BODY : ERASE_BODY],
				       row.row, write->next, error))
			return false;
		/* A caller that changed the stored record in place has no old state to compare. */
		row.keeps_text = inverted_text_is_same(c->schema, write->old.record, write->next) &&
				 write->old.record != write->next;
		g_array_append_val(rows, row);
	}
	return !c->schema->texts[0] || index_rows(s, c, rows, error);
}

bool sqlite_write(Backend *backend, const char *name, RecordWrite *writes, size_t count,
		  GError **error)
{
	Sqlite *s = (Sqlite *)backend;

	if (count >= MIN_LOAD_ROWS && schema_of(name)->texts[0])
		s->loading = g_intern_string(name);
	return sqlite_transact(s, name, ACCESS_WRITE, write_all, &(WriteBatch){ writes, count },
			       error);
}

static bool finish_load(Sqlite *s, const Collection *c, G_GNUC_UNUSED void *data, GError **error)
{
	InvertedIndex *index = inverted_open(s, c, c->text_version);

	inverted_finish_load(index);
	return inverted_close(index, error);
}

/* Written records are searchable at once, so this only ends a load. */
bool sqlite_publish(Backend *backend, const char *name, GError **error)
{
	Sqlite *s = (Sqlite *)backend;

	if (g_strcmp0(s->loading, name) != 0)
		return true;
	s->loading = NULL;
	return sqlite_transact(s, name, ACCESS_WRITE, finish_load, NULL, error);
}

bool sqlite_each_batch(Sqlite *s, const Collection *c, const char *table, BatchFn callback,
		       void *data, GError **error)
{
	g_autoptr(sqlite3_stmt) bodies =
		sql_prepare(s, error, "SELECT row, json FROM \"%w\" ORDER BY row", table);
	g_autoptr(GArray) rows = g_array_new(false, false, sizeof(IndexedRow));
	g_autoptr(GPtrArray) records = record_array_new();
	size_t size = 0;
	bool ok;

	while (sql_next(s, bodies, &ok, error)) {
		Json json;
		Record *record = NULL;

		if (sql_json(s, bodies, 1, &json, NULL) && text_check(json.bytes, json.size, NULL))
			record = record_from_json(json, NULL);
		g_ptr_array_add(records, record);
		g_array_append_vals(
			rows, &(IndexedRow){ sqlite3_column_int64(bodies, 0), record, false }, 1);
		size += json.size + RECORD_OVERHEAD_BYTES;
		if (size < MAX_BATCH_BYTES)
			continue;
		if (!callback(s, c, (IndexedRow *)rows->data, rows->len, data, error))
			return false;
		g_array_set_size(rows, 0);
		g_ptr_array_set_size(records, 0);
		size = 0;
	}
	return ok && callback(s, c, (IndexedRow *)rows->data, rows->len, data, error);
}
