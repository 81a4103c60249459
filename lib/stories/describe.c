/* Makes the records that describe stories: their figures, key reports, timelines and reasons. */
#include "gaoku/core/text.h"
#include "gaoku/store/articles.h"
#include "naming.h"
#include "reader.h"
#include "terms.h"

#include <math.h>

enum {
	MAX_PERIOD_REPORTS = 3,
	MAX_NEW_DAYS = 3,
	/* A story is over after several of its usual pauses, within these bounds. */
	MAX_QUIET_PAUSES = 3,
	MIN_QUIET_DAYS = 7,
	MAX_QUIET_DAYS = 60,
	MAX_FETCHED_ARTICLES = 200,
};

const char *const story_order_names[] = { "coverage", "size", "newest", NULL };

/* The members of a story that lie in a period. */
typedef struct {
	const Member *first;
	size_t count;
} Slice;

static Slice slice_of(const GArray *members, Time since, Time until)
{
	Slice slice = { 0 };

	EACH(const Member, member, members)
		if (since <= member->time && member->time < until && !slice.count++)
			slice.first = member;
	return slice;
}

static size_t count_outlets(Slice slice)
{
	g_autoptr(GHashTable) outlets = g_hash_table_new(g_int_hash, g_int_equal);

	for (size_t i = 0; i < slice.count; i++)
		g_hash_table_add(outlets, (void *)&slice.first[i].outlet);
	return g_hash_table_size(outlets);
}

/* Returns the leading members of a slice that are of one day. */
static Slice first_day_of(Slice slice)
{
	Time end = day_start(day_of(slice.first->time) + 1);
	Slice day = { slice.first, 1 };

	while (day.count < slice.count && slice.first[day.count].time < end)
		day.count++;
	return day;
}

static Slice slice_after(Slice slice, Slice start)
{
	return (Slice){ slice.first + start.count, slice.count - start.count };
}

static size_t count_days(Slice slice)
{
	size_t days = 0;

	for (; slice.count; slice = slice_after(slice, first_day_of(slice)))
		days++;
	return days;
}

/* Returns the time as of which a window's stories are judged. */
static Time end_of(Window window)
{
	return window.until == TIME_END ? time_now() : window.until;
}

static const char *state_of(const Story *story, Window window)
{
	Slice past = slice_of(story->members, TIME_NONE, window.until);

	if (!past.count)
		return "new";

	Time end = end_of(window), first = past.first->time, last = past.first[past.count - 1].time;
	Time days = (Time)count_days(past);
	Time pause = (last - first) / (days > 1 ? days - 1 : 1);
	Time quiet = CLAMP(MAX_QUIET_PAUSES * pause, MIN_QUIET_DAYS * TIME_DAY,
			   MAX_QUIET_DAYS * TIME_DAY);

	if (end - last > quiet)
		return "over";

	bool began_in_window = window.since != TIME_NONE && first >= window.since;

	return began_in_window || end - first <= MAX_NEW_DAYS * TIME_DAY ? "new" : "continuing";
}

static const char *trend_of(size_t count, size_t previous)
{
	if (4 * count > 5 * previous)
		return "rising";
	return 5 * count < 4 * previous ? "falling" : "steady";
}

static void set_period_figures(Record *record, const Story *story, Window window)
{
	Slice period = slice_of(story->members, window.since, window.until);

	record_set_int(record, "periodCount", (int64_t)period.count);
	record_set_int(record, "periodOutlets", (int64_t)count_outlets(period));
	if (window.since == TIME_NONE)
		return;

	Time length = MAX(end_of(window) - window.since, 0);
	Slice previous = slice_of(story->members, window.since - length, window.since);

	record_set_int(record, "previousCount", (int64_t)previous.count);
	record_set_int(record, "previousOutlets", (int64_t)count_outlets(previous));
	record_set_text(record, "trend", trend_of(period.count, previous.count));
}

/* Returns a new record with a story's name and figures. */
static Record *summarise(StoryReader *reader, Story *story, Window window, GError **error)
{
	if (!record_text(story->stored, "name")) {
		const Analyzer *analyzer = reader_analyzer(reader, error);

		if (!analyzer ||
		    !story_set_name(reader->store, analyzer, story->members, story->stored, error))
			return NULL;
	}

	Slice all = slice_of(story->members, TIME_NONE, TIME_END);
	bool is_named_by_person = record_text(story->decisions, "name");
	Record *record = record_new();

	record_set_text(record, "id", story->id);
	record_copy_field(record, is_named_by_person ? story->decisions : story->stored, "name");
	record_set_text(record, "namedBy", is_named_by_person ? "PERSON" : "AI");
	record_set_text(record, "state", state_of(story, window));
	record_set_int(record, "articleCount", (int64_t)all.count);
	record_set_int(record, "outletCount", (int64_t)count_outlets(all));
	record_set_int(record, "dayCount", (int64_t)count_days(all));
	if (all.count) {
		record_set_time(record, "firstTime", all.first->time);
		record_set_time(record, "lastTime", all.first[all.count - 1].time);
	}
	record_copy_field(record, story->stored, "names");
	record_copy_field(record, story->decisions, "query");
	if (!window_is_all(window))
		set_period_figures(record, story, window);
	return record;
}

/* Returns a new record that cites an article. */
static Record *cite(const Record *article)
{
	static const char *const fields[] = { "id", "title", "publishTime", "source", "url" };
	Record *citation = record_new();

	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
		record_copy_field(citation, article, fields[i]);
	return citation;
}

static int compare_scores(const void *left, const void *right)
{
	const Member *a = *(const Member *const *)left, *b = *(const Member *const *)right;

	return b->score - a->score ?: (a < b) - (a > b);
}

/* Adds the members of a slice that are most typical of their story to an array. */
static void add_key_members(GPtrArray *chosen, Slice slice, size_t count)
{
	g_autoptr(GPtrArray) ranked = g_ptr_array_new();

	for (size_t i = 0; i < slice.count; i++)
		g_ptr_array_add(ranked, (void *)&slice.first[i]);
	g_ptr_array_sort(ranked, compare_scores);
	for (size_t i = 0; i < MIN(count, ranked->len); i++)
		g_ptr_array_add(chosen, ranked->pdata[i]);
}

typedef struct {
	Record *record;
	double rank;
	GArray *key_members;
} Listed;

static void listed_clear(void *data)
{
	const Listed *listed = data;

	record_unref(listed->record);
	g_array_unref(listed->key_members);
}

typedef struct {
	StoryReader *reader;
	const StoryRequest *request;
	GArray *listed;
} Listing;

static bool has_texts(const Record *record, char **texts)
{
	g_autoptr(GString) names = g_string_new(record_text(record, "name"));

	for (JsonIter it = json_iter(record_get(record, "names")); json_next(&it);)
		json_append_text(g_string_append_c(names, '/'), it.value);

	g_autofree char *searched = match_key(names->str);

	for (; texts && *texts; texts++) {
		g_autofree char *wanted = match_key(*texts);

		if (!strstr(searched, wanted))
			return false;
	}
	return true;
}

static double rank_of(const Story *story, Slice period, StoryOrder order)
{
	if (order == STORY_ORDER_SIZE)
		return story->members->len;
	if (!period.count)
		return 0;
	if (order == STORY_ORDER_NEWEST)
		return (double)period.first[period.count - 1].time;
	return (double)period.count * log2(1 + (double)count_outlets(period));
}

static bool add_listed(Story *story, void *data, GError **error)
{
	const Listing *listing = data;
	Window window = listing->request->window;
	Slice period = slice_of(story->members, window.since, window.until);

	if (!period.count && !window_is_all(window))
		return true;

	g_autoptr(Record) record = summarise(listing->reader, story, window, error);
	g_autoptr(GPtrArray) chosen = g_ptr_array_new();

	if (!record || !has_texts(record, listing->request->texts))
		return record;

	Listed listed = { g_steal_pointer(&record), rank_of(story, period, listing->request->order),
			  members_new() };

	add_key_members(chosen, period, window_is_all(window) ? 0 : MAX_PERIOD_REPORTS);
	for (size_t i = 0; i < chosen->len; i++)
		members_add_copy(listed.key_members, chosen->pdata[i]);
	g_array_append_val(listing->listed, listed);
	return true;
}

static int compare_listed(const void *left, const void *right)
{
	const Listed *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank > b->rank ? -1 : 1;
	return strcmp(record_text(a->record, "id"), record_text(b->record, "id"));
}

static bool set_reports(Store *store, const Listed *listed, GError **error)
{
	g_autoptr(GPtrArray) members = g_ptr_array_new();
	g_autoptr(GPtrArray) reports = record_array_new();

	EACH(Member, member, listed->key_members)
		g_ptr_array_add(members, member);

	g_autoptr(GPtrArray) articles = members_fetch(store, members, error);

	for (size_t i = 0; articles && i < articles->len; i++)
		if (articles->pdata[i])
			g_ptr_array_add(reports, cite(articles->pdata[i]));
	if (reports->len) {
		record_take_bytes(listed->record, "keyReport", record_json(reports->pdata[0]));
		record_set_records(listed->record, "reports", reports);
	}
	return articles;
}

GPtrArray *stories_list(StoryReader *reader, const StoryRequest *request, GError **error)
{
	g_autoptr(GArray) all = g_array_new(false, false, sizeof(Listed));
	g_autoptr(GPtrArray) records = record_array_new();
	Listing listing = { reader, request, all };

	g_array_set_clear_func(all, listed_clear);
	if (!each_story(reader, request->window.since, add_listed, &listing, error))
		return NULL;
	g_array_sort(all, compare_listed);
	if (request->limit && request->limit < all->len)
		g_array_set_size(all, request->limit);
	EACH(const Listed, listed, all) {
		if (!set_reports(reader->store, listed, error))
			return NULL;
		g_ptr_array_add(records, record_ref(listed->record));
	}
	return g_steal_pointer(&records);
}

/* Adds a day of a story to its timeline, unless the day's key report has gone meanwhile. */
static void add_development(GPtrArray *timeline, Slice day, const Record *key_report)
{
	if (!key_report)
		return;

	g_autoptr(Record) citation = cite(key_report);
	g_autofree char *event_id = article_event_id(key_report);
	Record *development = record_new();

	record_set_text(development, "date", time_format_period(day.first->time, PERIOD_DAY).text);
	record_set_int(development, "articleCount", (int64_t)day.count);
	record_set_int(development, "outletCount", (int64_t)count_outlets(day));
	record_set_text(development, "eventId", event_id);
	record_take_bytes(development, "keyReport", record_json(citation));
	g_ptr_array_add(timeline, development);
}

static bool set_timeline(Store *store, Record *record, Slice rest, GError **error)
{
	g_autoptr(GPtrArray) timeline = record_array_new();

	while (rest.count) {
		g_autoptr(GPtrArray) members = g_ptr_array_new();
		Slice days[MAX_FETCHED_ARTICLES] = { 0 };

		for (size_t i = 0; i < MAX_FETCHED_ARTICLES && rest.count; i++) {
			days[i] = first_day_of(rest);
			add_key_members(members, days[i], 1);
			rest = slice_after(rest, days[i]);
		}

		g_autoptr(GPtrArray) articles = members_fetch(store, members, error);

		if (!articles)
			return false;
		for (size_t i = 0; i < MAX_FETCHED_ARTICLES && days[i].count; i++)
			add_development(timeline, days[i], articles->pdata[i]);
	}
	record_set_records(record, "timeline", timeline);
	return true;
}

Record *story_show(StoryReader *reader, const char *id, Window window, GError **error)
{
	g_auto(Story) story = { 0 };

	if (!story_find(reader, id, &story, error))
		return NULL;

	g_autoptr(Record) record = summarise(reader, &story, window, error);
	Slice period = slice_of(story.members, window.since, window.until);

	if (!record || !set_timeline(reader->store, record, period, error))
		return NULL;
	return g_steal_pointer(&record);
}

/* Returns a new record that says why an article is in its story. */
static Record *explain(const Analyzer *analyzer, const Member *member, const Record *article)
{
	Record *record = cite(article);

	if (member->expression) {
		record_take_text(record, "reason",
				 g_strconcat("matches ", member->expression, NULL));
		return record;
	}

	/* Only hashes are stored, so the terms are spelled from the article itself. */
	Genre genre;
	g_autoptr(GArray) terms = article_terms(analyzer, article, &genre);
	g_autoptr(GPtrArray) shared = g_ptr_array_new();

	for (size_t i = 0; i < MAX_REASON_TERMS; i++)
		EACH(const ArticleTerm, term, terms)
			if (term->hash == member->reasons[i])
				g_ptr_array_add(shared, term->text);
	record_set_int(record, "similarity", member->score);
	record_set_texts(record, "sharedTerms", (const char *const *)shared->pdata, shared->len);
	g_ptr_array_add(shared, NULL);

	g_autofree char *listed = g_strjoinv(", ", (char **)shared->pdata);

	record_take_text(record, "reason",
			 g_strdup_printf("%d%% alike, sharing %s", member->score,
					 *listed ? listed : "words that have since changed"));
	return record;
}

GPtrArray *story_explain(StoryReader *reader, const char *id, char **article_ids, GError **error)
{
	g_autoptr(GPtrArray) records = record_array_new();
	const Analyzer *analyzer = reader_analyzer(reader, error);
	g_auto(Story) story = { 0 };

	if (!analyzer || !story_find(reader, id, &story, error))
		return NULL;

	g_autoptr(GPtrArray) members = story_pick_members(&story, article_ids, error);

	if (!members)
		return NULL;
	for (size_t i = 0; !*article_ids && i < story.members->len; i++)
		g_ptr_array_add(members, &g_array_index(story.members, Member, i));
	for (size_t done = 0; done < members->len; done += MAX_FETCHED_ARTICLES) {
		g_autoptr(GPtrArray) batch = g_ptr_array_new();

		for (size_t i = done; i < MIN(done + MAX_FETCHED_ARTICLES, members->len); i++)
			g_ptr_array_add(batch, members->pdata[i]);

		g_autoptr(GPtrArray) articles = members_fetch(reader->store, batch, error);

		if (!articles)
			return NULL;
		for (size_t i = 0; i < batch->len; i++)
			if (articles->pdata[i])
				g_ptr_array_add(records, explain(analyzer, batch->pdata[i],
								 articles->pdata[i]));
	}
	return g_steal_pointer(&records);
}
