/*
 * This header is shared by the files that turn a Query into the cluster's query language.
 *
 * An index cannot decide every condition for every document. So each condition becomes two clauses:
 * one for the documents that certainly match, and one for those that possibly do. Only the
 * documents between the two need a test on their records.
 */
#pragma once

#include "opensearch.h"

/*
 * Returns a new query for the possible hits of a selection, which scores them if it is ordered by
 * relevance. Sets *is_exact to whether all of them are certain.
 */
char *dsl_for_hits(Cluster *cluster, const Index *index, const Selection *selection,
		   bool *is_exact);
/*
 * Returns a new query for the hits that the index can decide and group, and sets *undecided to a
 * new query for the other possible hits. Either is NULL if it can match nothing.
 */
char *dsl_for_counts(const Index *index, const Query *query, const Counts *counts,
		     char **undecided);

/* Returns true if the index has a field for each dimension of the counts. */
bool index_can_group(const Index *index, const Counts *counts);
/* Adds the hits of a query from dsl_for_counts() to the counts, without reading any record. */
bool cluster_aggregate(Cluster *cluster, const Index *index, const char *query, Counts *counts,
		       GError **error);

typedef struct {
	const char *json;
	size_t leaves; /* The number of simple queries in it, which a cluster limits. */
} Clause;

extern const Clause match_all, match_none;

typedef struct {
	Clause certain, possible;
	/* Matches at least the possible documents that are not certain, and is cheaper to run. */
	Clause doubtful;
} Bounds;

/* The bounds of a condition about which the index says nothing. */
#define UNKNOWN_BOUNDS ((Bounds){ match_none, match_all, match_all })

typedef struct {
	const Index *index;
	GPtrArray *strings; /* This array owns the JSON of every clause. */
	size_t leaves;	    /* The leaves that the conditions have used so far. */
	/* The characters that match_key() respells, or NULL until they are needed. */
	GArray *respelled;
} Translator;

/* Makes a clause of JSON text, which the translator takes over. */
Clause clause_take(Translator *translator, GString *json, size_t leaves);
/* Matches the documents that match at least `needed` of the clauses. */
Clause clause_some(Translator *translator, const Clause *clauses, size_t count, size_t needed);
Clause clause_and(Translator *translator, Clause a, Clause b);
Clause clause_or(Translator *translator, Clause a, Clause b);
Clause clause_not(Translator *translator, Clause clause);
/* Matches the documents that have one of the values in a field. */
Clause clause_terms(Translator *translator, const char *field, const char *const *values,
		    size_t count);
/* Matches the documents that list a field in UNINDEXED. */
Clause clause_unindexed(Translator *translator, const char *field);

/* Matches and scores the documents whose indexed text has the value of a QUERY_TEXT. */
Clause clause_phrase(Translator *translator, const Query *query);
/* Is like clause_phrase(), but multiplies each field's score by what the callback returns. */
typedef double (*BoostFn)(const char *field, void *data);
Clause clause_boosted_phrase(Translator *translator, const Query *query, BoostFn boost, void *data);
Bounds text_bounds(Translator *translator, const Query *query);

/*
 * Appends the clauses that score a query's texts, with commas between. They have at most `room`
 * leaves, so the least important texts may be left out. A text's rarity is counted among the
 * documents that match `filters`.
 */
void scores_append(GString *out, Cluster *cluster, Translator *translator, const Query *query,
		   Clause filters, size_t room);
