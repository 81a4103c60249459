/* Detects an input file's format, runs the matching reader, and renames columns to fields. */
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/markup_start.h"
#include "rows_private.h"

#include <stdlib.h>

typedef struct {
	Sink *sink; /* The caller's callbacks for good records and rejected input. */
	/*
	 * A wrapper around the caller's sink that sees each record before its columns are renamed,
	 * so that a rejected record is saved as it was read.
	 */
	Sink as_read;
	ColumnMatcher *matcher;
	/*
	 * The state of the fast parser for simple lines. Only read_cells() uses it; otherwise it is
	 * NULL.
	 */
	RowFastPath *fast_path;
	const char *file;
	/*
	 * A temporary file of the JSON records that are held back until every column in the user's
	 * mapping has appeared in the input.
	 */
	FILE *deferred;
	bool is_replaying;
	const ExportFormats *exports; /* The further formats to read, or NULL. */
} ColumnRenamer;

static bool take_renamed(Record *record, void *data, GError **error)
{
	const ColumnRenamer *renamer = data;
	g_autoptr(Record) renamed = column_matcher_rename(renamer->matcher, record);

	if (renamer->fast_path)
		return fast_path_take_record(renamer->fast_path, renamed, error);
	return renamer->sink->take(renamed, renamer->sink->data, error);
}

static bool defer_record(ColumnRenamer *renamer, const Record *record, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (!renamer->deferred && !(renamer->deferred = spool_new(error)))
		return false;
	json_append_int(line, record_origin(record).line);
	record_append(line, record);
	g_string_append_c(line, '\n');
	return spool_write(renamer->deferred, line->str, line->len, error);
}

static bool replay_deferred(char *line, size_t size, void *data, GError **error)
{
	ColumnRenamer *renamer = data;
	char *json;
	Origin origin = { renamer->file, strtoul(line, &json, 10) };

	/* Do not count a held-back record twice: it was already counted when it was first read. */
	renamer->as_read.seen--;
	return sink_take_json(&renamer->as_read, origin, json, line + size - json, error);
}

static void prime_fast_path(const Record *record, ColumnRenamer *renamer)
{
	fast_path_reset(renamer->fast_path);
	for (size_t i = 0; i < record_field_count(record); i++)
		fast_path_add_column(renamer->fast_path, renamer->matcher,
				     record_name_at(record, i));
}

/*
 * Renames a JSON record's columns. JSON has no header and any record may lack a column, so records
 * are held back until every column in the user's FIELD=COLUMN mapping has been seen. A mistyped
 * mapping then loads nothing.
 */
static bool take_object(Record *record, void *data, GError **error)
{
	ColumnRenamer *renamer = data;

	column_matcher_choose_in(renamer->matcher, record);
	if (!column_matcher_check_map(renamer->matcher, NULL))
		return defer_record(renamer, record, error);
	if (renamer->deferred) {
		g_autoptr(FILE) deferred = g_steal_pointer(&renamer->deferred);

		renamer->is_replaying = true;
		if (!spool_each_line(deferred, replay_deferred, renamer, error))
			return false;
		renamer->is_replaying = false;
		column_matcher_choose_in(renamer->matcher, record);
	}
	if (!column_matcher_check_key(renamer->matcher, error))
		return false;
	if (renamer->fast_path)
		prime_fast_path(record, renamer);
	return take_renamed(record, renamer, error);
}

static bool take_exported(Record *record, void *data, GError **error)
{
	const ColumnRenamer *renamer = data;
	const ExportFormats *exports = renamer->exports;

	if (!renamer->is_replaying)
		exports->adapt(record, exports->data);
	return take_object(record, data, error);
}

/* Reads JSON, or an XML feed. Neither has a header, so each record's columns are chosen anew. */
static bool read_objects(InputSource *source, ColumnRenamer *renamer, bool is_feed, GError **error)
{
	const ExportFormats *exports = renamer->exports;
	Sink *sink = &renamer->as_read;

	sink->accepts_nan = true;
	sink->take = exports && !is_feed ? take_exported : take_object;

	bool ok = is_feed ? exports->read_feed(source, sink, exports->feed_settings, error)
			  : read_json(source, sink, renamer->fast_path, exports, error);
	g_autoptr(FILE) deferred = renamer->deferred;

	if (ok && deferred && !column_matcher_check_map(renamer->matcher, error))
		return fail_prefix(error, "%s: ", renamer->file);
	return ok;
}

/* Skips leading blank lines and sets *first to the first non-blank byte, or to -1 at the end. */
static bool peek_first(InputSource *source, int *first, GError **error)
{
	const char *text;
	size_t size, blanks = 0;

	while (source_peek(source, blanks + 3, &text, &size, error)) {
		*first = blanks < size ? (unsigned char)text[blanks] : -1;
		if (!g_ascii_isspace(*first) || blanks > limits.record)
			return true;
		blanks++;
		if (*first == '\n') {
			source_skip(source, blanks);
			blanks = 0;
		}
	}
	return false;
}

/*
 * Tests whether the input is a JSON array by its first bytes alone, since its first line may be too
 * long to examine as a table header.
 */
static bool opens_array(InputSource *source)
{
	const char *text;
	size_t size;

	if (!source_peek(source, 256, &text, &size, NULL))
		/*
		 * Ignore a read error here, because the JSON reader will hit the same error and
		 * report it.
		 */
		return true;

	const char *end = text + size,
		   *second = json_skip_space(json_skip_space(text, end) + 1, end);

	return second == end || *second == '{';
}

static bool read_text_rows(InputSource *source, const TableTarget *target, ColumnRenamer *renamer,
			   GError **error)
{
	MarkupStart markup;
	Header header;
	int first;

	if (!peek_first(source, &first, error))
		return false;
	if (first < 0)
		return true;
	if (first == '{' || (first == '[' && opens_array(source)))
		return read_objects(source, renamer, false, error);
	if (!markup_start_peek(source, &markup, error))
		return false;
	if (markup.kind == MARKUP_FEED && renamer->exports)
		return read_objects(source, renamer, true, error);
	if (!header_find(source, target->rows, &header, error))
		return false;
	/* A table may have a title such as <Export> above its header. */
	if (markup.kind != MARKUP_NONE && !header_is_certain(&header) && !target->rows->names)
		return markup_start_refuse(source, &markup, error);
	if (!header.has_key && (header.met_json || first == '['))
		return read_objects(source, renamer, false, error);
	return !header.separator || read_table(source, &header, target, error);
}

/* Reads the workbook if one is given, and otherwise the text. */
static bool read_renamed(InputSource *source, OfficePackage *workbook, Sink *sink,
			 const RowSchema *rows, const CellHandler *cells,
			 const ExportFormats *exports, GError **error)
{
	g_autoptr(ColumnMatcher) matcher = column_matcher_new(rows, error);
	ColumnRenamer renamer = { sink, *sink, matcher,
				  .file = workbook ? office_name(workbook)
						   : source_origin(source).file };
	g_autoptr(RowFastPath) fast_path = cells ? fast_path_new(cells, &renamer.as_read) : NULL;
	TableTarget target = { rows, &renamer.as_read, matcher, fast_path };

	renamer.fast_path = fast_path;
	renamer.exports = exports;
	renamer.as_read.take = take_renamed;
	renamer.as_read.data = &renamer;

	bool ok = matcher && (workbook ? read_sheets(workbook, &target, error)
				       : read_text_rows(source, &target, &renamer, error));

	sink->seen = renamer.as_read.seen;
	sink->stopped = renamer.as_read.stopped;
	return ok;
}

static bool read_any(InputSource *source, Sink *sink, const RowSchema *rows,
		     const CellHandler *cells, const ExportFormats *exports, GError **error)
{
	g_autoptr(OfficePackage) workbook = NULL;

	return office_open_if_binary(source, &workbook, error) &&
	       read_renamed(source, workbook, sink, rows, cells, exports, error);
}

bool read_workbook(OfficePackage *package, Sink *sink, const RowSchema *rows, GError **error)
{
	return read_renamed(NULL, package, sink, rows, NULL, NULL, error);
}

bool read_rows(InputSource *source, Sink *sink, void *rows, GError **error)
{
	return read_any(source, sink, rows, NULL, NULL, error);
}

bool rows_read_with_exports(InputSource *source, Sink *sink, const RowSchema *rows,
			    const ExportFormats *exports, GError **error)
{
	return read_any(source, sink, rows, NULL, exports, error);
}

bool read_cells(InputSource *source, Sink *sink, void *cells, GError **error)
{
	return read_any(source, sink, ((const CellHandler *)cells)->rows, cells, NULL, error);
}
