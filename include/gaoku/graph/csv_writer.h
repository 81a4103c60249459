/*
 * Writes a graph as vertex.csv and edge.csv. Each row has four fields and takes exactly one line.
 * A third file, "placements", is written with them for graphwalk.
 */
#pragma once

#include "gaoku/article/glossary.h"

typedef enum { DIALECT_BGRAPH, DIALECT_NEO4J, DIALECTS } Dialect;
extern const char *const dialect_names[];

/* Reads the setting "graph-dialect". Fails with EX_CONFIG if it names no dialect. */
bool dialect_configured(Dialect *dialect, GError **error);

typedef enum { GRAPH_VERTICES, GRAPH_EDGES, GRAPH_FILES } GraphFile;
extern const char *const graph_file_names[];

typedef struct {
	char separator;
	const char *headers[GRAPH_FILES];
} DialectLayout;

extern const DialectLayout dialect_layouts[DIALECTS];

/* The prefix of a vertex's id, by type. Articles keep their own ids and have no prefix. */
extern const char *const graph_id_prefixes[TYPE_COUNT];
/* Returns the vertex id of an entity as a new string. */
char *graph_id_of(WordType type, const char *name);

typedef struct GraphFiles GraphFiles;

/*
 * Starts writing vertex.csv and edge.csv, creating the folder if needed. The old files stay until
 * graph_files_commit().
 */
GraphFiles *graph_files_new(const char *folder, Dialect dialect, GError **error);
void graph_files_free(GraphFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphFiles, graph_files_free)

/* Returns a copy of the text with each line break or control character replaced by a space. */
char *graph_one_line(const char *text);

/*
 * Appends the first three cells of a row of vertex.csv or edge.csv, each followed by the separator.
 */
void graph_append_cells(GString *row, char separator, const char *first, const char *second,
			WordType type);

/* Writes a vertex whose name is one line. `terms` holds a TermMatch for each term in the name. */
bool graph_files_vertex(GraphFiles *files, const char *id, const char *name, WordType type,
			const GArray *terms, GError **error);
/* Writes two edges between `a` and `b`, one in each direction. */
bool graph_files_edges(GraphFiles *files, const char *a, const char *b, WordType label,
		       size_t weight, GError **error);
/* Writes an article's line of the file "placements", with its line break. */
bool graph_files_placements(GraphFiles *files, const GString *line, GError **error);
bool graph_files_commit(GraphFiles *files, GError **error);
