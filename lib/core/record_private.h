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

struct Record {
	/*
	 * The reference-counted bytes that the record was parsed from, or NULL. They do not change
	 * after parsing, so copies of the record share them.
	 */
	char *line;
	Field *fields;
	size_t count, capacity;
	Origin origin;
};

static inline uint16_t name_prefix(const char *name)
{
	return name[0] ? (uint8_t)name[0] << 8 | (uint8_t)name[1] : 0;
}

static inline Field *field_find(const Record *record, const char *name)
{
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
	record->fields[record->count] =
		(Field){ name, .prefix = name_prefix(name), .owns_name = owns_name };
	return &record->fields[record->count++];
}
