/* Declares the parts of a drawing. Lengths are in points, which are also SVG pixels. */
#pragma once

#include "gaoku/core/times.h"
#include "gaoku/graph/drawing.h"

#define FONTS "Noto Sans CJK SC, PingFang SC, Microsoft YaHei, sans-serif"
#define INK "#1f2328"
#define LINE "#8c959f"

enum { FONT_SIZE = 14, LINE_HEIGHT = 18, MAX_LABEL_LINES = 3, POINTS_PER_INCH = 72 };

typedef enum {
	SHAPE_PILL,
	SHAPE_HEXAGON,
	SHAPE_BOX,
	SHAPE_SLANT,
	SHAPE_OCTAGON,
	SHAPE_TAG,
	SHAPE_NOTE,
} Shape;

/* The display names, colour and shape of one type of vertex. */
typedef struct {
	const char *names[LANGUAGE_COUNT];
	const char *colour;
	Shape shape;
} VertexStyle;

typedef struct {
	char *id, *name, *type;
	Time time; /* An article's publishTime, or else TIME_NONE. */
	/* The vertex's distance from the queried name, or -1 if its record gives none. */
	int64_t depth;
	size_t index;
	/* The lines of the vertex's label: its name, wrapped and shortened, and then any date. */
	char **lines;
	double width, height;
} Vertex;

typedef struct {
	const Vertex *from, *to;
	const char *label;
	double weight;
} Edge;

/* The vertices and the valid, distinct edges to draw. It points into the Drawing. */
typedef struct {
	const GPtrArray *vertices;
	GArray *edges;
	GPtrArray *types; /* The names of the vertex types, in order of first use. */
	double max_weight;
} Figure;

typedef struct {
	double x, y;
} Point;

typedef struct {
	Point size;
	Point *centres;	   /* The centre of each vertex, by its index. */
	GPtrArray *curves; /* The Curve along which each edge of the graph is drawn. */
} Layout;

/* The route of an edge, as the control points of a Bézier spline. */
typedef struct {
	const Edge *edge;
	size_t count;
	Point points[];
} Curve;

const VertexStyle *style_of(const char *type);
/* Sets a vertex's label, and a size large enough to hold it. */
void style_fit_label(Vertex *vertex);
/* Returns the width of a line of text, estimated without regard to the installed fonts. */
double style_text_width(const char *text);
double style_edge_width(const Figure *figure, const Edge *edge);

/* Appends the DOT attributes that choose a layout engine and keep the vertices apart. */
void layout_append_settings(GString *dot, const Figure *figure);
Layout *layout_new(const Figure *figure, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

void dot_write(GString *out, const Figure *figure);
void graphml_write(GString *out, const Figure *figure);
bool svg_write(GString *out, const Figure *figure, GError **error);
bool svg_embed(GString *out, const Figure *figure, Language language, GError **error);

static inline const Vertex *figure_vertex(const Figure *figure, size_t index)
{
	return figure->vertices->pdata[index];
}

static inline const Edge *figure_edge(const Figure *figure, size_t index)
{
	return &g_array_index(figure->edges, Edge, index);
}
