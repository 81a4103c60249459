/*
 * Finds the records that arrived after a mark.
 *
 * The store's position tells which records were written since, and a record's own timestamps tell
 * whether it was created or only changed. Times are compared with the latest arrival that the last
 * look met, and not with a clock, because a writer stamps a batch some time before it is stored.
 */
#include "gaoku/search/arrivals.h"
#include "gaoku/core/text.h"
#include "gaoku/store/written_since.h"

#include <inttypes.h>

enum { MAX_NARROWING_DAYS = 100, MAX_OVERTAKEN_RECORDS = 100000 };

struct Arrivals {
	Record *mark;
	const char *time_field;
	char *position;
	Time after, latest; /* The latest arrival at the mark, and at the new position. */
	size_t written;
	/*
	 * These sets hold id_hash() values. A record is overtaken if it was stamped before the
	 * mark's arrival but stored after it, as happens when several programs write at once.
	 */
	GHashTable *overtaken, *shown_before, *shown;
	GHashTable *days; /* The days since 1970 of the arrivals' own dates. */
	bool has_undated;
};

static Record *mark_new(const char *position, Time arrival)
{
	Record *mark = record_new();

	record_set_text(mark, "position", position);
	record_set_time(mark, "arrivalTime", arrival);
	record_set_time(mark, "lookTime", time_clock());
	return mark;
}

Record *arrivals_mark_now(Store *store, const char *collection, GError **error)
{
	Time now = time_clock();
	g_autofree char *position = store_position(store, collection, error);

	return position ? mark_new(position, now) : NULL;
}

static char *id_hash(const Record *record)
{
	const char *id = record_text_or_empty(record, "id");

	return g_strdup_printf("%016" PRIx64, text_hash(id, strlen(id), 0));
}

static bool is_first_version(const Record *record)
{
	return json_int(record_get(record, "_version"), 0) == 1;
}

/*
 * Returns when a record was first stored. A record may bring a createTime of its own, so updateTime
 * is preferred while the record is unchanged.
 */
static Time arrival_of(const Record *record)
{
	Time created = record_time(record, "createTime"),
	     updated = record_time(record, "updateTime");

	if (is_first_version(record))
		return updated;
	return created <= updated ? created : TIME_NONE;
}

static void note_date(Arrivals *arrivals, Time time)
{
	if (time == TIME_NONE)
		arrivals->has_undated = true;
	else
		g_hash_table_add(arrivals->days,
				 GINT_TO_POINTER(time / TIME_DAY - (time % TIME_DAY < 0)));
}

static bool note_written(Record *record, void *data, G_GNUC_UNUSED GError **error)
{
	Arrivals *arrivals = data;
	Time arrival = arrival_of(record);
	bool is_later = arrival > arrivals->after;
	bool is_overtaken = !is_later && is_first_version(record) &&
			    g_hash_table_size(arrivals->overtaken) < MAX_OVERTAKEN_RECORDS;

	arrivals->written++;
	/* A time from a clock that runs fast must not hide what really arrives before then. */
	if (arrival > arrivals->latest && arrival <= time_clock())
		arrivals->latest = arrival;
	if (is_overtaken)
		g_hash_table_add(arrivals->overtaken, id_hash(record));
	if (is_later || is_overtaken)
		note_date(arrivals, record_time(record, arrivals->time_field));
	return true;
}

static Arrivals *arrivals_new(const char *collection, const Record *mark)
{
	Arrivals *arrivals = g_new0(Arrivals, 1);

	arrivals->mark = record_copy(mark);
	arrivals->time_field = store_time_field(collection);
	arrivals->after = arrivals->latest = record_time(mark, "arrivalTime");
	arrivals->overtaken = string_map_new(NULL);
	arrivals->shown_before = string_map_new(NULL);
	arrivals->shown = string_map_new(NULL);
	arrivals->days = g_hash_table_new(NULL, NULL);
	for (JsonIter it = json_iter(record_get(mark, "shown")); json_next(&it);)
		g_hash_table_add(arrivals->shown_before, json_text(it.value) ?: g_strdup(""));
	return arrivals;
}

Arrivals *arrivals_find(Store *store, const char *collection, const Record *mark, GError **error)
{
	g_autoptr(Arrivals) arrivals = arrivals_new(collection, mark);
	size_t stored;

	if (!store_count(store, collection, NULL, &stored, error) ||
	    !(arrivals->position = store_position(store, collection, error)) ||
	    !store_each_written(store, &(Selection){ .collection = collection },
				record_text(mark, "position"), note_written, arrivals, error))
		return NULL;
	/* After a restore or a rebuild every record counts as written, so only the times tell. */
	if (arrivals->written >= stored)
		g_hash_table_remove_all(arrivals->overtaken);
	return g_steal_pointer(&arrivals);
}

void arrivals_free(Arrivals *arrivals)
{
	record_unref(arrivals->mark);
	g_free(arrivals->position);
	g_hash_table_unref(arrivals->overtaken);
	g_hash_table_unref(arrivals->shown_before);
	g_hash_table_unref(arrivals->shown);
	g_hash_table_unref(arrivals->days);
	g_free(arrivals);
}

static bool is_unseen(const Record *record, G_GNUC_UNUSED const char *value, void *data)
{
	const Arrivals *arrivals = data;
	g_autofree char *hash = id_hash(record);

	return !g_hash_table_contains(arrivals->shown_before, hash) &&
	       (arrival_of(record) > arrivals->after ||
		g_hash_table_contains(arrivals->overtaken, hash));
}

/* Returns a query for the arrivals' dates, which lets the index skip most other records. */
static Query *query_dates(const Arrivals *arrivals)
{
	Query *any = query_some_of(1);

	if (arrivals->has_undated)
		query_add(any, query_not(query_time(TIME_NONE, TIME_END)));
	EACH_ENTRY(day, unused, arrivals->days) {
		Time start = GPOINTER_TO_INT(day) * TIME_DAY;

		query_add(any, query_time(start, start + TIME_DAY));
	}
	return any;
}

Query *arrivals_query(Arrivals *arrivals)
{
	Query *query = query_all_of();

	if (g_hash_table_size(arrivals->days) <= MAX_NARROWING_DAYS)
		query_add(query, query_dates(arrivals));
	return query_add(query, query_test(is_unseen, "", arrivals));
}

void arrivals_note_shown(Arrivals *arrivals, const Record *record)
{
	if (g_hash_table_size(arrivals->shown) < MAX_SHOWN_RECORDS)
		g_hash_table_add(arrivals->shown, id_hash(record));
}

static void add_hashes(GPtrArray *list, GHashTable *hashes)
{
	EACH_ENTRY(hash, unused, hashes)
		if (list->len < MAX_SHOWN_RECORDS)
			g_ptr_array_add(list, hash);
}

/*
 * Even a mark that moves keeps the records just shown, since one that was stored during this look
 * lies after the new position.
 */
Record *arrivals_next_mark(const Arrivals *arrivals, bool saw_all)
{
	Record *mark = saw_all ? mark_new(arrivals->position, arrivals->latest)
			       : mark_new(record_text(arrivals->mark, "position"), arrivals->after);
	g_autoptr(GPtrArray) shown = g_ptr_array_new();

	add_hashes(shown, arrivals->shown);
	if (!saw_all)
		add_hashes(shown, arrivals->shown_before);
	record_set_texts(mark, "shown", (const char *const *)shown->pdata, shown->len);
	return mark;
}
