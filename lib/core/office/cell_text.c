/*
 * Turns the values that a workbook stores into the text of its cells. A date is stored as a number
 * of days, and only the cell's number format (ECMA-376, part 1, 18.8.30) tells it from a number.
 */
#include "cell_text.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum {
	DAY_SECONDS = 24 * 60 * 60,
	/* The numbers that the two date systems give to 1 January 1970. */
	EPOCH_DAY_1900 = 25569,
	EPOCH_DAY_1904 = 24107,
	/* The 1900 system counts a 29 February 1900, which never was. */
	FALSE_LEAP_DAY = 60,
	/* The first day of the year 1000 and the last of 9999, in the 1900 system. */
	MIN_DAY = -328716,
	MAX_DAY = 2958465,
	/* A number beyond this power of ten keeps its exponent. */
	MAX_WRITTEN_EXPONENT = 40,
	ESCAPE_BYTES = sizeof("_x000D_") - 1,
};

NumberFormat number_format_builtin(size_t id)
{
	switch (id) {
	case 9 ... 10:
		return (NumberFormat){ .kind = NUMBER_PERCENT };
	case 14 ... 17:
	case 22:
	/* The ids from 27 to 36 and from 50 to 58 are Chinese, Japanese and Korean formats. */
	case 27 ... 31:
	case 36:
	case 50 ... 54:
	case 57 ... 58:
		return (NumberFormat){ .kind = NUMBER_DATE };
	case 18 ... 21:
	case 32 ... 35:
	case 45:
	case 47:
	case 55 ... 56:
		return (NumberFormat){ .kind = NUMBER_TIME };
	case 46:
		return (NumberFormat){ .kind = NUMBER_DURATION };
	default:
		return (NumberFormat){ .kind = NUMBER_PLAIN };
	}
}

/*
 * Returns the first section of a format code in lower case, without its literal text, colours and
 * locales. A unit of elapsed time, such as [h], is returned as "[".
 */
static char *format_symbols(const char *code)
{
	GString *symbols = g_string_new(NULL);

	for (const char *p = code; *p && *p != ';'; p += *p != '\0') {
		if (*p == '[' && strspn(p + 1, "hmsHMS") == strcspn(p + 1, "]"))
			g_string_append_c(symbols, '[');
		if (*p == '"' || *p == '[')
			p = strchrnul(p + 1, *p == '[' ? ']' : '"');
		else if (strchr("\\_*", *p))
			p++;
		else
			g_string_append_c(symbols, g_ascii_tolower(*p));
	}
	return g_string_free(symbols, false);
}

NumberFormat number_format_parse(const char *code)
{
	g_autofree char *symbols = format_symbols(code);
	size_t zeros = strspn(symbols, "0");

	if (strchr(symbols, '['))
		return (NumberFormat){ .kind = NUMBER_DURATION };
	if (strpbrk(symbols, "yd"))
		return (NumberFormat){ .kind = NUMBER_DATE };
	if (strpbrk(symbols, "hms"))
		return (NumberFormat){ .kind = NUMBER_TIME };
	if (strchr(symbols, '%'))
		return (NumberFormat){ .kind = NUMBER_PERCENT };
	return (NumberFormat){ NUMBER_PLAIN,
			       symbols[zeros] ? 0 : MIN(zeros, MAX_WRITTEN_EXPONENT) };
}

static char *clock_text(int64_t seconds)
{
	return g_strdup_printf("%02d:%02d:%02d", (int)(seconds / 3600), (int)(seconds / 60 % 60),
			       (int)(seconds % 60));
}

/* Writes a date with its time of day, unless that is midnight. */
static char *date_text(double days, bool uses_1904)
{
	bool is_before_leap_day = !uses_1904 && days >= 1 && days < FALSE_LEAP_DAY;
	time_t epoch = (uses_1904 ? EPOCH_DAY_1904 : EPOCH_DAY_1900) - is_before_leap_day;
	time_t seconds = llround(days * DAY_SECONDS) - epoch * DAY_SECONDS;
	char text[32];
	struct tm parts;

	strftime(text, sizeof(text), seconds % DAY_SECONDS ? "%F %T" : "%F",
		 gmtime_r(&seconds, &parts));
	return g_strdup(text);
}

/* Writes a number with the digits that a spreadsheet shows, which hides binary rounding errors. */
static char *decimal_text(double number, const char *suffix)
{
	char scientific[G_ASCII_DTOSTR_BUF_SIZE], digits[MAX_EXACT_DIGITS];

	g_ascii_formatd(scientific, sizeof(scientific), "%.14e", fabs(number));
	digits[0] = scientific[0];
	memcpy(digits + 1, scientific + 2, MAX_EXACT_DIGITS - 1);

	int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
	int count = MAX_EXACT_DIGITS;
	GString *text = g_string_new(number < 0 ? "-" : "");

	while (count > 1 && digits[count - 1] == '0')
		count--;
	for (int i = MIN(exponent, 0); i < MAX(count, exponent + 1); i++) {
		if (i == exponent + 1)
			g_string_append_c(text, '.');
		g_string_append_c(text, i >= 0 && i < count ? digits[i] : '0');
	}
	return g_string_free(g_string_append(text, suffix), false);
}

char *cell_number_text(const char *value, NumberFormat format, bool uses_1904, bool *was_rounded)
{
	char *end;
	double number = g_ascii_strtod(value, &end);
	bool is_day = number >= MIN_DAY && number < MAX_DAY + 1;

	if (*end || !isfinite(number) ||
	    (number && fabs(log10(fabs(number))) > MAX_WRITTEN_EXPONENT))
		return g_strdup(value);
	/* A formula that copies an empty date gives zero. */
	if (format.kind == NUMBER_DATE && number == 0)
		return g_strdup("");
	if (is_day && number >= 0 &&
	    (format.kind == NUMBER_DURATION || (format.kind >= NUMBER_DATE && number < 1)))
		return clock_text(llround(number * DAY_SECONDS));
	if (is_day && (format.kind == NUMBER_DATE || format.kind == NUMBER_TIME))
		return date_text(number, uses_1904);
	if (format.kind == NUMBER_PERCENT)
		return decimal_text(100 * number, "%");

	/* Other programs write a long id with all its digits, which a double would lose. */
	bool is_whole = !value[strspn(value, "0123456789")];
	g_autofree char *text = is_whole ? g_strdup(value) : decimal_text(number, "");
	size_t digits = strspn(text, "0123456789");

	*was_rounded = !is_whole && digits > MAX_EXACT_DIGITS;
	if (text[digits] || digits >= format.min_digits)
		return g_steal_pointer(&text);
	return g_strdup_printf("%0*d%s", (int)(format.min_digits - digits), 0, text);
}

/* Returns the UTF-16 code unit of the escape at `p`, or -1 if there is no escape there. */
static int escaped_unit(const char *p)
{
	int unit = 0;

	if (p[0] != '_' || p[1] != 'x')
		return -1;
	for (size_t i = 2; i < ESCAPE_BYTES - 1; i++) {
		if (!g_ascii_isxdigit(p[i]))
			return -1;
		unit = unit << 4 | g_ascii_xdigit_value(p[i]);
	}
	return p[ESCAPE_BYTES - 1] == '_' ? unit : -1;
}

void cell_unescape(GString *text)
{
	if (!strstr(text->str, "_x") && !strchr(text->str, '\r'))
		return;

	char *out = text->str;
	bool after_cr = false;

	for (const char *p = text->str; *p;) {
		int unit = escaped_unit(p);
		gunichar c = unit < 0 ? (unsigned char)*p : (gunichar)unit;

		p += unit < 0 ? 1 : ESCAPE_BYTES;
		if (unit >> 10 == 0xd800 >> 10 && escaped_unit(p) >> 10 == 0xdc00 >> 10) {
			c = 0x10000 + ((c & 0x3ff) << 10 | (escaped_unit(p) & 0x3ff));
			p += ESCAPE_BYTES;
		}
		if (c == '\r' || (c == '\n' && !after_cr))
			*out++ = '\n';
		else if (c != '\n' && unit < 0)
			*out++ = (char)c;
		else if (c != '\n')
			out += g_unichar_to_utf8(g_unichar_validate(c) ? c ?: ' ' : 0xfffd, out);
		after_cr = c == '\r';
	}
	g_string_truncate(text, out - text->str);
}
