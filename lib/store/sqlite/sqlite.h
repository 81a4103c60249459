/*
 * The SQLite back end keeps the store in one file in WAL mode. Each collection NAME has these
 * tables:
 *
 * NAME.head has a narrow row for each record, with its id, revision, time and keys. NAME.body has
 * the record's JSON, under the same row number. A collection without text is queried with SQL on
 * NAME.head. In a collection with text, the JSON is compressed, and version V of an inverted index
 * in the tables NAME.text.V_* answers the queries.
 *
 * A collection's revision grows with each write transaction. No statement stays open while a
 * callback runs, so a slow pipe never keeps the log from being emptied.
 */
#pragma once

#include "gaoku/store/index_versions.h"
#include "record_codec.h"

#include <sqlite3.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* The read cache is small: a search reads most pages once, and fresh memory costs more. */
enum { READ_CACHE_KIB = 256, WRITE_CACHE_KIB = 16000 };

typedef struct {
	Backend backend;
	char *path;
	sqlite3 *db; /* The SQLite connection, which is NULL until the database file exists. */
	int format;
	RecordCodec *codec;
	const char
		*loading; /* The interned name of a collection whose load has not ended, or NULL. */
	unsigned scans;
	bool damaged; /* the last failure was caused by a corrupt file */
} Sqlite;

typedef struct {
	const char *name;
	const Schema *schema;
	bool exists;
	/*
	 * A random number that tells this store's revision numbers from those of any other store.
	 */
	int64_t origin;
	int64_t revision;
	int text_version;
	int next_version; /* the text index version that is being built, or 0 */
	/* The highest version number of the text index whose build was ever started. */
	int last_version;
} Collection;

/* Sets `error` from the connection's last SQLite error, and returns false. */
bool sql_failed(Sqlite *s, GError **error);
/* Notes that an error was caused by damage, adds a hint to it, and returns false. */
bool sqlite_note_damage(Sqlite *s, GError **error);
/* Prepares SQL from a sqlite3_mprintf() format. Bind users' text; never put it in the format. */
sqlite3_stmt *sql_prepare(Sqlite *s, GError **error, const char *format, ...);
bool sql_execute(Sqlite *s, GError **error, const char *format, ...);
/* Runs a query and returns the first column of each row, as new strings. */
GPtrArray *sql_strings(Sqlite *s, GError **error, const char *format, ...);
/* Runs a query that gives one number, which is not negative. Returns -1 on failure. */
int64_t sql_number(Sqlite *s, GError **error, const char *format, ...);
/* Steps a statement once and resets it. sql_has_row() also reports whether it gave a row. */
bool sql_run(Sqlite *s, sqlite3_stmt *statement, GError **error);
bool sql_has_row(Sqlite *s, sqlite3_stmt *statement, bool *found, GError **error);
/* Steps a statement, and sets *row if it produced a row. */
bool sql_step(Sqlite *s, sqlite3_stmt *statement, bool *row, GError **error);
/*
 * Steps to the next row, for use as a loop's condition. When it returns false, *ok tells the end of
 * the rows from an error. A NULL statement, from a failed sql_prepare(), counts as an error.
 */
bool sql_next(Sqlite *s, sqlite3_stmt *statement, bool *ok, GError **error);
/* Decodes a column of NAME.body. The JSON is valid until the next record is read or written. */
bool sql_json(Sqlite *s, sqlite3_stmt *statement, int column, Json *json, GError **error);
Record *sql_record(Sqlite *s, sqlite3_stmt *statement, int column, GError **error);

static inline const char *sql_text(sqlite3_stmt *statement, int column)
{
	return (const char *)sqlite3_column_text(statement, column);
}

/* ACCESS_SEARCH reads the indexes too, so it needs the present format, as writing does. */
typedef enum { ACCESS_READ, ACCESS_SEARCH, ACCESS_WRITE } Access;

/* Chooses whether the open connection waits for a lock, which is the default, or fails at once. */
void sqlite_set_waiting(Sqlite *s, bool waits);

typedef bool (*TransactionFn)(Sqlite *s, const Collection *collection, void *data, GError **error);

/*
 * Calls `work` in a transaction. For writing, the collection is created and its revision raised.
 * Reading a collection that does not exist succeeds without calling `work`.
 */
bool sqlite_transact(Sqlite *s, const char *name, Access access, TransactionFn work, void *data,
		     GError **error);
/* Calls sqlite_transact() for each collection that has an inverted index. */
bool sqlite_each_indexed(Sqlite *s, Access access, TransactionFn work, void *data, GError **error);

/* Sets s->format from the file, and fails if the file is not a store that this release knows. */
bool sqlite_read_format(Sqlite *s, GError **error);
/* Upgrades a store of an earlier format, and shrinks its file. Call it outside a transaction. */
bool sqlite_upgrade(Sqlite *s, GError **error);
/* Is like sqlite_upgrade(), but shrinks only a store that it upgraded, and warns if it cannot. */
bool sqlite_require_present_format(Sqlite *s, GError **error);
/* Creates a collection's tables and indexes, apart from NAME.head. */
bool sqlite_create_body_and_indexes(Sqlite *s, const Collection *collection, int version,
				    GError **error);

/* Drops the tables whose names match a GLOB pattern, whether they are sound or damaged. */
bool sqlite_drop_tables(Sqlite *s, const char *pattern, GError **error);
bool sqlite_drop_text_index(Sqlite *s, const Collection *collection, int version, GError **error);
/* Notes in the store that sqlite_reclaim_pages() has work to do. */
bool sqlite_request_vacuum(Sqlite *s, GError **error);
bool sqlite_vacuum_is_pending(Sqlite *s);
/* Shrinks the file if that was requested. Call it outside a transaction. */
bool sqlite_reclaim_pages(Sqlite *s, GError **error);
/* Moves the write-ahead log into the file and truncates it, unless another program is using it. */
void sqlite_try_empty_log(Sqlite *s);

/* Runs a statement that takes a row number and the stored form of a record. */
bool sqlite_write_body(Sqlite *s, const Collection *collection, sqlite3_stmt *statement,
		       int64_t row, const Record *record, GError **error);

/* The new state of a row, for the inverted index. */
typedef struct {
	int64_t row;
	const Record *record; /* The row's record, or NULL to remove the row from the index. */
	bool keeps_text;      /* True if the row's texts are already indexed as they are. */
} IndexedRow;

typedef bool (*BatchFn)(Sqlite *s, const Collection *collection, const IndexedRow *rows,
			size_t count, void *data, GError **error);
/* Passes a table of bodies to the callback in batches. A record that is unreadable is NULL. */
bool sqlite_each_batch(Sqlite *s, const Collection *collection, const char *table, BatchFn callback,
		       void *data, GError **error);

/* A SQL condition on the table NAME.head, with its bound values. */
typedef struct {
	GString *sql;
	GPtrArray *values;
	bool is_exact; /* False if the condition may select more records than the query. */
} WhereClause;

WhereClause clause_new(const Collection *collection, const Query *query);
void clause_clear(WhereClause *clause);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WhereClause, clause_clear)
void clause_bind(const WhereClause *clause, sqlite3_stmt *statement);

/* Receives the row of the id at `index`. Its columns are those of the enum below. */
typedef bool (*FoundRowFn)(Sqlite *s, sqlite3_stmt *row, size_t index, void *data, GError **error);
enum { FOUND_REVISION, FOUND_ROW, FOUND_BODY };

/* Looks up ids in one transaction, and calls the callback for each that a collection has. */
bool sqlite_each_found(Backend *backend, const char *name, const char *const *ids, size_t count,
		       FoundRowFn callback, void *data, GError **error);
bool sqlite_get(Backend *backend, const char *name, const char *const *ids, size_t count,
		StoredRecord *found, GError **error);
bool sqlite_get_digests(Backend *backend, const char *const *ids, size_t count, GBytes **digests,
			GError **error);
bool sqlite_write(Backend *backend, const char *name, RecordWrite *writes, size_t count,
		  GError **error);
bool sqlite_publish(Backend *backend, const char *name, GError **error);
bool sqlite_scan(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		 GError **error);
bool sqlite_count(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		  void *data, GError **error);
bool sqlite_salvage(Backend *backend, const char *name, const SalvageSink *to, GError **error);
bool sqlite_compact(Backend *backend, GError **error);
GPtrArray *sqlite_collections(Backend *backend, GError **error);
bool sqlite_check(Backend *backend, ProblemFn report, void *data, GError **error);
char *sqlite_position(Backend *backend, const char *name, GError **error);
bool sqlite_written_since(Backend *backend, const char *name, const char *position, IdFn callback,
			  void *data, GError **error);
extern const VersionOps sqlite_versions;
