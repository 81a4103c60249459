/*
 * A FieldCheck finds the fields that a user named and no record has, and the nearest names that
 * the records do have. It costs nothing more once every field was met.
 */
#pragma once

#include "gaoku/core/record.h"

/* Only this many records supply the names to suggest. */
enum { MAX_SAMPLED_RECORDS = 200 };

/* Initialise a FieldCheck with { 0 }. */
typedef struct {
	GPtrArray *absent;   /* The named paths that no record has had so far. */
	GHashTable *present; /* The paths that the sampled records have. */
	size_t records;
} FieldCheck;

void field_check_clear(FieldCheck *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FieldCheck, field_check_clear)

void field_check_expect(FieldCheck *check, const char *path);
void field_check_add(FieldCheck *check, const Record *record);
/*
 * Passes on a warning for each absent field, unless there were no records. It says that `subject`,
 * such as "no record", has the field.
 */
void field_check_warn(const FieldCheck *check, const char *subject,
		      void (*say)(const char *message, void *data), void *data);
