/*
 * Groups the unfiled articles around each day that has changed, as `events suggest` does, and adds
 * the groups that report a happening, as `events add` does.
 *
 * An article that `archive` has yet to examine may belong to a stored event, so it counts for
 * nothing. The checkpoint therefore follows that of `archive`, and the next run meets the article.
 */
#include "gaoku/archive/automatic_events.h"
#include "gaoku/archive/suggest.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"
#include "gaoku/nlp/title_names.h"
#include "gaoku/reindex/backlog.h"
#include "gaoku/store/job_fence.h"
#include "gaoku/store/written_since.h"

#define CHECKPOINT "automatic-events"
#define FILING_CHECKPOINT "archive"

enum {
	/* A new report can complete a group with those of this many days on either side. */
	REACH_DAYS = 1,
	/* This many days on either side are read, which shows the titles of daily columns. */
	CONTEXT_DAYS = 3,
	MAX_BATCH_EVENTS = 2000,
	LONG_NAME_CHARS = 36,
};

typedef struct {
	Store *store;
	const AutomaticRequest *request;
	RecordFn take;
	void *data;
	Suggester *suggester;
	GHashTable *days;    /* The starts of the days that have changed. */
	bool is_incremental; /* If false, `days` is not used. */
	GHashTable *weights; /* Maps the hash of an article's id to its news_weight(), unless 0. */
	GPtrArray *batch;
} Creation;

static void creation_clear(Creation *creation)
{
	suggester_free(creation->suggester);
	g_hash_table_unref(creation->days);
	g_hash_table_unref(creation->weights);
	g_ptr_array_unref(creation->batch);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Creation, creation_clear)

static void *id_key(const char *id)
{
	return GSIZE_TO_POINTER(text_hash(id, strlen(id), 0));
}

static Query *unfiled_query(Window window)
{
	Query *query = query_add(query_all_of(), query_equals("relationEvent.eventId", ""));

	query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	return query_add(query, query_time(window.since, window.until));
}

static bool note_day(Record *article, void *days, G_GNUC_UNUSED GError **error)
{
	Time time = record_time(article, "publishTime");

	if (time != TIME_NONE)
		g_hash_table_add(days, g_memdup2(&(Time){ time_period_start(time, PERIOD_DAY, 0) },
						 sizeof(Time)));
	return true;
}

static bool is_near_change(const Creation *creation, Time time)
{
	for (int offset = -REACH_DAYS; offset <= REACH_DAYS; offset++)
		if (g_hash_table_contains(creation->days,
					  &(Time){ time_period_start(time, PERIOD_DAY, offset) }))
			return true;
	return false;
}

static bool add_article(Record *article, void *data, GError **error)
{
	Creation *creation = data;
	const char *title = record_text(article, "title");
	Time time = record_time(article, "publishTime");

	if (!title || time == TIME_NONE || article_was_unlinked(article))
		return true;

	bool is_news;
	int weight = news_weight(title, record_text_or_empty(article, "content"), &is_news);

	/* The stories of a round-up are briefs, which report news even where the headline hides it.
	 */
	if (weight && record_text(article, PARENT_ID))
		weight = NEWS_WEIGHT_OF_EVENT;
	if (weight && (!creation->is_incremental || is_near_change(creation, time)))
		g_hash_table_insert(creation->weights, id_key(record_text(article, "id")),
				    GINT_TO_POINTER(weight));
	return is_news ? suggester_add_news(article, creation->suggester, error)
		       : suggester_add(article, creation->suggester, error);
}

static bool read_window(Creation *creation, Window window, GError **error)
{
	g_autoptr(Query) query = unfiled_query(window);

	return store_each(creation->store, &(Selection){ ARTICLES, .query = query }, add_article,
			  creation, error);
}

static int by_start(const void *a, const void *b)
{
	return COMPARE(*(const Time *)a, *(const Time *)b);
}

static bool read_changed_days(Creation *creation, const char *position, GError **error)
{
	g_autoptr(Query) unfiled = unfiled_query((Window)WINDOW_ALL);

	if (!store_each_written(creation->store, &(Selection){ ARTICLES, .query = unfiled },
				position, note_day, creation->days, error))
		return false;

	g_autoptr(GList) days = g_list_sort(g_hash_table_get_keys(creation->days), by_start);

	for (const GList *day = days; day;) {
		Window window = { .since = time_period_start(*(Time *)day->data, PERIOD_DAY,
							     -CONTEXT_DAYS) };

		do {
			window.until =
				time_period_start(*(Time *)day->data, PERIOD_DAY, CONTEXT_DAYS + 1);
			day = day->next;
		} while (day && time_period_start(*(Time *)day->data, PERIOD_DAY, -CONTEXT_DAYS) <=
					window.until);
		if (!read_window(creation, window, error))
			return false;
	}
	return true;
}

static bool drop_weight(Record *article, void *weights, G_GNUC_UNUSED GError **error)
{
	g_hash_table_remove(weights, id_key(record_text(article, "id")));
	return true;
}

static bool is_happening(const Creation *creation, const Record *suggestion)
{
	int sum = 0;

	for (JsonIter it = json_iter(record_get(suggestion, ARTICLE_IDS)); json_next(&it);) {
		g_autofree char *id = json_text(it.value);

		sum += GPOINTER_TO_INT(g_hash_table_lookup(creation->weights, id_key(id)));
	}
	return sum >= NEWS_WEIGHT_OF_EVENT;
}

static bool store_batch(Creation *creation, GError **error)
{
	GPtrArray *batch = creation->batch;
	g_autoptr(GPtrArray) stored = events_add(creation->store, batch, ADD_UNSEEN, NULL, error);

	for (size_t i = 0; stored && i < stored->len; i++)
		if (record_field_equal(stored->pdata[i], batch->pdata[i], TITLE_HASHES) &&
		    !creation->take(stored->pdata[i], creation->data, error))
			return false;
	g_ptr_array_set_size(batch, 0);
	return stored;
}

static bool add_suggestion(Record *event, void *data, GError **error)
{
	Creation *creation = data;

	if (!is_happening(creation, event))
		return true;
	if (!event_clean(event, DATE_ORDER_UNKNOWN, error))
		return false;

	const char *name = record_text(event, "eventName");
	char *shortened =
		text_length(name, strlen(name)) >= LONG_NAME_CHARS ? name_shorten(name) : NULL;

	if (shortened)
		record_take_text(event, "eventName", shortened);
	record_set_bool(event, AUTOMATIC, true);
	g_ptr_array_add(creation->batch, record_ref(event));
	return creation->batch->len < MAX_BATCH_EVENTS || store_batch(creation, error);
}

static bool create_events(Creation *creation, GError **error)
{
	if (!g_hash_table_size(creation->weights))
		return true;
	return store_refresh(creation->store, EVENTS, error) &&
	       suggester_finish(creation->suggester, creation->request->allows_lone ? 1 : 2,
				add_suggestion, creation, error) &&
	       store_batch(creation, error);
}

/* Returns the position in the articles' writes up to which `archive` has filed, as a new string. */
static char *filed_position(Store *store, GError **error)
{
	g_autoptr(Record) checkpoint = NULL;

	if (!store_get_one(store, CHECKPOINTS, FILING_CHECKPOINT, &checkpoint, error))
		return NULL;
	return g_strdup(record_text(checkpoint, ARTICLES))
		       ?: store_position(store, ARTICLES, error);
}

static bool create_since_checkpoint(Creation *creation, const Analyzer *analyzer, GError **error)
{
	Store *store = creation->store;
	g_autofree char *position = filed_position(store, error);
	g_autofree char *environment = backlog_environment(analyzer);
	g_autoptr(Record) last = NULL;

	if (!position || !store_get_one(store, CHECKPOINTS, CHECKPOINT, &last, error))
		return false;

	g_autoptr(GPtrArray) records = record_array_new();
	Record *next = record_new();

	g_ptr_array_add(records, next);
	record_set_text(next, "id", CHECKPOINT);
	record_take_text(next, "settings",
			 g_strdup_printf("%s %d", environment, creation->request->allows_lone));
	record_set_text(next, ARTICLES, position);
	creation->is_incremental =
		!creation->request->is_full && record_field_equal(last, next, "settings");
	if (!*position || (creation->is_incremental && record_is(last, ARTICLES, position)))
		return true;

	bool was_read = creation->is_incremental
				? read_changed_days(creation, record_text(last, ARTICLES), error)
				: read_window(creation, (Window)WINDOW_ALL, error);

	return was_read &&
	       store_each_written(store, &(Selection){ .collection = ARTICLES }, position,
				  drop_weight, creation->weights, error) &&
	       create_events(creation, error) && fence_check(store, error) &&
	       store_edit_one(store, CHECKPOINTS, CHECKPOINT, edit_replace, records, error);
}

bool events_create_automatic(Store *store, const Analyzer *analyzer,
			     const AutomaticRequest *request, RecordFn take, void *data,
			     GError **error)
{
	g_auto(Creation) creation = {
		store,
		request,
		take,
		data,
		suggester_new(analyzer, store),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
		.weights = g_hash_table_new(NULL, NULL),
		.batch = record_array_new(),
	};

	if (window_is_all(request->window))
		return create_since_checkpoint(&creation, analyzer, error);
	return read_window(&creation, request->window, error) && create_events(&creation, error);
}
