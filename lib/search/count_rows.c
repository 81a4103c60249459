/* Sorts the groups of `search --by`, and passes them on as rows. */
#include "count_key.h"
#include "gaoku/core/compare.h"
#include "gaoku/search/hit_counts.h"

#include <inttypes.h>

typedef struct {
	const HitCounts *counts;
	size_t left; /* The number of rows that may still be passed on. */
	RecordFn take;
	void *data;
} RowWriter;

static bool emit_row(RowWriter *rows, const char *key, size_t count, GError **error)
{
	if (!rows->left)
		return true;

	const Counts *counts = &rows->counts->counts;
	g_autoptr(Record) row = record_new();
	CountKey split = count_key_split(key);

	rows->left--;
	for (size_t i = 0; i < counts->dimensions; i++) {
		const char *name = rows->counts->names[i];
		Json value = split.values[i];

		if (counts->by[i].field || !json_is_set(value))
			record_set(row, strcmp(name, "count") ? name : "value", value);
		else
			record_set_text(
				row, name,
				time_format_period(json_int(value, 0), counts->by[i].period).text);
	}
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
	const Counts *counts = &rows->counts->counts;
	const GArray *met = counts->periods[0];
	Period period = counts->by[0].period;
	Time first = met && met->len ? g_array_index(met, Window, 0).since : TIME_END;
	Time last = met && met->len ? g_array_index(met, Window, met->len - 1).since : TIME_NONE;

	series_span(rows->counts->window, &first, &last);
	if (rows->left > MAX_SERIES_PERIODS && !time_check_series(first, last, period, error))
		return false;
	for (Time time = first; time <= last && rows->left;
	     time = time_period_start(time, period, 1)) {
		g_autofree char *key =
			g_strdup_printf("%" PRId64, time_period_start(time, period, 0));

		if (!emit_row(rows, key, counts_of(counts, key), error))
			return false;
	}
	return true;
}

static int commoner_first(const void *a, const void *b)
{
	const CountGroup *left = *(CountGroup *const *)a, *right = *(CountGroup *const *)b;

	return COMPARE(right->count, left->count) ?: strcmp(left->key, right->key);
}

/* Returns the `limit` commonest groups, sorted. It sorts only those that may be among them. */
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
	if (!rows->counts->counts.groups || !rows->left)
		return true;

	g_autoptr(GPtrArray) groups = commonest(rows->counts->counts.groups, rows->left);

	for (size_t i = 0; i < groups->len; i++) {
		const CountGroup *group = groups->pdata[i];

		if (!emit_row(rows, group->key, group->count, error))
			return false;
	}
	return true;
}

/* A group of several dimensions, with its value and its place in the one that is being sorted. */
typedef struct {
	const CountGroup *group;
	Json value;
	int64_t place;
} Combination;

static int compare_values(const void *a, const void *b)
{
	Json left = ((const Combination *)a)->value, right = ((const Combination *)b)->value;

	return memcmp(left.bytes, right.bytes, MIN(left.size, right.size))
		       ?: COMPARE(left.size, right.size);
}

static int compare_places(const void *a, const void *b)
{
	return COMPARE(((const Combination *)a)->place, ((const Combination *)b)->place)
		       ?: compare_values(a, b);
}

/* Returns the end of the run of combinations that have the same value as the first. */
static Combination *run_end(Combination *first, const Combination *end)
{
	Combination *next = first + 1;

	while (next < end && compare_values(first, next) == 0)
		next++;
	return next;
}

/* Places a run of combinations with one value by its time, or by its total with the largest first.
 */
static void place_run(Combination *run, const Combination *end, bool is_period)
{
	int64_t place = 0;

	for (const Combination *one = run; one < end; one++)
		place -= one->group->count;
	if (!json_is_set(run->value))
		place = INT64_MAX;
	else if (is_period)
		place = json_int(run->value, 0);
	for (Combination *one = run; one < end; one++)
		one->place = place;
}

/* Sorts combinations that agree in the dimensions before this one, and passes them on. */
static bool emit_sorted(RowWriter *rows, Combination *first, Combination *end, size_t dimension,
			GError **error)
{
	const Counts *counts = &rows->counts->counts;

	if (end - first == 1 || dimension == counts->dimensions)
		return emit_row(rows, first->group->key, first->group->count, error);
	for (Combination *one = first; one < end; one++)
		one->value = count_key_split(one->group->key).values[dimension];
	qsort(first, end - first, sizeof(*first), compare_values);
	for (Combination *run = first, *next; run < end; run = next) {
		next = run_end(run, end);
		place_run(run, next, !counts->by[dimension].field);
	}
	qsort(first, end - first, sizeof(*first), compare_places);
	for (Combination *run = first, *next; run < end && rows->left; run = next) {
		next = run_end(run, end);
		if (!emit_sorted(rows, run, next, dimension + 1, error))
			return false;
	}
	return true;
}

static bool each_combination(RowWriter *rows, GError **error)
{
	GHashTable *groups = rows->counts->counts.groups;

	if (!groups)
		return true;

	g_autofree Combination *all = g_new(Combination, g_hash_table_size(groups));
	Combination *end = all;

	EACH_ENTRY(key, group, groups)
		*end++ = (Combination){ .group = group };
	return emit_sorted(rows, all, end, 0, error);
}

bool hit_counts_each(const HitCounts *counts, RecordFn take, void *data, GError **error)
{
	RowWriter rows = { counts, counts->limit, take, data };

	if (counts->counts.dimensions > 1)
		return each_combination(&rows, error);

	size_t without_value = counts_of(&counts->counts, "null");

	return (counts->counts.by[0].field ? each_value : each_period)(&rows, error) &&
	       (!without_value || emit_row(&rows, "null", without_value, error));
}
