/* Collects the paths of records' fields, and words the warning about a path that none has. */
#include "gaoku/core/field_names.h"
#include "gaoku/core/near_names.h"

enum { MAX_PATHS = 2000, MAX_PATH_STEPS = 3, MAX_SAMPLED_ITEMS = 8 };

void field_names_clear(FieldNames *names)
{
	g_clear_pointer(&names->paths, g_hash_table_unref);
}

/* Adds the path of a value, and those of the values inside it. */
static void add_paths(FieldNames *names, const char *path, Json value, int steps)
{
	if (g_hash_table_size(names->paths) >= MAX_PATHS)
		return;
	if (!g_hash_table_contains(names->paths, path))
		g_hash_table_add(names->paths, g_strdup(path));
	if (json_type(value) < JSON_ARRAY || steps == MAX_PATH_STEPS)
		return;

	size_t items = 0;

	for (JsonIter it = json_iter(value); items < MAX_SAMPLED_ITEMS && json_next(&it);) {
		g_autofree char *key = it.object ? json_text(it.key) : NULL;
		g_autofree char *inner = g_strjoin(".", path, key, NULL);

		add_paths(names, inner, it.value, steps + it.object);
		items += !it.object;
	}
}

void field_names_add(FieldNames *names, const Record *record)
{
	if (names->records++ >= MAX_SAMPLED_RECORDS)
		return;
	names->paths = names->paths ?: string_map_new(NULL);
	for (size_t i = 0; i < record_field_count(record); i++)
		add_paths(names, record_name_at(record, i), record_value_at(record, i), 1);
}

static bool take_first(const NearName *name, bool *taken, void *data, G_GNUC_UNUSED GError **error)
{
	const char **nearest = data;

	*nearest = *nearest ?: name->item;
	*taken = true;
	return true;
}

static const char *nearest_path(const FieldNames *names, const char *typed)
{
	g_autoptr(NearNames) near = near_names_new(typed);
	g_autoptr(GList) paths =
		g_list_sort(g_hash_table_get_keys(names->paths), (GCompareFunc)strcmp);
	const char *nearest = NULL;

	for (const GList *path = paths; path; path = path->next)
		if (strcmp(path->data, typed) != 0)
			near_names_add(near, path->data, 0, path->data);
	near_names_offer(near, take_first, &nearest, NULL);
	return nearest;
}

char *field_names_warning(const FieldNames *names, const char *subject, const char *path)
{
	const char *nearest = names->paths ? nearest_path(names, path) : NULL;
	GString *text = g_string_new(NULL);

	g_string_printf(text, "warning: %s has the field \"%s\"", subject, path);
	if (nearest)
		g_string_append_printf(text, "\nhint: did you mean \"%s\"?", nearest);
	return g_string_free(text, false);
}
