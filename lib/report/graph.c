/* Shows the output of `graphwalk expand` and `graphwalk path` as a drawing in a report. */
#include "gaoku/graph/drawing.h"
#include "section.h"

typedef struct {
	Drawing *drawing;
	size_t vertices;
} Subgraph;

static bool is_vertex(const Record *record)
{
	return record_is(record, "kind", "vertex") && *record_text_or_empty(record, "id");
}

static bool matches(const Record *record)
{
	return is_vertex(record) ||
	       (record_is(record, "kind", "edge") && *record_text_or_empty(record, "from") &&
		*record_text_or_empty(record, "to"));
}

static bool joins_drawn(const Drawing *drawing, const Record *edge)
{
	return drawing_has(drawing, record_text(edge, "from")) &&
	       drawing_has(drawing, record_text(edge, "to"));
}

/* Adds a vertex's name to the section's heading if the query started from that vertex. */
static void add_to_heading(Section *section, const Record *vertex)
{
	g_autofree char *before = section->about;
	const char *name = record_is(vertex, "depth", "0") ? record_text(vertex, "name") : NULL;

	section->about = before && name && strcmp(before, name) != 0
				 ? g_strconcat(before, " – ", name, NULL)
				 : g_strdup(before ?: name);
}

/*
 * Adds a vertex or edge to the drawing. Once the drawing is full, no more vertices will be added,
 * so an edge is kept only if both its ends are already drawn.
 */
static void gather(Section *section, Record *record)
{
	Subgraph *graph = section->gathered = section->gathered ?: g_new0(Subgraph, 1);

	graph->drawing = graph->drawing ?: drawing_new();

	bool full = graph->vertices >= section->limit;

	if (!is_vertex(record)) {
		if (!full || joins_drawn(graph->drawing, record))
			drawing_add(record, graph->drawing, NULL);
	} else if (!drawing_has(graph->drawing, record_text(record, "id"))) {
		graph->vertices++;
		if (!full && drawing_add(record, graph->drawing, NULL))
			add_to_heading(section, record);
	}
}

static void subgraph_free(void *graph)
{
	drawing_free(((Subgraph *)graph)->drawing);
	g_free(graph);
}

static bool write_graph(Page *page, const Section *section, GError **error)
{
	const Subgraph *graph = section->gathered;

	if (!page_drawing(page, graph->drawing, error))
		return false;
	page_left_out(page, section->limit, graph->vertices, UNIT_NAME);
	return true;
}

const SectionKind graph_kind = {
	.headings = { "关系图", "Graph" },
	.matches = matches,
	.limit = 150,
	.wide = true,
	.gather = gather,
	.free_gathered = subgraph_free,
	.write = write_graph,
};
