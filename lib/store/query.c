/*
 * This file builds queries, tests records against them, and widens them to what an index can
 * answer.
 */
#include "gaoku/store/schema.h"

static Query *query_new(Query query)
{
	query.children = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
	return g_atomic_rc_box_dup(sizeof(query), &query);
}

Query *query_ref(const Query *query)
{
	return g_atomic_rc_box_acquire((Query *)query);
}

static void query_clear(void *data)
{
	Query *query = data;

	g_ptr_array_unref(query->children);
	g_free(query->field);
	g_free(query->value);
	match_text_clear(&query->wanted);
}

void query_free(Query *query)
{
	g_atomic_rc_box_release_full(query, query_clear);
}

Query *query_all_of(void)
{
	return query_new((Query){ .kind = QUERY_ALL_OF });
}

Query *query_some_of(size_t min_matches)
{
	return query_new((Query){ .kind = QUERY_SOME_OF, .min_matches = min_matches });
}

Query *query_add(Query *parent, Query *child)
{
	if (parent->kind != QUERY_ALL_OF || child->kind != QUERY_ALL_OF) {
		g_ptr_array_add(parent->children, child);
		return parent;
	}
	for (size_t i = 0; i < child->children->len; i++)
		g_ptr_array_add(parent->children, query_ref(child->children->pdata[i]));
	query_free(child);
	return parent;
}

Query *query_not(Query *child)
{
	return query_add(query_new((Query){ .kind = QUERY_NOT }), child);
}

Query *query_text_as(const char *field, const char *text, bool literal, const Analyzer *analyzer)
{
	Query query = { QUERY_TEXT, .field = g_strdup(field), .value = match_key(text),
			.analyzer = analyzer, .weight = 1 };

	query.literal = literal || !*query.value;
	match_text_set(&query.wanted, text, query.literal);
	query.wanted.source = NULL;
	return query_new(query);
}

Query *query_text(const char *field, const char *text)
{
	return query_text_as(field, text, false, NULL);
}

Query *query_equals(const char *path, const char *value)
{
	return query_new(
		(Query){ QUERY_EQUALS, .field = g_strdup(path), .value = g_strdup(value) });
}

Query *query_time(Time since, Time until)
{
	return query_new((Query){ QUERY_TIME, .since = MAX(since, TIME_NONE + 1), .until = until });
}

Query *query_test(QueryTest test, const char *value, void *data)
{
	return query_new(
		(Query){ QUERY_TEST, .value = g_strdup(value), .test = test, .data = data });
}

/* A record that is being tested. Each text is converted once, however many queries read it. */
typedef struct {
	const Schema *schema;
	const Record *record;
	/* The text fields and then the media text, each in its usual and its literal form. */
	MatchText texts[MAX_TEXT_FIELDS + 1][2];
	char *media;
} TestedRecord;

static bool occurs_in(const Query *query, const MatchText *text)
{
	return !query->wanted.count ||
	       match_text_find(text, &query->wanted, query->analyzer, &(size_t){ 0 });
}

static bool has_text(const Query *query, TestedRecord *tested)
{
	for (size_t i = 0; tested->schema->texts[i]; i++) {
		const char *field = tested->schema->texts[i];
		MatchText *text = &tested->texts[i][query->literal];

		if (query->field && strcmp(query->field, field) != 0)
			continue;
		if (!text->source || (query->analyzer && !text->boundaries))
			match_text_read(text, tested->record, field, query->literal,
					query->analyzer);
		if (occurs_in(query, text))
			return true;
	}
	return false;
}

/* Tests the media text, which has no words. A test of the captions must check for whole words. */
static bool has_media_text(const Query *query, TestedRecord *tested)
{
	MatchText *text = &tested->texts[MAX_TEXT_FIELDS][query->literal];

	if (!tested->media)
		tested->media = article_media_text(tested->record) ?: g_strdup("");
	if (!text->source)
		match_text_set(text, tested->media, query->literal);
	return match_text_find(text, &query->wanted, false, &(size_t){ 0 });
}

typedef struct {
	int field;
	const char *value;
	bool found;
} TermSearch;

static void compare_term(int field, const char *value, G_GNUC_UNUSED size_t size, void *data)
{
	TermSearch *search = data;

	search->found |= field == search->field && g_strcmp0(value, search->value) == 0;
}

static bool has_value(const Query *query, const TestedRecord *tested)
{
	if (strcmp(query->field, ENTITY_NAMES) == 0) {
		TermSearch search = { schema_term_field(tested->schema, ENTITY_NAMES),
				      .value = query->value };

		schema_each_term(tested->schema, tested->record, compare_term, &search);
		return search.found;
	}

	g_autoptr(GArray) values = schema_values(tested->schema, tested->record, query->field);

	EACH(Json, value, values)
		if (json_is_set(*value) ? json_is_text(*value, query->value) : !*query->value)
			return true;
	return !values->len && !*query->value;
}

static bool matches(const Query *query, TestedRecord *tested);

static bool enough_match(const GPtrArray *queries, size_t needed, TestedRecord *tested)
{
	for (size_t i = 0; needed > 0 && needed <= queries->len - i; i++)
		needed -= matches(queries->pdata[i], tested);
	return needed == 0;
}

static bool matches(const Query *query, TestedRecord *tested)
{
	Time time;

	switch (query->kind) {
	case QUERY_ALL_OF:
		return enough_match(query->children, query->children->len, tested);
	case QUERY_SOME_OF:
		return enough_match(query->children, query->min_matches, tested);
	case QUERY_NOT:
		return !matches(query->children->pdata[0], tested);
	case QUERY_TEXT:
		return (query_is_of_media(query) ? has_media_text : has_text)(query, tested);
	case QUERY_EQUALS:
		return has_value(query, tested);
	case QUERY_TIME:
		time = record_time(tested->record, tested->schema->time);
		return time >= query->since && time < query->until;
	case QUERY_TEST:
		return query->test(tested->record, query->value, query->data);
	}
	return false;
}

bool query_matches(const Query *query, const Schema *schema, const Record *record)
{
	TestedRecord tested = { schema, .record = record };
	bool found = !query || matches(query, &tested);

	for (size_t i = 0; i <= MAX_TEXT_FIELDS; i++) {
		match_text_clear(&tested.texts[i][false]);
		match_text_clear(&tested.texts[i][true]);
	}
	g_free(tested.media);
	return found;
}

static Query *widen_leaf(const Query *query, const Schema *schema, bool *exact)
{
	if (query->kind == QUERY_TIME ||
	    (query->kind == QUERY_EQUALS && schema_key(schema, query->field) >= 0))
		return query_ref(query);
	*exact = false;
	return query_all_of();
}

Query *query_widen(const Query *query, const Schema *schema, bool *exact)
{
	if (!query)
		return query_all_of();
	if (query->kind == QUERY_NOT) {
		bool child_exact = true;
		g_autoptr(Query) child =
			query_widen(query->children->pdata[0], schema, &child_exact);

		*exact &= child_exact;
		return child_exact ? query_not(g_steal_pointer(&child)) : query_all_of();
	}
	if (query->kind != QUERY_ALL_OF && query->kind != QUERY_SOME_OF)
		return widen_leaf(query, schema, exact);
	if (query->kind == QUERY_SOME_OF && !query->min_matches)
		return query_all_of();

	bool all = query->kind == QUERY_ALL_OF || query->min_matches == query->children->len;
	Query *wide = all ? query_all_of() : query_some_of(1);

	*exact &= all || query->min_matches == 1;
	for (size_t i = 0; i < query->children->len; i++)
		query_add(wide, query_widen(query->children->pdata[i], schema, exact));
	return wide;
}
