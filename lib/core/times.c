/*
 * Implements the time zone, the clock, calendar periods and windows. time_parse.c parses the times
 * of records, and time_typed.c those of options and settings.
 */
#include "gaoku/core/times.h"

#include <stdlib.h>

const char *const period_names[] = { "hour", "day", "week", "month", "quarter", "year", NULL };

static GTimeZone *configured_zone;
static Time configured_now = TIME_NONE;
/* false if GAOKU_NOW is a day or another period, which means the end of it */
static bool configured_now_has_clock;

GTimeZone *time_zone_find(const char *name, GError **error)
{
	/* Refuse "UTC+8": GLib follows POSIX and would read it as eight hours west. */
	bool prefixed = (g_str_has_prefix(name, "UTC") || g_str_has_prefix(name, "GMT")) && name[3];
	GTimeZone *zone = prefixed ? NULL : g_time_zone_new_identifier(name);

	if (!zone) {
		error_set(error, EX_CONFIG, "unknown time zone \"%s\"", name);
		error_hint(error, "give a name from tzdata, such as Asia/Shanghai, or +08:00");
	}
	return zone;
}

bool time_configure(const char *zone, const char *now, GError **error)
{
	g_clear_pointer(&configured_zone, g_time_zone_unref);
	configured_zone = time_zone_find(zone ?: "Asia/Shanghai", error);
	configured_now = TIME_NONE;
	if (!configured_zone || !now)
		return configured_zone;

	TypedTime typed;

	if (!time_parse_typed(now, &typed, error))
		return fail_prefix(error, "GAOKU_NOW: ");
	configured_now_has_clock = typed.is_moment;
	configured_now = typed.is_moment ? typed.start : typed.end;
	return true;
}

GTimeZone *time_zone(void)
{
	return configured_zone;
}

Time time_clock(void)
{
	return g_get_real_time() / 1000;
}

Time time_now(void)
{
	return configured_now == TIME_NONE ? time_clock() : configured_now;
}

Time time_today(void)
{
	bool is_end_of_day = configured_now != TIME_NONE && !configured_now_has_clock;

	return time_period_start(time_now() - is_end_of_day, PERIOD_DAY, 0);
}

bool time_parse(const char *text, Time *time, GError **error)
{
	return time_parse_in(text, configured_zone, DATE_ORDER_UNKNOWN, time, NULL, error);
}

bool window_set_since(Window *window, const char *text, GError **error)
{
	TypedTime typed;

	if (!time_parse_typed(text, &typed, error))
		return false;

	Time end = typed.is_moment ? time_now() + configured_now_has_clock
				   : time_period_start(time_today(), PERIOD_DAY, 1);
	bool is_past = typed.start < end || typed.start == typed.end;

	window->since = typed.start;
	window->to_now = window->until == TIME_END && typed.is_relative && is_past;
	if (window->to_now && configured_now != TIME_NONE)
		window->until = end;
	return true;
}

bool window_set_until(Window *window, const char *text, GError **error)
{
	TypedTime typed;

	if (!time_parse_typed(text, &typed, error))
		return false;
	window->until = typed.end;
	window->to_now = false;
	return true;
}

/* Returns the zone's offset in seconds. It is cut to whole minutes, as ISO 8601 needs. */
static int offset_at(gint64 seconds)
{
	int interval = g_time_zone_find_interval(configured_zone, G_TIME_TYPE_UNIVERSAL, seconds);

	return g_time_zone_get_offset(configured_zone, interval) / 60 * 60;
}

static struct tm local_fields(Time time)
{
	time_t seconds = time / TIME_SECOND - (time % TIME_SECOND < 0);
	long offset = offset_at(seconds);
	struct tm fields;

	seconds += offset;
	gmtime_r(&seconds, &fields);
	fields.tm_gmtoff = offset;
	return fields;
}

/*
 * Returns the first moment at which the local clock shows these fields, or the end of the gap if
 * summer time skips them. The fields may be out of their ranges.
 */
static Time from_local_fields(struct tm fields)
{
	gint64 local = timegm(&fields);
	int interval = g_time_zone_adjust_time(configured_zone, G_TIME_TYPE_DAYLIGHT, &local);
	gint64 seconds = local - g_time_zone_get_offset(configured_zone, interval) / 60 * 60;
	/* GLib may choose the later of two moments, as where a zone changed its standard time. */
	int old_offset = offset_at(seconds - TIME_DAY / TIME_SECOND);

	if (offset_at(local - old_offset) == old_offset)
		seconds = MIN(seconds, local - old_offset);
	return seconds * TIME_SECOND;
}

TimeText time_format(Time time)
{
	struct tm t = local_fields(time);
	int milliseconds = (time % TIME_SECOND + TIME_SECOND) % TIME_SECOND;
	int minutes = labs(t.tm_gmtoff) / 60;
	char fraction[8] = "";
	TimeText out;

	if (milliseconds)
		g_snprintf(fraction, sizeof(fraction), ".%03d", milliseconds);
	g_snprintf(out.text, sizeof(out.text), "%04d-%02d-%02dT%02d:%02d:%02d%s%c%02d:%02d",
		   t.tm_year + 1900, t.tm_mon + 1, t.tm_mday, t.tm_hour, t.tm_min, t.tm_sec,
		   fraction, t.tm_gmtoff < 0 ? '-' : '+', minutes / 60, minutes % 60);
	return out;
}

TimeText time_format_period(Time time, Period period)
{
	static const size_t lengths[] = {
		[PERIOD_HOUR] = 13, [PERIOD_DAY] = 10,	  [PERIOD_WEEK] = 10,
		[PERIOD_MONTH] = 7, [PERIOD_QUARTER] = 6, [PERIOD_YEAR] = 4
	};
	TimeText out =
		time_format(period == PERIOD_WEEK ? time_period_start(time, period, 0) : time);

	if (period == PERIOD_QUARTER) {
		out.text[4] = 'Q';
		out.text[5] = (char)('1' + local_fields(time).tm_mon / 3);
	}
	out.text[lengths[period]] = '\0';
	return out;
}

Time time_period_start(Time time, Period period, int offset)
{
	struct tm t = local_fields(time);
	struct tm start = { .tm_year = t.tm_year, .tm_mon = t.tm_mon, .tm_mday = t.tm_mday };

	if (period >= PERIOD_MONTH)
		start.tm_mday = 1;
	switch (period) {
	case PERIOD_HOUR:
		start.tm_hour = t.tm_hour + offset;
		break;
	case PERIOD_DAY:
		start.tm_mday += offset;
		break;
	case PERIOD_WEEK:
		start.tm_mday += 7 * offset - (t.tm_wday + 6) % 7;
		break;
	case PERIOD_MONTH:
		start.tm_mon += offset;
		break;
	case PERIOD_QUARTER:
		start.tm_mon += 3 * offset - t.tm_mon % 3;
		break;
	case PERIOD_YEAR:
		start.tm_mon = 12 * offset;
		break;
	}
	return from_local_fields(start);
}

Time time_add_months(Time time, int months)
{
	struct tm fields = local_fields(time);
	Time last_day = time_period_start(time, PERIOD_MONTH, months + 1) - 1;

	fields.tm_mon += months;
	fields.tm_mday = MIN(fields.tm_mday, local_fields(last_day).tm_mday);
	return from_local_fields(fields) + (time % TIME_SECOND + TIME_SECOND) % TIME_SECOND;
}

bool time_check_series(Time first, Time last, Period period, GError **error)
{
	if (first > last || time_period_start(first, period, MAX_SERIES_PERIODS) > last)
		return true;
	error_set(error, EX_USAGE, "there are more than %d %ss from %s to %s", MAX_SERIES_PERIODS,
		  period_names[period], time_format_period(first, PERIOD_DAY).text,
		  time_format_period(last, PERIOD_DAY).text);
	return fail_hint(error, "count by a longer period, or narrow it with --since and --until");
}

Time record_time(const Record *record, const char *name)
{
	const char *text = record_text(record, name);
	Time time;

	return text && time_parse(text, &time, NULL) ? time : TIME_NONE;
}

void record_set_time(Record *record, const char *name, Time time)
{
	record_set_text(record, name, time_format(time).text);
}

bool record_normalise_time(Record *record, const char *name, GError **error)
{
	const char *text = record_text(record, name);
	Time time;

	if (!text)
		return record_check_text(record, name, error);
	if (time_text_is_undated(text)) {
		record_remove(record, name);
		return true;
	}
	if (!time_parse(text, &time, error))
		return fail_prefix(error, "could not read field \"%s\": ", name);
	record_set_time(record, name, time);
	return true;
}
