/* This file counts records in groups, by period or by the values of fields. */
#include "gaoku/store/counts.h"
#include "gaoku/store/schema.h"

#include <inttypes.h>

void counts_clear(Counts *counts)
{
	g_clear_pointer(&counts->groups, g_hash_table_unref);
	for (size_t i = 0; i < MAX_DIMENSIONS; i++)
		g_clear_pointer(&counts->periods[i], g_array_unref);
}

size_t counts_of(const Counts *counts, const char *key)
{
	const CountGroup *group = counts->groups ? g_hash_table_lookup(counts->groups, key) : NULL;

	return group ? group->count : 0;
}

void counts_add_group(Counts *counts, const char *key, size_t more)
{
	if (!counts->groups)
		counts->groups = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);

	CountGroup *group = g_hash_table_lookup(counts->groups, key);

	if (!group) {
		size_t size = strlen(key) + 1;

		group = g_malloc0(sizeof(CountGroup) + size);
		group->older = g_hash_table_size(counts->groups) ? counts->newest : NULL;
		counts->newest = group;
		g_hash_table_insert(counts->groups, memcpy(group->key, key, size), group);
	}
	group->count += more;
}

static void add_combinations(Counts *counts, GPtrArray *const *values, size_t dimension,
			     GString *key)
{
	size_t size = key->len;

	if (dimension == counts->dimensions) {
		counts_add_group(counts, key->str, 1);
		return;
	}
	for (size_t i = 0; i < values[dimension]->len; i++) {
		g_string_append(g_string_truncate(key, size), dimension ? "," : "");
		add_combinations(counts, values, dimension + 1,
				 g_string_append(key, values[dimension]->pdata[i]));
	}
}

void counts_add_combinations(Counts *counts, GPtrArray *const *values)
{
	g_autoptr(GString) key = g_string_new(NULL);

	add_combinations(counts, values, 0, key);
}

Window counts_period(Counts *counts, size_t dimension, Time time)
{
	if (!counts->periods[dimension])
		counts->periods[dimension] = g_array_new(false, false, sizeof(Window));

	GArray *known = counts->periods[dimension];
	size_t low = 0, high = known->len;

	while (low < high) {
		size_t middle = (low + high) / 2;
		Window window = g_array_index(known, Window, middle);

		if (window_holds(window, time))
			return window;
		if (time < window.since)
			high = middle;
		else
			low = middle + 1;
	}

	Period period = counts->by[dimension].period;
	Window window = { time_period_start(time, period, 0),
			  .until = time_period_start(time, period, 1) };

	g_array_insert_val(known, low, window);
	return window;
}

/* The distinct values of a record in one dimension, as JSON. */
typedef struct {
	const Dimension *by;
	GPtrArray *list;
	GHashTable *seen;
} Values;

/* Adds a value, which is null if its text is empty. */
static void add_value(const Values *values, const char *text, bool is_string)
{
	if (values->by->merges && !(text = g_hash_table_lookup(values->by->merges, text ?: "")))
		return;

	g_autoptr(GString) json = g_string_new(NULL);

	if (text && *text && is_string)
		json_append_string(json, text);
	else
		g_string_append(json, text && *text ? text : "null");
	if (g_hash_table_contains(values->seen, json->str))
		return;
	g_ptr_array_add(values->list, g_strdup(json->str));
	g_hash_table_add(values->seen, values->list->pdata[values->list->len - 1]);
}

static void add_name(const char *term, G_GNUC_UNUSED size_t size, void *values)
{
	add_value(values, term, true);
}

static void add_names(Values *values, const Record *article)
{
	const Lexicon *lexicon = values->by->lexicon;
	g_auto(ArticleNames) names =
		lexicon ? article_names_find(lexicon, article) : article_names_read(article);

	if (lexicon)
		article_names_resolve(&names, lexicon);
	name_terms_for_counts(&names, article, add_name, values);
}

static void add_values(GPtrArray *out, const Schema *schema, const Record *record,
		       const Dimension *by)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	Values values = { by, out, seen };

	if (strcmp(by->field, COUNTED_NAMES) == 0) {
		add_names(&values, record);
		return;
	}

	g_autoptr(GArray) found = schema_values(schema, record, by->field);
	bool is_key = schema_key(schema, by->field) >= 0;

	EACH(Json, value, found) {
		g_autofree char *text = json_text(*value);

		add_value(&values, text, is_key || json_type(*value) == JSON_STRING);
	}
}

void counts_add_record(Counts *counts, const char *collection, const Record *record)
{
	const Schema *schema = schema_of(collection);
	GPtrArray *values[MAX_DIMENSIONS] = { 0 };

	counts->total++;
	if (!counts->dimensions)
		return;
	for (size_t i = 0; i < counts->dimensions; i++) {
		const char *field = counts->by[i].field;
		Time time = field ? TIME_NONE : record_time(record, schema->time);

		values[i] = g_ptr_array_new_with_free_func(g_free);
		if (field)
			add_values(values[i], schema, record, &counts->by[i]);
		if (time != TIME_NONE)
			g_ptr_array_add(
				values[i],
				g_strdup_printf("%" PRId64, counts_period(counts, i, time).since));
		if (!values[i]->len)
			g_ptr_array_add(values[i], g_strdup("null"));
	}
	counts_add_combinations(counts, values);
	for (size_t i = 0; i < counts->dimensions; i++)
		g_ptr_array_unref(values[i]);
}
