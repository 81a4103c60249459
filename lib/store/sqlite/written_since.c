/* This file lists the SQLite records written since a position of the form "ORIGIN:REVISION". */
#include "sqlite.h"

#include <inttypes.h>

enum { PAGE_IDS = 1000 };

static bool format_position(G_GNUC_UNUSED Sqlite *s, const Collection *c, void *position,
			    G_GNUC_UNUSED GError **error)
{
	g_string_printf(position, "%" PRId64 ":%" PRId64, c->origin, c->revision);
	return true;
}

char *sqlite_position(Backend *backend, const char *name, GError **error)
{
	g_autoptr(GString) position = g_string_new(NULL);

	if (!sqlite_transact((Sqlite *)backend, name, ACCESS_READ, format_position, position,
			     error))
		return NULL;
	return g_strdup(position->str);
}

/*
 * Returns the revision number in a saved position of the form "ORIGIN:REVISION", or 0 if the
 * position does not come from this collection's history.
 */
static int64_t revision_at(const Collection *c, const char *position)
{
	g_autofree char *origin = g_strdup_printf("%" PRId64 ":", c->origin);
	gint64 revision = 0;

	if (position && g_str_has_prefix(position, origin))
		g_ascii_string_to_signed(position + strlen(origin), 10, 0, c->revision, &revision,
					 NULL);
	return revision;
}

/*
 * Reads ids in order of revision and row. It stops at the revision that the collection had when it
 * began, since later writes lie after any position that the caller can have taken before.
 */
typedef struct {
	const char *position;
	int64_t revision, row; /* The last id that was read. The row is 0 before the first page. */
	int64_t last_revision;
	GPtrArray *page;
} IdScan;

static bool fetch_ids(Sqlite *s, const Collection *c, void *data, GError **error)
{
	IdScan *scan = data;

	if (!scan->last_revision) {
		scan->revision = revision_at(c, scan->position) + 1;
		scan->last_revision = c->revision;
	}

	g_autoptr(sqlite3_stmt) rows = sql_prepare(
		s, error,
		"SELECT revision, row, id FROM \"%w.head\" WHERE (revision, row) > (%lld, %lld)"
		" AND revision <= %lld ORDER BY revision, row LIMIT %d",
		c->name, (long long)scan->revision, (long long)scan->row,
		(long long)scan->last_revision, PAGE_IDS);
	bool ok;

	while (sql_next(s, rows, &ok, error)) {
		scan->revision = sqlite3_column_int64(rows, 0);
		scan->row = sqlite3_column_int64(rows, 1);
		g_ptr_array_add(scan->page, g_strdup(sql_text(rows, 2)));
	}
	return ok;
}

bool sqlite_written_since(Backend *backend, const char *name, const char *position, IdFn callback,
			  void *data, GError **error)
{
	g_autoptr(GPtrArray) page = g_ptr_array_new_with_free_func(g_free);
	IdScan scan = { position, .page = page };

	do {
		g_ptr_array_set_size(page, 0);
		if (!sqlite_transact((Sqlite *)backend, name, ACCESS_SEARCH, fetch_ids, &scan,
				     error))
			return false;
		for (size_t i = 0; i < page->len; i++)
			if (!callback(page->pdata[i], data, error))
				return false;
	} while (page->len == PAGE_IDS);
	return true;
}
