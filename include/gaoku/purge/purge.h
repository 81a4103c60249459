/*
 * Purges articles: erases them, and the copies of their text in the store and in the home folder.
 * store(1) lists the places that a purge clears.
 *
 * The copies are found by the articles' text, so they are erased first and the articles last. An
 * interrupted purge can therefore be finished by running it again. A purge reads the store once,
 * however many articles it erases.
 */
#pragma once

#include "gaoku/store/store.h"

typedef struct {
	/*
	 * The ids of the articles to purge. Some may be missing from the store or already purged.
	 */
	const GPtrArray *ids;
	/* The round-ups that are purged only because one of their items is among the articles. */
	const GPtrArray *roundup_ids;
	/*
	 * Further versions of the articles whose text is to be purged too, or NULL. These versions
	 * need not be in the store.
	 */
	const GPtrArray *other_versions;
} PurgeRequest;

/*
 * Lists where purged text remains because gaoku may not remove it there. Declare it as
 * `g_auto(PurgeRemains) remains = { 0 }`.
 */
typedef struct {
	GPtrArray *article_ids; /* other articles that quote a purged headline or paragraph */
	/* The paths of the user's own files in the home folder that still contain purged text. */
	GPtrArray *paths;
} PurgeRemains;

void purge_remains_clear(PurgeRemains *remains);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PurgeRemains, purge_remains_clear)

/*
 * Purges articles and their copies. Only the tombstones are entered in the store's journal, and a
 * dry run only counts the tombstones.
 */
bool purge_articles(Store *store, const PurgeRequest *request, PurgeRemains *remains,
		    GError **error);

/* Purges records of a collection other than the articles, without looking for copies of them. */
bool purge_plain_records(Store *store, const char *collection, const GPtrArray *ids,
			 GError **error);
