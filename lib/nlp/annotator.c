/* Collects articles into batches, and tags and segments each batch on a pool of threads. */
#include "gaoku/nlp/annotator.h"
#include "gaoku/core/ordered_pool.h"

/* Larger batches would not fit in a core's cache, and one day's news would occupy only one core. */
enum { MAX_BATCH_BYTES = 48 << 10 };

struct Annotator {
	const Analyzer *analyzer;
	Annotations wanted;
	Tagger *tagger; /* The entity tagger, which is opened when the first article needs it. */
	RecordFn take;
	void *data;
	Pool *pool;
	struct Batch *batch;
};

typedef struct Batch {
	GPtrArray *articles;
	/* The articles in this batch whose entities, and whose words, have to be found. */
	GPtrArray *untagged, *unsegmented;
	size_t size;
} Batch;

static Batch *batch_new(void)
{
	return g_memdup2(&(Batch){ record_array_new(), g_ptr_array_new(), g_ptr_array_new(), 0 },
			 sizeof(Batch));
}

static void batch_free(void *data)
{
	Batch *batch = data;

	g_ptr_array_unref(batch->articles);
	g_ptr_array_unref(batch->untagged);
	g_ptr_array_unref(batch->unsegmented);
	g_free(batch);
}

static void add_entities(const Tagger *tagger, Record **articles, size_t count)
{
	g_autofree Entities *found = g_new(Entities, count);

	entities_find(tagger, (const Record *const *)articles, count, found);
	for (size_t i = 0; i < count; i++) {
		entities_write(articles[i], &found[i]);
		entities_clear(&found[i]);
	}
}

bool annotate_article(const Analyzer *analyzer, Record *article, GError **error)
{
	g_autoptr(Tagger) tagger = tagger_open(analyzer->dictionary, error);

	if (!tagger)
		return false;
	add_entities(tagger, &article, 1);
	analyzer_write_words(analyzer, article);
	return true;
}

static void annotate(void *item, void *data)
{
	const Annotator *annotator = data;
	const Batch *batch = item;

	if (batch->untagged->len)
		add_entities(annotator->tagger, (Record **)batch->untagged->pdata,
			     batch->untagged->len);
	for (size_t i = 0; i < batch->unsegmented->len; i++)
		analyzer_write_words(annotator->analyzer, batch->unsegmented->pdata[i]);
}

static bool emit_batch(void *item, void *data, GError **error)
{
	const Annotator *annotator = data;
	const Batch *batch = item;

	for (size_t i = 0; i < batch->articles->len; i++)
		if (!annotator->take(batch->articles->pdata[i], annotator->data, error))
			return false;
	return true;
}

Annotator *annotator_new(const Analyzer *analyzer, Annotations wanted, size_t jobs, RecordFn take,
			 void *data)
{
	Annotator *annotator = g_new(Annotator, 1);

	*annotator = (Annotator){ analyzer, wanted, NULL, take, data, NULL, batch_new() };
	annotator->pool = pool_new(jobs, (PoolTask){ annotate, emit_batch, batch_free, annotator });
	return annotator;
}

void annotator_free(Annotator *annotator)
{
	pool_free(annotator->pool);
	batch_free(annotator->batch);
	g_clear_pointer(&annotator->tagger, tagger_free);
	g_free(annotator);
}

static bool send_batch(Annotator *annotator, GError **error)
{
	Batch *batch = annotator->batch;

	annotator->batch = batch_new();
	return pool_add(annotator->pool, batch, error);
}

bool annotator_pass(Annotator *annotator, Record *article, GError **error)
{
	Batch *batch = annotator->batch;

	g_ptr_array_add(batch->articles, record_ref(article));
	batch->size += record_size(article) + 256;
	return batch->size < MAX_BATCH_BYTES || send_batch(annotator, error);
}

bool annotator_add(Record *article, void *data, GError **error)
{
	Annotator *annotator = data;

	if (!article_check_text(article, error))
		return false;
	if (!annotator->wanted)
		return annotator->take(article, annotator->data, error);

	bool needs_tagging =
		annotator->wanted & ANNOTATE_ENTITIES && !entities_are_current(article);

	if (needs_tagging) {
		if (!annotator->tagger)
			annotator->tagger = tagger_open(annotator->analyzer->dictionary, error);
		if (!annotator->tagger)
			return false;
		g_ptr_array_add(annotator->batch->untagged, article);
	}
	if (needs_tagging || annotator->wanted & ANNOTATE_WORDS)
		g_ptr_array_add(annotator->batch->unsegmented, article);
	return annotator_pass(annotator, article, error);
}

bool annotator_flush(Annotator *annotator, GError **error)
{
	return send_batch(annotator, error) && pool_drain(annotator->pool, error);
}
