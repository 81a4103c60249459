/* This file reads, in batches, the records whose ids a back end lists as recently written. */
#include "gaoku/store/written_since.h"
#include "gaoku/store/index_versions.h"
#include "gaoku/store/tombstones.h"

enum { MAX_READ_RECORDS = 200 };

char *store_position(Store *store, const char *collection, GError **error)
{
	return store->backend->versions->position(store->backend, collection, error);
}

typedef struct {
	Store *store;
	const Selection *selection;
	GPtrArray *ids; /* the ids that are still to be read */
	RecordFn callback;
	void *data;
} WrittenReader;

static bool is_selected(const Selection *selection, const Record *record)
{
	if (!record || (record_is_tombstone(record) && !selection->with_tombstones))
		return false;
	return !selection->query ||
	       query_matches(selection->query, schema_of(selection->collection), record);
}

static bool read_batch(const WrittenReader *reader, GError **error)
{
	GPtrArray *ids = reader->ids;
	g_autoptr(GPtrArray) records =
		store_get_with_tombstones(reader->store, reader->selection->collection,
					  (const char *const *)ids->pdata, ids->len, error);

	g_ptr_array_set_size(ids, 0);
	for (size_t i = 0; records && i < records->len; i++)
		if (is_selected(reader->selection, records->pdata[i]) &&
		    !reader->callback(records->pdata[i], reader->data, error))
			return false;
	return records;
}

static bool add_id(const char *id, void *data, GError **error)
{
	const WrittenReader *reader = data;

	g_ptr_array_add(reader->ids, g_strdup(id));
	return reader->ids->len < MAX_READ_RECORDS || read_batch(reader, error);
}

bool store_each_written(Store *store, const Selection *selection, const char *position,
			RecordFn callback, void *data, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	WrittenReader reader = { store, selection, ids, callback, data };

	return store->backend->versions->written_since(store->backend, selection->collection,
						       position, add_id, &reader, error) &&
	       read_batch(&reader, error);
}
