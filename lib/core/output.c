/*
 * Prints records as NDJSON, CSV or a table.
 *
 * CSV and tables need their columns first. If the user named none, the records are spooled to a
 * file while their fields are collected, so that a field which first appears late is not lost.
 */
#include "gaoku/core/output.h"
#include "gaoku/core/field_check.h"
#include "gaoku/core/files.h"
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"
#include "terminal_table.h"

#include <unistd.h>

enum { FLUSH_BYTES = 64 << 10 };

const char *const format_names[] = { "ndjson", "csv", "table", NULL };

struct Output {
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
	FieldCheck named; /* The check of the fields that the user named. */
};

Output *output_new(const OutputStyle *style)
{
	Output *output = g_new0(Output, 1);
	const char *fields = style->fields;

	output->to_terminal = isatty(STDOUT_FILENO);
	output->format = style->format;
	if (output->format == FORMAT_AUTO)
		output->format =
			output->to_terminal && style->columns ? FORMAT_TABLE : FORMAT_NDJSON;
	if (output->format == FORMAT_TABLE) {
		output->table = table_new(terminal_columns());
		fields = fields ?: style->columns;
	}
	output->buffer = g_string_new(style->bom ? "\ufeff" : "");
	output->fields = g_ptr_array_new_with_free_func(g_free);

	g_auto(GStrv) names = g_strsplit(fields ?: "", ",", -1);

	for (char **name = names; *name; name++)
		if (*g_strstrip(*name))
			g_ptr_array_add(output->fields, g_strdup(*name));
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
	g_ptr_array_unref(output->fields);
	field_check_clear(&output->named);
	g_string_free(output->buffer, true);
	g_free(output);
}

static bool flush(Output *output, GError **error)
{
	bool ok = file_write_all(STDOUT_FILENO, "standard output", output->buffer->str,
				 output->buffer->len, error);

	g_string_truncate(output->buffer, 0);
	return ok;
}

static bool flush_if_due(Output *output, GError **error)
{
	return (output->buffer->len < FLUSH_BYTES && !output->to_terminal) || flush(output, error);
}

bool output_text(Output *output, const char *text, size_t size, GError **error)
{
	if (size >= FLUSH_BYTES)
		return flush(output, error) &&
		       file_write_all(STDOUT_FILENO, "standard output", text, size, error);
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
	GStrv cells = g_new0(char *, output->fields->len + 1);

	for (size_t i = 0; i < output->fields->len; i++)
		cells[i] = escape_formula(output, g_strdup(output->fields->pdata[i]));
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

static bool spool_record(Output *output, const Record *record, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (!output->spool && !(output->spool = spool_new(error)))
		return false;
	for (size_t i = 0; i < record_field_count(record); i++) {
		bool is_hidden = g_str_equal(record_name_at(record, i), LOAD_ORIGIN);

		if (!is_hidden &&
		    !g_hash_table_contains(output->discovered, record_name_at(record, i))) {
			char *name = g_strdup(record_name_at(record, i));

			g_ptr_array_add(output->fields, name);
			g_hash_table_add(output->discovered, name);
		}
	}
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
	if (output->format != FORMAT_NDJSON && output->discovered)
		return spool_record(output, record, error);
	return print_record(output, record, error);
}

static bool print_spooled(char *line, size_t size, void *output, GError **error)
{
	g_autoptr(Record) record = record_from_json((Json){ line, size }, error);

	return record && print_record(output, record, error);
}

bool output_finish(Output *output, GError **error)
{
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
