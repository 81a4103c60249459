/* Finds events by their names, or by the text of their articles. */
#include "gaoku/search/search.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/events/events.h"

const char *const event_order_names[] = { "newest", "oldest", "size", NULL };

enum { MAX_BATCH_EVENTS = 500 };

typedef struct {
	Store *store;
	EventNames *names;
	/*
	 * Maps an event's id to its number of matching articles. NULL if only names are searched.
	 */
	GHashTable *matches;
	RecordFn take;
	void *data;
	/* Holds an error from the filter callback is_shown(), which has no way to return one. */
	GError *failure;
} EventSearch;

static Query *all_texts_query(char **texts)
{
	Query *query = query_all_of();

	for (; *texts; texts++)
		if (**texts)
			query_add(query, query_text(NULL, *texts));
	return query;
}

static size_t matches_of(const EventSearch *search, const char *id)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(search->matches, id));
}

static bool note_match(Record *article, void *data, GError **error)
{
	const EventSearch *search = data;
	g_autofree char *id = article_event_id(article);
	const Record *event = NULL;

	if (id && !event_names_resolve(search->names, id, &event, error))
		return false;
	if (event)
		g_hash_table_insert(
			search->matches, g_strdup(record_text(event, "id")),
			GSIZE_TO_POINTER(matches_of(search, record_text(event, "id")) + 1));
	return true;
}

static bool find_matches(EventSearch *search, char **texts, GError **error)
{
	g_autoptr(Query) query = all_texts_query(texts);

	query_add(query, query_not(query_equals("relationEvent.eventId", "")));
	query_add(query, query_equals("status", "ENABLE"));
	return store_each(search->store,
			  &(Selection){ ARTICLES, query, ORDER_ID, .only_field = "relationEvent" },
			  note_match, search, error);
}

static bool has_matches(const Record *event, G_GNUC_UNUSED const char *value, void *search)
{
	return matches_of(search, record_text(event, "id"));
}

static bool is_shown(const Record *event, G_GNUC_UNUSED const char *value, void *data)
{
	EventSearch *search = data;
	const char *id = record_text_or_empty(event, "id");
	bool withdrawn;

	if (search->failure || !event_is_withdrawn(search->names, id, &withdrawn, &search->failure))
		return false;
	return !withdrawn;
}

static bool asks_only_for_enabled(const char *statuses)
{
	return !statuses || !*statuses || text_choice(status_names, statuses) == STATUS_ENABLE;
}

static bool take_event(Record *event, void *data, GError **error)
{
	const EventSearch *search = data;

	if (search->matches)
		record_set_int(event, MATCH_COUNT, matches_of(search, record_text(event, "id")));
	return event_count_articles(search->names, event, error) &&
	       search->take(event, search->data, error);
}

static bool is_automatic(const Record *event, G_GNUC_UNUSED const char *value,
			 G_GNUC_UNUSED void *data)
{
	return record_is_true(event, AUTOMATIC);
}

typedef struct {
	char *id;
	int64_t article_count;
} EventSize;

static void event_size_clear(void *size)
{
	g_free(((EventSize *)size)->id);
}

static bool note_size(Record *event, void *sizes, G_GNUC_UNUSED GError **error)
{
	EventSize size = { g_strdup(record_text(event, "id")),
			   json_int(record_get(event, ARTICLE_COUNT), 0) };

	return g_array_append_val(sizes, size);
}

static int larger_first(const void *a, const void *b)
{
	return COMPARE(((const EventSize *)b)->article_count,
		       ((const EventSize *)a)->article_count);
}

/* Only ids and sizes are held for sorting. The sort is stable, so ties keep the selection's order.
 */
static bool take_by_size(EventSearch *search, Selection selection, GError **error)
{
	g_autoptr(GArray) sizes = g_array_new(false, false, sizeof(EventSize));
	EventSearch counting = { search->store, search->names, .take = note_size, .data = sizes };
	size_t limit = selection.limit ?: SIZE_MAX;

	g_array_set_clear_func(sizes, event_size_clear);
	selection.limit = 0;
	if (!store_each(search->store, &selection, take_event, &counting, error))
		return false;
	g_array_sort(sizes, larger_first);
	limit = MIN(limit, sizes->len);
	for (size_t done = 0; done < limit; done += MAX_BATCH_EVENTS) {
		const char *ids[MAX_BATCH_EVENTS];
		size_t count = MIN(limit - done, MAX_BATCH_EVENTS);

		for (size_t i = 0; i < count; i++)
			ids[i] = g_array_index(sizes, EventSize, done + i).id;

		g_autoptr(GPtrArray) events = store_get(search->store, EVENTS, ids, count, error);

		if (!events)
			return false;
		for (size_t i = 0; i < count; i++)
			if (events->pdata[i] && !take_event(events->pdata[i], search, error))
				return false;
	}
	return true;
}

bool events_search(Store *store, const EventRequest *request, RecordFn take, void *data,
		   GError **error)
{
	Query *status = query_status(request->statuses, error);

	if (!status)
		return false;
	g_autoptr(Query) query = query_add(query_all_of(), status);
	g_autoptr(EventNames) names = event_names_new(store);
	g_autoptr(GHashTable) matches = string_map_new(NULL);
	EventSearch search = { store, names, request->in_articles ? matches : NULL, take,
			       .data = data };

	if (search.matches && !find_matches(&search, request->texts, error))
		return false;

	Query *named = all_texts_query(request->texts);

	if (search.matches)
		named = query_add(query_add(query_some_of(1), named),
				  query_test(has_matches, "", &search));
	query_add(query, named);
	if (!window_is_all(request->window))
		query_add(query, query_time(request->window.since, request->window.until));
	if (request->only_automatic)
		query_add(query, query_test(is_automatic, "", NULL));
	if (request->only_manual)
		query_add(query, query_not(query_test(is_automatic, "", NULL)));
	if (asks_only_for_enabled(request->statuses))
		query_add(query, query_test(is_shown, "", &search));

	Selection selection = { EVENTS, query,
				request->order == EVENTS_OLDEST ? ORDER_OLDEST : ORDER_NEWEST,
				.limit = request->limit };
	bool ok = request->order == EVENTS_LARGEST
			  ? take_by_size(&search, selection, error)
			  : store_each(store, &selection, take_event, &search, error);

	return search.failure ? fail_with(ok ? error : NULL, &search.failure) : ok;
}
