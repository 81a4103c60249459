/* A graph's two or three files, parted by form feeds. What is read makes an index that opens. */
#include "../../lib/graph/graph_index.h"
#include "../../lib/graph/placement_file.h"
#include "fuzz.h"

static void fuzz(Sample sample)
{
	const char *edges = memchr(sample.bytes, '\f', sample.size);

	if (!edges)
		return;

	const char *end = sample.bytes + sample.size;
	const char *rest = memchr(edges + 1, '\f', end - edges - 1) ?: end;

	saved("vertex.csv", sample.bytes, edges - sample.bytes);
	saved("edge.csv", edges + 1, rest - edges - 1);
	saved(PLACEMENT_FILE, rest + (rest < end), end - rest - (rest < end));

	g_autoptr(GError) error = NULL;
	g_autoptr(Tables) tables = tables_read(".", NULL, &error);

	if (!explained(tables && placement_file_read(".", tables, &error), &error))
		return;

	g_autoptr(GBytes) packed = graph_index_pack(tables, NULL);
	g_autoptr(GBytes) image = graph_index_unpack(packed, NULL);
	GraphIndex index;
	Vertex found;

	g_assert_true(image && graph_index_open(&index, image, NULL));
	for (Vertex vertex = 0; vertex < index.vertices; vertex++)
		g_assert_true(vertex < index.articles
				      ? graph_index_find_article(
						&index, vertex_stored_id(&index, vertex), &found)
				      : graph_index_find_entities(
						&index, vertex_name(&index, vertex), &found));
	graph_index_close(&index);
}
