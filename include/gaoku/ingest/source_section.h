/* Reads the settings of a [source NAME] section that tables and feeds have in common. */
#pragma once

#include "gaoku/core/error.h"

/*
 * Returns a new list of column mappings in the form that --map takes: the settings `id` and
 * map.FIELD, followed by `more`.
 */
GStrv source_section_map(const char *section, char *const *more, GError **error);
/* Returns the zone of times that have no offset. The caller unrefs it. */
GTimeZone *source_section_zone(const char *section, GError **error);
/* Returns the setting id-prefix, or "" if there is none. */
const char *source_section_prefix(const char *section, GError **error);
