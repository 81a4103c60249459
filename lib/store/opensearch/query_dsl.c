/* This file turns a Query into OpenSearch's query DSL. Users' text is only ever a JSON string. */
#include "opensearch.h"

/*
 * Appends a phrase query, which finds a substring since each character is a token. The field
 * weights match those of the SQLite back end.
 */
static void append_text(GString *out, const Schema *schema, const Query *query)
{
	const char *separator = "";

	g_string_append(out, "{\"multi_match\":{\"type\":\"phrase\",\"analyzer\":\"one_character\","
			     "\"tie_breaker\":1,\"zero_terms_query\":\"all\",\"fields\":[");
	if (query_is_of_media(query))
		g_string_append(out, "\"" MEDIA_TEXT TEXT_SUFFIX "\"");
	for (size_t i = 0; schema->texts[i]; i++) {
		if (query->field && strcmp(query->field, schema->texts[i]) != 0)
			continue;
		g_string_append_printf(out, "%s\"%s" TEXT_SUFFIX "^%d\"", separator,
				       schema->texts[i], schema_text_weight(i));
		separator = ",";
	}
	json_append_string(g_string_append(out, "],\"query\":"), query->value);
	g_string_append(out, "}}");
}

static void append_equals(GString *out, const Query *query)
{
	if (!*query->value) {
		g_string_append_printf(out,
				       "{\"bool\":{\"must_not\":{\"exists\":{\"field\":\"%s\"}}}}",
				       query->field);
		return;
	}
	g_string_append_printf(out, "{\"bool\":{\"filter\":{\"term\":{\"%s\":", query->field);
	json_append_string(out, query->value);
	g_string_append(out, "}}}}");
}

static void append_time(GString *out, const Query *query)
{
	json_append_int(g_string_append(out, "{\"range\":{\"sortTime\":{\"gte\":"),
			MAX(query->since, UNDATED + 1));
	json_append_int(g_string_append(out, ",\"lt\":"), query->until);
	g_string_append(out, "}}}");
}

static void append_list(GString *out, const Schema *schema, const Query *query)
{
	bool any = query->kind == QUERY_SOME_OF;

	if (!query->children->len) {
		g_string_append(out, any ? "{\"match_none\":{}}" : "{\"match_all\":{}}");
		return;
	}
	const char *occurrence = query->kind == QUERY_NOT ? "must_not" : "must";

	g_string_append_printf(out, "{\"bool\":{\"%s\":[", any ? "should" : occurrence);
	for (size_t i = 0; i < query->children->len; i++)
		clause_append(g_string_append(out, i ? "," : ""), schema,
			      query->children->pdata[i]);
	g_string_append(out, "]}}");
}

void clause_append(GString *out, const Schema *schema, const Query *query)
{
	if (query_is_of_media(query) && !schema->is_article)
		g_string_append(out, "{\"match_all\":{}}");
	else if (query->kind == QUERY_TEXT)
		append_text(out, schema, query);
	else if (query->kind == QUERY_EQUALS)
		append_equals(out, query);
	else if (query->kind == QUERY_TIME)
		append_time(out, query);
	else
		append_list(out, schema, query);
}
