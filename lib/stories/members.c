/* Reads and writes the members of stored stories. */
#include "members.h"
#include "gaoku/core/text.h"
#include "gaoku/store/articles.h"

Day day_of(Time time)
{
	GTimeZone *zone = time_zone();
	int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time / TIME_SECOND);
	Time local = time + g_time_zone_get_offset(zone, interval) * TIME_SECOND;

	return (Day)(local / TIME_DAY - (local % TIME_DAY < 0));
}

Time day_start(Day day)
{
	Time noon = day * TIME_DAY + TIME_DAY / 2;

	return time_period_start(noon, PERIOD_DAY, day - day_of(noon));
}

uint32_t article_outlet(const Record *article)
{
	const char *outlet = record_text_or_empty(article, "source");
	const char *scheme_end = strstr(record_text_or_empty(article, "url"), "://");

	if (*outlet || !scheme_end)
		return (uint32_t)text_hash(outlet, strlen(outlet), 0);

	const char *host = scheme_end + strlen("://");

	return (uint32_t)text_hash(host, strcspn(host, "/?#"), 0);
}

static void member_clear(void *member)
{
	g_free(((Member *)member)->id);
}

GArray *members_new(void)
{
	GArray *members = g_array_new(false, false, sizeof(Member));

	g_array_set_clear_func(members, member_clear);
	return members;
}

void members_add_copy(GArray *members, const Member *member)
{
	Member copy = *member;

	copy.id = g_strdup(member->id);
	g_array_append_val(members, copy);
}

static int compare_members(const void *left, const void *right)
{
	const Member *a = left, *b = right;

	if (a->time != b->time)
		return a->time < b->time ? -1 : 1;
	return strcmp(a->id, b->id) ?: a->linked_on - b->linked_on;
}

void members_sort(GArray *members)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	Member *all = (Member *)members->data;
	size_t kept = 0;

	g_array_sort(members, compare_members);
	EACH(Member, member, members) {
		if (g_hash_table_contains(seen, member->id))
			continue;

		Member moved = *member;

		*member = all[kept];
		all[kept++] = moved;
		g_hash_table_add(seen, moved.id);
	}
	g_array_set_size(members, kept);
}

void tuple_read(Json list, Json *values, size_t count)
{
	JsonIter it = json_iter(list);

	memset(values, 0, count * sizeof(Json));
	for (size_t i = 0; i < count && json_next(&it); i++)
		values[i] = it.value;
}

void hashes_read(Json list, uint32_t *hashes, size_t count)
{
	JsonIter it = json_iter(list);

	for (size_t i = 0; i < count && json_next(&it); i++)
		hashes[i] = (uint32_t)json_int(it.value, 0);
}

void hashes_append(GString *out, const uint32_t *hashes, size_t count)
{
	g_string_append_c(out, '[');
	for (size_t i = 0; i < count && hashes[i]; i++)
		json_append_int(json_next_item(out), hashes[i]);
	g_string_append_c(out, ']');
}

void members_read(GArray *members, const Record *story)
{
	enum { ID, TIME, OUTLET, LINKED_ON, SCORE, REASONS, PARTS };

	for (JsonIter it = json_iter(record_get(story, "members")); json_next(&it);) {
		Json parts[PARTS];

		tuple_read(it.value, parts, PARTS);

		Member member = { .id = json_text(parts[ID]),
				  .time = json_int(parts[TIME], 0),
				  .outlet = (uint32_t)json_int(parts[OUTLET], 0),
				  .linked_on = (Day)json_int(parts[LINKED_ON], 0),
				  .score = (int)json_int(parts[SCORE], 0) };

		hashes_read(parts[REASONS], member.reasons, MAX_REASON_TERMS);
		if (member.id)
			g_array_append_val(members, member);
	}
}

void members_write(const GArray *members, Record *story)
{
	GString *list = g_string_new("[");

	EACH(const Member, member, members) {
		json_append_string(g_string_append_c(json_next_item(list), '['), member->id);
		json_append_int(json_next_item(list), member->time);
		json_append_int(json_next_item(list), member->outlet);
		json_append_int(json_next_item(list), member->linked_on);
		json_append_int(json_next_item(list), member->score);
		hashes_append(json_next_item(list), member->reasons, MAX_REASON_TERMS);
		g_string_append_c(list, ']');
	}
	record_set_time(story, "firstTime", g_array_index(members, Member, 0).time);
	record_set_time(story, "lastTime", g_array_index(members, Member, members->len - 1).time);
	record_take_bytes(story, "members", g_string_append_c(list, ']'));
}

GPtrArray *members_fetch(Store *store, const GPtrArray *members, GError **error)
{
	g_autofree const char **ids = g_new(const char *, members->len);

	for (size_t i = 0; i < members->len; i++)
		ids[i] = ((const Member *)members->pdata[i])->id;

	GPtrArray *articles = store_get(store, ARTICLES, ids, members->len, error);

	for (size_t i = 0; articles && i < articles->len; i++)
		if (articles->pdata[i] && !record_is_enabled(articles->pdata[i]))
			record_unref(g_steal_pointer(&articles->pdata[i]));
	return articles;
}

typedef struct {
	GHashTable *article_ids;
	GPtrArray *story_ids;
} Erasure;

/* Returns a new array of a story's members that stay, or NULL if all of them do. */
static GArray *remaining_members(const Erasure *erasure, const Record *story)
{
	g_autoptr(GArray) members = members_new();
	g_autoptr(GArray) remaining = members_new();

	members_read(members, story);
	EACH(const Member, member, members)
		if (!g_hash_table_contains(erasure->article_ids, member->id))
			members_add_copy(remaining, member);
	return remaining->len < members->len ? g_steal_pointer(&remaining) : NULL;
}

static bool note_affected(Record *story, void *data, G_GNUC_UNUSED GError **error)
{
	const Erasure *erasure = data;
	g_autoptr(GArray) remaining = remaining_members(erasure, story);

	if (remaining)
		g_ptr_array_add(erasure->story_ids, g_strdup(record_text(story, "id")));
	return true;
}

static bool erase_members(Record **story, G_GNUC_UNUSED size_t index, void *erasure,
			  G_GNUC_UNUSED GError **error)
{
	g_autoptr(GArray) remaining = remaining_members(erasure, *story);

	if (!remaining)
		return true;
	if (!remaining->len) {
		g_clear_pointer(story, record_unref);
		return true;
	}
	members_write(remaining, *story);
	record_remove(*story, "name");
	record_remove(*story, "names");
	record_remove(*story, "namedFrom");
	return true;
}

bool stories_erase_articles(Store *store, GHashTable *article_ids, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	Erasure erasure = { article_ids, ids };

	if (!store_refresh(store, STORIES, error) ||
	    !store_each(store, &(Selection){ STORIES, .order = ORDER_ID }, note_affected, &erasure,
			error))
		return false;

	Edits edits = { STORIES, (const char *const *)ids->pdata, ids->len, erase_members,
			.data = &erasure };

	return !ids->len || store_edit(store, &edits, error);
}
