/*
 * This is the interface that a back end of the store implements. A back end knows nothing about
 * merging, `_version` or a collection's rules.
 */
#pragma once

#include "gaoku/store/counts.h"
#include "gaoku/store/schema.h"

/*
 * Raise STORE_FORMAT, and add a migration, when stored data changes its shape. Release 0.1.0 wrote
 * formats 1 and 2, of which only the second has an index of MEDIA_TEXT.
 */
enum { FIRST_FORMAT = 1, STORE_FORMAT = 3 };

/* A stored record, with the back end's token that identifies this state of the record. */
typedef struct {
	Record *record; /* The stored record, or NULL if no record has the requested id. */
	int64_t revision[7];
} StoredRecord;

/*
 * A compare-and-swap: the write happens only if the id is still in the state `old`, which may be
 * the state of having no record.
 */
typedef struct {
	const char *id;
	StoredRecord old;
	Record *next; /* The record to write, or NULL to erase the stored record. */
	/*
	 * Set to true if the write did not happen because another writer changed the record first.
	 */
	bool lost;
	/*
	 * If the back end cannot store this record, it sets this to a new string with the reason.
	 */
	char *refusal;
} RecordWrite;

/*
 * Receives a record from a scan. `needs_test` is true if the record may not match the query,
 * because the index could not decide or the record has changed since. Such a record is always
 * whole, and does not count towards the selection's limit. Set *stop to end the scan early.
 */
typedef bool (*ScanFn)(Record *record, bool needs_test, bool *stop, void *data, GError **error);

/* The callbacks that receive the records of a damaged collection. An unknown `id` is NULL. */
typedef struct {
	/* Receives the stored bytes, which may not be valid JSON, and the id that indexes them. */
	bool (*callback)(const char *id, Json bytes, void *data, GError **error);
	/* Receives a description of each part of the collection that cannot be read. */
	void (*report)(const char *id, const char *problem, void *data);
	void *data;
} SalvageSink;

/* The arguments of Backend.get: the ids to read, and a slot for each record. */
typedef struct {
	const char *const *ids;
	size_t count;
	StoredRecord *found;
} Lookup;

typedef struct Backend Backend;
typedef struct VersionOps VersionOps;

struct Backend {
	bool (*get)(Backend *backend, const char *collection, const char *const *ids, size_t count,
		    StoredRecord *found, GError **error);
	/*
	 * Sets each of `digests` to the new digest of a stored article, or leaves it NULL; see
	 * article_digest.h. This member is NULL if the back end keeps no digests.
	 */
	bool (*get_digests)(Backend *backend, const char *const *ids, size_t count,
			    GBytes **digests, GError **error);
	/* Writes records with distinct ids. On return they are durable and visible to `get`. */
	bool (*write)(Backend *backend, const char *collection, RecordWrite *writes, size_t count,
		      GError **error);
	/* Makes written records searchable, and does work that writes put off. It may be NULL. */
	bool (*publish)(Backend *backend, const char *collection, GError **error);
	bool (*scan)(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		     GError **error);
	/*
	 * Adds to `counts` the hits that the index can decide and group. Passes every other
	 * candidate to the callback, as `scan` does.
	 */
	bool (*count)(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		      void *data, GError **error);
	char *(*change_mark)(Backend *backend, const char *collection, GError **error);
	/* Returns the collections' names as a new sorted array of new strings. */
	GPtrArray *(*collections)(Backend *backend, GError **error);
	/* Brings what an earlier release stored to STORE_FORMAT. This member may be NULL. */
	bool (*upgrade)(Backend *backend, GError **error);
	/* Rewrites the files without erased data. This member is NULL if a server does that. */
	bool (*compact)(Backend *backend, GError **error);
	/* While `on` is true, reads see one snapshot, as far as the back end supports that. */
	bool (*freeze)(Backend *backend, bool on, GError **error);
	bool (*check)(Backend *backend, ProblemFn report, void *data, GError **error);
	/* Passes every readable record to the sink, in order of id unless there is damage. */
	bool (*salvage)(Backend *backend, const char *collection, const SalvageSink *to,
			GError **error);
	void (*free)(Backend *backend);
	/*
	 * Set this before the first call to the back end, to let it open a database file that is
	 * truncated.
	 */
	bool allows_truncated_file;
	size_t writers; /* how many other threads may call `write` while the store is in use */
	const VersionOps *versions; /* the calls for rebuilding an index; see index_versions.h */
};

Backend *sqlite_backend_new(const char *path);
/* Returns the OpenSearch back end that the settings describe. */
Backend *cluster_backend_new(GError **error);

typedef struct Journal Journal;

struct Store {
	Backend *backend;
	/* True if the store may access the collection of passwords; see password_store.h. */
	bool unlocked;
	/*
	 * The journal that records edits while a command is changing the store, or else NULL; see
	 * journal.h.
	 */
	Journal *journal;
};

/* Fails with EX_NOPERM for the collection of passwords, unless the store is unlocked. */
bool store_check_unlocked(const Store *store, const char *collection, GError **error);

/* An EditBatch runs store_edit() in three steps, so that another thread can do the slow write. */
typedef struct EditBatch EditBatch;

/* Reads the records and applies the edit callback. `edits` must outlive the batch. */
EditBatch *edit_batch_begin(Store *store, const Edits *edits, GError **error);
void edit_batch_write(EditBatch *batch);
/* Reports the result of the write, and repeats each edit that lost to another writer. */
bool edit_batch_finish(EditBatch *batch, GError **error);
void edit_batch_free(EditBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EditBatch, edit_batch_free)
