/*
 * This file drops the tables of indexes, whether they are sound or damaged.
 *
 * DROP TABLE walks a table's pages to free them, so it fails on a damaged page. Such a table is
 * removed from the schema instead, and VACUUM later reclaims its pages. Until then an empty marker
 * table exists, so that a run which is killed in between leaks nothing.
 */
#include "sqlite.h"

#define VACUUM_MARKER "vacuum_pending"

static bool remove_from_schema(Sqlite *s, const char *table, GError **error)
{
	return sql_execute(s, error,
			   "PRAGMA writable_schema = ON;"
			   "DELETE FROM sqlite_schema WHERE tbl_name = %Q;"
			   "PRAGMA writable_schema = RESET",
			   table);
}

/* Checks a table before it is dropped, since a transaction cannot write after meeting damage. */
static bool check_table_pages(Sqlite *s, const char *table, bool *is_sound, GError **error)
{
	g_autoptr(sqlite3_stmt) check = sql_prepare(s, error, "PRAGMA quick_check(%Q)", table);
	bool ok;

	*is_sound = sql_next(s, check, &ok, error) && g_strcmp0(sql_text(check, 0), "ok") == 0;
	return ok;
}

/* Creating the marker table anew also makes other connections reload the schema. */
bool sqlite_request_vacuum(Sqlite *s, GError **error)
{
	return sql_execute(s, error,
			   "DROP TABLE IF EXISTS " VACUUM_MARKER ";"
			   "CREATE TABLE " VACUUM_MARKER " (unused)");
}

static bool drop_table(Sqlite *s, const char *table, GError **error)
{
	bool is_sound = false;

	if (!s->damaged && !check_table_pages(s, table, &is_sound, error))
		return false;
	if (is_sound)
		return sql_execute(s, error, "DROP TABLE \"%w\"", table);
	return remove_from_schema(s, table, error) && sqlite_request_vacuum(s, error);
}

/* A virtual table has no pages. DROP TABLE would make its module open the tables behind it. */
bool sqlite_drop_tables(Sqlite *s, const char *pattern, GError **error)
{
	static const char list[] = "SELECT name FROM sqlite_schema"
				   " WHERE type = 'table' AND name GLOB %Q AND rootpage %s 0";
	g_autoptr(GPtrArray) virtual = sql_strings(s, error, list, pattern, "=");
	g_autoptr(GPtrArray) real = virtual ? sql_strings(s, error, list, pattern, ">") : NULL;

	for (size_t i = 0; real && i < virtual->len; i++)
		if (!remove_from_schema(s, virtual->pdata[i], error))
			return false;
	for (size_t i = 0; real && i < real->len; i++)
		if (!drop_table(s, real->pdata[i], error))
			return false;
	return real;
}

bool sqlite_drop_text_index(Sqlite *s, const Collection *c, int version, GError **error)
{
	g_autofree char *pattern = g_strdup_printf("%s.text.%d_*", c->name, version);

	return sqlite_drop_tables(s, pattern, error);
}

bool sqlite_vacuum_is_pending(Sqlite *s)
{
	return sql_number(s, NULL, "SELECT count(*) FROM sqlite_schema WHERE name = %Q",
			  VACUUM_MARKER) > 0;
}

bool sqlite_reclaim_pages(Sqlite *s, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (!sqlite_vacuum_is_pending(s))
		return true;
	if (sql_execute(s, &cause, "VACUUM; DROP TABLE IF EXISTS " VACUUM_MARKER))
		return true;
	/*
	 * VACUUM fails while another index is damaged. That is not an error: the table that flags a
	 * pending VACUUM stays until that index is dropped too.
	 */
	return s->damaged || fail_with(error, &cause);
}
