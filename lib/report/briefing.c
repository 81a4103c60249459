/*
 * Fills a briefing with the period's stories, and then with its largest events. Each item must add
 * articles that those above it lack, so that one piece of news is told once.
 */
#include "gaoku/report/briefing.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/containers.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/counts.h"
#include "gaoku/store/schema.h"
#include "gaoku/stories/stories.h"
#include "lead_sentence.h"
#include "section.h"

#define EVENT_ID "relationEvent.eventId"

enum {
	MAX_REPORTS = 3,
	/* Stories and events with fewer reports in the period come after all the others. */
	MIN_LEADING_REPORTS = 2,
	/* Those others only fill the briefing up to this many items. */
	MIN_ITEMS = 5,
	/* After this many items, an event goes before a story that it is several times as large as.
	 */
	MIN_LEADING_STORIES = 3,
	MIN_EVENT_ADVANTAGE = 2,
	/* This many stories, and as many events, are tried for each place in the briefing. */
	CANDIDATES_PER_ITEM = 4,
	/* An event's reports and outlets are taken from this many of its newest articles. */
	MAX_EVENT_ARTICLES = 200,
};

/* Two titles say the same if on average each has this share of the other. */
#define MIN_REPEAT_OVERLAP 0.75

typedef struct {
	Store *store;
	StoryReader *reader;
	Window window;
	size_t limit;
	GPtrArray *items;
	Query *told; /* Matches the articles of the items so far. */
} Briefing;

/* Returns a new query for the period's enabled articles that match `part`, which it takes over. */
static Query *query_in_period(const Briefing *briefing, Query *part)
{
	Query *query = query_add(query_all_of(), part);

	query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	return query_add(query, query_time(briefing->window.since, briefing->window.until));
}

/* Returns true unless half of some articles belong to the items so far. The array may have NULLs.
 */
static bool is_news(const Briefing *briefing, const GPtrArray *articles)
{
	size_t told = 0;

	for (size_t i = 0; i < articles->len; i++)
		told += !articles->pdata[i] ||
			query_matches(briefing->told, schema_of(ARTICLES), articles->pdata[i]);
	return 2 * told < articles->len;
}

static Record *cite(const Record *article)
{
	static const char *const fields[] = { "id", "title", "publishTime", "source", "url" };
	Record *citation = record_new();

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		record_copy_field(citation, article, fields[i]);
	return citation;
}

static bool repeats_report(const GPtrArray *reports, const Record *article)
{
	const char *title = record_text_or_empty(article, "title");

	for (size_t i = 0; i < reports->len; i++) {
		const char *earlier = record_text_or_empty(reports->pdata[i], "title");
		double shared =
			(headline_overlap(title, earlier) + headline_overlap(earlier, title)) / 2;

		if (record_field_equal(reports->pdata[i], article, "id") ||
		    shared >= MIN_REPEAT_OVERLAP)
			return true;
	}
	return false;
}

/*
 * Adds an item with its reports: the first of the articles whose titles differ. The sentence comes
 * from the first report that has one. The array may have NULLs.
 */
static void add_item(Briefing *briefing, Record *item, const GPtrArray *articles)
{
	g_autoptr(GPtrArray) reports = record_array_new();

	for (size_t i = 0; i < articles->len && reports->len < MAX_REPORTS; i++) {
		const Record *article = articles->pdata[i];

		if (!article || !record_is_enabled(article) || repeats_report(reports, article))
			continue;
		g_ptr_array_add(reports, cite(article));

		char *sentence = record_text(item, "sentence") ? NULL : lead_sentence(article);

		if (sentence) {
			record_take_text(item, "sentence", sentence);
			record_set_text(item, "sentenceFrom", record_text(article, "id"));
		}
	}
	record_set_records(item, "reports", reports);
	g_ptr_array_add(briefing->items, record_ref(item));
}

/* Adds the id of the key report of a timeline's busiest day, if one stands out, and of its last. */
static void add_key_days(GPtrArray *ids, Json timeline)
{
	Json busiest = { 0 }, last = { 0 };
	int64_t most = MIN_LEADING_REPORTS;

	for (JsonIter it = json_iter(timeline); json_next(&it);) {
		int64_t count = json_int(json_member(it.value, "articleCount"), 0);

		last = json_member(json_member(it.value, "keyReport"), "id");
		if (count >= most) {
			most = count;
			busiest = last;
		}
	}
	if (busiest.size)
		g_ptr_array_insert(ids, 0, json_text(busiest));
	if (last.size)
		g_ptr_array_insert(ids, MIN(ids->len, 1), json_text(last));
}

/*
 * Returns the articles that may stand for a story of `stories list`, best first. Its most typical
 * reports alone would often announce what has since happened.
 */
static GPtrArray *fetch_reports(const Briefing *briefing, const Record *story, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(Record) shown =
		story_show(briefing->reader, record_text(story, "id"), briefing->window, error);

	if (!shown)
		return NULL;

	g_autoptr(GPtrArray) typical = reports_newest_first(story);

	for (size_t i = 0; i < typical->len; i++)
		g_ptr_array_add(ids, g_strdup(record_text(typical->pdata[i], "id")));
	add_key_days(ids, record_get(shown, "timeline"));
	return store_get(briefing->store, ARTICLES, (const char *const *)ids->pdata, ids->len,
			 error);
}

static bool add_story(Briefing *briefing, Record *story, GError **error)
{
	g_autoptr(GPtrArray) articles = fetch_reports(briefing, story, error);

	if (!articles || !is_news(briefing, articles))
		return articles;

	Query *members = story_query(briefing->reader, record_text(story, "id"), error);

	if (!members)
		return false;
	query_add(briefing->told, members);
	record_set_text(story, "kind", "story");
	record_remove(story, "keyReport");
	add_item(briefing, story, articles);
	return true;
}

static size_t count_outlets(const GPtrArray *articles)
{
	g_autoptr(GHashTable) outlets = string_map_new(NULL);

	for (size_t i = 0; i < articles->len; i++)
		g_hash_table_add(outlets,
				 g_strdup(record_text_or_empty(articles->pdata[i], "source")));
	return g_hash_table_size(outlets);
}

/* Orders articles by how much of an event's name their titles have. */
static int compare_to_name(const void *left, const void *right, void *name)
{
	const Record *a = *(Record *const *)left, *b = *(Record *const *)right;

	return COMPARE(headline_overlap(name, record_text_or_empty(b, "title")),
		       headline_overlap(name, record_text_or_empty(a, "title")));
}

/* Completes and adds an item that has only an event's id and its periodCount. */
static bool add_event(Briefing *briefing, Record *item, GError **error)
{
	const char *id = record_text(item, "id");
	g_autoptr(Query) query = query_in_period(briefing, query_equals(EVENT_ID, id));
	g_autoptr(Record) event = NULL;

	if (!store_get_one(briefing->store, EVENTS, id, &event, error))
		return false;
	if (!event || !record_is_enabled(event))
		return true;

	Selection newest = { ARTICLES, query, ORDER_NEWEST, .limit = MAX_EVENT_ARTICLES };
	g_autoptr(GPtrArray) articles = store_select(briefing->store, &newest, error);
	const char *name = record_text_or_empty(event, "eventName");

	if (!articles || !is_news(briefing, articles))
		return articles;
	query_add(briefing->told, query_equals(EVENT_ID, id));
	g_ptr_array_sort_with_data(articles, compare_to_name, (void *)name);
	record_set_text(item, "kind", "event");
	record_set_text(item, "name", name);
	record_set_int(item, "periodOutlets", (int64_t)count_outlets(articles));
	add_item(briefing, item, articles);
	return true;
}

static int64_t period_count(const Record *item)
{
	return json_int(record_get(item, "periodCount"), 0);
}

/* Orders events by falling size, and then by falling id, which begins with the day. */
static int compare_sizes(const void *left, const void *right)
{
	const Record *a = *(Record *const *)left, *b = *(Record *const *)right;

	return COMPARE(period_count(b), period_count(a))
		       ?: strcmp(record_text(b, "id"), record_text(a, "id"));
}

/* Returns {id, periodCount} for the events with the most articles in the period, largest first. */
static GPtrArray *list_events(const Briefing *briefing, size_t limit, GError **error)
{
	g_autoptr(Query) filed = query_in_period(briefing, query_not(query_equals(EVENT_ID, "")));
	g_auto(Counts) counts = { .by = { { .field = EVENT_ID } }, .dimensions = 1 };
	g_autoptr(GPtrArray) events = record_array_new();

	if (!store_count_by(briefing->store, ARTICLES, filed, &counts, error))
		return NULL;
	if (!counts.groups)
		return g_steal_pointer(&events);
	EACH_ENTRY(key, value, counts.groups) {
		const CountGroup *group = value;
		char *id = json_text((Json){ group->key, strlen(group->key) });

		if (!id)
			continue;

		Record *event = record_new();

		record_take_text(event, "id", id);
		record_set_int(event, "periodCount", (int64_t)group->count);
		g_ptr_array_add(events, event);
	}
	g_ptr_array_sort(events, compare_sizes);
	g_ptr_array_set_size(events, (int)MIN(events->len, limit));
	return g_steal_pointer(&events);
}

/* Returns true if an event, rather than a story, takes the next place. Either may be NULL. */
static bool event_goes_first(const Briefing *briefing, const Record *event, const Record *story)
{
	if (!event || !story)
		return event;
	if (period_count(story) < MIN_LEADING_REPORTS)
		return period_count(event) >= MIN_LEADING_REPORTS;
	return briefing->items->len >= MIN_LEADING_STORIES &&
	       period_count(event) >= MIN_EVENT_ADVANTAGE * period_count(story);
}

static bool add_items(Briefing *briefing, const GPtrArray *stories, const GPtrArray *events,
		      GError **error)
{
	for (size_t i = 0, j = 0; briefing->items->len < briefing->limit;) {
		Record *story = i < stories->len ? stories->pdata[i] : NULL;
		Record *event = j < events->len ? events->pdata[j] : NULL;
		bool is_event = event_goes_first(briefing, event, story);
		Record *item = is_event ? event : story;

		if (!item ||
		    (period_count(item) < MIN_LEADING_REPORTS && briefing->items->len >= MIN_ITEMS))
			break;
		if (!(is_event ? add_event : add_story)(briefing, item, error))
			return false;
		i += !is_event;
		j += is_event;
	}
	return true;
}

GPtrArray *briefing_make(Store *store, Window window, size_t limit, GError **error)
{
	/* Stories have a period's figures and reports only if the period has an end or a start. */
	if (window_is_all(window))
		window.until = time_now() + TIME_DAY;

	size_t candidates = MIN(limit, SIZE_MAX / CANDIDATES_PER_ITEM) * CANDIDATES_PER_ITEM;
	StoryRequest request = { window, .order = STORY_ORDER_COVERAGE, .limit = candidates };
	g_autoptr(StoryReader) reader = story_reader_new(store, error);
	g_autoptr(GPtrArray) items = record_array_new();
	g_autoptr(Query) told = query_some_of(1);
	Briefing briefing = { store, reader, window, limit, items, told };
	g_autoptr(GPtrArray) stories = reader ? stories_list(reader, &request, error) : NULL;
	g_autoptr(GPtrArray) events = stories ? list_events(&briefing, candidates, error) : NULL;

	if (!events || !add_items(&briefing, stories, events, error))
		return NULL;
	return g_steal_pointer(&items);
}
