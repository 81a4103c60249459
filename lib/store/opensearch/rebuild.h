/* What the cluster back end does for reindex. versions.h states the contract. */
#pragma once

#include "../versions.h"
#include "opensearch.h"

/* rebuild_history.c */

/* The position of one version. */
char *index_position(Cluster *cluster, const char *name, GError **error);
char *cluster_position(Backend *backend, const char *collection, GError **error);
bool cluster_written_since(Backend *backend, const char *collection, const char *position,
			   IdFn take, void *data, GError **error);
/* The ids of a version's documents that were written after a sequence number, or of all for -1. */
bool index_each_id(Cluster *cluster, Scroll where, int64_t after, IdFn take, void *data,
		   GError **error);

/* rebuild.c */

typedef struct {
	Build build;
	Index from, to;
	Index inlet;	/* `to`, but written through an alias that is this build's alone */
	char hold[320]; /* an alias of `from`, likewise */
	bool blocked, live;
} ClusterBuild;

/* rebuild_actions.c */

/* Each appends to the actions of one request. An alias that is removed or required must be there.
 */
void actions_add_alias(GString *actions, const Index *index, const char *alias);
void actions_remove_alias(GString *actions, const Index *index, const char *alias);
void actions_require_alias(GString *actions, const Index *index, const char *alias);
void actions_remove_index(GString *actions, const Index *index);

/* If an alias or index is not there, nothing is done and the build has lost. `lost` may be NULL. */
bool build_call(const ClusterBuild *build, const Call *call, bool *lost, GError **error);
/* The same for actions, which it frees. */
bool build_act(const ClusterBuild *build, GString *actions, bool *lost, GError **error);
/* After a failure to use the new version: a later build may have deleted it, and this has lost. */
bool build_failed(const ClusterBuild *build, GError **cause, GError **error);

/* rebuild_copy.c */

bool cluster_fill(Build *build, const Stored *records, size_t count, GError **error);
bool cluster_sweep(Build *build, GError **error);
/* How many more documents the new version has than the live one. */
bool cluster_surplus(const ClusterBuild *build, int64_t *surplus, GError **error);

extern const Versions cluster_versions;
