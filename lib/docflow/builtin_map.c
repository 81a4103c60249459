/*
 * The built-in function map, which replaces a field's values through a lookup table. The table is
 * read once, when the flow's function versions are fixed, and is stored with the flow from then on.
 */
#include "builtin.h"
#include "gaoku/core/config.h"
#include "gaoku/core/rows.h"
#include "gaoku/core/text.h"

/*
 * The lookup table is stored inside the run's record, so it is limited to a quarter of the largest
 * record size (the setting max-record).
 */
enum { RECORD_LIMIT_DIVISOR = 4 };

static const Column columns[] = {
	{ "key", (const char *const[]){ "from", "old", "原值", "旧值", "原名", NULL }, true },
	{ "value", (const char *const[]){ "to", "new", "新值", "新名", NULL }, false },
	{ 0 },
};

typedef struct {
	GString *json;
	GHashTable *seen;
	bool has_values;
} TableBuilder;

static bool add_pair(Record *row, void *data, GError **error)
{
	TableBuilder *builder = data;
	const char *written = record_require_text(row, "key", error);

	if (!written || !record_check_text(row, "value", error))
		return false;

	g_autofree char *key = text_trimmed(written);
	g_autofree char *value = text_trimmed(record_text_or_empty(row, "value"));
	const char *earlier = g_hash_table_lookup(builder->seen, key);

	if (earlier)
		return g_str_equal(earlier, value) ||
		       fail(error, EX_DATAERR, "\"%s\" is mapped to both \"%s\" and \"%s\"", key,
			    earlier, value);
	if (builder->json->len > limits.record / RECORD_LIMIT_DIVISOR)
		return fail(error, EX_DATAERR, "the table is larger than %zu bytes",
			    limits.record / RECORD_LIMIT_DIVISOR);
	json_append_string(json_next_item(builder->json), key);
	json_append_string(g_string_append_c(builder->json, ':'), value);
	builder->has_values |= *value != '\0';
	g_hash_table_insert(builder->seen, g_steal_pointer(&key), g_steal_pointer(&value));
	return true;
}

static GStrv named_columns(const Record *arguments)
{
	g_autoptr(GStrvBuilder) map = g_strv_builder_new();

	for (const Column *column = columns; column->field; column++) {
		const char *name = record_text(arguments, column->field);
		g_autofree char *pair = g_strjoin("=", column->field, name, NULL);

		if (name)
			g_strv_builder_add(map, pair);
	}
	return g_strv_builder_end(map);
}

char *map_read_table(const Flow *flow, const Record *arguments, GError **error)
{
	static const char hint[] =
		"head the table with \"key,value\", or name its columns in those two arguments";
	g_autofree char *path = flow_path(flow, record_text_or_empty(arguments, "table"));
	g_autoptr(InputSource) source =
		source_open(path, record_text(arguments, "encoding"), error);
	g_autoptr(GHashTable) seen = string_map_new(g_free);
	g_autoptr(GString) json = g_string_new("{");
	g_auto(GStrv) map = named_columns(arguments);
	TableBuilder builder = { json, seen, false };
	Sink sink = { .take = add_pair, .data = &builder };

	if (!source || !read_rows(source, &sink, &(RowSchema){ columns, map, .hint = hint }, error))
		return NULL;
	if (builder.has_values)
		return g_strconcat(json->str, "}", NULL);
	error_set(error, EX_DATAERR, "%s: the table has no values", path);
	return fail_hint_null(error, "%s", hint);
}

static bool prepare(BuiltinCall *call, GError **error)
{
	GHashTable *table = call->state = string_map_new(g_free);

	if (!call->table)
		return fail(error, EX_CONFIG, "the table was not read");
	for (JsonIter it = json_iter((Json){ call->table, strlen(call->table) }); json_next(&it);)
		g_hash_table_insert(table, json_text(it.key), json_text(it.value));
	return true;
}

static bool look_up(const char *text, GString *json, const void *data, G_GNUC_UNUSED GError **error)
{
	const BuiltinCall *call = data;
	g_autofree char *key = text_trimmed(text);
	const char *value = g_hash_table_lookup(call->state, key) ?: call_text(call, "default");

	if (value)
		json_append_string(json, value);
	return true;
}

static bool map(const BuiltinCall *call, Record *record, BuiltinOutput *out, GError **error)
{
	return change_texts(record, call->field, call->into, look_up, call, error) &&
	       builtin_emit(out, record);
}

const Builtin map_function = {
	"map",
	"Replace a field's values through a table",
	"{\"field\":null,\"table\":null,\"into\":false,\"default\":false,\"key\":false,"
	"\"value\":false,\"encoding\":false}",
	prepare,
	map,
	(GDestroyNotify)g_hash_table_unref,
};
