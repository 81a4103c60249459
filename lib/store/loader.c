/*
 * This file loads records into the store in batches. While most articles need new words, other
 * threads segment a batch as the caller's thread merges the previous batch with the stored records.
 * Otherwise the merge reuses the stored words, and segments the few articles that need it. If the
 * back end allows it, further threads do the writing.
 */
#include "gaoku/store/loader.h"
#include "gaoku/core/config.h"
#include "gaoku/core/ordered_pool.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/store/article_digest.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/backend.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/id_collisions.h"
#include "gaoku/store/journal.h"
#include "gaoku/store/stored_words.h"
#include "gaoku/store/tombstones.h"
#include "gaoku/store/wordlib.h"

enum {
	MAX_BATCH_BYTES = 4 << 20,
	/* A batch of this size stays in the processor's cache while it is compared. */
	MAX_UNCHANGED_BATCH_BYTES = 256 << 10,
	RECORD_OVERHEAD_BYTES = 1 << 10,
	/*
	 * The number of threads that divide text into words. More would only wait for the thread
	 * that writes to the store.
	 */
	SEGMENT_THREADS = 2,
};

struct Loader {
	Store *store;
	LoadOptions options;
	/* The collection to which the queued batches of records will be written. */
	char *collection;
	/*
	 * The word segmenter and the cache of events below are NULL unless the records are
	 * processed as articles.
	 */
	Analyzer *analyzer;
	EventNames *events;
	bool reuses_words; /* the stored articles' words come from the current word library */
	GPtrArray *batch;  /* the batch that is being filled */
	size_t batch_bytes;
	Pool *segmenters, *writers;
	bool expects_new_words; /* most articles of the last merged batch had to be segmented */
	bool expects_no_change; /* the last finished batch changed no record */
	GHashTable *in_flight;	/* the ids of the records that are being written */
	LoadCounts counts;
};

/*
 * Removes the field that says an article was loaded from a file (LOAD_ORIGIN) if adding it is the
 * only change, so that the stored article is not rewritten.
 */
static void drop_lone_origin(Record *next, const Record *stored)
{
	if (!stored || record_text(stored, LOAD_ORIGIN) || !record_text(next, LOAD_ORIGIN))
		return;

	g_autofree char *origin = g_strdup(record_text(next, LOAD_ORIGIN));

	record_remove(next, LOAD_ORIGIN);
	if (!record_equal(next, stored))
		record_set_text(next, LOAD_ORIGIN, origin);
}

static Record *merge_record(const Loader *loader, const Record *stored, const Record *given)
{
	Record *next = record_copy(stored && loader->options.mode == LOAD_MERGE ? stored : given);

	for (size_t i = 0; i < record_field_count(given); i++) {
		const char *name = record_name_at(given, i);
		Json value = record_value_at(given, i);

		if (loader->analyzer && !json_is_set(value) && article_has_field(name))
			record_remove(next, name);
		else if (!json_equal(record_get(next, name), value))
			record_set(next, name, value);
	}
	if (loader->analyzer) {
		record_remove(next, LOAD_OVERWRITES);
		if (record_get(given, "content").size)
			record_copy_field(next, given, CONTENT_FROM);
		article_apply_rules(next, stored, given, loader->analyzer, loader->reuses_words);
	} else {
		record_keep_status(next, stored);
	}
	if (stored)
		record_keep_stamps(next, stored);
	drop_lone_origin(next, stored);
	return next;
}

/*
 * Returns true if the new record differs from the stored one in more than its word segmentation,
 * which varies with the word library.
 */
static bool brings_change(const Loader *loader, const Record *stored, const Record *next)
{
	g_autoptr(Record) same = record_copy(stored);

	if (loader->analyzer)
		article_copy_words(same, next);
	return !stored || !record_equal(same, next);
}

/* The state of one batch while it is merged and written. */
typedef struct {
	const Loader *loader;
	GPtrArray *given;
	bool *conflicts;
	Edits edits;
	EditBatch *batch;
	GError **collisions; /* for each record, the error of an id collision, or NULL */
	size_t new_texts;    /* how many of the records brought a text that was not stored */
} BatchWrite;

/*
 * Returns true if a load brought current entities, but for a text that an editor has corrected, and
 * the corrected text has none or those of an older model.
 */
static bool leaves_correction_untagged(const Record *next, const Record *given)
{
	return record_get(next, CORRECTED_FIELDS).bytes && article_has_text(given) &&
	       !article_has_same_text(next, given) && entities_are_current(given) &&
	       !entities_are_current(next);
}

/*
 * Finds the named entities again in an article whose text has changed, unless --replace or a null
 * value in the input asked to clear them.
 */
static bool renew_entities(const Loader *loader, Record *next, const Record *stored,
			   const Record *given, GError **error)
{
	bool are_cleared = loader->options.mode == LOAD_REPLACE ||
			   json_type(record_get(given, "entities")) == JSON_NULL;

	if (!loader->analyzer || are_cleared)
		return true;
	if (leaves_correction_untagged(next, given))
		return annotate_article(loader->analyzer, next, error);
	return article_renew_entities(next, stored, loader->analyzer, error);
}

/*
 * Restores one record. A restore neither brings a purged record back nor writes a tombstone over a
 * record. If a purge in the dump or the store is later than the other side's record, the id is
 * marked so that the caller can finish the purge.
 */
static bool apply_restore(Record **record, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
	const BatchWrite *job = data;
	Record *given = job->given->pdata[index];
	bool *is_purged = &job->edits.purged[index];

	*is_purged = false;
	if (tombstone_is_held(*record)) {
		*is_purged = !record_is_tombstone(given);
	} else if (*record && !record_is_tombstone(*record) && record_is_tombstone(given)) {
		*is_purged = json_int(record_get(*record, "_version"), 0) <=
			     json_int(record_get(given, "_version"), 0);
	} else {
		record_unref(*record);
		*record = record_ref(given);
	}
	return true;
}

/* Segments an incoming article once. A null in `entities`, which asks to clear them, is kept. */
static void segment_given(const Loader *loader, Record *article)
{
	if (!loader->analyzer || article_has_words(article))
		return;

	bool clears_entities = json_type(record_get(article, "entities")) == JSON_NULL;

	analyzer_write_words(loader->analyzer, article);
	if (clears_entities)
		record_set(article, "entities", JSON("null"));
}

/*
 * Returns a copy of an incoming article without its content if that is only a summary and the whole
 * text is stored. Otherwise returns NULL.
 */
static Record *without_summary(const Loader *loader, const Record *given, const Record *stored)
{
	bool is_summary = loader->analyzer && loader->options.mode == LOAD_MERGE &&
			  record_get(given, CONTENT_FROM).size &&
			  !record_get(given, "_version").size;

	if (!is_summary || !json_is_set(record_get(stored, "content")) ||
	    record_get(stored, CONTENT_FROM).size)
		return NULL;

	Record *rest = record_copy(given);

	record_remove(rest, "content");
	record_remove(rest, CONTENT_FROM);
	article_prepare(rest);
	return rest;
}

static bool apply_merge(Record **record, size_t index, void *data, GError **error)
{
	BatchWrite *job = data;
	const Loader *loader = job->loader;
	g_autoptr(Record) rest = without_summary(loader, job->given->pdata[index], *record);
	Record *given = rest ?: job->given->pdata[index];
	GError **collision = &job->collisions[index];

	g_clear_error(collision);
	if (loader->analyzer && !article_check_collision(given, *record, collision))
		return loader->options.collision || fail_with(error, collision);
	/* A new article's fields then have the same order whether or not its batch was segmented.
	 */
	if (!*record)
		segment_given(loader, given);

	Json version = record_get(given, "_version");
	g_autoptr(Record) next = merge_record(loader, *record, given);
	bool stale = json_is_set(version) && !json_equal(version, record_get(*record, "_version"));

	job->conflicts[index] = stale && brings_change(loader, *record, next);
	if (stale)
		return true;
	job->new_texts += loader->analyzer && !article_has_same_text(next, *record);
	if (!renew_entities(loader, next, *record, given, error))
		return false;
	record_unref(*record);
	*record = g_steal_pointer(&next);
	return true;
}

static void count_result(Loader *loader, const Record *record, Change change, bool conflict)
{
	LoadCounts *counts = &loader->counts;

	counts->created += change == CHANGE_CREATED;
	counts->updated += change == CHANGE_UPDATED;
	counts->unchanged += change == CHANGE_NONE && !conflict;
	counts->conflicts += conflict;
	if (conflict && loader->options.conflict)
		loader->options.conflict(record, loader->options.data);
}

static void segment_batch(void *item, void *loader)
{
	const GPtrArray *batch = item;

	for (size_t i = 0; i < batch->len; i++) {
		article_prepare(batch->pdata[i]);
		segment_given(loader, batch->pdata[i]);
	}
}

static BatchWrite *batch_write_new(const Loader *loader, GPtrArray *batch)
{
	BatchWrite *job = g_new(BatchWrite, 1);
	bool restoring = loader->options.mode == LOAD_RESTORE;
	size_t slots = batch->len + 1;

	*job = (BatchWrite){ loader, g_ptr_array_ref(batch), .conflicts = g_new0(bool, slots) };
	job->collisions = g_new0(GError *, slots);
	job->edits = (Edits){ loader->collection, record_ids(batch), batch->len,
			      .edit = restoring ? apply_restore : apply_merge, .data = job };
	job->edits.verbatim = job->edits.with_tombstones = restoring;
	job->edits.changes = g_new(Change, slots);
	job->edits.refusals = loader->options.reject ? g_new0(char *, slots) : NULL;
	job->edits.purged = g_new0(bool, slots);
	return job;
}

static void batch_write_free(void *item)
{
	BatchWrite *job = item;

	g_clear_pointer(&job->batch, edit_batch_free);
	for (size_t i = 0; job->edits.refusals && i < job->edits.count; i++)
		g_free(job->edits.refusals[i]);
	g_free(job->edits.refusals);
	g_free(job->edits.changes);
	g_free(job->edits.purged);
	g_free((void *)job->edits.ids);
	g_free(job->conflicts);
	for (size_t i = 0; i < job->edits.count; i++)
		g_clear_error(&job->collisions[i]);
	g_free(job->collisions);
	g_ptr_array_unref(job->given);
	g_free(job);
}

/* Waits for batches in flight that share an id with this batch, so that the later write wins. */
static bool await_turn(Loader *loader, const Edits *edits, GError **error)
{
	for (size_t i = 0; i < edits->count; i++)
		if (g_hash_table_contains(loader->in_flight, edits->ids[i]))
			return pool_drain(loader->writers, error);
	return true;
}

static bool begin_writing(void *batch, void *data, GError **error)
{
	Loader *loader = data;
	BatchWrite *job = batch_write_new(loader, batch);

	if (!await_turn(loader, &job->edits, error) ||
	    !(job->batch = edit_batch_begin(loader->store, &job->edits, error))) {
		batch_write_free(job);
		return false;
	}
	loader->expects_new_words = loader->analyzer && (!loader->reuses_words ||
							 2 * job->new_texts > job->edits.count);
	for (size_t i = 0; i < job->edits.count; i++)
		g_hash_table_add(loader->in_flight, (char *)job->edits.ids[i]);
	return pool_add(loader->writers, job, error);
}

static void write_batch(void *job, G_GNUC_UNUSED void *data)
{
	edit_batch_write(((BatchWrite *)job)->batch);
}

static bool reject(const Loader *loader, Record *record, const char *refusal, GError **error)
{
	g_autoptr(GError) cause = g_error_new_literal(GAOKU_ERROR, EX_DATAERR, refusal);

	if (loader->options.mode == LOAD_RESTORE)
		record_set_text(record, "_collection", loader->collection);
	return loader->options.reject(&(Reject){ record_origin(record), record, .cause = cause },
				      loader->options.data, error);
}

static bool finish_writing(void *item, void *data, GError **error)
{
	const BatchWrite *job = item;
	const Edits *edits = &job->edits;
	Loader *loader = data;
	size_t written_before = loader->counts.created + loader->counts.updated;

	for (size_t i = 0; i < edits->count; i++)
		g_hash_table_remove(loader->in_flight, edits->ids[i]);
	if (!edit_batch_finish(job->batch, error))
		return false;
	for (size_t i = 0; i < edits->count; i++) {
		Record *record = job->given->pdata[i];
		bool is_rejected = job->collisions[i] || (edits->refusals && edits->refusals[i]);

		/* A reject is saved with its words, whether or not its batch was segmented. */
		if (is_rejected)
			segment_given(loader, record);
		/*
		 * An id collision is not reported if the id was purged, since neither article is
		 * then stored.
		 */
		if (job->collisions[i] && !edits->purged[i]) {
			Reject collision = { record_origin(record), record,
					     .cause = job->collisions[i] };

			if (!loader->options.collision(&collision, loader->options.data, error))
				return false;
			continue;
		}
		loader->counts.purged += edits->purged[i] && !record_is_tombstone(record);
		if (edits->purged[i] && loader->options.purged)
			loader->options.purged(loader->collection, record, loader->options.data);
		if (!edits->refusals || !edits->refusals[i])
			count_result(loader, record, edits->changes[i], job->conflicts[i]);
		else if (!reject(loader, record, edits->refusals[i], error))
			return false;
	}
	loader->expects_no_change =
		loader->counts.created + loader->counts.updated == written_before;
	return true;
}

Loader *loader_new(Store *store, const LoadOptions *options, GError **error)
{
	g_autoptr(Loader) loader = g_new0(Loader, 1);
	bool has_rules = options->mode != LOAD_RESTORE && !strcmp(options->collection, ARTICLES);
	PoolTask segment = { segment_batch, begin_writing, (GDestroyNotify)g_ptr_array_unref,
			     loader };
	PoolTask write = { write_batch, finish_writing, batch_write_free, loader };

	loader->store = store;
	loader->options = *options;
	loader->collection = g_strdup(options->collection);
	loader->batch = record_array_new();
	loader->segmenters = pool_new(SEGMENT_THREADS, segment);
	loader->writers = pool_new(store->backend->writers ?: 1, write);
	loader->in_flight = g_hash_table_new(g_str_hash, g_str_equal);
	if (has_rules) {
		loader->events = event_names_new(store);
		loader->analyzer = wordlib_analyzer(store, error);
		if (!loader->analyzer || !stored_words_are_current(store, loader->analyzer,
								   &loader->reuses_words, error))
			return NULL;
	}
	return g_steal_pointer(&loader);
}

void loader_free(Loader *loader)
{
	pool_free(loader->segmenters);
	pool_free(loader->writers);
	g_hash_table_unref(loader->in_flight);
	g_clear_pointer(&loader->analyzer, analyzer_free);
	g_clear_pointer(&loader->events, event_names_free);
	g_ptr_array_unref(loader->batch);
	g_free(loader->collection);
	g_free(loader);
}

/* Counts the articles whose stored digests show that they are unchanged, and drops them. */
static bool drop_unchanged(Loader *loader, GPtrArray *batch, GError **error)
{
	Backend *backend = loader->store->backend;

	if (!backend->get_digests || !loader->reuses_words || loader->options.mode != LOAD_MERGE ||
	    !batch->len)
		return true;

	g_autofree const char **ids = record_ids(batch);
	g_autofree GBytes **digests = g_new0(GBytes *, batch->len);
	/* Once one record for an id is kept, later ones are too, since it may change the article.
	 */
	g_autoptr(GHashTable) kept_ids = g_hash_table_new(g_str_hash, g_str_equal);
	bool ok = backend->get_digests(backend, ids, batch->len, digests, error);
	size_t kept = 0;

	for (size_t i = 0; i < batch->len; i++) {
		g_autoptr(Record) article = g_steal_pointer(&batch->pdata[i]);
		g_autoptr(GBytes) digest = digests[i];

		if (g_hash_table_contains(kept_ids, ids[i]) ||
		    !article_digest_covers(digest, article)) {
			g_hash_table_add(kept_ids, (char *)ids[i]);
			batch->pdata[kept++] = g_steal_pointer(&article);
		}
	}
	loader->counts.unchanged += batch->len - kept;
	g_ptr_array_set_size(batch, kept);
	return ok;
}

static bool send_batch(Loader *loader, GError **error)
{
	g_autoptr(GPtrArray) batch = loader->batch;

	loader->batch = record_array_new();
	loader->batch_bytes = 0;
	if (loader->expects_new_words)
		return pool_add(loader->segmenters, g_steal_pointer(&batch), error);

	size_t given_count = batch->len;

	if (!pool_drain(loader->segmenters, error) || !drop_unchanged(loader, batch, error))
		return false;
	for (size_t i = 0; loader->analyzer && i < batch->len; i++)
		article_prepare(batch->pdata[i]);
	if (!begin_writing(batch, loader, error))
		return false;
	loader->expects_new_words &= 2 * batch->len > given_count;
	return true;
}

static bool flush(Loader *loader, GError **error)
{
	if (!send_batch(loader, error) || !pool_drain(loader->segmenters, error))
		return false;
	return pool_drain(loader->writers, error) &&
	       store_refresh(loader->store, loader->collection, error);
}

/* Switches to the collection that a dumped record names, after flushing the previous one. */
static bool choose_collection(Loader *loader, const Record *record, GError **error)
{
	const char *name = record_text(record, "_collection") ?: loader->options.collection;

	if (strcmp(name, loader->collection) == 0)
		return true;
	if (loader->options.mode != LOAD_RESTORE) {
		error_set(error, EX_DATAERR, "the record is from a dump of \"%s\", not of \"%s\"",
			  name, loader->collection);
		return fail_hint(error, "store restore reads dumps");
	}
	if (!store_check_name(name, error))
		return fail_as(error, EX_DATAERR);
	if (!flush(loader, error))
		return false;
	g_free(loader->collection);
	loader->collection = g_strdup(name);
	return true;
}

static bool check_record(Loader *loader, Record *record, GError **error)
{
	Json version = record_get(record, "_version");

	if (json_is_set(version) && json_int(version, -1) < 0)
		return fail(error, EX_DATAERR, "the field \"_version\" is not a whole number: %.*s",
			    (int)version.size, version.bytes);
	if (loader->options.mode == LOAD_RESTORE)
		return true;
	if (record_field_count(record) > limits.fields - MAX_ADDED_FIELDS)
		return fail(error, EX_DATAERR, "more than %zu fields",
			    limits.fields - MAX_ADDED_FIELDS);
	if (strcmp(loader->collection, EVENTS) == 0)
		return record_normalise_time(record, "eventTime", error);
	return !loader->analyzer || (article_normalise(record, error) &&
				     event_names_strip(loader->events, record, error));
}

/* Tells the journal an article's source, so it can distinguish a load from an editor's change. */
static void note_source(const Loader *loader, const Record *article)
{
	if (json_is_set(record_get(article, "_version")))
		return;

	g_autofree char *source = json_text(article_source_stamp(article, "source"));

	journal_note_source(loader->store, source ?: record_text(article, LOAD_ORIGIN));
}

/* Large batches save commits and requests. A local store that is only being read has neither. */
static size_t batch_limit(const Loader *loader)
{
	bool is_local = !loader->store->backend->writers;

	return is_local && loader->expects_no_change ? MAX_UNCHANGED_BATCH_BYTES : MAX_BATCH_BYTES;
}

bool loader_add(Record *record, void *data, GError **error)
{
	Loader *loader = data;
	const char *id = store_require_id(record, error);

	if (!id || !choose_collection(loader, record, error) ||
	    !check_record(loader, record, error))
		return false;
	record_set_text(record, "id", id);
	record_remove(record, "_collection");
	if (loader->analyzer)
		note_source(loader, record);
	/* Queue a copy, since the caller may keep using the record while another thread has it. */
	g_ptr_array_add(loader->batch, record_copy(record));
	loader->batch_bytes += record_size(record) + RECORD_OVERHEAD_BYTES;
	return loader->batch_bytes < batch_limit(loader) || send_batch(loader, error);
}

bool loader_finish(Loader *loader, LoadCounts *counts, GError **error)
{
	bool ok = flush(loader, error);

	if (counts)
		*counts = loader->counts;
	return ok;
}
