/*
 * A record is one JSON object, held as its top-level fields in order.
 *
 * A field that is never set is written back as the bytes that were read. Strings are decoded on
 * first use. A getter's result belongs to the record and is valid until that field is set or
 * removed. Only one thread at a time may use a record.
 */
#pragma once

#include "gaoku/core/json.h"

typedef struct Record Record;

/*
 * The `ingest` program sets this field to "file" on each article that it reads from a file or from
 * stdin.
 */
#define LOAD_ORIGIN "_origin"

/* Where a record was read, for messages. `file` is an interned string, or NULL. */
typedef struct {
	const char *file;
	size_t line;
} Origin;

/* A callback for each record. EX_DATAERR rejects that record; any other error ends the run. */
typedef bool (*RecordFn)(Record *record, void *data, GError **error);

Record *record_new(void);
/* Parses a JSON object, checking its encoding, syntax and limits, and that no field repeats. */
Record *record_parse(const char *bytes, size_t size, GError **error);
/*
 * The levels of JSON nesting that gaoku may add when it embeds a record in another, as in a journal
 * entry.
 */
enum { MAX_WRAPPING_LEVELS = 2 };
/* A program adds at most this many fields to a record that it has read. */
enum { MAX_ADDED_FIELDS = 16 };
/*
 * Makes a record from a nested or stored JSON object that is already validated. It may exceed the
 * nesting limit by MAX_WRAPPING_LEVELS, and the limit of fields by MAX_ADDED_FIELDS.
 */
Record *record_from_json(Json object, GError **error);
/* Returns the white space before the closing brace of a parsed record that is unchanged. */
Json record_closing_space(const Record *record);
Record *record_copy(const Record *record);
Record *record_ref(Record *record);
/* Releases a reference to a record, which may be NULL. */
void record_unref(Record *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Record, record_unref)

/* Returns a new array that owns its records. An element may be NULL. */
GPtrArray *record_array_new(void);
/* A RecordFn that appends each record to an array from record_array_new(). */
bool record_collect(Record *record, void *array, GError **error);

Origin record_origin(const Record *record);
void record_set_origin(Record *record, Origin origin);

size_t record_field_count(const Record *record);
const char *record_name_at(const Record *record, size_t index);
Json record_value_at(const Record *record, size_t index);
/* Returns the approximate length of the record's JSON in bytes. */
size_t record_size(const Record *record);

/* Returns a field's JSON value. All getters treat a NULL record as empty. */
Json record_get(const Record *record, const char *name);
/* Returns the text of a string field or the digits of a number field, and otherwise NULL. */
const char *record_text(const Record *record, const char *name);
/* Returns the text of a string or number field, or "" if the record has no such field. */
const char *record_text_or_empty(const Record *record, const char *name);
/*
 * Returns the text of a field, or fails with EX_DATAERR if the field is missing, empty or not text.
 */
const char *record_require_text(const Record *record, const char *name, GError **error);
/* Fails with EX_DATAERR if the field holds something other than text or null. */
bool record_check_text(const Record *record, const char *name, GError **error);
bool record_is(const Record *record, const char *name, const char *text);
bool record_is_true(const Record *record, const char *name);
/* Returns the object in a field as a new record, or NULL if the field is not an object. */
Record *record_member(const Record *record, const char *name);

/*
 * Returns the values at a path such as "relationEvent.eventId", as an array of Json. Lists are
 * flattened at every step, so "entities.text" gives the text of every entity.
 */
GArray *record_values(const Record *record, const char *path);
/* Returns whether a path leads to a field, even one that is null or an empty list. */
bool record_has_path(const Record *record, const char *path);
/*
 * Appends the JSON value at a path, as a list if the path passes through a list. Returns false if
 * there is no value.
 */
bool record_append_path(GString *out, const Record *record, const char *path);

/* The record_set functions copy their argument. A missing value or NULL removes the field. */
void record_set(Record *record, const char *name, Json value);
void record_set_text(Record *record, const char *name, const char *text);
void record_set_int(Record *record, const char *name, int64_t number);
/* Adds a number to an integer field. A missing field counts as 0. */
void record_add_int(Record *record, const char *name, int64_t more);
void record_set_bool(Record *record, const char *name, bool value);
/* Sets a field to a list of strings. No text may be NULL. */
void record_set_texts(Record *record, const char *name, const char *const *texts, size_t count);
/* Sets a field to a list of objects. No record may be NULL. */
void record_set_records(Record *record, const char *name, const GPtrArray *records);
/* The record_take functions take ownership of their argument. */
void record_take_text(Record *record, const char *name, char *text);
void record_take_bytes(Record *record, const char *name, GString *json);

void record_remove(Record *record, const char *name);
/* Renames a field in place, and removes any other field that has the new name. */
void record_rename(Record *record, const char *from, const char *to);
/* Copies a field from `from` to `record`, or removes it from `record` if `from` lacks it. */
void record_copy_field(Record *record, const Record *from, const char *name);
/* Copies every field of `from`, which may be NULL, to `record`. */
void record_copy_fields(Record *record, const Record *from);

/* Compares two records by value, ignoring the order of their fields. */
bool record_equal(const Record *a, const Record *b);
bool record_field_equal(const Record *a, const Record *b, const char *name);

/* Appends the record's JSON on one line, without a line ending. */
void record_append(GString *out, const Record *record);
/* Returns the record's JSON as a new GString, which suits record_take_bytes(). */
GString *record_json(const Record *record);
