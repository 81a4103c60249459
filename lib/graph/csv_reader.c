/* Parses and validates vertex.csv and edge.csv. */
#include "csv_reader.h"
#include "gaoku/core/input_source.h"
#include "gaoku/core/text.h"

#include <float.h>

enum { FIELD_COUNT = 4 };

typedef bool (*RowFn)(Tables *tables, char **fields, size_t line, GError **error);

/* Unquotes the CSV field at *cursor in place, and moves *cursor past its closing quote. */
static bool unquote(char **cursor, char separator, GError **error)
{
	char *out = *cursor, *p = out + 1;

	for (; *p && (*p != '"' || p[1] == '"'); p++)
		*out++ = *(p += *p == '"');
	if (!*p)
		return fail(error, EX_DATAERR, "a quoted field does not end on its line");
	*out = '\0';
	*cursor = ++p;
	return !*p || *p == separator ||
	       fail(error, EX_DATAERR, "a field goes on after its closing quotation mark");
}

static bool split(char *line, char separator, char **fields, GError **error)
{
	size_t count = 0;

	for (char *p = line;; *p++ = '\0') {
		if (count++ < FIELD_COUNT)
			fields[count - 1] = p;
		if (*p == '"' && !unquote(&p, separator, error))
			return false;
		if (!*(p = strchrnul(p, separator)))
			break;
	}
	return count == FIELD_COUNT ||
	       fail(error, EX_DATAERR, "expected %d fields, found %zu", FIELD_COUNT, count);
}

static bool is_header(const char *line, Dialect dialect, GraphFile file)
{
	g_autoptr(GString) bare = g_string_new(line);

	g_string_replace(bare, "\"", "", 0);
	return strcmp(g_strstrip(bare->str), dialect_layouts[dialect].headers[file]) == 0;
}

/*
 * Checks the header line of a graph's CSV file. The header of vertex.csv determines the CSV
 * dialect.
 */
static bool check_header(Tables *tables, GraphFile file, const char *line, GError **error)
{
	if (file == GRAPH_VERTICES && is_header(line, DIALECT_NEO4J, file))
		tables->dialect = DIALECT_NEO4J;
	if (is_header(line, tables->dialect, file))
		return true;
	if (file == GRAPH_EDGES)
		return fail(error, EX_DATAERR, "expected the header \"%s\"",
			    dialect_layouts[tables->dialect].headers[file]);
	return fail(error, EX_DATAERR, "expected the header \"%s\" or \"%s\"",
		    dialect_layouts[DIALECT_BGRAPH].headers[file],
		    dialect_layouts[DIALECT_NEO4J].headers[file]);
}

/*
 * Returns whether a vertex is an article. An entity from the word library can have the same type,
 * DOCUMENT, but its id is derived from its name.
 */
static bool is_article(WordType type, const char *id, const char *name)
{
	if (type != TYPE_DOCUMENT || !g_str_has_prefix(id, graph_id_prefixes[type]))
		return type == TYPE_DOCUMENT;

	g_autofree char *word_id = graph_id_of(type, name);

	return strcmp(id, word_id) != 0;
}

VertexRow *tables_add_vertex(Tables *tables, const VertexRow *fields, const char *id,
			     const char *name)
{
	VertexRow *row = g_malloc(sizeof(VertexRow) + strlen(id) + strlen(name) + 2);

	*row = *fields;
	row->name = memcpy(stpcpy(row->id, id) + 1, name, strlen(name) + 1);
	tables->articles += row->article;
	g_ptr_array_add(tables->vertices, row);
	return row;
}

static bool add_vertex(Tables *tables, char **fields, size_t line, GError **error)
{
	const char *id = fields[0], *name = fields[1];
	const VertexRow *first = g_hash_table_lookup(tables->by_id, id);
	int type;

	if (!*id)
		return fail(error, EX_DATAERR, "the vertex has no id");
	if (first)
		return fail(error, EX_DATAERR, "the id \"%s\" is repeated from line %zu", id,
			    first->line);
	if (!text_choose(word_type_names, fields[2], &type, error))
		return fail_prefix(error, "could not read the type: ");

	VertexRow values = { type, is_article(type, id, name), .time = TIME_NONE, .line = line };
	VertexRow *row = tables_add_vertex(tables, &values, id, name);

	g_hash_table_insert(tables->by_id, row->id, row);
	return true;
}

static bool add_edge(Tables *tables, char **fields, G_GNUC_UNUSED size_t line, GError **error)
{
	VertexRow *from = g_hash_table_lookup(tables->by_id, fields[0]);
	VertexRow *to = g_hash_table_lookup(tables->by_id, fields[1]);
	char *end;
	double weight = g_ascii_strtod(fields[3], &end);

	if (!from || !to)
		return fail(error, EX_DATAERR, "the edge dangles: no vertex has the id \"%s\"",
			    fields[from ? 1 : 0]);
	if (from->article == to->article)
		return fail(error, EX_DATAERR, "the edge must have an article at just one end");
	if (!*fields[2])
		return fail(error, EX_DATAERR, "the edge has no label");
	if (end == fields[3] || *end || !(weight >= 0 && weight <= FLT_MAX))
		return fail(error, EX_DATAERR, "the weight \"%s\" is not a number, 0 or more",
			    fields[3]);

	EdgeRow edge = { from->article ? from : to, from->article ? to : from,
			 .weight = (float)weight };

	g_array_append_val(tables->edges, edge);
	tables->edge_count++;
	return true;
}

static bool read_lines_of(Tables *tables, GraphFile file, InputSource *source, GError **error)
{
	RowFn add = file == GRAPH_VERTICES ? add_vertex : add_edge;
	bool has_header = false;
	char *line, *fields[FIELD_COUNT];
	size_t size;

	while (source_line(source, &line, &size, error)) {
		if (!line)
			return has_header || check_header(tables, file, "", error);
		if (!line[strspn(line, " \t")] && !memchr(line, '\0', size))
			continue;
		if (!text_check(line, size, error))
			return false;
		if (!has_header && !check_header(tables, file, line, error))
			return false;
		if (has_header &&
		    (!split(line, dialect_layouts[tables->dialect].separator, fields, error) ||
		     !add(tables, fields, source_origin(source).line, error)))
			return false;
		has_header = true;
	}
	return false;
}

Tables *tables_new(void)
{
	Tables *tables = g_new0(Tables, 1);

	tables->vertices = g_ptr_array_new_with_free_func(g_free);
	tables->by_id = g_hash_table_new(g_str_hash, g_str_equal);
	tables->edges = g_array_new(false, false, sizeof(EdgeRow));
	return tables;
}

Tables *tables_read(const char *folder, const char *encoding, GError **error)
{
	g_autoptr(Tables) tables = tables_new();

	for (GraphFile file = 0; file < GRAPH_FILES; file++) {
		g_autofree char *path = g_build_filename(folder, graph_file_names[file], NULL);
		g_autoptr(InputSource) source = source_open(path, encoding, error);

		if (!source)
			return NULL;
		if (read_lines_of(tables, file, source, error))
			continue;
		/*
		 * Add the file name to the error message, except for an I/O error, which already
		 * has it.
		 */
		if (error && !error_is(*error, EX_IOERR))
			g_prefix_error(error, "%s:%zu: ", path, MAX(source_origin(source).line, 1));
		return NULL;
	}
	return g_steal_pointer(&tables);
}

void tables_free(Tables *tables)
{
	g_hash_table_unref(tables->by_id);
	g_ptr_array_unref(tables->vertices);
	g_array_unref(tables->edges);
	g_free(tables);
}
