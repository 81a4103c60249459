/* Draws a report's column charts as Word's own charts, and its graphs as pictures. */
#include "gaoku/core/graphviz.h"
#include "section.h"

#include <math.h>

enum {
	/* Periods that lie further apart than this are drawn side by side. */
	MAX_CHART_SLOTS = 20000,
	MAX_AXIS_LABELS = 8,
	/* A graph is drawn at one resolution and shown at a higher one, to suit the text's size. */
	PICTURE_DPI = 180,
	MIN_SHOWN_DPI = 230,
	MAX_PICTURE_INCHES = 16,
	PNG_SIZE_OFFSET = 16,
};

static const SizeTwips chart_size = { TEXT_WIDTH_TWIPS, 3400 }, small_chart_size = { 3900, 620 };

#define FILL(colour) "<a:solidFill><a:srgbClr val=\"" colour "\"/></a:solidFill>"
#define AXIS_TEXT                                                                 \
	"<c:txPr><a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr sz=\"800\">" FILL( \
		"656D76") "</a:defRPr></a:pPr></a:p></c:txPr>"
#define AXIS_TICKS                                                                     \
	"<c:majorTickMark val=\"none\"/><c:minorTickMark val=\"none\"/><c:tickLblPos " \
	"val=\"low\"/>"

/* The segments of a column, from the bottom up. */
typedef enum { SEGMENT_FOOT, SEGMENT_REST, SEGMENT_PART, SEGMENT_COUNT } Segment;

static double segment_height(const ChartColumn *column, Segment segment)
{
	if (segment == SEGMENT_REST)
		return fmax(column->value - column->part - column->foot, 0);
	return segment == SEGMENT_FOOT ? column->foot : column->part;
}

static int slot_of(const GArray *columns, size_t index)
{
	const ChartColumn *all = (const ChartColumn *)columns->data;
	bool is_to_scale = all[columns->len - 1].number - all[0].number < MAX_CHART_SLOTS;

	return is_to_scale ? all[index].number - all[0].number : (int)index;
}

static void append_series(GString *xml, const GArray *columns, Segment segment, const char *colour)
{
	g_autoptr(GString) labels = g_string_new(NULL), values = g_string_new(NULL);
	int slots = slot_of(columns, columns->len - 1) + 1;

	for (size_t i = 0; i < columns->len; i++) {
		const ChartColumn *column = &g_array_index(columns, ChartColumn, i);
		int slot = slot_of(columns, i);

		/* Word refuses two points in one place. */
		if (i && slot == slot_of(columns, i - 1))
			continue;
		markup_printf(labels, "<c:pt idx=\"%d\"><c:v>%s</c:v></c:pt>", slot,
			      column->period);
		markup_printf(values, "<c:pt idx=\"%d\"><c:v>%.15g</c:v></c:pt>", slot,
			      segment_height(column, segment));
	}
	g_string_append_printf(
		xml,
		"<c:ser><c:idx val=\"%d\"/><c:order val=\"%d\"/><c:spPr>" FILL(
			"%s") "</c:spPr><c:invertIfNegative val=\"0\"/>"
			      "<c:cat><c:strLit><c:ptCount val=\"%d\"/>%s</c:strLit></c:cat>"
			      "<c:val><c:numLit><c:ptCount "
			      "val=\"%d\"/>%s</c:numLit></c:val></c:ser>",
		segment, segment, colour, slots, labels->str, slots, values->str);
}

static void append_axes(GString *xml, int slots, double top, bool is_hidden)
{
	g_string_append_printf(
		xml,
		"<c:catAx><c:axId val=\"1\"/><c:scaling/><c:delete val=\"%d\"/><c:axPos "
		"val=\"b\"/>" AXIS_TICKS AXIS_TEXT
		"<c:crossAx val=\"2\"/><c:tickLblSkip val=\"%d\"/></c:catAx>"
		"<c:valAx><c:axId val=\"2\"/><c:scaling><c:max val=\"%.15g\"/><c:min val=\"0\"/>"
		"</c:scaling><c:delete val=\"%d\"/><c:axPos val=\"l\"/>%s"
		"<c:numFmt formatCode=\"#,##0\" sourceLinked=\"0\"/>" AXIS_TICKS
		"<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>" AXIS_TEXT "<c:crossAx val=\"1\"/>"
		"<c:crossBetween val=\"between\"/><c:majorUnit val=\"%.15g\"/></c:valAx>",
		is_hidden, (slots - 1) / MAX_AXIS_LABELS + 1, top, is_hidden,
		is_hidden ? ""
			  : "<c:majorGridlines><c:spPr><a:ln>" FILL(
				    "E3E0D8") "</a:ln></c:spPr></c:majorGridlines>",
		top / 2);
}

void docx_chart(Page *page, const GArray *columns, const ColumnFields *stack, double top)
{
	GString *xml = g_string_new(
		"<c:chartSpace xmlns:c=\"http://schemas.openxmlformats.org/drawingml/2006/chart\" "
		"xmlns:a=\"http://schemas.openxmlformats.org/drawingml/2006/main\">"
		"<c:roundedCorners val=\"0\"/><c:chart><c:autoTitleDeleted val=\"1\"/><c:plotArea>"
		"<c:barChart><c:barDir val=\"col\"/><c:grouping val=\"stacked\"/>"
		"<c:varyColors val=\"0\"/>");
	bool has_foot = stack && stack->foot;

	if (has_foot)
		append_series(xml, columns, SEGMENT_FOOT, BAD_COLOUR);
	append_series(xml, columns, SEGMENT_REST, has_foot ? MUTED_COLOUR : FIRST_COLOUR);
	if (stack && stack->part)
		append_series(xml, columns, SEGMENT_PART, has_foot ? FIRST_COLOUR : SECOND_COLOUR);
	g_string_append(xml, "<c:gapWidth val=\"40\"/><c:overlap val=\"100\"/>"
			     "<c:axId val=\"1\"/><c:axId val=\"2\"/></c:barChart>");
	append_axes(xml, slot_of(columns, columns->len - 1) + 1, top, !stack);
	g_string_append(xml, "</c:plotArea></c:chart>"
			     "<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr></c:chartSpace>");
	docx_add_chart(page->docx, xml, stack ? chart_size : small_chart_size, page->html);
}

bool docx_drawing(Page *page, const Drawing *drawing, GError **error)
{
	g_autoptr(GString) dot = drawing_write(drawing, DRAWING_DOT, error);
	g_autofree char *settings =
		g_strdup_printf("\ngraph [dpi=%d, size=%d]", PICTURE_DPI, MAX_PICTURE_INCHES);

	g_string_insert(dot, strchr(dot->str, '{') + 1 - dot->str, settings);

	g_autoptr(GString) png = graphviz_run(dot, "png", error);
	uint32_t pixels[2];

	if (!png)
		return false;
	if (png->len < PNG_SIZE_OFFSET + sizeof(pixels))
		return fail(error, EX_SOFTWARE, "Graphviz drew no picture of the graph");
	memcpy(pixels, png->str + PNG_SIZE_OFFSET, sizeof(pixels));

	double width = GUINT32_FROM_BE(pixels[0]), height = GUINT32_FROM_BE(pixels[1]);
	double scale = fmin((double)TWIPS_PER_INCH / MIN_SHOWN_DPI,
			    fmin(TEXT_WIDTH_TWIPS / width, MAX_PICTURE_HEIGHT_TWIPS / height));

	docx_add_picture(page->docx, g_steal_pointer(&png),
			 (SizeTwips){ (int)(width * scale), (int)(height * scale) }, page->html);
	return true;
}
