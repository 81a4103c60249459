/* Reassembles round-ups from their stored stories. */
#include "gaoku/ingest/roundups.h"

/*
 * Rebuilds a round-up from the stories it was split into. The new record has the round-up's title,
 * the content of all its current stories, and the other fields of the first of them. Returns NULL
 * if there is no current story.
 */
static Record *reassemble(const GPtrArray *stories)
{
	g_autoptr(GString) content = g_string_new(NULL);
	const Record *first = NULL;

	for (size_t i = 0; i < stories->len; i++) {
		const Record *story = stories->pdata[i];

		if (!article_has_text(story) || record_is_true(story, SUPERSEDED))
			continue;
		first = first ?: story;
		g_string_append_printf(content, "%s\n%s\n", record_text_or_empty(story, "title"),
				       record_text_or_empty(story, "content"));
	}
	if (!first)
		return NULL;

	Record *roundup = record_copy(first);

	record_set_text(roundup, "title", record_text(first, PARENT_TITLE));
	record_set_text(roundup, "content", content->str);
	return roundup;
}

Record *roundup_as_stored(const Record *whole, const GPtrArray *stories)
{
	Record *roundup = !whole || record_is_true(whole, SUPERSEDED) ? reassemble(stories) : NULL;

	return roundup || !whole ? roundup : record_copy(whole);
}

bool roundups_reassemble(Store *store, const char *const *ids, GPtrArray *found, GError **error)
{
	g_autoptr(GPtrArray) story_lists = roundups_stored_stories(store, ids, found->len, error);

	for (size_t i = 0; story_lists && i < found->len; i++) {
		Record *roundup = roundup_as_stored(found->pdata[i], story_lists->pdata[i]);

		record_unref(found->pdata[i]);
		found->pdata[i] = roundup;
	}
	return story_lists;
}
