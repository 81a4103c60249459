/* events list. */
#include "gaoku/search.h"
#include "verbs.h"

static struct {
	Window window;
	const char *statuses;
} options = { .window = WINDOW_ALL };

static const Flag flags[] = {
	{ "since", 0, "TIME", flag_since, &options.window,
	  "From this date or time, or 3d or 12h ago" },
	{ "until", 0, "TIME", flag_until, &options.window,
	  "Up to this time, or all through this date" },
	{ "status", 0, "STATUS", flag_text, &options.statuses, STATUS_HELP },
	{ 0 },
};

typedef struct {
	Cli *cli;
	Store *store;
} Job;

static Query *wanted(char **texts, GError **error)
{
	Query *status = query_status(options.statuses, error);
	Query *query = status ? query_add(query_all_of(), status) : NULL;

	if (query && !window_is_all(options.window))
		query_add(query, query_time(options.window.since, options.window.until));
	for (; query && *texts; texts++)
		if (**texts)
			query_add(query, query_text(NULL, *texts));
	return query;
}

static bool print_event(Record *event, void *data, GError **error)
{
	const Job *job = data;
	size_t count;

	if (!event_count_articles(job->store, event, &count, error))
		return false;
	record_set_int(event, ARTICLE_COUNT, count);
	return cli_emit(event, job->cli, error);
}

static bool list(Cli *cli, GError **error)
{
	g_autoptr(Query) query = wanted(cli_args(cli), error);
	g_autoptr(Store) store = query ? store_open(error) : NULL;

	return store && store_each(store, &(Selection){ EVENTS, query, .order = ORDER_NEWEST },
				   print_event, &(Job){ cli, store }, error);
}

const Command list_verb = {
	.name = "list",
	.args = "[QUERY...]",
	.doc = "Print the events whose names hold every QUERY, newest first, each with the number "
	       "of its articles.",
	.flags = flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = "id,eventTime," ARTICLE_COUNT ",eventName",
	.run = list,
};
