/*
 * These are the parts of BM25 that the embedded index and a scan of given records share. A text
 * adds weight * frequency / (frequency + norm) to a record's score.
 */
#pragma once

#include "gaoku/store/schema.h"

/*
 * Repeating a word counts less than usual, so that an article with more of a query's words comes
 * first. share/mappings/index.json gives a cluster the same values.
 */
#define BM25_K1 0.9f
#define BM25_B 0.75f

/* Returns a new array of the queries of the kind QUERY_TEXT that add to a query's scores. */
GPtrArray *ranking_texts(const Query *query);
/*
 * Returns a new query with the conditions that every match meets and that have no text. Records are
 * counted among those that it selects.
 */
Query *ranking_filters(const Query *query);

/*
 * Sets how often a record has each of the texts, with each field's matches times its weight.
 * Returns the length of the record's text in characters.
 */
size_t ranking_count_texts(const GPtrArray *texts, const Schema *schema, const Record *record,
			   uint32_t *frequencies);

float bm25_weight(const Query *text, uint64_t records, uint64_t records_with_text);

static inline float bm25_norm(size_t length, float records_per_character)
{
	return BM25_K1 * (1 - BM25_B) + BM25_K1 * BM25_B * records_per_character * length;
}
