/* This file opens the store, and reads, selects and counts its records. */
#include "gaoku/core/config.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/backend.h"
#include "gaoku/store/tombstones.h"
#include "gaoku/store/visibility.h"

const char *const order_names[] = { "newest", "oldest", "id", "relevance", NULL };

Store *store_open(GError **error)
{
	g_autofree char *path = config_home_file("gaoku.db");
	Store store = { .backend = config_text("store") ? cluster_backend_new(error)
							: sqlite_backend_new(path) };

	return store.backend ? g_memdup2(&store, sizeof(store)) : NULL;
}

void store_free(Store *store)
{
	store->backend->free(store->backend);
	g_free(store);
}

GPtrArray *store_get_with_tombstones(Store *store, const char *collection, const char *const *ids,
				     size_t count, GError **error)
{
	if (!store_check_unlocked(store, collection, error))
		return NULL;

	g_autofree StoredRecord *found = g_new0(StoredRecord, count);
	g_autoptr(GPtrArray) records = record_array_new();
	bool ok =
		!count || store->backend->get(store->backend, collection, ids, count, found, error);
	bool only_enabled = visibility_filters(collection);

	for (size_t i = 0; i < count; i++) {
		if (only_enabled && found[i].record && !record_is_enabled(found[i].record))
			g_clear_pointer(&found[i].record, record_unref);
		g_ptr_array_add(records, found[i].record);
	}
	return ok ? g_steal_pointer(&records) : NULL;
}

GPtrArray *store_get(Store *store, const char *collection, const char *const *ids, size_t count,
		     GError **error)
{
	GPtrArray *records = store_get_with_tombstones(store, collection, ids, count, error);

	for (size_t i = 0; records && i < count; i++)
		if (record_is_tombstone(records->pdata[i]))
			record_unref(g_steal_pointer(&records->pdata[i]));
	return records;
}

bool store_get_one(Store *store, const char *collection, const char *id, Record **record,
		   GError **error)
{
	g_autoptr(GPtrArray) found = store_get(store, collection, &id, 1, error);

	*record = found ? g_ptr_array_steal_index(found, 0) : NULL;
	return found;
}

/* A PostFilter tests the records that the back end could not decide, and stops at the limit. */
typedef struct {
	const Selection *selection;
	size_t matched;
	RecordFn callback;
	void *data;
} PostFilter;

static bool filter_record(Record *record, bool needs_test, bool *stop, void *data, GError **error)
{
	PostFilter *filter = data;
	const Selection *selection = filter->selection;

	if (needs_test &&
	    !query_matches(selection->query, schema_of(selection->collection), record))
		return true;
	*stop = ++filter->matched == selection->limit;
	return filter->callback(record, filter->data, error);
}

/* Returns a new query for the records of a selection that are not hidden. */
static Query *visible_query(const Selection *selection)
{
	Query *query = query_all_of();

	if (selection->query)
		query_add(query, query_ref(selection->query));
	if (visibility_filters(selection->collection))
		query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	else if (!selection->with_tombstones && store_keeps_history(selection->collection))
		query_add(query, query_not(query_equals("status", TOMBSTONE_STATUS)));
	return query;
}

bool store_each(Store *store, const Selection *selection, RecordFn callback, void *data,
		GError **error)
{
	g_autoptr(Query) query = visible_query(selection);
	Selection visible = *selection;
	PostFilter filter = { &visible, 0, callback, data };

	visible.query = query;
	return store_check_unlocked(store, selection->collection, error) &&
	       store->backend->scan(store->backend, &visible, filter_record, &filter, error);
}

GPtrArray *store_select(Store *store, const Selection *selection, GError **error)
{
	g_autoptr(GPtrArray) records = record_array_new();

	if (!store_each(store, selection, record_collect, records, error))
		return NULL;
	return g_steal_pointer(&records);
}

typedef struct {
	const char *collection;
	Counts *counts;
} RecordCounter;

static bool count_record(Record *record, void *data, G_GNUC_UNUSED GError **error)
{
	const RecordCounter *counter = data;

	counts_add_record(counter->counts, counter->collection, record);
	return true;
}

bool store_count_by(Store *store, const char *collection, const Query *query, Counts *counts,
		    GError **error)
{
	g_autoptr(Query) visible = visible_query(&(Selection){ collection, .query = query });
	Selection selection = { collection, visible, .order = ORDER_ANY };
	PostFilter filter = { &selection, 0, count_record, &(RecordCounter){ collection, counts } };

	if (counts->dimensions == 1 && g_strcmp0(counts->by[0].field, COUNTED_NAMES) != 0)
		selection.only_field = counts->by[0].field ?: store_time_field(collection);
	if (!store_check_unlocked(store, collection, error))
		return false;
	return store->backend->count(store->backend, &selection, counts, filter_record, &filter,
				     error);
}

bool store_count(Store *store, const char *collection, const Query *query, size_t *count,
		 GError **error)
{
	g_auto(Counts) counts = { 0 };
	bool ok = store_count_by(store, collection, query, &counts, error);

	*count = counts.total;
	return ok;
}

void record_set_score(Record *record, double score)
{
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	g_ascii_formatd(digits, sizeof(digits), "%.6g", score);
	record_set(record, SCORE_FIELD, (Json){ digits, strlen(digits) });
}

void record_remove_search_fields(Record *record)
{
	static const char *const fields[] = { SCORE_FIELD, PASSAGES_FIELD, COPIES_FIELD,
					      MEDIA_HITS };

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		record_remove(record, fields[i]);
}

bool store_upgrade(Store *store, GError **error)
{
	return !store->backend->upgrade || store->backend->upgrade(store->backend, error);
}

GPtrArray *store_collections(Store *store, GError **error)
{
	return store->backend->collections(store->backend, error);
}

char *store_change_mark(Store *store, const char *collection, GError **error)
{
	return store->backend->change_mark(store->backend, collection, error);
}
