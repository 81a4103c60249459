/* This file lists the versions of the indexes, and drops the old ones. */
#include "reindex_private.h"

/*
 * This many tries at dropping an old index version give the searches that still use it ten seconds
 * to finish.
 */
enum { MAX_DROP_TRIES = 21 };

/* Drops an index version if it is old and `prunes` is set, and describes it in a record. */
static Record *visit(const Reindex *run, bool prunes, const char *collection,
		     const IndexVersion *version, GError **error)
{
	static const char *const states[] = { "unfinished", "live", "old" };
	bool is_pruned = prunes && version->state == VERSION_OLD;
	const char *state = is_pruned ? "pruned" : states[version->state];
	bool in_use = false;

	if (is_pruned && !run->dry_run &&
	    !index_version_drop(run->store->backend, collection, version, MAX_DROP_TRIES, &in_use,
				error))
		return NULL;

	Record *row = record_new();

	record_set_text(row, "collection", collection);
	record_set_int(row, "version", version->number);
	record_set_text(row, "state", in_use ? "in use" : state);
	record_set_text(row, "index", version->name);
	return row;
}

bool reindex_each_version(const Reindex *run, bool prunes, RecordFn callback, void *data,
			  GError **error)
{
	Backend *backend = run->store->backend;
	g_autoptr(GPtrArray) names = index_rebuilt_collections(backend, error);

	for (size_t at = 0; names && at < names->len; at++) {
		const char *name = names->pdata[at];
		g_autoptr(GArray) all = backend->versions->list(backend, name, error);

		if (!all)
			return false;
		for (size_t i = 0; i < all->len; i++) {
			g_autoptr(Record) row = visit(run, prunes, name,
						      &g_array_index(all, IndexVersion, i), error);

			if (!row || !callback(row, data, error))
				return false;
		}
	}
	return names;
}
