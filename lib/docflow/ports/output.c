/*
 * Claims, opens and writes a flow's output. Files (plain, gzipped or workbooks) and standard output
 * are handled here; collections and tables have files of their own.
 */
#include "gaoku/core/output.h"
#include "ports_private.h"

#include <sys/stat.h>
#include <zlib.h>

enum { GZIP_WINDOW = 15 + 16, GZIP_MEMORY = 8 };

struct FlowOutput {
	const Port *port;
	char *run;
	Store *store;
	Printer printer;
	AtomicFile *file;
	Output *workbook; /* The writer of `file` if that is a workbook, or else NULL. */
	FlowTable *table;
};

static bool check_file(const Flow *flow, GError **error)
{
	const char *path = flow->output.place;
	struct stat output, input;

	if (file_has_extension(path, ".xls")) {
		error_set(error, EX_CANTCREAT, "\"%s\": the old .xls format cannot be written",
			  path);
		return fail_hint(error, "for a workbook, end the name in .xlsx");
	}
	if (stat(path, &output) == 0) {
		if (!S_ISREG(output.st_mode))
			return fail(error, EX_CANTCREAT, "\"%s\" is not a regular file", path);
		if (flow->input.kind == PORT_FILE && stat(flow->input.place, &input) == 0 &&
		    input.st_dev == output.st_dev && input.st_ino == output.st_ino)
			return fail(error, EX_CANTCREAT, "\"%s\" is also the input", path);
	}

	g_autoptr(AtomicFile) trial = atomic_file_new(path, error);

	return trial;
}

static bool claim(const Flow *flow, const char *run, Store *store, GError **error)
{
	const Port *input = &flow->input, *port = &flow->output;

	if (port_is_serial(port))
		return port->kind == PORT_STREAM || check_file(flow, error);
	if (input->kind == port->kind &&
	    (port->kind == PORT_MYSQL ? table_is_same(input, port)
				      : strcmp(input->place, port->place) == 0)) {
		error_set(error, EX_CANTCREAT, "\"%s\": it is also the input", port->place);
		return fail_hint(error, "name a new one; docflow apply then writes back");
	}
	if (port->kind == PORT_COLLECTION)
		return collection_claim(store, port->place, run, error);

	g_autoptr(FlowTable) table = flow_table_open(port, error);

	return table && table_claim(table, run, error);
}

bool flow_output_claim(const Flow *flow, const char *run, Store *store, GError **error)
{
	return claim(flow, run, store, error) || fail_prefix(error, "[output] ");
}

bool flow_output_check(const Flow *flow, Store *store, GError **error)
{
	return flow_output_claim(flow, NULL, store, error);
}

static bool open_file(FlowOutput *output, GError **error)
{
	const char *path = output->port->place;

	output->file = atomic_file_new(path, error);
	if (!output->file || !file_has_extension(path, ".xlsx"))
		return output->file;

	/* The file is the flow's only result, so it keeps every field. */
	OutputStyle style = { FORMAT_XLSX, .all_fields = true, .language = LANGUAGE_EN,
			      .file = output->file };

	output->workbook = output_new(&style);
	return output_check_style(&style, error);
}

FlowOutput *flow_output_open(const Port *port, const char *run, Store *store,
			     const Printer *printer, GError **error)
{
	g_autoptr(FlowOutput) output = g_new(FlowOutput, 1);
	bool ok;

	*output = (FlowOutput){ port, g_strdup(run), .store = store };
	if (printer)
		output->printer = *printer;
	if (port->kind == PORT_STREAM)
		ok = output->printer.print || fail(error, EX_CONFIG, "it is not set");
	else if (port->kind == PORT_FILE)
		ok = open_file(output, error);
	else if (port->kind == PORT_COLLECTION)
		ok = collection_check_owner(store, port->place, run, error);
	else
		ok = (output->table = flow_table_open(port, error)) &&
		     table_check_owner(output->table, run, error);
	if (ok)
		return g_steal_pointer(&output);
	return fail_prefix_null(error, "[output] ");
}

void flow_output_free(FlowOutput *output)
{
	g_clear_pointer(&output->workbook, output_free);
	g_clear_pointer(&output->file, atomic_file_free);
	g_clear_pointer(&output->table, flow_table_free);
	g_free(output->run);
	g_free(output);
}

/* Writes some bytes as one gzip member. A gzip file may consist of any number of members. */
static bool write_member(AtomicFile *file, const char *bytes, size_t size, GError **error)
{
	z_stream stream = { .next_in = (Bytef *)bytes, .avail_in = size };

	if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, GZIP_WINDOW, GZIP_MEMORY,
			 Z_DEFAULT_STRATEGY) != Z_OK)
		return fail(error, EX_OSERR, "could not compress: out of memory");
	stream.avail_out = deflateBound(&stream, size);

	g_autofree Bytef *member = stream.next_out = g_malloc(stream.avail_out);
	bool ended = deflate(&stream, Z_FINISH) == Z_STREAM_END;

	deflateEnd(&stream);
	return ended ? atomic_file_write(file, member, stream.total_out, error)
		     : fail(error, EX_SOFTWARE, "could not compress a batch");
}

static bool write_file(FlowOutput *output, const char *bytes, size_t size, GError **error)
{
	if (g_str_has_suffix(output->port->place, ".gz"))
		return write_member(output->file, bytes, size, error);
	return atomic_file_write(output->file, bytes, size, error);
}

bool flow_output_write(FlowOutput *output, size_t number, const GString *lines, GError **error)
{
	if (!lines->len)
		return true;
	if (output->port->kind == PORT_STREAM)
		return output->printer.print(lines, output->printer.data, error);
	if (output->file && !output->workbook)
		return write_file(output, lines->str, lines->len, error);

	g_autoptr(GPtrArray) records = records_of_lines(lines, error);

	bool ok = records;

	if (ok && output->workbook)
		for (size_t i = 0; ok && i < records->len; i++)
			ok = output_record(output->workbook, records->pdata[i], error);
	else if (ok && output->table)
		ok = table_write(output->table, number, records, error);
	else if (ok)
		ok = collection_write(output->store, output->port->place, output->run, number,
				      records, error);
	return ok || fail_prefix(error, "[output] ");
}

bool flow_output_finish(FlowOutput *output, GError **error)
{
	if (output->workbook)
		return output_finish(output->workbook, error) &&
		       atomic_file_commit(output->file, error);
	/* The empty write makes an empty .gz file valid, since gzip needs at least one member. */
	if (output->file)
		return write_file(output, "", 0, error) && atomic_file_commit(output->file, error);
	return output->port->kind != PORT_COLLECTION ||
	       store_refresh(output->store, output->port->place, error);
}

bool flow_output_empty(FlowOutput *output, GError **error)
{
	if (output->port->kind == PORT_COLLECTION)
		return collection_empty(output->store, output->port->place, output->run, error);
	return !output->table || table_empty(output->table, error);
}
