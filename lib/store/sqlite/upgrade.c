/*
 * This file upgrades a store of release 0.1.0, whose collections with text hold plain JSON and have
 * FTS5 indexes. The other collections have not changed.
 *
 * The upgrade is one transaction, so a crash leaves the old store as it was. The file is shrunk
 * afterwards, which `store upgrade` repeats if it was interrupted.
 */
#include "../index/inverted_index.h"

#include <sys/stat.h>
#include <sys/statvfs.h>

enum { PROGRESS_INTERVAL_US = 2 * G_USEC_PER_SEC, MB = 1000 * 1000 };

/*
 * The new records and indexes take less than half of the old file, and are held twice, in the log
 * and in the file, until the old ones are gone.
 */
static bool check_room(const Sqlite *s, GError **error)
{
	struct statvfs disk;
	struct stat file;

	if (stat(s->path, &file) != 0 || statvfs(s->path, &disk) != 0)
		return fail_errno(error, EX_IOERR, "could not examine \"%s\"", s->path);

	double available = (double)disk.f_bavail * disk.f_frsize;

	if (available >= file.st_size)
		return true;
	error_set(error, EX_CANTCREAT,
		  "the store \"%s\" must be upgraded, which needs %.1f MB of free space, and its "
		  "disk "
		  "has %.1f MB",
		  s->path, (double)file.st_size / MB, available / MB);
	return fail_hint(error, "the store is unchanged; make room, and run store upgrade");
}

typedef struct {
	InvertedIndex *index;
	sqlite3_stmt *write;
	size_t done, total;
	int64_t progress_due;
} Upgrade;

/* Stores and indexes a batch. A record that could not be read stays as it is, for `store check`. */
static bool upgrade_rows(Sqlite *s, const Collection *c, const IndexedRow *rows, size_t count,
			 void *data, GError **error)
{
	Upgrade *upgrade = data;

	for (size_t i = 0; i < count; i++) {
		bool ok = rows[i].record
				  ? sqlite_write_body(s, c, upgrade->write, rows[i].row,
						      rows[i].record, error)
				  : sql_execute(s, error,
						"INSERT INTO \"%w.body\" SELECT * FROM old_body"
						" WHERE row = %lld",
						c->name, (long long)rows[i].row);

		if (!ok)
			return false;
	}
	inverted_update(upgrade->index, rows, count);
	upgrade->done += count;
	if (g_get_monotonic_time() >= upgrade->progress_due) {
		g_message("upgraded %zu of %zu records of \"%s\"", upgrade->done, upgrade->total,
			  c->name);
		upgrade->progress_due = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
	}
	return true;
}

static bool copy_records(Sqlite *s, const Collection *c, int version, GError **error)
{
	g_autoptr(sqlite3_stmt) count =
		sql_prepare(s, error, "SELECT count(*) FROM \"%w.head\"", c->name);
	Upgrade upgrade = { .progress_due = g_get_monotonic_time() + PROGRESS_INTERVAL_US };
	bool ok;

	if (!sql_next(s, count, &ok, error))
		return false;
	upgrade.total = sqlite3_column_int64(count, 0);

	g_autoptr(sqlite3_stmt) write = upgrade.write =
		sql_prepare(s, error, "INSERT INTO \"%w.body\" VALUES (?, ?)", c->name);

	if (!write)
		return false;
	upgrade.index = inverted_open(s, c, version);
	ok = sqlite_each_batch(s, c, "old_body", upgrade_rows, &upgrade, error);
	return inverted_close(upgrade.index, ok ? error : NULL) && ok;
}

static bool upgrade_collection(Sqlite *s, const Collection *c, G_GNUC_UNUSED void *data,
			       GError **error)
{
	const char *name = c->name;
	g_autofree char *text_tables = g_strconcat(name, ".text.*", NULL);
	g_autofree char *media_tables = g_strconcat(name, ".media*", NULL);
	int version = c->last_version + 1;

	if (!sqlite_drop_tables(s, text_tables, error) ||
	    !sqlite_drop_tables(s, media_tables, error))
		return false;
	if (!sql_execute(s, error,
			 "DROP VIEW IF EXISTS \"%w.texts\"; DROP INDEX \"%w.time\";"
			 "DROP INDEX \"%w.key1\"; DROP INDEX \"%w.down\";"
			 "ALTER TABLE \"%w.body\" RENAME TO old_body;"
			 "UPDATE collection SET text_version = %d, next_version = 0,"
			 " last_version = %d WHERE name = %Q",
			 name, name, name, name, name, version, version, name))
		return false;
	return sqlite_create_body_and_indexes(s, c, version, error) &&
	       copy_records(s, c, version, error) && sql_execute(s, error, "DROP TABLE old_body");
}

/* Upgrades every collection with text, within a write transaction. */
static bool upgrade_collections(Sqlite *s, GError **error)
{
	g_autoptr(GPtrArray) names = sqlite_collections(&s->backend, error);

	if (!names || !check_room(s, error))
		return false;
	g_message("upgrading the store \"%s\" to format %d, once", s->path, STORE_FORMAT);
	for (size_t i = 0; i < names->len; i++)
		if (schema_of(names->pdata[i])->texts[0] &&
		    !sqlite_transact(s, names->pdata[i], ACCESS_READ, upgrade_collection, NULL,
				     error))
			return false;
	return sqlite_request_vacuum(s, error) &&
	       sql_execute(s, error, "PRAGMA user_version = %d", STORE_FORMAT);
}

/* Upgrades the store, unless another program did so while this one waited for the lock. */
static bool upgrade_once(Sqlite *s, GError **error)
{
	/*
	 * VACUUM leaves no trace of the old tables, so their pages need not be overwritten. The
	 * legacy form of ALTER TABLE does not parse the other collections' views.
	 */
	if (!sql_execute(s, error,
			 "PRAGMA secure_delete = OFF; PRAGMA legacy_alter_table = ON;"
			 "PRAGMA cache_size = -%d; BEGIN IMMEDIATE",
			 WRITE_CACHE_KIB))
		return false;
	if (sqlite_read_format(s, error) &&
	    (s->format == STORE_FORMAT || upgrade_collections(s, error)) &&
	    sql_execute(s, error, "COMMIT; PRAGMA secure_delete = ON"))
		return sqlite_read_format(s, error);
	if (!sqlite3_get_autocommit(s->db))
		sql_execute(s, NULL, "ROLLBACK");
	return false;
}

bool sqlite_upgrade(Sqlite *s, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (s->format == STORE_FORMAT)
		return true;
	if (!sqlite_read_format(s, error))
		return false;
	if (s->format < STORE_FORMAT && !upgrade_once(s, &cause)) {
		if (!error_is(cause, EX_NOPERM))
			return fail_with(error, &cause);
		error_set(
			error, EX_NOPERM,
			"the store \"%s\" is from an earlier release, and you may not write to it",
			s->path);
		return fail_hint(error, "run store upgrade once, as a user who may");
	}
	if (!sqlite_reclaim_pages(s, &cause))
		g_message("upgraded the store, but could not shrink it: %s\n"
			  "hint: run store upgrade again to do so",
			  cause->message);
	return true;
}
