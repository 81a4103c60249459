/*
 * Looks up values in a record by a dotted path. A field whose own name has dots takes precedence.
 */
#include "gaoku/core/record.h"

/* Adds the values at the path `steps` below `value`. Returns true if the path crossed a list. */
static bool collect(Json value, char **steps, GArray *found)
{
	if (!*steps) {
		if (value.size)
			g_array_append_val(found, value);
		return false;
	}
	if (json_type(value) != JSON_ARRAY)
		return collect(json_member(value, *steps), steps + 1, found);
	for (JsonIter it = json_iter(value); json_next(&it);)
		collect(it.value, steps, found);
	return true;
}

static bool walk(const Record *record, const char *path, GArray *found)
{
	Json value = record_get(record, path);

	if (value.size || !strchr(path, '.'))
		return collect(value, (char *[]){ NULL }, found);

	g_auto(GStrv) steps = g_strsplit(path, ".", -1);

	return collect(record_get(record, steps[0]), steps + 1, found);
}

GArray *record_values(const Record *record, const char *path)
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(Json));
	GArray *values = g_array_new(false, false, sizeof(Json));

	walk(record, path, found);
	for (size_t i = 0; i < found->len; i++) {
		Json value = g_array_index(found, Json, i);

		if (json_type(value) == JSON_ARRAY)
			for (JsonIter it = json_iter(value); json_next(&it);)
				g_array_append_val(values, it.value);
		else if (json_is_set(value))
			g_array_append_val(values, value);
	}
	return values;
}

bool record_has_path(const Record *record, const char *path)
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(Json));

	walk(record, path, found);
	return found->len;
}

bool record_append_path(GString *out, const Record *record, const char *path)
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(Json));
	bool list = walk(record, path, found);

	if (list)
		g_string_append_c(out, '[');
	for (size_t i = 0; i < found->len; i++) {
		Json value = g_array_index(found, Json, i);

		if (i)
			g_string_append_c(out, ',');
		g_string_append_len(out, value.bytes, value.size);
	}
	if (list)
		g_string_append_c(out, ']');
	return list || found->len;
}
