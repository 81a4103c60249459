/*
 * Splits a round-up, an article that bundles several items, into one article per item. ingest(1)
 * gives the rules.
 *
 * An item's id is its round-up's id plus a number. The numbers count up from 1, so stored items
 * can be found by id without an index. A stored item keeps its number.
 */
#pragma once

#include "gaoku/core/reader.h"
#include "gaoku/store/articles.h"

/* Returns {title, content} for each item, or an empty array if the article cannot be split. */
GPtrArray *roundup_items(const Record *article);

char *roundup_item_id(const char *parent_id, size_t number);

/*
 * Returns the stored items of a round-up, of any status, including tombstones. Item n is at
 * index n - 1, and is NULL if it is missing.
 */
GPtrArray *roundup_stored_items(Store *store, const char *parent_id, GError **error);
/*
 * Returns, for each id, an array of the items that are stored for that round-up, as
 * roundup_stored_items() does. It makes a single request to the store if none of the ids belongs
 * to a round-up.
 */
GPtrArray *roundups_stored_items(Store *store, const char *const *ids, size_t count,
				 GError **error);

/*
 * Returns a new copy of what an incoming round-up should be compared with: the record `whole`
 * that is stored under its id, or else its reassembled items. Returns NULL if there is neither.
 */
Record *roundup_as_stored(const Record *whole, const GPtrArray *items);
/*
 * `found` holds the record stored under each id, or NULL. Where a round-up is stored as items
 * instead, replaces that element with the reassembled round-up, to compare it with an incoming row.
 */
bool roundups_reassemble(Store *store, const char *const *ids, GPtrArray *found, GError **error);

/* A change of status to apply to all the items of a round-up. */
typedef struct {
	Status status;
	/*
	 * True if an editor makes the status change. It then survives reloads, and also applies to
	 * the unsplit round-up if that is stored.
	 */
	bool by_editor;
	/*
	 * True if the new status comes from a data source, in which case an editor's correction
	 * overrules it.
	 */
	bool is_load;
} RoundupChange;

/*
 * Changes the status of the items that each given round-up was split into. If `reached` is not
 * NULL, reached[i] is set to whether ids[i] had an item to change.
 */
bool roundups_change(Store *store, const char *const *ids, size_t count, RoundupChange change,
		     bool *reached, GError **error);

/*
 * The ids of the articles that a batch of loaded records takes down. Any of them may be a round-up
 * whose items must be taken down too. Initialise the struct with { 0 }.
 */
typedef struct {
	/* Maps the id of each article that is taken down to its status change, a RoundupChange. */
	GHashTable *statuses;
} Takedowns;

/*
 * Records whether an incoming article has a status that takes it down. The article must already
 * have been validated.
 */
void takedowns_note(Takedowns *takedowns, const Record *article);
/*
 * Takes down the items of each round-up that was recorded as taken down. Call this after the
 * loaded articles have been written.
 */
bool takedowns_pass_on(const Takedowns *takedowns, Store *store, GError **error);
void takedowns_clear(Takedowns *takedowns);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Takedowns, takedowns_clear)

typedef struct {
	/* The store in which existing items are looked up. It is never written to. */
	Store *store;
	bool only_changed; /* Skip items already stored from an identical source row. */
	/* A callback that receives each unsplit article and each item of a split round-up. */
	RecordFn on_article;
	/*
	 * A callback that receives a takedown record for each stored article that the new items
	 * replace.
	 */
	RecordFn on_withdrawal;
	/*
	 * A callback that receives each article whose id belongs to an unrelated one. The store's
	 * own check would come too late for a round-up, because its items have other ids and
	 * would take down whatever is stored under the round-up's id.
	 */
	RejectFn on_collision;
	void *data;
} RoundupSplitOptions;

/*
 * Passes a batch of clean articles to the callbacks in order. A round-up is passed as its items,
 * followed by takedowns of the stored records that those items supersede.
 */
bool roundups_split(const RoundupSplitOptions *options, const GPtrArray *articles, GError **error);
