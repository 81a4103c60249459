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

enum {
	PROGRESS_STEPS = 20,
	/* This is more than the pages that a batch of records and a merge of segments take. */
	MIN_FREE_PAGES = 4096,
	/* This covers the tables that even a tiny store gains. */
	MIN_SPARE_BYTES = 1 << 20,
};

/* Returns the size of the pages that are in use, or -1 on failure. */
static int64_t used_bytes(Sqlite *s, GError **error)
{
	return sql_number(s, error,
			  "SELECT (page_count - freelist_count) * page_size"
			  " FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
}

/* Fails unless the disk of `path` has `needed` bytes free, of which `reusable` are at hand. */
static bool check_disk(const char *path, double needed, double reusable, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	struct statvfs disk;

	if (statvfs(folder, &disk) != 0)
		return fail_errno(error, EX_IOERR, "could not examine \"%s\"", folder);

	double available = (double)disk.f_bavail * disk.f_frsize + reusable;

	return available >= needed ||
	       fail(error, EX_IOERR, "it needs %.1f MB free in \"%s\", which has %.1f MB",
		    needed / 1e6, folder, available / 1e6);
}

/* Checks the store's own disk. The log that a killed upgrade left is overwritten, so it counts. */
static bool check_store_disk(const Sqlite *s, double needed, GError **error)
{
	g_autofree char *log_path = g_strconcat(s->path, "-wal", NULL);
	struct stat log;

	return check_disk(s->path, needed, stat(log_path, &log) == 0 ? log.st_size : 0, error);
}

/*
 * The new records and indexes reuse the pages of the old ones, and the log holds each page at most
 * once. The margin is for records that do not compress, and so grow a little.
 */
static bool check_room_to_convert(Sqlite *s, GError **error)
{
	int64_t used = used_bytes(s, error);
	double needed = 1.25 * used + MIN_SPARE_BYTES;

	if (used < 0)
		return false;
	return check_store_disk(s, needed, error) ||
	       fail_hint(error,
			 "if the records hardly compress, shrinking the file takes up to %.1f MB",
			 2 * needed / 1e6);
}

static bool is_on_one_disk(const char *path, const char *temp_path)
{
	g_autofree char *temp_folder = g_path_get_dirname(temp_path);
	struct stat file, folder;

	return stat(path, &file) == 0 && stat(temp_folder, &folder) == 0 &&
	       file.st_dev == folder.st_dev;
}

/* VACUUM copies the pages in use to a temporary file, and from there to the log. */
static bool check_room_to_shrink(Sqlite *s, GError **error)
{
	int64_t used = used_bytes(s, error);
	double copy = 1.02 * used;
	char *name = NULL;

	sqlite3_file_control(s->db, "main", SQLITE_FCNTL_TEMPFILENAME, &name);

	g_autofree char *temp_path = g_strdup(name ?: s->path);

	sqlite3_free(name);
	if (used < 0)
		return false;
	if (is_on_one_disk(s->path, temp_path))
		return check_store_disk(s, 2 * copy, error);
	return check_store_disk(s, copy, error) &&
	       (check_disk(temp_path, copy, 0, error) ||
		fail_hint(error, "TMPDIR names another folder"));
}

typedef struct {
	sqlite3_stmt *write;
	int64_t done, total, unreadable; /* These count the records of all collections. */
} Upgrade;

static void add_progress(Upgrade *upgrade, size_t count)
{
	int64_t total = MAX(upgrade->total, 1), step = upgrade->done * PROGRESS_STEPS / total;

	upgrade->done += count;
	if (upgrade->done * PROGRESS_STEPS / total > step)
		g_message("upgraded %lld of %lld records", (long long)upgrade->done,
			  (long long)total);
}

/* Frees the old records' pages only when they are needed, since that adds them to the log. */
static bool free_old_rows(Sqlite *s, int64_t before, GError **error)
{
	int64_t free_pages = sql_number(s, error, "PRAGMA freelist_count");

	if (free_pages < 0)
		return false;
	return free_pages >= MIN_FREE_PAGES ||
	       sql_execute(s, error, "DELETE FROM old_body WHERE row < %lld", (long long)before);
}

/* A record that could not be read is copied as it is, so that a dump still names it. */
static bool copy_row(Sqlite *s, const Collection *c, Upgrade *upgrade, IndexedRow row,
		     GError **error)
{
	if (row.record)
		return sqlite_write_body(s, c, upgrade->write, row.row, row.record, error);
	upgrade->unreadable++;
	return sql_execute(s, error,
			   "INSERT INTO \"%w.body\" SELECT * FROM old_body WHERE row = %lld",
			   c->name, (long long)row.row);
}

static bool upgrade_rows(Sqlite *s, const Collection *c, const IndexedRow *rows, size_t count,
			 void *data, GError **error)
{
	Upgrade *upgrade = data;

	if (count && !free_old_rows(s, rows[0].row, error))
		return false;
	for (size_t i = 0; i < count; i++)
		if (!copy_row(s, c, upgrade, rows[i], error))
			return false;

	InvertedIndex *index = inverted_open(s, c, c->last_version + 1);

	inverted_update(index, rows, count);
	if (!inverted_close(index, error))
		return false;
	add_progress(upgrade, count);
	return true;
}

static bool upgrade_collection(Sqlite *s, const Collection *c, void *data, GError **error)
{
	Upgrade *upgrade = data;
	const char *name = c->name;
	int version = c->last_version + 1;

	if (!sql_execute(s, error,
			 "DROP INDEX IF EXISTS \"%w.time\"; DROP INDEX IF EXISTS \"%w.key1\";"
			 "DROP INDEX IF EXISTS \"%w.down\";"
			 "ALTER TABLE \"%w.body\" RENAME TO old_body;"
			 "UPDATE collection SET text_version = %d, next_version = 0,"
			 " last_version = %d WHERE name = %Q",
			 name, name, name, name, version, version, name) ||
	    !sqlite_create_body_and_indexes(s, c, version, error))
		return false;

	g_autoptr(sqlite3_stmt) write = upgrade->write =
		sql_prepare(s, error, "INSERT INTO \"%w.body\" VALUES (?, ?)", name);

	if (!write || !sqlite_each_batch(s, c, "old_body", upgrade_rows, upgrade, error))
		return false;

	InvertedIndex *index = inverted_open(s, c, version);

	inverted_finish_load(index);
	return inverted_close(index, error) && sql_execute(s, error, "DROP TABLE old_body");
}

static bool add_to_total(Sqlite *s, const Collection *c, void *upgrade, GError **error)
{
	int64_t count = sql_number(s, error, "SELECT count(*) FROM \"%w.head\"", c->name);

	((Upgrade *)upgrade)->total += count;
	return count >= 0;
}

static bool drop_fts_indexes(Sqlite *s, GError **error)
{
	g_autoptr(GPtrArray) views =
		sql_strings(s, error, "SELECT name FROM sqlite_schema WHERE name GLOB '*.texts'");

	for (size_t i = 0; views && i < views->len; i++)
		if (!sql_execute(s, error, "DROP VIEW \"%w\"", views->pdata[i]))
			return false;
	return views && sqlite_drop_tables(s, "*.text.*", error) &&
	       sqlite_drop_tables(s, "*.media*", error);
}

/* Upgrades every collection with text, within a write transaction. */
static bool upgrade_collections(Sqlite *s, GError **error)
{
	Upgrade upgrade = { 0 };

	if (!check_room_to_convert(s, error))
		return false;
	g_message("upgrading the store \"%s\" from an earlier release; other programs wait for it",
		  s->path);
	if (!sqlite_each_indexed(s, ACCESS_READ, add_to_total, &upgrade, error) ||
	    !drop_fts_indexes(s, error) ||
	    !sqlite_each_indexed(s, ACCESS_READ, upgrade_collection, &upgrade, error))
		return false;
	if (upgrade.unreadable)
		g_message("%lld of the records could not be read, and are left out of searches\n"
			  "hint: store check names them",
			  (long long)upgrade.unreadable);
	return sqlite_request_vacuum(s, error) &&
	       sql_execute(s, error, "PRAGMA user_version = %d", STORE_FORMAT);
}

/* Upgrades the store, and sets *is_mine unless another program did so while this one waited. */
static bool upgrade_once(Sqlite *s, bool *is_mine, GError **error)
{
	/* VACUUM leaves no trace of the old tables, so their pages need not be overwritten. */
	bool ok = sql_execute(s, error,
			      "PRAGMA secure_delete = OFF; PRAGMA cache_size = -%d;"
			      "BEGIN IMMEDIATE",
			      WRITE_CACHE_KIB) &&
		  sqlite_read_format(s, error);

	*is_mine = ok && s->format < STORE_FORMAT;
	ok = ok && (!*is_mine || upgrade_collections(s, error)) && sql_execute(s, error, "COMMIT");
	if (!sqlite3_get_autocommit(s->db))
		sqlite3_exec(s->db, "ROLLBACK", NULL, NULL, NULL);
	sqlite3_exec(s->db, "PRAGMA secure_delete = ON", NULL, NULL, NULL);
	if (*is_mine)
		sqlite_try_empty_log(s);
	return ok;
}

static bool explain_failure(const Sqlite *s, GError **error, GError **cause)
{
	if (error_is(*cause, EX_NOPERM)) {
		error_set(error, EX_NOPERM,
			  "the store \"%s\" is from an earlier release, and is read-only", s->path);
		return fail_hint(error,
				 "run \"store upgrade\" once, as a user who may write to it");
	}
	if (s->damaged)
		return fail_with_prefix(error, cause, "could not upgrade a damaged store: ");
	fail_with_prefix(error, cause, "could not upgrade the store of an earlier release: ");
	return fail_hint(error,
			 "the store is unchanged; remove the cause, and run \"store upgrade\"");
}

static bool shrink(Sqlite *s, GError **error)
{
	if (!sqlite_vacuum_is_pending(s))
		return true;

	bool ok = check_room_to_shrink(s, error);

	if (ok) {
		g_message("shrinking the store's file");
		ok = sqlite_reclaim_pages(s, error);
		sqlite_try_empty_log(s);
	}
	return ok || fail_prefix(error, "the store is upgraded, but could not be shrunk: ");
}

static bool convert(Sqlite *s, bool *is_mine, GError **error)
{
	g_autoptr(GError) cause = NULL;

	*is_mine = false;
	if (s->format < STORE_FORMAT && !sqlite_read_format(s, error))
		return false;
	if (s->format == STORE_FORMAT)
		return true;

	bool ok = upgrade_once(s, is_mine, &cause);

	/* With s->damaged set, the second try reads none of the old indexes' pages. */
	if (!ok && s->damaged) {
		g_clear_error(&cause);
		ok = upgrade_once(s, is_mine, &cause);
	}
	if (!ok)
		return explain_failure(s, error, &cause);
	s->format = STORE_FORMAT;
	s->damaged = false;
	return true;
}

bool sqlite_upgrade(Sqlite *s, GError **error)
{
	bool is_mine;

	return convert(s, &is_mine, error) && shrink(s, error);
}

bool sqlite_require_present_format(Sqlite *s, GError **error)
{
	g_autoptr(GError) cause = NULL;
	bool is_mine;

	if (!convert(s, &is_mine, error))
		return false;
	if (is_mine && !shrink(s, &cause))
		g_message("%s\nhint: run \"store upgrade\" to try again", cause->message);
	return true;
}
