/* Reassembles round-ups from their stored items. */
#include "gaoku/ingest/roundups.h"

/*
 * Rebuilds a round-up from the items it was split into. The new record has the round-up's title,
 * the content of all its current items, and the other fields of the first of them. Returns NULL
 * if there is no current item.
 */
static Record *reassemble(const GPtrArray *items)
{
	g_autoptr(GString) content = g_string_new(NULL);
	const Record *first = NULL;

	for (size_t i = 0; i < items->len; i++) {
		const Record *item = items->pdata[i];

		if (!article_has_text(item) || record_is_true(item, SUPERSEDED))
			continue;
		first = first ?: item;
		g_string_append_printf(content, "%s\n%s\n", record_text_or_empty(item, "title"),
				       record_text_or_empty(item, "content"));
	}
	if (!first)
		return NULL;

	Record *roundup = record_copy(first);

	record_set_text(roundup, "title", record_text(first, PARENT_TITLE));
	record_set_text(roundup, "content", content->str);
	return roundup;
}

Record *roundup_as_stored(const Record *whole, const GPtrArray *items)
{
	Record *roundup = !whole || record_is_true(whole, SUPERSEDED) ? reassemble(items) : NULL;

	return roundup || !whole ? roundup : record_copy(whole);
}

bool roundups_reassemble(Store *store, const char *const *ids, GPtrArray *found, GError **error)
{
	g_autoptr(GPtrArray) item_lists = roundups_stored_items(store, ids, found->len, error);

	for (size_t i = 0; item_lists && i < found->len; i++) {
		Record *roundup = roundup_as_stored(found->pdata[i], item_lists->pdata[i]);

		record_unref(found->pdata[i]);
		found->pdata[i] = roundup;
	}
	return item_lists;
}
