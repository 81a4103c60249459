/* The output of graphwalk expand and graphwalk path, as a drawing. */
#include "gaoku/drawing.h"
#include "section.h"

typedef struct {
	Drawing *drawing;
	size_t vertices;
} Subgraph;

static bool is_vertex(const Record *record)
{
	return record_is(record, "kind", "vertex") && *record_text_or_empty(record, "id");
}

static bool claims(const Record *record)
{
	return is_vertex(record) ||
	       (record_is(record, "kind", "edge") && *record_text_or_empty(record, "from") &&
		*record_text_or_empty(record, "to"));
}

static void gather(Section *section, Record *record)
{
	Subgraph *graph = section->gathered = section->gathered ?: g_new0(Subgraph, 1);

	graph->drawing = graph->drawing ?: drawing_new();
	if (!is_vertex(record) || graph->vertices++ < section->limit)
		drawing_add(record, graph->drawing, NULL);
}

static void subgraph_free(void *graph)
{
	drawing_free(((Subgraph *)graph)->drawing);
	g_free(graph);
}

static bool write_graph(Page *page, const Section *section, GError **error)
{
	const Subgraph *graph = section->gathered;

	if (!drawing_embed(graph->drawing, page->language, page->html, error))
		return false;
	page_left_out(page, section->limit, graph->vertices, UNIT_NAME);
	return true;
}

const Kind graph_kind = {
	.headings = { "关系图", "Graph" },
	.claims = claims,
	.limit = 150,
	.wide = true,
	.gather = gather,
	.free_gathered = subgraph_free,
	.write = write_graph,
};
