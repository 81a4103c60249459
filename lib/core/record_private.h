/* Defines the layout of a record, which the parser shares with the getters and setters. */
#pragma once

#include "gaoku/core/record.h"

typedef struct {
	/* The name and the JSON value point into the record's line, unless the field owns them. */
	char *name;
	Json value;
	char *text;	 /* The field's value decoded as text, which is cached on first use. */
	uint16_t prefix; /* The name's first two bytes, which spare most comparisons of names. */
	bool owns_name, owns_value;
} Field;

/* A record with this many fields gets a hash table, without which building it is quadratic. */
enum { MIN_INDEXED_FIELDS = 128 };

struct Record {
	/*
	 * The reference-counted bytes that the record was parsed from, or NULL. They do not change
	 * after parsing, so copies of the record share them.
	 */
	char *line;
	Field *fields;
	size_t count, capacity;
	/*
	 * Maps each name to its field's index plus one, or is NULL. Removing or renaming a field
	 * drops it, and adding one builds it again.
	 */
	GHashTable *index;
	Origin origin;
};

/* Adds to a wide record's index the fields that it lacks. */
void record_update_index(Record *record);

static inline uint16_t name_prefix(const char *name)
{
	return name[0] ? (uint8_t)name[0] << 8 | (uint8_t)name[1] : 0;
}

static inline Field *field_find(const Record *record, const char *name)
{
	if (G_UNLIKELY(record && record->index)) {
		size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(record->index, name));

		return number ? &record->fields[number - 1] : NULL;
	}

	uint16_t prefix = name_prefix(name);

	for (size_t i = 0; record && i < record->count; i++)
		if (record->fields[i].prefix == prefix && !strcmp(record->fields[i].name, name))
			return &record->fields[i];
	return NULL;
}

/* Appends a field without a value to the record. */
static inline Field *field_add(Record *record, char *name, bool owns_name)
{
	if (record->count == record->capacity) {
		record->capacity = MAX(8, 2 * record->capacity);
		record->fields = g_renew(Field, record->fields, record->capacity);
	}
	record->fields[record->count++] =
		(Field){ name, .prefix = name_prefix(name), .owns_name = owns_name };
	if (record->count >= MIN_INDEXED_FIELDS)
		record_update_index(record);
	return &record->fields[record->count - 1];
}
