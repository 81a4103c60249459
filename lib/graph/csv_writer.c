/*
 * Writes the rows of vertex.csv and edge.csv in either dialect, and replaces the files atomically.
 */
#include "gaoku/graph/csv_writer.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/output.h"
#include "gaoku/core/text.h"
#include "placement_file.h"

const char *const dialect_names[] = { "bgraph", "neo4j", NULL };
const char *const graph_file_names[] = { "vertex.csv", "edge.csv" };

const DialectLayout dialect_layouts[DIALECTS] = {
	{ '#', { "id:ID#name#type#offset", "_outV:START_ID#_inV:END_ID#label:LABEL#weight" } },
	{ ',', { "id:ID,name,:LABEL,offset", ":START_ID,:END_ID,:TYPE,weight:double" } },
};

bool dialect_configured(Dialect *dialect, GError **error)
{
	int choice;

	if (!text_choose(dialect_names, config_text("graph-dialect") ?: "bgraph", &choice, error))
		return fail_prefix_as(error, EX_CONFIG, "graph-dialect: ");
	*dialect = choice;
	return true;
}

const char *const graph_id_prefixes[TYPE_COUNT] = {
	[TYPE_PERSON] = "pe-",	 [TYPE_POSITION] = "po-", [TYPE_ORG] = "or-",
	[TYPE_GOODS] = "go-",	 [TYPE_EVENT] = "ev-",	  [TYPE_PHRASE] = "dy-",
	[TYPE_LITERARY] = "li-", [TYPE_IDIOM] = "id-",	  [TYPE_VERSE] = "ve-",
	[TYPE_DOCUMENT] = "do-", [TYPE_CENTER] = "ce-",	  [TYPE_CONSTANT] = "co-",
	[TYPE_CK] = "ck-",
};

char *graph_id_of(WordType type, const char *name)
{
	g_autofree char *md5 = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);

	return g_strconcat(graph_id_prefixes[type], md5, NULL);
}

struct GraphFiles {
	AtomicFile *vertices, *edges, *placements;
	char separator;
	/* The rows that are not written yet. Large writes are much cheaper than one for each row.
	 */
	GString *vertex_rows, *edge_rows, *placement_rows;
	GString *offsets;
};

enum { MAX_PENDING_BYTES = 256 << 10 };

static AtomicFile *start_file(const char *folder, Dialect dialect, GraphFile file, GError **error)
{
	g_autofree char *path = g_build_filename(folder, graph_file_names[file], NULL);
	g_autofree char *header = g_strconcat(dialect_layouts[dialect].headers[file], "\n", NULL);
	g_autoptr(AtomicFile) output = atomic_file_new(path, error);

	if (!output || !atomic_file_write(output, header, strlen(header), error))
		return NULL;
	return g_steal_pointer(&output);
}

GraphFiles *graph_files_new(const char *folder, Dialect dialect, GError **error)
{
	g_autoptr(GraphFiles) files = g_new0(GraphFiles, 1);
	g_autofree char *placements = g_build_filename(folder, PLACEMENT_FILE, NULL);

	files->separator = dialect_layouts[dialect].separator;
	files->vertex_rows = g_string_new(NULL);
	files->edge_rows = g_string_new(NULL);
	files->placement_rows = g_string_new(NULL);
	files->offsets = g_string_new(NULL);
	if (!file_make_output_folder(folder, error) ||
	    !(files->vertices = start_file(folder, dialect, GRAPH_VERTICES, error)) ||
	    !(files->edges = start_file(folder, dialect, GRAPH_EDGES, error)) ||
	    !(files->placements = atomic_file_new(placements, error)))
		return NULL;
	return g_steal_pointer(&files);
}

void graph_files_free(GraphFiles *files)
{
	g_clear_pointer(&files->vertices, atomic_file_free);
	g_clear_pointer(&files->edges, atomic_file_free);
	g_clear_pointer(&files->placements, atomic_file_free);
	g_string_free(files->placement_rows, true);
	g_string_free(files->vertex_rows, true);
	g_string_free(files->edge_rows, true);
	g_string_free(files->offsets, true);
	g_free(files);
}

char *graph_one_line(const char *text)
{
	GString *line = g_string_new(NULL);

	while (*text) {
		const char *start = text;
		gunichar c = text_next(&text);

		if (c < ' ' || (c >= 0x7f && c < 0xa0) || c == 0x2028 || c == 0x2029)
			g_string_append_c(line, ' ');
		else
			g_string_append_len(line, start, text - start);
	}
	return g_string_free(line, false);
}

void graph_append_cells(GString *row, char separator, const char *first, const char *second,
			WordType type)
{
	const char *cells[] = { first, second, word_type_names[type] };

	for (size_t i = 0; i < G_N_ELEMENTS(cells); i++) {
		csv_append_cell(row, cells[i], separator);
		g_string_append_c(row, separator);
	}
}

static bool write_rows(AtomicFile *file, GString *rows, size_t min_bytes, GError **error)
{
	if (rows->len < min_bytes)
		return true;

	bool ok = atomic_file_write(file, rows->str, rows->len, error);

	g_string_truncate(rows, 0);
	return ok;
}

bool graph_files_vertex(GraphFiles *files, const char *id, const char *name, WordType type,
			const GArray *terms, GError **error)
{
	GString *offsets = g_string_truncate(files->offsets, 0), *row = files->vertex_rows;

	graph_append_cells(row, files->separator, id, name, type);
	/*
	 * List the matched glossary terms from last to first, so that inserting markup for one does
	 * not shift the offsets of the others.
	 */
	for (size_t i = terms->len; i-- > 0;) {
		TermMatch term = g_array_index(terms, TermMatch, i);

		json_append_int(g_string_append_c(offsets, offsets->len ? ',' : '['), term.start);
		json_append_int(g_string_append_c(offsets, '-'), term.end - 1);
	}
	csv_append_cell(row, g_string_append(offsets, terms->len ? "]" : "")->str,
			files->separator);
	g_string_append_c(row, '\n');
	return write_rows(files->vertices, row, MAX_PENDING_BYTES, error);
}

bool graph_files_edges(GraphFiles *files, const char *a, const char *b, WordType label,
		       size_t weight, GError **error)
{
	GString *rows = files->edge_rows;
	size_t start = rows->len;

	csv_append_cell(rows, a, files->separator);
	g_string_append_c(rows, files->separator);

	size_t first = rows->len - start;

	csv_append_cell(rows, b, files->separator);
	g_string_append_c(rows, files->separator);

	size_t second = rows->len - start - first;

	g_string_append_c(g_string_append(rows, word_type_names[label]), files->separator);
	json_append_int(rows, weight);
	g_string_append_c(rows, '\n');

	/* The reverse edge is a copy of the row, with its first two cells exchanged. */
	size_t size = rows->len - start;
	char *row = g_string_set_size(rows, start + 2 * size)->str + start;
	char *end = mempcpy(mempcpy(row + size, row + first, second), row, first);

	memcpy(end, row + first + second, size - first - second);
	return write_rows(files->edges, rows, MAX_PENDING_BYTES, error);
}

bool graph_files_placements(GraphFiles *files, const GString *line, GError **error)
{
	g_string_append_len(files->placement_rows, line->str, line->len);
	return write_rows(files->placements, files->placement_rows, MAX_PENDING_BYTES, error);
}

bool graph_files_commit(GraphFiles *files, GError **error)
{
	AtomicFile *outputs[] = { files->placements, files->vertices, files->edges };
	GString *rows[] = { files->placement_rows, files->vertex_rows, files->edge_rows };

	for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
		if (!write_rows(outputs[i], rows[i], 0, error) ||
		    !atomic_file_sync(outputs[i], error))
			return false;
	for (size_t i = 0; i < G_N_ELEMENTS(outputs); i++)
		if (!atomic_file_commit(outputs[i], error))
			return false;
	return true;
}
