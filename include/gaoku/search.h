/* From what a user asks for to a query, and from the hits to counts. */
#pragma once

#include "gaoku/articles.h"

#define STATUS_HELP "ENABLE (the default), DISABLE, DELETE, several with commas, or all"

/* `statuses` is as in STATUS_HELP; NULL is the default. Fails with EX_USAGE. */
Query *query_status(const char *statuses, GError **error);
/* What a collection is filtered by unless asked: only articles and events are taken down. */
const char *usual_statuses(const char *collection);

typedef enum { MATCH_PHRASE, MATCH_EXACT, MATCH_FUZZY } MatchMode;
typedef enum { IN_ALL = -1, IN_TITLE, IN_CONTENT } SearchScope;
extern const char *const search_scope_names[];

/* The lists are NULL-terminated, or NULL. */
typedef struct {
	char **texts, **excluded, **entities, **material_types, **conditions;
	bool any, unfiled;
	MatchMode mode;
	SearchScope scope;
	const char *min_match; /* "2" or "50%" */
	const char *statuses, *event;
	Window window;
} SearchRequest;

typedef struct {
	Query *query;
	GPtrArray *marks; /* the texts to highlight */
	EventNames *events;
	Analyzer *analyzer; /* if the query needs one */
	SearchScope scope;
	Tagger *tagger; /* for articles that were stored without entities */
} Search;

/* Fails with EX_USAGE for a request that makes no sense. */
Search *search_new(Store *store, const SearchRequest *request, GError **error);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* Counts records by period or by the values of a field. */
typedef struct Tally Tally;

/* `by` is the name of a period or a path. Periods are listed all through `window`. */
Tally *tally_new(const char *by, const char *time_field, Window window);
void tally_free(Tally *tally);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tally, tally_free)

/* The one field that the tally reads. */
const char *tally_field(const Tally *tally);
void tally_add(Tally *tally, const Record *record);
/* Hands over {BY, count}: periods in order, values by count, and last the records without. */
bool tally_each(const Tally *tally, RecordFn take, void *data, GError **error);
