/* Counts search hits by period or by the values of a field, for `search --by`. */
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/search/search.h"

#include <inttypes.h>

void hit_counts_clear(HitCounts *counts)
{
	counts_clear(&counts->counts);
}

typedef struct {
	Counts *counts;
	const char *collection;
	EventNames *events;
} NamedCounter;

static bool count_with_names(Record *article, void *data, GError **error)
{
	const NamedCounter *counter = data;

	if (!event_names_fill(counter->events, article, error))
		return false;
	counts_add_record(counter->counts, counter->collection, article);
	return true;
}

/* Returns whether a field has the names of events, which an article gets only when it is read. */
static bool has_event_names(const char *path)
{
	return (g_str_has_prefix(path, "relationEvent") ||
		g_str_has_prefix(path, "archiveReason")) &&
	       strcmp(path, "relationEvent.eventId") != 0;
}

bool hit_counts_read(HitCounts *counts, Store *store, const char *collection, const Search *search,
		     GError **error)
{
	int period = text_choice(period_names, counts->by);

	counts->counts =
		(Counts){ { { period < 0 ? counts->by : NULL, period } }, .dimensions = 1 };
	if (!has_event_names(counts->by))
		return store_count_by(store, collection, search->query, &counts->counts, error);
	return store_each(store, &(Selection){ collection, search->query, .order = ORDER_ANY },
			  count_with_names,
			  &(NamedCounter){ &counts->counts, collection, search->events }, error);
}

static size_t count_of(const HitCounts *counts, const char *key)
{
	GHashTable *groups = counts->counts.groups;
	const CountGroup *group = groups ? g_hash_table_lookup(groups, key) : NULL;

	return group ? group->count : 0;
}

bool hit_counts_is_blank(const HitCounts *counts)
{
	GHashTable *groups = counts->counts.groups;

	return !groups || g_hash_table_size(groups) == (count_of(counts, "null") > 0);
}

typedef struct {
	const HitCounts *counts;
	size_t left; /* The number of rows that may still be passed on. */
	RecordFn take;
	void *data;
} RowWriter;

static bool emit_row(RowWriter *rows, const char *json, size_t count, GError **error)
{
	g_autoptr(Record) row = record_new();
	const char *by = rows->counts->by;

	if (!rows->left)
		return true;
	rows->left--;
	record_set(row, strcmp(by, "count") ? by : "value", (Json){ json, strlen(json) });
	record_set_int(row, "count", count);
	return rows->take(row, rows->data, error);
}

void series_span(Window window, Time *first, Time *last)
{
	if (window.since != TIME_NONE)
		*first = window.since;
	if (window.until != TIME_END)
		*last = window.until - 1;
	else if (window.to_now)
		*last = MAX(time_now(), *last);
}

static bool each_period(RowWriter *rows, GError **error)
{
	const HitCounts *counts = rows->counts;
	const GArray *met = counts->counts.periods[0];
	Period period = counts->counts.by[0].period;
	Time first = met ? g_array_index(met, Window, 0).since : TIME_END;
	Time last = met ? g_array_index(met, Window, met->len - 1).since : TIME_NONE;

	series_span(counts->window, &first, &last);
	for (Time time = first; time <= last && rows->left;
	     time = time_period_start(time, period, 1)) {
		g_autofree char *key =
			g_strdup_printf("%" PRId64, time_period_start(time, period, 0));
		g_autofree char *json =
			g_strconcat("\"", time_format_period(time, period).text, "\"", NULL);

		if (!emit_row(rows, json, count_of(counts, key), error))
			return false;
	}
	return true;
}

static int commoner_first(const void *a, const void *b)
{
	const CountGroup *left = *(CountGroup *const *)a, *right = *(CountGroup *const *)b;

	return COMPARE(right->count, left->count) ?: strcmp(left->key, right->key);
}

/* Returns the `limit` commonest groups, sorted. It sorts only those that may still be among them.
 */
static GPtrArray *commonest(GHashTable *groups, size_t limit)
{
	GPtrArray *best = g_ptr_array_new();
	const CountGroup *last = NULL;

	EACH_ENTRY(key, group, groups) {
		if ((last && commoner_first(&group, &last) > 0) || strcmp(key, "null") == 0)
			continue;
		g_ptr_array_add(best, group);
		if (best->len / 2 < limit)
			continue;
		g_ptr_array_sort(best, commoner_first);
		g_ptr_array_set_size(best, limit);
		last = best->pdata[limit - 1];
	}
	g_ptr_array_sort(best, commoner_first);
	return best;
}

static bool each_value(RowWriter *rows, GError **error)
{
	if (hit_counts_is_blank(rows->counts) || !rows->left)
		return true;

	g_autoptr(GPtrArray) groups = commonest(rows->counts->counts.groups, rows->left);

	for (size_t i = 0; i < groups->len; i++) {
		const CountGroup *group = groups->pdata[i];

		if (!emit_row(rows, group->key, group->count, error))
			return false;
	}
	return true;
}

bool hit_counts_each(const HitCounts *counts, size_t limit, RecordFn take, void *data,
		     GError **error)
{
	RowWriter rows = { counts, limit, take, data };
	bool ok = counts->counts.by[0].field ? each_value(&rows, error) : each_period(&rows, error);

	if (ok && count_of(counts, "null"))
		return emit_row(&rows, "null", count_of(counts, "null"), error);
	return ok;
}
