/* Declares what graph queries share: the index, and the current status of its vertices. */
#pragma once

#include "gaoku/graph/queries.h"
#include "gaoku/store/articles.h"
#include "graph_index.h"

typedef enum { VERTEX_UNKNOWN, VERTEX_LIVE, VERTEX_GONE } VertexStatus;

struct GraphReader {
	Store *store;
	Analyzer *analyzer;
	EventNames *events;
	GraphIndex index;
	char *cache;	  /* The path of the cache files, without their extensions. */
	char *image_path; /* The cache file of `index`. */
	char *mark;	  /* A token from the store that changes whenever any article changes. */

	uint8_t *statuses; /* The VertexStatus of each vertex. */
	Window window;
	/* For each entity, how many of its articles are gone or outside the window. */
	uint32_t *hidden_counts;
	uint32_t shown_articles; /* How many articles are neither. */
	GArray *gone;		 /* The articles that are known to be taken down or deleted. */
	/*
	 * True if `gone` lists every article that was taken down or deleted, so that no other
	 * article needs checking.
	 */
	bool has_all_gone;
	GHashTable *details; /* Maps a vertex to its current {name, publishTime} in the store. */
	bool used_roundups;
};

static inline GArray *vertices_new(void)
{
	return g_array_new(false, false, sizeof(Vertex));
}

static inline Vertex vertex_at(const GArray *vertices, size_t index)
{
	return g_array_index(vertices, Vertex, index);
}

static inline bool reader_is_article(const GraphReader *reader, Vertex vertex)
{
	return vertex < reader->index.articles;
}

/* Returns true if a vertex is an article of another time than the query asks for. */
static inline bool reader_is_outside(const GraphReader *reader, Vertex vertex)
{
	return !window_is_all(reader->window) && reader_is_article(reader, vertex) &&
	       !window_holds(reader->window, reader->index.times[vertex]);
}

/*
 * Returns true if a vertex is outside the window, or is already known to be taken down or deleted.
 * reader_keep_live() checks the other vertices against the store.
 */
static inline bool reader_is_hidden(const GraphReader *reader, Vertex vertex)
{
	return reader->statuses[vertex] == VERTEX_GONE || reader_is_outside(reader, vertex);
}

/* Returns how many shown articles name an entity, or how many entities an article names. */
static inline uint32_t reader_degree(const GraphReader *reader, Vertex vertex)
{
	return vertex_degree(&reader->index, vertex) - reader->hidden_counts[vertex];
}

static inline const char *reader_type_name(const GraphReader *reader, Vertex vertex)
{
	return word_type_names[vertex_type(&reader->index, vertex)];
}

static inline bool reader_is_wanted(const GraphReader *reader, Vertex vertex, TypeSet types)
{
	return !types || reader_is_article(reader, vertex) ||
	       types & TYPE_BIT(vertex_type(&reader->index, vertex));
}

/* These functions are defined in vertex_status.c. */

/* Finds out which of the graph's articles have been taken down or deleted. */
bool reader_load_statuses(GraphReader *reader, GError **error);
/*
 * Hides the articles outside a window from here on. Queries call it after they have found their
 * names, since a name is not unknown merely because it has no article in the window.
 */
void reader_set_window(GraphReader *reader, Window window);
/*
 * Removes from an array the vertices that are outside the window, or have been taken down or
 * deleted since the graph was published.
 */
bool reader_keep_live(GraphReader *reader, GArray *vertices, GError **error);
/* Loads the current title and publishTime of the articles among the vertices. */
bool reader_load_details(GraphReader *reader, const GArray *vertices, GError **error);

/* These functions are defined in reader.c. */

/*
 * Returns a query's result. If the query found the graph index damaged, frees the result and fails
 * instead.
 */
GPtrArray *reader_finish_query(const GraphReader *reader, GPtrArray *answer, GError **error);
/* Returns a vertex's name from the store if that has been loaded, and else from the index. */
const char *reader_name(const GraphReader *reader, Vertex vertex);
/* Sets a record's publishTime to that of an article, which is found as its name is. */
void reader_copy_time(const GraphReader *reader, Vertex vertex, Record *record);
/*
 * Returns a new array of the distinct articles that are among the given vertices or linked to them,
 * except those taken down or deleted.
 */
GArray *reader_articles(GraphReader *reader, const GArray *vertices, GError **error);
/*
 * The following two functions append an output record to `records`: one for a vertex, the other for
 * an edge that leaves a vertex.
 */
void reader_add_vertex(const GraphReader *reader, GPtrArray *records, Vertex vertex, size_t depth);
void reader_add_edge(const GraphReader *reader, GPtrArray *records, Vertex from, Link link);
/* Sets a field to a number with four significant digits, or seven from 1000 up. */
void record_set_real(Record *record, const char *name, double number);

/* The following function is defined in name_lookup.c. */

/*
 * Returns a new array of the vertices that match a name and have not been taken down or deleted.
 * Fails if there are none.
 */
GArray *reader_find(GraphReader *reader, const char *name, GError **error);
