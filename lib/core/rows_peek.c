/* Looks ahead in the input by lines, or by table rows that libcsv parses. */
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"
#include "oversized_record.h"
#include "rows_private.h"

#include <csv.h>

/* Input text never has carriage returns, so using CR as the quote character disables quoting. */
enum { NO_QUOTE = '\r' };

bool line_peek(InputSource *source, size_t offset, Line *line, GError **error)
{
	const char *text, *stop;
	size_t size = offset, searched;

	do {
		searched = size;
		if (!source_peek(source, searched + 1, &text, &size, error))
			return false;
		stop = memchr(text + searched, '\n', size - searched);
	} while (!stop && size > searched && size - offset <= limits.record + 3);

	size_t end = stop ? (size_t)(stop - text) : size;

	/* Skip a BOM on any line, since concatenated files each start with their own. */
	if (end - offset >= 3 && memcmp(text + offset, "\ufeff", 3) == 0)
		offset += 3;
	*line = (Line){ offset < size ? text + offset : NULL, end - offset, end + (stop != NULL) };
	return true;
}

bool line_reject_long(InputSource *source, Sink *sink, const Record *known, GError **error)
{
	g_autoptr(GError) cause = NULL;
	char *text;
	size_t size;

	if (source_line(source, &text, &size, &cause))
		return true;
	if (!error_is(cause, EX_DATAERR))
		return fail_with(error, &cause);
	return sink_reject_oversized(sink, source_origin(source),
				     known ?: source_skipped_fields(source), cause, error);
}

typedef struct {
	struct csv_parser parser;
	GPtrArray *cells;
	Row *row;
	bool ended;
} RowSplitter;

/*
 * Adds a cell to a table row. Beyond the limit on the number of fields, only one non-empty cell is
 * kept, to show that the row has too many.
 */
static void add_cell(void *bytes, size_t size, void *data)
{
	RowSplitter *splitter = data;

	if (splitter->cells->len >= limits.fields + (size > 0))
		return;

	char *cell = g_string_free(g_string_new_len(bytes, size), false);

	for (char *p = cell; (p = memchr(p, '\0', cell + size - p));) {
		*p = ' ';
		splitter->row->had_nul = true;
	}
	g_ptr_array_add(splitter->cells, cell);
	if (size)
		splitter->row->filled = splitter->cells->len;
}

static void end_row(G_GNUC_UNUSED int ending, void *splitter)
{
	((RowSplitter *)splitter)->ended = true;
}

static size_t parse(RowSplitter *splitter, const char *text, size_t size, unsigned char options)
{
	csv_set_opts(&splitter->parser, options | CSV_REPALL_NL);
	return csv_parse(&splitter->parser, text, size, add_cell, end_row, splitter);
}

/*
 * Feeds a line to libcsv in strict mode, so that a stray quote cannot join many rows into one cell.
 * A quote inside an unquoted cell, as in 5" disk, is accepted as text.
 */
static bool feed(RowSplitter *splitter, Line line)
{
	size_t done = 0;

	while ((done += parse(splitter, line.text + done, line.size - done, CSV_STRICT)) <
	       line.size) {
		if (splitter->parser.quoted || !parse(splitter, line.text + done++, 1, 0))
			return false;
	}
	return parse(splitter, "\n", 1, CSV_STRICT);
}

static bool split(RowSplitter *splitter, InputSource *source, size_t offset, GError **error)
{
	Row *row = splitter->row;
	Line line;

	for (row->next = offset; !splitter->ended && !row->is_broken; row->next = line.next) {
		if (!line_peek(source, row->next, &line, error))
			return false;
		row->is_broken = !line.text || row->next - offset + line.size > limits.record ||
				 !feed(splitter, line);
	}
	return true;
}

bool row_peek(InputSource *source, size_t offset, char separator, bool quoting, Row *row,
	      GError **error)
{
	RowSplitter splitter = { .cells = g_ptr_array_new(), .row = row };

	row_clear(row);
	csv_init(&splitter.parser, 0);
	csv_set_delim(&splitter.parser, separator);
	csv_set_quote(&splitter.parser, quoting ? '"' : NO_QUOTE);
	csv_set_blk_size(&splitter.parser, 16 << 10);

	bool ok = split(&splitter, source, offset, error);

	csv_free(&splitter.parser);
	row->count = splitter.cells->len;
	g_ptr_array_add(splitter.cells, NULL);
	row->cells = (GStrv)g_ptr_array_free(splitter.cells, false);
	return ok;
}

void row_clear(Row *row)
{
	g_strfreev(row->cells);
	*row = (Row){ 0 };
}

GStrv row_names(const Row *row)
{
	GStrv names = g_new0(char *, row->count + 1);

	for (size_t i = 0; i < row->count; i++) {
		g_autofree char *valid = g_utf8_make_valid(row->cells[i], -1);

		names[i] = text_trimmed(valid);
	}
	return names;
}

Row row_of_names(char *const *names)
{
	size_t count = names ? g_strv_length((GStrv)names) : 0;

	return (Row){ (GStrv)names, .count = count, .filled = count };
}
