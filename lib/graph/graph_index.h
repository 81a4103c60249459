/*
 * The graph index is a graph compiled into a binary image, which is mapped and queried in place. A
 * release stores it under the key "atlas".
 *
 * Vertices are numbered: first the articles by id, then the entities and events by folded name. The
 * store keeps a packed index with only the articles' links. Each host adds the reverse links and
 * caches the result in its home folder.
 *
 * The cache may be damaged. Opening checks only the sizes, and the rest is checked on use: a
 * damaged value reads as empty and sets *damaged.
 */
#pragma once

#include "csv_reader.h"
#include "gaoku/jobs/releases.h"

typedef uint32_t Vertex;

typedef struct {
	/*
	 * The offsets of the vertex's id and name in the string table `texts`. `id` is 0 if
	 * graph_id_of() derives the id from the name.
	 */
	uint32_t id, name;
	uint8_t type;
	/*
	 * Whether the vertex is a round-up article, and whether it was in the store when the graph
	 * was published. Each is 0 or 1.
	 */
	uint8_t roundup, stored;
	uint8_t padding;
} VertexEntry;

typedef struct {
	Vertex to;
	float weight;
} Link;

typedef struct {
	const Link *at, *end;
} Links;

typedef struct {
	GBytes *image;
	uint32_t articles, vertices;
	/* The number of articles that the store held when the graph was published. */
	uint64_t archive_size;
	const char *texts;
	size_t texts_size;
	const VertexEntry *entries;
	const Time *times; /* The publishTime of each article. */
	/*
	 * For each vertex, the index in `links` at which its adjacency list starts. A final element
	 * holds the total number of links.
	 */
	const uint32_t *starts;
	/* The adjacency lists of all vertices, each sorted by target vertex. */
	const Link *links;
	size_t link_count;
	const Placement *placements; /* The placement of each link, in the order of `links`. */
	bool *damaged;
} GraphIndex;

/*
 * Compiles a graph's vertex and edge tables into the compact index that the store keeps. This
 * reorders the tables.
 */
GBytes *graph_index_pack(Tables *tables, GError **error);
/*
 * Expands a packed graph index into a new buffer that holds the full index, with links in both
 * directions.
 */
GBytes *graph_index_unpack(GBytes *packed, GError **error);
/* Compiles tables straight into a full index. This reorders the tables. */
GBytes *graph_index_compile(Tables *tables, GError **error);
/* Reads a release's packed index from the store, and unpacks it. */
GBytes *graph_index_fetch(const Releases *releases, const Record *release, GError **error);
/* Opens a graph index from a buffer of its unpacked bytes, and keeps a reference to the buffer. */
bool graph_index_open(GraphIndex *index, GBytes *image, GError **error);
void graph_index_close(GraphIndex *index);
/*
 * These functions convert an index back to tables, whose vertices are in the order of their
 * numbers, and whose `by_id` is empty. The first leaves out the edges, and the second has each
 * once.
 */
Tables *graph_index_vertices(const GraphIndex *index);
Tables *graph_index_tables(const GraphIndex *index);

/* Returns a vertex's name, which may be "" for a stored article; see reader_name(). */
const char *vertex_name(const GraphIndex *index, Vertex vertex);
/* Returns the stored id of an article or an event, or "" if the id is derived from the name. */
const char *vertex_stored_id(const GraphIndex *index, Vertex vertex);
WordType vertex_type(const GraphIndex *index, Vertex vertex);
Links vertex_links(const GraphIndex *index, Vertex vertex);

/* Returns the placement of a link that vertex_links() gave. */
static inline Placement link_placement(const GraphIndex *index, const Link *link)
{
	return index->placements[link - index->links];
}

static inline uint32_t vertex_degree(const GraphIndex *index, Vertex vertex)
{
	return index->starts[vertex + 1] - index->starts[vertex];
}

/* Returns the id of any vertex as a new string. */
char *vertex_id(const GraphIndex *index, Vertex vertex);
bool graph_index_find_article(const GraphIndex *index, const char *id, Vertex *article);
/*
 * Returns how many entities in the graph have this name after normalisation. Their vertex numbers
 * are consecutive from *first.
 */
size_t graph_index_find_entities(const GraphIndex *index, const char *name, Vertex *first);
