/*
 * Guesses why a search found nothing: the store is empty, the hits were taken down, a name is
 * misspelled, the time range is wrong, or a plain query has the syntax of an expression.
 */
#include "gaoku/search/advice.h"
#include "gaoku/store/visibility.h"

#define WILDCARD_ADVICE "a query has no wildcards, and matches any part of a word as it is"

typedef struct {
	const char *pattern, *advice;
} SyntaxHint;

static const SyntaxHint foreign_syntax[] = {
	{ "\\bOR\\b|\\|",
	  "operators need -q; for one term or another, give -q 'A OR B' or --any A B" },
	{ "\\b(AND|NOT)\\b|&&",
	  "operators need -q; for A and B but not C, give -q 'A B NOT C' or A B --not C" },
	{ "\\bNEAR/|^[A-Za-z]+[:：](?!//)", "NEAR/n and fields such as title: need -q" },
	{ "\\*", WILDCARD_ADVICE },
	{ "\\S[ \u3000]+\\S",
	  "a query is one phrase, even with spaces; give each term as an argument, or use -q" },
};

static const SyntaxHint mistyped_expressions[] = {
	{ "(?:^|[\\s()（）])(?:and|or|not|near/\\d+)(?:$|[\\s()（）])",
	  "AND, OR, NOT and NEAR/n are operators only in capitals" },
	{ "\\p{Han}(?:AND|OR|NOT|NEAR/)|(?:AND|OR|NOT)\\p{Han}",
	  "an operator needs a space on each side" },
	{ "(?:^|[\\s(（])\\p{Han}{2,3}[:：]",
	  "fields have English names, such as title:, content:, source: and person:" },
	{ "\\*", WILDCARD_ADVICE },
};

static const char *find_advice(const SyntaxHint *hints, size_t count, char **texts)
{
	for (const SyntaxHint *hint = hints; hint < hints + count; hint++)
		for (char **text = texts; text && *text; text++)
			if (g_regex_match_simple(hint->pattern, *text, 0, 0))
				return hint->advice;
	return NULL;
}

static const char *advice_on(const SearchRequest *request)
{
	const char *on_syntax =
		find_advice(foreign_syntax, G_N_ELEMENTS(foreign_syntax), request->texts);

	if (on_syntax && request->mode != MATCH_FUZZY)
		return on_syntax;
	if (request->literal)
		return "without --literal, quotation marks, hyphens and spaces are ignored";
	if (request->window.to_now && time_now() - request->window.since < TIME_HOUR)
		return "in a span, m stands for minutes; three months are 3mo";
	if (request->event)
		return "--event takes an id, as events list shows them";
	if (request->sources)
		return "--source wants whole names with , between them; --by source lists them";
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

/* Counts the hits that the default status leaves out, if this account may know of them. */
static bool count_taken_down(Store *store, const SearchRequest *request, size_t *count,
			     GError **error)
{
	*count = 0;
	if (request->statuses || visibility_is_restricted())
		return true;

	SearchRequest wider = *request;

	wider.statuses = "DISABLE,DELETE";

	g_autoptr(Search) search = search_new(store, &wider, error);

	/* A round-up that its items replaced has the status DELETE, but nobody took it down. */
	return search &&
	       store_count(store, ARTICLES,
			   query_add(search->query, query_not(query_equals("superseded", "true"))),
			   count, error);
}

/* Appends what the archive's articles tell: that the hits were taken down, or the near names. */
static bool add_findings(GString *text, Store *store, const SearchRequest *request,
			 const Search *search, GError **error)
{
	size_t taken_down;

	if (!count_taken_down(store, request, &taken_down, error))
		return false;
	if (!taken_down)
		return search_suggest_names(text, store, request, search, error);
	g_string_append_printf(text, "\nhint: only %zu taken-down %s; add --status all", taken_down,
			       taken_down == 1 ? "article matches" : "articles match");
	return true;
}

char *search_explain_nothing(Store *store, const SearchRequest *request, const Search *search,
			     GError **error)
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

	g_autoptr(GString) text = g_string_new("found nothing");

	/*
	 * A search usually finds nothing because its time range counts back from today, while the
	 * stored articles are older.
	 */
	if (!window_is_all(request->window) && newest != TIME_NONE)
		g_string_append_printf(text, " in that time; the archive runs from %s to %s",
				       time_format_period(oldest, PERIOD_DAY).text,
				       time_format_period(newest, PERIOD_DAY).text);

	size_t size_without_hints = text->len;
	const char *on_expression = find_advice(
		mistyped_expressions, G_N_ELEMENTS(mistyped_expressions), request->expressions);

	if (on_expression)
		return g_strconcat(text->str, "\nhint: ", on_expression, NULL);
	if (strcmp(collection, ARTICLES) == 0 && !add_findings(text, store, request, search, error))
		return NULL;
	if (advice && text->len == size_without_hints)
		g_string_append_printf(text, "\nhint: %s", advice);
	return g_strdup(text->str);
}
