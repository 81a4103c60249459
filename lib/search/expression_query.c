/* Turns a parsed expression into a store query, and notes the texts to highlight. */
#include "build.h"
#include "gaoku/core/text.h"
#include "gaoku/search/expression.h"

typedef struct {
	Search *search;
	Store *store;
	const SearchRequest *request;
	bool is_negated;    /* Whether an odd number of NOTs apply. */
	unsigned *statuses; /* As in search_add_expression(). */
	GError **error;
} Builder;

/* Returns whether a term with a field of running text is looked for in one of a record's fields. */
static bool term_looks_in(const Expression *term, const char *name)
{
	if (term->field == QUERY_FIELD_TITLE)
		return strcmp(name, "title") == 0 || strcmp(name, "subTitle") == 0;
	return strcmp(name, term->field == QUERY_FIELD_CONTENT ? "content" : "subTitle") == 0;
}

/* Returns the query for a term of running text, and adds its marks to `marks` if that is given. */
static Query *text_query(Search *search, const Expression *term, GPtrArray *marks)
{
	g_autofree char *text = search_text_as_meant(search, term->text);

	if (term->field == QUERY_FIELD_NONE) {
		if (marks)
			g_ptr_array_add(marks, search_text_in(search, NULL, text));
		return search_phrase(search, text);
	}

	Query *any = query_some_of(1);

	for (const char *const *field = search->schema->texts; *field; field++) {
		if (!term_looks_in(term, *field))
			continue;

		Query *query = search_text_in(search, *field, text);

		query_add(any, query);
		if (marks)
			g_ptr_array_add(marks, query_ref(query));
	}
	return any;
}

/* Returns the query for an operand of NEAR, and adds the marks of its terms to `marks`. */
static Query *operand_query(Search *search, const Expression *operand, GPtrArray *marks)
{
	if (operand->kind == EXPRESSION_TERM)
		return text_query(search, operand, marks);

	Query *any = query_some_of(1);

	for (size_t i = 0; i < operand->operands->len; i++)
		query_add(any, operand_query(search, operand->operands->pdata[i], marks));
	return any;
}

/* The index finds the records that have every operand, and only those are tested for distance. */
static Query *near_query(const Builder *builder, const Expression *near)
{
	Search *search = builder->search;
	Proximity *proximity = search_add_proximity(search);
	Query *all = query_all_of(), *test = query_test(proximity_holds, "", proximity);

	for (size_t i = 0; i < near->operands->len; i++) {
		const Expression *operand = near->operands->pdata[i];
		GPtrArray *marks = proximity_add_operand(proximity, operand->distance);

		query_add(all, operand_query(search, operand, marks));
	}
	if (!builder->is_negated)
		g_ptr_array_add(search->marks, query_ref(test));
	return query_add(all, test);
}

static Query *status_query(const Builder *builder, const char *name)
{
	int status = text_choice(status_names, name);
	unsigned named = status < 0 ? ALL_STATUSES : 1u << status;

	if (!builder->is_negated)
		*builder->statuses |= named;
	else if (status == STATUS_ENABLE)
		*builder->statuses |= ALL_STATUSES;
	return query_status(name, builder->error);
}

static Query *either(Query *one, Query *other)
{
	return query_add(query_add(query_some_of(1), one), other);
}

static Query *event_query(const Builder *builder, const char *event)
{
	Query *named = search_filed_under(builder->store, builder->request, "eventName", event,
					  builder->error);

	return named ? either(query_equals("relationEvent.eventId", event), named) : NULL;
}

static Query *type_query(const char *type)
{
	g_autofree char *upper = g_ascii_strup(type, -1);

	return either(query_equals("materialType", type), query_equals("materialType", upper));
}

static Query *entity_query(const Builder *builder, const Expression *term)
{
	unsigned types = term->field == QUERY_FIELD_ENTITY
				 ? NAME_TYPES
				 : TYPE_BIT(term->field - QUERY_FIELD_PERSON);

	if (!search_open_tagger(builder->search, builder->store, builder->error))
		return NULL;
	if (!builder->is_negated)
		search_mark_name(builder->search, term->text);
	return search_naming(builder->search, term->text, types);
}

static Query *term_query(const Builder *builder, const Expression *term)
{
	Search *search = builder->search;
	bool is_fuzzy = search->mode == MATCH_FUZZY && term->field == QUERY_FIELD_NONE &&
			!term->is_quoted && !builder->is_negated;

	if (is_fuzzy)
		return search_fuzzy(search, term->text, builder->request->min_match,
				    builder->error);
	switch (term->field) {
	case QUERY_FIELD_PERSON ... QUERY_FIELD_ENTITY:
		return entity_query(builder, term);
	case QUERY_FIELD_SOURCE:
		return query_typed_value("source", term->text);
	case QUERY_FIELD_URL:
		return query_equals("url", term->text);
	case QUERY_FIELD_ID:
		return query_equals("id", term->text);
	case QUERY_FIELD_TYPE:
		return type_query(term->text);
	case QUERY_FIELD_EVENT:
		return event_query(builder, term->text);
	case QUERY_FIELD_STATUS:
		return status_query(builder, term->text);
	default:
		return text_query(search, term, builder->is_negated ? NULL : search->marks);
	}
}

static Query *build(Builder builder, const Expression *expression)
{
	if (expression->kind == EXPRESSION_TERM)
		return term_query(&builder, expression);
	if (expression->kind == EXPRESSION_NEAR)
		return near_query(&builder, expression);

	bool negates = expression->kind == EXPRESSION_NOT;
	g_autoptr(Query) list =
		expression->kind == EXPRESSION_AND ? query_all_of() : query_some_of(1);

	builder.is_negated ^= negates;
	for (size_t i = 0; i < expression->operands->len; i++) {
		Query *operand = build(builder, expression->operands->pdata[i]);

		if (!operand)
			return NULL;
		if (negates)
			return query_not(operand);
		query_add(list, operand);
	}
	return g_steal_pointer(&list);
}

bool search_add_expression(Search *search, Store *store, const SearchRequest *request,
			   const char *text, unsigned *statuses, GError **error)
{
	g_autoptr(Expression) expression = expression_parse(text, error);

	if (!expression)
		return fail_prefix(error, "could not read the query ");

	Query *query =
		build((Builder){ search, store, request, false, statuses, error }, expression);

	return query && query_add(search->query, query);
}
