/*
 * A Schema lists the indexed fields of a collection. Conditions on other fields are tested on the
 * records themselves.
 */
#pragma once

#include "gaoku/store/media_text.h"
#include "gaoku/store/name_terms.h"
#include "gaoku/store/store.h"

enum { MAX_TEXT_FIELDS = 3, MAX_KEYS = 4, MAX_TERM_FIELDS = 13, MAX_TERM_BYTES = 512 };

typedef struct {
	const char *path;
	/* The JSON value that is indexed for a record that lacks the field, or NULL. */
	const char *fallback;
} KeyField;

typedef struct {
	const char *time;
	/*
	 * The fields that are indexed for full-text search, in order of decreasing weight. The list
	 * is NULL-terminated.
	 */
	const char *texts[MAX_TEXT_FIELDS + 1];
	/*
	 * The indexed fields that hold one short value, for exact matching. Unused slots come last.
	 */
	KeyField keys[MAX_KEYS];
	/* True if MEDIA_TEXT, the entities, the source and a few more fields are indexed too. */
	bool is_article;
} Schema;

/* Returns a collection's schema. A collection that gaoku does not know is indexed like articles. */
const Schema *schema_of(const char *collection);

static inline bool query_is_of_media(const Query *query)
{
	return query->kind == QUERY_TEXT && g_strcmp0(query->field, MEDIA_TEXT) == 0;
}

/* Returns how much a match in the text field at a position weighs in a score: 4, 2, and then 1. */
static inline int schema_text_weight(int position)
{
	return MAX(4 >> position, 1);
}

/* Returns the position of a path in schema->keys, or -1. */
int schema_key(const Schema *schema, const char *path);
/* Returns, as a new string, the value that is indexed for a record in one exact-match field. */
char *schema_key_value(const KeyField *key, const Record *record);

/* Is like record_values(), but gives a key's one indexed value. */
GArray *schema_values(const Schema *schema, const Record *record, const char *path);

/*
 * A term is a value under which a record is indexed for filters and counts. The fields that have
 * terms are numbered, with the keys first. These functions return -1 and NULL for no such field.
 */
int schema_term_field(const Schema *schema, const char *path);
const char *schema_term_path(const Schema *schema, int field);

/*
 * Receives a term, which is "" for a field without a value. `value` is NULL if the field has a
 * value that is too long or is not a string, so that only the record itself can answer for that
 * field.
 */
typedef void (*TermFn)(int field, const char *value, size_t size, void *data);
/* Passes each term of a record to the callback, perhaps more than once. */
void schema_each_term(const Schema *schema, const Record *record, TermFn callback, void *data);

bool query_matches(const Query *query, const Schema *schema, const Record *record);

/*
 * Returns a new query that uses only keys and times, and matches everything that `query` does.
 * Clears *exact if it may match more. In the result, a QUERY_SOME_OF needs only one child to match.
 */
Query *query_widen(const Query *query, const Schema *schema, bool *exact);
