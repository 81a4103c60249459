/*
 * Turns a table's rows into records. A bad row is rejected as a record, so that it can be corrected
 * and replayed without its header. After a stray quote, reading continues at the next line.
 */
#include "gaoku/core/column_labels.h"
#include "gaoku/core/config.h"
#include "gaoku/core/output.h"
#include "gaoku/core/text.h"
#include "input_source_private.h"
#include "oversized_record.h"
#include "rows_private.h"

/* How many bytes at the start of an oversized table row are searched for its id. */
enum { MAX_NAMING_BYTES = 4096 };

struct TableReader {
	InputSource *source; /* This is NULL for a sheet of a workbook. */
	bool has_given_names;
	Sink *sink;
	ColumnMatcher *matcher;
	RowFastPath *fast_path;
	char separator;
	/* The cells of the table's header, exactly as written in the file. */
	GStrv header_cells;
	/*
	 * The table's column names, made unique. A row that is longer than the header adds more
	 * names.
	 */
	GPtrArray *names;
	/* Maps each column name in use to the number of its last copy, which keeps names unique. */
	GHashTable *used_names;
	size_t *spans;	      /* For a sheet, what column_spans() makes of its header. */
	size_t width, filled; /* the header's cell count, with and without empty cells at the end */
	/* True if no complete table row has been read since an unmatched quote was found. */
	bool after_stray_quote;
	GString *json;
};

TableReader *table_reader_new(const TableTarget *target)
{
	TableReader *table = g_new(TableReader, 1);

	*table = (TableReader){
		.has_given_names = target->rows->names,
		.sink = target->sink,
		.matcher = target->matcher,
		.fast_path = target->fast_path,
		.names = g_ptr_array_new_with_free_func(g_free),
		.used_names = string_map_new(NULL),
		.json = g_string_new(NULL),
	};
	return table;
}

void table_reader_free(TableReader *table)
{
	g_strfreev(table->header_cells);
	g_free(table->spans);
	g_hash_table_unref(table->used_names);
	g_ptr_array_unref(table->names);
	g_string_free(table->json, true);
	g_free(table);
}

/* Adds a unique column name: an unnamed third column is "column3", a second "note" is "note_2". */
static void add_name(TableReader *table, const char *header_cells)
{
	g_autofree char *base = *header_cells ? g_strdup(header_cells)
					      : g_strdup_printf("column%u", table->names->len + 1);
	char *name = g_strdup(base);
	size_t copy = GPOINTER_TO_SIZE(g_hash_table_lookup(table->used_names, base)) ?: 1;

	while (g_hash_table_contains(table->used_names, name)) {
		g_free(name);
		name = g_strdup_printf("%s_%zu", base, ++copy);
	}
	g_ptr_array_add(table->names, name);
	g_hash_table_insert(table->used_names, g_strdup(name), GSIZE_TO_POINTER(1));
	g_hash_table_insert(table->used_names, g_steal_pointer(&base), GSIZE_TO_POINTER(copy));
}

static void set_header(TableReader *table, const Row *row)
{
	g_strfreev(table->header_cells);
	table->header_cells = row_names(row);
	g_free(table->spans);
	table->spans = table->source ? NULL : column_spans(table->header_cells);
	table->width = row->count;
	table->filled = row->filled;
	g_hash_table_remove_all(table->used_names);
	g_ptr_array_set_size(table->names, 0);
	for (size_t i = 0; i < row->count; i++)
		add_name(table, table->header_cells[i]);
}

static void prime_fast_path(const TableReader *table)
{
	if (!table->fast_path)
		return;
	fast_path_reset(table->fast_path);
	for (size_t i = 0; i < table->width; i++)
		fast_path_add_column(table->fast_path, table->matcher, table->names->pdata[i]);
}

/* Detects a repeated header, perhaps reordered, which occurs where files were concatenated. */
static bool repeats_header(const TableReader *table, const Row *row)
{
	if (row->filled != table->filled)
		return false;

	g_autofree char *valid = g_utf8_make_valid(row->cells[0], -1);
	g_autofree char *first = text_trimmed(valid);

	/*
	 * Compare only the first cell with the header first. That rules out most rows without
	 * copying their long cells.
	 */
	if (!g_strv_contains((const char *const *)table->header_cells, first))
		return false;

	g_auto(GStrv) names = row_names(row);
	g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);

	for (char **name = names; *name; name++)
		g_hash_table_add(present, *name);
	for (size_t i = 0; i < table->filled; i++)
		if (!g_hash_table_contains(present, table->header_cells[i]))
			return false;
	return true;
}

static bool is_blank(const char *cell)
{
	gunichar c;

	while (*cell && (c = g_utf8_get_char_validated(cell, -1)) <= 0x10ffff && char_is_space(c))
		cell = g_utf8_next_char(cell);
	return !*cell;
}

/* Returns a new string with a cell's text and that of the cells which continue it. */
static char *join_cells(const Row *row, size_t first, size_t span)
{
	GString *text = g_string_new(NULL);

	for (size_t i = first; i < MIN(first + span, row->filled); i++)
		g_string_append(text, row->cells[i]);
	return g_string_free(text, false);
}

/* Writes a row to table->json as an object. Returns false if the row has no field. */
static bool write_json(TableReader *table, const Row *row)
{
	GString *json = g_string_assign(table->json, "{");

	for (size_t i = 0; i < MIN(row->filled, limits.fields + 1); i++) {
		if (i == table->names->len)
			add_name(table, "");

		size_t span = table->spans && i < table->width ? table->spans[i] : 1;
		g_autofree char *joined = span == 1 ? NULL : join_cells(row, i, span);
		const char *cell = joined ?: row->cells[i];

		if (is_blank(cell))
			continue;
		json_append_string(json_next_item(json), table->names->pdata[i]);
		json_append_string(g_string_append_c(json, ':'),
				   table->source ? csv_unguarded(cell) : cell);
	}
	return g_string_append_c(json, '}')->len > 2;
}

static bool check_cell_count(const Row *row, GError **error)
{
	return row->count <= limits.fields ||
	       fail(error, EX_DATAERR, "the row has more than the limit of %zu cells",
		    limits.fields);
}

/*
 * Checks a row against the header. A short row is accepted, since some programs omit empty final
 * cells, but a row with a single cell is treated as a stray note.
 */
static bool check_shape(TableReader *table, const Row *row, GError **error)
{
	table->after_stray_quote =
		row->is_broken || (table->after_stray_quote && row->count < table->filled);
	if (row->is_broken) {
		error_set(error, EX_DATAERR, "a quoted cell has no closing quote at its end");
		return fail_hint(error, "inside quotes, a quote is written twice");
	}
	if (row->had_nul)
		return fail(error, EX_DATAERR, "the row holds a NUL byte");
	if (!check_cell_count(row, error))
		return false;
	if (row->filled <= table->width && !table->after_stray_quote &&
	    (row->count > 1 || table->filled <= 2))
		return true;
	error_set(error, EX_DATAERR, "the row has %zu cell%s, but %s %zu", row->count,
		  row->count == 1 ? "" : "s",
		  table->has_given_names ? "--columns names" : "the header has", table->width);
	return fail_hint(error,
			 "a cell that holds the separator or a line break must be in quotes");
}

static bool reject_row(TableReader *table, Origin origin, const GError *cause, GError **error)
{
	const GString *json = table->json;
	g_autoptr(Record) record = record_parse(json->str, json->len, NULL);

	return sink_reject(table->sink, &(Reject){ origin, record, json->str, json->len, cause },
			   error);
}

static bool take_row(TableReader *table, const Row *row, Origin origin, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (!write_json(table, row))
		return true;
	if (repeats_header(table, row)) {
		set_header(table, row);
		prime_fast_path(table);
		return true;
	}
	/* The cells of a sheet cannot slip out of their columns, so its rows may have any shape. */
	if (table->source && !check_shape(table, row, &cause))
		return reject_row(table, origin, cause, error);
	return sink_take_json(table->sink, origin, table->json->str, table->json->len, error);
}

bool table_take_sheet_row(TableReader *table, const Row *row, Origin origin, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (row->is_broken ? fail_too_long("row", &cause) : check_cell_count(row, &cause))
		return take_row(table, row, origin, error);
	write_json(table, row);

	g_autoptr(Record) cells = record_parse(table->json->str, table->json->len, NULL);
	g_autoptr(Record) known = cells ? column_matcher_rename(table->matcher, cells) : NULL;

	return sink_reject_oversized(table->sink, origin, known, cause, error);
}

/*
 * Detects table rows that two stray quotes have merged into one: a cell then holds a line break and
 * as many tabs as a whole row.
 */
static bool joins_rows(const TableReader *table, const Row *row)
{
	for (char **cell = row->cells; *cell; cell++) {
		size_t tabs = 0;

		for (const char *p = *cell; (p = strchr(p, '\t')); p++)
			tabs++;
		if (tabs && tabs + 1 >= table->filled && strchr(*cell, '\n'))
			return true;
	}
	return false;
}

/*
 * Peeks at the next row. In tab-separated files spreadsheets quote cells and databases do not, so a
 * row that does not fit the header is split again with quotes as plain text.
 */
static bool peek_row(const TableReader *table, Row *row, GError **error)
{
	bool has_tabs = table->separator == '\t';
	g_auto(Row) line = { 0 };

	if (!row_peek(table->source, 0, table->separator, true, row, error))
		return false;
	if (!row->is_broken &&
	    !(has_tabs && (row->count < table->filled || joins_rows(table, row))))
		return true;
	if (!row_peek(table->source, 0, table->separator, false, &line, error))
		return false;

	bool fits = has_tabs && line.count >= table->filled && line.filled <= table->width;

	if (fits || row->is_broken) {
		row_clear(row);
		*row = line;
		row->is_broken = !fits;
		line.cells = NULL;
	}
	return true;
}

/*
 * Rejects an oversized table row. The message identifies the row by its leading cells, stopping at
 * the first quoted cell that contains a separator.
 */
static bool reject_long_row(const TableReader *table, Line line, GError **error)
{
	g_autofree char *start = g_utf8_make_valid(line.text, MIN(line.size, MAX_NAMING_BYTES));
	g_auto(GStrv) cells = g_strsplit(start, (char[]){ table->separator, '\0' }, -1);
	g_autoptr(Record) row = record_new();

	for (size_t i = 0; i < table->names->len && cells[i] && cells[i + 1]; i++) {
		bool is_quoted = cells[i][0] == '"';

		if (is_quoted && !g_str_has_suffix(cells[i] + 1, "\""))
			break;
		record_take_text(row, table->names->pdata[i],
				 g_strndup(cells[i] + is_quoted, strlen(cells[i]) - 2 * is_quoted));
	}

	g_autoptr(Record) known = column_matcher_rename(table->matcher, row);

	return line_reject_long(table->source, table->sink, known, error);
}

static bool take_next(TableReader *table, Line line, GError **error)
{
	g_auto(Row) row = { 0 };

	if (line.size > limits.record)
		return reject_long_row(table, line, error);
	if (text_is_fence(line.text, line.size)) {
		source_skip(table->source, line.next);
		return true;
	}
	if (table->fast_path && !table->after_stray_quote &&
	    fast_path_split_row(table->fast_path, line, table->separator))
		return fast_path_take(table->fast_path, table->source, line.next, error);
	if (!peek_row(table, &row, error))
		return false;
	source_skip(table->source, row.next);
	return take_row(table, &row, source_origin(table->source), error);
}

bool table_choose_columns(TableReader *table, const Row *header, GError **error)
{
	ColumnMatcher *matcher = table->matcher;
	g_autofree char **names = g_new0(char *, header->count + 1);

	set_header(table, header);
	for (size_t i = 0; i < table->width; i++)
		names[i] = table->names->pdata[i];
	column_matcher_choose(matcher, names);
	prime_fast_path(table);
	return column_matcher_check_map(matcher, error) && column_matcher_check_key(matcher, error);
}

static bool check_header(Line line, const Row *row, GError **error)
{
	if (line.size > limits.record)
		return fail_too_long("first line", error);
	if (row->count > limits.fields)
		return fail(error, EX_DATAERR, "the header has more than the limit of %zu cells",
			    limits.fields);
	return text_check(line.text, line.size, error) ||
	       fail_prefix(error, "could not read the header: ");
}

static bool take_header(TableReader *table, size_t offset, GError **error)
{
	g_auto(Row) row = { 0 };
	Line line;

	source_skip(table->source, offset);
	if (!row_peek(table->source, 0, table->separator, true, &row, error) ||
	    !line_peek(table->source, 0, &line, error))
		return false;
	source_skip(table->source, row.next);

	Origin origin = source_origin(table->source);

	return (check_header(line, &row, error) && table_choose_columns(table, &row, error)) ||
	       fail_prefix(error, "%s:%zu: ", origin.file, origin.line);
}

bool read_table(InputSource *source, const Header *header, const TableTarget *target,
		GError **error)
{
	g_autoptr(TableReader) table = table_reader_new(target);
	Row given = row_of_names(target->rows->names);
	Line line;

	table->source = source;
	table->separator = header->separator;
	if (given.cells ? !table_choose_columns(table, &given, error)
			: !take_header(table, header->offset, error))
		return false;
	while (line_peek(source, 0, &line, error)) {
		if (!line.text)
			return true;
		if (!take_next(table, line, error))
			return false;
	}
	return false;
}
