/* Converts values to the numbers, dates and escaped text that Excel's cells hold. */
#include "spreadsheet_cells.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"

#include <errno.h>
#include <stdlib.h>

enum {
	MAX_CELL_UTF16_UNITS = 32767,
	/* Excel keeps this many digits of a number, and turns the others into zeros. */
	MAX_EXACT_DIGITS = 15,
	/* A computed fraction is printed with up to this many digits, of which the last are noise.
	 */
	MAX_FRACTION_DIGITS = 17,
	MAX_SCALAR_BYTES = 40,
	DAY_NUMBER_OF_1970 = 25569,
	/* Spreadsheets disagree on the numbers of the days before 1 March 1900. */
	MIN_DAY_NUMBER = 61,
};

static Cell number_cell(const char *text)
{
	size_t digits = 0, whole_digits = strcspn(text, ".eE") - (*text == '-');
	bool is_integer = !strpbrk(text, ".eE");

	for (const char *p = text + strspn(text, "-0."); g_ascii_isdigit(*p) || *p == '.'; p++)
		digits += *p != '.';

	/* This clears errno first. */
	double number = g_ascii_strtod(text, NULL);

	if (errno == ERANGE || whole_digits > MAX_EXACT_DIGITS || digits > MAX_FRACTION_DIGITS)
		return (Cell){ CELL_TEXT, 0 };
	return (Cell){ is_integer ? CELL_INTEGER : CELL_DECIMAL, number };
}

/* Returns what follows a pattern in which 0 stands for any digit, or NULL if the text differs. */
static const char *after_pattern(const char *text, const char *pattern)
{
	for (; *pattern; text++, pattern++)
		if (*pattern == '0' ? !g_ascii_isdigit(*text) : *text != *pattern)
			return NULL;
	return text;
}

/* Returns the day number of a date and clock, which begin an ISO 8601 text. */
static double day_number(const char *text)
{
	struct tm fields = { 0 };
	const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &fields);
	double fraction = *rest == '.' ? g_ascii_strtod(rest, NULL) : 0;

	return DAY_NUMBER_OF_1970 + (timegm(&fields) + fraction) * TIME_SECOND / TIME_DAY;
}

/* Takes only the forms that the programs print: a day, an hour or a whole ISO 8601 time. */
static Cell time_cell(const char *text)
{
	const char *clock = after_pattern(text, "0000-00-00") ?: "none";
	bool is_hour = g_strcmp0(after_pattern(clock, "T00"), "") == 0;
	Time time;

	if (*clock && !is_hour && !after_pattern(clock, "T00:00:00"))
		return (Cell){ CELL_TEXT, 0 };

	g_autofree char *whole = g_strconcat(text, is_hour ? ":00:00" : "", NULL);
	double days = time_parse(whole, &time, NULL) ? day_number(time_format(time).text) : 0;

	if (days < MIN_DAY_NUMBER)
		return (Cell){ CELL_TEXT, 0 };
	return *clock ? (Cell){ CELL_DATE_TIME, days } : (Cell){ CELL_DATE, (int)days };
}

Cell cell_of(Json value)
{
	JsonType type = json_type(value);
	char text[MAX_SCALAR_BYTES + 1] = "";

	if (type == JSON_BOOL)
		return (Cell){ CELL_BOOLEAN, *value.bytes == 't' };
	if (value.size > MAX_SCALAR_BYTES || (type != JSON_NUMBER && type != JSON_STRING))
		return (Cell){ CELL_TEXT, 0 };
	if (type == JSON_NUMBER)
		return number_cell(memcpy(text, value.bytes, value.size));
	return time_cell(memcpy(text, value.bytes + 1, value.size - 2));
}

/* Returns true for a character that XML cannot hold, or that its readers change, as they do CR. */
static bool is_unsafe(gunichar c)
{
	return (c < ' ' && c != '\t' && c != '\n') || c == 0xfffe || c == 0xffff;
}

/*
 * Returns true if the text after an underscore would be read as an escape such as _x0041_.
 * LibreOffice accepts fewer than four digits, and the closing underscore may begin a real escape.
 */
static bool looks_like_escape(const char *text)
{
	size_t digits = 0;

	if (*text++ != 'x')
		return false;
	while (digits < 4 && g_ascii_isxdigit(text[digits]))
		digits++;
	return digits && text[digits] &&
	       (text[digits] == '_' || is_unsafe(g_utf8_get_char(text + digits)));
}

const char *cell_take_text(GString *part, const char *text)
{
	const char *end = text, *copied = text;

	g_string_truncate(part, 0);
	for (size_t units = 0; *end;) {
		const char *next = end;
		gunichar c = text_next(&next);
		bool needs_escape = is_unsafe(c) || (c == '_' && looks_like_escape(next));

		/* An escape counts at its full length, because libxlsxwriter counts it so. */
		units += needs_escape ? strlen("_x0000_") : 1u + (c > 0xffff);
		if (units > MAX_CELL_UTF16_UNITS)
			break;
		if (needs_escape) {
			g_string_append_len(part, copied, end - copied);
			g_string_append_printf(part, "_x%04X_", c);
			copied = next;
		}
		end = next;
	}
	g_string_append_len(part, copied, end - copied);
	return end;
}
