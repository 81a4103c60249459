/*
 * A small graph, written for people and for other tools. It is built from the records that
 * graphwalk prints: {kind: "vertex", id, name, type, depth} and {kind: "edge", from, to, label,
 * weight}. The vertices of depth 0 are those that were asked about.
 */
#pragma once

#include "gaoku/record.h"

typedef enum { DRAWING_DOT, DRAWING_SVG, DRAWING_GRAPHML } DrawingFormat;
extern const char *const drawing_format_names[];

typedef struct Drawing Drawing;

Drawing *drawing_new(void);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

/* A RecordFn for vertices and edges, in any order. Fails with EX_DATAERR for anything else. */
bool drawing_add(Record *record, void *drawing, GError **error);

/* A new whole document. An edge that lacks one of its vertices is left out. */
GString *drawing_write(const Drawing *drawing, DrawingFormat format, GError **error);
