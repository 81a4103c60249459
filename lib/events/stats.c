/* Counts events and their articles, reading each filed article once and keeping only the totals. */
#include "gaoku/events/events.h"
#include "gaoku/search/search.h"

enum { MAX_BATCH_EVENTS = 100 }; /* the articles of this many events are fetched in one query */

typedef struct {
	TimeText period;
	/*
	 * The material type of the articles in this group. It is NULL for articles without a type,
	 * and when the statistics are not grouped by type.
	 */
	char *type;
	size_t events, normal, supplement;
} Group;

typedef struct {
	Store *store;
	const EventGrouping *grouping;
	EventNames *names;
	/* A sorted tree whose keys are the Group structs that hold the totals. */
	GTree *groups;
	GHashTable *batch; /* the events of the current batch, by id */
	Query *articles;   /* The query that selects the articles of the current batch of events. */
	Time first, last;
	/*
	 * The set of (group, event) pairs already counted in this batch, so that no group counts an
	 * event twice.
	 */
	GHashTable *counted_types;
	GHashTable *with_articles; /* the batch's events that have an enabled article */
} Stats;

static int in_order(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
	const Group *left = a, *right = b;

	return strcmp(left->period.text, right->period.text)
		       ?: !left->type - !right->type ?: g_strcmp0(left->type, right->type);
}

static void group_free(void *group)
{
	g_free(((Group *)group)->type);
	g_free(group);
}

static Group *group_of(Stats *stats, Time time, const char *type)
{
	Group wanted = { .type = (char *)type }, *group;

	if (stats->grouping->period >= 0 && time != TIME_NONE)
		wanted.period = time_format_period(time, stats->grouping->period);
	if (!(group = g_tree_lookup(stats->groups, &wanted))) {
		group = g_memdup2(&wanted, sizeof(wanted));
		group->type = g_strdup(type);
		g_tree_insert(stats->groups, group, group);
	}
	return group;
}

static bool count_article(Record *article, void *data, GError **error)
{
	Stats *stats = data;

	if (!event_names_follow(stats->names, article, error))
		return false;

	g_autofree char *id = article_event_id(article);
	const Record *event = id ? g_hash_table_lookup(stats->batch, id) : NULL;
	bool by_type = stats->grouping->by_type;

	if (!event)
		return true;
	g_hash_table_add(stats->with_articles, (void *)event);

	Group *group = group_of(stats, record_time(event, "eventTime"),
				by_type ? record_text(article, "materialType") : NULL);

	if (record_is(article, "materialAdditionalType", "SUPPLEMENT"))
		group->supplement++;
	else
		group->normal++;
	if (by_type)
		group->events += g_hash_table_add(stats->counted_types,
						  g_strdup_printf("%p %s", (void *)group, id));
	return true;
}

/* Counts the events of the batch. The batch's articles must have been counted first. */
static bool count_events(Stats *stats, GError **error)
{
	EACH_ENTRY(id, event, stats->batch) {
		Time time = record_time(event, "eventTime");
		bool withdrawn = false;

		if (!g_hash_table_contains(stats->with_articles, event) &&
		    !empty_event_is_withdrawn(stats->store, stats->names, event, &withdrawn, error))
			return false;
		if (withdrawn)
			continue;
		group_of(stats, time, NULL)->events++;
		if (time != TIME_NONE) {
			stats->first = MIN(stats->first, time);
			stats->last = MAX(stats->last, time);
		}
	}
	return true;
}

static bool count_batch(Stats *stats, GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), stats->articles);

	stats->articles = query_some_of(1);
	query_add(query, query_equals("status", "ENABLE"));

	bool ok = !g_hash_table_size(stats->batch) ||
		  store_each(stats->store, &(Selection){ ARTICLES, query, .order = ORDER_ID },
			     count_article, stats, error);

	if (ok && !stats->grouping->by_type)
		ok = count_events(stats, error);
	g_hash_table_remove_all(stats->with_articles);
	g_hash_table_remove_all(stats->batch);
	g_hash_table_remove_all(stats->counted_types);
	return ok;
}

static bool count_event(Record *event, void *data, GError **error)
{
	Stats *stats = data;
	const char *id = record_text(event, "id");
	Query *filed = event_names_query(stats->names, id, error);

	if (!filed)
		return false;
	query_add(stats->articles, filed);
	g_hash_table_insert(stats->batch, (char *)id, record_ref(event));
	return g_hash_table_size(stats->batch) < MAX_BATCH_EVENTS || count_batch(stats, error);
}

/* Adds a row for every period that has no events, as `search --by` does. */
static bool add_empty_periods(Stats *stats, GError **error)
{
	Time first = stats->first, last = stats->last;

	series_span(stats->grouping->window, &first, &last);
	if (!time_check_series(first, last, stats->grouping->period, error))
		return false;
	for (Time time = first; time <= last;
	     time = time_period_start(time, stats->grouping->period, 1))
		group_of(stats, time, NULL);
	return true;
}

static void set_label(Record *row, const char *name, const char *text)
{
	if (text && *text)
		record_set_text(row, name, text);
	else
		record_set(row, name, JSON("null"));
}

static Record *row_of(const Group *group, const EventGrouping *grouping)
{
	Record *row = record_new();

	if (grouping->period >= 0)
		set_label(row, "period", group->period.text);
	if (grouping->by_type)
		set_label(row, "materialType", group->type);
	record_set_int(row, "events", group->events);
	record_set_int(row, "articles", group->normal + group->supplement);
	record_set_int(row, "normal", group->normal);
	record_set_int(row, "supplement", group->supplement);
	return row;
}

static void stats_clear(Stats *stats)
{
	event_names_free(stats->names);
	g_tree_unref(stats->groups);
	g_hash_table_unref(stats->batch);
	g_hash_table_unref(stats->counted_types);
	g_hash_table_unref(stats->with_articles);
	query_free(stats->articles);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stats, stats_clear)

bool events_stats(Store *store, const EventGrouping *grouping, RecordFn take, void *data,
		  GError **error)
{
	g_auto(Stats) stats = {
		.store = store,
		.grouping = grouping,
		.names = event_names_new(store),
		.groups = g_tree_new_full(in_order, NULL, group_free, NULL),
		.batch = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
					       (GDestroyNotify)record_unref),
		.counted_types = string_map_new(NULL),
		.with_articles = g_hash_table_new(NULL, NULL),
		.articles = query_some_of(1),
		.first = TIME_END,
		.last = TIME_NONE,
	};
	g_autoptr(Query) query = query_add(query_all_of(), query_equals("status", "ENABLE"));

	if (!window_is_all(grouping->window))
		query_add(query, query_time(grouping->window.since, grouping->window.until));
	if (!store_each(store, &(Selection){ EVENTS, query, .order = ORDER_ID }, count_event,
			&stats, error) ||
	    !count_batch(&stats, error))
		return false;
	if (grouping->period >= 0 && !grouping->by_type && !add_empty_periods(&stats, error))
		return false;
	for (GTreeNode *at = g_tree_node_first(stats.groups); at; at = g_tree_node_next(at)) {
		g_autoptr(Record) row = row_of(g_tree_node_key(at), grouping);

		if (!take(row, data, error))
			return false;
	}
	return true;
}
