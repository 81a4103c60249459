/* Streams one crawl file into its table. */
#include "crawl_private.h"

enum {
	MOST_FAULTS = 20,
	PATH_COLUMNS = 2, /* the day and the project, which a file may also state */
	MOST_COLUMNS = PATH_COLUMNS + 2 * MOST_INPUTS,
};

typedef struct {
	Load *load;
	const Kind *kind;
	const char *file;
	Bulk *bulk;
	SqlValue row[MOST_COLUMNS];
} Reading;

static bool add_fault(Load *load, Origin origin, const char *cause, GError **error)
{
	if (load->faults->len == MOST_FAULTS)
		return fail(error, EX_DATAERR, "there are more than %d bad rows", MOST_FAULTS);
	g_ptr_array_add(load->faults, g_error_new(GAOKU_ERROR, EX_DATAERR, "%s:%zu: %s",
						  origin.file, origin.line, cause));
	return true;
}

/* Takes the failure of the bulk. A repeated key is a bad row; all else ends the load. */
static bool blame(Reading *reading, GError **cause, GError **error)
{
	if (!error_is(*cause, EX_DATAERR))
		return fail_with(error, cause);

	g_autoptr(GString) message = g_string_new(NULL);

	for (const Input *input = reading->kind->inputs; input->field; input++)
		if (input->need == INPUT_KEY)
			g_string_append_printf(message, "%s %s",
					       message->len ? " and"
							    : "an earlier row has the same",
					       input->field);
	return add_fault(reading->load, (Origin){ reading->file, reading->bulk->failed_line },
			 message->str, error);
}

/* Sends the rows that are held back, while all is well. */
static bool flush(Reading *reading, GError **error)
{
	g_autoptr(GError) cause = NULL;

	return reading->load->faults->len ||
	       reading->load->tenant->engine->bulk_flush(reading->bulk, &cause) ||
	       blame(reading, &cause, error);
}

static bool reject_row(const Reject *reject, void *data, GError **error)
{
	Reading *reading = data;

	return flush(reading, error) &&
	       add_fault(reading->load, reject->origin, reject->cause->message, error);
}

static bool is_day(CellText cell, const char *day)
{
	if (cell.size == strlen(day) && memcmp(cell.text, day, cell.size) == 0)
		return true;

	g_autofree char *text = g_strndup(cell.text, cell.size);
	Time time;

	return time_parse(text, &time, NULL) &&
	       g_str_equal(time_format_period(time, PERIOD_DAY).text, day);
}

static bool check_path(const Reading *reading, const CellText *cells, GError **error)
{
	int64_t project;

	if (cells[0].size && !is_day(cells[0], reading->row[0].text))
		return refuse_cell("crawlDate", cells[0], "the day of the file's folder", error);
	if (cells[1].size &&
	    !(parse_number(cells[1], &project) && project == reading->row[1].number))
		return refuse_cell("projectId", cells[1], "the project in the file's name", error);
	return true;
}

static bool take_row(const CellText *cells, Origin origin, void *data, GError **error)
{
	Reading *reading = data;
	Load *load = reading->load;
	g_autoptr(GError) cause = NULL;

	if (!check_path(reading, cells, error) ||
	    !convert_cells(load->crawl, reading->kind->inputs, cells + PATH_COLUMNS,
			   reading->row + PATH_COLUMNS, error))
		return false;
	load->rows++;
	return load->faults->len ||
	       load->tenant->engine->bulk_add(reading->bulk, reading->row, origin.line, &cause) ||
	       blame(reading, &cause, error);
}

static Bulk *open_table(Tenant *tenant, const Kind *kind, GError **error)
{
	g_autoptr(GString) insert = g_string_new(NULL);
	g_autoptr(GString) marks = g_string_new("(?)");
	size_t width = PATH_COLUMNS;

	g_string_printf(insert, "INSERT INTO %s (crawl_date, project_id", kind->table);
	for (const Input *input = kind->inputs; input->field; input++) {
		g_string_append_printf(insert, ", %s", input->columns);
		width += strchr(input->columns, ',') ? 2 : 1;
	}
	g_string_append(insert, ") VALUES");
	for (size_t i = 1; i < width; i++)
		g_string_insert(marks, 1, "?,");
	return tenant->engine->bulk_new(tenant, insert->str, marks->str, width, error);
}

bool load_file(Load *load, const Kind *kind, int64_t project, Source *source, GError **error)
{
	const char *day = load->crawl->day.text;
	Column columns[PATH_COLUMNS + MOST_INPUTS + 1] = { { .field = "crawlDate" },
							   { .field = "projectId" } };
	Reading reading = {
		.load = load,
		.kind = kind,
		.file = source_origin(source).file,
		.bulk = open_table(load->tenant, kind, error),
		.row = { { VALUE_TEXT, .text = day, .size = strlen(day) },
			 { VALUE_NUMBER, .number = project } },
	};
	Rows rows = { columns, .hint = "crawl-load(5) lists each file's columns" };
	Sink sink = { .reject = reject_row, .reject_data = &reading };

	if (!reading.bulk)
		return false;
	for (size_t i = 0; kind->inputs[i].field; i++)
		columns[PATH_COLUMNS + i] =
			(Column){ kind->inputs[i].field, kind->inputs[i].aliases,
				  kind->inputs[i].need == INPUT_KEY };

	bool ok = read_cells(source, &sink, &(Cells){ &rows, take_row, &reading }, error) &&
		  flush(&reading, error);

	load->tenant->engine->bulk_free(reading.bulk);
	return ok;
}
