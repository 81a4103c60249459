/*
 * This header is shared by the files of the OpenSearch back end, which uses only calls that
 * Elasticsearch documents too. Under the prefix "gaoku_", the articles have these names:
 *
 * gaoku_material_storage is the alias of the live version, which reads go through.
 * gaoku_material_storage_v1 is a version: an index with gaoku's mark in its mapping's _meta.
 * gaoku_material_storage_v1.write is an alias of that version alone, which writes go through.
 *
 * Every write requires its alias, so no write creates an index. A switch removes the old version's
 * write alias, so a compare-and-swap can only reach the index that its sequence number came from.
 *
 * A document holds its record verbatim and unindexed, as `record`, beside the searched fields.
 * filter_path and filters on _source would round the record's numbers, so they are never used on a
 * reply that contains a record.
 */
#pragma once

#include "gaoku/core/text.h"
#include "gaoku/net/http.h"
#include "gaoku/store/backend.h"

/* A connection to a cluster, which any thread may use. */
typedef struct {
	Backend backend;
	Http *http;
	GStrv urls;
	char *role;
	_Atomic unsigned node; /* the index in `urls` of the node to try first */
	const char *prefix;
	/* The Authorization header that is sent to the cluster when an API key is configured. */
	char *authorization;
	char *ca_file;
	/*
	 * The numbers of shards and replicas for a new index. If `replicas` is SIZE_MAX, the index
	 * gets one replica provided that there is a node for it.
	 */
	size_t shards, replicas;
	size_t retries;
	Time timeout;
	GMutex lock;	  /* This mutex guards the cache of live indexes, `live`. */
	GHashTable *live; /* caches each collection's live Index by name */
	/*
	 * The collections whose index must be refreshed before the next search. Writer threads
	 * never access this set.
	 */
	GHashTable *to_refresh;
} Cluster;

/*
 * Reads a cluster's connection settings without contacting it. `role` selects the settings that
 * hold the credentials; see foreign_new().
 */
bool cluster_configure(Cluster *cluster, const char *urls, const char *role, GError **error);
void cluster_unconfigure(Cluster *cluster);
/* Returns a credential's setting name as a new string, such as "store-user" for "user". */
char *cluster_setting_name(const Cluster *cluster, const char *name);

typedef struct {
	const char *method;
	const char *path; /* The request's URL path, which begins with a slash. */
	/* The request's body: JSON, the lines of a bulk request, or NULL for none. */
	const char *body;
	bool no_retry; /* do not retry, because that is unsafe or not worthwhile */
} Call;

/* A cluster's reply. Declare it as `g_auto(Reply) reply = { 0 }`; it may be reused across calls. */
typedef struct {
	HttpReply http;
	/* The reply's body as JSON. It is a missing value unless the body is a JSON object. */
	Json json;
	bool repeated; /* an earlier try may have taken effect */
} Reply;

void reply_clear(Reply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)

/*
 * Sends a request, and succeeds on a complete answer with status 2xx. No answer, an overloaded node
 * or a partial answer is retried, at the next node or after a pause, and finally fails with
 * EX_TEMPFAIL.
 */
bool cluster_call(Cluster *cluster, const Call *call, Reply *reply, GError **error);
/* Works like cluster_call(), with the path as a printf format. `reply` may be NULL. */
bool cluster_request(Cluster *cluster, Reply *reply, GError **error, const char *method,
		     const char *body, const char *path, ...) G_GNUC_PRINTF(6, 7);
/* Sleeps before a retry. The first retry has the number 0. */
void cluster_pause(size_t retry);

/* Returns true if a reply, or one of its items, has an `error` of the given type. */
bool failure_is(Json failure, const char *type);
/* Returns the type and the root cause of a reply's error, as a new string. */
char *failure_text(Json failure);

#define NO_SUCH_INDEX "index_not_found_exception"

/* Returns the exact number of hits that a search reply states, or -1 if it states none. */
int64_t reply_total(const Reply *reply);
/* Returns the highest `seq_no` statistic of this name among a shard's copies. */
int64_t shard_highest_sequence(Json copies, const char *name, int64_t fallback);

/* Returns the first value of a JSON list or object, or a missing value if it is empty. */
static inline Json json_first(Json container)
{
	JsonIter it = json_iter(container);

	return json_next(&it) ? it.value : (Json){ 0 };
}

/* Returns the value of a number within a reply, or `fallback` for any other value. */
static inline double reply_number(Json value, double fallback)
{
	return json_type(value) == JSON_NUMBER ? g_ascii_strtod(value.bytes, NULL) : fallback;
}

typedef struct {
	unsigned major, minor;
} ServerVersion;

typedef struct {
	enum { PRODUCT_UNKNOWN, PRODUCT_ELASTICSEARCH, PRODUCT_OPENSEARCH } kind;
	ServerVersion release;
	/*
	 * True for a serverless cluster, which is treated as the newest version whichever version
	 * it reports.
	 */
	bool serverless;
} ServerInfo;

/* The oldest server versions that a task works on. */
typedef struct {
	const char *task;
	ServerVersion elasticsearch, opensearch;
} Requirement;

/* Reads the server's product and version from the reply to GET /. */
ServerInfo server_info_parse(Json reply);
bool server_is_at_least(const ServerInfo *product, ServerVersion minimum);
/* Fails with EX_CONFIG if the server's version is known to be too old. */
bool server_check(const ServerInfo *product, const Requirement *needed, GError **error);
/* Asks the cluster its version and calls server_check(). Passes if the account may not ask. */
bool cluster_require(Cluster *cluster, const Requirement *needed, GError **error);
/* Adds the required server versions to an error as a hint, and returns false. */
bool requirement_hint(const Requirement *needed, GError **error);

typedef struct {
	char collection[128];
	char alias[224]; /* The alias through which the collection's live index is read. */
	/* The name of this version of the index, or "" if the collection does not exist. */
	char name[256];
	unsigned version;
	/* True if this is the index version in use, to which the collection's alias points. */
	bool live;
	bool writable; /* True if this index version has the alias that writes go through. */
	/* The format of the documents, which is older than index_format() until a rebuild. */
	int64_t format;
	const Schema *schema;
} Index;

/*
 * Returns the format of a collection's new indexes. The documents of a collection without text have
 * never changed.
 */
static inline int index_format(const Schema *schema)
{
	return schema->texts[0] ? STORE_FORMAT : FIRST_FORMAT;
}

/*
 * Returns true for an index of release 0.1.0 that has text. Its texts are only folded, and it has
 * neither words nor terms other than its keys.
 */
static inline bool index_is_outdated(const Index *index)
{
	return index->format < index_format(index->schema);
}

static inline bool index_has_media(const Index *index)
{
	return index->schema->is_article && index->format > FIRST_FORMAT;
}

/* Returns true if the index has a keyword field with the terms at a path. */
bool index_has_terms(const Index *index, const char *path);
/* Tells the user, once in a process, that an outdated index is slow until it is upgraded. */
void index_advise_upgrade(const Index *index);

/*
 * Returns an Index with the name and alias of one version of a collection's index, whether it
 * exists or not. For version 0 only the alias is filled in.
 */
Index index_named(const Cluster *cluster, const char *collection, unsigned version);
/*
 * Finds a collection's live index, using a cache. Fails for an index that gaoku did not create, or
 * that has a newer format. index_require() also creates a missing collection.
 */
bool index_find(Cluster *cluster, const char *collection, Index *index, GError **error);
bool index_require(Cluster *cluster, const char *collection, Index *index, GError **error);
/* Clears the cached live index, so that the next index_find() asks the cluster again. */
void index_forget(Cluster *cluster, const char *collection);
/* Returns a new array of Index, sorted by version, of all that gaoku created for the collection. */
GArray *index_versions(Cluster *cluster, const char *collection, GError **error);

/* Makes everything that was written to an index searchable. */
bool index_refresh(Cluster *cluster, const char *name, GError **error);

#define WRITE_ALIAS "%s.write"

/*
 * Creates an index version with its write alias, and with the collection's alias if index->live is
 * set. If the name is already in use, sets *taken and succeeds.
 */
bool index_create(Cluster *cluster, const Index *index, bool *taken, GError **error);

/* The match_key() of a text field is indexed with this suffix after the field's name. */
#define TEXT_SUFFIX "Smart"
/* The field with this suffix has the same text, with WORD_SEPARATOR at each word boundary. */
#define WORDS_SUFFIX "Words"
#define WORD_SEPARATOR '\t'
/*
 * This keyword field lists what only the record can answer for: the paths that have a value which
 * is not a term, and the text fields whose words are not indexed.
 */
#define UNINDEXED "unindexed"

/* Returns true if records store the words of a text field, so that an index can have them too. */
static inline bool field_has_words(const char *field)
{
	return text_choice(text_field_names, field) >= 0;
}

/* This is the `sortTime` of an undated record. It precedes any time, and is exact as a double. */
#define UNDATED (-((int64_t)1 << 52))

enum { MAX_WRITE_IDS = 4 };

/*
 * Identifies one state of an OpenSearch document, for compare-and-swap. It is kept in
 * StoredRecord.revision.
 */
typedef struct {
	int64_t sequence, term;
	uint64_t index; /* a hash of the index's name */
	/* The random ids of the document's latest writes, newest first. Unused slots are zero. */
	int64_t writes[MAX_WRITE_IDS];
} Revision;

/* Returns the Revision that a stored record was read with. */
Revision revision_of(const StoredRecord *stored);

/*
 * Appends a record's document. `quoted` stores the record as a string, which any cluster accepts.
 */
void document_append(GString *out, const Index *index, const Record *record,
		     const int64_t writes[MAX_WRITE_IDS], bool quoted);
/* These functions read the record or the revision from a search hit or an item of _mget. */
Record *document_record(Json hit, GError **error);
Revision document_revision(Json hit);

#define SEARCH_PATH "/%s/_search?allow_partial_search_results=false"

enum { PAGE_HITS = 1000 };

typedef struct {
	const char *index; /* the name of an index or an alias */
	/*
	 * The members of the search request's JSON body, without the enclosing braces and without
	 * `size`.
	 */
	const char *body;
	size_t limit; /* The maximum number of hits to read, or 0 for no limit. */
	/* True if the sort ends with the id and has no score, so a lost scroll can be resumed. */
	bool resumable;
	const char *shard; /* the number of the only shard to search, or NULL */
	/* The cluster may be older than Elasticsearch 6.3, so send no parameter that came later. */
	bool any_release;
} Scroll;

/* Receives a search hit, which is valid only during the call. Set *stop to end the search early. */
typedef bool (*HitFn)(Json hit, bool *stop, void *data, GError **error);

/* Passes every hit to the callback, or fails. The next page is fetched in the background. */
bool cluster_scroll(Cluster *cluster, const Scroll *scroll, HitFn callback, void *data,
		    GError **error);

typedef enum {
	BULK_PENDING,
	BULK_DONE,
	BULK_CONFLICT, /* the document is not in the state expected, or is not there to delete */
	BULK_REFUSED,  /* the document is too large, or does not fit the mapping */
	/* The write missed its index, because that version of the index was replaced or deleted. */
	BULK_MISSED,
} BulkOutcome;

typedef struct {
	/*
	 * The item's lines in a bulk request: the action and any document, each ending in a line
	 * break.
	 */
	GString *lines;
	BulkOutcome outcome;
	char *cause;   /* why the item was refused */
	bool repeated; /* an earlier try may have taken effect */
} BulkItem;

/* Returns a new array of BulkItem, which frees the items' strings. */
GArray *bulk_items_new(void);
/*
 * Sends the pending items in requests of limited size, until each has an outcome. Retries temporary
 * failures, and waits for a write block to end. The actions must name no index. The index is not
 * refreshed.
 */
bool cluster_bulk(Cluster *cluster, const Index *index, GArray *items, GError **error);

#define BULK_FILTER "filter_path=items.*.status,items.*.error"

/* One round of bulk requests, for a caller that must rebuild its items before each retry. */
typedef struct {
	Cluster *cluster;
	const char *index; /* the index's name, for messages */
	const char *path;
	bool no_retry; /* do not retry the request */
	/*
	 * The error that left a bulk item to be retried, unless the cause was a write block. The
	 * caller frees it.
	 */
	GError *retry_cause;
	bool blocked;
} BulkRound;

/*
 * Sends, in a single attempt, each bulk item that is still pending and whose request lines have
 * been built.
 */
bool bulk_send(BulkRound *bulk, GArray *items, GError **error);
/* Writes one bulk item's document with a request of its own, and sets the item's outcome. */
bool bulk_send_alone(BulkRound *bulk, BulkItem *item, const Call *call, GError **error);

/*
 * The state with which a blocked writer watches the aliases of running index rebuilds, to detect a
 * rebuild that has died. Zero it before use, and free `holds` afterwards.
 */
typedef struct {
	char *holds;
	/* When the watched aliases of index rebuilds last changed, on the monotonic clock. */
	int64_t since;
} BlockWatch;

/* Lifts a write block once the rebuild that set it seems dead. Call it while writes are blocked. */
bool block_watch(BlockWatch *watch, Cluster *cluster, const Index *live, GError **error);

/* These functions implement the Backend interface. */

bool cluster_get(Backend *backend, const char *collection, const char *const *ids, size_t count,
		 StoredRecord *found, GError **error);
bool cluster_write(Backend *backend, const char *collection, RecordWrite *writes, size_t count,
		   GError **error);
bool cluster_publish(Backend *backend, const char *collection, GError **error);
bool cluster_scan(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		  GError **error);
bool cluster_count(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		   void *data, GError **error);
char *cluster_change_mark(Backend *backend, const char *collection, GError **error);
GPtrArray *cluster_collections(Backend *backend, GError **error);
bool cluster_check(Backend *backend, ProblemFn report, void *data, GError **error);
bool cluster_salvage(Backend *backend, const char *collection, const SalvageSink *to,
		     GError **error);
