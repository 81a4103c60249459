/* Turns the values that a workbook stores into the text of its cells. */
#pragma once

#include "gaoku/core/error.h"

/* A spreadsheet keeps this many significant digits of a number. */
enum { MAX_EXACT_DIGITS = 15 };

/* What a cell's number format says about the meaning of its number. */
typedef struct {
	enum { NUMBER_PLAIN, NUMBER_PERCENT, NUMBER_DATE, NUMBER_TIME, NUMBER_DURATION } kind;
	unsigned char min_digits; /* The format 000000 pads a whole number to six digits. */
} NumberFormat;

NumberFormat number_format_builtin(size_t id);
NumberFormat number_format_parse(const char *code);

/*
 * Returns the text of a numeric cell as a new string: a date as "2024-03-05 08:30:00", and a number
 * with no exponent or group separators. Sets *was_rounded if its last digits have been lost.
 */
char *cell_number_text(const char *value, NumberFormat format, bool uses_1904, bool *was_rounded);

/* Decodes escapes such as _x000D_ in place, and makes line endings LF. A NUL becomes a space. */
void cell_unescape(GString *text);
