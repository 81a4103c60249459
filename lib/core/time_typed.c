/*
 * Parses times and spans as people type them in options and settings, in Chinese or English: 昨天,
 * last week, 近3天, 3mo, 2026年3月 or 2026Q1. Records never come here, since a word such as 昨天
 * would mean another day each time it was read. Ambiguous input is refused, never guessed.
 */
#include "gaoku/core/regex_once.h"
#include "time_private.h"

#include <stdlib.h>

enum { MAX_SPAN_YEARS = 1000 };

#define WEEK "(?:周|星期|礼拜)"

/* A length of time. Months are kept apart, since their length depends on the calendar. */
typedef struct {
	Time milliseconds;
	int months;
} Span;

typedef struct {
	const char *names; /* Each name has a space on both sides. */
	Span span;
	int period; /* The Period that "this" or "last" makes of the unit, or -1. */
} Unit;

static const Unit units[] = {
	{ " s sec secs second seconds 秒 秒钟 ", { TIME_SECOND, 0 }, -1 },
	{ " m min mins minute minutes 分 分钟 ", { TIME_MINUTE, 0 }, -1 },
	{ " h hr hrs hour hours 小时 钟头 ", { TIME_HOUR, 0 }, -1 },
	{ " d day days 天 日 ", { TIME_DAY, 0 }, PERIOD_DAY },
	{ " w wk wks week weeks 周 星期 礼拜 ", { 7 * TIME_DAY, 0 }, PERIOD_WEEK },
	{ " mo mos month months 月 ", { 0, 1 }, PERIOD_MONTH },
	{ " quarter quarters 季 季度 ", { 0, 3 }, PERIOD_QUARTER },
	{ " y yr yrs year years 年 年度 ", { 0, 12 }, PERIOD_YEAR },
};

static const Unit *find_unit(const char *name)
{
	g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (strstr(units[i].names, spaced))
			return &units[i];
	return NULL;
}

static bool matches(const char *pattern, const char *text)
{
	return g_regex_match_simple(pattern, text, 0, 0);
}

/* Returns the text of each of the pattern's groups, from index 1, or NULL if it does not match. */
static char **match_groups(const char *pattern, const char *text)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;

	if (!g_regex_match(regex, text, 0, &match))
		return NULL;

	g_autoptr(GStrvBuilder) groups = g_strv_builder_new();

	for (int i = 0; i <= g_regex_get_capture_count(regex); i++) {
		g_autofree char *group = g_match_info_fetch(match, i);

		g_strv_builder_add(groups, group ?: "");
	}
	return g_strv_builder_end(groups);
}

/* Normalises the text, and removes the spaces before Chinese characters. */
static char *normalise(const char *text)
{
	static GRegex *cache;
	g_autofree char *normal = time_text_normalise(text);

	if (g_str_is_ascii(normal))
		return g_steal_pointer(&normal);
	return g_regex_replace_literal(regex_once(&cache, " +(?=\\p{Han})", 0), normal, -1, 0, "",
				       0, NULL);
}

/* The text as it was typed, for messages, and in the form that the patterns expect. */
typedef struct {
	char *typed, *normal;
} Input;

static Input input_of(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);

	return (Input){ time_text_excerpt(valid), normalise(valid) };
}

static void input_clear(Input *input)
{
	g_free(input->typed);
	g_free(input->normal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, input_clear)

/* Tells text of another form, which the next parser may know, from text that is wrong. */
typedef enum { OTHER_FORM, PARSED, REFUSED } Outcome;

static Outcome refuse(const Input *input, const char *cause, const char *hint, GError **error)
{
	error_set(error, EX_DATAERR, "\"%s\" %s", input->typed, cause);
	if (hint)
		error_hint(error, "%s", hint);
	return REFUSED;
}

/* Refuses a span that could as well be a part of a date, or whose unit is in doubt. */
static Outcome check_span_is_clear(const Input *input, GError **error)
{
	static const struct {
		const char *pattern, *cause, *hint;
	} doubts[] = {
		{ "^[0-9]+月(以|之)?[前来]?$",
		  "is ambiguous: it may be a month or a number of months",
		  "write 2026年3月 or 今年3月 for a month, and 3个月 for a span" },
		{ "^[0-9]+日(以|之)?[前来]?$", "is ambiguous: it may be a day or a number of days",
		  "write 2026年3月5日 or 本月5日 for a day, and 5天 for a span" },
		{ "^[1-4]季", "is ambiguous: it may be a quarter or a number of quarters",
		  "write 2026Q1 or 今年一季度 for a quarter, and 3个月 for a span" },
		{ "^[2-9][0-9]年$", "is ambiguous: it may be a year or a number of years",
		  "write 2026年 for a year, and 近26年 for a span" },
	};

	if (matches("[0-9０-９] *[MＭ]$", input->typed))
		return refuse(input, "is ambiguous: it may be minutes or months",
			      "write 3m for minutes, and 3mo for months", error);
	for (size_t i = 0; !g_str_is_ascii(input->normal) && i < G_N_ELEMENTS(doubts); i++)
		if (matches(doubts[i].pattern, input->normal))
			return refuse(input, doubts[i].cause, doubts[i].hint, error);
	return PARSED;
}

static Outcome parse_span(const Input *input, Span *span, GError **error)
{
	g_auto(GStrv) groups = match_groups("^(最?近|过去的?|(?:the )?(?:last|past) )? "
					    "*(?![0-9]{4}年)([0-9]{1,5}|半|an? )? *个?"
					    "([^ ]+?)(?:[以之]?[前内来]| ago)?$",
					    input->normal);
	const Unit *unit = groups && (*groups[1] || *groups[2]) ? find_unit(groups[3]) : NULL;

	if (!unit)
		return OTHER_FORM;

	int count = g_ascii_isdigit(*groups[2]) ? atoi(groups[2]) : 1;

	*span = (Span){ count * unit->span.milliseconds, count * unit->span.months };
	/* Half a month is taken as 15 days. */
	if (g_str_equal(groups[2], "半"))
		*span = (Span){ span->milliseconds / 2 + span->months % 2 * (15 * TIME_DAY),
				span->months / 2 };
	if (span->months > 12 * MAX_SPAN_YEARS)
		return refuse(input, "is longer than a thousand years", NULL, error);
	return check_span_is_clear(input, error);
}

static Time time_before(Time time, Span span)
{
	return (span.months ? time_add_months(time, -span.months) : time) - span.milliseconds;
}

static bool require_span(const char *text, Span *span, GError **error)
{
	g_auto(Input) input = input_of(text);
	Outcome outcome = parse_span(&input, span, error);

	if (outcome == OTHER_FORM)
		refuse(&input, "is not a span such as 90s, 15m, 12h, 3d or 2w", NULL, error);
	return outcome == PARSED;
}

bool time_parse_span(const char *text, Time *length, GError **error)
{
	Time now = time_now();
	Span span;

	if (!require_span(text, &span, error))
		return false;
	*length = now - time_before(now, span);
	return true;
}

bool time_parse_fixed_span(const char *text, Time *length, GError **error)
{
	Span span;

	if (!require_span(text, &span, error))
		return false;
	*length = span.milliseconds;
	return !span.months ||
	       fail(error, EX_DATAERR, "\"%s\" has no fixed length; give days or weeks", text);
}

static TypedTime whole_period(Time time, Period period)
{
	return (TypedTime){ .start = time_period_start(time, period, 0),
			    .end = time_period_start(time, period, 1) };
}

/* Parses a day or a moment in a form that a record could have. */
static bool parse_date(const char *text, TypedTime *time, GError **error)
{
	Time start;
	bool has_clock;

	if (!time_parse_in(text, time_zone(), DATE_ORDER_UNKNOWN, &start, &has_clock, error))
		return false;
	/* A record may take 3月5日下午 for that day, but a window would then be too wide. */
	if (!has_clock && !g_str_is_ascii(text) && matches("[午晨早晚夜][上间里后]?$", text))
		return fail(error, EX_DATAERR, "\"%s\" names a part of the day but no hour", text);
	*time = has_clock ? (TypedTime){ start, start + 1, .is_moment = true }
			  : whole_period(start, PERIOD_DAY);
	return true;
}

/* Parses a year, or the half, quarter or month of a year that is given by its number. */
static Outcome parse_part_of_year(const Input *input, const char *text, TypedTime *time,
				  GError **error)
{
	static const struct {
		const char *pattern, *limit;
		int months;
	} parts[] = {
		{ "^([0-9]{4})(?:年度?)?()$", NULL, 12 },
		{ "^([0-9]{4})[-/年 ]*(?|h([0-9])|(上|下)半年)$", "a year has two halves", 6 },
		{ "^([0-9]{4})(?|[-/年 ]*q([0-9])|(?:[-/年 ]+第?|第)([0-9])季度?)$",
		  "a year has four quarters", 3 },
		{ "^([0-9]{4})[-/.年] *([0-9]{1,2})(?:月份?)?$", "a year has twelve months", 1 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
		g_auto(GStrv) groups = match_groups(parts[i].pattern, text);

		if (!groups)
			continue;

		int ordinal = g_str_equal(groups[2], "下") ? 2 : 1;
		int number = g_ascii_isdigit(*groups[2]) ? atoi(groups[2]) : ordinal;
		int months = parts[i].months;
		g_autofree char *first_day =
			g_strdup_printf("%s-%d-1", groups[1], (number - 1) * months + 1);

		if (!parse_date(first_day, time, NULL))
			return refuse(input, "is not in the calendar",
				      number < 1 || number * months > 12 ? parts[i].limit : NULL,
				      error);
		time->end = time_period_start(time->start, PERIOD_MONTH, months);
		return PARSED;
	}
	return OTHER_FORM;
}

/* Parses text that has its year. It is the input's normal form, or that with a year filled in. */
static Outcome parse_absolute(const Input *input, const char *text, TypedTime *time, GError **error)
{
	g_auto(GStrv) quarter = match_groups("^(q[0-9]) ([0-9]{4})$", text);
	g_autofree char *year_first = quarter ? g_strconcat(quarter[2], quarter[1], NULL) : NULL;
	Outcome outcome = parse_part_of_year(input, year_first ?: text, time, error);

	if (outcome != OTHER_FORM)
		return outcome;

	g_autofree char *first_day = g_strconcat("1 ", text, NULL);
	g_autofree char *first_minute = g_strconcat(text, ":00", NULL);

	if (matches("^[a-z]+ [0-9]{4}$", text) && parse_date(first_day, time, NULL)) {
		*time = whole_period(time->start, PERIOD_MONTH);
		return PARSED;
	}
	if (matches("t[01][0-9]$|t2[0-3]$", text) && parse_date(first_minute, time, NULL)) {
		*time = whole_period(time->start, PERIOD_HOUR);
		return PARSED;
	}
	if (!matches("^[0-9]{4}", text))
		return OTHER_FORM;
	if (parse_date(text, time, error))
		return PARSED;
	if (!g_str_equal(text, input->typed))
		fail_prefix(error, "\"%s\": ", input->typed);
	return REFUSED;
}

/*
 * Finds a period that is named relative to today, such as 上周 or "last week", at the start of the
 * text. Returns the rest of the text, which the caller frees, or NULL if there is no such name.
 */
static char *take_named_period(const char *text, Time *start, Period *period)
{
	static const struct {
		const char *pattern;
		int offset;
	} names[] = {
		{ "大前", -3 },
		{ "前|上上个?|(?:the )?day before yester", -2 },
		{ "昨|去|上1?个?|yester|last |previous ", -1 },
		{ "今|本|这1?个?|to(?=day)|this ", 0 },
		{ "明|下1?个?|next |to(?=morrow)", 1 },
		{ "后|下下个?", 2 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
		g_autofree char *pattern = g_strdup_printf(
			"^(?:%s)(天|日|" WEEK "|月|季度?|年度?|[a-z]+)(?:份| at)? *(.*)$",
			names[i].pattern);
		g_auto(GStrv) groups = match_groups(pattern, text);
		bool is_tomorrow = names[i].offset == 1 && g_str_has_prefix(text, "tomorrow");
		const Unit *unit = groups ? find_unit(is_tomorrow ? "day" : groups[1]) : NULL;

		if (unit && unit->period >= 0) {
			*period = unit->period;
			*start = time_period_start(time_today(), *period, names[i].offset);
			return g_strdup(groups[2]);
		}
	}
	return NULL;
}

/* Parses a named period, or a part of it, as in 去年3月, 上周五 or 昨天 08:30. */
static Outcome parse_relative(const Input *input, TypedTime *time, GError **error)
{
	Period period;
	Time start;
	g_autofree char *rest = take_named_period(input->normal, &start, &period);

	if (!rest)
		return OTHER_FORM;

	g_auto(GStrv) weekday = match_groups("^" WEEK "?([1-6日天])(?![0-9]) *(.*)$", rest);

	if (period == PERIOD_WEEK && weekday) {
		period = PERIOD_DAY;
		start = time_period_start(start, period, (atoi(weekday[1]) ?: 7) - 1);
		g_free(rest);
		rest = g_strdup(weekday[2]);
	}
	if (!*rest) {
		*time = whole_period(start, period);
		return PARSED;
	}
	if (period == PERIOD_WEEK || period == PERIOD_QUARTER)
		return OTHER_FORM;

	const char *joint = period == PERIOD_YEAR ? "年" : period == PERIOD_MONTH ? "月" : " ";
	g_autofree char *absolute =
		g_strconcat(time_format_period(start, period).text, joint, rest, NULL);

	return parse_absolute(input, absolute, time, error);
}

static Outcome parse_time_ago(const Input *input, TypedTime *time, GError **error)
{
	Span span = { 0 };
	bool is_now = g_str_equal(input->normal, "now") || g_str_equal(input->normal, "现在");
	Outcome outcome = is_now ? PARSED : parse_span(input, &span, error);

	time->start = time->end = time_before(time_now(), span);
	time->is_moment = true;
	return outcome;
}

static void explain_other_form(const Input *input, GError **error)
{
	if (matches("^(第?[0-9]+(月|季|[日号])|[0-9]{1,2}[-/][0-9]{1,2}$|q[0-9]$|[上下]半年)",
		    input->normal))
		refuse(input, "has no year", "write it as in 2026年3月5日 or 今年3月5日", error);
	else if (matches("^" WEEK "[1-6日天]", input->normal))
		refuse(input, "is ambiguous: it names no week", "write 本周一 or 上周一", error);
	else if (matches("^[0-9]{1,2}[-/.][0-9]{1,2}[-/.]|^[0-9]{5}$", input->normal))
		parse_date(input->typed, &(TypedTime){ 0 }, error);
	else
		refuse(input, "is not a date, a period or a span",
		       "give a date such as 2024-03-01, a period such as 2024Q1, yesterday or "
		       "上周, "
		       "or a span such as 3d",
		       error);
}

bool time_parse_typed(const char *text, TypedTime *time, GError **error)
{
	if (parse_date(text, time, NULL))
		return true;

	g_auto(Input) input = input_of(text);
	Outcome outcome =
		parse_relative(&input, time, error) ?: parse_time_ago(&input, time, error);
	bool is_relative = outcome == PARSED;

	outcome = outcome ?: parse_absolute(&input, input.normal, time, error);
	time->is_relative = is_relative;
	if (outcome == OTHER_FORM)
		explain_other_form(&input, error);
	return outcome == PARSED;
}

bool time_parse_typed_day(const char *text, TypedTime *time, GError **error)
{
	if (!time_parse_typed(text, time, error))
		return false;
	return time->end <= time_period_start(time->start, PERIOD_DAY, 1) ||
	       fail(error, EX_DATAERR, "\"%s\" is longer than a day; name one of its days", text);
}
