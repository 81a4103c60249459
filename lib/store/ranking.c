/* This file says what counts in a query's scores, and how much. */
#include "gaoku/store/ranking.h"
#include "index/matching.h"

#include <math.h>

static void collect_texts(const Query *query, GPtrArray *texts)
{
	if (query->kind == QUERY_TEXT && *query->value)
		g_ptr_array_add(texts, (Query *)query);
	for (size_t i = 0; query->kind != QUERY_NOT && i < query->children->len; i++)
		collect_texts(query->children->pdata[i], texts);
}

GPtrArray *ranking_texts(const Query *query)
{
	GPtrArray *texts = g_ptr_array_new();

	collect_texts(query, texts);
	return texts;
}

Query *ranking_filters(const Query *query)
{
	Query *filters = query_all_of();

	for (size_t i = 0; query->kind == QUERY_ALL_OF && i < query->children->len; i++) {
		const Query *child = query->children->pdata[i];

		if (!query_has_text(child) && child->kind != QUERY_TEST)
			query_add(filters, query_ref(child));
	}
	return filters;
}

float bm25_weight(const Query *text, uint64_t records, uint64_t records_with_text)
{
	double idf = log(1 + (records - records_with_text + 0.5) / (records_with_text + 0.5));

	return text->weight * idf * (BM25_K1 + 1);
}

static uint32_t count_matches(const Query *query, const MatchText *text)
{
	uint32_t count = 0;

	for (size_t at = 0; match_text_find(text, &query->wanted, query->analyzer, &at); at++)
		count++;
	return count;
}

size_t ranking_count_texts(const GPtrArray *texts, const Schema *schema, const Record *record,
			   uint32_t *frequencies)
{
	size_t length = 0;

	memset(frequencies, 0, texts->len * sizeof(*frequencies));
	for (int position = 0; schema->texts[position]; position++) {
		const char *field = schema->texts[position];
		g_auto(MatchText) usual = { 0 };
		g_auto(MatchText) literal = { 0 };

		match_text_read(&usual, record, field, false, NULL);
		length += usual.count;
		for (size_t i = 0; i < texts->len; i++) {
			const Query *query = texts->pdata[i];
			MatchText *text = query->literal ? &literal : &usual;

			if (query->field && strcmp(query->field, field) != 0)
				continue;
			if (!text->source || (query->analyzer && !text->boundaries))
				match_text_read(text, record, field, query->literal,
						query->analyzer);
			frequencies[i] += schema_text_weight(position) * count_matches(query, text);
		}
	}
	return length;
}
