/*
 * Prints records as NDJSON, CSV, a table or a workbook.
 *
 * CSV and tables need their columns first. If the user named none, the records are spooled to a
 * file while their fields are collected, so that a field which first appears late is not lost. A
 * workbook spools its own rows.
 */
#include "gaoku/core/output.h"
#include "gaoku/core/column_labels.h"
#include "gaoku/core/field_check.h"
#include "gaoku/core/spreadsheet.h"
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"
#include "terminal_table.h"

#include <unistd.h>

enum { FLUSH_BYTES = 64 << 10 };

const char *const format_names[] = { "ndjson", "csv", "table", "xlsx", NULL };

struct Output {
	OutputStyle style;
	Format format;
	bool to_terminal, has_header;
	GString *buffer;
	GPtrArray *fields;
	/*
	 * The set of field names found in the records so far, or NULL if the user named the fields
	 * in advance.
	 */
	GHashTable *discovered;
	FILE *spool;
	Table *table;
	Spreadsheet *workbook;
	FieldCheck named; /* The check of the fields that the user named. */
};

bool output_check_style(const OutputStyle *style, GError **error)
{
	if (style->all_fields && style->fields)
		return fail(error, EX_USAGE, "--all-fields does not go with --fields");
	if (style->format != FORMAT_XLSX)
		return true;
	if (!style->file && isatty(STDOUT_FILENO)) {
		error_set(error, EX_USAGE, "a terminal cannot show a workbook");
		return fail_hint(error, "save it with >FILE.xlsx");
	}
	return spreadsheet_check_available(error);
}

static void add_fields(Output *output, const char *list)
{
	g_auto(GStrv) names = g_strsplit(list ?: "", ",", -1);

	for (char **name = names; *name; name++)
		if (*g_strstrip(*name))
			g_ptr_array_add(output->fields, g_strdup(*name));
}

Output *output_new(const OutputStyle *style)
{
	Output *output = g_new0(Output, 1);
	const char *fields = style->fields;

	output->style = *style;
	output->to_terminal = !style->file && isatty(STDOUT_FILENO);
	output->format = style->format;
	if (output->format == FORMAT_AUTO)
		output->format =
			output->to_terminal && style->columns ? FORMAT_TABLE : FORMAT_NDJSON;
	if (output->format == FORMAT_TABLE) {
		output->table = table_new(terminal_columns());
		fields = fields ?: (style->all_fields ? NULL : style->columns);
	}
	if (output->format == FORMAT_XLSX)
		output->workbook = spreadsheet_new();
	output->buffer = g_string_new(style->bom && !output->workbook ? "\ufeff" : "");
	output->fields = g_ptr_array_new_with_free_func(g_free);
	add_fields(output, fields);
	if (!output->fields->len)
		output->discovered = g_hash_table_new(g_str_hash, g_str_equal);
	for (size_t i = 0; style->fields && i < output->fields->len; i++)
		field_check_expect(&output->named, output->fields->pdata[i]);
	return output;
}

void output_free(Output *output)
{
	g_clear_pointer(&output->discovered, g_hash_table_unref);
	g_clear_pointer(&output->spool, fclose);
	g_clear_pointer(&output->table, table_free);
	g_clear_pointer(&output->workbook, spreadsheet_free);
	g_ptr_array_unref(output->fields);
	field_check_clear(&output->named);
	g_string_free(output->buffer, true);
	g_free(output);
}

static bool write_bytes(Output *output, const char *bytes, size_t size, GError **error)
{
	if (output->style.file)
		return atomic_file_write(output->style.file, bytes, size, error);
	return file_write_all(STDOUT_FILENO, "standard output", bytes, size, error);
}

static bool flush(Output *output, GError **error)
{
	bool ok = write_bytes(output, output->buffer->str, output->buffer->len, error);

	g_string_truncate(output->buffer, 0);
	return ok;
}

static bool flush_if_due(Output *output, GError **error)
{
	return (output->buffer->len < FLUSH_BYTES && !output->to_terminal) || flush(output, error);
}

bool output_text(Output *output, const char *text, size_t size, GError **error)
{
	if (output->workbook)
		return fail(error, EX_USAGE, "this output is not a table, so it cannot be xlsx");
	if (size >= FLUSH_BYTES)
		return flush(output, error) && write_bytes(output, text, size, error);
	g_string_append_len(output->buffer, text, size);
	return flush_if_due(output, error);
}

void csv_append_cell(GString *out, const char *text, char separator)
{
	if (!strpbrk(text, (char[]){ separator, '"', '\n', '\r', '\0' })) {
		g_string_append(out, text);
		return;
	}
	g_string_append_c(out, '"');
	for (; *text; text++) {
		if (*text == '"')
			g_string_append_c(out, '"');
		g_string_append_c(out, *text);
	}
	g_string_append_c(out, '"');
}

/* Returns true if a spreadsheet would run the cell as a formula. The cell may be invalid UTF-8. */
static bool is_formula(const char *text)
{
	gunichar typed = g_utf8_get_char_validated(text + strspn(text, " \t\r\n"), -1);
	gunichar first = g_unichar_validate(typed) ? fold_char(typed) : 0;

	return first == '=' || first == '+' || first == '-' || first == '@';
}

/* Takes ownership of a cell's text, and prefixes an apostrophe if it is a formula in CSV output. */
static char *escape_formula(const Output *output, char *text)
{
	if (output->format != FORMAT_CSV || !is_formula(text))
		return text;

	g_autofree char *formula = text;

	return g_strconcat("'", formula, NULL);
}

/* Appends a row to the CSV or table output, and takes ownership of the cells. */
static void add_row(Output *output, GStrv cells)
{
	if (output->table) {
		table_add(output->table, cells, output->buffer);
		return;
	}
	for (char **cell = cells; *cell; cell++) {
		csv_append_cell(output->buffer, *cell, ',');
		g_string_append_c(output->buffer, cell[1] ? ',' : '\n');
	}
	g_strfreev(cells);
}

static void add_header(Output *output)
{
	GStrv cells = column_headers(output->fields, output->style.language);

	for (char **cell = cells; *cell; cell++)
		*cell = escape_formula(output, *cell);
	add_row(output, cells);
	output->has_header = true;
}

static void add_record_row(Output *output, const Record *record)
{
	GStrv cells = g_new0(char *, output->fields->len + 1);
	g_autoptr(GString) json = g_string_new(NULL);

	if (!output->has_header)
		add_header(output);
	for (size_t i = 0; i < output->fields->len; i++) {
		record_append_path(g_string_truncate(json, 0), record, output->fields->pdata[i]);

		Json value = { json->str, json->len };

		cells[i] = json_text(value) ?: g_strdup("");
		if (json_type(value) == JSON_STRING)
			cells[i] = escape_formula(output, cells[i]);
	}
	add_row(output, cells);
}

static void add_json_line(Output *output, const Record *record)
{
	g_autoptr(Record) chosen = output->fields->len ? record_new() : NULL;

	for (size_t i = 0; i < output->fields->len; i++) {
		GString *json = g_string_new(NULL);

		if (!record_append_path(json, record, output->fields->pdata[i]))
			g_string_append(json, "null");
		record_take_bytes(chosen, output->fields->pdata[i], json);
	}
	record_append(output->buffer, chosen ?: record);
	g_string_append_c(output->buffer, '\n');
}

/* Adds a column for each new field of a record, except those that people need not see. */
static void discover_fields(Output *output, const Record *record)
{
	bool is_abridged = output->format != FORMAT_CSV && !output->style.all_fields &&
			   record_is_abridged(record);

	for (size_t i = 0; i < record_field_count(record); i++) {
		const char *field = record_name_at(record, i);
		const char *path = is_abridged ? field_shown_path(field) : field;

		if (!path || g_str_equal(path, LOAD_ORIGIN) ||
		    g_hash_table_contains(output->discovered, path))
			continue;

		char *name = g_strdup(path);

		g_ptr_array_add(output->fields, name);
		g_hash_table_add(output->discovered, name);
	}
}

/* Replaces a JSON list by a JSON string of its items, which is easier for a person to read. */
static void join_list(GString *json)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (JsonIter it = json_iter((Json){ json->str, json->len }); json_next(&it);)
		json_append_text(g_string_append(text, text->len ? "; " : ""), it.value);
	json_quote(g_string_truncate(json, 0), text->str, text->len);
}

static bool add_workbook_row(Output *output, const Record *record, GError **error)
{
	g_autoptr(GString) json = g_string_new(NULL);

	for (size_t i = 0; i < output->fields->len; i++) {
		record_append_path(g_string_truncate(json, 0), record, output->fields->pdata[i]);
		if (json->str[0] == '[' && header_is_of_shown_part(output->fields->pdata[i]))
			join_list(json);
		spreadsheet_add_cell(output->workbook, (Json){ json->str, json->len });
	}
	return spreadsheet_end_row(output->workbook, error);
}

static bool spool_record(Output *output, const Record *record, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (!output->spool && !(output->spool = spool_new(error)))
		return false;
	record_append(line, record);
	g_string_append_c(line, '\n');
	return spool_write(output->spool, line->str, line->len, error);
}

static bool print_record(Output *output, const Record *record, GError **error)
{
	size_t start = output->buffer->len;

	if (output->format == FORMAT_NDJSON)
		add_json_line(output, record);
	else
		add_record_row(output, record);
	if (output->to_terminal) {
		g_autofree char *raw = g_strdup(output->buffer->str + start);

		terminal_append(g_string_truncate(output->buffer, start), raw, strlen(raw), true);
	}
	return flush_if_due(output, error);
}

void output_warn_of_absent_fields(const Output *output, void (*say)(const char *, void *),
				  void *data)
{
	field_check_warn(&output->named, "no record in the output", say, data);
}

bool output_record(Output *output, const Record *record, GError **error)
{
	field_check_add(&output->named, record);

	bool finds_fields = output->format != FORMAT_NDJSON && output->discovered;

	if (finds_fields)
		discover_fields(output, record);
	if (output->workbook)
		return add_workbook_row(output, record, error);
	if (finds_fields)
		return spool_record(output, record, error);
	return print_record(output, record, error);
}

static bool print_spooled(char *line, size_t size, void *output, GError **error)
{
	g_autoptr(Record) record = record_from_json((Json){ line, size }, error);

	return record && print_record(output, record, error);
}

static bool finish_workbook(Output *output, GError **error)
{
	/* With no records, the usual columns show what the sheet would have held. */
	if (!output->fields->len)
		add_fields(output, output->style.columns);

	Language language = output->style.language;
	g_auto(GStrv) headers = column_headers(output->fields, language);
	g_autoptr(FILE) file =
		spreadsheet_finish(output->workbook, output->fields, headers, language, error);
	char bytes[FLUSH_BYTES];

	if (!file)
		return false;
	for (size_t size; (size = fread(bytes, 1, sizeof(bytes), file));)
		if (!write_bytes(output, bytes, size, error))
			return false;
	return feof(file) || spool_fail(error);
}

bool output_finish(Output *output, GError **error)
{
	if (output->workbook)
		return finish_workbook(output, error);
	if (output->spool && !spool_each_line(output->spool, print_spooled, output, error))
		return false;
	if (output->format == FORMAT_CSV && !output->has_header)
		add_header(output);
	if (output->table)
		table_finish(output->table, output->buffer);
	return flush(output, error);
}

const char *csv_unguarded(const char *cell)
{
	return cell + (cell[0] == '\'' && is_formula(cell + 1));
}
