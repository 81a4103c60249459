/* These functions find the rows of one partition of the inverted index that match a query. */
#pragma once

#include "segments.h"

/*
 * The index cannot decide every condition. The rows that are possible but not certain must be
 * tested on their records. Every certain row is also possible.
 */
typedef struct {
	RowSet certain, possible;
} Matches;

/*
 * Finds the matches of a query among the rows `within`. `known` may be NULL, or may map some of the
 * query's texts to their Matches among those rows.
 */
void match_query(const Partition *partition, const Query *query, const RowSet *within,
		 GHashTable *known, Matches *matches);
/*
 * Finds the matches of a QUERY_TEXT. If `frequencies` is not NULL, each row's number of occurrences
 * is added to it, weighted by field.
 */
void match_phrase(const Partition *partition, const Query *query, const RowSet *within,
		  Matches *matches, uint32_t *frequencies);
/* Returns whether a query has a text anywhere in it. */
bool query_has_text(const Query *query);

/* Adds the live rows that have a term of values to a set. */
void rows_add_term(RowSet *rows, const Partition *partition, Term term);
/* Sets the time of each row in `rows`, which is TIME_NONE if the row is undated. */
void partition_times(const Partition *partition, const RowSet *rows, Time *times);

/* Receives a partition's matches, with a score for each possible row. */
typedef void (*RankedFn)(int64_t partition, const Matches *matches, const float *scores,
			 void *data);
/* Scores the matches of a query in each partition. Returns false if it has no text to rank by. */
bool rank_partitions(InvertedIndex *index, const Query *query, RankedFn callback, void *data);
