/* Converts validated JSON values to C strings and numbers, and writes C values as JSON. */
#include "json_inline.h"

JsonType json_type(Json value)
{
	if (!value.size)
		return JSON_MISSING;
	switch (value.bytes[0]) {
	case '"':
		return JSON_STRING;
	case '[':
		return JSON_ARRAY;
	case '{':
		return JSON_OBJECT;
	case 'n':
		return JSON_NULL;
	case 't':
	case 'f':
		return JSON_BOOL;
	default:
		return JSON_NUMBER;
	}
}

const char *json_type_name(Json value)
{
	static const char *const names[] = { "missing", "null",	  "true or false", "a number",
					     "text",	"a list", "an object" };

	return names[json_type(value)];
}

Json json_member(Json object, const char *name)
{
	for (JsonIter it = json_iter(object); it.object && json_next(&it);)
		if (json_is_text(it.key, name))
			return it.value;
	return (Json){ 0 };
}

static gunichar hex4(const char *p)
{
	gunichar c = 0;

	for (int i = 0; i < 4; i++)
		c = c << 4 | g_ascii_xdigit_value(p[i]);
	return c;
}

/* Decodes the escape whose backslash is at *cursor, and steps over it. */
static gunichar decode_escape(const char **cursor, const char *end)
{
	static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
	const char *p = *cursor;

	if (p[1] != 'u') {
		*cursor += 2;
		return meanings[strchr(letters, p[1]) - letters];
	}

	gunichar c = hex4(p + 2);

	*cursor += 6;
	if ((c & 0xfc00) == 0xd800 && end - p >= 12 && p[6] == '\\' && p[7] == 'u' &&
	    (hex4(p + 8) & 0xfc00) == 0xdc00) {
		*cursor += 6;
		return 0x10000 + ((c & 0x3ff) << 10) + (hex4(p + 8) & 0x3ff);
	}
	return c == 0 || (c & 0xf800) == 0xd800 ? 0xfffd : c;
}

/*
 * Decodes a JSON string to `out`, and returns the end of the text. The text is never longer than
 * what stands between the quotes.
 */
static char *put_decoded(char *out, Json string)
{
	const char *p = string.bytes + 1, *end = string.bytes + string.size - 1, *escape;

	while ((escape = memchr(p, '\\', end - p))) {
		out = mempcpy(out, p, escape - p);
		p = escape;
		while (*p == '\\')
			out += g_unichar_to_utf8(decode_escape(&p, end), out);
	}
	return mempcpy(out, p, end - p);
}

void json_append_text(GString *out, Json value)
{
	size_t used = out->len;

	if (json_type(value) == JSON_STRING) {
		g_string_set_size(out, used + value.size);
		g_string_truncate(out, put_decoded(out->str + used, value) - out->str);
	} else if (json_is_set(value)) {
		json_append_compact(out, value);
	}
}

char *json_text(Json value)
{
	if (!json_is_set(value))
		return NULL;
	if (json_type(value) == JSON_STRING) {
		char *text = g_malloc(value.size);

		*put_decoded(text, value) = '\0';
		return text;
	}

	GString *out = g_string_sized_new(value.size);

	json_append_text(out, value);
	return g_string_free(out, false);
}

bool json_is_text(Json value, const char *text)
{
	if (json_type(value) == JSON_STRING) {
		const char *raw = value.bytes + 1;
		size_t size = value.size - 2, same = 0;

		while (same < size && text[same] && raw[same] == text[same] && raw[same] != '\\')
			same++;
		if (same == size || raw[same] != '\\')
			return same == size && !text[same];
	}

	g_autofree char *decoded = json_text(value);

	return decoded && strcmp(decoded, text) == 0;
}

int64_t json_int(Json value, int64_t fallback)
{
	if (json_type(value) != JSON_NUMBER)
		return fallback;

	bool negative = value.bytes[0] == '-';
	int64_t number = 0;

	for (size_t i = negative; i < value.size; i++)
		if (!g_ascii_isdigit(value.bytes[i]) ||
		    __builtin_mul_overflow(number, 10, &number) ||
		    __builtin_add_overflow(number, value.bytes[i] - '0', &number))
			return fallback;
	return negative ? -number : number;
}

static bool items_equal(Json a, Json b)
{
	JsonIter left = json_iter(a), right = json_iter(b);

	while (json_next(&left)) {
		if (!json_next(&right))
			return false;

		Json other = right.value;

		if (left.object && !json_equal(left.key, right.key)) {
			g_autofree char *name = json_text(left.key);

			other = json_member(b, name);
		}
		if (!json_equal(left.value, other))
			return false;
	}
	return !json_next(&right);
}

static bool strings_equal(Json a, Json b)
{
	g_autofree char *left = json_text(a);

	/*
	 * Decoding replaces different invalid characters with the same U+FFFD, so strings that
	 * contain it are equal only if their raw bytes are.
	 */
	return json_is_text(b, left) && !strstr(left, "\ufffd");
}

bool json_equal(Json a, Json b)
{
	if (a.size == b.size &&
	    (!a.size || a.bytes == b.bytes || memcmp(a.bytes, b.bytes, a.size) == 0))
		return true;

	JsonType type = json_type(a);

	if (type != json_type(b))
		return false;
	if (type == JSON_STRING)
		return strings_equal(a, b);
	return type >= JSON_ARRAY && items_equal(a, b);
}

void json_quote(GString *out, const char *text, size_t size)
{
	static const char specials[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
	const char *end = text + size;

	g_string_append_c(out, '"');
	for (;;) {
		const char *stop = json_skip_plain(text, end);

		g_string_append_len(out, text, stop - text);
		if (stop == end)
			break;

		const char *special = memchr(specials, *stop, sizeof(specials) - 1);

		g_string_append_c(out, '\\');
		if (special)
			g_string_append_c(out, letters[special - specials]);
		else
			g_string_append_printf(out, "u%04x", *stop);
		text = stop + 1;
	}
	g_string_append_c(out, '"');
}

void json_append_string(GString *out, const char *text)
{
	json_quote(out, text, strlen(text));
}

GString *json_next_item(GString *list)
{
	char last = list->str[list->len - 1];

	return last == '[' || last == '{' ? list : g_string_append_c(list, ',');
}

/* The digits are formatted by hand, since printf would dominate the cost of writing offsets. */
void json_append_int(GString *out, int64_t number)
{
	char digits[24], *p = digits + sizeof(digits);
	uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;

	do
		*--p = '0' + rest % 10;
	while (rest /= 10);
	if (number < 0)
		*--p = '-';
	g_string_append_len(out, p, digits + sizeof(digits) - p);
}

void json_append_compact(GString *out, Json value)
{
	if (json_type(value) < JSON_ARRAY) {
		g_string_append_len(out, value.bytes, value.size);
		return;
	}

	g_string_append_c(out, value.bytes[0]);
	for (JsonIter it = json_iter(value); json_next(&it);) {
		json_next_item(out);
		if (it.object) {
			g_string_append_len(out, it.key.bytes, it.key.size);
			g_string_append_c(out, ':');
		}
		json_append_compact(out, it.value);
	}
	g_string_append_c(out, value.bytes[value.size - 1]);
}
