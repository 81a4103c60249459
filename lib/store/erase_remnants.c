/*
 * This file removes what erased records leave behind in the back end: old indexes and free space.
 */
#include "gaoku/store/index_versions.h"
#include "gaoku/store/tombstones.h"

enum { MAX_DROP_TRIES = 120, DROP_PAUSE_US = G_USEC_PER_SEC / 2 };

GPtrArray *index_rebuilt_collections(Backend *backend, GError **error)
{
	GPtrArray *names = backend->collections(backend, error);

	if (!names)
		return NULL;
	for (size_t i = names->len; i-- > 0;)
		if (store_is_own(names->pdata[i]))
			g_ptr_array_remove_index(names, i);
	g_ptr_array_insert(names, 0, g_strdup(EVENTS));
	g_ptr_array_insert(names, 0, g_strdup(ARTICLES));
	return names;
}

bool index_version_drop(Backend *backend, const char *collection, const IndexVersion *version,
			int max_tries, bool *in_use, GError **error)
{
	*in_use = true;
	for (int tries = 0; *in_use && tries < max_tries; tries++) {
		g_usleep(tries ? DROP_PAUSE_US : 0);
		if (!backend->versions->drop(backend, collection, version, in_use, error))
			return false;
	}
	return true;
}

bool index_version_require_drop(Backend *backend, const char *collection,
				const IndexVersion *version, GError **error)
{
	bool in_use;

	if (!index_version_drop(backend, collection, version, MAX_DROP_TRIES, &in_use, error))
		return false;
	if (!in_use)
		return true;
	return fail(error, EX_TEMPFAIL,
		    "could not drop the old index \"%s\": a search is reading it", version->name);
}

/*
 * Drops the replaced versions of an index, which still hold erased text. Versions still being built
 * are left alone, since erasures are applied to them too.
 */
static bool drop_old_versions(Backend *backend, const char *collection, GError **error)
{
	g_autoptr(GArray) versions = backend->versions->list(backend, collection, error);

	for (size_t i = 0; versions && i < versions->len; i++) {
		const IndexVersion *version = &g_array_index(versions, IndexVersion, i);

		if (version->state == VERSION_OLD &&
		    !index_version_require_drop(backend, collection, version, error))
			return false;
	}
	return versions;
}

bool store_erase_remnants(Store *store, GError **error)
{
	Backend *backend = store->backend;
	g_autoptr(GPtrArray) names = index_rebuilt_collections(backend, error);

	for (size_t i = 0; names && i < names->len; i++)
		if (!drop_old_versions(backend, names->pdata[i], error))
			return false;
	return names && (!backend->compact || backend->compact(backend, error));
}
