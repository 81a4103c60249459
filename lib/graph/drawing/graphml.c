/* Writes a drawing as GraphML, for Gephi, yEd, Cytoscape and NetworkX. */
#include "drawing_private.h"
#include "gaoku/core/markup.h"

/* Each vertex's name is written twice, because Gephi shows "label" and Cytoscape shows "name". */
static const char opening[] =
	"<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
	"<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n"
	"<key id=\"name\" for=\"node\" attr.name=\"name\" attr.type=\"string\"/>\n"
	"<key id=\"label\" for=\"node\" attr.name=\"label\" attr.type=\"string\"/>\n"
	"<key id=\"type\" for=\"node\" attr.name=\"type\" attr.type=\"string\"/>\n"
	"<key id=\"depth\" for=\"node\" attr.name=\"depth\" attr.type=\"long\"/>\n"
	"<key id=\"time\" for=\"node\" attr.name=\"publishTime\" attr.type=\"string\"/>\n"
	"<key id=\"relation\" for=\"edge\" attr.name=\"label\" attr.type=\"string\"/>\n"
	"<key id=\"weight\" for=\"edge\" attr.name=\"weight\" attr.type=\"double\"/>\n"
	"<graph id=\"gaoku\" edgedefault=\"undirected\">\n";

void graphml_write(GString *out, const Figure *figure)
{
	g_string_append(out, opening);
	for (size_t i = 0; i < figure->vertices->len; i++) {
		const Vertex *vertex = figure_vertex(figure, i);

		markup_printf(out,
			      "<node id=\"%s\"><data key=\"name\">%s</data>"
			      "<data key=\"label\">%s</data><data key=\"type\">%s</data>",
			      vertex->id, vertex->name, vertex->name, vertex->type);
		if (vertex->depth >= 0)
			markup_printf(out, "<data key=\"depth\">%lld</data>",
				      (long long)vertex->depth);
		if (vertex->time != TIME_NONE)
			markup_printf(out, "<data key=\"time\">%s</data>",
				      time_format(vertex->time).text);
		g_string_append(out, "</node>\n");
	}
	for (size_t i = 0; i < figure->edges->len; i++) {
		const Edge *edge = figure_edge(figure, i);

		markup_printf(out,
			      "<edge source=\"%s\" target=\"%s\"><data key=\"relation\">%s</data>"
			      "<data key=\"weight\">%.15g</data></edge>\n",
			      edge->from->id, edge->to->id, edge->label, edge->weight);
	}
	g_string_append(out, "</graph>\n</graphml>\n");
}
