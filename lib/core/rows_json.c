/*
 * Splits JSON input into records, whether they are one a line, spread over lines, or in arrays.
 * With ExportFormats, it also streams the records that are inside wrapper objects.
 *
 * Only one record is held at a time. A malformed record does not lose the records after it, as long
 * as the layout shows where the next record begins.
 */
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "input_source_private.h"
#include "oversized_record.h"
#include "rows_private.h"

enum { PEEK_BYTES = 4096, MAX_KEYWORD_BYTES = sizeof("-Infinity"), MAX_GAP_BYTES = 16 << 20 };

typedef struct {
	InputSource *source;
	Sink *sink;
	RowFastPath *fast_path;
	const ExportFormats *exports;
	bool in_array;
	size_t wrappers; /* The number of wrapper objects that are open. */
	size_t indent;	 /* The indentation of the line of JSON input that is being read. */
	bool in_indent;	 /* True while only blanks have been read on the current line. */
} JsonReader;

static void follow_indent(JsonReader *reader, char c)
{
	if (c == '\n') {
		reader->indent = 0;
		reader->in_indent = true;
	} else if (c == ' ' || c == '\t') {
		reader->indent += reader->in_indent;
	} else {
		reader->in_indent = false;
	}
}

/* Skips to the start of the next record, and sets *next to its first byte, or to -1 at the end. */
static bool skip_gap(JsonReader *reader, int *next, GError **error)
{
	const char *text;
	size_t size;

	for (size_t gap = 0; source_peek(reader->source, 1, &text, &size, error); gap++) {
		if (gap > MAX_GAP_BYTES)
			return fail(
				error, EX_IOERR,
				"%s: a gap between records is longer than the limit of %d bytes",
				source_origin(reader->source).file, MAX_GAP_BYTES);
		*next = size ? (unsigned char)*text : -1;
		if (*next == 0xef && !source_peek(reader->source, 3, &text, &size, error))
			return false;

		bool is_bom = size >= 3 && memcmp(text, "\ufeff", 3) == 0;
		bool is_comma = *next == ',' && (reader->in_array || reader->wrappers);

		if (!is_bom && !g_ascii_isspace(*next) && !is_comma)
			return true;
		follow_indent(reader, *next);
		source_skip(reader->source, is_bom ? 3 : 1);
	}
	return false;
}

static void skip_token(JsonReader *reader, size_t size)
{
	reader->in_indent = false;
	source_skip(reader->source, size);
}

static bool take_record(JsonReader *reader, const char *text, size_t size, GError **error)
{
	skip_token(reader, size);
	return sink_take_json(reader->sink, source_origin(reader->source), text, size, error);
}

/*
 * Peeks at the next JSON value. The result has size 0 if the value is malformed or too large.
 * `start`, which may be NULL, is set to the value, or else to all the text that was read for it.
 */
static bool peek_value(JsonReader *reader, Json *value, Json *start, GError **error)
{
	const char *text, *cursor;
	size_t size;

	for (size_t want = 1; source_peek(reader->source, want, &text, &size, error);
	     want = 2 * size) {
		cursor = text;

		bool is_valid = json_scan_with_nan(&cursor, text + size, limits.depth, value);
		bool may_be_incomplete = size >= want && size <= limits.record &&
					 text + size - cursor < (is_valid ? 1 : MAX_KEYWORD_BYTES);

		if (!is_valid || value->size > limits.record)
			value->size = 0;
		if (start)
			*start = value->size ? *value : (Json){ text, size };
		if (!may_be_incomplete)
			return true;
	}
	return false;
}

/* The state of a scan that looks for the end of a malformed JSON value. */
typedef struct {
	size_t indent, depth, size;
	bool in_string, escaped, ended;
} MalformedJsonScan;

/*
 * Returns true if the byte is still part of the malformed value. The value ends where its brackets
 * close, or where a line that is indented no deeper opens an object.
 */
static bool is_part_of_value(MalformedJsonScan *scan, const JsonReader *reader, char c)
{
	if (scan->size && c == '{' && reader->in_indent && reader->indent <= scan->indent)
		return false;
	if (scan->in_string) {
		scan->in_string = scan->escaped || c != '"';
		scan->escaped = !scan->escaped && c == '\\';
	} else if (c == '"') {
		scan->in_string = true;
	} else if (c == '{' || c == '[') {
		scan->depth++;
	} else if (scan->depth && (c == '}' || c == ']')) {
		scan->ended = --scan->depth == 0;
	} else if (!scan->depth && (c == ',' || c == ']')) {
		return false;
	}
	return true;
}

/* Consumes a malformed value, and keeps as much of its text as the record limit allows. */
static bool skip_malformed(JsonReader *reader, Origin origin, GString *kept, GError **error)
{
	MalformedJsonScan scan = { .indent = reader->indent };
	const char *text;
	size_t size, used;

	do {
		if (scan.size / MAX_TEXT_RECORD_LIMITS > limits.record) {
			fail_too_long("record", error);
			return fail_prefix_as(error, EX_IOERR, "%s:%zu: ", origin.file,
					      origin.line);
		}
		if (!source_peek(reader->source, 1, &text, &size, error))
			return false;
		for (used = 0;
		     used < size && !scan.ended && is_part_of_value(&scan, reader, text[used]);
		     used++) {
			follow_indent(reader, text[used]);
			scan.size++;
		}
		if (kept->len <= limits.record)
			g_string_append_len(kept, text, used);
		source_skip(reader->source, used);
	} while (size && used == size && !scan.ended);
	return true;
}

static bool take_malformed(JsonReader *reader, GError **error)
{
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GError) cause = NULL;

	source_skip(reader->source, 0);

	Origin origin = source_origin(reader->source);

	if (!skip_malformed(reader, origin, text, error))
		return false;
	if (text->len <= limits.record)
		return sink_take_json(reader->sink, origin, text->str, text->len, error);

	g_autoptr(ShortFields) fields = short_fields_new();

	short_fields_scan(fields, text->str, text->len);
	fail_too_long("record", &cause);
	return sink_reject_oversized(reader->sink, origin, short_fields_record(fields), cause,
				     error);
}

static bool is_wrapper(const JsonReader *reader, Json start)
{
	return reader->exports && reader->wrappers < limits.depth &&
	       reader->exports->is_wrapper(start, reader->exports->data);
}

static bool take_wrapper(JsonReader *reader, Json start, GError **error);

static bool take_value(JsonReader *reader, GError **error)
{
	Json value, start;

	if (!peek_value(reader, &value, &start, error))
		return false;
	if (is_wrapper(reader, start))
		return take_wrapper(reader, start, error);
	return value.size ? take_record(reader, value.bytes, value.size, error)
			  : take_malformed(reader, error);
}

static bool fail_cut_short(const JsonReader *reader, bool is_array, GError **error)
{
	return fail(error, EX_DATAERR, "%s: the %s is cut short: it has no closing %c",
		    source_origin(reader->source).file, is_array ? "array" : "object",
		    is_array ? ']' : '}');
}

static bool take_wrapped_list(JsonReader *reader, GError **error)
{
	int next;

	skip_token(reader, 1);
	while (skip_gap(reader, &next, error)) {
		if (next < 0)
			return fail_cut_short(reader, true, error);
		if (next == ']') {
			skip_token(reader, 1);
			return true;
		}
		if (!take_value(reader, error))
			return false;
	}
	return false;
}

/* Reads the value of a wrapper's member, or skips it if it holds no records. */
static bool take_member_value(JsonReader *reader, Json key, GError **error)
{
	Json value, start;
	int first;

	if (!skip_gap(reader, &first, error) || !peek_value(reader, &value, &start, error))
		return false;
	if (first < 0)
		return true;
	if (reader->exports->holds_records(key, start, reader->exports->data))
		return first == '[' ? take_wrapped_list(reader, error) : take_value(reader, error);
	if (!value.size)
		return take_malformed(reader, error);
	skip_token(reader, value.size);
	return true;
}

/* Reads one member of a wrapper. Sets *is_member to false if the text has no name and colon. */
static bool take_member(JsonReader *reader, bool *is_member, GError **error)
{
	Json key;
	int next;

	if (!peek_value(reader, &key, NULL, error))
		return false;
	*is_member = json_type(key) == JSON_STRING;
	if (!*is_member)
		return true;

	g_autofree char *name = g_memdup2(key.bytes, key.size);

	skip_token(reader, key.size);
	if (!skip_gap(reader, &next, error))
		return false;
	*is_member = next == ':';
	if (!*is_member)
		return true;
	skip_token(reader, 1);
	return take_member_value(reader, (Json){ name, key.size }, error);
}

static bool take_members(JsonReader *reader, GError **error)
{
	g_autoptr(GError) cause = NULL;
	int next;

	for (bool is_member = true; is_member;) {
		if (!skip_gap(reader, &next, error))
			return false;
		if (next < 0)
			return fail_cut_short(reader, false, error);
		if (next == '}') {
			skip_token(reader, 1);
			return true;
		}
		if (!take_member(reader, &is_member, error))
			return false;
	}
	/* What follows a broken wrapper is read as records, since it may be the next line's. */
	error_set(&cause, EX_DATAERR, "could not read JSON: expected a name and a colon, or }");
	return sink_reject(reader->sink, &(Reject){ source_origin(reader->source), .cause = cause },
			   error);
}

static bool take_wrapper(JsonReader *reader, Json start, GError **error)
{
	const ExportFormats *exports = reader->exports;

	if (reader->wrappers++ == 0)
		exports->enter(start, exports->data);
	skip_token(reader, 1);

	bool ok = take_members(reader, error);

	if (--reader->wrappers == 0)
		exports->enter((Json){ 0 }, exports->data);
	return ok;
}

static char last_non_space(Line line)
{
	while (line.size > 1 && g_ascii_isspace(line.text[line.size - 1]))
		line.size--;
	return line.text[line.size - 1];
}

/* Reads a line outside an array as a record, or as the start of an object that spans lines. */
static bool take_line(JsonReader *reader, GError **error)
{
	Json value, start;
	Line line;

	if (!line_peek(reader->source, 0, &line, error))
		return false;
	start = (Json){ line.text, line.size };
	if (is_wrapper(reader, start))
		return take_wrapper(reader, start, error);
	if (line.size > limits.record)
		return line_reject_long(reader->source, reader->sink, NULL, error);
	if (text_is_fence(line.text, line.size)) {
		source_skip(reader->source, line.size);
		return true;
	}
	if (reader->fast_path && fast_path_split_object(reader->fast_path, line)) {
		follow_indent(reader, '\n');
		return fast_path_take(reader->fast_path, reader->source, line.next, error);
	}
	if (line.text[0] != '{' || last_non_space(line) == '}')
		return take_record(reader, line.text, line.size, error);
	if (json_skip_space(line.text + 1, line.text + line.size) == line.text + line.size)
		return take_value(reader, error);
	if (!peek_value(reader, &value, &start, error))
		return false;
	if (is_wrapper(reader, start))
		return take_wrapper(reader, start, error);
	return take_record(reader, value.bytes, MAX(value.size, line.size), error);
}

/*
 * Starts reading the records of a JSON array at its "[". A line such as [1,2] or [INFO] is instead
 * treated as one bad record.
 */
static bool take_bracket(JsonReader *reader, GError **error)
{
	const char *text;
	size_t size;

	if (!source_peek(reader->source, PEEK_BYTES, &text, &size, error))
		return false;

	const char *end = memchr(text, '\n', size) ?: text + size;
	const char *first = json_skip_space(text + 1, end);

	if (first < end && *first != ']' && !memchr(first, '{', end - first))
		return take_line(reader, error);
	reader->in_array = true;
	skip_token(reader, 1);
	return true;
}

static bool take_next(JsonReader *reader, int first, GError **error)
{
	if (!reader->in_array)
		return first == '[' ? take_bracket(reader, error) : take_line(reader, error);
	if (first != ']')
		return take_value(reader, error);
	reader->in_array = false;
	source_skip(reader->source, 1);
	return true;
}

bool read_json(InputSource *source, Sink *sink, RowFastPath *fast_path,
	       const ExportFormats *exports, GError **error)
{
	JsonReader reader = { source, sink, fast_path, exports, .in_indent = true };
	int next;

	while (skip_gap(&reader, &next, error)) {
		if (next < 0 && reader.in_array)
			return fail_cut_short(&reader, true, error);
		if (next < 0)
			return true;
		if (!take_next(&reader, next, error))
			return false;
	}
	return false;
}
