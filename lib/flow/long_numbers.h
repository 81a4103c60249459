/*
 * Takes the numbers that a double cannot hold past jq, which would round them. Each goes in as a
 * string of its digits and a mark, and such a string comes out as the number again.
 */
#pragma once

#include "gaoku/error.h"

/* A character that the text lacks, in UTF-8. */
typedef char NumberMark[4];

/* Both take checked NDJSON. This gives a new text and its mark, or NULL if it has no such number.
 */
GString *long_numbers_hide(const char *json, size_t size, NumberMark mark);
void long_numbers_restore(GString *json, const NumberMark mark);
