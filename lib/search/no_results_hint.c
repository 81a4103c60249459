/*
 * Guesses why a search found nothing: the store is empty, the time range is wrong, or the query
 * uses another search engine's syntax.
 */
#include "gaoku/search/search.h"

static const struct {
	const char *pattern, *advice;
} foreign_syntax[] = {
	{ "\\bOR\\b|\\|", "a query has no operators; for one term or another, give --any A B" },
	{ "\\b(AND|NOT)\\b|&&",
	  "a query has no operators; for A and B but not C, give A B --not C" },
	{ "\\*", "a query has no wildcards, and matches any part of a word as it is" },
	{ "[\"“”]", "quotation marks are searched for; each argument is one phrase already" },
	{ "[ \u3000]", "a space in a query is searched for; give each term as an argument" },
};

static const char *advice_on(const SearchRequest *request)
{
	for (size_t i = 0; i < G_N_ELEMENTS(foreign_syntax) && request->mode != MATCH_FUZZY; i++)
		for (char **text = request->texts; text && *text; text++)
			if (g_regex_match_simple(foreign_syntax[i].pattern, *text, 0, 0))
				return foreign_syntax[i].advice;
	if (request->window.to_now && time_now() - request->window.since < TIME_HOUR)
		return "in a span, m stands for minutes; three months are 3mo";
	if (request->event)
		return "--event takes an id, as events list shows them";
	if (request->conditions)
		return "--where wants a field's whole value; search --by FIELD lists the values";
	if (request->entities)
		return "--entity finds only the names of people, places and organisations; give "
		       "other words as a query";
	return NULL;
}

static bool end_of_archive(Store *store, const char *collection, Order order, Time *time,
			   GError **error)
{
	const char *field = store_time_field(collection);
	g_autoptr(Query) dated = query_time(TIME_NONE, TIME_END);
	g_autoptr(GPtrArray) found = store_select(
		store, &(Selection){ collection, dated, order, 1, .only_field = field }, error);

	*time = found && found->len ? record_time(found->pdata[0], field) : TIME_NONE;
	return found;
}

char *search_explain_nothing(Store *store, const SearchRequest *request, GError **error)
{
	const char *collection = request->collection ?: ARTICLES, *advice = advice_on(request);
	g_autofree char *mark = store_change_mark(store, collection, error);
	Time oldest, newest;

	if (!mark || !end_of_archive(store, collection, ORDER_OLDEST, &oldest, error) ||
	    !end_of_archive(store, collection, ORDER_NEWEST, &newest, error))
		return NULL;
	if (!*mark)
		return g_strdup_printf("found nothing: the collection \"%s\" is empty\n"
				       "hint: check GAOKU_HOME, or load some with store put",
				       collection);

	GString *text = g_string_new("found nothing");

	/*
	 * A search usually finds nothing because its time range counts back from today, while the
	 * stored articles are older.
	 */
	if (!window_is_all(request->window) && newest != TIME_NONE)
		g_string_append_printf(text, " in that time; the archive runs from %s to %s",
				       time_format_period(oldest, PERIOD_DAY).text,
				       time_format_period(newest, PERIOD_DAY).text);
	if (advice)
		g_string_append_printf(text, "\nhint: %s", advice);
	return g_string_free(text, false);
}
