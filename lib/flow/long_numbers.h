/*
 * Takes the numbers that a double cannot hold past jq, which would round them. Each goes in as a
 * string of its digits and a mark, and such a string comes out as the number again.
 */
#pragma once

#include "gaoku/error.h"

/* Both take checked NDJSON. This gives a new text, or NULL if there is no such number. */
GString *long_numbers_hide(const char *json, size_t size);
void long_numbers_restore(GString *json);
