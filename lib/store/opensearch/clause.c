/*
 * This file combines clauses of the cluster's query language, and leaves out those that cannot
 * change the result. Users' text is only ever a JSON string.
 */
#include "query_dsl.h"

/* A cluster may rewrite a `terms` query with at most this many values to one leaf for each. */
enum { MAX_EXPANDED_TERMS = 16 };

const Clause match_all = { "{\"match_all\":{}}", 1 }, match_none = { "{\"match_none\":{}}", 1 };

Clause clause_take(Translator *translator, GString *json, size_t leaves)
{
	char *text = g_string_free(json, false);

	g_ptr_array_add(translator->strings, text);
	return (Clause){ text, leaves };
}

Clause clause_some(Translator *translator, const Clause *clauses, size_t count, size_t needed)
{
	g_autoptr(GString) list = g_string_new(NULL);
	size_t kept = 0, leaves = 0;
	Clause last = match_none;

	for (const Clause *clause = clauses; needed && clause < clauses + count; clause++) {
		needed -= clause->json == match_all.json;
		if (clause->json == match_all.json || clause->json == match_none.json)
			continue;
		g_string_append(g_string_append(list, kept++ ? "," : ""), clause->json);
		leaves += clause->leaves;
		last = *clause;
	}
	if (!needed || needed > kept)
		return needed ? match_none : match_all;
	if (kept == 1)
		return last;

	GString *json = g_string_new(NULL);

	if (needed == kept)
		g_string_printf(json, "{\"bool\":{\"filter\":[%s]}}", list->str);
	else
		g_string_printf(json, "{\"bool\":{\"minimum_should_match\":%zu,\"should\":[%s]}}",
				needed, list->str);
	return clause_take(translator, json, leaves);
}

Clause clause_and(Translator *translator, Clause a, Clause b)
{
	return clause_some(translator, (Clause[]){ a, b }, 2, 2);
}

Clause clause_or(Translator *translator, Clause a, Clause b)
{
	return clause_some(translator, (Clause[]){ a, b }, 2, 1);
}

/* The cluster adds a match_all to a query that has only must_not, which is one more leaf. */
Clause clause_not(Translator *translator, Clause clause)
{
	if (clause.json == match_all.json || clause.json == match_none.json)
		return clause.json == match_all.json ? match_none : match_all;

	GString *json = g_string_new(NULL);

	g_string_printf(json, "{\"bool\":{\"must_not\":%s}}", clause.json);
	return clause_take(translator, json, clause.leaves + 1);
}

Clause clause_terms(Translator *translator, const char *field, const char *const *values,
		    size_t count)
{
	if (!count)
		return match_none;

	GString *json = g_string_new(NULL);

	g_string_printf(json, count == 1 ? "{\"term\":{\"%s\":" : "{\"terms\":{\"%s\":[", field);
	for (size_t i = 0; i < count; i++)
		json_append_string(g_string_append(json, i ? "," : ""), values[i]);
	g_string_append(json, count == 1 ? "}}" : "]}}");
	return clause_take(translator, json, count <= MAX_EXPANDED_TERMS ? count : 1);
}

Clause clause_unindexed(Translator *translator, const char *field)
{
	return clause_terms(translator, UNINDEXED, &field, 1);
}
