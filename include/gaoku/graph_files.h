/* vertex.csv and edge.csv: one physical line a row, with # between the fields. */
#pragma once

#include "gaoku/glossary.h"

typedef struct GraphFiles GraphFiles;

/* Makes the folder if need be. Files that are there stay until graph_files_commit(). */
GraphFiles *graph_files_new(const char *folder, GError **error);
void graph_files_free(GraphFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GraphFiles, graph_files_free)

/* A new string in which each line break or control character is a space. */
char *graph_one_line(const char *text);

/* `terms` is an array of TermPlace in the name. */
bool graph_files_vertex(GraphFiles *files, const char *id, const char *name, WordType type,
			const GArray *terms, GError **error);
/* Writes an edge each way. */
bool graph_files_edges(GraphFiles *files, const char *a, const char *b, WordType label,
		       size_t weight, GError **error);
bool graph_files_commit(GraphFiles *files, GError **error);
