/*
 * Reads and writes the file "placements", which lies beside vertex.csv and edge.csv and holds what
 * their columns have no room for. It has a line for each article, with fields separated by tabs:
 * the id, the time in milliseconds or nothing, and KEY:SENTENCES:ENUMERATIONS:PROMINENCE for each
 * name. KEY is a hash of the name's vertex id, and the numbers are those of a Placement.
 *
 * Users may edit the other two files, so an article or a name that is missing on either side is
 * no error, and this file is UTF-8 even if they are not.
 */
#pragma once

#include "csv_reader.h"

#define PLACEMENT_FILE "placements"

/* These functions append the start of an article's line, and the field of one of its names. */
void placement_append_article(GString *line, const char *id, Time time);
void placement_append_name(GString *line, const char *id, Placement placement);

/*
 * Sets the articles' times and the edges' placements from a folder's file, if it has one. Fails
 * with EX_DATAERR at the first fault.
 */
bool placement_file_read(const char *folder, Tables *tables, GError **error);
/* Removes the lines of a set of article ids from a folder's file, if it has one. */
bool placement_file_erase(const char *folder, GHashTable *articles, GError **error);
