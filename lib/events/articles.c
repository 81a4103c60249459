/* Selects, counts and lists the articles of one event. */
#include "gaoku/events/events.h"

/* The fields that event_describe() lists for each article. */
static const char *const listed_fields[] = {
	"id", "publishTime", "title", "materialType", "materialAdditionalType", "archiveStatus",
};

/* A merged or deleted event has no articles. */
static bool is_removed(const Record *event)
{
	return event_successor(event) || event_is_dissolved(event);
}

/* Returns a query for an event's enabled articles. */
static Query *event_articles(EventNames *names, const Record *event, GError **error)
{
	const char *id = record_text_or_empty(event, "id");
	Query *filed = is_removed(event) ? query_some_of(1) : event_names_query(names, id, error);

	if (!filed)
		return NULL;
	return query_add(query_add(query_all_of(), filed), query_equals("status", "ENABLE"));
}

GPtrArray *event_filed_articles(Store *store, const char *id, GError **error)
{
	g_autoptr(EventNames) names = event_names_new(store);
	g_autoptr(Query) filed = event_names_query(names, id, error);

	return filed ? store_select(store, &(Selection){ ARTICLES, filed, .order = ORDER_OLDEST },
				    error)
		     : NULL;
}

bool event_count_articles(EventNames *names, Record *event, GError **error)
{
	size_t count = 0;

	if (!is_removed(event) &&
	    !event_names_count(names, record_text_or_empty(event, "id"), true, &count, error))
		return false;
	record_set_int(event, ARTICLE_COUNT, count);
	return true;
}

static bool list_article(Record *article, void *items, G_GNUC_UNUSED GError **error)
{
	Record *item = record_new();

	for (size_t i = 0; i < G_N_ELEMENTS(listed_fields); i++)
		record_copy_field(item, article, listed_fields[i]);
	g_ptr_array_add(items, item);
	return true;
}

bool event_describe(Store *store, EventNames *names, Record *event, GError **error)
{
	g_autoptr(GPtrArray) items = record_array_new();
	size_t supplement = 0;
	const GPtrArray *merged = event_names_merged(names, record_text(event, "id"), error);

	if (!merged)
		return false;
	g_autoptr(Query) query = event_articles(names, event, error);

	if (!query || !store_each(store, &(Selection){ ARTICLES, query, .order = ORDER_OLDEST },
				  list_article, items, error))
		return false;
	for (size_t i = 0; i < items->len; i++)
		supplement += record_is(items->pdata[i], "materialAdditionalType", "SUPPLEMENT");

	g_autoptr(GPtrArray) merged_from = g_ptr_array_new();

	for (size_t i = 0; i < merged->len; i++)
		if (!strstr(merged->pdata[i], FORMER_DAY_MARK))
			g_ptr_array_add(merged_from, merged->pdata[i]);
	record_set_texts(event, "mergedFrom", (const char **)merged_from->pdata, merged_from->len);
	record_set_int(event, ARTICLE_COUNT, items->len);
	record_set_int(event, "normal", items->len - supplement);
	record_set_int(event, "supplement", supplement);
	record_set_records(event, "articles", items);
	return true;
}
