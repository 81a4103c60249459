/* Implements `events list` and `events search`. */

#include "verbs.h"

static EventRequest request;
static Choice order = { event_order_names, EVENTS_NEWEST };
static bool found_any;

static const Flag flags[] = {
	{ "status", 0, "STATUS", flag_text, &request.statuses, STATUS_HELP },
	{ "limit", 'n', "N", flag_count, &request.limit, LIMIT_HELP },
	{ "sort", 0, "ORDER", flag_choice, &order,
	  "newest (the default), oldest, or size for the most articles first" },
	{ "automatic", 0, NULL, flag_switch, &request.only_automatic,
	  "Only the events that the scheduled job created" },
	{ "manual", 0, NULL, flag_switch, &request.only_manual, "Only the other events" },
	{ 0 },
};

static bool print_event(Record *event, void *cli, GError **error)
{
	found_any = true;
	return cli_emit(event, cli, error);
}

static const char *advice_on_nothing(void)
{
	if (request.in_articles)
		return "only filed articles lead to an event; search finds the others too";
	if (*request.texts)
		return "this looks at names alone; events search looks at the articles too";
	return "archive.sh creates some; search --unfiled | events suggest only proposes them";
}

static bool list(Cli *cli, GError **error)
{
	if (request.only_automatic && request.only_manual)
		return fail(error, EX_USAGE, "--automatic does not go with --manual");
	if (!search_check_window(event_window, error))
		return false;
	g_autoptr(Store) store = store_open(error);

	request.texts = cli_args(cli);
	request.window = event_window;
	request.order = order.value;
	if (!store || !events_search(store, &request, print_event, cli, error))
		return false;
	if (!found_any)
		cli_remark(cli, "found no event%s\nhint: %s",
			   window_is_all(event_window) ? "" : " in that time", advice_on_nothing());
	return true;
}

static bool search(Cli *cli, GError **error)
{
	if (g_strv_contains((const char *const *)cli_args(cli), ""))
		return fail(error, EX_USAGE, "a query is empty; give the text to look for");
	request.in_articles = true;
	return list(cli, error);
}

const Command list_verb = {
	.name = "list",
	.args = "[QUERY...]",
	.doc = "Print the events whose names hold every QUERY, newest first, each with the number "
	       "of its articles.",
	.flags = flags,
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "id,eventTime," AUTOMATIC "," ARTICLE_COUNT ",eventName",
	.run = list,
};

const Command search_verb = {
	.name = "search",
	.args = "QUERY...",
	.doc = "Print the events whose name, or one of whose articles, holds every QUERY, newest "
	       "first.",
	.flags = flags,
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "id,eventTime," ARTICLE_COUNT "," MATCH_COUNT ",eventName",
	.run = search,
};
