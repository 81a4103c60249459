/* Gets, sets and writes the fields of a record. record_parse.c parses records. */
#include "record_private.h"

Record *record_new(void)
{
	return g_atomic_rc_box_new0(Record);
}

Record *record_ref(Record *record)
{
	return g_atomic_rc_box_acquire(record);
}

static void field_clear_value(Field *field)
{
	if (field->owns_value)
		g_free((void *)field->value.bytes);
	if (field->text)
		g_free(field->text);
}

static void field_clear(Field *field)
{
	if (field->owns_name)
		g_free(field->name);
	field_clear_value(field);
}

void record_update_index(Record *record)
{
	if (record->count < MIN_INDEXED_FIELDS)
		return;
	record->index = record->index ?: g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = g_hash_table_size(record->index); i < record->count; i++)
		g_hash_table_insert(record->index, record->fields[i].name, GSIZE_TO_POINTER(i + 1));
}

static void drop_index(Record *record)
{
	g_clear_pointer(&record->index, g_hash_table_unref);
}

static void record_clear(void *data)
{
	Record *record = data;

	drop_index(record);
	for (size_t i = 0; i < record->count; i++)
		field_clear(&record->fields[i]);
	g_free(record->fields);
	if (record->line)
		g_atomic_rc_box_release(record->line);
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

/* Returns true if a record still uses enough of its line for a copy to keep all of it alive. */
static bool is_line_worth_sharing(const Record *record)
{
	size_t used = 0;

	for (size_t i = 0; i < record->count; i++)
		used += record->fields[i].owns_value ? 0 : record->fields[i].value.size;
	return record->line && used >= g_atomic_rc_box_get_size(record->line) / 4;
}

/* Moves the names and values of a new copy's fields into a line of its own. */
static void pack_fields(Record *copy)
{
	char *p = copy->line = g_atomic_rc_box_alloc(record_size(copy));

	for (Field *field = copy->fields; field < copy->fields + copy->count; field++) {
		char *name = p, *value = stpcpy(name, field->name) + 1;

		p = mempcpy(value, field->value.bytes, field->value.size);
		*field = (Field){ name, { value, p - value }, .prefix = field->prefix };
	}
}

Record *record_copy(const Record *record)
{
	Record *copy = record_new();

	if (!record)
		return copy;
	copy->origin = record->origin;
	copy->count = copy->capacity = record->count;
	copy->fields = g_memdup2(record->fields, record->count * sizeof(Field));
	if (!is_line_worth_sharing(record)) {
		pack_fields(copy);
		record_update_index(copy);
		return copy;
	}
	copy->line = g_atomic_rc_box_acquire(record->line);
	for (Field *field = copy->fields; field < copy->fields + copy->count; field++) {
		if (field->owns_name)
			field->name = g_strdup(field->name);
		if (field->owns_value)
			field->value.bytes = g_memdup2(field->value.bytes, field->value.size);
		field->text = NULL;
	}
	record_update_index(copy);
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
	const Field *field = field_find(record, name);

	return field ? field->value : (Json){ 0 };
}

const char *record_text(const Record *record, const char *name)
{
	Field *field = field_find(record, name);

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

/* Sets a field, taking ownership of its JSON bytes and of its decoded text, which may be NULL. */
static void store(Record *record, const char *name, char *bytes, size_t size, char *text)
{
	Field *field = field_find(record, name) ?: field_add(record, g_strdup(name), true);

	field_clear_value(field);
	field->value = (Json){ bytes, size };
	field->owns_value = true;
	field->text = text;
}

static bool has_bytes(const Record *record, const char *name, Json value)
{
	Json old = record_get(record, name);

	return old.size == value.size &&
	       (old.bytes == value.bytes || memcmp(old.bytes, value.bytes, value.size) == 0);
}

void record_set(Record *record, const char *name, Json value)
{
	if (!value.size)
		record_remove(record, name);
	else if (!has_bytes(record, name, value))
		store(record, name, g_memdup2(value.bytes, value.size), value.size, NULL);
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
	Json old = record_get(record, name);
	bool is_plain_string = old.bytes && *old.bytes == '"' && !memchr(old.bytes, '\\', old.size);

	if (!text || !is_plain_string || !json_is_text(old, text))
		record_take_text(record, name, g_strdup(text));
}

void record_set_int(Record *record, const char *name, int64_t number)
{
	GString *json = g_string_new(NULL);

	json_append_int(json, number);
	record_take_bytes(record, name, json);
}

void record_set_texts(Record *record, const char *name, const char *const *texts, size_t count)
{
	GString *list = g_string_new("[");

	for (size_t i = 0; i < count; i++)
		json_append_string(json_next_item(list), texts[i]);
	record_take_bytes(record, name, g_string_append_c(list, ']'));
}

void record_set_records(Record *record, const char *name, const GPtrArray *records)
{
	GString *list = g_string_new("[");

	for (size_t i = 0; i < records->len; i++)
		record_append(json_next_item(list), records->pdata[i]);
	record_take_bytes(record, name, g_string_append_c(list, ']'));
}

void record_remove(Record *record, const char *name)
{
	Field *field = field_find(record, name);

	if (!field)
		return;
	drop_index(record);
	field_clear(field);
	record->count--;
	memmove(field, field + 1, (record->fields + record->count - field) * sizeof(*field));
}

void record_rename(Record *record, const char *from, const char *to)
{
	if (strcmp(from, to) == 0 || !field_find(record, from))
		return;

	char *name = g_strdup(to);

	record_remove(record, name);

	Field *field = field_find(record, from);

	drop_index(record);
	if (field->owns_name)
		g_free(field->name);
	field->name = name;
	field->prefix = name_prefix(name);
	field->owns_name = true;
}

void record_copy_field(Record *record, const Record *from, const char *name)
{
	record_set(record, name, record_get(from, name));
}

void record_copy_fields(Record *record, const Record *from)
{
	for (size_t i = 0; i < record_field_count(from); i++)
		record_set(record, from->fields[i].name, from->fields[i].value);
}

bool record_field_equal(const Record *a, const Record *b, const char *name)
{
	return json_equal(record_get(a, name), record_get(b, name));
}

bool record_equal(const Record *a, const Record *b)
{
	if (a->count != b->count)
		return false;
	for (size_t i = 0; i < a->count; i++) {
		const Field *field = &a->fields[i], *other = &b->fields[i];

		if (!json_equal(field->value, field->name == other->name
						      ? other->value
						      : record_get(b, field->name)))
			return false;
	}
	return true;
}

void record_append(GString *out, const Record *record)
{
	g_string_append_c(out, '{');
	for (size_t i = 0; i < record->count; i++) {
		const Field *field = &record->fields[i];

		if (i)
			g_string_append_c(out, ',');
		json_append_string(out, field->name);
		g_string_append_c(out, ':');
		g_string_append_len(out, field->value.bytes, field->value.size);
	}
	g_string_append_c(out, '}');
}

bool record_is_true(const Record *record, const char *name)
{
	Json value = record_get(record, name);

	return value.bytes && *value.bytes == 't';
}

void record_set_bool(Record *record, const char *name, bool value)
{
	record_set(record, name, value ? JSON("true") : JSON("false"));
}

Record *record_member(const Record *record, const char *name)
{
	Json value = record_get(record, name);

	return json_type(value) == JSON_OBJECT ? record_from_json(value, NULL) : NULL;
}

GString *record_json(const Record *record)
{
	GString *json = g_string_new(NULL);

	record_append(json, record);
	return json;
}

bool record_collect(Record *record, void *array, G_GNUC_UNUSED GError **error)
{
	g_ptr_array_add(array, record_ref(record));
	return true;
}

void record_add_int(Record *record, const char *name, int64_t more)
{
	record_set_int(record, name, json_int(record_get(record, name), 0) + more);
}
