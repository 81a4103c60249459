/* Collects the new members of stories, and merges them into the stored stories. */
#include "publisher.h"
#include "naming.h"

/* A story is recognised by this number of its first articles. */
enum { MAX_RECOGNISED_MEMBERS = 32 };

struct Publisher {
	Store *store;
	const Analyzer *analyzer;
	Day first;		    /* The first day that is not yet stored. */
	GHashTable *pending;	    /* A Pending for each story with new members, under its id. */
	GHashTable *former_stories; /* For an article's id, the stories that have yet to be founded
				       again. */
	GHashTable *founded;	    /* The set of the ids that were chosen. */
	GHashTable *changed_days;
};

typedef struct {
	GArray *members;
	uint32_t key[MAX_KEY_TERMS];
} Pending;

static void pending_free(Pending *pending)
{
	g_array_unref(pending->members);
	g_free(pending);
}

/* Passes each stored story that may have a member linked on `first` or later to the callback. */
static bool each_recent_story(Publisher *publisher, RecordFn callback, void *data, GError **error)
{
	g_autoptr(Query) recent = query_time(day_start(publisher->first), TIME_END);

	return store_each(publisher->store, &(Selection){ STORIES, recent, .order = ORDER_ID },
			  callback, data, error);
}

static Day founded_on(const Record *story)
{
	return (Day)json_int(record_get(story, "foundedOn"), 0);
}

static bool note_former_story(Record *story, void *data, G_GNUC_UNUSED GError **error)
{
	const Publisher *publisher = data;
	g_autoptr(GArray) members = members_new();

	if (founded_on(story) < publisher->first)
		return true;
	members_read(members, story);
	for (size_t i = 0; i < MIN(members->len, MAX_RECOGNISED_MEMBERS); i++) {
		const char *article = g_array_index(members, Member, i).id;
		GPtrArray *ids = g_hash_table_lookup(publisher->former_stories, article);

		if (!ids)
			g_hash_table_insert(publisher->former_stories, g_strdup(article),
					    ids = g_ptr_array_new_with_free_func(g_free));
		g_ptr_array_add(ids, g_strdup(record_text(story, "id")));
	}
	return true;
}

Publisher *publisher_new(Store *store, const Analyzer *analyzer, Day first, GError **error)
{
	g_autoptr(Publisher) publisher = g_new(Publisher, 1);

	*publisher = (Publisher){
		.store = store,
		.analyzer = analyzer,
		.first = first,
		.pending = string_map_new(pending_free),
		.former_stories = string_map_new(g_ptr_array_unref),
		.founded = string_map_new(NULL),
		.changed_days = g_hash_table_new(NULL, NULL),
	};
	if (!store_refresh(store, STORIES, error) ||
	    !each_recent_story(publisher, note_former_story, publisher, error))
		return NULL;
	return g_steal_pointer(&publisher);
}

void publisher_free(Publisher *publisher)
{
	g_hash_table_unref(publisher->pending);
	g_hash_table_unref(publisher->former_stories);
	g_hash_table_unref(publisher->founded);
	g_hash_table_unref(publisher->changed_days);
	g_free(publisher);
}

/* Chooses the id of the former story that has most of the founders, or else the proposed id. */
static char *choose_id(const GArray *founders, const char *proposed, void *data)
{
	const Publisher *publisher = data;
	g_autoptr(GHashTable) votes = g_hash_table_new(g_str_hash, g_str_equal);
	const char *best = proposed;
	size_t most = 0;

	EACH(const Member, member, founders) {
		const GPtrArray *ids = g_hash_table_lookup(publisher->former_stories, member->id);

		for (size_t i = 0; ids && i < ids->len; i++) {
			size_t count =
				GPOINTER_TO_SIZE(g_hash_table_lookup(votes, ids->pdata[i])) + 1;
			bool is_enough =
				2 * count >= MIN(founders->len, MAX_RECOGNISED_MEMBERS / 4);

			g_hash_table_insert(votes, ids->pdata[i], GSIZE_TO_POINTER(count));
			if (count > most && is_enough &&
			    !g_hash_table_contains(publisher->founded, ids->pdata[i])) {
				best = ids->pdata[i];
				most = count;
			}
		}
	}

	GString *id = g_string_new(best);

	while (!g_hash_table_add(publisher->founded, g_strdup(id->str)))
		g_string_append_c(id, 'a');
	return g_string_free(id, false);
}

static Pending *pending_of(const Publisher *publisher, const char *id)
{
	Pending *pending = g_hash_table_lookup(publisher->pending, id);

	if (!pending) {
		pending = g_new0(Pending, 1);
		pending->members = members_new();
		g_hash_table_insert(publisher->pending, g_strdup(id), pending);
	}
	return pending;
}

static void add_member(const FoundedStory *story, const Member *member, void *publisher)
{
	Pending *pending = pending_of(publisher, story->id);

	memcpy(pending->key, story->key, sizeof(pending->key));
	members_add_copy(pending->members, member);
}

TrackerSink publisher_sink(Publisher *publisher)
{
	return (TrackerSink){ choose_id, add_member, publisher };
}

void publisher_note_changed(Publisher *publisher, Day day)
{
	g_hash_table_add(publisher->changed_days, GINT_TO_POINTER(day));
}

typedef struct {
	Publisher *publisher;
	Day last;
} Flush;

static bool note_stored(Record *story, void *data, G_GNUC_UNUSED GError **error)
{
	const Flush *flush = data;

	if (founded_on(story) <= flush->last)
		pending_of(flush->publisher, record_text(story, "id"));
	return true;
}

static bool write_story(const Publisher *publisher, const Pending *pending, GArray *members,
			bool has_changed_articles, Record *story, GError **error)
{
	Day founded = INT32_MAX;

	members_sort(members);
	EACH(const Member, member, members)
		founded = MIN(founded, member->linked_on);
	record_set_int(story, "foundedOn", founded);
	members_write(members, story);
	if (pending->key[0]) {
		GString *key = g_string_new(NULL);

		hashes_append(key, pending->key, MAX_KEY_TERMS);
		record_take_bytes(story, "key", key);
	}

	uint32_t digest = story_naming_digest(members);

	if (!has_changed_articles && json_int(record_get(story, "namedFrom"), -1) == digest)
		return true;
	record_set_int(story, "namedFrom", digest);
	return story_set_name(publisher->store, publisher->analyzer, members, story, error);
}

/* Computes the next state of a story, which is NULL if it has no members. */
static bool merge_story(const Flush *flush, const char *id, Record **story, GError **error)
{
	const Publisher *publisher = flush->publisher;
	const Pending *pending = pending_of(publisher, id);
	g_autoptr(GArray) stored = members_new(), members = members_new();
	bool has_changed_articles = false;

	members_read(stored, *story);
	EACH(const Member, member, stored) {
		has_changed_articles |= g_hash_table_contains(
			publisher->changed_days, GINT_TO_POINTER(day_of(member->time)));
		if (member->linked_on < publisher->first || member->linked_on > flush->last)
			members_add_copy(members, member);
	}
	EACH(const Member, member, pending->members)
		members_add_copy(members, member);
	if (members->len) {
		*story = *story ?: record_new();
		record_set_text(*story, "id", id);
		return write_story(publisher, pending, members, has_changed_articles, *story,
				   error);
	}

	/* A story on which an editor has decided stays as it was, even if it is no longer found. */
	g_autoptr(Record) decisions = NULL;

	if (!store_get_one(publisher->store, STORY_DECISIONS, id, &decisions, error))
		return false;
	if (!decisions)
		g_clear_pointer(story, record_unref);
	return true;
}

typedef struct {
	const Flush *flush;
	const char *const *ids;
} Batch;

static bool edit_story(Record **story, size_t index, void *data, GError **error)
{
	const Batch *batch = data;

	return merge_story(batch->flush, batch->ids[index], story, error);
}

bool publisher_flush(Publisher *publisher, Day last, size_t *written, GError **error)
{
	enum { MAX_BATCH_STORIES = 32 };
	Flush flush = { publisher, last };
	unsigned count;

	if (!each_recent_story(publisher, note_stored, &flush, error))
		return false;

	g_autofree const char **ids =
		(const char **)g_hash_table_get_keys_as_array(publisher->pending, &count);

	for (size_t done = 0; done < count; done += MAX_BATCH_STORIES) {
		Change changes[MAX_BATCH_STORIES] = { 0 };
		Batch batch = { &flush, ids + done };
		Edits edits = { STORIES,
				batch.ids,
				MIN(MAX_BATCH_STORIES, count - done),
				edit_story,
				&batch,
				.changes = changes,
				.skips_refresh = true };

		if (!store_edit(publisher->store, &edits, error))
			return false;
		for (size_t i = 0; i < edits.count; i++)
			*written += changes[i] != CHANGE_NONE;
	}
	g_hash_table_remove_all(publisher->pending);
	publisher->first = last + 1;
	return store_refresh(publisher->store, STORIES, error);
}
