/* Stores editors' decisions on stories. The caller runs these functions as a journalled change. */
#include "gaoku/search/search.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/journal.h"
#include "reader.h"

static bool set_fields(Record **decisions, G_GNUC_UNUSED size_t index, void *fields,
		       G_GNUC_UNUSED GError **error)
{
	if (*decisions)
		record_copy_fields(*decisions, fields);
	return true;
}

/*
 * Edits a story's decisions. The journal has no entry for a new record, so an empty one is stored
 * first, and undoing the change returns to that.
 */
static bool decide(StoryReader *reader, const char *id, EditFn edit, void *data, GError **error)
{
	g_autoptr(Record) empty = record_new();

	if (journal_is_dry_run(reader->store)) {
		journal_counts(reader->store)->others++;
		return true;
	}
	record_set_text(empty, "id", id);
	return store_create_one(reader->store, STORY_DECISIONS, empty, NULL, error) &&
	       store_edit_one(reader->store, STORY_DECISIONS, id, edit, data, error) &&
	       reader_load_decisions(reader, error);
}

static bool decide_text(StoryReader *reader, const char *id, const char *field, const char *text,
			GError **error)
{
	g_autoptr(Record) fields = record_new();

	record_set_text(fields, field, text);
	return decide(reader, id, set_fields, fields, error);
}

char *story_add(StoryReader *reader, const char *name, const char *expression, Window window,
		GError **error)
{
	char *expressions[] = { (char *)expression, NULL };
	SearchRequest request = { .expressions = expressions, .scope = IN_ALL, .window = window };
	g_autoptr(Search) checked = search_new(reader->store, &request, error);
	g_autoptr(Record) fields = record_new();
	g_autofree char *id = NULL;

	if (!checked)
		return NULL;
	while (!id || g_hash_table_contains(reader->decisions, id)) {
		g_free(id);
		id = g_strdup_printf("e%08x", g_random_int());
	}
	record_set_text(fields, "name", name);
	record_set_text(fields, "query", expression);
	if (window.since != TIME_NONE)
		record_set_time(fields, "since", window.since);
	if (window.until != TIME_END && !window.to_now)
		record_set_time(fields, "until", window.until);
	return decide(reader, id, set_fields, fields, error) ? g_steal_pointer(&id) : NULL;
}

bool story_rename(StoryReader *reader, const char *id, const char *name, GError **error)
{
	g_auto(Story) story = { 0 };

	return story_find(reader, id, &story, error) &&
	       decide_text(reader, story.id, "name", name, error);
}

bool stories_merge(StoryReader *reader, char **ids, const char *into, GError **error)
{
	g_autoptr(GPtrArray) merged = g_ptr_array_new_with_free_func(g_free);
	g_auto(Story) kept = { 0 };

	if (!story_find(reader, into, &kept, error))
		return false;
	for (; *ids; ids++) {
		g_auto(Story) story = { 0 };

		if (g_str_equal(*ids, kept.id))
			return fail(error, EX_USAGE, "cannot merge the story \"%s\" into itself",
				    *ids);
		if (!story_find(reader, *ids, &story, error))
			return false;
		if (!g_str_equal(story.id, kept.id))
			g_ptr_array_add(merged, g_strdup(story.id));
	}
	for (size_t i = 0; i < merged->len; i++)
		if (!decide_text(reader, merged->pdata[i], "mergedInto", kept.id, error))
			return false;
	return true;
}

bool story_delete(StoryReader *reader, const char *id, GError **error)
{
	g_autoptr(Record) fields = record_new();
	g_auto(Story) story = { 0 };

	if (!story_find(reader, id, &story, error))
		return false;
	if (!g_str_equal(story.id, id)) {
		error_set(error, EX_DATAERR, "the story \"%s\" was merged into \"%s\"", id,
			  story.id);
		return fail_hint(error, "delete that story, or undo the merge first");
	}
	record_set_bool(fields, "deleted", true);
	return decide(reader, id, set_fields, fields, error);
}

static bool add_excluded(Record **decisions, G_GNUC_UNUSED size_t index, void *article_ids,
			 G_GNUC_UNUSED GError **error)
{
	if (!*decisions)
		return true;

	GString *list = g_string_new("[");

	for (JsonIter it = json_iter(record_get(*decisions, "excluded")); json_next(&it);)
		json_append_compact(json_next_item(list), it.value);
	for (char **id = article_ids; *id; id++)
		json_append_string(json_next_item(list), *id);
	record_take_bytes(*decisions, "excluded", g_string_append_c(list, ']'));
	return true;
}

bool story_exclude(StoryReader *reader, const char *id, char **article_ids, GError **error)
{
	g_auto(Story) story = { 0 };

	if (!story_find(reader, id, &story, error))
		return false;

	g_autoptr(GPtrArray) named = story_pick_members(&story, article_ids, error);

	return named && (!named->len || decide(reader, story.id, add_excluded, article_ids, error));
}
