/* Read, change, compare and swap; and again for the records where another writer came first. */
#include "backend.h"
#include "gaoku/config.h"

enum { MOST_ROUNDS = 1000 };

/* The edits of one id. */
typedef struct {
	size_t first, last;
} Chain;

typedef struct {
	Backend *backend;
	const Edits *edits;
	size_t *next;	 /* for each edit, the following one of the same id, or 0 */
	GArray *pending; /* of Chain */
} Round;

static void chain_edits(Round *round)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

	for (size_t i = 0; i < round->edits->count; i++) {
		char *id = (char *)round->edits->ids[i];
		size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(seen, id));

		if (round->edits->changes)
			round->edits->changes[i] = CHANGE_NONE;
		if (place) {
			Chain *chain = &g_array_index(round->pending, Chain, place - 1);

			round->next[chain->last] = i;
			chain->last = i;
		} else {
			g_array_append_vals(round->pending, &(Chain){ i, i }, 1);
			g_hash_table_insert(seen, id, GSIZE_TO_POINTER(round->pending->len));
		}
	}
}

void record_keep_stamps(Record *next, const Record *old)
{
	if (old)
		record_copy_field(next, old, "createTime");
	record_copy_field(next, old, "updateTime");
	record_copy_field(next, old, "_version");
}

static void stamp(Record *next, const Record *old, const char *now)
{
	if (!old && record_time(next, "createTime") == TIME_NONE)
		record_set_text(next, "createTime", now);
	record_set_text(next, "updateTime", now);
	record_set_int(next, "_version", json_int(record_get(old, "_version"), 0) + 1);
}

static Change change_of(const Write *write)
{
	if (!write->next)
		return write->old.record ? CHANGE_ERASED : CHANGE_NONE;
	if (!write->old.record)
		return CHANGE_CREATED;
	return record_equal(write->old.record, write->next) ? CHANGE_NONE : CHANGE_UPDATED;
}

/* Sets write->next. */
static bool apply(const Round *round, Chain chain, Write *write, GError **error)
{
	const Edits *edits = round->edits;
	size_t i = chain.first;

	write->next = write->old.record ? record_copy(write->old.record) : NULL;
	do {
		if (!edits->edit(&write->next, i, edits->data, error))
			return false;
	} while ((i = round->next[i]));
	if (write->next && !edits->verbatim) {
		record_set_text(write->next, "id", write->id);
		record_keep_stamps(write->next, write->old.record);
	}
	/* It could not be read again, nor could its dump, which has one more. */
	if (record_field_count(write->next) >= limits.fields)
		return fail(error, EX_CANTCREAT, "could not write \"%s\": it would have %zu fields",
			    write->id, record_field_count(write->next));
	return true;
}

static void write_clear(void *data)
{
	Write *write = data;

	record_unref(write->old.record);
	record_unref(write->next);
}

/* An array of Write for the pending chains, with their stored states. */
static GArray *read_pending(const Round *round, GError **error)
{
	size_t count = round->pending->len;
	g_autofree const char **ids = g_new(const char *, count);
	g_autofree Stored *found = g_new0(Stored, count);
	g_autoptr(GArray) writes = g_array_new(false, false, sizeof(Write));

	for (size_t i = 0; i < count; i++)
		ids[i] = round->edits->ids[g_array_index(round->pending, Chain, i).first];

	bool ok = round->backend->get(round->backend, round->edits->collection, ids, count, found,
				      error);

	g_array_set_clear_func(writes, write_clear);
	for (size_t i = 0; i < count; i++)
		g_array_append_vals(writes, &(Write){ .id = ids[i], .old = found[i] }, 1);
	return ok ? g_steal_pointer(&writes) : NULL;
}

/* Leaves pending the chains whose write was lost. */
static bool play(Round *round, GError **error)
{
	const Edits *edits = round->edits;
	g_autoptr(GArray) all = read_pending(round, error);
	g_autofree Write *due = g_new(Write, round->pending->len);
	Chain *chains = (Chain *)round->pending->data;
	TimeText now = time_format(time_clock());
	size_t count = 0, lost = 0;

	for (size_t i = 0; all && i < all->len; i++) {
		Write *write = &g_array_index(all, Write, i);

		if (!apply(round, chains[i], write, error))
			return false;

		Change change = change_of(write);

		if (edits->changes)
			edits->changes[chains[i].first] = change;
		if (change == CHANGE_NONE)
			continue;
		if (write->next && !edits->verbatim)
			stamp(write->next, write->old.record, now.text);
		chains[count] = chains[i];
		due[count++] = *write;
	}
	if (!all ||
	    (count && !round->backend->write(round->backend, edits->collection, due, count, error)))
		return false;
	for (size_t i = 0; i < count; i++)
		if (due[i].lost)
			chains[lost++] = chains[i];
	g_array_set_size(round->pending, lost);
	return true;
}

bool store_edit(Store *store, const Edits *edits, GError **error)
{
	g_autofree size_t *next = g_new0(size_t, edits->count);
	g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Chain));
	Round round = { store->backend, edits, next, pending };

	chain_edits(&round);
	for (int tries = 0; pending->len; tries++) {
		if (tries == MOST_ROUNDS)
			return fail(error, EX_TEMPFAIL, "other writers keep changing \"%s\"",
				    edits->ids[g_array_index(pending, Chain, 0).first]);
		if (tries > 2)
			g_usleep(g_random_int_range(0, 1000 * MIN(tries, 50)));
		if (!play(&round, error))
			return false;
	}
	return true;
}

bool edit_erase(Record **record, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data,
		G_GNUC_UNUSED GError **error)
{
	g_clear_pointer(record, record_unref);
	return true;
}
