/* Removes purged articles from graphs that were built before the purge. */
#pragma once

#include "gaoku/store/store.h"

/* The folder in gaoku's home that caches the live release. It may be deleted at any time. */
#define GRAPH_CACHE_FOLDER "graph-cache"

typedef struct {
	/* The set of purged ids. Entities that only these articles mention are removed too. */
	GHashTable *articles;
	/*
	 * A callback that returns a new name for a vertex that survives a purge, or NULL.
	 * `event_id` is set if the vertex is an event.
	 */
	char *(*rename)(const char *name, const char *event_id, void *data);
	void *data;
} GraphErasure;

/*
 * Removes purged articles from each stored release of the graph, keeping its version number. A
 * release that is still being published is abandoned.
 */
bool graph_erase_from_versions(Store *store, const GraphErasure *erasure, GError **error);
/*
 * Removes purged articles from a folder's vertex.csv and edge.csv. Fails with EX_DATAERR if the
 * files are invalid.
 */
bool graph_erase_from_folder(const char *folder, const GraphErasure *erasure, GError **error);
/*
 * Removes a set of purged ids from the summaries that graph_update() keeps, along with whatever is
 * no longer in the store, since an earlier state of another article may hold the purged text. The
 * caller must hold the lock on staging/graph.
 */
bool graph_erase_from_summaries(Store *store, GHashTable *articles, GError **error);
