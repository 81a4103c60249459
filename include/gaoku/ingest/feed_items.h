/* Relates the items of feeds and exports to the articles that the store already holds. */
#pragma once

#include "gaoku/store/store.h"

/*
 * This field marks a post that the public cannot read, such as a draft. Its text is never printed;
 * it only takes down an article that was stored while the post was public.
 */
#define UNPUBLISHED "_unpublished"

/* Returns true for any of WordPress's statuses, such as "publish" or "draft". It may be NULL. */
bool post_status_is_known(const char *status);
/*
 * Enables a post whose WordPress status is "publish", and returns true. Marks any other post as
 * UNPUBLISHED.
 */
bool post_apply_status(Record *post, const char *status);

/* Returns true if an article's id comes from its guid in a feed. */
bool article_is_feed_item(const Record *article);
/* Returns true for a record that may lack a text, because it only takes an article down. */
bool article_is_takedown(const Record *article);

typedef struct {
	Store *store;
	const char *id_prefix;
	bool splits;	       /* True if round-ups are stored as separate stories. */
	bool is_polled;	       /* True if the articles come from a polled feed. */
	size_t taken_down;     /* Counts the stored articles whose posts are no longer public. */
	GHashTable *published; /* The ids of the public posts so far. The caller frees it. */
} FeedItems;

/*
 * Compares clean articles, which all have ids, with the store, and changes the array:
 *
 * - An article that came with a guid once and without it another time keeps its first id.
 * - An UNPUBLISHED post becomes a takedown if it is stored, and is otherwise removed.
 * - A polled item is removed if another feed has supplied a text that is no shorter.
 *
 * `are_stored` may be true if every id is known to be stored, which saves looking them up.
 */
bool feed_items_match(FeedItems *items, GPtrArray *articles, bool are_stored, GError **error);
