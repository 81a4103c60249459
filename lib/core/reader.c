/*
 * Reads NDJSON records or plain lines and passes them to callbacks. It also formats rejected input
 * so that it can be loaded again.
 */
#include "gaoku/core/reader.h"
#include "gaoku/core/markup_start.h"
#include "gaoku/core/text.h"
#include "oversized_record.h"

static bool pass_reject(Sink *sink, const Reject *reject, GError **error)
{
	if (!sink->reject)
		return fail(error, EX_DATAERR, "%s:%zu: %s", reject->origin.file,
			    reject->origin.line, reject->cause->message);
	sink->stopped = !sink->reject(reject, sink->reject_data, error);
	return !sink->stopped;
}

bool sink_reject(Sink *sink, const Reject *reject, GError **error)
{
	sink->seen++;
	return pass_reject(sink, reject, error);
}

/* Handles a callback's error: EX_DATAERR rejects the input, and any other error stops reading. */
static bool reject_or_stop(Sink *sink, Reject reject, GError **cause, GError **error)
{
	reject.cause = *cause;
	if (error_is(*cause, EX_DATAERR))
		return pass_reject(sink, &reject, error);
	sink->stopped = true;
	return fail_with(error, cause);
}

bool sink_take(Sink *sink, Record *record, GError **error)
{
	g_autoptr(GError) cause = NULL;

	sink->seen++;
	if (sink->take(record, sink->data, &cause))
		return true;
	return reject_or_stop(sink, (Reject){ .origin = record_origin(record), .record = record },
			      &cause, error);
}

/*
 * Returns the raw, unparsable input that an entry of a rejects file holds in place of a record, or
 * NULL.
 */
static char *saved_bytes(const Record *record, size_t *size)
{
	Json note = record_field_count(record) == 1 ? record_get(record, REJECT_NOTE) : (Json){ 0 };
	g_autofree char *base64 = json_text(json_member(note, "base64"));
	char *raw = json_text(json_member(note, "raw"));

	if (!raw)
		return base64 ? (char *)g_base64_decode(base64, size) : NULL;
	*size = strlen(raw);
	return raw;
}

bool sink_take_json(Sink *sink, Origin origin, const char *bytes, size_t size, GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(Record) record = record_parse(bytes, size, &cause);
	g_autoptr(GString) repaired =
		!record && sink->accepts_nan ? json_replace_nan(bytes, size) : NULL;

	if (repaired)
		record = record_parse(repaired->str, repaired->len, NULL);
	if (!record)
		return sink_reject(sink, &(Reject){ origin, NULL, bytes, size, cause }, error);

	g_autofree char *saved = saved_bytes(record, &size);

	if (saved)
		return sink_take_json(sink, origin, saved, size, error);
	if (!sink->keeps_reject_note)
		record_remove(record, REJECT_NOTE);
	record_set_origin(record, origin);
	return sink_take(sink, record, error);
}

/* Reads the next line that is within the size limit, rejecting any longer lines before it. */
static bool next_line(InputSource *source, Sink *sink, char **line, size_t *size, GError **error)
{
	for (;;) {
		g_autoptr(GError) cause = NULL;

		if (source_line(source, line, size, &cause))
			return true;

		Origin origin = source_origin(source);

		if (!error_is(cause, EX_DATAERR) || origin.line == 0)
			return fail_with(error, &cause);
		if (!sink_reject_oversized(sink, origin, source_skipped_fields(source), cause,
					   error))
			return false;
	}
}

static bool reject_non_object(Sink *sink, Origin origin, const char *line, size_t size,
			      GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (text_check(line, size, &cause)) {
		error_set(&cause, EX_DATAERR, "not a JSON object");
		error_hint(&cause, "ingest makes records of tables, documents and other JSON");
	}
	return sink_reject(sink, &(Reject){ origin, NULL, line, size, cause }, error);
}

static bool require_text(InputSource *source, GError **error)
{
	bool is_binary;

	if (!source_is_binary(source, &is_binary, error))
		return false;
	if (!is_binary)
		return true;
	error_set(error, EX_DATAERR,
		  "could not read \"%s\": it is an Office or zip file, not NDJSON",
		  source_origin(source).file);
	return fail_hint(error, "ingest makes records of .xlsx and .docx files");
}

/* Refuses a feed, XML or a page with one message, unless a stray tag merely precedes records. */
static bool check_not_document(InputSource *source, GError **error)
{
	MarkupStart markup;
	const char *text;
	size_t size;

	if (!markup_check_not_feed(source, error) || !markup_start_peek(source, &markup, error) ||
	    !source_peek(source, 1, &text, &size, error))
		return false;
	return markup.kind == MARKUP_NONE || memmem(text, size, "\n{\"", 3) ||
	       markup_start_refuse(source, &markup, error);
}

bool read_ndjson(InputSource *source, Sink *sink, G_GNUC_UNUSED void *settings, GError **error)
{
	char *line;
	size_t size;

	if (!require_text(source, error) || !check_not_document(source, error))
		return false;
	while (next_line(source, sink, &line, &size, error)) {
		if (!line)
			return true;

		/* Skip a BOM on any line, since concatenated files each start with their own. */
		const char *end = line + size;
		const char *start =
			json_skip_space(line + 3 * g_str_has_prefix(line, "\ufeff"), end);

		if (start < end && !(*start == '{' ? sink_take_json : reject_non_object)(
					   sink, source_origin(source), start, end - start, error))
			return false;
	}
	return false;
}

bool read_lines(InputSource *source, Sink *sink, void *lines, GError **error)
{
	const LineHandler *handler = lines;
	char *line;
	size_t size;

	while (next_line(source, sink, &line, &size, error)) {
		g_autoptr(GError) cause = NULL;
		Origin origin = source_origin(source);

		if (!line)
			return true;
		sink->seen++;
		if (text_check(line, size, &cause) &&
		    handler->take(line, size, origin, handler->data, &cause))
			continue;
		if (!reject_or_stop(sink, (Reject){ origin, NULL, line, size, NULL }, &cause,
				    error))
			return false;
	}
	return false;
}

void reject_append(GString *out, const Reject *reject, const char *program)
{
	const char *message = reject->cause->message;
	g_autoptr(Record) line = record_copy(reject->record);
	g_autoptr(Record) note = record_new();

	record_set_text(note, "program", program);
	record_set_text(note, "file", reject->origin.file);
	record_set_int(note, "line", reject->origin.line);
	record_take_text(note, "cause", g_utf8_make_valid(message, strcspn(message, "\n")));
	if (!reject->record && reject->bytes && text_check(reject->bytes, reject->size, NULL)) {
		record_take_text(note, "raw", g_strndup(reject->bytes, reject->size));
	} else if (!reject->record && reject->bytes) {
		record_take_text(note, "base64",
				 g_base64_encode((const guchar *)reject->bytes, reject->size));
	}
	record_take_bytes(line, REJECT_NOTE, record_json(note));
	record_append(out, line);
	g_string_append_c(out, '\n');
}
