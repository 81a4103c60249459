/*
 * This file reads records by id in batches, and segments each batch while the next is being read.
 */
#include "gaoku/core/ordered_pool.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/tombstones.h"
#include "reindex_private.h"

enum {
	MAX_READ_RECORDS = 200,
	MAX_BATCH_RECORDS = 1000,
	MAX_BATCH_BYTES = 8 << 20,
	/* More segmenting threads than this would only wait for the store to supply records. */
	SEGMENT_THREADS = 2,
};

/* Copies a field, and returns true if that changed it. */
static bool update_field(Record *article, const Record *fresh, const char *field)
{
	if (json_equal(record_get(article, field), record_get(fresh, field)))
		return false;
	record_copy_field(article, fresh, field);
	return true;
}

/* Updates only an article's words and corrected names. Returns true if they changed. */
static bool resegment_article(Record *article, const ResegmentTask *task)
{
	g_autoptr(Record) fresh = record_copy(article);

	if (task->keeps_words)
		article_names_write(task->analyzer->lexicon, fresh);
	else
		analyzer_write_words(task->analyzer, fresh);

	bool changed = update_field(article, fresh, CORRECTED_NAMES);

	for (const char *const *field = words_field_names; *field; field++)
		changed |= update_field(article, fresh, *field);
	return changed;
}

static void segment_batch(void *item, void *data)
{
	ResegmentBatch *batch = item;
	const ResegmentTask *task = data;

	for (size_t i = 0; i < batch->count; i++) {
		Record *record = batch->records[i].record;

		if (record_is_tombstone(record))
			batch->tombstones++;
		else if (task->analyzer && resegment_article(record, task))
			g_ptr_array_add(batch->changed, &batch->records[i]);
	}
}

static bool emit_batch(void *batch, void *data, GError **error)
{
	const ResegmentTask *task = data;

	return task->callback(batch, task->data, error);
}

static void free_batch(void *item)
{
	ResegmentBatch *batch = item;

	for (size_t i = 0; i < batch->count; i++)
		record_unref(batch->records[i].record);
	g_ptr_array_unref(batch->changed);
	g_free(batch->records);
	g_free(batch);
}

static ResegmentBatch *batch_new(void)
{
	ResegmentBatch batch = { g_new0(StoredRecord, MAX_BATCH_RECORDS + MAX_READ_RECORDS),
				 .changed = g_ptr_array_new() };

	return g_memdup2(&batch, sizeof(batch));
}

typedef struct {
	const ResegmentTask *task;
	GHashTable *others;
	Pool *pool;
	GPtrArray *ids;	       /* the ids that are still to be read */
	ResegmentBatch *batch; /* the batch that is being filled */
	size_t batch_bytes;
} BatchReader;

static void batch_reader_clear(BatchReader *reader)
{
	pool_free(reader->pool);
	g_ptr_array_unref(reader->ids);
	free_batch(reader->batch);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BatchReader, batch_reader_clear)

static bool read_records(BatchReader *reader, GError **error)
{
	Backend *backend = reader->task->store->backend;
	GPtrArray *ids = reader->ids;
	ResegmentBatch *batch = reader->batch;
	StoredRecord found[MAX_READ_RECORDS] = { 0 };
	bool ok = !ids->len || backend->get(backend, reader->task->collection,
					    (const char **)ids->pdata, ids->len, found, error);

	for (size_t i = 0; i < ids->len; i++) {
		if (!found[i].record)
			continue;
		reader->batch_bytes += record_size(found[i].record);
		batch->records[batch->count++] = found[i];
	}
	g_ptr_array_set_size(ids, 0);
	return ok;
}

static bool send_batch(BatchReader *reader, GError **error)
{
	ResegmentBatch *batch = reader->batch;

	if (!batch->count)
		return true;
	reader->batch = batch_new();
	reader->batch_bytes = 0;
	return pool_add(reader->pool, batch, error);
}

static bool add_id(BatchReader *reader, const char *id, GError **error)
{
	g_ptr_array_add(reader->ids, g_strdup(id));
	if (reader->ids->len == MAX_READ_RECORDS && !read_records(reader, error))
		return false;
	return (reader->batch->count < MAX_BATCH_RECORDS &&
		reader->batch_bytes < MAX_BATCH_BYTES) ||
	       send_batch(reader, error);
}

static bool add_written_id(const char *id, void *data, GError **error)
{
	BatchReader *reader = data;

	if (reader->others)
		g_hash_table_remove(reader->others, id);
	return add_id(reader, id, error);
}

bool resegment_each(const ResegmentTask *task, const char *position, GHashTable *others,
		    GError **error)
{
	Backend *backend = task->store->backend;
	PoolTask steps = { segment_batch, emit_batch, free_batch, (void *)task };
	g_auto(BatchReader) reader = { task, others, .batch = batch_new() };

	reader.pool = pool_new(task->analyzer ? SEGMENT_THREADS : 1, steps);
	reader.ids = g_ptr_array_new_with_free_func(g_free);

	if (!backend->versions->written_since(backend, task->collection, position, add_written_id,
					      &reader, error))
		return false;

	g_autoptr(GList) rest = others ? g_hash_table_get_keys(others) : NULL;

	for (const GList *id = rest; id; id = id->next)
		if (!add_id(&reader, id->data, error))
			return false;
	return read_records(&reader, error) && send_batch(&reader, error) &&
	       pool_drain(reader.pool, error);
}
