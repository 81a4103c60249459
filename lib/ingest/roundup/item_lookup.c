/* Finds a round-up's items in the store by their ids. */
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/tombstones.h"

enum {
	/*
	 * A round-up's numbered items are fetched from the store this many at a time. The search
	 * ends at a gap of half this many missing numbers.
	 */
	ITEMS_PER_LOOKUP = 16,
	/*
	 * The first lookup for an id asks for only this many items, because most ids do not
	 * belong to round-ups.
	 */
	ITEMS_PER_PROBE = 3,
	MAX_SUFFIX_BYTES = 8,
};

char *roundup_item_id(const char *parent_id, size_t number)
{
	g_autofree char *hash =
		strlen(parent_id) > MAX_ID_BYTES - MAX_SUFFIX_BYTES
			? g_compute_checksum_for_string(G_CHECKSUM_MD5, parent_id, -1)
			: NULL;

	return g_strdup_printf("%s~%zu", hash ?: parent_id, number);
}

/* Fetches the articles or tombstones with the given ids, and frees the array of ids. */
static GPtrArray *get_articles(Store *store, GPtrArray *ids, GError **error)
{
	GPtrArray *found = store_get_with_tombstones(
		store, ARTICLES, (const char *const *)ids->pdata, ids->len, error);

	g_ptr_array_unref(ids);
	return found;
}

GPtrArray *roundup_stored_items(Store *store, const char *parent_id, GError **error)
{
	g_autoptr(GPtrArray) items = record_array_new();

	for (size_t asked = 0; items->len + ITEMS_PER_LOOKUP / 2 > asked;
	     asked += ITEMS_PER_LOOKUP) {
		GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);

		for (size_t i = 1; i <= ITEMS_PER_LOOKUP; i++)
			g_ptr_array_add(ids, roundup_item_id(parent_id, asked + i));

		g_autoptr(GPtrArray) found = get_articles(store, ids, error);

		if (!found)
			return NULL;
		for (size_t i = 0; i < ITEMS_PER_LOOKUP; i++) {
			if (!record_is(found->pdata[i], PARENT_ID, parent_id) &&
			    !record_is_tombstone(found->pdata[i]))
				continue;
			g_ptr_array_set_size(items, asked + i);
			g_ptr_array_add(items, g_steal_pointer(&found->pdata[i]));
		}
	}
	return g_steal_pointer(&items);
}

GPtrArray *roundups_stored_items(Store *store, const char *const *ids, size_t count, GError **error)
{
	g_autoptr(GPtrArray) item_lists =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	GPtrArray *probes = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < count * ITEMS_PER_PROBE; i++)
		g_ptr_array_add(probes,
				roundup_item_id(ids[i / ITEMS_PER_PROBE], i % ITEMS_PER_PROBE + 1));

	g_autoptr(GPtrArray) found = get_articles(store, probes, error);

	for (size_t i = 0; found && i < count; i++) {
		bool is_split = false;

		for (size_t j = 0; j < ITEMS_PER_PROBE; j++)
			is_split |= found->pdata[i * ITEMS_PER_PROBE + j] != NULL;

		GPtrArray *items =
			is_split ? roundup_stored_items(store, ids[i], error) : record_array_new();

		if (!items)
			return NULL;
		g_ptr_array_add(item_lists, items);
	}
	return found ? g_steal_pointer(&item_lists) : NULL;
}
