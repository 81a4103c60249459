/*
 * Finds the subgraph around a name. Each depth gets a share of the vertex limit, so that a name's
 * articles do not crowd out the entities they lead to. Unused shares are distributed again.
 */
#include "gaoku/core/compare.h"
#include "reader.h"

#include <math.h>

typedef struct {
	GraphReader *reader;
	const GraphQuery *query;
	GArray *chosen;
	/* For each vertex, its depth in the search plus one, or 0 if the search has not seen it. */
	uint32_t *levels;
	bool *is_chosen;
} Expansion;

typedef struct {
	Vertex vertex;
	double score;
	Time time;
} Candidate;

static int compare_scores(const void *left, const void *right)
{
	const Candidate *a = left, *b = right;

	return COMPARE(b->score, a->score) ?:
		COMPARE(b->time, a->time) ?: (int)(a->vertex - b->vertex);
}

/*
 * Scores a link's target. An article scores less the more entities it names, and an entity scores
 * less the more articles name it. Both score less if the article has the entity only in passing.
 */
static double link_score(const GraphReader *reader, Link link, Placement placement)
{
	double degree = MAX(reader_degree(reader, link.to), 1);
	double all = reader->shown_articles;

	if (reader->index.entries[link.to].roundup)
		return 0;
	return log2f(2 + link.weight) * placement_share(placement) *
	       (reader_is_article(reader, link.to) ? 1 / log2(8 + degree) : log2(1 + all / degree));
}

/*
 * Returns true if the search continues from a vertex. It stops at round-ups, except at the start.
 */
static bool continues_from(const Expansion *expansion, Vertex vertex, uint32_t depth)
{
	return expansion->levels[vertex] == depth &&
	       (depth == 1 || !expansion->reader->index.entries[vertex].roundup);
}

/* Returns the unchosen vertices at `depth` that adjoin a chosen vertex, best first. */
static GArray *find_candidates(Expansion *expansion, uint32_t depth)
{
	const GraphReader *reader = expansion->reader;
	GArray *candidates = g_array_new(false, false, sizeof(Candidate));
	/*
	 * `slots` holds, for each vertex, its index in `candidates` plus one, or 0 if it is not a
	 * candidate.
	 */
	g_autofree uint32_t *slots = g_new0(uint32_t, reader->index.vertices);

	for (size_t i = 0; i < expansion->chosen->len; i++) {
		Vertex from = vertex_at(expansion->chosen, i);
		Links links = vertex_links(&reader->index, from);

		for (; continues_from(expansion, from, depth) && links.at < links.end; links.at++) {
			Vertex to = links.at->to;
			uint32_t *level = &expansion->levels[to];

			*level = *level ? MIN(*level, depth + 1) : depth + 1;
			if (*level <= depth || expansion->is_chosen[to] ||
			    reader_is_hidden(reader, to) ||
			    !reader_is_wanted(reader, to, expansion->query->types))
				continue;

			Candidate fresh = { to, 0,
					    reader_is_article(reader, to) ? reader->index.times[to]
									  : 0 };

			if (!slots[to])
				slots[to] = g_array_append_val(candidates, fresh)->len;
			g_array_index(candidates, Candidate, slots[to] - 1).score += link_score(
				reader, *links.at, link_placement(&reader->index, links.at));
		}
	}
	g_array_sort(candidates, compare_scores);
	return candidates;
}

static void choose(Expansion *expansion, const GArray *vertices)
{
	for (size_t i = 0; i < vertices->len; i++)
		expansion->is_chosen[vertex_at(vertices, i)] = true;
	g_array_append_vals(expansion->chosen, vertices->data, vertices->len);
}

/* Adds up to `share` more vertices at one search depth to the subgraph. */
static bool choose_at_depth(Expansion *expansion, uint32_t depth, size_t share, GError **error)
{
	g_autoptr(GArray) candidates = find_candidates(expansion, depth);

	for (size_t next = 0; share && next < candidates->len;) {
		g_autoptr(GArray) batch = vertices_new();

		while (batch->len < share && next < candidates->len)
			g_array_append_val(batch,
					   g_array_index(candidates, Candidate, next++).vertex);
		if (!reader_keep_live(expansion->reader, batch, error))
			return false;
		choose(expansion, batch);
		share -= batch->len;
	}
	return true;
}

static bool reaches(const Expansion *expansion, uint32_t depth)
{
	for (size_t i = 0; i < expansion->chosen->len; i++)
		if (continues_from(expansion, vertex_at(expansion->chosen, i), depth))
			return true;
	return false;
}

/*
 * Adds vertices to the subgraph until its limit is reached. Odd depths, which hold articles, get
 * half the quota of the others, because entities take less room in a drawing and say more.
 */
static bool grow(Expansion *expansion, GError **error)
{
	const GraphQuery *query = expansion->query;
	const GArray *chosen = expansion->chosen;

	for (size_t before = 0; before < chosen->len;) {
		before = chosen->len;
		for (uint32_t depth = 1; depth <= query->depth && chosen->len < query->limit &&
					 reaches(expansion, depth);
		     depth++) {
			size_t room = query->limit - chosen->len;
			size_t deeper = MIN(query->depth - depth, room - 1);
			size_t share = deeper ? room / (deeper + 1) / (1 + depth % 2) : room;

			if (!choose_at_depth(expansion, depth, MAX(share, 1), error))
				return false;
		}
	}
	return true;
}

static int compare_levels(const void *left, const void *right, void *data)
{
	const uint32_t *levels = data;

	return (int)(levels[*(const Vertex *)left] - levels[*(const Vertex *)right]);
}

static GPtrArray *to_records(const Expansion *expansion)
{
	const GraphReader *reader = expansion->reader;
	GArray *chosen = expansion->chosen;
	GPtrArray *records = record_array_new();

	g_array_sort_with_data(chosen, compare_levels, expansion->levels);
	for (size_t i = 0; i < chosen->len; i++)
		reader_add_vertex(reader, records, vertex_at(chosen, i),
				  expansion->levels[vertex_at(chosen, i)] - 1);
	for (size_t i = 0; i < chosen->len; i++) {
		Vertex from = vertex_at(chosen, i);
		Links links = vertex_links(&reader->index, from);

		for (; reader_is_article(reader, from) && links.at < links.end; links.at++)
			if (expansion->is_chosen[links.at->to])
				reader_add_edge(reader, records, from, *links.at);
	}
	return records;
}

GPtrArray *graph_expand(GraphReader *reader, const GraphQuery *query, GError **error)
{
	g_autoptr(GArray) asked = reader_find(reader, query->name, error);
	g_autoptr(GArray) chosen = vertices_new();
	g_autofree uint32_t *levels = g_new0(uint32_t, reader->index.vertices);
	g_autofree bool *is_chosen = g_new0(bool, reader->index.vertices);
	Expansion expansion = { reader, query, chosen, levels, is_chosen };

	if (!asked)
		return reader_finish_query(reader, NULL, error);
	reader_set_window(reader, query->window);
	if (!reader_keep_live(reader, asked, error))
		return reader_finish_query(reader, NULL, error);
	choose(&expansion, g_array_set_size(asked, MIN(asked->len, query->limit)));
	for (size_t i = 0; i < asked->len; i++)
		levels[vertex_at(asked, i)] = 1;

	bool ok = grow(&expansion, error) && reader_load_details(reader, chosen, error);

	return reader_finish_query(reader, ok ? to_records(&expansion) : NULL, error);
}
