/*
 * Keeps the summaries of the graph's articles between runs, in a file in the home folder.
 *
 * The file names a position in the history of the articles, and lists a word library. Each summary
 * is right under that library unless its article was written after that position. The file need not
 * have every article, and it may have erased ones. A missing or damaged file reads as empty.
 *
 * A store that was put back from an earlier copy of its files goes through the same positions with
 * other writes. So each save also adds a random token to the store, without which the file is void.
 *
 * The caller must hold the lock on staging/graph.
 */
#pragma once

#include "article_summary.h"
#include "gaoku/store/store.h"

/* The folder in gaoku's home that makes the next update cheap. It may be deleted at any time. */
#define GRAPH_UPDATE_FOLDER "graph-update"

typedef struct {
	GHashTable *by_id; /* Maps an article's id to its ArticleSummary. */
	TextTable *texts;
	bool all_orgs;
	char *position;
	/* The word library's change mark, and its entries as NUL-terminated JSON objects. */
	char *words_mark;
	GBytes *words;
	GBytes *image;	  /* The mapped file, which holds the summaries that were loaded. */
	GPtrArray *added; /* This array owns the other summaries. */
} SummaryCache;

/* Returns a string that changes whenever gaoku may summarise an unchanged article differently. */
const char *summary_recipe(void);

/* Loads the cache, without the summaries that writes to the store have outdated. */
SummaryCache *summary_cache_open(Store *store, GError **error);
void summary_cache_free(SummaryCache *cache);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SummaryCache, summary_cache_free)

/* Says whether summaries include every organisation. A change empties the cache. */
void summary_cache_set_orgs(SummaryCache *cache, bool all_orgs);
/* Summarises an article. The analyzer must have the word library of `words_mark`. */
void summary_cache_add(SummaryCache *cache, const Record *article, const Analyzer *analyzer);
/* Replaces the file by one with the given array of ArticleSummary, and only their texts. */
bool summary_cache_save(const SummaryCache *cache, Store *store, const GPtrArray *summaries,
			GError **error);
