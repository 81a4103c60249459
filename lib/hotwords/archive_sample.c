/* Picks a few articles at each of many evenly spaced times; see archive_sample.h. */
#include "gaoku/hotwords/archive_sample.h"
#include "gaoku/core/containers.h"
#include "gaoku/store/articles.h"

enum { SAMPLE_TIMES = 50, ARTICLES_PER_TIME = 30, MAX_SPAN_DAYS = 730, MAX_FETCHED_ARTICLES = 200 };

/* Returns the first enabled articles of a window, with only their ids and times. */
static GPtrArray *select_articles(Store *store, Window window, Order order, size_t limit,
				  GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_time(window.since, window.until));

	query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	return store_select(
		store, &(Selection){ ARTICLES, query, order, limit, .only_field = "publishTime" },
		error);
}

/* Narrows a window to the times of its articles, or to nothing if it has none. */
static bool narrow_to_articles(Store *store, Window *window, GError **error)
{
	g_autoptr(GPtrArray) newest = select_articles(store, *window, ORDER_NEWEST, 1, error);

	if (!newest || !newest->len) {
		window->until = window->since;
		return newest;
	}
	window->until = record_time(newest->pdata[0], "publishTime") + 1;
	window->since = window->until - MAX_SPAN_DAYS * TIME_DAY;

	g_autoptr(GPtrArray) oldest = select_articles(store, *window, ORDER_OLDEST, 1, error);

	if (oldest && oldest->len)
		window->since = record_time(oldest->pdata[0], "publishTime");
	return oldest;
}

GHashTable *archive_sample_new(Store *store, GError **error)
{
	g_autoptr(GHashTable) ids = string_map_new(NULL);
	Window rest = { TIME_NONE, .until = time_now() + TIME_DAY };

	if (!narrow_to_articles(store, &rest, error))
		return NULL;
	for (Time times_left = SAMPLE_TIMES; times_left && rest.since < rest.until; times_left--) {
		g_autoptr(GPtrArray) articles =
			select_articles(store, rest, ORDER_NEWEST, ARTICLES_PER_TIME, error);

		if (!articles)
			return NULL;
		rest.until -= (rest.until - rest.since) / times_left;
		for (size_t i = 0; i < articles->len; i++) {
			g_hash_table_add(ids, g_strdup(record_text(articles->pdata[i], "id")));
			rest.until =
				MIN(rest.until, record_time(articles->pdata[i], "publishTime"));
		}
	}
	return g_steal_pointer(&ids);
}

bool archive_sample_each(Store *store, GHashTable *ids, RecordFn callback, void *data,
			 GError **error)
{
	guint count;
	g_autofree const char **all = (const char **)g_hash_table_get_keys_as_array(ids, &count);

	for (size_t done = 0; done < count; done += MAX_FETCHED_ARTICLES) {
		g_autoptr(GPtrArray) articles =
			store_get(store, ARTICLES, all + done,
				  MIN(count - done, MAX_FETCHED_ARTICLES), error);

		if (!articles)
			return false;
		for (size_t i = 0; i < articles->len; i++) {
			Record *article = articles->pdata[i];

			if (article && record_is_enabled(article) &&
			    !callback(article, data, error))
				return false;
		}
	}
	return true;
}
