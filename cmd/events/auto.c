/* Implements `events auto`, with which the scheduled job creates events. */
#include "gaoku/archive/automatic_events.h"
#include "gaoku/core/config.h"
#include "gaoku/store/wordlib.h"
#include "verbs.h"

static AutomaticRequest request;

static bool run(Cli *cli, GError **error)
{
	bool is_on = true;

	if (!search_check_window(event_window, error) ||
	    !config_switch("auto-events", &is_on, error) ||
	    !config_switch("lone-events", &request.allows_lone, error))
		return false;
	if (!is_on) {
		cli_remark(cli, "created nothing, because auto-events is \"no\"");
		return true;
	}

	g_autoptr(Store) store = store_open(error);
	g_autoptr(Analyzer) analyzer = store ? wordlib_analyzer(store, error) : NULL;

	request.window = event_window;
	return analyzer && events_create_automatic(store, analyzer, &request, cli_emit, cli, error);
}

const Command auto_verb = {
	.name = "auto",
	.doc = "Create and print an event for each happening that unfiled articles report, on the "
	       "days that have changed since the last run. archive.sh runs it, and files them.",
	.flags = (const Flag[]){ { "full", 0, NULL, flag_switch, &request.is_full,
				   "Examine every day, not only those that have changed" },
				 { 0 } },
	.shared_flags = window_flags,
	.uses = CLI_WRITES,
	.columns = "id,eventTime,eventName",
	.run = run,
};
