/* Holds a graph in memory, as validated rows of vertex.csv and edge.csv. */
#pragma once

#include "closeness.h"
#include "gaoku/core/times.h"
#include "gaoku/graph/csv_writer.h"

typedef struct {
	WordType type;
	bool article, roundup;
	/* True if the store held this article or event when the graph was published. */
	bool stored;
	Time time;
	uint32_t number; /* The vertex's number in the graph index. */
	size_t line;
	const char *name;
	char id[];
} VertexRow;

typedef struct {
	VertexRow *article, *entity;
	float weight;
	Placement placement;
} EdgeRow;

typedef struct {
	Dialect dialect;
	GPtrArray *vertices;
	GHashTable *by_id;
	/* The array of EdgeRow. When read from a file it has most edges twice, once for each way.
	 */
	GArray *edges;
	size_t edge_count; /* The number of rows in edge.csv. */
	size_t articles;
	size_t archive_size; /* The number of articles in the store. */
} Tables;

Tables *tables_new(void);
/* Adds a copy of `fields` with the given id and name, and returns it. `by_id` is not updated. */
VertexRow *tables_add_vertex(Tables *tables, const VertexRow *fields, const char *id,
			     const char *name);
/* Reads a folder's graph. Fails with EX_DATAERR at the first fault, naming its file and line. */
Tables *tables_read(const char *folder, const char *encoding, GError **error);
void tables_free(Tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tables, tables_free)
