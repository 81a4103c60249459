/* Reads the data files under share/ that hold regular expressions. */
#pragma once

#include <glib.h>

/*
 * Returns the expression of a file's section, which is counted from 0. A section opens with a line
 * such as "[name]", and each of its other lines is an alternative or a comment that opens with "#".
 * Case is ignored. The result is kept in the static variable *cache. It is thread-safe.
 */
const GRegex *pattern_file_section(GRegex **cache, const char *file_text, int section);
