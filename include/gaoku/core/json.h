/*
 * Reads and writes JSON values as ranges of their original bytes.
 *
 * Nothing is converted until it is asked for, so large numbers, \u0000 and key order survive.
 * json_scan() checks the syntax; every other function assumes valid JSON.
 */
#pragma once

#include "gaoku/core/error.h"

/* The bytes of one JSON value. A missing value has size 0, and every function accepts it. */
typedef struct {
	const char *bytes;
	size_t size;
} Json;

#define JSON(literal) ((Json){ literal, sizeof(literal) - 1 })

typedef enum {
	JSON_MISSING,
	JSON_NULL,
	JSON_BOOL,
	JSON_NUMBER,
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT,
} JsonType;

JsonType json_type(Json value);
/* Returns the value's type in words for a message, such as "a number" or "a list". */
const char *json_type_name(Json value);

/* Returns true if the value is neither missing nor null. */
static inline bool json_is_set(Json value)
{
	return json_type(value) > JSON_NULL;
}

/* Returns the first byte at or after `p` that is not JSON white space. */
const char *json_skip_space(const char *p, const char *end);

/*
 * Checks the syntax of the value at *cursor, which may nest `depth` levels, and moves the cursor
 * past it. On failure (EX_DATAERR) the cursor points at the fault. UTF-8 is not checked.
 */
bool json_scan(const char **cursor, const char *end, size_t depth, Json *value, GError **error);
/* Is like json_scan(), but also accepts NaN and Infinity, which Python writes as numbers. */
bool json_scan_with_nan(const char **cursor, const char *end, size_t depth, Json *value);
/* Returns a new copy of JSON text with null for each NaN and Infinity, or NULL if it has none. */
GString *json_replace_nan(const char *text, size_t size);

/* Iterates over an array or an object: for (JsonIter it = json_iter(list); json_next(&it);) */
typedef struct {
	/* The key of the current member while iterating over an object, as a JSON string. */
	Json key;
	Json value;
	const char *cursor, *end;
	bool object;
} JsonIter;

JsonIter json_iter(Json container);
bool json_next(JsonIter *it);

Json json_member(Json object, const char *name);
/*
 * Like json_member(), but does not scan the member's value, which saves time in a large document.
 * The result extends past the value's end, so pass it only to json_type(), json_iter(),
 * json_member() and json_descend().
 */
Json json_descend(Json object, const char *name);

/*
 * Appends a value as text. A string is decoded, a null or missing value adds nothing, and any other
 * value is written as JSON. \u0000 and lone surrogates become U+FFFD, so character offsets do not
 * shift.
 */
void json_append_text(GString *out, Json value);
/* Returns the text of json_append_text() as a new string, or NULL for a null or missing value. */
char *json_text(Json value);
bool json_is_text(Json value, const char *text);

/* Returns the value if it is an integer that fits in 64 bits, and otherwise `fallback`. */
int64_t json_int(Json value, int64_t fallback);

/* Compares two JSON values by content. Numbers are equal only if they are spelled alike. */
bool json_equal(Json a, Json b);

/* Appends text as a JSON string. */
void json_quote(GString *out, const char *text, size_t size);
/* Appends a NUL-terminated text as a JSON string. */
void json_append_string(GString *out, const char *text);
/* Appends a comma to an unclosed list or object unless it is empty, and returns it. */
GString *json_next_item(GString *list);
void json_append_int(GString *out, int64_t number);
/* Appends a value on one line, without white space between its tokens. */
void json_append_compact(GString *out, Json value);
