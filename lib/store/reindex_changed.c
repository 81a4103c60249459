/*
 * The checkpoint holds a library, a dictionary and a position, and says: every article that was
 * not written after this position is cut as these would cut it. That stays true whatever anyone
 * writes later, under whatever library, so articles need no stamp and runs need no lock. What is
 * left to examine are those written since, and those that hold a word which has changed.
 */
#include "gaoku/word_changes.h"
#include "reindex_private.h"

#include <inttypes.h>

#define CHECKPOINT "reindex"

typedef struct {
	Reindex *run;
	const Analyzer *analyzer;
	bool repeated; /* it meets the run's own writes, which are counted already */
} Pass;

static bool recut(Record **article, G_GNUC_UNUSED size_t index, void *analyzer,
		  G_GNUC_UNUSED GError **error)
{
	if (*article)
		article_recut(*article, analyzer);
	return true;
}

static bool rewrite(const Recut *batch, void *data, GError **error)
{
	const Pass *pass = data;
	Reindex *run = pass->run;
	Edits edits = { ARTICLES,
			(const char **)batch->recut->pdata,
			batch->recut->len,
			recut,
			(void *)pass->analyzer,
			.verbatim = true };

	run->examined += pass->repeated ? batch->recut->len : batch->count;
	run->updated += batch->recut->len;
	run->progress(pass->repeated ? 0 : batch->count, run->data);
	return run->dry_run || store_edit(run->store, &edits, error);
}

/* A new string that differs when a release may cut the same text in another way. */
static char *describe_dictionary(const Analyzer *analyzer)
{
	return g_strdup_printf(GAOKU_VERSION ":%016" PRIx64, dictionary_hash(analyzer->dictionary));
}

static bool commit(WordChanges *changes, const char *dictionary, const char *position,
		   GError **error)
{
	g_autoptr(Record) note = record_new();

	record_set_text(note, "dictionary", dictionary);
	record_set_text(note, "position", position);
	return word_changes_commit(changes, note, error);
}

bool reindex_settle(Store *store, const Analyzer *analyzer, const char *position, GError **error)
{
	g_autoptr(WordChanges) changes =
		word_changes_open(store, CHECKPOINT, analyzer->lexicon, error);
	g_autofree char *dictionary = describe_dictionary(analyzer);

	return changes && commit(changes, dictionary, position, error);
}

static bool note_id(Record *article, void *ids, G_GNUC_UNUSED GError **error)
{
	g_hash_table_add(ids, g_strdup(record_text(article, "id")));
	return true;
}

/* Adds the ids of the articles that hold a changed word, or clears *since if all may. */
static bool find_holders(Store *store, WordChanges *changes, GHashTable *ids, const char **since,
			 GError **error)
{
	g_autoptr(GPtrArray) queries = NULL;

	if (!word_changes_queries(changes, &queries, error))
		return false;
	if (!queries)
		*since = NULL;
	for (size_t i = 0; queries && i < queries->len; i++)
		if (!store_each(store,
				&(Selection){ ARTICLES, queries->pdata[i], .only_field = "id" },
				note_id, ids, error))
			return false;
	return true;
}

/* Moves *position past the run's own writes, so that the next run need not examine them. */
static bool pass_own_writes(Reindex *run, const Analyzer *analyzer, char **position, GError **error)
{
	Backend *backend = run->store->backend;
	g_autofree char *since = *position;
	RecutTask task = { run->store, ARTICLES, analyzer, rewrite,
			   &(Pass){ run, analyzer, true } };

	*position = backend->versions->position(backend, ARTICLES, error);
	return *position && recut_each(&task, since, NULL, error);
}

static bool apply(Reindex *run, const Analyzer *analyzer, bool all, GError **error)
{
	Backend *backend = run->store->backend;
	g_autofree char *position = backend->versions->position(backend, ARTICLES, error);

	if (!position || !*position)
		return position;

	g_autoptr(WordChanges) changes =
		word_changes_open(run->store, CHECKPOINT, analyzer->lexicon, error);

	if (!changes)
		return false;

	g_autofree char *dictionary = describe_dictionary(analyzer);
	g_autoptr(GHashTable) holders =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	const Record *last = word_changes_note(changes);
	const char *since = !all && record_is(last, "dictionary", dictionary)
				    ? record_text(last, "position")
				    : NULL;
	RecutTask task = { run->store, ARTICLES, analyzer, rewrite,
			   &(Pass){ run, analyzer, false } };

	if ((since && !find_holders(run->store, changes, holders, &since, error)) ||
	    !recut_each(&task, since, holders, error))
		return false;
	return run->dry_run ||
	       ((!run->updated || pass_own_writes(run, analyzer, &position, error)) &&
		commit(changes, dictionary, position, error));
}

bool reindex_all_words(Reindex *run, const Analyzer *analyzer, GError **error)
{
	return apply(run, analyzer, true, error);
}

bool reindex_changed(Reindex *run, GError **error)
{
	g_autoptr(Analyzer) analyzer = library_analyzer(run->store, error);

	return analyzer && apply(run, analyzer, false, error);
}
