/* Looks for named fields in records, and warns of those that none has. */
#include "gaoku/core/field_check.h"
#include "gaoku/core/near_names.h"

enum { MAX_PATHS = 2000, MAX_PATH_STEPS = 3, MAX_SAMPLED_ITEMS = 8 };

void field_check_clear(FieldCheck *check)
{
	g_clear_pointer(&check->absent, g_ptr_array_unref);
	g_clear_pointer(&check->present, g_hash_table_unref);
}

void field_check_expect(FieldCheck *check, const char *path)
{
	check->absent = check->absent ?: g_ptr_array_new_with_free_func(g_free);
	if (!g_ptr_array_find_with_equal_func(check->absent, path, g_str_equal, NULL))
		g_ptr_array_add(check->absent, g_strdup(path));
}

/* Adds the path of a value, and those of the values inside it. */
static void add_paths(FieldCheck *check, const char *path, Json value, int steps)
{
	if (g_hash_table_size(check->present) >= MAX_PATHS)
		return;
	if (!g_hash_table_contains(check->present, path))
		g_hash_table_add(check->present, g_strdup(path));
	if (json_type(value) < JSON_ARRAY || steps == MAX_PATH_STEPS)
		return;

	size_t items = 0;

	for (JsonIter it = json_iter(value); items < MAX_SAMPLED_ITEMS && json_next(&it);) {
		g_autofree char *key = it.object ? json_text(it.key) : NULL;
		g_autofree char *inner = g_strjoin(".", path, key, NULL);

		add_paths(check, inner, it.value, steps + it.object);
		items += !it.object;
	}
}

void field_check_add(FieldCheck *check, const Record *record)
{
	for (size_t i = check->absent ? check->absent->len : 0; i-- > 0;)
		if (record_has_path(record, check->absent->pdata[i]))
			g_ptr_array_remove_index(check->absent, i);
	if (!check->absent || !check->absent->len || check->records++ >= MAX_SAMPLED_RECORDS)
		return;
	check->present = check->present ?: string_map_new(NULL);
	for (size_t i = 0; i < record_field_count(record); i++)
		add_paths(check, record_name_at(record, i), record_value_at(record, i), 1);
}

static bool take_first(const NearName *name, bool *taken, void *data, G_GNUC_UNUSED GError **error)
{
	const char **nearest = data;

	*nearest = *nearest ?: name->item;
	*taken = true;
	return true;
}

static const char *nearest_path(const FieldCheck *check, const char *typed)
{
	g_autoptr(NearNames) near = near_names_new(typed);
	g_autoptr(GList) paths =
		g_list_sort(g_hash_table_get_keys(check->present), (GCompareFunc)strcmp);
	const char *nearest = NULL;

	for (const GList *path = paths; path; path = path->next)
		if (strcmp(path->data, typed) != 0)
			near_names_add(near, path->data, 0, path->data);
	near_names_offer(near, take_first, &nearest, NULL);
	return nearest;
}

void field_check_warn(const FieldCheck *check, const char *subject,
		      void (*say)(const char *message, void *data), void *data)
{
	for (size_t i = 0; check->records && i < check->absent->len; i++) {
		const char *path = check->absent->pdata[i], *nearest = nearest_path(check, path);
		g_autoptr(GString) text = g_string_new(NULL);

		g_string_printf(text, "warning: %s has the field \"%s\"", subject, path);
		if (nearest)
			g_string_append_printf(text, "\nhint: did you mean \"%s\"?", nearest);
		say(text->str, data);
	}
}
