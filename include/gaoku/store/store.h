/*
 * The store keeps named collections of records, each with an `id`, on the configured back end.
 *
 * Every write is a compare-and-swap, so any number of programs may work at once and none holds a
 * lock while it waits for input or output. Reading creates nothing: a collection that was never
 * written to is empty. One thread at a time may use a store.
 */
#pragma once

#include "gaoku/store/query.h"

#define ARTICLES "articles"
#define EVENTS "events"
#define STORIES "stories"
#define STORY_DAYS "story-days"
#define STORY_DECISIONS "story-decisions"
#define WORDS "words"
#define FEEDBACK "feedback"
#define ANALYSES "analyses"
#define JOBS "jobs"
#define RUNS "runs"
#define LEFTOVERS "leftovers"
#define CHECKPOINTS "checkpoints"
#define SYSTEM_CONFIG "system_config"
#define RELEASE_PARTS "release_parts"
#define WIKI_CACHE "wiki-cache"
#define EMBEDDINGS "embeddings"
#define FLOW_RUNS "flow-runs"
#define FLOW_PARTS "flow-parts"
#define FLOW_FUNCTIONS "flow-functions"
#define TASKS "tasks"
#define FAQ_APPS "faq-apps"
#define ACCOUNTS "accounts"
#define PASSWORDS "passwords"
#define AUDIT "audit"
#define CARTS "carts"
#define SAVED_SEARCHES "saved-searches"
#define JOURNAL_CHANGES "journal-changes"
#define JOURNAL_ENTRIES "journal-entries"

enum { MAX_ID_BYTES = 512 };

typedef struct Store Store;
typedef struct Counts Counts;

Store *store_open(GError **error);
void store_free(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_free)

/* Fails with EX_USAGE unless a collection's name has only lower-case letters, digits, - and _. */
bool store_check_name(const char *collection, GError **error);
/* Returns true if gaoku itself uses a collection of this name. */
bool store_is_own(const char *collection);
/*
 * Returns true for a collection with a journal and tombstones: articles, events, decisions on
 * stories, or a user's own.
 */
bool store_keeps_history(const char *collection);
/* Returns a record's id. Fails with EX_DATAERR if the id is missing or cannot be stored. */
const char *store_require_id(const Record *record, GError **error);
/* Returns the field that a collection's time queries and time ordering use. */
const char *store_time_field(const char *collection);

/* Returns the records with the given ids, in that order, with NULL for each missing record. */
GPtrArray *store_get(Store *store, const char *collection, const char *const *ids, size_t count,
		     GError **error);
/* Reads one record. *record is NULL if no record has the id. */
bool store_get_one(Store *store, const char *collection, const char *id, Record **record,
		   GError **error);

/*
 * The orders in which records can be read. ORDER_ANY has no name in order_names. It is the cheapest
 * order on a cluster, but the read then fails if a node is lost.
 */
typedef enum { ORDER_NEWEST, ORDER_OLDEST, ORDER_ID, ORDER_RELEVANCE, ORDER_ANY } Order;
extern const char *const order_names[];

/* A Selection says which records to read. Undated records sort as oldest; ties sort by id. */
typedef struct {
	const char *collection;
	const Query *query; /* The query that selects the records, or NULL to select all. */
	Order order;
	size_t limit; /* The maximum number of records to read, or 0 for no limit. */
	/* If set, records may come with only their id and this field, which is faster. */
	const char *only_field;
	/* If true, the tombstones that purged records leave are selected too; see tombstones.h. */
	bool with_tombstones;
	/* If true, each record that is read in ORDER_RELEVANCE gets its score in SCORE_FIELD. */
	bool with_scores;
} Selection;

/* A search adds these fields and MEDIA_HITS to its hits. The store does not keep them. */
#define SCORE_FIELD "_score"
#define PASSAGES_FIELD "_passages"
#define COPIES_FIELD "_copies"

void record_set_score(Record *record, double score);
void record_remove_search_fields(Record *record);

/* Passes the selected records to the callback, which may use the store. Reads a page at a time. */
bool store_each(Store *store, const Selection *selection, RecordFn callback, void *data,
		GError **error);
/* Returns all the selected records at once. Use it only for selections known to be small. */
GPtrArray *store_select(Store *store, const Selection *selection, GError **error);
bool store_count(Store *store, const char *collection, const Query *query, size_t *count,
		 GError **error);

/* Brings what an earlier release stored to the present format. A search or a write does so too. */
bool store_upgrade(Store *store, GError **error);

/* Returns a new sorted array of the names of all collections. */
GPtrArray *store_collections(Store *store, GError **error);

/* Returns a new string that changes with every write to the collection; "" before any write. */
char *store_change_mark(Store *store, const char *collection, GError **error);

typedef enum {
	CHANGE_NONE,
	CHANGE_CREATED,
	CHANGE_UPDATED,
	CHANGE_ERASED,
} Change;

/*
 * Computes a record's next state. *record is a copy of the stored record, or NULL if there is none.
 * Change it, replace it, or clear it to erase it. If another writer gets in first, the callback is
 * called again for the same index, so its side effects must be safe to repeat.
 */
typedef bool (*EditFn)(Record **record, size_t index, void *data, GError **error);

typedef struct {
	const char *collection;
	/*
	 * The ids of the records to edit. If an id is repeated, each edit sees the result of the
	 * earlier ones.
	 */
	const char *const *ids;
	size_t count;
	EditFn edit;
	void *data;
	bool verbatim; /* leave createTime, updateTime and _version as the edit gave them */
	/*
	 * An optional array that receives the outcome of each record's edit. A repeated id's
	 * outcome is at its first position.
	 */
	Change *changes;
	/*
	 * This optional array starts as NULLs, and receives a new string with the reason for each
	 * record that the back end refuses. Without the array, a refusal fails the call.
	 */
	char **refusals;
	/*
	 * If true, the index is not refreshed after writing. That is faster, but searches may miss
	 * the writes until store_refresh().
	 */
	bool skips_refresh;
	/*
	 * If true, the edit callback also sees the tombstones of purged records, and may replace
	 * even one that blocks writes to its id.
	 */
	bool with_tombstones;
	/*
	 * An optional array of flags, each set if the record was not written because its id had
	 * been purged.
	 */
	bool *purged;
} Edits;

/* Edits the records and writes those that changed, with new timestamps and `_version`. */
bool store_edit(Store *store, const Edits *edits, GError **error);
/* Edits the record with one id, as store_edit() does. */
bool store_edit_one(Store *store, const char *collection, const char *id, EditFn edit, void *data,
		    GError **error);

/* Makes everything that was written to the collection searchable. */
bool store_refresh(Store *store, const char *collection, GError **error);

/* This EditFn erases the record. */
bool edit_erase(Record **record, size_t index, void *data, GError **error);
/* This EditFn replaces each record by the one at its index in a GPtrArray of records. */
bool edit_replace(Record **record, size_t index, void *records, GError **error);

/* Copies createTime, updateTime and _version from `old`, which may be NULL, to `next`. */
void record_keep_stamps(Record *next, const Record *old);
/* Returns true for a field that the store sets itself: createTime, updateTime or _version. */
bool store_field_is_stamp(const char *field);
void record_remove_stamps(Record *record);

typedef void (*ProblemFn)(const char *collection, const char *id, const char *problem, void *data);

/* Looks for damage in the back end, its indexes and the records. A reported `id` may be NULL. */
bool store_check(Store *store, ProblemFn report, void *data, size_t *checked, GError **error);
