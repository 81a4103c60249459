/* events list and search. */
#include "gaoku/search.h"
#include "verbs.h"

static struct {
	const char *statuses;
	size_t limit;
} options;

static const Flag flags[] = {
	{ "status", 0, "STATUS", flag_text, &options.statuses, STATUS_HELP },
	{ "limit", 'n', "N", flag_count, &options.limit, "Print at most N events" },
	{ 0 },
};

typedef struct {
	Cli *cli;
	Store *store;
	EventNames *names;
	GHashTable *matches; /* for a search: by event, how many of its articles hold the texts */
} Job;

static Query *holding(char **texts)
{
	Query *query = query_all_of();

	for (; *texts; texts++)
		if (**texts)
			query_add(query, query_text(NULL, *texts));
	return query;
}

static size_t matches_of(const Job *job, const char *id)
{
	return GPOINTER_TO_SIZE(g_hash_table_lookup(job->matches, id));
}

static bool note_match(Record *article, void *data, GError **error)
{
	const Job *job = data;
	g_autofree char *id = article_event_id(article);
	const Record *event = NULL;

	if (id && !event_names_resolve(job->names, id, &event, error))
		return false;
	if (event)
		g_hash_table_insert(
			job->matches, g_strdup(record_text(event, "id")),
			GSIZE_TO_POINTER(matches_of(job, record_text(event, "id")) + 1));
	return true;
}

static bool find_matches(Job *job, GError **error)
{
	g_autoptr(Query) query = holding(cli_args(job->cli));

	query_add(query, query_not(query_equals("relationEvent.eventId", "")));
	query_add(query, query_equals("status", "ENABLE"));
	return store_each(job->store,
			  &(Selection){ ARTICLES, query, ORDER_ID, .only_field = "relationEvent" },
			  note_match, job, error);
}

static bool has_matches(const Record *event, G_GNUC_UNUSED const char *value, void *job)
{
	return matches_of(job, record_text(event, "id"));
}

static bool take_event(Record *event, void *data, GError **error)
{
	const Job *job = data;

	if (job->matches)
		record_set_int(event, MATCH_COUNT, matches_of(job, record_text(event, "id")));
	return print_event(job->cli, job->store, job->names, event, error);
}

static bool print_events(Cli *cli, GHashTable *matches, GError **error)
{
	Query *status = check_window(error) ? query_status(options.statuses, error) : NULL;
	g_autoptr(Query) query = status ? query_add(query_all_of(), status) : NULL;
	g_autoptr(Store) store = query ? store_open(error) : NULL;
	g_autoptr(EventNames) names = event_names_new(store);
	Job job = { cli, store, names, matches };

	if (!store || (matches && !find_matches(&job, error)))
		return false;

	Query *named = holding(cli_args(cli));

	query_add(query, matches ? query_add(query_add(query_some_of(1), named),
					     query_test(has_matches, "", &job))
				 : named);
	if (!window_is_all(event_window))
		query_add(query, query_time(event_window.since, event_window.until));
	return store_each(store,
			  &(Selection){ EVENTS, query, ORDER_NEWEST, .limit = options.limit },
			  take_event, &job, error);
}

static bool list(Cli *cli, GError **error)
{
	return print_events(cli, NULL, error);
}

static bool search(Cli *cli, GError **error)
{
	g_autoptr(GHashTable) matches =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	if (g_strv_contains((const char *const *)cli_args(cli), ""))
		return fail(error, EX_USAGE, "a query is empty");
	return print_events(cli, matches, error);
}

const Command list_verb = {
	.name = "list",
	.args = "[QUERY...]",
	.doc = "Print the events whose names hold every QUERY, newest first, each with the number "
	       "of its articles.",
	.flags = flags,
	.shared_flags = window_flags,
	.uses = CLI_WRITES | CLI_TEXTS,
	.columns = EVENT_COLUMNS,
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
