/*
 * This file rebuilds the indexes. A rebuild copies every record, then those written meanwhile until
 * few are left, and then the last few with writers blocked. It follows the back end's own count of
 * writes, because `_version` can repeat after a restore, or after a record is erased and put again.
 */
#include "gaoku/store/job_fence.h"
#include "reindex_private.h"

#include <signal.h>

enum { MAX_FINAL_PASS_RECORDS = 100, MAX_PASSES = 10 };

typedef struct {
	Reindex *run;
	const VersionOps *versions;
	/*
	 * The analyzer that segments records again as they are copied, or NULL to copy them
	 * unchanged.
	 */
	const Analyzer *analyzer;
	IndexBuild *build;
	/*
	 * The position in the store's sequence of writes up to which everything has been copied to
	 * the new index. It is NULL during the first round of copying.
	 */
	char *position;
	/* The number of records that the last round of copying added to the new index. */
	size_t copied;
} Rebuild;

static void rebuild_clear(Rebuild *rebuild)
{
	g_clear_pointer(&rebuild->build, rebuild->versions->end);
	g_free(rebuild->position);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rebuild, rebuild_clear)

static bool fill(const ResegmentBatch *batch, void *data, GError **error)
{
	Rebuild *rebuild = data;
	Reindex *run = rebuild->run;

	if (rebuild->analyzer && !rebuild->position) {
		run->examined += batch->count - batch->tombstones;
		run->updated += batch->changed->len;
	}
	rebuild->copied += batch->count;
	run->progress(batch->count, run->data);
	return rebuild->versions->fill(rebuild->build, batch->records, batch->count, error);
}

static bool catch_up(Rebuild *rebuild, GError **error)
{
	IndexBuild *build = rebuild->build;
	g_autofree char *now =
		rebuild->versions->position(build->backend, build->collection, error);
	ResegmentTask task = { rebuild->run->store, build->collection, rebuild->analyzer, fill,
			       .data = rebuild };

	rebuild->copied = 0;
	if (!now || !resegment_each(&task, rebuild->position, NULL, error))
		return false;
	g_free(rebuild->position);
	rebuild->position = g_steal_pointer(&now);
	return true;
}

static bool block_and_switch(Rebuild *rebuild, char **position, GError **error)
{
	const VersionOps *versions = rebuild->versions;

	if (!versions->block(rebuild->build, error) || !catch_up(rebuild, error))
		return false;
	if (!versions->sweep(rebuild->build, error) || !fence_check(rebuild->run->store, error))
		return false;
	return versions->go_live(rebuild->build, position, error);
}

static const int stop_signals[] = { SIGHUP, SIGINT, SIGTERM };
static volatile sig_atomic_t deferred_signal;

static void defer_signal(int number)
{
	deferred_signal = number;
}

/*
 * Blocks writers, copies the last records and switches to the new index. Termination signals are
 * deferred until writers are unblocked, because on a cluster the block would outlast the process.
 */
static bool switch_over(Rebuild *rebuild, char **position, GError **error)
{
	const struct sigaction defer = { .sa_handler = defer_signal, .sa_flags = SA_RESTART };
	struct sigaction saved[G_N_ELEMENTS(stop_signals)];

	deferred_signal = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(saved); i++)
		sigaction(stop_signals[i], &defer, &saved[i]);

	bool ok = block_and_switch(rebuild, position, error);

	g_clear_pointer(&rebuild->build, rebuild->versions->end);
	for (size_t i = 0; i < G_N_ELEMENTS(saved); i++)
		sigaction(stop_signals[i], &saved[i], NULL);
	if (deferred_signal)
		raise(deferred_signal);
	return ok;
}

bool rebuild_index(Reindex *run, const char *collection, const Analyzer *analyzer, char **position,
		   GError **error)
{
	Backend *backend = run->store->backend;
	g_auto(Rebuild) rebuild = { run, backend->versions, .analyzer = analyzer };
	g_autofree char *start = backend->versions->position(backend, collection, error);
	int passes = 0;

	if (!start || !*start)
		return start;
	if (!fence_check(run->store, error) ||
	    !(rebuild.build = backend->versions->begin(backend, collection, error)))
		return false;
	do {
		if (!catch_up(&rebuild, error))
			return false;
	} while (rebuild.copied > MAX_FINAL_PASS_RECORDS && ++passes < MAX_PASSES);
	/*
	 * The first removal of erased records from the new index may be slow, so catch up with
	 * recent writes once more before writers are blocked.
	 */
	return backend->versions->sweep(rebuild.build, error) && catch_up(&rebuild, error) &&
	       switch_over(&rebuild, position, error);
}

/*
 * Rebuilds the articles' index. If the back end's indexes hold no copies of the records, the
 * articles are segmented again only after the rebuild, since the old index may be damaged.
 */
static bool rebuild_articles(Reindex *run, const Analyzer *analyzer, GError **error)
{
	bool copies = run->store->backend->versions->copies_records;
	g_autofree char *position = NULL;

	if (!rebuild_index(run, ARTICLES, copies ? analyzer : NULL, &position, error))
		return false;
	return position ? reindex_save_checkpoint(run->store, analyzer, position, error)
			: reindex_update_words(run, analyzer, true, error);
}

static bool rebuild_other_collections(Reindex *run, GError **error)
{
	g_autoptr(GPtrArray) names = index_rebuilt_collections(run->store->backend, error);

	for (size_t i = 0; names && i < names->len; i++) {
		g_autofree char *position = NULL;

		if (strcmp(names->pdata[i], ARTICLES) != 0 &&
		    !rebuild_index(run, names->pdata[i], NULL, &position, error))
			return false;
	}
	return names;
}

/*
 * Applies the changes that were made to the word library during an index rebuild. Another run may
 * have applied them already, but the rebuild may have undone its work.
 */
static bool follow_library(Reindex *run, const char *mark, GError **error)
{
	g_autofree char *now = store_change_mark(run->store, WORDS, error);

	return now && (strcmp(now, mark) == 0 || reindex_changed(run, error));
}

bool reindex_rebuild(Reindex *run, GError **error)
{
	g_autofree char *mark = store_change_mark(run->store, WORDS, error);

	if (!mark)
		return false;
	g_autoptr(Analyzer) analyzer = wordlib_analyzer(run->store, error);

	if (!analyzer)
		return false;
	if (run->dry_run)
		return reindex_update_words(run, analyzer, true, error);
	return rebuild_other_collections(run, error) && rebuild_articles(run, analyzer, error) &&
	       follow_library(run, mark, error);
}
