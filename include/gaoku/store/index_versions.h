/*
 * This is the interface that a back end offers to reindex. It lists recently written records, and
 * builds a new version of a collection's index beside the live one.
 */
#pragma once

#include "gaoku/store/backend.h"

/* An index version passes through these states in order, unless it is dropped unfinished. */
typedef enum { VERSION_UNFINISHED, VERSION_LIVE, VERSION_OLD } VersionState;

typedef struct {
	int number;
	VersionState state;
	char name[256];	  /* the name of the index or table */
	bool is_outdated; /* True if it has an earlier release's format, which a rebuild replaces.
			   */
} IndexVersion;

typedef bool (*IdFn)(const char *id, void *data, GError **error);

/* An index version that is being built. A back end embeds this struct at the start of its own. */
typedef struct {
	Backend *backend;
	const char *collection;
} IndexBuild;

struct VersionOps {
	/* True if an index version holds a copy of each record, and not just an index of it. */
	bool copies_records;

	/*
	 * Returns a new string that identifies the current position in a collection's history of
	 * writes, and makes the writes so far searchable. The string is "" if the collection does
	 * not exist.
	 */
	char *(*position)(Backend *backend, const char *collection, GError **error);
	/*
	 * Passes the id of each record written after `position` to the callback, which may use the
	 * store. A position that is NULL, or from another store or copy, selects every record.
	 */
	bool (*written_since)(Backend *backend, const char *collection, const char *position,
			      IdFn callback, void *data, GError **error);

	/* Returns a new array of IndexVersion, sorted by number. */
	GArray *(*list)(Backend *backend, const char *collection, GError **error);
	/* Drops an old index version, unless a search is still reading it. */
	bool (*drop)(Backend *backend, const char *collection, const IndexVersion *version,
		     bool *in_use, GError **error);

	/*
	 * Starts an empty index version, and cancels any earlier build, whether dead or only slow.
	 * The earlier build's version is dropped, its write block is lifted, and its further calls
	 * fail with build_lost().
	 */
	IndexBuild *(*begin)(Backend *backend, const char *collection, GError **error);
	/*
	 * Adds records to the index that is being built. A record that has been changed or erased
	 * since it was read may be left out.
	 */
	bool (*fill)(IndexBuild *build, const StoredRecord *records, size_t count, GError **error);
	/*
	 * Removes erased records from the new index. The result is exact if writes are blocked and
	 * every other record has been added.
	 */
	bool (*sweep)(IndexBuild *build, GError **error);
	/* Waits for writes in progress, and blocks further writes. Reading continues. */
	bool (*block)(IndexBuild *build, GError **error);
	/*
	 * Switches atomically to the new index and unblocks writers. If the index holds its own
	 * copy of the records, *position is set to the point from which later writes to it are
	 * tracked.
	 */
	bool (*go_live)(IndexBuild *build, char **position, GError **error);
	/* Frees the build. A build that did not go live is undone as far as possible. */
	void (*end)(IndexBuild *build);
};

/* Returns a new array of the collections with text: the articles, the events and users' own. */
GPtrArray *index_rebuilt_collections(Backend *backend, GError **error);
/* Drops an old index version, trying twice a second while *in_use says a search is reading it. */
bool index_version_drop(Backend *backend, const char *collection, const IndexVersion *version,
			int max_tries, bool *in_use, GError **error);
/* Drops an old index version, and fails if a search is still reading it after a minute. */
bool index_version_require_drop(Backend *backend, const char *collection,
				const IndexVersion *version, GError **error);

static inline bool build_lost(const IndexBuild *build, GError **error)
{
	return fail(error, EX_TEMPFAIL,
		    "the rebuild of \"%s\" was cancelled by another rebuild or a blocked writer",
		    build->collection);
}

static inline int version_compare(const void *a, const void *b)
{
	return ((const IndexVersion *)a)->number - ((const IndexVersion *)b)->number;
}
