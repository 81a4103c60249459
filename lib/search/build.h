/* What the files that build a search's store query share. */
#pragma once

#include "gaoku/search/search.h"

/* Returns a new copy of a query. An exact one is trimmed, since no word begins with white space. */
char *search_text_as_meant(const Search *search, const char *text);
/* Returns a query for a text in a field, or in any if that is NULL, whatever the search's scope. */
Query *search_text_in(const Search *search, const char *field, const char *text);
/* Returns a query for a text in the search's scope, compared as the search's options say. */
Query *search_phrase(Search *search, const char *text);
/* Adds a text to those that are highlighted in hits. */
void search_add_mark(Search *search, const char *text);
/* Returns a query for some of a text's words. `min_match` is as in SearchRequest. */
Query *search_fuzzy(Search *search, const char *text, const char *min_match, GError **error);
/* Is like search_phrase(), but the text counts in a score by the factor `weight`. */
Query *search_weighted_phrase(Search *search, const char *text, double weight);
/* Returns whether a word is punctuation or a stop word. */
bool search_is_noise(const Analyzer *analyzer, const Word *word);
/* Returns how often the dictionary's corpus has a word, which is 0 for an unknown word. */
double search_word_frequency(const Analyzer *analyzer, const Word *word);
/* Adds the condition for the request's `like`. Fails with EX_NOINPUT if no record has that id. */
bool search_add_like(Search *search, Store *store, const SearchRequest *request, GError **error);

/* Returns a query for a field's value as a person typed it, or else in its folded form. */
Query *query_typed_value(const char *field, const char *value);
/* Sets the weight of every text in a query, and returns the query. */
Query *query_with_weight(Query *query, double weight);
/* Opens the analyzer and the tagger, which search_naming() needs, unless they are open. */
bool search_open_tagger(Search *search, Store *store, GError **error);
/* Returns a query for the articles that name an entity of one of some types, given as TYPE_BITs. */
Query *search_naming(Search *search, const char *name, unsigned types);
/* Highlights every spelling of a name in hits. */
void search_mark_name(Search *search, const char *name);
/* Returns true if the black list bars a name under every type. The analyzer must be open. */
bool search_is_blacklisted(const Search *search, const char *name);
/* Returns a query for the articles whose event has a value in eventName or eventTime. */
Query *search_filed_under(Store *store, const SearchRequest *request, const char *field,
			  const char *value, GError **error);

enum { ALL_STATUSES = 1 << STATUS_ENABLE | 1 << STATUS_DISABLE | 1 << STATUS_DELETE };

/*
 * Adds a condition in the query language to the search's query. For each Status that it asks for by
 * name, it sets that bit of *statuses.
 */
bool search_add_expression(Search *search, Store *store, const SearchRequest *request,
			   const char *text, unsigned *statuses, GError **error);

/* A field of a record in which matches are looked for. Its text is converted at most once. */
typedef struct {
	const Search *search;
	const Record *record;
	const char *name; /* It is MEDIA_TEXT for a record that holds one caption. */
	MatchText usual, literal;
} SearchedField;

void searched_field_clear(SearchedField *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SearchedField, searched_field_clear)

/* Appends a Match for every occurrence of a QUERY_TEXT, if the text is looked for in this field. */
void searched_field_find(SearchedField *field, const Query *mark, GArray *matches);
/* Orders matches by their start, and then the longest first. */
int match_compare(const void *a, const void *b);

/* A Proximity is a chain of operands joined by NEAR. */
typedef struct Proximity Proximity;

/* Returns a new Proximity without operands, which the search owns. */
Proximity *search_add_proximity(Search *search);
void proximity_free(Proximity *proximity);
/* Adds an operand, and returns the array to which the caller adds its alternative QUERY_TEXTs. */
GPtrArray *proximity_add_operand(Proximity *proximity, size_t distance);
/* Appends a Match for each occurrence that is part of a whole chain. */
void proximity_find(const Proximity *proximity, SearchedField *field, GArray *matches);
/* This QueryTest checks that one field, or one caption, has a whole chain. */
bool proximity_holds(const Record *record, const char *value, void *proximity);
