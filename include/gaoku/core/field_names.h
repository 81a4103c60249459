/* FieldNames collects the paths of the fields that records have, to correct a mistyped path. */
#pragma once

#include "gaoku/core/record.h"

/* Records after this many add no names, so that a mistyped path costs little. */
enum { MAX_SAMPLED_RECORDS = 200 };

/* Initialise FieldNames with { 0 }. */
typedef struct {
	GHashTable *paths;
	size_t records;
} FieldNames;

void field_names_clear(FieldNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FieldNames, field_names_clear)

void field_names_add(FieldNames *names, const Record *record);
/*
 * Returns a new warning that `subject`, such as "no record", has the field. A hint gives the
 * nearest of the collected paths, if one is near.
 */
char *field_names_warning(const FieldNames *names, const char *subject, const char *path);
