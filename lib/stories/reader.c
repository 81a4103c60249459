/* Reads stories, and applies editors' decisions and takedowns to them. */
#include "reader.h"
#include "gaoku/search/search.h"
#include "gaoku/store/wordlib.h"

enum { MIN_SHOWN_ARTICLES = 2, MAX_QUERY_RANGES = 200 };

static bool add_decisions(Record *decisions, void *table, G_GNUC_UNUSED GError **error)
{
	g_hash_table_insert(table, g_strdup(record_text(decisions, "id")), record_ref(decisions));
	return true;
}

const char *reader_successor(const StoryReader *reader, const char *id)
{
	const char *successor = id;

	/* Undoing merges out of order can close a circle, whose stories then stand alone. */
	for (size_t i = 0; i <= g_hash_table_size(reader->decisions); i++) {
		const Record *decisions = g_hash_table_lookup(reader->decisions, successor);

		if (!record_text(decisions, "mergedInto"))
			return successor;
		successor = record_text(decisions, "mergedInto");
	}
	return id;
}

bool reader_load_decisions(StoryReader *reader, GError **error)
{
	const Selection all = { STORY_DECISIONS, .order = ORDER_ID };

	g_hash_table_remove_all(reader->parts);
	g_hash_table_remove_all(reader->decisions);
	if (!store_each(reader->store, &all, add_decisions, reader->decisions, error))
		return false;
	EACH_ENTRY(id, unused, reader->decisions) {
		const char *successor = reader_successor(reader, id);
		GPtrArray *parts = g_hash_table_lookup(reader->parts, successor);

		if (g_str_equal(successor, id))
			continue;
		if (!parts)
			g_hash_table_insert(reader->parts, g_strdup(successor),
					    parts = g_ptr_array_new());
		g_ptr_array_add(parts, id);
	}
	return true;
}

StoryReader *story_reader_new(Store *store, GError **error)
{
	g_autoptr(StoryReader) reader = g_new(StoryReader, 1);

	*reader = (StoryReader){
		.store = store,
		.decisions = string_map_new(record_unref),
		.parts = string_map_new(g_ptr_array_unref),
		.searches = string_map_new(search_free),
		.id_sets = g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
	};
	return reader_load_decisions(reader, error) ? g_steal_pointer(&reader) : NULL;
}

void story_reader_free(StoryReader *reader)
{
	g_hash_table_unref(reader->decisions);
	g_hash_table_unref(reader->parts);
	g_hash_table_unref(reader->searches);
	g_ptr_array_unref(reader->id_sets);
	g_clear_pointer(&reader->hidden, g_hash_table_unref);
	g_clear_pointer(&reader->analyzer, analyzer_free);
	g_free(reader);
}

const Analyzer *reader_analyzer(StoryReader *reader, GError **error)
{
	if (!reader->analyzer)
		reader->analyzer = wordlib_analyzer(reader->store, error);
	return reader->analyzer;
}

static bool add_id(Record *article, void *set, G_GNUC_UNUSED GError **error)
{
	g_hash_table_add(set, g_strdup(record_text(article, "id")));
	return true;
}

static bool load_hidden(StoryReader *reader, GError **error)
{
	if (reader->hidden)
		return true;

	g_autoptr(Query) query = query_status("DISABLE,DELETE", error);
	g_autoptr(GHashTable) hidden = string_map_new(NULL);
	const Selection taken_down = { ARTICLES, query, ORDER_ID, .only_field = "id" };

	if (!store_each(reader->store, &taken_down, add_id, hidden, error))
		return false;
	reader->hidden = g_steal_pointer(&hidden);
	return true;
}

/* Returns the search for the articles of a story that an editor defined. */
static const Search *search_of(StoryReader *reader, const Record *decisions, GError **error)
{
	const char *id = record_text(decisions, "id");
	Search *search = g_hash_table_lookup(reader->searches, id);

	if (search)
		return search;

	char *expressions[] = { (char *)record_text(decisions, "query"), NULL };
	Time until = record_time(decisions, "until");
	SearchRequest request = { .expressions = expressions, .scope = IN_ALL, .statuses = "all" };

	request.window.since = record_time(decisions, "since");
	request.window.until = until == TIME_NONE ? TIME_END : until;
	search = search_new(reader->store, &request, error);
	if (!search)
		return fail_prefix_null(error, "the query of the story \"%s\": ", id);
	g_hash_table_insert(reader->searches, g_strdup(id), search);
	return search;
}

typedef struct {
	GArray *members;
	const char *expression;
} Hits;

static bool add_hit(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	const Hits *hits = data;
	Member member = {
		.id = (char *)record_text(article, "id"),
		.time = record_time(article, "publishTime"),
		.outlet = article_outlet(article),
		.score = (int)(100 *
			       g_ascii_strtod(record_text_or_empty(article, SCORE_FIELD), NULL)),
		.expression = hits->expression,
	};

	if (member.time != TIME_NONE)
		members_add_copy(hits->members, &member);
	return true;
}

static bool add_hits(StoryReader *reader, const Record *decisions, GArray *members, GError **error)
{
	const Search *search = search_of(reader, decisions, error);
	Hits hits = { members, record_text(decisions, "query") };

	if (!search)
		return false;

	const Selection best = { ARTICLES, search->query, ORDER_RELEVANCE, .with_scores = true };

	return store_each(reader->store, &best, add_hit, &hits, error);
}

/* Returns a new array of a story's id and the ids of the stories that were merged into it. */
static GPtrArray *parts_of(const StoryReader *reader, const char *id)
{
	GPtrArray *merged = g_hash_table_lookup(reader->parts, id);
	GPtrArray *parts = merged ? g_ptr_array_copy(merged, NULL, NULL) : g_ptr_array_new();

	g_ptr_array_insert(parts, 0, (char *)id);
	return parts;
}

/* Returns a new set of the ids of the articles that were excluded from any of the parts. */
static GHashTable *excluded_from(const StoryReader *reader, const GPtrArray *parts)
{
	GHashTable *excluded = string_map_new(NULL);

	for (size_t i = 0; i < parts->len; i++) {
		const Record *decisions = g_hash_table_lookup(reader->decisions, parts->pdata[i]);

		for (JsonIter it = json_iter(record_get(decisions, "excluded")); json_next(&it);)
			g_hash_table_add(excluded, json_text(it.value) ?: g_strdup(""));
	}
	return excluded;
}

void story_clear(Story *story)
{
	g_free(story->id);
	record_unref(story->stored);
	g_clear_pointer(&story->members, g_array_unref);
}

/* Fills in a story from the stored records of its parts, of which any may be NULL. */
static bool assemble(StoryReader *reader, const GPtrArray *parts, Record *const *stored,
		     Story *story, GError **error)
{
	g_autoptr(GHashTable) excluded = excluded_from(reader, parts);
	g_autoptr(GArray) members = members_new();

	story->id = g_strdup(parts->pdata[0]);
	story->stored = stored[0] ? record_ref(stored[0]) : record_new();
	story->decisions = g_hash_table_lookup(reader->decisions, story->id);
	story->members = members_new();
	for (size_t i = 0; i < parts->len; i++) {
		const Record *decisions = g_hash_table_lookup(reader->decisions, parts->pdata[i]);

		members_read(members, stored[i]);
		if (record_text(decisions, "query") && !add_hits(reader, decisions, members, error))
			return false;
	}
	if (!load_hidden(reader, error))
		return false;
	record_remove(story->stored, "members");
	EACH(const Member, member, members) {
		if (g_hash_table_contains(reader->hidden, member->id))
			record_remove(story->stored, "name");
		else if (!g_hash_table_contains(excluded, member->id))
			members_add_copy(story->members, member);
	}
	members_sort(story->members);
	return true;
}

static GPtrArray *get_parts(const StoryReader *reader, const GPtrArray *parts, GError **error)
{
	return store_get(reader->store, STORIES, (const char *const *)parts->pdata, parts->len,
			 error);
}

static bool story_read(StoryReader *reader, const char *id, Story *story, GError **error)
{
	g_autoptr(GPtrArray) parts = parts_of(reader, id);
	g_autoptr(GPtrArray) stored = get_parts(reader, parts, error);

	return stored && assemble(reader, parts, (Record *const *)stored->pdata, story, error);
}

static bool is_shown(const Story *story)
{
	if (record_is_true(story->decisions, "deleted"))
		return false;
	return record_text(story->decisions, "name") || story->members->len >= MIN_SHOWN_ARTICLES;
}

static bool fail_missing(const StoryReader *reader, const char *id, GError **error)
{
	if (record_is_true(g_hash_table_lookup(reader->decisions, id), "deleted"))
		return fail(error, EX_NOINPUT, "the story \"%s\" was deleted", id);
	error_set(error, EX_NOINPUT, "there is no story \"%s\"", id);
	return fail_hint(error, "stories list NAME prints a story's id");
}

bool story_find(StoryReader *reader, const char *id, Story *story, GError **error)
{
	if (!story_read(reader, reader_successor(reader, id), story, error))
		return false;
	return is_shown(story) || fail_missing(reader, story->id, error);
}

GPtrArray *story_pick_members(const Story *story, char **article_ids, GError **error)
{
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) picked = g_ptr_array_new();

	EACH(Member, member, story->members)
		g_hash_table_insert(by_id, member->id, member);
	for (char **id = article_ids; *id; id++) {
		if (!g_hash_table_contains(by_id, *id))
			return fail_null(error, EX_NOINPUT,
					 "the article \"%s\" is not in the story \"%s\"", *id,
					 story->id);
		g_ptr_array_add(picked, g_hash_table_lookup(by_id, *id));
	}
	return g_steal_pointer(&picked);
}

typedef struct {
	StoryReader *reader;
	StoryFn callback;
	void *data;
} Visit;

/* Returns true if a story cannot be put together from one stored record. */
static bool is_composite(const StoryReader *reader, const char *id)
{
	return g_hash_table_contains(reader->parts, id) ||
	       record_text(g_hash_table_lookup(reader->decisions, id), "query");
}

static bool visit_stored(Record *stored, void *data, GError **error)
{
	const Visit *visit = data;
	const char *id = record_text(stored, "id");

	if (is_composite(visit->reader, id) ||
	    !g_str_equal(reader_successor(visit->reader, id), id))
		return true;

	g_autoptr(GPtrArray) parts = parts_of(visit->reader, id);
	g_auto(Story) story = { 0 };

	return assemble(visit->reader, parts, &stored, &story, error) &&
	       (!is_shown(&story) || visit->callback(&story, visit->data, error));
}

bool each_story(StoryReader *reader, Time since, StoryFn callback, void *data, GError **error)
{
	g_autoptr(Query) recent = query_time(since, TIME_END);
	g_autoptr(GHashTable) composites = g_hash_table_new(g_str_hash, g_str_equal);
	Visit visit = { reader, callback, data };

	EACH_ENTRY(id, unused, reader->decisions) {
		const char *successor = reader_successor(reader, id);
		const Record *decisions = g_hash_table_lookup(reader->decisions, successor);
		g_auto(Story) story = { 0 };

		if (!is_composite(reader, successor) || record_is_true(decisions, "deleted") ||
		    !g_hash_table_add(composites, (char *)successor))
			continue;
		if (!story_read(reader, successor, &story, error) ||
		    (is_shown(&story) && !callback(&story, data, error)))
			return false;
	}
	return store_each(reader->store, &(Selection){ STORIES, recent, .order = ORDER_ID },
			  visit_stored, &visit, error);
}

static bool is_in_set(const Record *article, G_GNUC_UNUSED const char *value, void *set)
{
	return g_hash_table_contains(set, record_text_or_empty(article, "id"));
}

/* Returns a new query for the articles of a set of ids, which the reader takes over. */
static Query *query_in_set(StoryReader *reader, GHashTable *ids)
{
	g_ptr_array_add(reader->id_sets, ids);
	return query_test(is_in_set, "", ids);
}

/* Returns a new query for some sorted members. Ranges of time let an index narrow it down. */
static Query *members_query(StoryReader *reader, const GArray *members)
{
	const Member *all = (const Member *)members->data;
	size_t step = members->len / MAX_QUERY_RANGES + 1;
	GHashTable *ids = string_map_new(NULL);
	Query *times = query_some_of(1);

	for (size_t i = 0; i < members->len; i += step)
		query_add(times,
			  query_time(all[i].time, all[MIN(i + step, members->len) - 1].time + 1));
	EACH(const Member, member, members)
		g_hash_table_add(ids, g_strdup(member->id));
	return query_add(query_add(query_all_of(), times), query_in_set(reader, ids));
}

Query *story_query(StoryReader *reader, const char *id, GError **error)
{
	id = reader_successor(reader, id);

	g_autoptr(GPtrArray) parts = parts_of(reader, id);
	g_autoptr(GPtrArray) stored = get_parts(reader, parts, error);
	g_autoptr(GArray) members = members_new();
	g_autoptr(Query) any = query_some_of(1);

	if (!stored)
		return NULL;
	for (size_t i = 0; i < parts->len; i++) {
		const Record *decisions = g_hash_table_lookup(reader->decisions, parts->pdata[i]);

		members_read(members, stored->pdata[i]);
		if (!record_text(decisions, "query"))
			continue;

		const Search *search = search_of(reader, decisions, error);

		if (!search)
			return NULL;
		query_add(any, query_add(query_add(query_all_of(), query_ref(search->query)),
					 query_time(TIME_NONE, TIME_END)));
	}
	members_sort(members);
	if (members->len)
		query_add(any, members_query(reader, members));

	const Record *own = g_hash_table_lookup(reader->decisions, id);

	if (record_is_true(own, "deleted") || (!any->children->len && !record_text(own, "name"))) {
		fail_missing(reader, id, error);
		return NULL;
	}

	g_autoptr(GHashTable) excluded = excluded_from(reader, parts);
	Query *query = query_add(query_all_of(), g_steal_pointer(&any));

	if (g_hash_table_size(excluded))
		query_add(query, query_not(query_in_set(reader, g_steal_pointer(&excluded))));
	return query;
}
