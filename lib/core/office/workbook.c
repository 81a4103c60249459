/*
 * Reads the sheets of an .xlsx workbook as rows of text, one row at a time. Most of the text is in
 * one table of shared strings, to which cells refer by number. That table is kept in a temporary
 * file, with eight bytes in memory for each string. A sheet's declared size is never used.
 */
#include "workbook.h"
#include "cell_text.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"

#include <stdlib.h>
#include <unistd.h>

enum {
	MAX_SHEETS = 4096,
	MAX_SHARED_STRINGS = 1 << 24,
	MAX_NUMBER_FORMATS = 1 << 16,
	/*
	 * A workbook's XML, and the text of its cells, may each be as large as this many records
	 * plus this many times the file. Real XML is 5 to 30 times the file.
	 */
	MAX_XML_RECORDS = 4,
	MAX_XML_RATIO = 100,
	MAX_TEXT_RECORDS = 16,
	MAX_TEXT_RATIO = 1000,
	/* Each cell up to a row's last value counts as this much text, even if it is empty. */
	CELL_COST_BYTES = 32,
	READ_AHEAD_BYTES = 64 << 10,
};

struct Workbook {
	OfficePackage *package;
	GHashTable *parts;
	GArray *sheets;
	bool uses_1904;
	GHashTable *custom_formats; /* Maps a format's id, as text, to its NumberFormat. */
	GArray *formats;	    /* The NumberFormat of each cell style. */
	FILE *strings;
	size_t strings_position; /* The offset in `strings` of its next buffered read. */
	char strings_buffer[READ_AHEAD_BYTES];
	GArray *string_offsets; /* Where each shared string starts, and where the last one ends. */
	GString *text;		/* The text of the string or cell that is being parsed. */
	size_t text_bytes;	/* The text of all the cells that have been read. */
};

/* Phonetic runs hold a pronunciation, and the other two hold additions for newer programs. */
static const char *const ignored_elements[] = { "rPh", "extLst", "Fallback", NULL };

static size_t number_attribute(const char **attributes, const char *name)
{
	return strtoul(office_attribute(attributes, name), NULL, 10);
}

static bool fail_too_many(const Workbook *workbook, const char *things, int limit, GError **error)
{
	return office_fail(workbook->package, error, "it has more than the limit of %d %s", limit,
			   things);
}

static bool add_sheet(Workbook *workbook, const char **attributes, GError **error)
{
	const char *part = g_hash_table_lookup(workbook->parts, office_attribute(attributes, "id"));
	const char *state = office_attribute(attributes, "state");
	const char *tab = office_attribute(attributes, "name");
	g_autofree char *name = g_strdup_printf("%s[%s]", office_name(workbook->package), tab);

	if (workbook->sheets->len == MAX_SHEETS)
		return fail_too_many(workbook, "sheets", MAX_SHEETS, error);

	Sheet sheet = { g_intern_string(name), part ?: "a sheet",
			*state && !g_str_equal(state, "visible") };

	g_array_append_val(workbook->sheets, sheet);
	return true;
}

static bool open_in_workbook(void *data, const char *name, const char **attributes, GError **error)
{
	Workbook *workbook = data;

	if (g_str_equal(name, "workbookPr")) {
		const char *flag = office_attribute(attributes, "date1904");

		workbook->uses_1904 = g_str_equal(flag, "1") || g_str_equal(flag, "true");
	}
	return !g_str_equal(name, "sheet") || add_sheet(workbook, attributes, error);
}

static bool open_in_styles(void *data, const char *name, const char **attributes, GError **error)
{
	Workbook *workbook = data;
	const char *id = office_attribute(attributes, "numFmtId");

	if (g_str_equal(name, "numFmt")) {
		NumberFormat format =
			number_format_parse(office_attribute(attributes, "formatCode"));

		g_hash_table_insert(workbook->custom_formats, g_strdup(id),
				    g_memdup2(&format, sizeof(format)));
	} else if (g_str_equal(name, "xf")) {
		NumberFormat builtin = number_format_builtin(strtoul(id, NULL, 10));

		g_array_append_vals(workbook->formats,
				    g_hash_table_lookup(workbook->custom_formats, id) ?: &builtin,
				    1);
	}
	return MAX(workbook->formats->len, g_hash_table_size(workbook->custom_formats)) <=
		       MAX_NUMBER_FORMATS ||
	       fail_too_many(workbook, "cell styles", MAX_NUMBER_FORMATS, error);
}

static bool open_in_strings(void *data, const char *name, G_GNUC_UNUSED const char **attributes,
			    GError **error)
{
	Workbook *workbook = data;

	if (!g_str_equal(name, "si"))
		return true;
	g_string_truncate(workbook->text, 0);
	return workbook->string_offsets->len <= MAX_SHARED_STRINGS ||
	       fail_too_many(workbook, "different texts", MAX_SHARED_STRINGS, error);
}

static bool close_in_strings(void *data, const char *name, GError **error)
{
	Workbook *workbook = data;
	GArray *offsets = workbook->string_offsets;
	GString *text = workbook->text;

	if (!g_str_equal(name, "si"))
		return true;
	/* A string over the limit has been cut short, and must stay long enough to be rejected. */
	if (text->len <= limits.record)
		cell_unescape(text);

	size_t end = g_array_index(offsets, size_t, offsets->len - 1) + text->len;

	g_array_append_val(offsets, end);
	return spool_write(workbook->strings, text->str, text->len, error);
}

static bool read_lists(Workbook *workbook, GError **error)
{
	/* Cells refer only to the styles in <cellXfs>. */
	static const char *const other_styles[] = { "cellStyleXfs", "dxfs", "extLst", NULL };
	OfficePackage *package = workbook->package;
	const char *styles = g_hash_table_lookup(workbook->parts, "/styles");
	const char *strings = g_hash_table_lookup(workbook->parts, "/sharedStrings");
	PartHandler for_sheets = { open_in_workbook, NULL, workbook, ignored_elements, NULL };
	PartHandler for_styles = { open_in_styles, NULL, workbook, other_styles, NULL };
	PartHandler for_strings = { open_in_strings, close_in_strings, workbook, ignored_elements,
				    workbook->text };

	office_limit_xml(package,
			 MAX_XML_RECORDS * limits.record + MAX_XML_RATIO * office_size(package));
	if (!office_parse(package, office_main_part(package), &for_sheets, error))
		return false;
	if (styles && !office_parse(package, styles, &for_styles, error))
		return false;
	if (!strings || !office_has_part(package, strings))
		return true;
	if (!(workbook->strings = spool_new(error)))
		return false;
	setbuffer(workbook->strings, workbook->strings_buffer, READ_AHEAD_BYTES);
	return office_parse(package, strings, &for_strings, error) &&
	       spool_rewind(workbook->strings, error);
}

Workbook *workbook_open(OfficePackage *package, GError **error)
{
	GHashTable *parts = office_related_parts(package, error);

	if (!parts)
		return NULL;

	g_autoptr(Workbook) workbook = g_new(Workbook, 1);

	*workbook = (Workbook){
		.package = package,
		.parts = parts,
		.sheets = g_array_new(false, false, sizeof(Sheet)),
		.custom_formats = string_map_new(g_free),
		.formats = g_array_new(false, false, sizeof(NumberFormat)),
		.string_offsets = g_array_set_size(g_array_new(false, true, sizeof(size_t)), 1),
		.text = g_string_new(NULL),
	};
	return read_lists(workbook, error) ? g_steal_pointer(&workbook) : NULL;
}

void workbook_free(Workbook *workbook)
{
	g_hash_table_unref(workbook->parts);
	g_array_unref(workbook->sheets);
	g_hash_table_unref(workbook->custom_formats);
	g_array_unref(workbook->formats);
	g_clear_pointer(&workbook->strings, fclose);
	g_array_unref(workbook->string_offsets);
	g_string_free(workbook->text, true);
	g_free(workbook);
}

const GArray *workbook_sheets(const Workbook *workbook)
{
	return workbook->sheets;
}

typedef enum { CELL_NUMBER, CELL_SHARED, CELL_BOOLEAN, CELL_ERROR, CELL_TEXT } CellType;

typedef struct {
	Workbook *workbook;
	SheetRowFn take;
	void *data;
	SheetFlaws *flaws;
	/* The present row. A cell that has no value is NULL until the row ends. */
	GPtrArray *cells;
	size_t row_number, row_bytes;
	bool is_too_wide;
	/* The present cell, whose column counts from 1. */
	size_t column;
	CellType type;
	NumberFormat format;
	bool has_formula;
} SheetParser;

/* Returns the column of a reference such as "AB12", counting from 1, or 0 if it has no letters. */
static size_t column_of(const char *reference)
{
	size_t column = 0;

	for (; g_ascii_isalpha(*reference) && column <= limits.fields; reference++)
		column = 26 * column + g_ascii_toupper(*reference) - 'A' + 1;
	return column;
}

static CellType cell_type(const char *name)
{
	static const char *const names[] = { "n", "s", "b", "e" };
	CellType type = CELL_NUMBER;

	while (*name && type < CELL_TEXT && !g_str_equal(name, names[type]))
		type++;
	return type;
}

static bool open_in_sheet(void *data, const char *name, const char **attributes,
			  G_GNUC_UNUSED GError **error)
{
	SheetParser *sheet = data;
	const Workbook *workbook = sheet->workbook;

	if (g_str_equal(name, "c")) {
		size_t style = number_attribute(attributes, "s");

		sheet->column = column_of(office_attribute(attributes, "r")) ?: sheet->column + 1;
		sheet->type = cell_type(office_attribute(attributes, "t"));
		sheet->format = style < workbook->formats->len
					? g_array_index(workbook->formats, NumberFormat, style)
					: number_format_builtin(0);
		sheet->has_formula = false;
		g_string_truncate(workbook->text, 0);
	} else if (g_str_equal(name, "is")) {
		sheet->type = CELL_TEXT;
		g_string_truncate(workbook->text, 0);
	} else if (g_str_equal(name, "f")) {
		sheet->has_formula = true;
	} else if (g_str_equal(name, "row")) {
		sheet->row_number = number_attribute(attributes, "r") ?: sheet->row_number + 1;
		sheet->column = 0;
	}
	return true;
}

static void tally(const SheetParser *sheet, CellTally *cells)
{
	if (!cells->count++)
		cells->first_row = sheet->row_number;
}

/* Reads shared text. Cells mostly take the strings in order, which buffered reads serve. */
static bool read_shared(Workbook *workbook, char *text, size_t size, size_t offset)
{
	size_t position = workbook->strings_position;

	if (offset < position)
		return pread(fileno(workbook->strings), text, size, (off_t)offset) == (ssize_t)size;
	if (offset > position && fseeko(workbook->strings, (off_t)offset, SEEK_SET) != 0)
		return false;
	workbook->strings_position = offset + size;
	return fread(text, 1, size, workbook->strings) == size;
}

static char *shared_string(Workbook *workbook, const char *value, GError **error)
{
	guint64 index;

	if (workbook->string_offsets->len < 2 ||
	    !g_ascii_string_to_unsigned(value, 10, 0, workbook->string_offsets->len - 2, &index,
					NULL)) {
		office_fail(workbook->package, error,
			    "it is damaged: a cell refers to a text that is missing");
		return NULL;
	}

	const size_t *offsets = &g_array_index(workbook->string_offsets, size_t, index);
	size_t size = offsets[1] - offsets[0];
	g_autofree char *text = g_malloc(size + 1);

	if (!read_shared(workbook, text, size, offsets[0]))
		return fail_errno_null(error, EX_IOERR, "could not read a temporary file");
	text[size] = '\0';
	return g_steal_pointer(&text);
}

/* Returns the text of the cell that has just been parsed, whose value is not empty. */
static char *cell_text(SheetParser *sheet, GError **error)
{
	Workbook *workbook = sheet->workbook;
	GString *value = workbook->text;
	bool was_rounded = false;

	if (value->len > limits.record)
		return g_strdup(value->str);
	if (sheet->type == CELL_TEXT) {
		cell_unescape(value);
		return g_strdup(value->str);
	}
	g_strstrip(value->str);
	if (sheet->type == CELL_SHARED)
		return shared_string(workbook, value->str, error);
	if (sheet->type == CELL_BOOLEAN)
		return g_strdup(strchr("1t", value->str[0]) ? "TRUE" : "FALSE");

	char *text = cell_number_text(value->str, sheet->format, workbook->uses_1904, &was_rounded);

	if (was_rounded)
		tally(sheet, &sheet->flaws->rounded);
	return text;
}

/* Counts text against the limit, since many cells may repeat one long shared string. */
static bool count_text(Workbook *workbook, size_t size, GError **error)
{
	size_t limit =
		MAX_TEXT_RECORDS * limits.record + MAX_TEXT_RATIO * office_size(workbook->package);

	limit = MIN(limit, office_max_text_bytes(workbook->package));
	workbook->text_bytes += size;
	return workbook->text_bytes <= limit ||
	       office_fail(workbook->package, error,
			   "its cells are over the limit of %zu bytes of text", limit);
}

static bool close_cell(SheetParser *sheet, GError **error)
{
	bool is_empty = !sheet->workbook->text->len;

	if (sheet->type == CELL_ERROR)
		tally(sheet, &sheet->flaws->errors);
	else if (is_empty && sheet->has_formula && sheet->type != CELL_TEXT)
		tally(sheet, &sheet->flaws->uncomputed);
	if (is_empty || sheet->type == CELL_ERROR || sheet->row_bytes > limits.record ||
	    !sheet->column)
		return true;

	g_autofree char *text = cell_text(sheet, error);

	if (!text)
		return false;

	size_t size = strlen(text);

	sheet->row_bytes += size;
	sheet->is_too_wide |= size && sheet->column > limits.fields;
	if (size && sheet->column <= limits.fields && sheet->row_bytes <= limits.record) {
		g_ptr_array_set_size(sheet->cells, (int)MAX(sheet->cells->len, sheet->column));
		g_free(sheet->cells->pdata[sheet->column - 1]);
		sheet->cells->pdata[sheet->column - 1] = g_steal_pointer(&text);
	}
	return count_text(sheet->workbook, size, error);
}

static bool close_row(SheetParser *sheet, GError **error)
{
	size_t filled = sheet->cells->len;

	if (!sheet->row_bytes)
		return true;

	g_auto(Row) row = {
		.cells = g_new0(char *, filled + 1),
		.count = sheet->is_too_wide ? limits.fields + 1 : filled,
		.filled = filled,
		.is_broken = sheet->row_bytes > limits.record,
	};

	for (size_t i = 0; i < filled; i++)
		row.cells[i] = g_steal_pointer(&sheet->cells->pdata[i]) ?: g_strdup("");
	g_ptr_array_set_size(sheet->cells, 0);
	sheet->row_bytes = 0;
	sheet->is_too_wide = false;
	return count_text(sheet->workbook, filled * CELL_COST_BYTES, error) &&
	       sheet->take(&row, sheet->row_number, sheet->data, error);
}

static bool close_in_sheet(void *sheet, const char *name, GError **error)
{
	if (g_str_equal(name, "c"))
		return close_cell(sheet, error);
	return !g_str_equal(name, "row") || close_row(sheet, error);
}

bool workbook_read_sheet(Workbook *workbook, const Sheet *sheet, SheetRowFn take, void *data,
			 SheetFlaws *flaws, GError **error)
{
	g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
	SheetParser parser = { workbook, take, data, flaws, .cells = cells };
	PartHandler handler = { open_in_sheet, close_in_sheet, &parser, ignored_elements,
				workbook->text };

	return office_parse(workbook->package, sheet->part, &handler, error);
}
