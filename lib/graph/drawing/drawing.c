/* Collects the vertices and edges of a drawing, and passes the valid ones to a format's writer. */
#include "drawing_private.h"

#include <math.h>

const char *const drawing_format_names[] = { "dot", "svg", "graphml", NULL };

struct Drawing {
	GPtrArray *vertices;
	GHashTable *by_id;
	/*
	 * The drawing's edges. They are kept as unresolved records because their vertices may be
	 * added later.
	 */
	GPtrArray *edges;
};

static void vertex_free(void *data)
{
	Vertex *vertex = data;

	g_free(vertex->id);
	g_free(vertex->name);
	g_free(vertex->type);
	g_strfreev(vertex->lines);
	g_free(vertex);
}

Drawing *drawing_new(void)
{
	Drawing *drawing = g_new(Drawing, 1);

	*drawing = (Drawing){
		.vertices = g_ptr_array_new_with_free_func(vertex_free),
		.by_id = g_hash_table_new(g_str_hash, g_str_equal),
		.edges = record_array_new(),
	};
	return drawing;
}

void drawing_free(Drawing *drawing)
{
	g_hash_table_unref(drawing->by_id);
	g_ptr_array_unref(drawing->vertices);
	g_ptr_array_unref(drawing->edges);
	g_free(drawing);
}

bool drawing_has(const Drawing *drawing, const char *vertex_id)
{
	return g_hash_table_contains(drawing->by_id, vertex_id);
}

static bool add_vertex(Drawing *drawing, const Record *record, GError **error)
{
	const char *id = record_require_text(record, "id", error);
	const char *name = record_text_or_empty(record, "name");

	if (!id || drawing_has(drawing, id))
		return id;

	Vertex *vertex = g_new(Vertex, 1);

	*vertex = (Vertex){
		.id = g_strdup(id),
		.name = g_strdup(*name ? name : id),
		.type = g_strdup(record_text_or_empty(record, "type")),
		.time = record_time(record, "publishTime"),
		.depth = json_int(record_get(record, "depth"), -1),
		.index = drawing->vertices->len,
	};
	style_fit_label(vertex);
	g_ptr_array_add(drawing->vertices, vertex);
	g_hash_table_insert(drawing->by_id, vertex->id, vertex);
	return true;
}

bool drawing_add(Record *record, void *data, GError **error)
{
	Drawing *drawing = data;

	if (record_is(record, "kind", "vertex"))
		return add_vertex(drawing, record, error);
	if (!record_is(record, "kind", "edge"))
		return fail(error, EX_DATAERR, "field \"kind\" is neither \"vertex\" nor \"edge\"");
	if (!record_require_text(record, "from", error) ||
	    !record_require_text(record, "to", error))
		return false;
	g_ptr_array_add(drawing->edges, record_copy(record));
	return true;
}

static Edge edge_of(const Drawing *drawing, const Record *record)
{
	double weight = g_ascii_strtod(record_text(record, "weight") ?: "1", NULL);

	return (Edge){
		.from = g_hash_table_lookup(drawing->by_id, record_text(record, "from")),
		.to = g_hash_table_lookup(drawing->by_id, record_text(record, "to")),
		.label = record_text_or_empty(record, "label"),
		.weight = isfinite(weight) && weight > 0 ? weight : 0,
	};
}

/* Returns true the first time that a pair of vertices is seen, in either direction. */
static bool is_new_pair(GHashTable *seen, const Edge *edge)
{
	size_t a = edge->from->index, b = edge->to->index;

	return g_hash_table_add(seen, g_strdup_printf("%zu %zu", MIN(a, b), MAX(a, b)));
}

static Figure figure_of(const Drawing *drawing)
{
	g_autoptr(GHashTable) seen = string_map_new(NULL);
	Figure figure = {
		.vertices = drawing->vertices,
		.edges = g_array_new(false, false, sizeof(Edge)),
		.types = g_ptr_array_new(),
	};

	for (size_t i = 0; i < drawing->vertices->len; i++) {
		char *type = figure_vertex(&figure, i)->type;

		if (*type &&
		    !g_ptr_array_find_with_equal_func(figure.types, type, g_str_equal, NULL))
			g_ptr_array_add(figure.types, type);
	}
	for (size_t i = 0; i < drawing->edges->len; i++) {
		Edge edge = edge_of(drawing, drawing->edges->pdata[i]);

		if (edge.from && edge.to && is_new_pair(seen, &edge)) {
			g_array_append_val(figure.edges, edge);
			figure.max_weight = MAX(figure.max_weight, edge.weight);
		}
	}
	return figure;
}

static void figure_clear(Figure *figure)
{
	g_array_unref(figure->edges);
	g_ptr_array_unref(figure->types);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Figure, figure_clear)

GString *drawing_write(const Drawing *drawing, DrawingFormat format, GError **error)
{
	g_auto(Figure) figure = figure_of(drawing);
	g_autoptr(GString) out = g_string_new(NULL);

	if (format == DRAWING_DOT)
		dot_write(out, &figure);
	else if (format == DRAWING_GRAPHML)
		graphml_write(out, &figure);
	else if (!svg_write(out, &figure, error))
		return NULL;
	return g_steal_pointer(&out);
}

bool drawing_embed(const Drawing *drawing, Language language, GString *html, GError **error)
{
	g_auto(Figure) figure = figure_of(drawing);

	return svg_embed(html, &figure, language, error);
}
