/*
 * This file rebuilds the indexes that have the format of an earlier release. Only a cluster has
 * such indexes, since SQLite upgrades its whole file before it searches or writes.
 */
#include "reindex_private.h"

/* Returns a collection's index versions in one state that are outdated, as a new array. */
static GArray *outdated_versions(Backend *backend, const char *collection, VersionState state,
				 GError **error)
{
	GArray *versions = backend->versions->list(backend, collection, error);

	for (size_t i = versions ? versions->len : 0; i-- > 0;) {
		const IndexVersion *version = &g_array_index(versions, IndexVersion, i);

		if (version->state != state || !version->is_outdated)
			g_array_remove_index(versions, i);
	}
	return versions;
}

static bool upgrade_collection(Reindex *run, const char *collection, GError **error)
{
	Backend *backend = run->store->backend;
	g_autoptr(GArray) live = outdated_versions(backend, collection, VERSION_LIVE, error);
	g_autofree char *position = NULL;

	if (!live)
		return false;
	if (live->len) {
		g_message("upgrading the index of \"%s\" to format %d", collection, STORE_FORMAT);
		if (!rebuild_index(run, collection, NULL, &position, error))
			return false;
	}

	g_autoptr(GArray) old = outdated_versions(backend, collection, VERSION_OLD, error);

	if (!old)
		return false;
	EACH(IndexVersion, version, old)
		if (!index_version_require_drop(backend, collection, version, error))
			return false;
	return true;
}

/* Returns the collections whose indexes may be outdated, as a new array. */
static GPtrArray *candidates(Backend *backend, GError **error)
{
	return backend->upgrade ? g_ptr_array_new() : index_rebuilt_collections(backend, error);
}

bool reindex_upgrade(Reindex *run, GError **error)
{
	g_autoptr(GPtrArray) names = candidates(run->store->backend, error);

	for (size_t i = 0; names && i < names->len; i++)
		if (!upgrade_collection(run, names->pdata[i], error))
			return false;
	return names;
}

bool reindex_needs_upgrade(Store *store)
{
	g_autoptr(GPtrArray) names = candidates(store->backend, NULL);

	for (size_t i = 0; names && i < names->len; i++) {
		g_autoptr(GArray) live =
			outdated_versions(store->backend, names->pdata[i], VERSION_LIVE, NULL);

		if (live && live->len)
			return true;
	}
	return false;
}
