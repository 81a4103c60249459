/*
 * This file turns a Query into the cluster's query language; see query_dsl.h. The conditions only
 * filter. As on SQLite, a score is the sum over the query's texts that are not negated.
 */
#include "query_dsl.h"
#include "gaoku/core/compare.h"
#include "gaoku/store/ranking.h"

enum {
	/* A cluster allows a request 1024 leaves. A text needs one for each field. */
	MAX_REQUEST_LEAVES = 1000,
	/* Conditions past this many leaves are left to the records. The rest is for scores. */
	MAX_FILTER_LEAVES = 600,
	/* Elasticsearch allows 20 levels of `bool`, and a condition and a request add up to 7. */
	MAX_QUERY_DEPTH = 12,
	/* A cluster allows 65,536 values in a `terms` query. */
	MAX_TERMS_VALUES = 60000,
};

static Translator translator_new(const Index *index)
{
	return (Translator){ index, .strings = g_ptr_array_new_with_free_func(g_free) };
}

static void translator_clear(Translator *translator)
{
	g_ptr_array_unref(translator->strings);
	g_clear_pointer(&translator->respelled, g_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Translator, translator_clear)

static Bounds exactly(Clause clause)
{
	return (Bounds){ clause, clause, match_none };
}

static bool are_exact(Bounds bounds)
{
	return strcmp(bounds.certain.json, bounds.possible.json) == 0;
}

/* Returns the bounds of a condition if the query has room for them, or else UNKNOWN_BOUNDS. */
static Bounds if_room(Translator *translator, Bounds bounds)
{
	size_t leaves = MAX(bounds.certain.leaves, bounds.possible.leaves);

	if (translator->leaves + leaves > MAX_FILTER_LEAVES)
		return UNKNOWN_BOUNDS;
	translator->leaves += leaves;
	return bounds;
}

static Bounds time_bounds(Translator *translator, const Query *query)
{
	GString *json = g_string_new("{\"range\":{\"sortTime\":{\"gte\":");

	json_append_int(json, MAX(query->since, UNDATED + 1));
	json_append_int(g_string_append(json, ",\"lt\":"), query->until);
	return exactly(clause_take(translator, g_string_append(json, "}}}"), 1));
}

/* A document has no field for a key that is empty. */
static Clause lacks_key(Translator *translator, const char *field)
{
	GString *json = g_string_new(NULL);

	g_string_printf(json, "{\"exists\":{\"field\":\"%s\"}}", field);
	return clause_not(translator, clause_take(translator, json, 1));
}

/* Returns the bounds of the documents that match any of some QUERY_EQUALS on one field. */
static Bounds value_bounds(Translator *translator, const Query *const *queries, size_t count)
{
	const Schema *schema = translator->index->schema;
	const char *field = queries[0]->field;
	bool is_key = schema_key(schema, field) >= 0, wants_empty_key = false;
	g_autofree const char **values = g_new(const char *, count);
	size_t kept = 0;

	if (!index_has_terms(translator->index, field)) {
		if (schema_term_field(schema, field) >= 0)
			index_advise_upgrade(translator->index);
		return UNKNOWN_BOUNDS;
	}
	for (size_t i = 0; i < count; i++) {
		const char *value = queries[i]->value;

		if (is_key && !*value)
			wants_empty_key = true;
		else if (is_key || strlen(value) <= MAX_TERM_BYTES)
			values[kept++] = value;
	}

	Clause listed = clause_terms(translator, field, values, kept);

	if (wants_empty_key)
		listed = clause_or(translator, listed, lacks_key(translator, field));
	if (is_key)
		return exactly(listed);

	Clause doubtful = clause_unindexed(translator, field);

	return (Bounds){ clause_and(translator, listed, clause_not(translator, doubtful)),
			 clause_or(translator, listed, doubtful), doubtful };
}

/* Counts the conditions of a query that are texts, and those that are not. */
static void count_conditions(const Query *query, size_t *texts, size_t *others)
{
	if (!query->children->len)
		++*(query->kind == QUERY_TEXT ? texts : others);
	for (size_t i = 0; i < query->children->len; i++)
		count_conditions(query->children->pdata[i], texts, others);
}

/*
 * Orders queries by their claim to the room in a request: filters come before texts, and small
 * queries before large ones. Those that compare the same field become neighbours.
 */
static int by_priority(const void *a, const void *b)
{
	const Query *left = *(Query *const *)a, *right = *(Query *const *)b;
	size_t texts[2] = { 0 }, others[2] = { 0 };

	count_conditions(left, &texts[0], &others[0]);
	count_conditions(right, &texts[1], &others[1]);
	return COMPARE(!others[0], !others[1])
		       ?: COMPARE(texts[0] + others[0], texts[1] + others[1])
				  ?: g_strcmp0(left->field, right->field);
}

/* Returns how many queries at the start of a list are QUERY_EQUALS on the same field. */
static size_t count_same_field(const Query *const *queries, size_t count)
{
	size_t same = 0;

	while (same < MIN(count, MAX_TERMS_VALUES) && queries[same]->kind == QUERY_EQUALS &&
	       strcmp(queries[same]->field, queries[0]->field) == 0)
		same++;
	return same;
}

static Bounds bounds_of(Translator *translator, const Query *query, int depth);

/* Returns the bounds of the documents that match at least `needed` of a query's children. */
static Bounds list_bounds(Translator *translator, const Query *query, size_t needed, int depth)
{
	size_t total = query->children->len, count = 0;
	g_autofree const Query **children =
		g_memdup2(query->children->pdata, total * sizeof(query));
	g_autofree Clause *certain = g_new(Clause, total), *possible = g_new(Clause, total);
	g_autofree Clause *doubtful = g_new(Clause, total);

	if (!needed || needed > total)
		return exactly(needed ? match_none : match_all);
	qsort(children, total, sizeof(query), by_priority);
	for (size_t i = 0, same; i < total; i += MAX(same, 1), count++) {
		same = needed == 1 ? count_same_field(children + i, total - i) : 0;

		Bounds child =
			same ? if_room(translator, value_bounds(translator, children + i, same))
			     : bounds_of(translator, children[i], depth + 1);

		certain[count] = child.certain;
		possible[count] = child.possible;
		doubtful[count] = child.doubtful;
	}
	return (Bounds){ clause_some(translator, certain, count, needed),
			 clause_some(translator, possible, count, needed),
			 clause_some(translator, doubtful, count, 1) };
}

static Bounds negated(Translator *translator, Bounds bounds)
{
	return (Bounds){ clause_not(translator, bounds.possible),
			 clause_not(translator, bounds.certain), bounds.doubtful };
}

static Bounds bounds_of(Translator *translator, const Query *query, int depth)
{
	if (!query)
		return exactly(match_all);
	if (depth > MAX_QUERY_DEPTH || translator->leaves >= MAX_FILTER_LEAVES)
		return UNKNOWN_BOUNDS;
	switch (query->kind) {
	case QUERY_ALL_OF:
		return list_bounds(translator, query, query->children->len, depth);
	case QUERY_SOME_OF:
		return list_bounds(translator, query, query->min_matches, depth);
	case QUERY_NOT:
		translator->leaves++;
		return negated(translator,
			       bounds_of(translator, query->children->pdata[0], depth + 1));
	case QUERY_TEXT:
		return if_room(translator, text_bounds(translator, query));
	case QUERY_EQUALS:
		return if_room(translator, value_bounds(translator, &query, 1));
	case QUERY_TIME:
		return if_room(translator, time_bounds(translator, query));
	case QUERY_TEST:
		break;
	}
	return UNKNOWN_BOUNDS;
}

char *dsl_for_hits(Cluster *cluster, const Index *index, const Selection *selection, bool *is_exact)
{
	g_auto(Translator) translator = translator_new(index);
	Bounds bounds = bounds_of(&translator, selection->query, 0);
	GString *json = g_string_new(NULL);

	*is_exact = are_exact(bounds);
	g_string_printf(json, "{\"bool\":{\"filter\":%s", bounds.possible.json);
	if (selection->order == ORDER_RELEVANCE && selection->query) {
		g_autoptr(Query) filters = ranking_filters(selection->query);

		translator.leaves = 0;
		g_string_append(json, ",\"should\":[");
		scores_append(json, cluster, &translator, selection->query,
			      bounds_of(&translator, filters, 0).possible,
			      MAX_REQUEST_LEAVES - bounds.possible.leaves);
		g_string_append_c(json, ']');
	}
	return g_string_free(g_string_append(json, "}}"), false);
}

/* Returns a clause as a new query that computes no scores, or NULL if it can match nothing. */
static char *as_filter(Clause clause)
{
	if (clause.json == match_none.json)
		return NULL;
	return g_strdup_printf("{\"bool\":{\"filter\":%s}}", clause.json);
}

/* Matches the documents whose values in some dimension are not all indexed. */
static Clause cannot_be_grouped(Translator *translator, const Counts *counts)
{
	const char *fields[MAX_DIMENSIONS];
	size_t count = 0;

	for (const Dimension *by = counts->by; by < counts->by + counts->dimensions; by++)
		if (by->field && schema_key(translator->index->schema, by->field) < 0)
			fields[count++] = by->field;
	return clause_terms(translator, UNINDEXED, fields, count);
}

char *dsl_for_counts(const Index *index, const Query *query, const Counts *counts, char **undecided)
{
	g_auto(Translator) translator = translator_new(index);
	Bounds bounds = bounds_of(&translator, query, 0);
	Clause ungrouped = cannot_be_grouped(&translator, counts);
	Clause decided =
		clause_and(&translator, bounds.certain, clause_not(&translator, ungrouped));
	Clause others = are_exact(bounds) ? ungrouped : clause_not(&translator, decided);
	Clause rest = clause_and(&translator, bounds.possible, others);
	Clause doubtful = clause_or(&translator, bounds.doubtful, ungrouped);

	if (rest.leaves > MAX_REQUEST_LEAVES) {
		*undecided = as_filter(bounds.possible);
		return NULL;
	}
	if (rest.leaves + doubtful.leaves <= MAX_REQUEST_LEAVES)
		rest = clause_and(&translator, doubtful, rest);
	*undecided = as_filter(rest);
	return as_filter(decided);
}
