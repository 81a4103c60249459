/*
 * Queries the published knowledge graph. Results leave out whatever was taken down, deleted or
 * blacklisted since publication, and follow the aliases and types added since.
 * A query's cost is proportional to the part of the graph that it
 * touches.
 *
 * A name or alias is matched after text normalisation, and selects every vertex that has it.
 * TYPE:NAME or a vertex id selects one vertex. An unknown name fails with EX_NOINPUT and a hint
 * that lists similar names.
 */
#pragma once

#include "gaoku/nlp/lexicon.h"
#include "gaoku/store/store.h"

typedef struct GraphReader GraphReader;

/* Opens the live graph. Fails with EX_NOINPUT if no graph is published. */
GraphReader *graph_reader_open(Store *store, GError **error);
void graph_reader_free(GraphReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphReader, graph_reader_free)

typedef struct {
	const char *name;
	/* The name of the vertex at which the path that graph_path() finds must end. */
	const char *goal;
	Window window;	 /* The query sees the graph of the articles of this time alone. */
	TypeSet types;	 /* The types of entity to return, or 0 for all. */
	size_t limit;	 /* The most entities, or vertices of a subgraph, to return. */
	size_t articles; /* For graph_near(): the most articles to cite for each entity. */
	/*
	 * If true, graph_near() also returns entities that occur with the queried name only in
	 * round-up articles.
	 */
	bool roundups;
	size_t depth; /* For graph_expand(): how many edges to follow. */
} GraphQuery;

/* Each query returns a new array of the records that graphwalk(1) describes. */
GPtrArray *graph_near(GraphReader *reader, const GraphQuery *query, GError **error);
GPtrArray *graph_expand(GraphReader *reader, const GraphQuery *query, GError **error);
/* Returns a shortest path between two names, or an empty array if there is none. */
GPtrArray *graph_path(GraphReader *reader, const GraphQuery *query, GError **error);

/*
 * Returns true if the last graph query had to use round-up articles because no ordinary article
 * gave a result.
 */
bool graph_reader_used_roundups(const GraphReader *reader);
