/*
 * This file rewrites the database so that neither it nor its log has a trace of erased records. The
 * index only marks a row as no longer live, and the positions that it keeps are enough to rebuild
 * the text.
 */
#include "../index/inverted_index.h"

enum { MAX_CHECKPOINT_TRIES = 600, CHECKPOINT_PAUSE_US = G_USEC_PER_SEC / 10 };

static bool merge_index(Sqlite *s, const Collection *c, int version, GError **error)
{
	InvertedIndex *index = inverted_open(s, c, version);

	inverted_compact(index);
	return inverted_close(index, error);
}

static bool merge_indexes(Sqlite *s, const Collection *c, G_GNUC_UNUSED void *data, GError **error)
{
	return merge_index(s, c, c->text_version, error) &&
	       (!c->next_version || merge_index(s, c, c->next_version, error));
}

/* Empties the write-ahead log without waiting, because SQLite's waiting would keep writers out. */
static int checkpoint(Sqlite *s)
{
	sqlite_set_waiting(s, false);

	int code = sqlite3_wal_checkpoint_v2(s->db, "main", SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);

	sqlite_set_waiting(s, true);
	return code;
}

void sqlite_try_empty_log(Sqlite *s)
{
	checkpoint(s);
}

static bool empty_log(Sqlite *s, GError **error)
{
	int code = SQLITE_BUSY;

	for (int tries = 0; code == SQLITE_BUSY && tries < MAX_CHECKPOINT_TRIES; tries++) {
		g_usleep(tries ? CHECKPOINT_PAUSE_US : 0);
		code = checkpoint(s);
	}
	if (code == SQLITE_BUSY)
		return fail(error, EX_TEMPFAIL,
			    "could not empty \"%s-wal\": another program, such as store dump, is "
			    "still reading it",
			    s->path);
	return code == SQLITE_OK || sql_failed(s, error);
}

bool sqlite_compact(Backend *backend, GError **error)
{
	Sqlite *s = (Sqlite *)backend;

	if (!sqlite_each_indexed(s, ACCESS_WRITE, merge_indexes, NULL, error))
		return false;
	return !s->db || (sql_execute(s, error, "VACUUM") && empty_log(s, error));
}
