/*
 * Builds the knowledge graph. It has a vertex for each article, event and entity, and every edge
 * has an article at one end.
 *
 * Edges are written as articles arrive. Vertices wait in a temporary file, because a later article
 * may add a glossary term that occurs in their names. Only ids, names and terms stay in memory.
 */
#pragma once

#include "gaoku/graph/csv_writer.h"
#include "gaoku/store/articles.h"

#define NO_ORGS_HELP "Leave out the organisations that are not white words"
#define ORGS_HELP "Include every organisation (the default), even with --no-orgs"

typedef struct Graph Graph;

/*
 * Starts building a graph. The glossary must not be compiled yet, since the encyclopedia terms in
 * each article's `pedia` field are added to it. Without `all_orgs`, only organisations on the
 * user's white list of words become vertices.
 */
Graph *graph_new(const Analyzer *analyzer, Store *store, Glossary *glossary, GraphFiles *files,
		 bool all_orgs, GError **error);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

/*
 * Adds an article to the graph. The article must have an id and entities. This function can be used
 * as a RecordFn callback.
 */
bool graph_add(Record *article, void *graph, GError **error);

typedef struct {
	size_t articles, vertices, edges;
	size_t repeats; /* The number of vertices left out because their id was taken. */
} GraphCounts;

/* Writes the vertices, after which the files are ready to commit. */
bool graph_finish(Graph *graph, GraphCounts *counts, GError **error);
