/* This file wraps SQLite's statement calls so that they report failures as GErrors. */
#include "gaoku/core/text.h"
#include "sqlite.h"

#include <errno.h>

static int status_of(int code)
{
	switch (code) {
	case SQLITE_BUSY:
	case SQLITE_LOCKED:
	case SQLITE_PROTOCOL:
		return EX_TEMPFAIL;
	case SQLITE_READONLY:
	case SQLITE_PERM:
	case SQLITE_CANTOPEN:
		return EX_NOPERM;
	default:
		return EX_IOERR;
	}
}

bool sql_failed(Sqlite *s, GError **error)
{
	/* SQLite does not record errno when a commit fails, so fall back to the current errno. */
	int system = sqlite3_system_errno(s->db) ?: errno, code = sqlite3_errcode(s->db) & 0xff;
	bool has_cause = system && (code == SQLITE_IOERR || code == SQLITE_CANTOPEN);

	error_set(error, status_of(code), "could not use the store \"%s\": %s", s->path,
		  has_cause ? strerror(system) : sqlite3_errmsg(s->db));
	s->damaged = false;
	return (code == SQLITE_CORRUPT || code == SQLITE_NOTADB) && sqlite_note_damage(s, error);
}

bool sqlite_note_damage(Sqlite *s, GError **error)
{
	s->damaged = true;
	return fail_hint(error, "reindex.sh --full mends a text index; for other damage, save what "
				"store dump can read, move the file away and restore a dump");
}

static sqlite3_stmt *prepare_list(Sqlite *s, GError **error, const char *format, va_list args)
{
	sqlite3_stmt *statement = NULL;
	char *sql = sqlite3_vmprintf(format, args);

	if (sqlite3_prepare_v2(s->db, sql, -1, &statement, NULL) != SQLITE_OK)
		sql_failed(s, error);
	sqlite3_free(sql);
	return statement;
}

sqlite3_stmt *sql_prepare(Sqlite *s, GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	sqlite3_stmt *statement = prepare_list(s, error, format, args);
	va_end(args);
	return statement;
}

bool sql_execute(Sqlite *s, GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *sql = sqlite3_vmprintf(format, args);
	va_end(args);

	bool ok = sqlite3_exec(s->db, sql, NULL, NULL, NULL) == SQLITE_OK || sql_failed(s, error);

	sqlite3_free(sql);
	return ok;
}

bool sql_step(Sqlite *s, sqlite3_stmt *statement, bool *row, GError **error)
{
	int code = sqlite3_step(statement);

	*row = code == SQLITE_ROW;
	return *row || code == SQLITE_DONE || sql_failed(s, error);
}

bool sql_next(Sqlite *s, sqlite3_stmt *statement, bool *ok, GError **error)
{
	bool row = false;

	*ok = statement && sql_step(s, statement, &row, error);
	return row;
}

GPtrArray *sql_strings(Sqlite *s, GError **error, const char *format, ...)
{
	g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
	va_list args;
	bool ok;

	va_start(args, format);
	g_autoptr(sqlite3_stmt) rows = prepare_list(s, error, format, args);
	va_end(args);
	while (sql_next(s, rows, &ok, error))
		g_ptr_array_add(values, g_strdup(sql_text(rows, 0)));
	return ok ? g_steal_pointer(&values) : NULL;
}

int64_t sql_number(Sqlite *s, GError **error, const char *format, ...)
{
	va_list args;
	bool ok;

	va_start(args, format);
	g_autoptr(sqlite3_stmt) query = prepare_list(s, error, format, args);
	va_end(args);
	if (sql_next(s, query, &ok, error))
		return sqlite3_column_int64(query, 0);
	return ok ? 0 : -1;
}

bool sql_has_row(Sqlite *s, sqlite3_stmt *statement, bool *found, GError **error)
{
	bool ok = sql_step(s, statement, found, error);

	sqlite3_reset(statement);
	return ok;
}

bool sql_run(Sqlite *s, sqlite3_stmt *statement, GError **error)
{
	return sql_has_row(s, statement, &(bool){ false }, error);
}

bool sql_json(Sqlite *s, sqlite3_stmt *statement, int column, Json *json, GError **error)
{
	const char *bytes = sqlite3_column_blob(statement, column);

	return record_decode(s->codec,
			     (Json){ bytes ?: "", sqlite3_column_bytes(statement, column) }, json,
			     error);
}

Record *sql_record(Sqlite *s, sqlite3_stmt *statement, int column, GError **error)
{
	/* Plain JSON has no checksum, and the index must never be given invalid UTF-8. */
	bool is_plain = sqlite3_column_type(statement, column) == SQLITE_TEXT;
	Json json;
	bool ok = sql_json(s, statement, column, &json, error) &&
		  (!is_plain || text_check(json.bytes, json.size, NULL) ||
		   fail(error, EX_DATAERR, "it is not valid UTF-8"));
	Record *record = ok ? record_from_json(json, error) : NULL;

	if (!record)
		fail_prefix_as(error, EX_IOERR,
			       "could not read a record of the store \"%s\": ", s->path);
	return record;
}
