/* Checks JSON syntax (RFC 8259) and finds where values end, without building a tree. */
#include "json_inline.h"

typedef struct {
	const char *p, *end;
	GError **error;
	bool accepts_nan;
} Scanner;

const char *json_skip_space(const char *p, const char *end)
{
	while (p < end && (*p == ' ' || *p == '\n' || *p == '\t' || *p == '\r'))
		p++;
	return p;
}

static bool expected(Scanner *s, const char *what)
{
	if (s->p == s->end)
		return fail(s->error, EX_DATAERR, "the text ends where %s should be", what);
	return fail(s->error, EX_DATAERR, "expected %s", what);
}

static bool accept(Scanner *s, char c)
{
	if (s->p == s->end || *s->p != c)
		return false;
	s->p++;
	return true;
}

static bool accept_token(Scanner *s, char c)
{
	return json_take_mark(&s->p, s->end, c);
}

static bool scan_escape(Scanner *s)
{
	if (accept(s, 'u')) {
		for (int i = 0; i < 4; i++, s->p++)
			if (s->p == s->end || !g_ascii_isxdigit(*s->p))
				return expected(s, "four hex digits after \\u");
		return true;
	}
	if (s->p == s->end || !*s->p || !strchr("\"\\/bfnrt", *s->p))
		return expected(s, "an escape such as \\n or \\\\ after the backslash");
	s->p++;
	return true;
}

/* Scans the rest of a string, after its opening quote. */
static bool scan_string(Scanner *s)
{
	for (;;) {
		s->p = json_skip_plain(s->p, s->end);
		if (accept(s, '"'))
			return true;
		if (s->p == s->end)
			return expected(s, "a closing quote");
		if (!accept(s, '\\'))
			return fail(s->error, EX_DATAERR,
				    "a string holds a raw tab, line break or control character");
		if (!scan_escape(s))
			return false;
	}
}

static bool scan_digits(Scanner *s)
{
	const char *start = s->p;

	while (s->p < s->end && g_ascii_isdigit(*s->p))
		s->p++;
	return s->p > start || expected(s, "a digit");
}

static bool scan_number(Scanner *s)
{
	accept(s, '-');
	if (!accept(s, '0') && !scan_digits(s))
		return false;
	if (accept(s, '.') && !scan_digits(s))
		return false;
	if (!accept(s, 'e') && !accept(s, 'E'))
		return true;
	if (!accept(s, '+'))
		accept(s, '-');
	return scan_digits(s);
}

static bool accept_word(Scanner *s, const char *word)
{
	size_t size = strlen(word);

	if ((size_t)(s->end - s->p) < size || memcmp(s->p, word, size) != 0)
		return false;
	s->p += size;
	return true;
}

/*
 * Returns the end of a string without escapes or of a whole number that starts at `p`. Returns NULL
 * for any other value, and if nothing follows it.
 */
static inline const char *skip_simple_value(const char *p, const char *end)
{
	if (p == end)
		return NULL;
	if (*p == '"') {
		p = json_skip_plain(p + 1, end);
		return end - p > 1 && *p == '"' ? p + 1 : NULL;
	}
	if (*p < '0' || *p > '9')
		return NULL;
	if (*p++ != '0')
		while (p < end && *p >= '0' && *p <= '9')
			p++;
	return p < end ? p : NULL;
}

/*
 * Skips the rest of an object that has only simple values and no white space, as entities have,
 * which is much faster than the general scanner. Consumes nothing of any other object.
 */
static bool accept_simple_object(Scanner *s)
{
	for (const char *p = s->p, *end = s->end; p < end && *p == '"'; p++) {
		if (!(p = skip_simple_value(p, end)) || *p != ':' ||
		    !(p = skip_simple_value(p + 1, end)))
			return false;
		if (*p == '}') {
			s->p = p + 1;
			return true;
		}
		if (*p != ',')
			return false;
	}
	return false;
}

static bool accept_nan(Scanner *s)
{
	return accept_word(s, "NaN") || accept_word(s, "Infinity") || accept_word(s, "-Infinity");
}

static bool scan_value(Scanner *s, size_t depth);

static bool scan_key(Scanner *s)
{
	if (!accept_token(s, '"'))
		return expected(s, "a name in double quotes");
	return scan_string(s) && (accept_token(s, ':') || expected(s, "a colon"));
}

/* Scans the rest of an array or an object, after its opening bracket. */
static bool scan_items(Scanner *s, char close, size_t depth)
{
	if (depth == 0) {
		error_set(s->error, EX_DATAERR, "values are nested too deeply");
		return fail_hint(s->error, "GAOKU_MAX_DEPTH raises the limit");
	}
	if ((close == '}' && accept_simple_object(s)) || accept_token(s, close))
		return true;
	do {
		if ((close == '}' && !scan_key(s)) || !scan_value(s, depth - 1))
			return false;
	} while (accept_token(s, ','));
	return accept(s, close) || expected(s, close == '}' ? "a comma or }" : "a comma or ]");
}

static bool scan_value(Scanner *s, size_t depth)
{
	if (accept_token(s, '"'))
		return scan_string(s);
	if (accept(s, '{'))
		return scan_items(s, '}', depth);
	if (accept(s, '['))
		return scan_items(s, ']', depth);
	if (s->accepts_nan && accept_nan(s))
		return true;
	if (s->p < s->end && (*s->p == '-' || g_ascii_isdigit(*s->p)))
		return scan_number(s);
	return accept_word(s, "true") || accept_word(s, "false") || accept_word(s, "null") ||
	       expected(s, "a value");
}

static inline bool scan(Scanner s, const char **cursor, size_t depth, Json *value)
{
	const char *start = s.p = json_skip_space(s.p, s.end);
	bool ok = scan_value(&s, depth);

	*cursor = s.p;
	*value = (Json){ start, s.p - start };
	return ok;
}

bool json_scan(const char **cursor, const char *end, size_t depth, Json *value, GError **error)
{
	return scan((Scanner){ *cursor, end, error, false }, cursor, depth, value);
}

bool json_scan_with_nan(const char **cursor, const char *end, size_t depth, Json *value)
{
	return scan((Scanner){ *cursor, end, NULL, true }, cursor, depth, value);
}

GString *json_replace_nan(const char *text, size_t size)
{
	g_autoptr(GString) out = g_string_sized_new(size);
	Scanner s = { text, text + size, NULL, true };
	bool has_nan = false;

	while (s.p < s.end) {
		const char *start = s.p;

		if (accept_nan(&s)) {
			g_string_append(out, "null");
			has_nan = true;
			continue;
		}
		if (*s.p++ == '"' && !scan_string(&s))
			return NULL;
		g_string_append_len(out, start, s.p - start);
	}
	return has_nan ? g_steal_pointer(&out) : NULL;
}

JsonIter json_iter(Json container)
{
	JsonType type = json_type(container);

	if (type != JSON_ARRAY && type != JSON_OBJECT)
		return (JsonIter){ 0 };
	return (JsonIter){ .cursor = container.bytes + 1,
			   .end = container.bytes + container.size - 1,
			   .object = type == JSON_OBJECT };
}

/* Consumes a value and the comma or colon after it. Any other character ends the iteration. */
static bool take_item(JsonIter *it, Json *item)
{
	if (it->cursor == it->end || !json_scan(&it->cursor, it->end, SIZE_MAX, item, NULL))
		return false;
	it->cursor = json_skip_space(it->cursor, it->end);
	if (it->cursor < it->end)
		it->cursor = *it->cursor == ',' || *it->cursor == ':' ? it->cursor + 1 : it->end;
	return true;
}

bool json_next(JsonIter *it)
{
	return (!it->object || take_item(it, &it->key)) && take_item(it, &it->value);
}

Json json_descend(Json object, const char *name)
{
	for (JsonIter it = json_iter(object); it.object && take_item(&it, &it.key);) {
		const char *value = json_skip_space(it.cursor, it.end);

		if (json_is_text(it.key, name))
			return (Json){ value, it.end - value };
		if (!take_item(&it, &it.value))
			break;
	}
	return (Json){ 0 };
}
