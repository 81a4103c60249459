/* This file opens or creates the SQLite database, finds its collections and runs transactions. */
#include "../index/inverted_index.h"
#include "gaoku/core/files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
	/* The SQLite application id that identifies a gaoku store. It is "gaok" in ASCII. */
	APPLICATION_ID = 0x67616f6b,
	LOCK_TIMEOUT_MS = 60 * 60 * 1000, /* how long a writer waits for another */
	LOCK_POLL_INTERVAL_MS = 4,
	/* The log is long, so that pages which a merge soon writes again reach the file once. */
	CHECKPOINT_PAGES = 5000,
};

/*
 * Waits for a database lock at a fixed interval. SQLite's own handler backs off so far that it
 * misses the gaps between another writer's batches.
 */
static int wait_for_lock(G_GNUC_UNUSED void *data, int tries)
{
	g_usleep(LOCK_POLL_INTERVAL_MS * G_TIME_SPAN_MILLISECOND);
	return tries < LOCK_TIMEOUT_MS / LOCK_POLL_INTERVAL_MS;
}

void sqlite_set_waiting(Sqlite *s, bool waits)
{
	sqlite3_busy_handler(s->db, waits ? wait_for_lock : NULL, NULL);
}

static bool open_file(Sqlite *s, const char *path, int flags, GError **error)
{
	/* Keeping the WAL files lets users read the store who may not write to its folder. */
	int keep_log = 1;

	if (sqlite3_open_v2(path, &s->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | flags,
			    NULL))
		return sql_failed(s, error);
	sqlite_set_waiting(s, true);
	sqlite3_file_control(s->db, "main", SQLITE_FCNTL_PERSIST_WAL, &keep_log);
	return true;
}

/*
 * Creates the database under a temporary name, and renames it once it is in WAL mode. SQLite does
 * not wait for others while it changes the mode, so two first writers would otherwise collide.
 */
static bool create_file(Sqlite *s, GError **error)
{
	static const char schema[] =
		"PRAGMA page_size = 8192; PRAGMA journal_mode = MEMORY;"
		"PRAGMA application_id = %d; PRAGMA user_version = %d;"
		"CREATE TABLE collection (name TEXT PRIMARY KEY, revision INTEGER NOT NULL,"
		" mark TEXT NOT NULL, origin INTEGER NOT NULL, text_version INTEGER NOT NULL,"
		" next_version INTEGER NOT NULL, last_version INTEGER NOT NULL) WITHOUT ROWID;"
		"PRAGMA journal_mode = WAL";
	g_autofree char *temp_path = g_strconcat(s->path, ".new", NULL);
	g_autofree char *log_path = g_strconcat(s->path, "-wal", NULL);
	g_autofree char *shm_path = g_strconcat(s->path, "-shm", NULL);

	unlink(temp_path);

	bool ok = open_file(s, temp_path, SQLITE_OPEN_CREATE, error) &&
		  sql_execute(s, error, schema, APPLICATION_ID, STORE_FORMAT);

	g_clear_pointer(&s->db, sqlite3_close);
	/* A log that a deleted store left behind must not be replayed into the new store. */
	unlink(log_path);
	unlink(shm_path);
	return ok && (rename(temp_path, s->path) == 0 ||
		      fail_errno(error, EX_CANTCREAT, "could not create \"%s\"", s->path));
}

static bool create_once(Sqlite *s, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(s->path);

	if (!file_make_folder(folder, error))
		return false;

	int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (lock < 0)
		return fail_errno(error, EX_CANTCREAT, "could not open \"%s\"", folder);

	bool ok = flock(lock, LOCK_EX) == 0 ||
		  fail_errno(error, EX_IOERR, "could not lock \"%s\"", folder);

	ok = ok && (access(s->path, F_OK) == 0 || create_file(s, error));
	fsync(lock);
	close(lock);
	return ok;
}

static bool read_pragma(Sqlite *s, const char *name, int *value, GError **error)
{
	g_autoptr(sqlite3_stmt) pragma = sql_prepare(s, error, "PRAGMA %s", name);
	bool ok;

	*value = sql_next(s, pragma, &ok, error) ? sqlite3_column_int(pragma, 0) : 0;
	return ok;
}

bool sqlite_read_format(Sqlite *s, GError **error)
{
	int application, format;

	if (!read_pragma(s, "application_id", &application, error) ||
	    !read_pragma(s, "user_version", &format, error))
		return false;
	if (application != APPLICATION_ID)
		return fail(error, EX_CONFIG, "\"%s\" is not a gaoku store", s->path);
	if (format > STORE_FORMAT)
		return fail(error, EX_CONFIG,
			    "the store \"%s\" has format %d, which needs a newer gaoku; this one "
			    "knows %d",
			    s->path, format, STORE_FORMAT);
	s->format = format;
	return true;
}

static bool open_store(Sqlite *s, GError **error)
{
	if (!open_file(s, s->path, 0, error))
		return false;
	/* Without this setting, SQLite refuses a file that is shorter than its header says. */
	if (s->backend.allows_truncated_file &&
	    !sql_execute(s, error, "PRAGMA writable_schema = ON"))
		return false;
	return sqlite_read_format(s, error) &&
	       sql_execute(s, error, "PRAGMA journal_size_limit = %d; PRAGMA cache_size = -%d",
			   64 << 20, READ_CACHE_KIB);
}

/* Opens the database file. A missing file is created for writing; for reading s->db stays NULL. */
static bool sqlite_connect(Sqlite *s, Access wanted, GError **error)
{
	if (s->db)
		return true;
	if (access(s->path, F_OK) != 0) {
		if (errno != ENOENT)
			return fail_errno(error, EX_NOPERM, "could not open the store \"%s\"",
					  s->path);
		if (wanted != ACCESS_WRITE)
			return true;
		if (!create_once(s, error))
			return false;
	}
	if (!open_store(s, error))
		g_clear_pointer(&s->db, sqlite3_close);
	return s->db;
}

static bool find_collection(Sqlite *s, Collection *c, GError **error)
{
	g_autoptr(sqlite3_stmt) find =
		sql_prepare(s, error,
			    "SELECT origin, revision, text_version, next_version, last_version"
			    " FROM collection WHERE name = %Q",
			    c->name);

	if (!find || !sql_step(s, find, &c->exists, error))
		return false;
	if (!c->exists)
		return true;
	c->origin = sqlite3_column_int64(find, 0);
	c->revision = sqlite3_column_int64(find, 1);
	c->text_version = sqlite3_column_int(find, 2);
	c->next_version = sqlite3_column_int(find, 3);
	c->last_version = sqlite3_column_int(find, 4);
	return true;
}

bool sqlite_create_body_and_indexes(Sqlite *s, const Collection *c, int version, GError **error)
{
	const char *name = c->name;

	if (!sql_execute(s, error,
			 "CREATE TABLE \"%w.body\" (row INTEGER PRIMARY KEY, json TEXT NOT NULL)",
			 name))
		return false;
	if (!c->schema->texts[0])
		return sql_execute(s, error,
				   "CREATE INDEX \"%w.time\" ON \"%w.head\" (time DESC, id)", name,
				   name);
	return sql_execute(s, error, "CREATE INDEX \"%w.revision\" ON \"%w.head\" (revision)", name,
			   name) &&
	       inverted_create(s, c, version, error);
}

static bool create_collection(Sqlite *s, const Collection *c, GError **error)
{
	return sql_execute(
		       s, error,
		       "INSERT INTO collection VALUES (%Q, 0, '', random(), 1, 0, 1);"
		       "CREATE TABLE \"%w.head\" (row INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE,"
		       " revision INTEGER NOT NULL, time INTEGER NOT NULL,"
		       " key0 TEXT, key1 TEXT, key2 TEXT, key3 TEXT)",
		       c->name, c->name) &&
	       sqlite_create_body_and_indexes(s, c, 1, error);
}

/*
 * Starts a write: creates the collection if needed, and renews its revision number and the token
 * that tells readers it has changed. A plain counter would repeat after a backup was restored, so
 * the token is random and the revision follows the clock.
 */
static bool begin_writing(Sqlite *s, Collection *c, GError **error)
{
	if (!c->exists && !(create_collection(s, c, error) && find_collection(s, c, error)))
		return false;
	c->revision = MAX(c->revision + 1, time_clock());
	return sql_execute(s, error,
			   "PRAGMA cache_size = -%d; PRAGMA wal_autocheckpoint = %d;"
			   "UPDATE collection SET revision = %lld, mark = hex(randomblob(12))"
			   " WHERE name = %Q",
			   WRITE_CACHE_KIB, CHECKPOINT_PAGES, (long long)c->revision, c->name);
}

static bool run_on_collection(Sqlite *s, const char *name, Access access, TransactionFn work,
			      void *data, GError **error)
{
	Collection collection = { name, .schema = schema_of(name) };

	if (!find_collection(s, &collection, error))
		return false;
	if (access == ACCESS_WRITE && !begin_writing(s, &collection, error))
		return false;
	return !collection.exists || work(s, &collection, data, error);
}

bool sqlite_transact(Sqlite *s, const char *name, Access access, TransactionFn work, void *data,
		     GError **error)
{
	if (!sqlite_connect(s, access, error))
		return false;
	if (!s->db)
		return true;

	bool needs_index = access != ACCESS_READ && schema_of(name)->texts[0];

	if (needs_index && !sqlite_require_present_format(s, error))
		return false;

	bool in_transaction = !sqlite3_get_autocommit(s->db);
	const char *begin = access == ACCESS_WRITE ? "BEGIN IMMEDIATE" : "BEGIN";
	bool ok = (in_transaction || sql_execute(s, error, begin)) &&
		  run_on_collection(s, name, access, work, data, error) &&
		  (in_transaction || sql_execute(s, error, "COMMIT"));

	if (!ok && !sqlite3_get_autocommit(s->db))
		sql_execute(s, NULL, "ROLLBACK");
	return ok;
}

/* Is like sql_strings(), but opens the store. A store that does not exist gives no rows. */
static GPtrArray *select_strings(Sqlite *s, const char *format, const char *name, GError **error)
{
	if (!sqlite_connect(s, ACCESS_READ, error))
		return NULL;
	return s->db ? sql_strings(s, error, format, name) : g_ptr_array_new_with_free_func(g_free);
}

/*
 * Lists the collections from sqlite_schema, which works even if the table `collection` is damaged.
 */
GPtrArray *sqlite_collections(Backend *backend, GError **error)
{
	return select_strings((Sqlite *)backend,
			      "SELECT DISTINCT substr(name, 1, length(name) - 5) FROM sqlite_schema"
			      " WHERE name GLOB '*.head' OR name GLOB '*.body' ORDER BY 1",
			      NULL, error);
}

bool sqlite_each_indexed(Sqlite *s, Access access, TransactionFn work, void *data, GError **error)
{
	g_autoptr(GPtrArray) names = sqlite_collections(&s->backend, error);

	for (size_t i = 0; names && i < names->len; i++)
		if (schema_of(names->pdata[i])->texts[0] &&
		    !sqlite_transact(s, names->pdata[i], access, work, data, error))
			return false;
	return names;
}

static char *change_mark(Backend *backend, const char *name, GError **error)
{
	g_autoptr(GPtrArray) marks = select_strings(
		(Sqlite *)backend, "SELECT mark FROM collection WHERE name = %Q", name, error);

	return marks ? g_strdup(marks->len ? marks->pdata[0] : "") : NULL;
}

static bool freeze(Backend *backend, bool on, GError **error)
{
	Sqlite *s = (Sqlite *)backend;
	/* SQLite refuses to commit a transaction that has met damage, even one that only read. */
	const char *end = s->damaged ? "ROLLBACK" : "COMMIT";

	if (!sqlite_connect(s, ACCESS_READ, error))
		return false;
	if (!s->db || on == !sqlite3_get_autocommit(s->db))
		return true;
	return sql_execute(s, error, "%s", on ? "BEGIN" : end);
}

static bool upgrade(Backend *backend, GError **error)
{
	Sqlite *s = (Sqlite *)backend;

	if (!sqlite_connect(s, ACCESS_READ, error))
		return false;
	return !s->db || sqlite_upgrade(s, error);
}

static void sqlite_free(Backend *backend)
{
	Sqlite *s = (Sqlite *)backend;

	sqlite3_close(s->db);
	record_codec_free(s->codec);
	g_free(s->path);
	g_free(s);
}

Backend *sqlite_backend_new(const char *path)
{
	Sqlite *s = g_new0(Sqlite, 1);

	s->backend = (Backend){
		.get = sqlite_get,
		.get_digests = sqlite_get_digests,
		.write = sqlite_write,
		.publish = sqlite_publish,
		.scan = sqlite_scan,
		.count = sqlite_count,
		.change_mark = change_mark,
		.collections = sqlite_collections,
		.upgrade = upgrade,
		.compact = sqlite_compact,
		.freeze = freeze,
		.check = sqlite_check,
		.salvage = sqlite_salvage,
		.free = sqlite_free,
		.versions = &sqlite_versions,
	};
	s->path = g_strdup(path);
	s->codec = record_codec_new();
	return &s->backend;
}
