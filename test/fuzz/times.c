/* Times, spans, windows and schedules. A time that was read is printed, and reads back alike. */
#include "fuzz.h"
#include "gaoku/jobs/schedule.h"

static void check_time(Time time)
{
	Time again;

	g_assert_true(time_parse(time_format(time).text, &again, NULL));
	g_assert_cmpint(again, ==, time);
	for (Period period = PERIOD_HOUR; period <= PERIOD_YEAR; period++) {
		g_assert_cmpint(time_period_start(time, period, 0), <=, time);
		g_assert_cmpint(time_period_start(time, period, 1), >, time);
		g_assert_true(*time_format_period(time, period).text);
	}
}

static void check_schedule(const char *every, const char *at)
{
	g_autoptr(GError) error = NULL;
	Schedule schedule = { 0 };

	if (!explained(schedule_parse(every, at, &schedule, &error), &error))
		return;
	g_assert_true(schedule_is_due(&schedule, TIME_NONE, time_now()));
	schedule_is_overdue(&schedule, time_now() - TIME_DAY, false, time_now());
}

static void fuzz(Sample sample)
{
	g_autoptr(GError) error = NULL;
	Window window = WINDOW_ALL;
	Time time;

	for (DateOrder order = DATE_ORDER_UNKNOWN; order <= DATE_ORDER_MDY; order++)
		if (explained(time_parse_in(sample.string, time_zone(), order, &time, NULL, &error),
			      &error))
			check_time(time);
	time_text_is_undated(sample.string);
	if (explained(time_parse_span(sample.string, &time, &error), &error))
		g_assert_cmpint(time, >=, 0);
	if (explained(window_set_since(&window, sample.string, &error), &error))
		time_format(window.since);
	if (explained(window_set_until(&window, sample.string, &error), &error))
		time_format(window.until);
	check_schedule(sample.text, NULL);
	check_schedule(NULL, sample.text);
}
