/*
 * Writes a small graph as DOT, SVG or GraphML. A drawing is built from the records that graphwalk
 * prints: {kind: "vertex", id, name, type, depth} and {kind: "edge", from, to, label, weight}.
 * A vertex with a publishTime is dated. Vertices of depth 0 are those that the user asked about.
 */
#pragma once

#include "gaoku/core/language.h"
#include "gaoku/core/record.h"

typedef enum { DRAWING_DOT, DRAWING_SVG, DRAWING_GRAPHML } DrawingFormat;
extern const char *const drawing_format_names[];

typedef struct Drawing Drawing;

Drawing *drawing_new(void);
void drawing_free(Drawing *drawing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Drawing, drawing_free)

/* A RecordFn that adds vertices and edges in any order. Other records fail with EX_DATAERR. */
bool drawing_add(Record *record, void *drawing, GError **error);
bool drawing_has(const Drawing *drawing, const char *vertex_id);

/*
 * Returns the drawing as a complete new document. Duplicates, and edges that lack a vertex, are
 * left out. Only SVG needs Graphviz, so only SVG can fail.
 */
GString *drawing_write(const Drawing *drawing, DrawingFormat format, GError **error);

/* Appends the drawing to an HTML page, as a list of class "legend" and SVG in a "canvas" div. */
bool drawing_embed(const Drawing *drawing, Language language, GString *html, GError **error);

/* Returns the display name of a vertex type, or `type` itself if the type is unknown. */
const char *drawing_type_name(const char *type, Language language);
/* Returns the colour of a vertex type, as #rrggbb. */
const char *drawing_type_colour(const char *type);
