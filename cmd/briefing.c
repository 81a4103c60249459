/* The `briefing` program prints the stories and events that tell a period's news. */
#include "gaoku/report/briefing.h"
#include "gaoku/core/cli.h"
#include "gaoku/search/search.h"
#include "gaoku/store/visibility.h"

enum { DEFAULT_ITEMS = 8 };

static Window window = WINDOW_ALL;
static size_t limit = DEFAULT_ITEMS;

static const Flag flags[] = {
	{ "since", 0, "TIME", flag_since, &window, "From this date or time, or 3d or 12h ago" },
	{ "until", 0, "TIME", flag_until, &window, "Up to this time, or all through this date" },
	{ "limit", 'n', "N", flag_count, &limit, "Print up to N items (default: 8; 0 for all)" },
	{ 0 },
};

static bool run(Cli *cli, GError **error)
{
	if (!search_check_window(window, error))
		return false;

	g_autoptr(Store) store = store_open(error);
	g_autoptr(GPtrArray) items =
		store ? briefing_make(store, window, limit ?: SIZE_MAX, error) : NULL;

	return items && cli_emit_all(cli, items, SIZE_MAX, error);
}

int main(int argc, char **argv)
{
	static const Command command = {
		.name = "briefing",
		.doc = "Print the period's leading stories and events, each with a sentence and "
		       "reports.",
		.flags = flags,
		.uses = CLI_WRITES,
		.columns = "id,periodCount,trend,name,sentence",
		.run = run,
	};

	visibility_exempt_store();
	return cli_main(&command, argc, argv);
}
