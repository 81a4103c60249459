/* Parses a JSON object into a record's fields, and validates it in the same pass. */
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "json_inline.h"
#include "record_private.h"

typedef struct {
	size_t depth, fields;
} Bounds;

static bool split_field(Record *record, const char **cursor, const char *end, Bounds bounds,
			GError **error)
{
	Json key, value;

	if (!json_take_mark(cursor, end, '"'))
		return fail(error, EX_DATAERR, "expected a name in double quotes");
	--*cursor;
	if (!json_scan(cursor, end, 0, &key, error))
		return false;
	if (!json_take_mark(cursor, end, ':'))
		return fail(error, EX_DATAERR, "expected a colon");
	if (!json_scan(cursor, end, bounds.depth - 1, &value, error))
		return false;

	/* A name without escapes stays in the line, where a NUL replaces its closing quote. */
	bool has_escapes = memchr(key.bytes, '\\', key.size);
	g_autofree char *decoded = has_escapes ? json_text(key) : NULL;
	char *name = decoded ?: (char *)key.bytes + 1;

	((char *)key.bytes)[key.size - 1] = '\0';
	if (field_find(record, name))
		return fail(error, EX_DATAERR, "the field \"%s\" comes twice", name);
	if (record->count == bounds.fields)
		return fail(error, EX_DATAERR, "more than %zu fields", bounds.fields);
	field_add(record, g_steal_pointer(&decoded) ?: name, has_escapes)->value = value;
	return true;
}

static bool split_fields(Record *record, const char **cursor, const char *end, Bounds bounds,
			 GError **error)
{
	if (!json_take_mark(cursor, end, '}')) {
		do {
			if (!split_field(record, cursor, end, bounds, error))
				return false;
		} while (json_take_mark(cursor, end, ','));
		if (!json_take_mark(cursor, end, '}'))
			return fail(error, EX_DATAERR, "expected a comma or }");
	}
	*cursor = json_skip_space(*cursor, end);
	return *cursor == end || fail(error, EX_DATAERR, "more text follows the closing }");
}

static Record *parse_object(Json object, Bounds bounds, GError **error)
{
	g_autoptr(Record) record = record_new();

	record->line = g_atomic_rc_box_alloc(object.size + 1);
	memcpy(record->line, object.size ? object.bytes : "", object.size);
	record->line[object.size] = '\0';

	const char *cursor = record->line, *end = cursor + object.size;

	if (!json_take_mark(&cursor, end, '{'))
		return fail_null(error, EX_DATAERR, "not a JSON object");
	if (!split_fields(record, &cursor, end, bounds, error))
		return fail_prefix_null(error, "could not read JSON at character %zu: ",
					text_length(record->line, cursor - record->line) + 1);
	return g_steal_pointer(&record);
}

Record *record_from_json(Json object, GError **error)
{
	Bounds bounds = { limits.depth + MAX_WRAPPING_LEVELS, limits.fields + MAX_ADDED_FIELDS };

	return parse_object(object, bounds, error);
}

Json record_closing_space(const Record *record)
{
	const Field *last = record->count ? &record->fields[record->count - 1] : NULL;

	if (!last || last->owns_value)
		return (Json){ 0 };

	const char *space = last->value.bytes + last->value.size;

	return (Json){ space, strspn(space, " \t") };
}

static void name_invalid_field(const char *bytes, size_t size, GError **error)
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
	Bounds bounds = { limits.depth, limits.fields };

	if (!text_check(bytes, size, error)) {
		name_invalid_field(bytes, size, error);
		return NULL;
	}
	if (!memchr(bytes, '\n', size))
		return parse_object((Json){ bytes, size }, bounds, error);

	/*
	 * Remove the white space from the values of a multi-line JSON object, since a record is
	 * written on one line.
	 */
	g_autoptr(Record) record = parse_object((Json){ bytes, size }, bounds, error);

	for (size_t i = 0; record && i < record->count; i++) {
		GString *value = g_string_new(NULL);

		json_append_compact(value, record->fields[i].value);
		record_take_bytes(record, record->fields[i].name, value);
	}
	return g_steal_pointer(&record);
}
