/* Builds the store query for a search request. */
#include "build.h"
#include "gaoku/core/text.h"
#include "gaoku/store/schema.h"
#include "gaoku/store/wordlib.h"

const char *const search_scope_names[] = { "title", "content", "media", NULL };

Query *query_status(const char *statuses, GError **error)
{
	if (statuses && text_choice((const char *[]){ "all", "any", NULL }, statuses) >= 0)
		return query_all_of();

	g_auto(GStrv) names = g_strsplit(statuses && *statuses ? statuses : "ENABLE", ",", -1);
	g_autoptr(Query) query = query_some_of(1);

	for (char **name = names; *name; name++) {
		int status;

		if (!text_choose(status_names, *name, &status, error)) {
			g_prefix_error(error, "--status: ");
			return fail_as_null(error, EX_USAGE);
		}
		query_add(query, query_equals("status", status_names[status]));
	}
	return g_steal_pointer(&query);
}

Query *query_status_in(const char *collection, const char *statuses, GError **error)
{
	if (statuses || strcmp(collection, ARTICLES) == 0 || strcmp(collection, EVENTS) == 0)
		return query_status(statuses, error);
	return query_not(query_status("DISABLE,DELETE", error));
}

bool search_check_window(Window window, GError **error)
{
	if (window.since < window.until)
		return true;
	return fail(error, EX_USAGE, "--since is later than --until; give an --until after %s",
		    time_format(window.since).text);
}

Query *search_text_in(const Search *search, const char *field, const char *text)
{
	return query_text_as(field, text, search->literal,
			     search->mode == MATCH_EXACT ? search->analyzer : NULL);
}

Query *search_phrase(Search *search, const char *text)
{
	if (search->scope == IN_MEDIA)
		return query_add(query_add(query_all_of(),
					   query_text_as(MEDIA_TEXT, text, search->literal, NULL)),
				 query_test(search_has_caption, text, search));
	if (search->scope != IN_TITLE)
		return search_text_in(search, search->scope == IN_CONTENT ? "content" : NULL, text);
	return query_add(query_add(query_some_of(1), search_text_in(search, "title", text)),
			 search_text_in(search, "subTitle", text));
}

char *search_text_as_meant(const Search *search, const char *text)
{
	g_autofree char *trimmed = text_trimmed(text);

	return g_strdup(search->mode == MATCH_EXACT && *trimmed ? trimmed : text);
}

void search_add_mark(Search *search, const char *text)
{
	g_ptr_array_add(search->marks, search_text_in(search, NULL, text));
}

static bool add_texts(Search *search, const SearchRequest *request, GError **error)
{
	g_autoptr(Query) texts = request->any ? query_some_of(1) : query_all_of();

	for (char **given = request->texts; given && *given; given++) {
		g_autofree char *text = search_text_as_meant(search, *given);
		Query *one = request->mode == MATCH_FUZZY
				     ? search_fuzzy(search, text, request->min_match, error)
				     : search_phrase(search, text);

		if (!one)
			return false;
		query_add(texts, one);
		search_add_mark(search, text);
	}
	if (texts->children->len)
		query_add(search->query, g_steal_pointer(&texts));
	for (char **given = request->excluded; given && *given; given++) {
		g_autofree char *text = search_text_as_meant(search, *given);

		query_add(search->query, query_not(search_phrase(search, text)));
	}
	return true;
}

static void add_entity(Search *search, const char *name)
{
	query_add(search->query, search_naming(search, name, NAME_TYPES));
	search_mark_name(search, name);
}

static bool add_faces(Search *search, const SearchRequest *request, GError **error)
{
	const char *minimum = request->confidence ?: "0";

	if (request->confidence && !request->faces)
		return fail(error, EX_USAGE, "--confidence needs --face");
	search->confidence = g_ascii_strtod(minimum, NULL);
	if (request->confidence && (!g_regex_match_simple("^[0-9]*\\.?[0-9]+%?$", minimum, 0, 0) ||
				    search->confidence > 100))
		return fail(error, EX_USAGE, "--confidence: \"%s\" is not a number from 0 to 100",
			    minimum);
	for (char **given = request->faces; given && *given; given++) {
		char *key = match_key(*given);

		g_ptr_array_add(search->faces, key);
		if (!*key)
			return fail(error, EX_USAGE, "--face is empty; give a person's name");
		query_add(search->query, query_text(MEDIA_TEXT, key));
		query_add(search->query, query_test(search_has_face, key, search));
	}
	return true;
}

/* A stored article has only its event's id, so the matching events are looked up first. */
Query *search_filed_under(Store *store, const SearchRequest *request, const char *field,
			  const char *value, GError **error)
{
	if (request->is_of_given_records) {
		g_autofree char *path = g_strconcat("relationEvent.", field, NULL);

		return query_equals(path, value);
	}

	g_autoptr(Query) which = query_equals(field, value);
	g_autoptr(GPtrArray) events =
		store_select(store, &(Selection){ EVENTS, .query = which }, error);
	Query *query = events ? query_some_of(1) : NULL;

	if (query && !*value)
		query_add(query, query_equals("relationEvent.eventId", ""));
	for (size_t i = 0; events && i < events->len; i++)
		query_add(query, query_equals("relationEvent.eventId",
					      record_text_or_empty(events->pdata[i], "id")));
	return query;
}

bool condition_parse(Condition *condition, const char *text, GError **error)
{
	const char *sign = strchr(text, '=');

	condition->is_negated = sign && sign > text && sign[-1] == '!';
	if (!sign || sign == text + condition->is_negated)
		return fail(error, EX_USAGE, "--where: \"%s\" is not FIELD=VALUE or FIELD!=VALUE",
			    text);
	condition->field = g_strndup(text, sign - text - condition->is_negated);
	condition->value = sign + 1;
	return true;
}

void condition_clear(Condition *condition)
{
	g_free(condition->field);
}

static bool add_condition(Search *search, Store *store, const SearchRequest *request,
			  const Condition *condition, GError **error)
{
	const char *event_field = search_event_field(condition->field);
	Query *query = event_field ? search_filed_under(store, request, event_field,
							condition->value, error)
				   : query_equals(condition->field, condition->value);

	return query && query_add(search->query, condition->is_negated ? query_not(query) : query);
}

/* Selects the records whose field has one of the values in some comma-separated lists. */
Query *query_typed_value(const char *field, const char *value)
{
	g_autofree char *trimmed = text_trimmed(value), *folded = text_fold(trimmed);
	Query *any = query_add(query_some_of(1), query_equals(field, trimmed));

	return strcmp(folded, trimmed) == 0 ? any : query_add(any, query_equals(field, folded));
}

/* A Chinese comma may separate two values, or be part of one, so both readings match. */
static void add_any_value(Search *search, const char *field, char **lists)
{
	g_autofree char *joined = g_strjoinv(",", lists);
	g_auto(GStrv) values = g_strsplit(joined, ",", -1);
	Query *any = query_some_of(1);

	for (char **value = values; *value; value++) {
		g_auto(GStrv) parts = g_regex_split_simple("[，、]", *value, 0, 0);

		query_add(any, query_typed_value(field, *value));
		for (char **part = parts; parts[0] && parts[1] && *part; part++)
			if (**part)
				query_add(any, query_typed_value(field, *part));
	}
	query_add(search->query, any);
}

/*
 * Selects the statuses of --status. Without that option, records that were taken down are left out
 * unless their status has a bit in `named`. A given record may have any text as its status.
 */
static Query *status_filter(const SearchRequest *request, const char *statuses, unsigned named,
			    GError **error)
{
	Query *usual = request->is_of_given_records && !statuses
			       ? query_not(query_status("DISABLE,DELETE", error))
			       : query_status_in(request->collection ?: ARTICLES, statuses, error);

	if (statuses || !named)
		return usual;

	Query *any = query_add(query_some_of(1), usual);

	for (Status status = 0; status_names[status]; status++)
		if (named & 1u << status)
			query_add(any, query_equals("status", status_names[status]));
	return any;
}

static bool add_filters(Search *search, Store *store, const SearchRequest *request, GError **error)
{
	const char *statuses = request->statuses;
	unsigned named_statuses = 0;

	for (char **text = request->expressions; text && *text; text++)
		if (!search_add_expression(search, store, request, *text, &named_statuses, error))
			return false;
	for (char **text = request->conditions; text && *text; text++) {
		g_auto(Condition) condition = { 0 };

		if (!condition_parse(&condition, *text, error) ||
		    !add_condition(search, store, request, &condition, error))
			return false;
		if (!statuses && strcmp(condition.field, "status") == 0)
			statuses = "all";
	}
	for (char **name = request->entities; name && *name; name++)
		add_entity(search, *name);
	if (!search_check_window(request->window, error))
		return false;
	if (!window_is_all(request->window))
		query_add(search->query, query_time(request->window.since, request->window.until));
	if (request->material_types)
		add_any_value(search, "materialType", request->material_types);
	if (request->sources)
		add_any_value(search, "source", request->sources);
	if (request->event)
		query_add(search->query, query_equals("relationEvent.eventId", request->event));
	if (request->unfiled)
		query_add(search->query, query_equals("relationEvent.eventId", ""));

	Query *status = status_filter(request, statuses, named_statuses, error);

	return status && query_add(search->query, status);
}

/* Refuses an empty text, which is usually a script's unset variable and would select everything. */
static bool check_blanks(const SearchRequest *request, GError **error)
{
	static const char *const names[] = { "a query", "--not", "--entity", "--material-type" };
	char **lists[] = { request->texts, request->excluded, request->entities,
			   request->material_types };

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		if (lists[i] && g_strv_contains((const char *const *)lists[i], ""))
			return fail(error, EX_USAGE, "%s is empty; fill it in or omit it",
				    names[i]);
	return true;
}

bool search_open_analyzer(Search *search, Store *store, GError **error)
{
	return search->analyzer || (search->analyzer = wordlib_analyzer(store, error));
}

bool search_open_tagger(Search *search, Store *store, GError **error)
{
	if (!search->tagger && search_open_analyzer(search, store, error))
		search->tagger = tagger_open(search->analyzer->dictionary, error);
	return search->tagger;
}

static bool open_nlp(Search *search, Store *store, const SearchRequest *request, GError **error)
{
	bool needs_words = request->mode != MATCH_PHRASE || request->like;

	if (request->entities || request->collapse)
		return search_open_tagger(search, store, error);
	return !needs_words || search_open_analyzer(search, store, error);
}

Search *search_new(Store *store, const SearchRequest *request, GError **error)
{
	g_autoptr(Search) search = g_new(Search, 1);

	*search = (Search){ query_all_of(), .mode = request->mode, .scope = request->scope };
	search->literal = request->literal;
	search->is_of_given_records = request->is_of_given_records;
	search->like = g_strdup(request->like);
	search->collapse = request->collapse;
	search->marks = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
	search->schema = schema_of(request->collection ?: ARTICLES);
	search->proximities = g_ptr_array_new_with_free_func((GDestroyNotify)proximity_free);
	search->faces = g_ptr_array_new_with_free_func(g_free);
	search->events = event_names_new(store);
	if (!check_blanks(request, error) || !open_nlp(search, store, request, error))
		return NULL;
	if (!add_texts(search, request, error))
		return NULL;

	GPtrArray *parts = search->query->children;
	size_t first_filter = parts->len;
	bool has_texts = search->marks->len || request->like;

	if (!add_faces(search, request, error) || !add_filters(search, store, request, error))
		return NULL;
	/* The names of --entity and --face rank the hits only if there is no text to do so. */
	for (size_t i = first_filter; has_texts && i < parts->len; i++)
		query_with_weight(parts->pdata[i], 0);
	if (request->like && !search_add_like(search, store, request, error))
		return NULL;
	return g_steal_pointer(&search);
}

void search_free(Search *search)
{
	query_free(search->query);
	g_ptr_array_unref(search->marks);
	g_ptr_array_unref(search->proximities);
	g_ptr_array_unref(search->faces);
	event_names_free(search->events);
	g_clear_pointer(&search->tagger, tagger_free);
	g_clear_pointer(&search->analyzer, analyzer_free);
	g_free(search->like);
	g_free(search);
}
