/*
 * Finds a shortest path between two names in the graph, preferring rare entities, and articles that
 * name few entities and tie the two on the path closely. The search assumes that unchecked vertices
 * have not been taken down or deleted, and is repeated if one on the path has been.
 */
#include "reader.h"

#include <math.h>

typedef struct {
	/*
	 * The vertex's distance from the path's goal plus one, or 0 if the search has not reached
	 * it.
	 */
	uint32_t level;
	Vertex next;   /* The vertex that follows this one towards the path's goal. */
	uint32_t link; /* The index of the link from that vertex to this one. */
	float cost;
} PathStep;

typedef struct {
	GraphReader *reader;
	GArray *from, *to;
	bool roundups; /* True if the path may pass through round-ups. */
	PathStep *steps;
} PathSearch;

static void visit_neighbours(const PathSearch *search, Vertex vertex, GArray *reached)
{
	const GraphReader *reader = search->reader;
	PathStep here = search->steps[vertex];

	if (reader->index.entries[vertex].roundup && !search->roundups && here.level > 1)
		return;

	bool is_passed_through = reader_is_article(reader, vertex) && here.level > 1;
	Placement entry =
		is_passed_through ? reader->index.placements[here.link] : (Placement){ 0 };

	for (Links links = vertex_links(&reader->index, vertex); links.at < links.end; links.at++) {
		PathStep *there = &search->steps[links.at->to];

		if ((there->level && there->level <= here.level) ||
		    reader_is_hidden(reader, links.at->to))
			continue;

		Placement placement = link_placement(&reader->index, links.at);
		float tie = (1 + links.at->weight) * closeness_of(entry, placement);
		float cost = here.cost + logf((1 + reader_degree(reader, links.at->to)) / tie);

		if (!there->level)
			g_array_append_vals(reached, &links.at->to, 1);
		if (!there->level || cost < there->cost)
			*there = (PathStep){ here.level + 1, vertex, links.at - reader->index.links,
					     cost };
	}
}

/* Returns the cheapest start vertex that the search has reached, or NULL. */
static const PathStep *best_start(const PathSearch *search)
{
	const PathStep *best = NULL;

	for (size_t i = 0; i < search->from->len; i++) {
		const PathStep *step = &search->steps[vertex_at(search->from, i)];

		if (step->level && (!best || step->cost < best->cost))
			best = step;
	}
	return best;
}

/* Searches breadth-first from the goal. Returns the path from the start, or an empty array. */
static GArray *search_once(const PathSearch *search)
{
	g_autoptr(GArray) queue = g_array_copy(search->to);
	GArray *path = vertices_new();

	memset(search->steps, 0, search->reader->index.vertices * sizeof(PathStep));
	for (size_t i = 0; i < queue->len; i++)
		search->steps[vertex_at(queue, i)].level = 1;
	for (size_t done = 0; done < queue->len && !best_start(search);)
		for (size_t end = queue->len; done < end; done++)
			visit_neighbours(search, vertex_at(queue, done), queue);
	for (const PathStep *step = best_start(search); step;
	     step = step->level > 1 ? &search->steps[step->next] : NULL)
		g_array_append_vals(path, &(Vertex){ step - search->steps }, 1);
	return path;
}

static GArray *search_live(const PathSearch *search, GError **error)
{
	for (;;) {
		g_autoptr(GArray) path = search_once(search);
		size_t length = path->len;

		if (!reader_keep_live(search->reader, path, error))
			return NULL;
		if (path->len == length)
			return g_steal_pointer(&path);
	}
}

/* Converts a path to records. A vertex's depth is its distance from the nearer end. */
static GPtrArray *to_records(const PathSearch *search, const GArray *path)
{
	GPtrArray *records = record_array_new();

	for (size_t i = 0; i < path->len; i++)
		reader_add_vertex(search->reader, records, vertex_at(path, i),
				  MIN(i, path->len - 1 - i));
	for (size_t i = 0; i + 1 < path->len; i++) {
		PathStep step = search->steps[vertex_at(path, i)];

		reader_add_edge(search->reader, records, vertex_at(path, i),
				(Link){ step.next, search->reader->index.links[step.link].weight });
	}
	return records;
}

GPtrArray *graph_path(GraphReader *reader, const GraphQuery *query, GError **error)
{
	g_autoptr(GArray) starts = reader_find(reader, query->name, error);
	g_autoptr(GArray) goals = starts ? reader_find(reader, query->goal, error) : NULL;

	if (!goals)
		return reader_finish_query(reader, NULL, error);
	reader_set_window(reader, query->window);
	if (!reader_keep_live(reader, starts, error) || !reader_keep_live(reader, goals, error))
		return reader_finish_query(reader, NULL, error);

	g_autofree PathStep *steps = g_new(PathStep, reader->index.vertices);
	PathSearch search = { reader, starts, goals, false, steps };
	g_autoptr(GArray) path = search_live(&search, error);

	if (path && !path->len) {
		search.roundups = true;
		g_array_unref(path);
		path = search_live(&search, error);
		reader->used_roundups = path && path->len;
	}

	bool ok = path && reader_load_details(reader, path, error);

	return reader_finish_query(reader, ok ? to_records(&search, path) : NULL, error);
}
