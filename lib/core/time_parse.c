/*
 * Parses a date, a time of day and a zone, as written by ISO 8601, spreadsheets, feeds and Chinese
 * newsrooms. Ambiguous input is refused, never guessed.
 */
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"

enum { MAX_EXCERPT_CHARS = 80 };

const char *const date_order_names[] = { "dmy", "mdy", NULL };

typedef struct {
	const char *p; /* The parser's current position in the normalised text of the date. */
	int year, month, day, hour, minute, second, millisecond;
	bool has_clock, has_offset, year_last;
	int offset; /* The time zone's offset, in minutes east of UTC. */
} TimeParser;

static bool take(TimeParser *parser, const char *word)
{
	if (!g_str_has_prefix(parser->p, word))
		return false;
	parser->p += strlen(word);
	return true;
}

static void skip(TimeParser *parser, const char *set)
{
	parser->p += strspn(parser->p, set);
}

static size_t count_digits(const char *p)
{
	return strspn(p, "0123456789");
}

/* Consumes exactly `count` digits, which may be the start of a longer run. */
static bool take_digits(TimeParser *parser, size_t count, int *number)
{
	if (count_digits(parser->p) < count)
		return false;
	for (*number = 0; count > 0; count--)
		*number = *number * 10 + (*parser->p++ - '0');
	return true;
}

/* Consumes a whole run of digits, which must be from `min` to `max` digits long. */
static bool take_number(TimeParser *parser, size_t min, size_t max, int *number)
{
	size_t count = count_digits(parser->p);

	return count >= min && count <= max && take_digits(parser, count, number);
}

/*
 * Consumes one of `names`, or its first three or more letters. Returns its position from 1, or 0.
 */
static int take_name(TimeParser *parser, const char *const *names)
{
	size_t size = strspn(parser->p, "abcdefghijklmnopqrstuvwxyz");

	for (int i = 0; size >= 3 && names[i]; i++) {
		if (strncmp(names[i], parser->p, size) == 0) {
			parser->p += size;
			return i + 1;
		}
	}
	return 0;
}

static bool take_month_name(TimeParser *parser)
{
	static const char *const months[] = { "january",   "february", "march",	   "april",
					      "may",	   "june",     "july",	   "august",
					      "september", "october",  "november", "december",
					      NULL };

	skip(parser, " -");
	parser->month = take_name(parser, months);
	return parser->month;
}

static void skip_weekday(TimeParser *parser)
{
	static const char *const days[] = { "monday", "tuesday",  "wednesday", "thursday",
					    "friday", "saturday", "sunday",    NULL };

	skip(parser, " ,(");
	if (take(parser, "星期") || take(parser, "周"))
		parser->p = *parser->p ? g_utf8_next_char(parser->p) : parser->p;
	else
		take_name(parser, days);
	skip(parser, " ,.)");
}

static bool take_separator(TimeParser *parser, const char *unit)
{
	skip(parser, " ");

	bool found =
		take(parser, "-") || take(parser, "/") || take(parser, ".") || take(parser, unit);

	skip(parser, " ");
	return found;
}

static bool take_year_first(TimeParser *parser)
{
	if (count_digits(parser->p) >= 8)
		return take_digits(parser, 4, &parser->year) &&
		       take_digits(parser, 2, &parser->month) &&
		       take_digits(parser, 2, &parser->day);
	if (!take_number(parser, 4, 4, &parser->year) || !take_separator(parser, "年"))
		return false;
	if (!take_number(parser, 1, 2, &parser->month) && !take_month_name(parser))
		return false;
	if (!take_separator(parser, "月") || !take_number(parser, 1, 2, &parser->day))
		return false;
	skip(parser, " ");
	if (!take(parser, "日"))
		take(parser, "号");
	return true;
}

static bool take_day(TimeParser *parser)
{
	skip(parser, " .");
	if (!take_number(parser, 1, 2, &parser->day))
		return false;
	if (!take(parser, "st") && !take(parser, "nd") && !take(parser, "rd"))
		take(parser, "th");
	return true;
}

static bool take_year_last(TimeParser *parser)
{
	if (take_month_name(parser)) {
		if (!take_day(parser))
			return false;
	} else if (!take_day(parser)) {
		return false;
	} else if (!take_month_name(parser)) {
		parser->year_last = true;
		if (!take_separator(parser, "/") || !take_number(parser, 1, 2, &parser->month))
			return false;
	}
	skip(parser, " ,./-");
	return take_number(parser, 4, 4, &parser->year);
}

static void take_fraction(TimeParser *parser)
{
	if (!take(parser, ".") && !take(parser, ","))
		return;
	for (int scale = 100; g_ascii_isdigit(*parser->p); scale /= 10)
		parser->millisecond += scale * (*parser->p++ - '0');
}

static bool take_hours_to_seconds(TimeParser *parser)
{
	if (count_digits(parser->p) >= 4) {
		take_digits(parser, 2, &parser->hour);
		take_digits(parser, 2, &parser->minute);
		take_digits(parser, 2, &parser->second);
		return true;
	}
	if (!take_number(parser, 1, 2, &parser->hour))
		return false;
	if (take(parser, "时") || take(parser, "点")) {
		if (take_number(parser, 1, 2, &parser->minute) && take(parser, "分") &&
		    take_number(parser, 1, 2, &parser->second))
			take(parser, "秒");
		return true;
	}
	if (!take(parser, ":") || !take_number(parser, 1, 2, &parser->minute))
		return false;
	return !take(parser, ":") || take_number(parser, 1, 2, &parser->second);
}

static bool take_clock(TimeParser *parser)
{
	bool morning = take(parser, "上午") || take(parser, "凌晨") || take(parser, "早上");
	bool afternoon = !morning && (take(parser, "下午") || take(parser, "晚上"));

	skip(parser, " ");
	if (!take_hours_to_seconds(parser))
		return false;
	take_fraction(parser);
	skip(parser, " ");
	morning |= take(parser, "am") || take(parser, "a.m.");
	afternoon |= take(parser, "pm") || take(parser, "p.m.");
	if (morning && parser->hour == 12)
		parser->hour = 0;
	if (afternoon && parser->hour < 12)
		parser->hour += 12;
	parser->has_clock = true;
	return true;
}

static bool take_offset(TimeParser *parser)
{
	int hours, minutes = 0;

	skip(parser, " ");
	parser->has_offset = take(parser, "z") || take(parser, "utc") || take(parser, "gmt");

	int sign = take(parser, "+") ? 1 : take(parser, "-") ? -1 : 0;

	if (!sign)
		return true;
	if (!take_digits(parser, 2, &hours) && !take_digits(parser, 1, &hours))
		return false;
	take(parser, ":");
	take_digits(parser, 2, &minutes);
	parser->has_offset = true;
	parser->offset = sign * (60 * hours + minutes);
	return hours < 24 && minutes < 60;
}

static bool take_date_and_clock(TimeParser *parser)
{
	skip_weekday(parser);
	if (!(count_digits(parser->p) >= 4 ? take_year_first(parser) : take_year_last(parser)))
		return false;
	skip_weekday(parser);
	if (*parser->p)
		skip(parser, "t_");
	if (!*parser->p)
		return true;
	return take_clock(parser) && take_offset(parser) && !*parser->p;
}

/* Parses a Unix time: nine or ten digits are seconds, and thirteen digits are milliseconds. */
static bool take_epoch(TimeParser *parser, Time *time)
{
	size_t digits = count_digits(parser->p);
	TimeParser rest = { .p = parser->p + digits };

	take_fraction(&rest);
	if (*rest.p || (digits != 9 && digits != 10 && digits != 13))
		return false;
	*time = g_ascii_strtoll(parser->p, NULL, 10);
	if (digits != 13)
		*time = *time * TIME_SECOND + rest.millisecond;
	parser->has_clock = true;
	return true;
}

/*
 * Swaps a parsed date's day and month if the date order puts the month first. The parser took the
 * first number as the day.
 */
static bool apply_date_order(TimeParser *parser, DateOrder order, GError **error)
{
	if (order == DATE_ORDER_UNKNOWN && parser->day <= 12 && parser->month <= 12 &&
	    parser->day != parser->month) {
		error_set(error, EX_DATAERR, "is ambiguous: the day or the month may come first");
		return fail_hint(error,
				 "write the year first, or for a file add --date-order dmy or mdy");
	}
	if (order == DATE_ORDER_MDY || (order == DATE_ORDER_UNKNOWN && parser->month > 12)) {
		int day = parser->month;

		parser->month = parser->day;
		parser->day = day;
	}
	return true;
}

static bool to_time(const TimeParser *parser, GTimeZone *zone, Time *time, GError **error)
{
	bool midnight = parser->hour == 24 && !parser->minute && !parser->second;

	if (parser->year < 1000 || parser->year > 9998 ||
	    !g_date_valid_dmy(parser->day, parser->month, parser->year) ||
	    (parser->hour > 23 && !midnight) || parser->minute > 59 || parser->second > 60)
		return fail(error, EX_DATAERR, "is not in the calendar");

	struct tm fields = { parser->second,	parser->minute,	     parser->hour, parser->day,
			     parser->month - 1, parser->year - 1900, .tm_isdst = 0 };
	gint64 local = timegm(&fields);
	int offset = parser->offset;

	if (!parser->has_offset) {
		int interval = g_time_zone_adjust_time(zone, G_TIME_TYPE_DAYLIGHT, &local);

		offset = g_time_zone_get_offset(zone, interval) / 60;
	}
	*time = local * TIME_SECOND - offset * TIME_MINUTE + parser->millisecond;
	return true;
}

static bool fail_unreadable(const char *text, GError **error)
{
	size_t digits = count_digits(text);

	if (digits == 5 && (!text[5] || text[5] == '.')) {
		error_set(error, EX_DATAERR, "looks like a spreadsheet's day number, not a date");
		return fail_hint(error, "format the column as a date, and save the file again");
	}
	if (digits == 4)
		return fail(error, EX_DATAERR,
			    "is not a time such as 2024-03-01, 2024-03-01 08:30 or "
			    "2024-03-01T08:30+08:00");
	return fail(error, EX_DATAERR,
		    "is not a date with a four-digit year, such as 2024-03-01 08:30");
}

/*
 * Appends minutes to a date and hour such as 2024030108, unless it is a plausible Unix time (less
 * than a year ahead). Takes ownership of the text.
 */
static char *with_minutes(char *text)
{
	if (count_digits(text) != 10 || text[10] || !g_str_has_prefix(text, "20") ||
	    g_ascii_strtoll(text, NULL, 10) * TIME_SECOND < time_clock() + 366 * TIME_DAY)
		return text;

	g_autofree char *hour = text;

	return g_strconcat(hour, "00", NULL);
}

static bool parse_calendar_time(TimeParser *parser, GTimeZone *zone, DateOrder order, Time *time,
				GError **error)
{
	const char *text = parser->p;

	if (!take_date_and_clock(parser))
		return fail_unreadable(text, error);
	if (parser->year_last && !apply_date_order(parser, order, error))
		return false;
	return to_time(parser, zone, time, error);
}

char *time_text_excerpt(const char *text)
{
	return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_EXCERPT_CHARS));
}

bool time_parse_in(const char *text, GTimeZone *zone, DateOrder order, Time *time, bool *has_clock,
		   GError **error)
{
	/* The text may be invalid UTF-8 if it comes from the environment or a folder name. */
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *folded = with_minutes(g_strstrip(text_fold(valid)));
	TimeParser parser = { .p = folded };

	if (!take_epoch(&parser, time) && !parse_calendar_time(&parser, zone, order, time, error)) {
		g_autofree char *quoted = time_text_excerpt(valid);

		return fail_prefix(error, "\"%s\" ", quoted);
	}
	if (has_clock)
		*has_clock = parser.has_clock;
	return true;
}
