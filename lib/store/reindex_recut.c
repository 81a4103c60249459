/* Reads records by id, in batches, and cuts their words while the next batch is read. */
#include "gaoku/pool.h"
#include "reindex_private.h"

enum { BATCH_RECORDS = 1000, CUTTERS = 2 /* more would only wait for the store */ };

bool article_recut(Record *article, const Analyzer *analyzer)
{
	g_autoptr(Record) fresh = record_copy(article);
	bool changed = false;

	analyzer_write_words(analyzer, fresh);
	for (const char *const *field = words_field_names; *field; field++) {
		if (json_equal(record_get(article, *field), record_get(fresh, *field)))
			continue;
		record_copy_field(article, fresh, *field);
		changed = true;
	}
	return changed;
}

static void cut_batch(void *item, void *data)
{
	const Recut *batch = item;
	const RecutTask *task = data;

	for (size_t i = 0; task->analyzer && i < batch->count; i++) {
		Record *article = batch->records[i].record;

		if (article_recut(article, task->analyzer))
			g_ptr_array_add(batch->recut, (char *)record_text(article, "id"));
	}
}

static bool hand_on(void *batch, void *data, GError **error)
{
	const RecutTask *task = data;

	return task->take(batch, task->data, error);
}

static void free_batch(void *item)
{
	Recut *batch = item;

	for (size_t i = 0; i < batch->count; i++)
		record_unref(batch->records[i].record);
	g_ptr_array_unref(batch->recut);
	g_free(batch->records);
	g_free(batch);
}

typedef struct {
	const RecutTask *task;
	Pool *pool;
	GPtrArray *ids; /* that are yet to be read */
	GHashTable *others;
} Gathering;

static bool read_batch(Gathering *gathering, GError **error)
{
	Backend *backend = gathering->task->store->backend;
	GPtrArray *ids = gathering->ids;

	if (!ids->len)
		return true;

	Recut *batch = g_new(Recut, 1);

	*batch = (Recut){ g_new0(Stored, ids->len), 0, g_ptr_array_new() };

	bool ok = backend->get(backend, gathering->task->collection, (const char **)ids->pdata,
			       ids->len, batch->records, error);

	for (size_t i = 0; i < ids->len; i++)
		if (batch->records[i].record)
			batch->records[batch->count++] = batch->records[i];
	g_ptr_array_set_size(ids, 0);
	if (ok)
		return pool_add(gathering->pool, batch, error);
	free_batch(batch);
	return false;
}

static bool gather(Gathering *gathering, const char *id, GError **error)
{
	g_ptr_array_add(gathering->ids, g_strdup(id));
	return gathering->ids->len < BATCH_RECORDS || read_batch(gathering, error);
}

static bool gather_written(const char *id, void *data, GError **error)
{
	Gathering *gathering = data;

	if (gathering->others)
		g_hash_table_remove(gathering->others, id);
	return gather(gathering, id, error);
}

bool recut_each(const RecutTask *task, const char *position, GHashTable *others, GError **error)
{
	Backend *backend = task->store->backend;
	g_autoptr(Pool) pool = pool_new(task->analyzer ? CUTTERS : 1,
					(PoolTask){ cut_batch, hand_on, free_batch, (void *)task });
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	Gathering gathering = { task, pool, ids, others };

	if (!backend->versions->written_since(backend, task->collection, position, gather_written,
					      &gathering, error))
		return false;

	g_autoptr(GList) rest = others ? g_hash_table_get_keys(others) : NULL;

	for (const GList *id = rest; id; id = id->next)
		if (!gather(&gathering, id->data, error))
			return false;
	return read_batch(&gathering, error) && pool_drain(pool, error);
}
