/*
 * Reads a workbook's sheets as tables. Each sheet has its own header, which is found as in a CSV
 * file. A sheet that holds no table of the wanted kind is skipped with a warning, and so is a
 * hidden one, which often holds drafts or the choices of a drop-down list.
 */
#include "gaoku/core/config.h"
#include "office/workbook.h"

/* In a list of one column, a known name further down than this is an item and not a header. */
enum { MAX_LIST_HEADER_ROWS = 5 };

typedef struct {
	Row row;
	size_t number;
} NumberedRow;

typedef struct {
	const TableTarget *target;
	const Sheet *sheet;
	bool is_only_sheet;
	char *const *names; /* The names of the columns if the sheet has no header, or NULL. */
	/* The first rows are held until the header is known, whose offset is its index here. */
	GArray *first_rows;
	Header header;
	ColumnMatcher *trial; /* A matcher that remembers the columns of no other sheet. */
	TableReader *table;   /* This is NULL until the header has been accepted. */
	GError *refusal;      /* Why the sheet is skipped, or NULL. */
	size_t width;	      /* The most cells in any of the first rows. */
} SheetReader;

static void numbered_row_clear(void *data)
{
	row_clear(&((NumberedRow *)data)->row);
}

static void sheet_reader_clear(SheetReader *reader)
{
	g_array_unref(reader->first_rows);
	g_clear_pointer(&reader->trial, column_matcher_free);
	g_clear_pointer(&reader->table, table_reader_free);
	g_clear_error(&reader->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SheetReader, sheet_reader_clear)

static bool check_header(SheetReader *reader, const Row *row, GError **error)
{
	const RowSchema *rows = reader->target->rows;
	bool is_list = rows->list_column && reader->width == 1;
	Header header = { 0 };

	if (row->count > limits.fields)
		return fail(error, EX_DATAERR, "the header has more than the limit of %zu cells",
			    limits.fields);
	if (is_list && reader->header.offset >= MAX_LIST_HEADER_ROWS)
		return fail(error, EX_DATAERR, "it is a list with no header");
	header_score(row, reader->trial, &header);
	if (!column_matcher_check_map(reader->trial, error) ||
	    !column_matcher_check_key(reader->trial, error))
		return false;
	/* A sheet that explains the others is often headed "field" and "description". */
	return reader->is_only_sheet || header.known > 1 ||
	       !column_matcher_uses_fallback(reader->trial) ||
	       fail(error, EX_DATAERR, "its only known column is a summary or description");
}

static bool take_row(SheetReader *reader, const Row *row, size_t number, GError **error)
{
	return table_take_sheet_row(reader->table, row, (Origin){ reader->sheet->name, number },
				    error);
}

/* Chooses the header and reads the rows below it, or returns false with a refusal or an error. */
static bool begin_table(SheetReader *reader, GError **error)
{
	const NumberedRow *rows = (const NumberedRow *)reader->first_rows->data;
	Row given = row_of_names(reader->names);
	const Row *header = reader->names ? &given : &rows[reader->header.offset].row;

	if (!reader->names && !check_header(reader, header, &reader->refusal))
		return false;
	reader->table = table_reader_new(reader->target);
	if (!table_choose_columns(reader->table, header, error))
		return false;
	for (size_t i = reader->names ? 0 : reader->header.offset + 1; i < reader->first_rows->len;
	     i++)
		if (!take_row(reader, &rows[i].row, rows[i].number, error))
			return false;
	return true;
}

static bool add_row(Row *row, size_t number, void *data, GError **error)
{
	SheetReader *reader = data;

	if (reader->table)
		return take_row(reader, row, number, error);

	Header tried = { .offset = reader->first_rows->len, .separator = '\t' };

	header_score(row, reader->trial, &tried);
	if (header_is_likelier(&tried, &reader->header))
		reader->header = tried;
	reader->width = MAX(reader->width, row->count);
	g_array_append_vals(reader->first_rows, &(NumberedRow){ *row, number }, 1);
	*row = (Row){ 0 };

	bool has_seen_enough = reader->names || header_is_certain(&reader->header) ||
			       reader->first_rows->len == MAX_HEADER_SEARCH_LINES;

	return !has_seen_enough || begin_table(reader, error);
}

static void warn_of_cells(const Sheet *sheet, CellTally cells, const char *what, const char *hint)
{
	if (cells.count)
		g_message("warning: %s:%zu: %s (%zu in this sheet)\nhint: %s", sheet->name,
			  cells.first_row, what, cells.count, hint);
}

static void warn_of_flaws(const Sheet *sheet, const SheetFlaws *flaws)
{
	warn_of_cells(sheet, flaws->errors, "a cell with an error such as #N/A was read as empty",
		      "mend its formula");
	warn_of_cells(sheet, flaws->uncomputed, "a formula with no result was read as empty",
		      "open the workbook in a spreadsheet program, and save it again");
	warn_of_cells(sheet, flaws->rounded, "a long number may have lost its last digits",
		      "if it is an id, export it again with the column formatted as text");
}

typedef struct {
	const TableTarget *target;
	Workbook *workbook;
	size_t tables;	     /* How many sheets were read. */
	GPtrArray *refusals; /* A GError for each sheet that holds something else. */
	bool are_lists;	     /* True if no such sheet has more than one column. */
} WorkbookReader;

static bool read_sheet(WorkbookReader *book, const Sheet *sheet, char *const *names, GError **error)
{
	g_auto(SheetReader) reader = {
		.target = book->target,
		.sheet = sheet,
		.is_only_sheet = workbook_sheets(book->workbook)->len == 1,
		.names = names,
		.first_rows = g_array_new(false, false, sizeof(NumberedRow)),
		.trial = column_matcher_new(book->target->rows, error),
	};
	g_autoptr(GError) cause = NULL;
	SheetFlaws flaws = { 0 };

	g_array_set_clear_func(reader.first_rows, numbered_row_clear);
	if (!reader.trial ||
	    !workbook_read_sheet(book->workbook, sheet, add_row, &reader, &flaws, error))
		return false;
	if (reader.first_rows->len && !reader.table && !reader.refusal &&
	    !begin_table(&reader, &cause) && cause)
		return fail_with(error, &cause);
	if (reader.refusal) {
		g_prefix_error(&reader.refusal, "%s: ", sheet->name);
		g_ptr_array_add(book->refusals, g_steal_pointer(&reader.refusal));
		book->are_lists &= reader.width == 1;
		return true;
	}
	book->tables += reader.table != NULL;
	warn_of_flaws(sheet, &flaws);
	return true;
}

static bool read_visible_sheets(WorkbookReader *book, char *const *names, GError **error)
{
	g_ptr_array_set_size(book->refusals, 0);
	EACH(const Sheet, sheet, workbook_sheets(book->workbook))
		if (!sheet->is_hidden && !read_sheet(book, sheet, names, error))
			return false;
	return true;
}

/* Warns of the sheets that were skipped. If none was read, the first refusal is the error. */
static bool report_skipped(const WorkbookReader *book, GError **error)
{
	bool has_failed = !book->tables && book->refusals->len;

	EACH(const Sheet, sheet, workbook_sheets(book->workbook))
		if (sheet->is_hidden)
			g_message("warning: skipped the sheet %s: it is hidden", sheet->name);
	for (size_t i = has_failed; i < book->refusals->len; i++) {
		const char *cause = ((const GError *)book->refusals->pdata[i])->message;

		g_message("warning: skipped the sheet %.*s", (int)strcspn(cause, "\n"), cause);
	}
	if (has_failed)
		g_propagate_error(error, g_error_copy(book->refusals->pdata[0]));
	return !has_failed;
}

bool read_sheets(OfficePackage *package, const TableTarget *target, GError **error)
{
	if (!office_require(package, OFFICE_WORKBOOK, error))
		return false;

	g_autoptr(Workbook) workbook = workbook_open(package, error);
	g_autoptr(GPtrArray) refusals =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
	WorkbookReader book = { target, workbook, .refusals = refusals, .are_lists = true };
	char *list_names[] = { (char *)target->rows->list_column, NULL };

	if (!workbook || !read_visible_sheets(&book, target->rows->names, error))
		return false;

	bool holds_only_lists = *list_names && !book.tables && book.are_lists;

	return (!holds_only_lists || read_visible_sheets(&book, list_names, error)) &&
	       report_skipped(&book, error);
}
