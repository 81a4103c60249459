/* Streams one crawl file into its table. */
#include "crawl_private.h"

enum {
	MAX_FAULTS = 20,
	/*
	 * Each row begins with two columns taken from the crawl file's path: the day and the
	 * project. The file may also state them.
	 */
	PATH_COLUMNS = 2,
	MAX_TABLE_COLUMNS = PATH_COLUMNS + 2 * MAX_FILE_COLUMNS,
};

typedef struct {
	TenantLoad *load;
	const CrawlFileKind *kind;
	const char *file;
	BulkInsert *bulk;
	SqlValue row[MAX_TABLE_COLUMNS];
} FileLoader;

static bool add_fault(TenantLoad *load, Origin origin, const char *cause, GError **error)
{
	if (load->faults->len == MAX_FAULTS)
		return fail(error, EX_DATAERR, "there are more than %d bad rows", MAX_FAULTS);
	g_ptr_array_add(load->faults, g_error_new(GAOKU_ERROR, EX_DATAERR, "%s:%zu: %s",
						  origin.file, origin.line, cause));
	return true;
}

/* Handles a failed insert. A duplicate key counts as a bad row; any other error ends the load. */
static bool handle_insert_error(FileLoader *loader, GError **cause, GError **error)
{
	if (!error_is(*cause, EX_DATAERR))
		return fail_with(error, cause);

	g_autoptr(GString) message = g_string_new(NULL);

	for (const InputColumn *input = loader->kind->inputs; input->field; input++)
		if (input->need == INPUT_KEY)
			g_string_append_printf(message, "%s %s",
					       message->len ? " and"
							    : "an earlier row has the same",
					       input->field);
	return add_fault(loader->load, (Origin){ loader->file, loader->bulk->failed_line },
			 message->str, error);
}

/* Inserts the buffered rows, unless the load has already found a fault. */
static bool flush(FileLoader *loader, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (loader->load->faults->len)
		return true;
	return loader->load->tenant->engine->bulk_flush(loader->bulk, &cause) ||
	       handle_insert_error(loader, &cause, error);
}

static bool reject_row(const Reject *reject, void *data, GError **error)
{
	FileLoader *loader = data;

	return flush(loader, error) &&
	       add_fault(loader->load, reject->origin, reject->cause->message, error);
}

/* Returns true if a cell names the given day, or says that its row is undated. */
static bool fits_day(CellText cell, const char *day)
{
	if (cell.size == strlen(day) && memcmp(cell.text, day, cell.size) == 0)
		return true;

	g_autofree char *text = g_strndup(cell.text, cell.size);
	Time time;

	if (!time_parse(text, &time, NULL))
		return time_text_is_undated(text);
	return g_str_equal(time_format_period(time, PERIOD_DAY).text, day);
}

/* Checks that a row's crawlDate and projectId, if it has them, agree with the file's path. */
static bool check_path(const FileLoader *loader, const CellText *cells, GError **error)
{
	int64_t project;

	if (cells[0].size && !fits_day(cells[0], loader->row[0].text))
		return refuse_cell("crawlDate", cells[0], "the day of the file's folder", error);
	if (cells[1].size &&
	    !(parse_number(cells[1], &project) && project == loader->row[1].number))
		return refuse_cell("projectId", cells[1], "the project in the file's name", error);
	return true;
}

static bool insert_row(const CellText *cells, Origin origin, void *data, GError **error)
{
	FileLoader *loader = data;
	TenantLoad *load = loader->load;
	g_autoptr(GError) cause = NULL;

	if (!check_path(loader, cells, error) ||
	    !convert_cells(load->crawl, loader->kind->inputs, cells + PATH_COLUMNS,
			   loader->row + PATH_COLUMNS, error))
		return false;
	load->rows++;
	if (load->faults->len)
		return true;
	return load->tenant->engine->bulk_add(loader->bulk, loader->row, origin.line, &cause) ||
	       handle_insert_error(loader, &cause, error);
}

static BulkInsert *open_table(Tenant *tenant, const CrawlFileKind *kind, GError **error)
{
	g_autoptr(GString) insert = g_string_new(NULL);
	g_autoptr(GString) placeholders = g_string_new("(?)");
	size_t width = PATH_COLUMNS;

	g_string_printf(insert, "INSERT INTO %s (crawl_date, project_id", kind->table);
	for (const InputColumn *input = kind->inputs; input->field; input++) {
		g_string_append_printf(insert, ", %s", input->columns);
		width += strchr(input->columns, ',') ? 2 : 1;
	}
	g_string_append(insert, ") VALUES");
	for (size_t i = 1; i < width; i++)
		g_string_insert(placeholders, 1, "?,");
	return tenant->engine->bulk_new(tenant, insert->str, placeholders->str, width, error);
}

bool load_file(TenantLoad *load, const CrawlFileKind *kind, int64_t project, InputSource *source,
	       GError **error)
{
	const char *day = load->crawl->day.text;
	Column columns[PATH_COLUMNS + MAX_FILE_COLUMNS + 1] = { { .field = "crawlDate" },
								{ .field = "projectId" } };
	FileLoader loader = {
		.load = load,
		.kind = kind,
		.file = source_origin(source).file,
		.bulk = open_table(load->tenant, kind, error),
		.row = { { VALUE_TEXT, .text = day, .size = strlen(day) },
			 { VALUE_NUMBER, .number = project } },
	};
	RowSchema rows = { columns, .hint = "crawl-load(5) lists each file's columns" };
	Sink sink = { .reject = reject_row, .reject_data = &loader };

	if (!loader.bulk)
		return false;
	for (size_t i = 0; kind->inputs[i].field; i++)
		columns[PATH_COLUMNS + i] =
			(Column){ kind->inputs[i].field, kind->inputs[i].aliases,
				  kind->inputs[i].need == INPUT_KEY };

	bool ok = read_cells(source, &sink, &(CellHandler){ &rows, insert_row, &loader }, error) &&
		  flush(&loader, error);

	load->tenant->engine->bulk_free(loader.bulk);
	return ok;
}
