/* Parses job schedules, and works out the period that a time belongs to. */
#include "gaoku/jobs/schedule.h"

#include "gaoku/core/text.h"

#define FIRST_MONDAY_MS (4 * TIME_DAY)
#define MAX_CLOCK_SKEW_MS (30 * TIME_SECOND)

static bool add_start(Schedule *schedule, const char *text, GError **error)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	g_autofree char *folded = text_fold(valid);

	if (!g_regex_match_simple("^([01]?[0-9]|2[0-3]):[0-5][0-9]$", folded, 0, 0))
		return fail(error, EX_USAGE, "--at: \"%s\" is not a time of day such as 07:00",
			    text);
	if (schedule->count == MAX_DAILY_STARTS)
		return fail(error, EX_USAGE, "--at takes at most %d times", MAX_DAILY_STARTS);
	schedule->starts[schedule->count++] =
		g_ascii_strtoll(folded, NULL, 10) * TIME_HOUR +
		g_ascii_strtoll(strchr(folded, ':') + 1, NULL, 10) * TIME_MINUTE;
	return true;
}

bool schedule_parse(const char *every, const char *at, Schedule *schedule, GError **error)
{
	g_auto(GStrv) starts = g_regex_split_simple("\\s*(?:,|，)\\s*", at ?: "", 0, 0);

	*schedule = (Schedule){ .every = at ? TIME_DAY : 0 };
	if (every && !time_parse_fixed_span(every, &schedule->every, error))
		return fail_prefix_as(error, EX_USAGE, "--every: ");
	if (every && !schedule->every)
		return fail(error, EX_USAGE,
			    "--every: a period cannot be empty; give 1s or more, not \"%s\"",
			    every);
	if (at && schedule->every != TIME_DAY)
		return fail(error, EX_USAGE, "--at repeats daily, and does not go with --every %s",
			    every);
	for (char **start = starts; *start; start++)
		if (!add_start(schedule, *start, error))
			return false;
	return true;
}

static Time to_local(Time time)
{
	int interval =
		g_time_zone_find_interval(time_zone(), G_TIME_TYPE_UNIVERSAL, time / TIME_SECOND);

	return time + g_time_zone_get_offset(time_zone(), interval) * TIME_SECOND;
}

/*
 * Converts a local time to UTC. A time that summer time skips maps to the moment after the gap, and
 * a time that occurs twice maps to its first occurrence.
 */
static Time from_local(Time local)
{
	gint64 seconds = local / TIME_SECOND;
	int interval = g_time_zone_adjust_time(time_zone(), G_TIME_TYPE_DAYLIGHT, &seconds);

	return (seconds - g_time_zone_get_offset(time_zone(), interval)) * TIME_SECOND;
}

/* Returns the start of the period that holds `time`. */
static Time start_of(const Schedule *schedule, Time time)
{
	Time local = to_local(time), into = (local - FIRST_MONDAY_MS) % schedule->every;
	Time latest = TIME_NONE;

	/*
	 * Schedule periods of an hour or less ignore daylight saving time, so an hour that occurs
	 * twice counts twice.
	 */
	if (schedule->every <= TIME_HOUR)
		return time - into;
	for (size_t i = 0; i < MAX(schedule->count, 1); i++) {
		Time wanted = local - into + schedule->starts[i], start = from_local(wanted);

		if (start > time)
			start = from_local(wanted - schedule->every);
		latest = MAX(latest, start);
	}
	return latest;
}

/*
 * Returns the start of the schedule period that a job started at the time `call` counts for. A
 * slightly early start counts for the coming period.
 */
static Time period_of(const Schedule *schedule, Time call)
{
	return start_of(schedule, call + MIN(schedule->every / 4, MAX_CLOCK_SKEW_MS));
}

bool schedule_is_due(const Schedule *schedule, Time done, Time now)
{
	/*
	 * Ignore a success dated in the future by a wrong clock, which would block the job until
	 * then.
	 */
	if (!schedule->every || done == TIME_NONE || done > now + TIME_HOUR)
		return true;
	return period_of(schedule, done) < period_of(schedule, now);
}

bool schedule_is_overdue(const Schedule *schedule, Time done, bool running, Time now)
{
	if (!schedule->every || done == TIME_NONE)
		return false;

	Time served = period_of(schedule, done), current = start_of(schedule, now);

	if (served < start_of(schedule, current - 1))
		return true;
	return schedule->count && !running && served < current && now >= current + TIME_HOUR;
}
