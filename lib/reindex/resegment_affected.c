/*
 * This file segments again the articles that a change of the word library affects.
 *
 * The checkpoint holds a word library, a dictionary and a position in the store's writes. It says
 * that every article not written after that position is segmented with that library and dictionary.
 * This stays true whatever anyone writes later, so articles need no stamp and runs need no lock. A
 * run examines only the articles written since the position, and those that contain a changed word.
 */
#include "gaoku/store/stored_words.h"
#include "reindex_private.h"
#include "word_changes.h"

#include <inttypes.h>

enum { MAX_PASSES = 10 };

typedef struct {
	Reindex *run;
	/*
	 * Whether this is a repeat pass over the articles. Such a pass also meets the run's own
	 * writes, which have already been counted.
	 */
	bool repeated;
	size_t rewritten; /* how many articles this pass found to rewrite */
} Pass;

/*
 * Writes the articles' newly segmented words with compare-and-swap. Nothing else has changed, so
 * each article is also given as its own previous version. A write that loses to another writer is
 * picked up by the next pass over the articles.
 */
static bool write_words(Reindex *run, const GPtrArray *articles, GError **error)
{
	Backend *backend = run->store->backend;
	g_autofree RecordWrite *writes = g_new(RecordWrite, articles->len);

	for (size_t i = 0; i < articles->len; i++) {
		const StoredRecord *article = articles->pdata[i];

		writes[i] = (RecordWrite){ record_text_or_empty(article->record, "id"), *article,
					   .next = article->record };
	}

	bool ok = backend->write(backend, ARTICLES, writes, articles->len, error);

	for (size_t i = 0; i < articles->len; i++) {
		g_autofree char *refusal = writes[i].refusal;

		if (ok && refusal)
			ok = fail(error, EX_CANTCREAT, "could not rewrite \"%s\": %s", writes[i].id,
				  refusal);
		run->updated += !writes[i].lost;
	}
	return ok;
}

static bool rewrite(const ResegmentBatch *batch, void *data, GError **error)
{
	Pass *pass = data;
	Reindex *run = pass->run;
	size_t examined = pass->repeated ? batch->changed->len : batch->count - batch->tombstones;

	pass->rewritten += batch->changed->len;
	run->examined += examined;
	run->progress(examined, run->data);
	if (run->dry_run)
		run->updated += batch->changed->len;
	return run->dry_run || !batch->changed->len || write_words(run, batch->changed, error);
}

/* Returns a new string that changes whenever gaoku or its dictionary may segment differently. */
static char *describe_dictionary(const Analyzer *analyzer)
{
	return g_strdup_printf(GAOKU_VERSION ":names:%016" PRIx64,
			       dictionary_hash(analyzer->dictionary));
}

static bool commit(WordChanges *changes, const Analyzer *analyzer, const char *dictionary,
		   const char *position, GError **error)
{
	g_autoptr(Record) note = record_new();

	record_set_text(note, "dictionary", dictionary);
	record_set_text(note, "position", position);
	stored_words_note_library(note, analyzer);
	return word_changes_commit(changes, note, error);
}

bool reindex_save_checkpoint(Store *store, const Analyzer *analyzer, const char *position,
			     GError **error)
{
	g_autoptr(WordChanges) changes = word_changes_open(
		store, REINDEX_CHECKPOINT, &(WordSource){ .lexicon = analyzer->lexicon }, error);
	g_autofree char *dictionary = describe_dictionary(analyzer);

	return changes && commit(changes, analyzer, dictionary, position, error);
}

static bool note_id(Record *article, void *ids, G_GNUC_UNUSED GError **error)
{
	g_hash_table_add(ids, g_strdup(record_text(article, "id")));
	return true;
}

static bool note_matches(Store *store, const GPtrArray *queries, GHashTable *ids, size_t limit,
			 GError **error)
{
	for (size_t i = 0; i < queries->len; i++) {
		Selection selection = { ARTICLES, queries->pdata[i], .limit = limit,
					.only_field = "id" };

		if (!store_each(store, &selection, note_id, ids, error))
			return false;
	}
	return true;
}

/*
 * Adds the ids of the articles that contain a word whose listing changed. If every article must be
 * read instead, it clears *since, the position from which to read.
 */
static bool find_affected_articles(Store *store, WordChanges *changes, GHashTable *ids,
				   const char **since, GError **error)
{
	g_autoptr(GPtrArray) queries = NULL;

	if (!word_changes_queries(changes, &queries, error))
		return false;
	if (!queries)
		*since = NULL;
	return !queries || note_matches(store, queries, ids, 0, error);
}

/*
 * Examines the articles that were written during the previous pass over the store, and repeats
 * until a pass has nothing to write. This retries writes that lost a race, and moves *position past
 * the run's own writes, so that the next run skips them.
 */
static bool repeat_passes(const ResegmentTask *task, char **position, GError **error)
{
	Backend *backend = task->store->backend;
	Pass *pass = task->data;

	pass->repeated = true;
	for (int passes = 1; pass->rewritten && passes < MAX_PASSES; passes++) {
		g_autofree char *since = *position;

		pass->rewritten = 0;
		*position = backend->versions->position(backend, ARTICLES, error);
		if (!*position || !resegment_each(task, since, NULL, error))
			return false;
	}
	return true;
}

bool reindex_update_words(Reindex *run, const Analyzer *analyzer, bool all, GError **error)
{
	Backend *backend = run->store->backend;
	g_autofree char *position = backend->versions->position(backend, ARTICLES, error);

	if (!position || !*position)
		return position;

	g_autoptr(WordChanges) changes =
		word_changes_open(run->store, REINDEX_CHECKPOINT,
				  &(WordSource){ .lexicon = analyzer->lexicon }, error);

	if (!changes)
		return false;

	g_autofree char *dictionary = describe_dictionary(analyzer);
	g_autoptr(GHashTable) affected = string_map_new(NULL);
	const Record *last = word_changes_note(changes);
	bool is_incremental = !all && record_is(last, "dictionary", dictionary);
	const char *since = is_incremental ? record_text(last, "position") : NULL;
	ResegmentTask task = { run->store, ARTICLES, analyzer, rewrite,
			       .data = &(Pass){ .run = run } };

	if (since && !find_affected_articles(run->store, changes, affected, &since, error))
		return false;
	if (!resegment_each(&task, since, affected, error))
		return false;
	return run->dry_run || (repeat_passes(&task, &position, error) &&
				commit(changes, analyzer, dictionary, position, error));
}

bool reindex_correct_names(Reindex *run, const Analyzer *analyzer, const GPtrArray *words,
			   bool *is_left, GError **error)
{
	Backend *backend = run->store->backend;
	g_autofree char *position = backend->versions->position(backend, ARTICLES, error);
	g_autoptr(GArray) changed = g_array_new(false, false, sizeof(ChangedWord));
	g_autoptr(GHashTable) affected = string_map_new(NULL);

	*is_left = false;
	if (!position || !*position)
		return position;
	for (size_t i = 0; i < words->len; i++) {
		const char *word = words->pdata[i];
		TypeSet types = lexicon_find(analyzer->lexicon, word, strlen(word)).white_types;

		g_array_append_vals(changed, &(ChangedWord){ words->pdata[i], types }, 1);
	}

	g_autoptr(GPtrArray) queries = changed_words_queries(changed);

	if (!queries) {
		queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
		g_ptr_array_add(queries, query_all_of());
	}
	if (!note_matches(run->store, queries, affected, MAX_CORRECTED_ARTICLES + 1, error))
		return false;
	*is_left = g_hash_table_size(affected) > MAX_CORRECTED_ARTICLES;

	ResegmentTask task = {
		run->store, ARTICLES, analyzer, rewrite, &(Pass){ .run = run }, true
	};

	return *is_left || (resegment_each(&task, position, affected, error) &&
			    repeat_passes(&task, &position, error));
}

bool reindex_changed(Reindex *run, GError **error)
{
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(run->store, error);

	return analyzer && reindex_update_words(run, analyzer, false, error);
}
