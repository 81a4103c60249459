/*
 * A Model is a SQLite store beside a plain table of the records that it should hold. These
 * functions make random changes to both, and put random queries to both.
 */
#pragma once

#include "gaoku/core/compare.h"
#include "gaoku/store/backend.h"
#include "gaoku/store/tombstones.h"

enum { FIRST_DAY = 19700, DAYS = 90, DAY_MS = 86400000 };

typedef struct {
	Store *store;
	GHashTable *records; /* Each record under its id. */
	GRand *random;
	unsigned ids; /* The number of ids that have been used. */
	Analyzer *analyzer;
} Model;

static inline Model model_new(const char *path, uint32_t seed)
{
	return (Model){ g_memdup2(&(Store){ .backend = sqlite_backend_new(path) }, sizeof(Store)),
			g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)record_unref),
			g_rand_new_with_seed(seed), .analyzer = analyzer_new(NULL) };
}

static inline void model_clear(Model *model)
{
	store_free(model->store);
	g_hash_table_unref(model->records);
	g_rand_free(model->random);
	analyzer_free(model->analyzer);
}

static inline unsigned below(Model *model, unsigned limit)
{
	return g_rand_int_range(model->random, 0, limit);
}

#define ONE_OF(model, ...)                                    \
	({                                                    \
		const char *choices[] = { __VA_ARGS__ };      \
		choices[below(model, G_N_ELEMENTS(choices))]; \
	})

static inline char *random_text(Model *model, unsigned pieces)
{
	GString *text = g_string_new(NULL);

	while (pieces--)
		g_string_append(text, ONE_OF(model, "大桥", "大", "桥", "通车", "北京", "北京",
					     "人", "人人", "國", "国", "𠮷", "，", "“", "\n", " ",
					     "-", "AI", "a", "3", "Ⅳ"));
	return g_string_free(text, false);
}

static inline Time random_time(Model *model)
{
	return (Time)(FIRST_DAY + below(model, DAYS)) * DAY_MS;
}

static inline void set_json(Record *record, const char *field, const char *json)
{
	if (json)
		record_set(record, field, (Json){ json, strlen(json) });
	else
		record_remove(record, field);
}

static inline void change_texts(Model *model, Record *record)
{
	bool is_long = below(model, 300) == 0;

	record_take_text(record, "title", random_text(model, below(model, 5)));
	record_take_text(record, "content", random_text(model, is_long ? 3000 : below(model, 12)));
	set_json(record, "subTitle", ONE_OF(model, NULL, NULL, "\"大桥\"", "\"\\u5317\\u4eac\""));
	set_json(record, "mediaText", ONE_OF(model, NULL, NULL, "[{\"text\":\"通车人\"}]"));
	/* The other records have no words, or stale ones. */
	if (below(model, 4))
		analyzer_write_words(model->analyzer, record);
}

static inline void change_values(Model *model, Record *record)
{
	record_remove(record, "publishTime");
	if (below(model, 10))
		record_set_time(record, "publishTime", random_time(model));
	set_json(record, "status", ONE_OF(model, NULL, "\"ENABLE\"", "\"DISABLE\""));
	set_json(record, "source",
		 ONE_OF(model, NULL, "\"晚报\"", "\"日报\"", "\"\"", "7", "[\"晚报\",\"日报\"]"));
	set_json(record, "entities",
		 ONE_OF(model, NULL, "[]", "[{\"text\":\"北京\",\"type\":\"POSITION\"}]",
			"[{\"text\":\"北京\",\"type\":\"ORG\"},{\"text\":\"林\",\"type\":"
			"\"PERSON\"},"
			"{\"text\":\"林\",\"type\":\"PERSON\"}]"));
	set_json(record, "own", ONE_OF(model, NULL, "\"晚报\""));
}

static inline bool change_record(Record **record, size_t index, void *data,
				 G_GNUC_UNUSED GError **error)
{
	Model *model = ((void **)data)[0];
	const char *id = ((char **)((void **)data)[1])[index];
	bool is_new = !*record;
	unsigned kind = below(model, 5);

	if (!is_new && kind == 0) {
		g_clear_pointer(record, record_unref);
		g_hash_table_remove(model->records, id);
		return true;
	}
	if (is_new)
		record_set_text(*record = record_new(), "id", id);
	if (is_new || kind <= 2)
		change_texts(model, *record);
	if (is_new || kind >= 2)
		change_values(model, *record);
	g_hash_table_replace(model->records, g_strdup(id), record_copy(*record));
	return true;
}

/* Adds records, and changes or erases others, in one batch. Recent ids are chosen more often. */
static inline bool model_write(Model *model, unsigned added, unsigned changed, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);

	for (unsigned i = 0; model->ids && i < changed; i++) {
		unsigned age = below(model, below(model, 2) ? model->ids : MIN(model->ids, 20));

		g_ptr_array_add(ids, g_strdup_printf("%u", model->ids - 1 - age));
	}
	while (added--)
		g_ptr_array_add(ids, g_strdup_printf("%u", model->ids++));
	return store_edit(model->store,
			  &(Edits){ ARTICLES, (const char **)ids->pdata, ids->len, change_record,
				    (void *[]){ model, ids->pdata }, .verbatim = true },
			  error);
}

static inline Query *random_text_query(Model *model)
{
	g_autofree char *text = random_text(model, 1 + below(model, 3));
	const char *field = ONE_OF(model, NULL, NULL, NULL, "title", "content", MEDIA_TEXT);
	bool is_literal = below(model, 5) == 0;
	bool is_whole = g_strcmp0(field, MEDIA_TEXT) != 0 && below(model, 4) == 0;

	return query_text_as(field, text, is_literal, is_whole ? model->analyzer : NULL);
}

static inline const char *random_field(Model *model)
{
	return ONE_OF(model, "source", "source", "status", "entities.text", "_entities.ORG", "own");
}

static inline Query *random_query(Model *model, int depth)
{
	unsigned kind = below(model, depth ? 8 : 4);
	Time since = random_time(model);

	if (kind < 2)
		return random_text_query(model);
	if (kind == 2)
		return query_time(since, since + (Time)below(model, DAYS) * DAY_MS);
	if (kind == 3) {
		const char *field = random_field(model);

		return query_equals(field, ONE_OF(model, "晚报", "北京", "ENABLE", "7", ""));
	}
	if (kind == 4)
		return query_not(random_query(model, depth - 1));

	Query *parent = kind == 5 ? query_all_of() : query_some_of(below(model, 3));

	for (unsigned children = below(model, 4); children > 0; children--)
		query_add(parent, random_query(model, depth - 1));
	return parent;
}

static inline int in_order(const void *a, const void *b, void *order)
{
	const Record *first = *(Record *const *)a, *second = *(Record *const *)b;
	int by_time =
		COMPARE(record_time(first, "publishTime"), record_time(second, "publishTime"));

	if (by_time && *(Order *)order <= ORDER_OLDEST)
		return *(Order *)order == ORDER_OLDEST ? by_time : -by_time;
	return strcmp(record_text(first, "id"), record_text(second, "id"));
}

static inline bool are_same_records(const GPtrArray *hits, const GPtrArray *expected, size_t limit)
{
	if (hits->len != MIN(expected->len, limit ?: SIZE_MAX))
		return false;
	for (size_t i = 0; i < hits->len; i++)
		if (!record_equal(hits->pdata[i], expected->pdata[i]))
			return false;
	return true;
}

/*
 * The store must give the matches in a random order and up to a random limit. In an order that only
 * the store knows, the limit must give the first of the hits without a limit.
 */
static inline bool selects_alike(Model *model, const Query *query, GPtrArray *matches)
{
	Selection all = { ARTICLES, query, .order = below(model, ORDER_ANY + 1) }, first = all;

	first.limit = 1 + below(model, 30);

	g_autoptr(GPtrArray) hits = store_select(model->store, &all, NULL);
	g_autoptr(GPtrArray) first_hits = store_select(model->store, &first, NULL);

	if (!hits || !first_hits || !are_same_records(first_hits, hits, first.limit))
		return false;
	if (all.order > ORDER_ID)
		g_ptr_array_sort_with_data(hits, in_order, &all.order);
	g_ptr_array_sort_with_data(matches, in_order, &all.order);
	return are_same_records(hits, matches, 0);
}

static inline bool are_same_groups(GHashTable *groups, GHashTable *expected)
{
	g_autoptr(GList) list = groups ? g_hash_table_get_values(groups) : NULL;

	if (g_list_length(list) != (expected ? g_hash_table_size(expected) : 0))
		return false;
	for (const GList *item = list; item; item = item->next) {
		const CountGroup *group = item->data;
		const CountGroup *other = g_hash_table_lookup(expected, group->key);

		if (!other || other->count != group->count)
			return false;
	}
	return true;
}

static inline bool counts_alike(Model *model, const Query *query, const GPtrArray *matches)
{
	g_auto(Counts) counts = { .dimensions = below(model, 3) };

	for (size_t i = 0; i < counts.dimensions; i++)
		counts.by[i] = below(model, 3) ? (Dimension){ .field = random_field(model) }
					       : (Dimension){ .period = PERIOD_WEEK };

	g_auto(Counts) expected = counts;

	for (size_t i = 0; i < matches->len; i++)
		counts_add_record(&expected, ARTICLES, matches->pdata[i]);
	return store_count_by(model->store, ARTICLES, query, &counts, NULL) &&
	       counts.total == expected.total && are_same_groups(counts.groups, expected.groups);
}

/* Returns whether the store answers a random query as a scan of the model does. */
static inline bool model_agrees(Model *model)
{
	g_autoptr(Query) query = random_query(model, 2);
	g_autoptr(GPtrArray) matches = g_ptr_array_new();
	g_autoptr(GList) records = g_hash_table_get_values(model->records);

	for (const GList *item = records; item; item = item->next)
		if (query_matches(query, schema_of(ARTICLES), item->data))
			g_ptr_array_add(matches, item->data);

	bool has_same_hits = selects_alike(model, query, matches);

	return counts_alike(model, query, matches) && has_same_hits;
}

static inline void count_problem(G_GNUC_UNUSED const char *collection, G_GNUC_UNUSED const char *id,
				 G_GNUC_UNUSED const char *problem, void *count)
{
	++*(size_t *)count;
}

/* Runs the part of `store check` that compares the indexes with the records. */
static inline bool model_is_sound(Model *model)
{
	Backend *backend = model->store->backend;
	size_t problems = 0;

	g_assert_true(backend->check(backend, count_problem, &problems, NULL));
	return !problems;
}
