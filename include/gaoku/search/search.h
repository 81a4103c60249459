/*
 * Turns a user's search request into a store query, locates the matches in hits, and counts hits.
 */
#pragma once

#include "gaoku/store/articles.h"
#include "gaoku/store/counts.h"
#include "gaoku/store/schema.h"

#define STATUS_HELP "ENABLE (the default), DISABLE, DELETE, several with commas, or all"

/*
 * Returns a store query for the value of the --status option, or for the default statuses if
 * `statuses` is NULL. STATUS_HELP describes the values. Fails with EX_USAGE for an unknown status.
 */
Query *query_status(const char *statuses, GError **error);
/*
 * Returns a store query for the --status option in any collection. Outside articles and events, a
 * status may be any text, and the default selects every record that was not taken down.
 */
Query *query_status_in(const char *collection, const char *statuses, GError **error);

/* Fails with EX_USAGE if --since and --until leave no time between them. */
bool search_check_window(Window window, GError **error);

typedef enum { MATCH_PHRASE, MATCH_EXACT, MATCH_FUZZY } MatchMode;
typedef enum { IN_ALL = -1, IN_TITLE, IN_CONTENT, IN_MEDIA } SearchScope;
extern const char *const search_scope_names[];

/* What a user asks to search for. Each list is NULL-terminated, or is NULL if not given. */
typedef struct {
	const char *collection; /* The collection to search, or NULL to search the articles. */
	char **texts, **excluded, **entities, **material_types, **sources, **conditions, **faces;
	char **expressions; /* Conditions in the query language, all of which must hold. */
	bool any, unfiled, literal;
	/* True if the records are given, as in given_records.h, and so carry their events' names.
	 */
	bool is_of_given_records;
	MatchMode mode;
	SearchScope scope;
	/*
	 * How many of the query's words must match, as a count or a percentage, such as "2" or
	 * "50%".
	 */
	const char *min_match;
	/*
	 * The minimum confidence, from 0 to 100, with which a face must have been recognised in a
	 * video.
	 */
	const char *confidence;
	const char *statuses, *event;
	Window window;
	const char *like; /* The id of an article that the hits are to be like. */
	bool collapse;	  /* Whether one hit stands for each group of copies. */
} SearchRequest;

typedef struct {
	Query *query;
	const Schema *schema;
	/* What to highlight in hits: a QUERY_TEXT for a text, or the QUERY_TEST of a NEAR. */
	GPtrArray *marks;
	GPtrArray *proximities; /* The data of the tests of NEAR. */
	EventNames *events;
	/* The word segmenter. It is NULL unless the query needs text divided into words. */
	Analyzer *analyzer;
	MatchMode mode;
	SearchScope scope;
	bool literal;	/* Whether texts are compared character for character. */
	Tagger *tagger; /* tags the articles that were stored without entities */
	/* The match_key() of each person whose face is searched for in videos. */
	GPtrArray *faces;
	double confidence;
	char *like; /* This member and the next two are as in the request. */
	bool collapse;
	bool is_of_given_records;
} Search;

/* Opens the search's analyzer, unless it is open. */
bool search_open_analyzer(Search *search, Store *store, GError **error);

/* Builds the search for a request. Fails with EX_USAGE if the request is invalid. */
Search *search_new(Store *store, const SearchRequest *request, GError **error);
void search_free(Search *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Search, search_free)

/* The number of hits of a search with `like`, if its selection has no limit. */
enum { DEFAULT_SIMILAR_ARTICLES = 10 };

/* Returns whether the hits are just the records that the search's query matches. */
static inline bool search_hits_are_matches(const Search *search)
{
	return !search->like && !search->collapse;
}

/*
 * Is like store_each() for a selection of the search's query, but obeys `like` and `collapse`. In
 * ORDER_RELEVANCE, `collapse` may read the collection more than once.
 */
bool search_each_hit(const Search *search, Store *store, const Selection *selection,
		     RecordFn callback, void *data, GError **error);

/* The condition of a --where option: FIELD=VALUE, or FIELD!=VALUE if it is negated. */
typedef struct {
	char *field;
	const char *value; /* This points into the parsed text. */
	bool is_negated;
} Condition;

bool condition_parse(Condition *condition, const char *text, GError **error);
void condition_clear(Condition *condition);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Condition, condition_clear)

/* Returns the field of an event that fills in an article's path on reading, or NULL if none does.
 */
const char *search_event_field(const char *path);

/* Returns whether the search's scope includes the title, subTitle or content. */
bool search_looks_in(const Search *search, const char *field);
/*
 * These query predicates test an article's video. The first checks that a text occurs within one
 * caption, and the second that a match_key() names a face recognised with enough confidence.
 */
bool search_has_caption(const Record *article, const char *wanted, void *search);
bool search_has_face(const Record *article, const char *wanted, void *search);

/* Returns whether the search looks at captions or faces, so that its hits have times in a video. */
bool search_is_in_media(const Search *search);
/*
 * Sets the article's MEDIA_HITS to the matching moments of its video, in order. Each has {start,
 * end}, and either {text} or {face, confidence}.
 */
void search_add_media_hits(const Search *search, Record *article);

/* Where a highlighted text occurs in a field. `mark` is the text's index in Search.marks. */
typedef struct {
	const char *start, *end;
	size_t mark;
} Match;

/*
 * Returns the matches in the title, subTitle or content as a new array, in order and without
 * overlaps.
 */
GArray *search_matches(const Search *search, const Record *article, const char *field);
/*
 * Returns the places where a video caption matches the search, as a new array, in order and without
 * overlaps.
 */
GArray *search_matches_in(const Search *search, const char *text);
/*
 * Sets a hit's PASSAGES_FIELD to its sentences that have a match. Each is {field, start, end, text,
 * matches}, and each match is {start, end}. Offsets count characters from the start of the field.
 */
void search_add_passages(const Search *search, Record *record);

/*
 * Sets the range that a time series covers. *first and *last start as the times of the first and
 * last record counted, and are moved to the window's ends where the window has them.
 */
void series_span(Window window, Time *first, Time *last);
