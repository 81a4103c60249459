/*
 * Lays out a workbook, and writes it with libxlsxwriter. The rows are measured as they arrive and
 * spooled as lines of JSON values with tabs between them. The library's own temporary files are
 * private and unnamed, as the spools are.
 */
#include "gaoku/core/spreadsheet.h"
#include "gaoku/core/column_labels.h"
#include "gaoku/core/lazy_library.h"
#include "gaoku/core/terminal.h"
#include "spreadsheet_cells.h"

#include <errno.h>
#include <xlsxwriter.h>

#define XLSX_CALLS(X)                  \
	X(, workbook_new_opt)          \
	X(, workbook_add_worksheet)    \
	X(, workbook_add_format)       \
	X(, workbook_close)            \
	X(, format_set_bold)           \
	X(, format_set_bg_color)       \
	X(, format_set_align)          \
	X(, format_set_num_format)     \
	X(, worksheet_write_string)    \
	X(, worksheet_write_number)    \
	X(, worksheet_write_boolean)   \
	X(, worksheet_set_column)      \
	X(, worksheet_set_default_row) \
	X(, worksheet_freeze_panes)    \
	X(, worksheet_autofilter)      \
	X(, worksheet_ignore_errors)   \
	X(, lxw_strerror)

LAZY_LIBRARY(xlsx, "libxlsxwriter.so." LXW_SOVERSION, XLSX_CALLS)

enum {
	MAX_SHEET_ROWS = 1 << 20,
	MAX_SHEET_COLUMNS = 1 << 14,
	/* Widths count the digits that fit in a column. */
	MAX_WIDTH_DIGITS = 60,
	PADDING_DIGITS = 3,
	FILTER_BUTTON_DIGITS = 2,
	ROW_HEIGHT_POINTS = 18,
	HEADER_COLOUR = 0xE8EEF5,
	/* The most XML that surrounds a cell's text. */
	MAX_CELL_MARKUP_BYTES = 80,
};

static const char *const number_formats[CELL_TYPE_COUNT] = {
	[CELL_TEXT] = "@",
	[CELL_INTEGER] = "0",
	[CELL_DATE] = "yyyy-mm-dd",
	[CELL_DATE_TIME] = "yyyy-mm-dd hh:mm:ss",
};

typedef struct {
	size_t width;
	size_t continuations; /* The further columns that its longest text needs. */
	bool has_text;
	/* These are set once all rows have arrived. */
	size_t position;
	bool allows_numbers, allows_dates;
} Column;

struct Spreadsheet {
	FILE *rows;
	GArray *columns;
	GString *line, *text, *part;
	size_t cells_in_line;
	uint64_t estimated_bytes;
};

/* The state of the second pass, which writes the spooled rows. */
typedef struct {
	Spreadsheet *workbook;
	GPtrArray *headers; /* The header of each column of a sheet, continuations included. */
	lxw_workbook *book;
	lxw_worksheet *sheet;
	lxw_format *header_format, *formats[CELL_TYPE_COUNT];
	lxw_row_t row;
	lxw_error failure;
} Writer;

bool spreadsheet_check_available(GError **error)
{
	return load_xlsx(error);
}

Spreadsheet *spreadsheet_new(void)
{
	Spreadsheet workbook = { .columns = g_array_new(false, true, sizeof(Column)),
				 .line = g_string_new(NULL),
				 .text = g_string_new(NULL),
				 .part = g_string_new(NULL) };

	return g_memdup2(&workbook, sizeof(workbook));
}

void spreadsheet_free(Spreadsheet *workbook)
{
	g_clear_pointer(&workbook->rows, fclose);
	g_array_unref(workbook->columns);
	g_string_free(workbook->line, true);
	g_string_free(workbook->text, true);
	g_string_free(workbook->part, true);
	g_free(workbook);
}

static Column *column_at(Spreadsheet *workbook, size_t index)
{
	if (index >= workbook->columns->len)
		g_array_set_size(workbook->columns, index + 1);
	return &g_array_index(workbook->columns, Column, index);
}

static const char *text_of(Spreadsheet *workbook, Json value)
{
	json_append_text(g_string_truncate(workbook->text, 0), value);
	return workbook->text->str;
}

static void measure(Spreadsheet *workbook, Column *column, Json value)
{
	const char *text = text_of(workbook, value);
	CellType type = cell_of(value).type;
	size_t continuations = 0;

	column->has_text |= type == CELL_TEXT && *text;
	if (column->width < MAX_WIDTH_DIGITS) {
		size_t width = terminal_width(type == CELL_DATE_TIME ? number_formats[type] : text);

		column->width = MAX(column->width, width);
	}
	while (*(text = cell_take_text(workbook->part, text)))
		continuations++;
	column->continuations = MAX(column->continuations, continuations);
}

void spreadsheet_add_cell(Spreadsheet *workbook, Json value)
{
	GString *line = workbook->line;
	size_t start = line->len;

	if (json_type(value) >= JSON_ARRAY)
		json_append_compact(line, value);
	else if (json_is_set(value))
		g_string_append_len(line, value.bytes, value.size);
	measure(workbook, column_at(workbook, workbook->cells_in_line++),
		(Json){ line->str + start, line->len - start });
	g_string_append_c(line, '\t');
}

bool spreadsheet_end_row(Spreadsheet *workbook, GError **error)
{
	GString *line = g_string_append_c(workbook->line, '\n');

	if (!workbook->rows && !(workbook->rows = spool_new(error)))
		return false;

	bool ok = spool_write(workbook->rows, line->str, line->len, error);

	workbook->estimated_bytes += line->len + workbook->cells_in_line * MAX_CELL_MARKUP_BYTES;
	workbook->cells_in_line = 0;
	g_string_truncate(line, 0);
	return ok;
}

/* Returns true for a field that is text whatever it looks like, such as an id or a title. */
static bool is_always_text(const char *field)
{
	static const char *const names[] = { "id",   "title",	 "subTitle", "content", "word",
					     "text", "question", "answer",   "name",	NULL };
	const char *dot = strrchr(field, '.');

	return g_strv_contains(names, dot ? dot + 1 : field) || g_str_has_suffix(field, "Id") ||
	       g_str_has_suffix(field, "_id") || g_str_has_suffix(field, "ID");
}

/* Places each field's columns, and returns all their headers. */
static GPtrArray *place_columns(Spreadsheet *workbook, const GPtrArray *fields, char **headers,
				Language language)
{
	GPtrArray *all = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < fields->len; i++) {
		Column *column = column_at(workbook, i);
		size_t header_width = terminal_width(headers[i]) + FILTER_BUTTON_DIGITS;

		column->position = all->len;
		column->width = MIN(MAX(column->width, header_width), MAX_WIDTH_DIGITS);
		column->allows_numbers = !is_always_text(fields->pdata[i]);
		/* In a column of other text, a value that looks like a date is most likely text. */
		column->allows_dates =
			column->allows_numbers &&
			(!column->has_text || g_str_has_suffix(fields->pdata[i], "Time"));
		g_ptr_array_add(all, g_strdup(headers[i]));
		for (size_t number = 1; number <= column->continuations; number++)
			g_ptr_array_add(all, continuation_header(headers[i], number, language));
	}
	return all;
}

static void note(Writer *writer, lxw_error result)
{
	writer->failure = writer->failure ?: result;
}

static void add_formats(Writer *writer)
{
	for (size_t type = 0; type < CELL_TYPE_COUNT; type++) {
		lxw_format *format = writer->formats[type] = xlsx.workbook_add_format(writer->book);

		xlsx.format_set_num_format(format, number_formats[type] ?: "General");
		/* A cell shows one line, which should be the first of its text. */
		xlsx.format_set_align(format, LXW_ALIGN_VERTICAL_TOP);
		if (type >= CELL_BOOLEAN)
			xlsx.format_set_align(format, LXW_ALIGN_LEFT);
	}
	writer->header_format = xlsx.workbook_add_format(writer->book);
	xlsx.format_set_bold(writer->header_format);
	xlsx.format_set_bg_color(writer->header_format, HEADER_COLOUR);
	xlsx.format_set_align(writer->header_format, LXW_ALIGN_VERTICAL_CENTER);
}

static bool begin_sheet(Writer *writer, GError **error)
{
	Spreadsheet *workbook = writer->workbook;
	lxw_worksheet *sheet = writer->sheet = xlsx.workbook_add_worksheet(writer->book, NULL);

	if (!sheet)
		return spool_fail(error);
	/* Without a fixed height, a row would grow to show every paragraph of an article. */
	xlsx.worksheet_set_default_row(sheet, ROW_HEIGHT_POINTS, false);
	xlsx.worksheet_freeze_panes(sheet, 1, 0);
	note(writer, xlsx.worksheet_ignore_errors(sheet, LXW_IGNORE_NUMBER_STORED_AS_TEXT,
						  "A1:XFD1048576"));
	for (size_t i = 0; i < workbook->columns->len; i++) {
		const Column *column = column_at(workbook, i);

		note(writer, xlsx.worksheet_set_column(sheet, column->position,
						       column->position + column->continuations,
						       column->width + PADDING_DIGITS, NULL));
	}
	for (size_t i = 0; i < writer->headers->len; i++) {
		cell_take_text(workbook->part, writer->headers->pdata[i]);
		note(writer, xlsx.worksheet_write_string(sheet, 0, i, workbook->part->str,
							 writer->header_format));
	}
	writer->row = 1;
	return true;
}

/* libxlsxwriter does not check its writes to the sheet's temporary file, so this does. */
static bool end_sheet(Writer *writer, GError **error)
{
	FILE *cells = writer->sheet->optimize_tmpfile;

	if (writer->headers->len)
		note(writer, xlsx.worksheet_autofilter(writer->sheet, 0, 0, writer->row - 1,
						       writer->headers->len - 1));
	return (fflush(cells) == 0 && !ferror(cells)) || spool_fail(error);
}

static void write_text(Writer *writer, size_t position, const char *text)
{
	GString *part = writer->workbook->part;

	while (*text) {
		text = cell_take_text(part, text);
		note(writer, xlsx.worksheet_write_string(writer->sheet, writer->row, position++,
							 part->str, writer->formats[CELL_TEXT]));
	}
}

static void write_cell(Writer *writer, const Column *column, Json value)
{
	Cell cell = cell_of(value);
	lxw_format *format = writer->formats[cell.type];
	bool is_allowed = cell.type >= CELL_DATE ? column->allows_dates : column->allows_numbers;

	if (cell.type == CELL_TEXT || !is_allowed)
		write_text(writer, column->position, text_of(writer->workbook, value));
	else if (cell.type == CELL_BOOLEAN)
		note(writer, xlsx.worksheet_write_boolean(writer->sheet, writer->row,
							  column->position, cell.number, format));
	else
		note(writer, xlsx.worksheet_write_number(writer->sheet, writer->row,
							 column->position, cell.number, format));
}

static bool write_row(char *line, G_GNUC_UNUSED size_t size, void *data, GError **error)
{
	Writer *writer = data;
	size_t index = 0;

	if (writer->row == MAX_SHEET_ROWS &&
	    !(end_sheet(writer, error) && begin_sheet(writer, error)))
		return false;
	for (const char *start = line, *end; (end = strchr(start, '\t')); start = end + 1)
		write_cell(writer, column_at(writer->workbook, index++),
			   (Json){ start, end - start });
	writer->row++;
	return true;
}

static bool write_sheets(Writer *writer, GError **error)
{
	FILE *rows = writer->workbook->rows;

	add_formats(writer);
	return begin_sheet(writer, error) &&
	       (!rows || spool_each_line(rows, write_row, writer, error)) &&
	       end_sheet(writer, error);
}

/* Compresses the sheets. Only errno tells of a failed write to the copies that this makes first. */
static bool close_book(Writer *writer, GError **error)
{
	errno = 0;
	note(writer, xlsx.workbook_close(writer->book));
	if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO)
		return spool_fail(error);
	return !writer->failure || fail(error, EX_IOERR, "could not write the workbook: %s",
					xlsx.lxw_strerror(writer->failure));
}

FILE *spreadsheet_finish(Spreadsheet *workbook, const GPtrArray *fields, char **headers,
			 Language language, GError **error)
{
	g_autoptr(GPtrArray) all_headers = place_columns(workbook, fields, headers, language);

	if (all_headers->len > MAX_SHEET_COLUMNS) {
		error_set(error, EX_CANTCREAT, "a sheet holds %d columns, and the records need %u",
			  MAX_SHEET_COLUMNS, all_headers->len);
		return fail_hint_null(error, "choose some with --fields");
	}

	g_autoptr(FILE) file = load_xlsx(error) ? spool_new(error) : NULL;

	if (!file)
		return NULL;

	g_autofree char *path = spool_path(file);
	/* LibreOffice 7.4 cannot open ZIP64, so it is used only where a sheet may need it. */
	lxw_workbook_options options = { .constant_memory = true,
					 .tmpdir = (char *)g_get_tmp_dir(),
					 .use_zip64 = workbook->estimated_bytes > G_MAXINT32 };
	Writer writer = { workbook, all_headers, .book = xlsx.workbook_new_opt(path, &options) };

	if (!writer.book)
		return fail_null(error, EX_OSERR, "could not start a workbook: out of memory");

	bool is_written = write_sheets(&writer, error);
	bool is_closed = close_book(&writer, is_written ? error : NULL);

	return is_written && is_closed ? g_steal_pointer(&file) : NULL;
}
