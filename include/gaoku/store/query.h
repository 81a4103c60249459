/*
 * A Query selects records from a collection. It is a tree, so a user's text can never change its
 * structure.
 */
#pragma once

#include "gaoku/core/times.h"
#include "gaoku/nlp/match_text.h"

typedef enum {
	/*
	 * This query matches a record if all its subqueries do, and so matches every record if it
	 * has none.
	 */
	QUERY_ALL_OF,
	QUERY_SOME_OF,
	QUERY_NOT,
	QUERY_TEXT,
	QUERY_EQUALS,
	QUERY_TIME,
	QUERY_TEST,
} QueryKind;

typedef bool (*QueryTest)(const Record *record, const char *value, void *data);

typedef struct Query {
	QueryKind kind;
	GPtrArray *children;
	/*
	 * How many children of a QUERY_SOME_OF must match. With 0, it matches every record, and its
	 * children only add to the score.
	 */
	size_t min_matches;
	char *field;
	/*
	 * In a QUERY_TEXT, this is the match_key() of the text, and may be empty. In a
	 * QUERY_SOME_OF that looks for the spellings of a name, it is the name.
	 */
	char *value;
	/* The other members of a QUERY_TEXT; see query_text_as(). */
	MatchText wanted;
	bool literal;
	const Analyzer *analyzer;
	double weight; /* The factor by which the text counts in a score, which is 1 at first. */
	Time since, until;
	QueryTest test;
	void *data;
} Query;

Query *query_all_of(void);
Query *query_some_of(size_t min_matches);
/* query_add() and query_not() take ownership of the child. query_add() returns the parent. */
Query *query_add(Query *parent, Query *child);
Query *query_not(Query *child);

/*
 * Matches if the text occurs in the field, or in any text field if `field` is NULL. Typography is
 * ignored as match_text.h describes, unless that leaves nothing of the text.
 */
Query *query_text(const char *field, const char *text);
/*
 * Is like query_text(), but compares character for character if `literal` is true. If `analyzer` is
 * not NULL, only whole words match, and it segments the fields that have no stored words.
 */
Query *query_text_as(const char *field, const char *text, bool literal, const Analyzer *analyzer);
/* Matches if a value at the path, as text, equals `value`. "" matches a missing value. */
Query *query_equals(const char *path, const char *value);
/* Matches if since <= the collection's time field < until. An undated record never matches. */
Query *query_time(Time since, Time until);
/* Matches if `test` returns true. No index helps, so combine it with a narrower query. */
Query *query_test(QueryTest test, const char *value, void *data);

/* Returns another reference to a query, which query_free() releases. */
Query *query_ref(const Query *query);
void query_free(Query *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Query, query_free)
