/*
 * Parses, formats and compares times, which are milliseconds since 1970. Days are counted in the
 * configured time zone, never in the host's zone or locale.
 */
#pragma once

#include "gaoku/core/record.h"

typedef int64_t Time;

#define TIME_NONE INT64_MIN
#define TIME_END INT64_MAX
#define TIME_SECOND ((Time)1000)
#define TIME_MINUTE (60 * TIME_SECOND)
#define TIME_HOUR (60 * TIME_MINUTE)
#define TIME_DAY (24 * TIME_HOUR)

/* Says whether the day or the month comes first in a date such as 03/04/2024. */
typedef enum { DATE_ORDER_UNKNOWN = -1, DATE_ORDER_DMY, DATE_ORDER_MDY } DateOrder;
extern const char *const date_order_names[];

/*
 * A period of the local calendar and clock. Weeks begin on Monday. An hour that the end of summer
 * time repeats is one period of two hours, just as its day is one of 25.
 */
typedef enum {
	PERIOD_HOUR,
	PERIOD_DAY,
	PERIOD_WEEK,
	PERIOD_MONTH,
	PERIOD_QUARTER,
	PERIOD_YEAR,
} Period;
extern const char *const period_names[];

/*
 * Sets the time zone and the fixed "now" from the settings. A NULL `zone` selects the default zone,
 * and a NULL `now` the real clock.
 */
bool time_configure(const char *zone, const char *now, GError **error);
/* Looks up a time zone by name or offset. The caller unrefs the result. */
GTimeZone *time_zone_find(const char *name, GError **error);
GTimeZone *time_zone(void);

/*
 * Returns the real clock time, even if GAOKU_NOW overrides "now". Timestamps and lock expiry use
 * it.
 */
Time time_clock(void);
/*
 * Returns the "now" that relative time ranges count back from: the variable GAOKU_NOW if set, or
 * else the real time.
 */
Time time_now(void);

/*
 * Parses a time in any form that gaoku-records(5) lists. A time without an offset is in `zone`.
 * `has_clock` may be NULL; it is set to false for a date alone. Fails with EX_DATAERR.
 */
bool time_parse_in(const char *text, GTimeZone *zone, DateOrder order, Time *time, bool *has_clock,
		   GError **error);
/* Parses a time in the configured zone, and refuses a date whose day and month are ambiguous. */
bool time_parse(const char *text, Time *time, GError **error);

/* Parses a duration such as "90s", "15m", "12h", "3d" or "2w" into milliseconds. */
bool time_parse_span(const char *text, Time *span, GError **error);

/* A time window, which holds every time t with since <= t < until. */
typedef struct {
	Time since, until;
	/*
	 * True if the time range's start was given as a duration before now, and no end was given.
	 */
	bool to_now;
} Window;

#define WINDOW_ALL                         \
	{                                  \
		TIME_NONE, TIME_END, false \
	}

/*
 * These functions set one end of a time range from a time, a duration before now, or a whole day,
 * month or year. If the variable GAOKU_NOW overrides "now", a range that counts back from it also
 * ends there.
 */
bool window_set_since(Window *window, const char *text, GError **error);
bool window_set_until(Window *window, const char *text, GError **error);

static inline bool window_is_all(Window window)
{
	return window.since == TIME_NONE && window.until == TIME_END;
}

/* Returns true if the time lies in the window. TIME_NONE lies in no window. */
static inline bool window_holds(Window window, Time time)
{
	return time != TIME_NONE && window.since <= time && time < window.until;
}

typedef struct {
	char text[40];
} TimeText;

/* Formats a time as ISO 8601, with the offset of the configured zone. */
TimeText time_format(Time time);
/*
 * Formats the period that holds a time: "2024-03-01T09", "2024-03-01", the week's Monday,
 * "2024-03", "2024Q1" or "2024".
 */
TimeText time_format_period(Time time, Period period);
/* Returns the start of the period that holds `time`, moved by `offset` periods. */
Time time_period_start(Time time, Period period, int offset);
/* Fails with EX_USAGE if a series with a row for each period from `first` to `last` is too long. */
bool time_check_series(Time first, Time last, Period period, GError **error);

/* Returns the time in a field, or TIME_NONE if the field is missing or is not a time. */
Time record_time(const Record *record, const char *name);
void record_set_time(Record *record, const char *name, Time time);
/* Rewrites a time field as ISO 8601 if it is set. Fails with EX_DATAERR if it is not a time. */
bool record_normalise_time(Record *record, const char *name, GError **error);
