/*
 * These functions bring articles' stored words up to date with the word library, and rebuild the
 * indexes.
 *
 * Words are derived, so an article keeps its `_version` and `updateTime` when only they change.
 * Others may read and write meanwhile, and a run may be killed at any point.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

typedef struct {
	Store *store;
	/* If true, the articles that would change are counted, but nothing is written. */
	bool dry_run;
	void (*progress)(size_t records, void *data);
	void *data;
	size_t examined, updated; /* The numbers of articles examined and updated so far. */
} Reindex;

/* Segments again the articles whose words may have changed since the last update or rebuild. */
bool reindex_changed(Reindex *run, GError **error);

enum { MAX_CORRECTED_ARTICLES = 200000 };

/*
 * Renews the corrected names of the articles that contain some words, but not their stored words.
 * If more than MAX_CORRECTED_ARTICLES do, it only sets *is_left, and leaves them to
 * reindex_changed().
 */
bool reindex_correct_names(Reindex *run, const Analyzer *analyzer, const GPtrArray *words,
			   bool *is_left, GError **error);

/* Builds new versions of the article and event indexes, and switches to them. */
bool reindex_rebuild(Reindex *run, GError **error);
/*
 * Rebuilds each index that has the format of an earlier release, without changing any record, and
 * drops the versions in that format.
 */
bool reindex_upgrade(Reindex *run, GError **error);
/* Returns true if a live index is known to have the format of an earlier release. */
bool reindex_needs_upgrade(Store *store);

/*
 * Passes {collection, version, state, index} to the callback for each index version. With `prunes`,
 * the old versions are dropped, and have the state "pruned".
 */
bool reindex_each_version(const Reindex *run, bool prunes, RecordFn callback, void *data,
			  GError **error);
