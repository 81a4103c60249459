/* These functions flip bits in the inverted index of a small store, and then use the store. */
#pragma once

#include "../../lib/store/sqlite/sqlite.h"
#include "index_model.h"

enum { QUERIES_AFTER_DAMAGE = 6 };

/* The random numbers that choose a column of the index, one of its rows, and a bit. */
typedef struct {
	uint8_t column, row, bit[2];
} Flip;

typedef struct {
	Model model;
	sqlite3 *db, *sound; /* The store's own connection, and a copy of the store in memory. */
	GPtrArray *columns;  /* The name of a table and of one of its columns, with a space. */
} DamagedStore;

static inline void copy_database(sqlite3 *to, sqlite3 *from)
{
	sqlite3_backup *backup = sqlite3_backup_init(to, "main", from, "main");

	g_assert_cmpint(sqlite3_backup_step(backup, -1), ==, SQLITE_DONE);
	sqlite3_backup_finish(backup);
}

/* Makes a store with several segments, in which some rows are no longer live. */
static inline DamagedStore damaged_store_new(const char *path)
{
	DamagedStore subject = { .model = model_new(path, 1) };
	Sqlite *s = (Sqlite *)subject.model.store->backend;

	for (int i = 0; i < 3; i++)
		g_assert_true(model_write(&subject.model, 15, 4, NULL));
	subject.db = s->db;
	subject.columns =
		sql_strings(s, NULL,
			    "SELECT t.name || ' ' || c.name FROM sqlite_schema AS t,"
			    " pragma_table_info(t.name) AS c WHERE t.name GLOB '*.text.*'");
	sqlite3_open(":memory:", &subject.sound);
	sqlite3_exec(subject.sound, "PRAGMA page_size = 8192", NULL, NULL, NULL);
	sqlite3_exec(subject.db, "PRAGMA synchronous = OFF", NULL, NULL, NULL);
	copy_database(subject.sound, subject.db);
	return subject;
}

static inline void damaged_store_clear(DamagedStore *subject)
{
	sqlite3_close(subject->sound);
	g_ptr_array_unref(subject->columns);
	model_clear(&subject->model);
}

static inline void bind_flipped(sqlite3_stmt *update, sqlite3_value *value, unsigned bit)
{
	if (sqlite3_value_type(value) == SQLITE_INTEGER) {
		sqlite3_bind_int64(update, 1, sqlite3_value_int64(value) ^ (uint64_t)1 << bit % 64);
		return;
	}

	size_t size = sqlite3_value_bytes(value);
	uint8_t *bytes = g_memdup2(sqlite3_value_blob(value), size);

	if (size)
		bytes[bit / 8 % size] ^= 1 << bit % 8;
	sqlite3_bind_blob(update, 1, bytes, size, g_free);
}

/* Flips a bit in every row that has the chosen row's value, unless that would repeat a key. */
static inline void flip_bit(DamagedStore *subject, Flip flip)
{
	Sqlite *s = (Sqlite *)subject->model.store->backend;
	g_auto(GStrv) names =
		g_strsplit(subject->columns->pdata[flip.column % subject->columns->len], " ", 2);
	const char *table = names[0], *column = names[1];
	g_autoptr(sqlite3_stmt) read = sql_prepare(
		s, NULL,
		"SELECT \"%w\" FROM \"%w\" LIMIT 1 OFFSET %d %% (SELECT count(*) FROM \"%w\")",
		column, table, flip.row, table);
	g_autoptr(sqlite3_stmt) update =
		sql_prepare(s, NULL, "UPDATE OR IGNORE \"%w\" SET \"%w\" = ?1 WHERE \"%w\" = ?2",
			    table, column, column);

	g_assert_cmpint(sqlite3_step(read), ==, SQLITE_ROW);
	sqlite3_bind_value(update, 2, sqlite3_column_value(read, 0));
	bind_flipped(update, sqlite3_column_value(read, 0), flip.bit[0] | flip.bit[1] << 8);
	sqlite3_reset(read);
	g_assert_true(sql_run(s, update, NULL));
}

/*
 * Damages the index, searches it, merges its segments, and restores it. Nothing may crash, and a
 * wrong answer must come with a failed check. Returns whether the check failed.
 */
static inline bool damage_is_noticed(DamagedStore *subject, const Flip *flips, size_t count)
{
	Model *model = &subject->model;
	Backend *backend = model->store->backend;

	for (size_t i = 0; i < count; i++)
		flip_bit(subject, flips[i]);

	bool is_sound = model_is_sound(model);

	for (int i = 0; i < QUERIES_AFTER_DAMAGE; i++)
		g_assert_true(model_agrees(model) || !is_sound);
	g_assert_true(backend->compact(backend, NULL) || !is_sound);
	g_assert_true(!is_sound || model_is_sound(model));
	copy_database(subject->db, subject->sound);
	return !is_sound;
}
