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
/* Returns the start of today. If GAOKU_NOW is a date alone, today is that date. */
Time time_today(void);

/*
 * Parses a time in any form that gaoku-records(5) lists. A time without an offset is in `zone`.
 * `has_clock` may be NULL; it is set to false for a date alone. Fails with EX_DATAERR.
 */
bool time_parse_in(const char *text, GTimeZone *zone, DateOrder order, Time *time, bool *has_clock,
		   GError **error);
/*
 * Returns true for the text that exports write where a row has no time, such as NULL, NaT, \N, a
 * dash or 0000-00-00, and for blank text.
 */
bool time_text_is_undated(const char *text);
/* Parses a time in the configured zone, and refuses a date whose day and month are ambiguous. */
bool time_parse(const char *text, Time *time, GError **error);

/*
 * Parses a duration such as "90s", "2w", "3mo" or "3天" into milliseconds. Months and years are
 * those of the calendar, counted back from now.
 */
bool time_parse_span(const char *text, Time *length, GError **error);
/* Works like time_parse_span(), but refuses months and years, whose length varies. */
bool time_parse_fixed_span(const char *text, Time *length, GError **error);

/* What a person means by a time: every t with start <= t < end. A span back from now is empty. */
typedef struct {
	Time start, end;
	bool is_moment;	  /* false for a whole day or other period */
	bool is_relative; /* true if the meaning depends on when it is read, as with "3d" or "昨天"
			   */
} TypedTime;

/*
 * Parses the time in an option or a setting, in any form that gaoku(7) lists. Fails with
 * EX_DATAERR. It is not for the fields of records.
 */
bool time_parse_typed(const char *text, TypedTime *time, GError **error);
/* Works like time_parse_typed(), but refuses a period that is longer than a day. */
bool time_parse_typed_day(const char *text, TypedTime *time, GError **error);

/* A time window, which holds every time t with since <= t < until. */
typedef struct {
	Time since, until;
	/* True if the start was given relative to now, as "3d" or "上周", and no end was given. */
	bool to_now;
} Window;

#define WINDOW_ALL                         \
	{                                  \
		TIME_NONE, TIME_END, false \
	}

/*
 * These functions set one end of a window from text that time_parse_typed() takes. A period is
 * included whole. If GAOKU_NOW overrides "now", a window that starts with a span also ends there,
 * and one that starts with a word such as "yesterday" ends with that day.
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
/* Moves a time by calendar months. A day that the new month lacks becomes its last day. */
Time time_add_months(Time time, int months);

enum { MAX_SERIES_PERIODS = 500000 };

/* Fails with EX_USAGE if a series with a row for each period from `first` to `last` is too long. */
bool time_check_series(Time first, Time last, Period period, GError **error);

/* Returns the time in a field, or TIME_NONE if the field is missing or is not a time. */
Time record_time(const Record *record, const char *name);
void record_set_time(Record *record, const char *name, Time time);
/*
 * Rewrites a time field as ISO 8601 if it is set, and removes it if it says that the record is
 * undated. Fails with EX_DATAERR if it is not a time.
 */
bool record_normalise_time(Record *record, const char *name, GError **error);
