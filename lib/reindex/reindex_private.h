/* This header is shared by the files that segment articles again and rebuild indexes. */
#pragma once

#include "gaoku/reindex/reindex.h"
#include "gaoku/store/index_versions.h"
#include "gaoku/store/wordlib.h"

/* A batch of stored records with freshly segmented words. Records that were erased are omitted. */
typedef struct {
	StoredRecord *records;
	size_t count;
	/*
	 * How many of the records are tombstones of purged records. An index rebuild copies those
	 * too.
	 */
	size_t tombstones;
	/* Pointers to the records of the batch whose segmented words changed. */
	GPtrArray *changed;
} ResegmentBatch;

typedef struct {
	Store *store;
	const char *collection;
	/*
	 * The analyzer that segments each record again, or NULL to leave the stored words as they
	 * are.
	 */
	const Analyzer *analyzer;
	bool (*callback)(const ResegmentBatch *batch, void *data, GError **error);
	void *data;
	bool keeps_words; /* If true, only the corrected names are renewed. */
} ResegmentTask;

/*
 * Segments again, on other threads, the records written since `position` and those whose ids are in
 * the set `others`. Passes each record to the callback once. `others` may be NULL, and is modified.
 */
bool resegment_each(const ResegmentTask *task, const char *position, GHashTable *others,
		    GError **error);

/*
 * Segments again the articles that word library changes affect, or every article if `all` is set.
 * Writes the articles that changed, and advances the checkpoint.
 */
bool reindex_update_words(Reindex *run, const Analyzer *analyzer, bool all, GError **error);
/*
 * Saves a checkpoint which says that all articles written up to `position` were segmented with this
 * analyzer's dictionary and word lists.
 */
bool reindex_save_checkpoint(Store *store, const Analyzer *analyzer, const char *position,
			     GError **error);

/*
 * Rebuilds one collection's index. Sets *position if the new version holds copies of the records.
 * `analyzer` may be NULL, as in a ResegmentTask.
 */
bool rebuild_index(Reindex *run, const char *collection, const Analyzer *analyzer, char **position,
		   GError **error);
