/* Collects the new members of stories, and merges them into the stored stories. */
#include "publisher.h"
#include "naming.h"

enum { MAX_BATCH_STORIES = 32 };

struct Publisher {
	Store *store;
	const Analyzer *analyzer;
	Day first;	     /* The first day that is not yet stored. */
	GHashTable *pending; /* Each Pending under its origin. */
	GHashTable *changed_days;
};

/* The new members of a story. */
typedef struct {
	int64_t origin;
	uint32_t key[MAX_KEY_TERMS];
	GArray *members;
	bool has_id;
} Pending;

static void pending_free(void *data)
{
	g_autofree Pending *pending = data;

	g_array_unref(pending->members);
}

Publisher *publisher_new(Store *store, const Analyzer *analyzer, Day first)
{
	Publisher *publisher = g_new(Publisher, 1);

	*publisher = (Publisher){
		.store = store,
		.analyzer = analyzer,
		.first = first,
		.pending = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, pending_free),
		.changed_days = g_hash_table_new(NULL, NULL),
	};
	return publisher;
}

void publisher_free(Publisher *publisher)
{
	g_hash_table_unref(publisher->pending);
	g_hash_table_unref(publisher->changed_days);
	g_free(publisher);
}

void publisher_add_member(const FoundedStory *story, const Member *member, void *publisher)
{
	GHashTable *all = ((Publisher *)publisher)->pending;
	Pending *pending = g_hash_table_lookup(all, &story->origin);

	if (!pending) {
		pending = g_new(Pending, 1);
		*pending = (Pending){ story->origin, .members = members_new() };
		memcpy(pending->key, story->key, sizeof(pending->key));
		g_hash_table_insert(all, &pending->origin, pending);
	}
	members_add_copy(pending->members, member);
}

void publisher_note_changed(Publisher *publisher, Day day)
{
	g_hash_table_add(publisher->changed_days, GINT_TO_POINTER(day));
}

/* A stored story that was founded on the days being assigned, and a new story that may continue it.
 */
typedef struct {
	char *id;
	Pending *pending;
	size_t shared; /* The number of articles that both have. */
} Pairing;

typedef struct {
	Publisher *publisher;
	Day last;
	GHashTable *to_write;	/* For the id of each story to write, its Pending or NULL. */
	GHashTable *by_article; /* For the id of each new member, an array of its Pendings. */
	GArray *pairings;
	const char *const *batch; /* The ids of the stories that are being edited. */
} Flush;

static void pairing_clear(void *pairing)
{
	g_free(((Pairing *)pairing)->id);
}

static void index_members(const Flush *flush)
{
	EACH_ENTRY(origin, pending, flush->publisher->pending)
		EACH(const Member, member, ((Pending *)pending)->members) {
			GPtrArray *stories = g_hash_table_lookup(flush->by_article, member->id);

			if (!stories)
				g_hash_table_insert(flush->by_article, member->id,
						    stories = g_ptr_array_new());
			g_ptr_array_add(stories, pending);
		}
}

/* Pairs a stored story with each new one that has half of its articles, or of whose it has half. */
static void add_pairings(const Flush *flush, const Record *story)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
	g_autoptr(GArray) members = members_new();

	members_read(members, story);
	EACH(const Member, member, members) {
		const GPtrArray *stories = g_hash_table_lookup(flush->by_article, member->id);

		for (size_t i = 0; stories && i < stories->len; i++) {
			size_t count =
				GPOINTER_TO_SIZE(g_hash_table_lookup(counts, stories->pdata[i]));

			g_hash_table_insert(counts, stories->pdata[i], GSIZE_TO_POINTER(count + 1));
		}
	}
	EACH_ENTRY(pending, count, counts) {
		Pairing pairing = { .pending = pending, .shared = GPOINTER_TO_SIZE(count) };

		if (2 * pairing.shared < MIN(members->len, pairing.pending->members->len))
			continue;
		pairing.id = g_strdup(record_text(story, "id"));
		g_array_append_val(flush->pairings, pairing);
	}
}

static void give_id(const Flush *flush, Pending *pending, const char *id)
{
	pending->has_id = true;
	g_hash_table_insert(flush->to_write, g_strdup(id), pending);
}

static bool note_stored(Record *story, void *data, G_GNUC_UNUSED GError **error)
{
	const Flush *flush = data;
	const Publisher *publisher = flush->publisher;
	int64_t origin = json_int(record_get(story, "origin"), -1);
	Day founded_on = (Day)json_int(record_get(story, "foundedOn"), 0);
	Pending *pending = g_hash_table_lookup(publisher->pending, &origin);
	const char *id = record_text(story, "id");

	if (founded_on <= flush->last && day_of(record_time(story, "lastTime")) >= publisher->first)
		g_hash_table_insert(flush->to_write, g_strdup(id), NULL);
	if (founded_on >= publisher->first)
		add_pairings(flush, story);
	else if (pending)
		give_id(flush, pending, id);
	return true;
}

static int compare_pairings(const void *left, const void *right)
{
	const Pairing *a = left, *b = right;

	if (a->shared != b->shared)
		return a->shared > b->shared ? -1 : 1;
	return strcmp(a->id, b->id) ?: (a->pending->origin < b->pending->origin ? -1 : 1);
}

/* Gives a new story an id that is made from its origin and that no other story has. */
static bool give_new_id(const Flush *flush, Pending *pending, GError **error)
{
	for (int64_t number = pending->origin >> 12;; number++) {
		g_autofree char *id = g_strdup_printf("s%010" G_GINT64_MODIFIER "x", number);
		g_autoptr(Record) stored = NULL;

		if (!store_get_one(flush->publisher->store, STORIES, id, &stored, error))
			return false;

		bool is_own = json_int(record_get(stored, "origin"), -1) == pending->origin;

		if ((!stored || is_own) && !g_hash_table_lookup(flush->to_write, id)) {
			give_id(flush, pending, id);
			return true;
		}
	}
}

/* Finds the stored stories that the days being assigned concern, and an id for each Pending. */
static bool choose_ids(Flush *flush, GError **error)
{
	const Publisher *publisher = flush->publisher;
	g_autoptr(Query) recent =
		query_time(day_start(publisher->first - MAX_WINDOW_DAYS), TIME_END);

	index_members(flush);
	if (!store_refresh(publisher->store, STORIES, error) ||
	    !store_each(publisher->store, &(Selection){ STORIES, recent, .order = ORDER_ID },
			note_stored, flush, error))
		return false;
	g_array_sort(flush->pairings, compare_pairings);
	EACH(const Pairing, pairing, flush->pairings)
		if (!pairing->pending->has_id && !g_hash_table_lookup(flush->to_write, pairing->id))
			give_id(flush, pairing->pending, pairing->id);
	EACH_ENTRY(origin, pending, publisher->pending)
		if (!((Pending *)pending)->has_id && !give_new_id(flush, pending, error))
			return false;
	return true;
}

static void set_origin(Record *story, const Pending *pending)
{
	GString *key = g_string_new(NULL);

	hashes_append(key, pending->key, MAX_KEY_TERMS);
	record_set_int(story, "origin", pending->origin);
	record_take_bytes(story, "key", key);
}

static bool write_story(const Publisher *publisher, GArray *members, bool has_changed_articles,
			Record *story, GError **error)
{
	Day founded_on = INT32_MAX;

	members_sort(members);
	EACH(const Member, member, members)
		founded_on = MIN(founded_on, member->linked_on);
	record_set_int(story, "foundedOn", founded_on);
	members_write(members, story);

	uint32_t digest = story_naming_digest(members);

	if (!has_changed_articles && json_int(record_get(story, "namedFrom"), -1) == digest)
		return true;
	record_set_int(story, "namedFrom", digest);
	return story_set_name(publisher->store, publisher->analyzer, members, story, error);
}

/* Erases a story that is no longer found. One on which an editor has decided keeps its articles. */
static bool dissolve(Store *store, const char *id, Record **story, GError **error)
{
	g_autoptr(Record) decisions = NULL;

	if (!store_get_one(store, STORY_DECISIONS, id, &decisions, error))
		return false;
	if (decisions && *story)
		record_remove(*story, "origin");
	else
		g_clear_pointer(story, record_unref);
	return true;
}

static bool edit_story(Record **story, size_t index, void *data, GError **error)
{
	const Flush *flush = data;
	const Publisher *publisher = flush->publisher;
	const char *id = flush->batch[index];
	const Pending *pending = g_hash_table_lookup(flush->to_write, id);
	g_autoptr(GArray) stored = members_new(), members = members_new();
	bool has_changed_articles = false;

	members_read(stored, *story);
	EACH(const Member, member, stored) {
		has_changed_articles |= g_hash_table_contains(
			publisher->changed_days, GINT_TO_POINTER(day_of(member->time)));
		if (member->linked_on < publisher->first || member->linked_on > flush->last)
			members_add_copy(members, member);
	}
	if (!pending && !members->len)
		return dissolve(publisher->store, id, story, error);
	if (pending) {
		*story = *story ?: record_new();
		record_set_text(*story, "id", id);
		set_origin(*story, pending);
		EACH(const Member, member, pending->members)
			members_add_copy(members, member);
	}
	return write_story(publisher, members, has_changed_articles, *story, error);
}

bool publisher_flush(Publisher *publisher, Day last, size_t *written, GError **error)
{
	g_autoptr(GHashTable) to_write = string_map_new(NULL);
	g_autoptr(GHashTable) by_article = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
								 (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GArray) pairings = g_array_new(false, false, sizeof(Pairing));
	Flush flush = { publisher, last, to_write, by_article, .pairings = pairings };
	unsigned count;

	g_array_set_clear_func(pairings, pairing_clear);
	if (!choose_ids(&flush, error))
		return false;

	g_autofree const char **ids =
		(const char **)g_hash_table_get_keys_as_array(to_write, &count);

	for (size_t done = 0; done < count; done += MAX_BATCH_STORIES) {
		Change changes[MAX_BATCH_STORIES] = { 0 };
		Edits edits = { STORIES,
				ids + done,
				MIN(MAX_BATCH_STORIES, count - done),
				edit_story,
				&flush,
				.changes = changes,
				.skips_refresh = true };

		flush.batch = edits.ids;
		if (!store_edit(publisher->store, &edits, error))
			return false;
		for (size_t i = 0; i < edits.count; i++)
			*written += changes[i] != CHANGE_NONE;
	}
	g_hash_table_remove_all(publisher->pending);
	publisher->first = last + 1;
	return store_refresh(publisher->store, STORIES, error);
}
