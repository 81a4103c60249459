/* This file caches events by id, and follows merged events to the events that replaced them. */
#include "gaoku/store/counts.h"
#include "gaoku/store/event_merges.h"
#include "gaoku/store/withdrawn_events.h"

enum {
	MAX_CACHED_EVENTS = 20000,
	/* Counting the articles of every event at once costs about as much as this many counts. */
	MAX_SINGLE_COUNTS = 32,
};

/* The numbers of articles under the events, which are read all at once after enough requests. */
typedef struct {
	size_t requests;
	Counts by_event;
} FiledCounts;

struct EventNames {
	Store *store;
	/* The cached events, keyed by id. The value is NULL for an event that is not stored. */
	GHashTable *events;
	/*
	 * Maps an event's id to the ids of the events merged into it. The table is NULL until first
	 * needed.
	 */
	GHashTable *merged;
	/* Caches, by event id, whether the event is hidden because its articles were taken down. */
	GHashTable *withdrawn;
	FiledCounts enabled, of_any_status;
};

/* An event that is enabled again no longer counts as merged, even if it still has MERGED_INTO. */
const char *event_successor(const Record *event)
{
	return record_is(event, "status", "DELETE") ? record_text(event, MERGED_INTO) : NULL;
}

bool event_is_dissolved(const Record *event)
{
	return record_is(event, "status", "DELETE") && record_is_true(event, DISSOLVED);
}

EventNames *event_names_new(Store *store)
{
	EventNames *names = g_new0(EventNames, 1);

	names->store = store;
	names->events = string_map_new(record_unref);
	names->withdrawn = string_map_new(NULL);
	return names;
}

void event_names_free(EventNames *names)
{
	g_hash_table_unref(names->events);
	g_clear_pointer(&names->merged, g_hash_table_unref);
	g_hash_table_unref(names->withdrawn);
	counts_clear(&names->enabled.by_event);
	counts_clear(&names->of_any_status.by_event);
	g_free(names);
}

bool event_names_find(EventNames *names, const char *id, const Record **event, GError **error)
{
	Record *found;

	if (!g_hash_table_lookup_extended(names->events, id, NULL, (void **)&found)) {
		if (!store_get_one(names->store, EVENTS, id, &found, error))
			return false;
		if (g_hash_table_size(names->events) >= MAX_CACHED_EVENTS)
			g_hash_table_remove_all(names->events);
		g_hash_table_insert(names->events, g_strdup(id), found);
	}
	*event = found;
	return true;
}

static const char *lowest_from(const GPtrArray *ids, size_t first)
{
	const char *lowest = ids->pdata[first];

	for (size_t i = first; i < ids->len; i++)
		if (strcmp(ids->pdata[i], lowest) < 0)
			lowest = ids->pdata[i];
	return lowest;
}

/* Follows *event along its merges. If a successor was erased, it stops at the event before that. */
static bool follow_merges(EventNames *names, const Record **event, GError **error)
{
	g_autoptr(GPtrArray) visited = g_ptr_array_new_with_free_func(g_free);
	unsigned cycle_start;

	while (event_successor(*event)) {
		g_autofree char *next = g_strdup(event_successor(*event));

		g_ptr_array_add(visited, g_strdup(record_text(*event, "id")));
		if (g_ptr_array_find_with_equal_func(visited, next, g_str_equal, &cycle_start))
			return event_names_find(names, lowest_from(visited, cycle_start), event,
						error);
		if (!event_names_find(names, next, event, error))
			return false;
		if (!*event)
			return event_names_find(names, visited->pdata[visited->len - 1], event,
						error);
	}
	return true;
}

bool event_names_resolve(EventNames *names, const char *id, const Record **event, GError **error)
{
	return event_names_find(names, id, event, error) &&
	       (!event_successor(*event) || follow_merges(names, event, error));
}

static GPtrArray *merged_into(EventNames *names, const char *id)
{
	GPtrArray *ids = g_hash_table_lookup(names->merged, id);

	if (!ids) {
		ids = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(names->merged, g_strdup(id), ids);
	}
	return ids;
}

static bool note_merge(Record *event, void *names, GError **error)
{
	const char *id = record_text(event, "id");
	const Record *last = event;

	if (!follow_merges(names, &last, error))
		return false;
	if (last && !record_is(last, "id", id))
		g_ptr_array_add(merged_into(names, record_text(last, "id")), g_strdup(id));
	return true;
}

const GPtrArray *event_names_merged(EventNames *names, const char *id, GError **error)
{
	if (names->merged)
		return merged_into(names, id);

	g_autoptr(Query) gone = query_equals("status", "DELETE");

	names->merged = string_map_new(g_ptr_array_unref);
	if (store_each(names->store, &(Selection){ EVENTS, gone, .order = ORDER_ID }, note_merge,
		       names, error))
		return merged_into(names, id);
	g_clear_pointer(&names->merged, g_hash_table_unref);
	return NULL;
}

Query *event_names_query(EventNames *names, const char *id, GError **error)
{
	const GPtrArray *merged = event_names_merged(names, id, error);

	if (!merged)
		return NULL;

	Query *query = query_add(query_some_of(1), query_equals("relationEvent.eventId", id));

	for (size_t i = 0; i < merged->len; i++)
		query_add(query, query_equals("relationEvent.eventId", merged->pdata[i]));
	return query;
}

static size_t count_under(const Counts *by_event, const char *id)
{
	g_autoptr(GString) key = g_string_new(NULL);

	json_append_string(key, id);
	return counts_of(by_event, key->str);
}

bool event_names_count(EventNames *names, const char *id, bool only_enabled, size_t *count,
		       GError **error)
{
	FiledCounts *known = only_enabled ? &names->enabled : &names->of_any_status;
	g_autoptr(Query) status = only_enabled ? query_equals("status", "ENABLE") : query_all_of();
	g_autoptr(Query) filed = event_names_query(names, id, error);

	if (!filed)
		return false;
	if (known->requests++ < MAX_SINGLE_COUNTS) {
		g_autoptr(Query) both = query_add(query_all_of(), query_ref(filed));

		return store_count(names->store, ARTICLES, query_add(both, query_ref(status)),
				   count, error);
	}
	if (!known->by_event.dimensions) {
		known->by_event =
			(Counts){ { { .field = "relationEvent.eventId" } }, .dimensions = 1 };
		if (!store_count_by(names->store, ARTICLES, status, &known->by_event, error))
			return false;
	}
	*count = 0;
	for (size_t i = 0; i < filed->children->len; i++)
		*count +=
			count_under(&known->by_event, ((Query *)filed->children->pdata[i])->value);
	return true;
}

static bool find_withdrawn(EventNames *names, const char *id, bool *withdrawn, GError **error)
{
	const Record *cached;

	*withdrawn = false;
	if (!event_names_find(names, id, &cached, error))
		return false;
	if (!cached || event_is_named_by_person(cached))
		return true;

	g_autoptr(Record) event = record_copy(cached);
	size_t enabled;

	if (!event_names_count(names, id, true, &enabled, error))
		return false;
	return enabled || empty_event_is_withdrawn(names->store, names, event, withdrawn, error);
}

bool event_is_withdrawn(EventNames *names, const char *id, bool *withdrawn, GError **error)
{
	void *known;

	if (g_hash_table_lookup_extended(names->withdrawn, id, NULL, &known)) {
		*withdrawn = known;
		return true;
	}
	if (!find_withdrawn(names, id, withdrawn, error))
		return false;
	if (g_hash_table_size(names->withdrawn) >= MAX_CACHED_EVENTS)
		g_hash_table_remove_all(names->withdrawn);
	g_hash_table_insert(names->withdrawn, g_strdup(id), GINT_TO_POINTER(*withdrawn));
	return true;
}
