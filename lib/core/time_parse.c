/*
 * Parses a date, a time of day and a zone, as written by ISO 8601, spreadsheets, feeds, programming
 * languages and Chinese newsrooms. These parts may come in any order, among weekdays and labels.
 * Ambiguous input is refused, never guessed.
 */
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"
#include "time_private.h"

const char *const date_order_names[] = { "dmy", "mdy", NULL };

/* The part of the day that a word such as PM or 晚上 names. */
typedef enum { WHOLE_DAY, SMALL_HOURS, MORNING, NOON, AFTERNOON, NIGHT } DayPart;

typedef struct {
	const char *p; /* The parser's current position in the normalised text of the date. */
	int year, month, day, hour, minute, second, millisecond;
	bool has_date, has_year, has_weekday, has_clock, has_offset;
	bool has_unclear_order; /* True for 03/04/2024, whose first number was taken as the day. */
	bool is_chinese_date, is_spoken_hour; /* These are true for 3月5日 and for 8点. */
	DayPart day_part;
	int offset; /* The time zone's offset, in minutes east of UTC. */
	const char *zone_name;
	size_t zone_name_size;
} TimeParser;

typedef bool (*Step)(TimeParser *parser);

/* Runs a step, and leaves the parser as it was if the step fails. */
static bool attempt(TimeParser *parser, Step step)
{
	TimeParser before = *parser;

	if (step(parser))
		return true;
	*parser = before;
	return false;
}

static inline bool take(TimeParser *parser, const char *word)
{
	if (*parser->p != *word || !g_str_has_prefix(parser->p, word))
		return false;
	parser->p += strlen(word);
	return true;
}

/* Consumes what an extended regular expression matches. `cache` keeps it compiled. */
static bool take_match(TimeParser *parser, GRegex **cache, const char *pattern)
{
	g_autoptr(GMatchInfo) match = NULL;
	int size;

	if (!g_regex_match(regex_once(cache, pattern, G_REGEX_EXTENDED | G_REGEX_ANCHORED),
			   parser->p, 0, &match))
		return false;
	g_match_info_fetch_pos(match, 0, NULL, &size);
	parser->p += size;
	return size > 0;
}

/* Skips the ASCII characters of a set. */
static inline void skip(TimeParser *parser, const char *set)
{
	while (*parser->p && strchr(set, *parser->p))
		parser->p++;
}

/* Skips the spaces, punctuation and brackets between two parts of a time. */
static void skip_punctuation(TimeParser *parser)
{
	do
		skip(parser, " \t\r\n,._|()[]\"'");
	while (take(parser, "·") || take(parser, "。") || take(parser, "【") || take(parser, "】"));
}

/* Consumes a word, such as the unit 月 after a number, with the spaces on both sides of it. */
static bool take_spaced(TimeParser *parser, const char *word)
{
	skip(parser, " ");

	bool found = take(parser, word);

	skip(parser, " ");
	return found;
}

static size_t count_digits(const char *p)
{
	size_t count = 0;

	while (g_ascii_isdigit(p[count]))
		count++;
	return count;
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
	size_t size = strspn(parser->p, G_CSET_a_2_z);

	for (int i = 0; size >= 3 && names[i]; i++) {
		if (strncmp(names[i], parser->p, size) == 0) {
			parser->p += size;
			return i + 1;
		}
	}
	return 0;
}

static bool take_chinese_month(TimeParser *parser)
{
	return take_number(parser, 1, 2, &parser->month) && take_spaced(parser, "月");
}

static bool take_month_name(TimeParser *parser)
{
	static const char *const months[] = { "january",   "february", "march",	   "april",
					      "may",	   "june",     "july",	   "august",
					      "september", "october",  "november", "december",
					      NULL };

	parser->month = take_name(parser, months);
	return parser->month || attempt(parser, take_chinese_month);
}

static bool take_weekday(TimeParser *parser)
{
	static const char *const days[] = { "monday", "tuesday",  "wednesday", "thursday",
					    "friday", "saturday", "sunday",    NULL };
	int number;

	parser->has_weekday = true;
	if (take(parser, "星期") || take(parser, "周") || take(parser, "礼拜"))
		return take(parser, "日") || take(parser, "天") || take_digits(parser, 1, &number);
	return take_name(parser, days);
}

static bool take_separator(TimeParser *parser, const char *unit)
{
	return take_spaced(parser, "-") || take_spaced(parser, "/") || take_spaced(parser, ".") ||
	       take_spaced(parser, unit);
}

static bool take_day(TimeParser *parser)
{
	static const char *const endings[] = { "st", "nd", "rd", "th", " of" };

	if (!take_number(parser, 1, 2, &parser->day) || *parser->p == ':')
		return false;
	for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
		take(parser, endings[i]);
	parser->is_chinese_date = take_spaced(parser, "日") || take_spaced(parser, "号");
	return true;
}

static bool take_year(TimeParser *parser)
{
	parser->has_year = take_number(parser, 4, 4, &parser->year);
	return parser->has_year;
}

/* Consumes a year as Taiwan counts it, from 1912. */
static bool take_republic_year(TimeParser *parser)
{
	take(parser, "中华");
	parser->has_year = take_spaced(parser, "民国") && take_number(parser, 1, 3, &parser->year);
	parser->year += 1911;
	return parser->has_year;
}

static bool take_year_first(TimeParser *parser)
{
	if (count_digits(parser->p) >= 8) {
		parser->has_year = take_digits(parser, 4, &parser->year);
		return take_digits(parser, 2, &parser->month) &&
		       take_digits(parser, 2, &parser->day);
	}
	if ((!take_year(parser) && !take_republic_year(parser)) || !take_separator(parser, "年"))
		return false;
	if (!take_number(parser, 1, 2, &parser->month) && !take_month_name(parser))
		return false;
	return take_separator(parser, "月") && take_day(parser);
}

/* Consumes a date such as Mar 5. Its year is a part of its own, which may follow the clock. */
static bool take_month_first(TimeParser *parser)
{
	if (!take_month_name(parser))
		return false;
	skip(parser, " .-");
	if (!take_day(parser))
		return false;
	skip(parser, "./-");
	return true;
}

static bool take_day_first(TimeParser *parser)
{
	if (!take_day(parser))
		return false;

	bool has_separator = take_separator(parser, "/");

	if (!take_month_name(parser)) {
		parser->has_unclear_order = true;
		if (!has_separator || !take_number(parser, 1, 2, &parser->month))
			return false;
		skip(parser, " ,./-");
		return take_year(parser);
	}
	skip(parser, " ,./-");
	/* RFC 822 allows a year of two digits, and RFC 2822 says which century it is in. */
	if (parser->has_weekday && count_digits(parser->p) == 2 && parser->p[2] == ' ') {
		parser->has_year = take_digits(parser, 2, &parser->year);
		parser->year += parser->year < 50 ? 2000 : 1900;
	} else if (take_year(parser)) {
		/* A web server's log has a colon before the clock. */
		take(parser, ":");
	}
	return true;
}

static bool take_date(TimeParser *parser)
{
	parser->has_date = attempt(parser, take_year_first) || attempt(parser, take_month_first) ||
			   take_day_first(parser);
	return parser->has_date;
}

static bool take_day_part(TimeParser *parser)
{
	static const struct {
		const char *word;
		DayPart part;
	} words[] = {
		{ "am", SMALL_HOURS },	 { "a.m.", SMALL_HOURS }, { "凌晨", SMALL_HOURS },
		{ "清晨", SMALL_HOURS }, { "早晨", SMALL_HOURS }, { "早上", SMALL_HOURS },
		{ "早间", SMALL_HOURS }, { "早", SMALL_HOURS },	  { "晨", SMALL_HOURS },
		{ "上午", MORNING },	 { "中午", NOON },	  { "正午", NOON },
		{ "午间", NOON },	 { "pm", AFTERNOON },	  { "p.m.", AFTERNOON },
		{ "下午", AFTERNOON },	 { "午后", AFTERNOON },	  { "傍晚", AFTERNOON },
		{ "晚上", NIGHT },	 { "晚间", NIGHT },	  { "晚", NIGHT },
		{ "夜间", NIGHT },	 { "夜里", NIGHT },	  { "夜晚", NIGHT },
		{ "夜", NIGHT },	 { "深夜", NIGHT },	  { "午夜", NIGHT },
		{ "半夜", NIGHT },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		if (take(parser, words[i].word)) {
			parser->day_part = words[i].part;
			/* A zone such as America/Lima also begins with "am". */
			return parser->p[strspn(parser->p, G_CSET_a_2_z)] != '/';
		}
	}
	return false;
}

static void take_fraction(TimeParser *parser)
{
	if (!*parser->p || !strchr(".,:", *parser->p) || !g_ascii_isdigit(parser->p[1]))
		return;
	parser->p++;
	for (int scale = 100; g_ascii_isdigit(*parser->p); scale /= 10)
		parser->millisecond += scale * (*parser->p++ - '0');
}

/* Consumes the rest of a clock after 8时 or 8点, such as 30分15秒, 半 or 一刻. */
static void take_chinese_minutes(TimeParser *parser)
{
	if (take(parser, "半"))
		parser->minute = 30;
	if (parser->minute || !take_number(parser, 1, 2, &parser->minute))
		return;
	if (take_spaced(parser, "刻"))
		parser->minute *= 15;
	else if (take_spaced(parser, "分") && take_number(parser, 1, 2, &parser->second))
		take_spaced(parser, "秒");
}

static bool take_hours_to_seconds(TimeParser *parser)
{
	if (parser->has_year && count_digits(parser->p) >= 4) {
		take_digits(parser, 2, &parser->hour);
		take_digits(parser, 2, &parser->minute);
		take_digits(parser, 2, &parser->second);
		return true;
	}
	if (!take_number(parser, 1, 2, &parser->hour))
		return false;
	if (take_spaced(parser, ":"))
		return take_number(parser, 1, 2, &parser->minute) &&
		       (!take(parser, ":") || take_number(parser, 1, 2, &parser->second));
	parser->is_spoken_hour = take_spaced(parser, "点");
	/* An hour with no unit needs AM or PM after it. */
	if (!parser->is_spoken_hour && !take_spaced(parser, "时"))
		return take_day_part(parser);
	take_chinese_minutes(parser);
	return true;
}

static bool take_clock(TimeParser *parser)
{
	if (parser->has_date && !take(parser, "t"))
		take(parser, "-");
	if (!g_ascii_isdigit(*parser->p) && take_day_part(parser))
		skip(parser, " ");
	if (!take_hours_to_seconds(parser))
		return false;
	take_fraction(parser);
	parser->has_clock = true;
	return !g_ascii_isdigit(*parser->p);
}

static bool take_offset(TimeParser *parser)
{
	int hours, minutes = 0;

	if (parser->has_clock && *parser->p == 'z' && !g_ascii_isalpha(parser->p[1]))
		parser->has_offset = take(parser, "z");

	bool is_prefixed =
		parser->has_offset || take_spaced(parser, "utc") || take_spaced(parser, "gmt");
	int sign = take(parser, "+") ? 1 : take(parser, "-") ? -1 : 0;

	if (!sign)
		return parser->has_offset;
	if (!take_digits(parser, 2, &hours) && !take_digits(parser, 1, &hours))
		return false;

	/* In 3月5日9:00-11:00 and in 2024-03-05 14:00-16:00, the dash joins two times of day. */
	bool may_be_range = *parser->p == ':' && (parser->is_chinese_date || hours > 12);

	if (sign < 0 && !is_prefixed && (may_be_range || !parser->has_clock))
		return false;
	take(parser, ":");
	take_digits(parser, 2, &minutes);
	parser->has_offset = true;
	parser->offset = sign * (60 * hours + minutes);
	return hours < 24 && minutes < 60;
}

/* Consumes a zone's name. After an offset, a name or any remark in brackets says nothing more. */
static bool take_zone_name(TimeParser *parser)
{
	if (parser->has_offset && strchr("([", parser->p[-1])) {
		parser->p += strcspn(parser->p, ")]");
		return true;
	}
	if (parser->zone_name)
		return false;
	parser->zone_name = parser->p;
	parser->zone_name_size = time_zone_name_size(parser->p);
	parser->p += parser->zone_name_size;
	take(parser, ":");
	/* A short Latin word is taken for a zone only where it follows a date. */
	return parser->zone_name_size && (parser->has_date || !g_ascii_isalpha(*parser->zone_name));
}

/* clang-format off */
#define VERB \
	"(?: (?: 最后|最近|首次 )? (?: 发布|发表|发稿|发文|发帖|发生|刊发|刊登|刊出|出版|播出|印发|成文" \
	"    | 公开|更新|修改|创建|添加|上传|录入|采集|抓取|报道|新闻|事件|文章 ) )"
#define CREDIT "(?: \\p{Han}{0,2} (?: 来源|来自|作者|编辑|责编|记者|出处 ) | source | author )"
/* clang-format on */

/* Consumes a label such as 发布时间：, a credit before the time, or a word that adds nothing. */
static bool take_label(TimeParser *parser)
{
	static GRegex *cache;

	return take_match(
		parser, &cache,
		"(?:" VERB "? (?: 时间|日期 ) |" VERB "于?"
		"  | (?: last\\ )? (?: published|posted|updated|modified|date|time|at|on ) \\b"
		") \\ * :? | 公元 | 年 | 许 | 整 | 钟 | 左右 | - \\ |" CREDIT
		"\\ * : \\ * [^\\ |]+");
}

/* Consumes the rest of a byline, which begins with a credit, a counter or some other label. */
static bool take_byline(TimeParser *parser)
{
	static GRegex *cache;

	return take_match(
		parser, &cache,
		"(?s) (?:" CREDIT "| 浏览|阅读|点击|访问|评论|分享|字号|字体 | [电讯]$ | by\\b"
		"  | (?:发布|发表)于 \\ * \\p{Han} | (?! .{0,4}时间|日期 ) \\p{Han}{2,6} \\ * :"
		"  | (?:更新|修改) (?:时间|日期|于) | (?: last\\ )? updated ) .*");
}

static bool take_part(TimeParser *parser)
{
	if (!parser->has_date && attempt(parser, take_date))
		return true;
	if (parser->has_date && !parser->has_year && take_year(parser))
		return true;
	if (!parser->has_clock && attempt(parser, take_clock))
		return true;
	if (!parser->has_offset && attempt(parser, take_offset))
		return true;
	if (attempt(parser, take_weekday) || attempt(parser, take_day_part))
		return true;
	return (parser->has_year && take_byline(parser)) || take_label(parser) ||
	       attempt(parser, take_zone_name);
}

/* Consumes every part of a time. If it fails, the parser is at the text that it does not know. */
static bool take_parts(TimeParser *parser)
{
	for (skip_punctuation(parser); *parser->p; skip_punctuation(parser))
		if (!take_part(parser))
			return false;
	return parser->has_date && parser->has_year;
}

/*
 * Parses a Unix time. Nine or ten digits are seconds, and 13, 16 or 19 digits are thousandths,
 * millionths or billionths. .NET writes milliseconds as /Date(1709253000000+0800)/.
 */
static bool take_epoch(TimeParser *parser, Time *time)
{
	TimeParser rest = { .p = parser->p, .has_clock = true };
	bool is_wrapped = take(&rest, "/date(");
	const char *number = rest.p;
	size_t digits = count_digits(number);
	bool is_seconds = digits == 9 || digits == 10;

	if (!is_seconds && digits != 13 && !(*number == '1' && (digits == 16 || digits == 19)))
		return false;
	rest.p += digits;
	if (*rest.p != ':')
		take_fraction(&rest);
	if (is_wrapped) {
		attempt(&rest, take_offset);
		take(&rest, ")/");
	}
	if (*rest.p)
		return false;
	*time = g_ascii_strtoll(number, NULL, 10);
	for (; digits > 13; digits--)
		*time /= 10;
	if (is_seconds)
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

static bool check_date(const TimeParser *parser, GError **error)
{
	if (parser->year < 1000 || parser->year > 9998)
		return fail(error, EX_DATAERR, "is outside the years 1000 to 9998");
	if (parser->month < 1 || parser->month > 12)
		return fail(error, EX_DATAERR, "is not in the calendar: there is no month %d",
			    parser->month);
	if (!g_date_valid_dmy(parser->day, parser->month, parser->year))
		return fail(error, EX_DATAERR,
			    "is not in the calendar: month %d of %d has no day %d", parser->month,
			    parser->year, parser->day);
	return true;
}

/* Checks the clock, and counts its hours from the start of the day. 晚12点 becomes hour 24. */
static bool resolve_clock(TimeParser *parser, GError **error)
{
	bool is_midnight = parser->hour == 24 && !parser->minute && !parser->second;
	DayPart part = parser->has_clock ? parser->day_part : WHOLE_DAY;

	if ((parser->hour > 23 && !is_midnight) || parser->minute > 59 || parser->second > 60)
		return fail(error, EX_DATAERR, "is not on the clock: there is no %02d:%02d:%02d",
			    parser->hour, parser->minute, parser->second);
	if (part == NIGHT && parser->hour < 5) {
		error_set(error, EX_DATAERR,
			  "is ambiguous: it may be early on that day or the next");
		return fail_hint(error, "write 凌晨 with the day that has begun");
	}

	/* Programs print 上午12:30 for half past midnight, but people say 上午12点 for noon. */
	bool is_am = part == SMALL_HOURS || (part == MORNING && !parser->is_spoken_hour);
	int last_pm_hour = part == NIGHT ? 12 : part == AFTERNOON ? 11 : part == NOON ? 3 : -1;

	if (is_am && parser->hour == 12)
		parser->hour = 0;
	else if (parser->hour <= last_pm_hour)
		parser->hour += 12;
	return true;
}

static bool to_time(const TimeParser *parser, GTimeZone *zone, Time *time, GError **error)
{
	struct tm fields = { parser->second,	parser->minute,	     parser->hour, parser->day,
			     parser->month - 1, parser->year - 1900, .tm_isdst = 0 };
	gint64 local = timegm(&fields);
	g_autoptr(GTimeZone) named = NULL;
	int offset = parser->offset;

	if (parser->zone_name && !parser->has_offset) {
		g_autofree char *name = g_strndup(parser->zone_name, parser->zone_name_size);
		bool is_local_day = !parser->has_clock && g_str_equal(name, "当地时间");

		named = is_local_day ? g_time_zone_ref(zone)
				     : time_zone_named(name, zone, local, error);
		if (!named)
			return false;
	}
	/* A date alone is the same day in every zone. */
	if (!parser->has_offset || !parser->has_clock) {
		GTimeZone *own = named && parser->has_clock ? named : zone;
		int interval = g_time_zone_adjust_time(own, G_TIME_TYPE_DAYLIGHT, &local);

		offset = g_time_zone_get_offset(own, interval) / 60;
	}
	*time = local * TIME_SECOND - offset * TIME_MINUTE + parser->millisecond;
	return true;
}

/* Says why take_parts() failed, from the parts that it found and the text at which it stopped. */
static bool fail_unreadable(const TimeParser *parser, GError **error)
{
	static const struct {
		const char *pattern, *cause, *hint;
	} forms[] = {
		{ "刚[刚才] | 现在 | [今昨前明][天日晚早晨年] | [本上][周月] | 去年 | just\\ now | "
		  "now$"
		  "| today | yesterday | .{1,8} (?: [秒分钟时天日周月年] 以?前 ) | .{1,14} \\ "
		  "ago\\b",
		  "is relative, and the time at which it was written is not known",
		  "export the date itself, such as 2024-03-01 08:30" },
		{ "\\d{5} (?: \\.\\d+ )? $", "looks like a spreadsheet's day number, not a date",
		  "format the column as a date, and save the file again" },
		{ "\\d (?: \\.\\d+ )? e \\+? \\d+ $",
		  "is a long number that a spreadsheet has rounded",
		  "export it again with the column formatted as text" },
		{ "\\d\\d? \\ * [-/.年] \\ * (?: \\d\\d? | [a-z]+ ) \\ * [-/.月] \\ * \\d\\d? (?! "
		  "[\\d:] )",
		  "has a year of two digits, so its century and its order are not known",
		  "write the year in full, as in 2024-03-01" },
		{ "\\d\\d? [-/] \\d\\d? (?: \\ | $ )", "has no year",
		  "write the year too, as in 2024-03-01" },
		{ "(?: [a-z]+ \\ )? \\d{4} \\ * (?: [-/.年] \\ * (?: \\d\\d? \\ * (?: 月份? )? )? "
		  ")? $",
		  "has no day", "write the day too, as in 2024-03-01" },
	};
	static GRegex *caches[G_N_ELEMENTS(forms)];
	g_autofree char *rest = time_text_excerpt(parser->p);
	TimeParser tried = { .p = rest };

	for (size_t i = 0; error && !parser->has_date && i < G_N_ELEMENTS(forms); i++) {
		if (take_match(&tried, &caches[i], forms[i].pattern)) {
			error_set(error, EX_DATAERR, "%s", forms[i].cause);
			return fail_hint(error, "%s", forms[i].hint);
		}
	}
	if (parser->has_date && !parser->has_year)
		return fail(error, EX_DATAERR,
			    *rest ? "has no year of four digits" : "has no year");
	if (parser->has_date && g_utf8_strchr("-~至到", -1, g_utf8_get_char(rest)))
		return fail(error, EX_DATAERR, "is a range, not one time");
	if (parser->has_date)
		return fail(error, EX_DATAERR, "has \"%s\" after its %s, which is no %s", rest,
			    parser->has_clock ? "time" : "date",
			    parser->has_clock ? "time zone" : "time of day");
	if (parser->has_clock && !*rest)
		return fail(error, EX_DATAERR, "has a time of day but no date");
	return fail(error, EX_DATAERR,
		    "is not a time such as 2024-03-01, 2024-03-01 08:30 or 2024-03-01T08:30+08:00");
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
	if (!take_parts(parser))
		return fail_unreadable(parser, error);
	if (parser->has_unclear_order && !apply_date_order(parser, order, error))
		return false;
	return check_date(parser, error) && resolve_clock(parser, error) &&
	       to_time(parser, zone, time, error);
}

bool time_parse_in(const char *text, GTimeZone *zone, DateOrder order, Time *time, bool *has_clock,
		   GError **error)
{
	/* The text may be invalid UTF-8 if it comes from the environment or a folder name. */
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *normal = with_minutes(time_text_normalise(valid));
	TimeParser parser = { .p = normal };

	if (!take_epoch(&parser, time) && !parse_calendar_time(&parser, zone, order, time, error)) {
		g_autofree char *quoted = time_text_excerpt(valid);

		return fail_prefix(error, "\"%s\" ", quoted);
	}
	if (has_clock)
		*has_clock = parser.has_clock;
	return true;
}
