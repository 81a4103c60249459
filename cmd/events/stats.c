/* Implements `events stats`, which counts events and their articles. */
#include "gaoku/core/text.h"
#include "verbs.h"

static EventGrouping grouping = { .period = -1 };

static bool flag_grouping(const char *arg, G_GNUC_UNUSED void *target, GError **error)
{
	g_auto(GStrv) names = g_strsplit(*arg ? arg : " ", ",", -1);

	for (char **name = names; *name; name++) {
		int period = text_choice(period_names, g_strstrip(*name));

		if (text_choice((const char *[]){ "type", "materialType", NULL }, *name) >= 0)
			grouping.by_type = true;
		else if (period < 0)
			return fail(error, EX_USAGE,
				    "\"%s\" is not hour, day, week, month, quarter, year or type",
				    *name);
		else if (grouping.period >= 0)
			return fail(error, EX_USAGE, "give only one period, not \"%s\"", arg);
		else
			grouping.period = period;
	}
	return true;
}

static bool stats(Cli *cli, GError **error)
{
	if (!search_check_window(event_window, error))
		return false;
	g_autoptr(Store) store = store_open(error);

	if (grouping.period < 0 && !grouping.by_type)
		grouping.period = PERIOD_MONTH;
	grouping.window = event_window;
	return store && events_stats(store, &grouping, cli_emit, cli, error);
}

const Command stats_verb = {
	.name = "stats",
	.doc = "Count the events, and the articles filed under them, NORMAL apart from SUPPLEMENT.",
	.flags = (const Flag[]){ { "by", 0, "GROUP", flag_grouping, NULL,
				   "hour, day, week, month (the default), quarter, year or type; "
				   "or both, as in month,type" },
				 { 0 } },
	.shared_flags = window_flags,
	.uses = CLI_WRITES,
	.run = stats,
};
