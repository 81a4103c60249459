/* What the parsers of records' times and of typed times share. */
#pragma once

#include "gaoku/core/times.h"

/*
 * Returns a new string with a time's UTF-8 text in the form that the parsers expect. Case, width
 * and script are folded, every space, dash and colon is ASCII, and each Chinese numeral is written
 * as digits with a space after them.
 */
char *time_text_normalise(const char *text);

/* Returns a new string with as much of a time's UTF-8 text as an error message should quote. */
char *time_text_excerpt(const char *text);

/* Returns the size of the zone's name with which normalised text starts, or 0 if there is none. */
size_t time_zone_name_size(const char *text);

/*
 * Returns the zone that a normalised name stands for at a local time, in seconds. An abbreviation
 * with several meanings is read as the people of the zone `home` would read it. The caller unrefs
 * the result. Fails with EX_DATAERR, and a message that lacks its subject.
 */
GTimeZone *time_zone_named(const char *name, GTimeZone *home, gint64 local, GError **error);
