#include "gaoku/record.h"
#include "gaoku/config.h"
#include "gaoku/text.h"

#include <cJSON.h>

typedef struct {
	char *name;
	Json value;  /* points into the record's line, or into `owned` */
	char *owned; /* a value that was set */
	char *text;  /* the decoded value, once asked for */
} Field;

struct Record {
	char *line;
	Field *fields;
	size_t count, capacity;
	Origin origin;
};

Record *record_new(void)
{
	return g_atomic_rc_box_new0(Record);
}

Record *record_ref(Record *record)
{
	return g_atomic_rc_box_acquire(record);
}

static void field_clear(Field *field)
{
	g_free(field->name);
	g_free(field->owned);
	g_free(field->text);
}

static void record_clear(void *data)
{
	Record *record = data;

	for (size_t i = 0; i < record->count; i++)
		field_clear(&record->fields[i]);
	g_free(record->fields);
	g_free(record->line);
}

void record_unref(Record *record)
{
	if (record)
		g_atomic_rc_box_release_full(record, record_clear);
}

GPtrArray *record_array_new(void)
{
	return g_ptr_array_new_with_free_func((GDestroyNotify)record_unref);
}

static Field *find(const Record *record, const char *name)
{
	for (size_t i = 0; record && i < record->count; i++)
		if (record->fields[i].name[0] == name[0] && !strcmp(record->fields[i].name, name))
			return &record->fields[i];
	return NULL;
}

/* Takes the name. */
static Field *add(Record *record, char *name)
{
	if (record->count == record->capacity) {
		record->capacity = MAX(8, 2 * record->capacity);
		record->fields = g_renew(Field, record->fields, record->capacity);
	}
	record->fields[record->count] = (Field){ .name = name };
	return &record->fields[record->count++];
}

static bool next_is(const char **cursor, const char *end, char c)
{
	*cursor = json_skip_space(*cursor, end);
	if (*cursor == end || **cursor != c)
		return false;
	++*cursor;
	return true;
}

static bool split_field(Record *record, const char **cursor, const char *end, GError **error)
{
	Json key, value;

	if (!next_is(cursor, end, '"'))
		return fail(error, EX_DATAERR, "expected a name in double quotes");
	--*cursor;
	if (!json_scan(cursor, end, 0, &key, error))
		return false;
	if (!next_is(cursor, end, ':'))
		return fail(error, EX_DATAERR, "expected a colon");
	if (!json_scan(cursor, end, limits.depth - 1, &value, error))
		return false;

	g_autofree char *name = json_text(key);

	if (find(record, name))
		return fail(error, EX_DATAERR, "the field \"%s\" comes twice", name);
	if (record->count == limits.fields)
		return fail(error, EX_DATAERR, "more than %zu fields", limits.fields);
	add(record, g_steal_pointer(&name))->value = value;
	return true;
}

static bool split_fields(Record *record, const char **cursor, const char *end, GError **error)
{
	if (!next_is(cursor, end, '}')) {
		do {
			if (!split_field(record, cursor, end, error))
				return false;
		} while (next_is(cursor, end, ','));
		if (!next_is(cursor, end, '}'))
			return fail(error, EX_DATAERR, "expected a comma or }");
	}
	*cursor = json_skip_space(*cursor, end);
	return *cursor == end || fail(error, EX_DATAERR, "more text follows the closing }");
}

Record *record_from_json(Json object, GError **error)
{
	g_autoptr(Record) record = record_new();

	record->line = g_malloc(object.size + 1);
	memcpy(record->line, object.size ? object.bytes : "", object.size);

	const char *cursor = record->line, *end = cursor + object.size;

	if (!next_is(&cursor, end, '{')) {
		error_set(error, EX_DATAERR, "not a JSON object");
		return NULL;
	}
	if (!split_fields(record, &cursor, end, error)) {
		g_prefix_error(error, "could not read JSON at character %zu: ",
			       text_length(record->line, cursor - record->line) + 1);
		return NULL;
	}
	return g_steal_pointer(&record);
}

static void blame_encoding(const char *bytes, size_t size, GError **error)
{
	g_autoptr(Record) record = record_from_json((Json){ bytes, size }, NULL);

	for (size_t i = 0; record && i < record->count; i++) {
		const Field *field = &record->fields[i];

		if (!text_check(field->value.bytes, field->value.size, NULL)) {
			g_prefix_error(error, "could not read field \"%s\": ", field->name);
			return;
		}
	}
}

Record *record_parse(const char *bytes, size_t size, GError **error)
{
	if (!text_check(bytes, size, error)) {
		blame_encoding(bytes, size, error);
		return NULL;
	}
	if (!memchr(bytes, '\n', size))
		return record_from_json((Json){ bytes, size }, error);

	/* An object laid out over several lines must be written back on one. */
	g_autoptr(Record) spread = record_from_json((Json){ bytes, size }, error);

	for (size_t i = 0; spread && i < spread->count; i++) {
		GString *value = g_string_new(NULL);

		json_append_compact(value, spread->fields[i].value);
		record_take_bytes(spread, spread->fields[i].name, value);
	}
	return g_steal_pointer(&spread);
}

Record *record_copy(const Record *record)
{
	Record *copy = record_new();

	if (!record)
		return copy;

	char *p = copy->line = g_malloc(record_size(record));

	for (size_t i = 0; i < record->count; i++) {
		Json value = record->fields[i].value;

		add(copy, g_strdup(record->fields[i].name))->value = (Json){ p, value.size };
		p = mempcpy(p, value.bytes, value.size);
	}
	copy->origin = record->origin;
	return copy;
}

Origin record_origin(const Record *record)
{
	return record->origin;
}

void record_set_origin(Record *record, Origin origin)
{
	record->origin = origin;
}

size_t record_field_count(const Record *record)
{
	return record ? record->count : 0;
}

const char *record_name_at(const Record *record, size_t index)
{
	return record->fields[index].name;
}

Json record_value_at(const Record *record, size_t index)
{
	return record->fields[index].value;
}

size_t record_size(const Record *record)
{
	size_t size = 2;

	for (size_t i = 0; i < record->count; i++)
		size += strlen(record->fields[i].name) + 4 + record->fields[i].value.size;
	return size;
}

Json record_get(const Record *record, const char *name)
{
	const Field *field = find(record, name);

	return field ? field->value : (Json){ 0 };
}

const char *record_text(const Record *record, const char *name)
{
	Field *field = find(record, name);

	if (!field)
		return NULL;

	JsonType type = json_type(field->value);

	if (!field->text && (type == JSON_STRING || type == JSON_NUMBER))
		field->text = json_text(field->value);
	return field->text;
}

const char *record_text_or_empty(const Record *record, const char *name)
{
	return record_text(record, name) ?: "";
}

bool record_check_text(const Record *record, const char *name, GError **error)
{
	Json value = record_get(record, name);
	JsonType type = json_type(value);

	return type <= JSON_NULL || type == JSON_STRING || type == JSON_NUMBER ||
	       fail(error, EX_DATAERR, "could not read field \"%s\": it is %s, not text", name,
		    json_type_name(value));
}

const char *record_require_text(const Record *record, const char *name, GError **error)
{
	const char *text = record_text(record, name);

	if (text && *text)
		return text;
	if (record_check_text(record, name, error))
		error_set(error, EX_DATAERR, "the field \"%s\" is %s", name,
			  text ? "empty" : "missing");
	return NULL;
}

bool record_is(const Record *record, const char *name, const char *text)
{
	return json_is_text(record_get(record, name), text);
}

/* Takes the bytes, and the text that they decode to, if that is known. */
static void store(Record *record, const char *name, char *bytes, size_t size, char *text)
{
	Field *field = find(record, name) ?: add(record, g_strdup(name));

	g_free(field->owned);
	g_free(field->text);
	*field = (Field){ field->name, { bytes, size }, bytes, text };
}

void record_set(Record *record, const char *name, Json value)
{
	if (value.size)
		store(record, name, g_memdup2(value.bytes, value.size), value.size, NULL);
	else
		record_remove(record, name);
}

void record_take_bytes(Record *record, const char *name, GString *json)
{
	size_t size = json->len;

	store(record, name, g_string_free(json, false), size, NULL);
}

void record_take_text(Record *record, const char *name, char *text)
{
	if (!text) {
		record_remove(record, name);
		return;
	}

	size_t size = strlen(text);
	GString *json = g_string_sized_new(size + size / 16 + 2);

	json_quote(json, text, size);
	size = json->len;
	store(record, name, g_string_free(json, false), size, text);
}

void record_set_text(Record *record, const char *name, const char *text)
{
	record_take_text(record, name, g_strdup(text));
}

void record_set_int(Record *record, const char *name, int64_t number)
{
	GString *json = g_string_new(NULL);

	json_append_int(json, number);
	record_take_bytes(record, name, json);
}

void record_take_json(Record *record, const char *name, cJSON *value)
{
	char *json = cJSON_PrintUnformatted(value);

	record_set(record, name, (Json){ json, json ? strlen(json) : 0 });
	cJSON_free(json);
	cJSON_Delete(value);
}

void record_remove(Record *record, const char *name)
{
	Field *field = find(record, name);

	if (!field)
		return;
	field_clear(field);
	record->count--;
	memmove(field, field + 1, (record->fields + record->count - field) * sizeof(*field));
}

void record_rename(Record *record, const char *from, const char *to)
{
	if (strcmp(from, to) == 0 || !find(record, from))
		return;

	char *name = g_strdup(to);

	record_remove(record, name);

	Field *field = find(record, from);

	g_free(field->name);
	field->name = name;
}

void record_copy_field(Record *record, const Record *from, const char *name)
{
	record_set(record, name, record_get(from, name));
}

bool record_equal(const Record *a, const Record *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++)
		if (!json_equal(a->fields[i].value, record_get(b, a->fields[i].name)))
			return false;
	return true;
}

void record_append(GString *out, const Record *record)
{
	g_string_append_c(out, '{');
	for (size_t i = 0; i < record->count; i++) {
		const Field *field = &record->fields[i];

		if (i)
			g_string_append_c(out, ',');
		json_quote(out, field->name, strlen(field->name));
		g_string_append_c(out, ':');
		g_string_append_len(out, field->value.bytes, field->value.size);
	}
	g_string_append_c(out, '}');
}
