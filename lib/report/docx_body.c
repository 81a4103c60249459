/*
 * Converts a report's HTML to the paragraphs and tables of a Word document. An element's name and
 * classes choose among the styles of share/report/docx-styles.xml, as they do in the style sheet.
 */
#include "docx.h"
#include "element_tree.h"
#include "gaoku/core/terminal.h"
#include "gaoku/core/text.h"

#include <stdlib.h>

enum {
	/* Text in a table is measured as on a terminal, where a Chinese character is two units. */
	UNIT_TWIPS = 120,
	CELL_MARGINS_TWIPS = 200,
	MAX_COLUMN_UNITS = 80,
	GRAPHIC_UNITS = 34,
	MIN_BAR_TWIPS = 20,
};

/* The formatting that an element passes on to what it holds. NULL means the default. */
typedef struct {
	const char *paragraph_style, *character_style;
	const char *colour; /* the colour of bars and of the keys of a legend */
	bool is_bold, is_right_aligned;
	size_t link;
	int width_twips; /* The width of the text in a table's cell, or 0 outside tables. */
} Look;

/* Later rules override earlier ones. */
static const struct {
	const char *selector;
	Look look;
} rules[] = {
	{ "h1", { .paragraph_style = "Title" } },
	{ "h2", { .paragraph_style = "Heading1" } },
	{ "h3", { .paragraph_style = "Heading2" } },
	{ "table", { .paragraph_style = "TableText" } },
	{ "dd", { .paragraph_style = "Total" } },
	{ "pre", { .paragraph_style = "Preformatted" } },
	{ "blockquote", { .paragraph_style = "Quote" } },
	{ "summary", { .paragraph_style = "Caption" } },
	{ ".legend", { .paragraph_style = "Caption" } },
	{ ".note", { .paragraph_style = "Caption" } },
	{ ".meta", { .paragraph_style = "Caption" } },
	{ ".left-out", { .paragraph_style = "Note" } },
	{ ".card", { .paragraph_style = "Definition" } },
	{ ".text", { .paragraph_style = "BodyText" } },
	{ ".headlines", { .paragraph_style = "List" } },
	{ "small", { .character_style = "SubtleEmphasis" } },
	{ "time", { .character_style = "SubtleEmphasis" } },
	{ "mark", { .character_style = "Term" } },
	{ ".match", { .character_style = "Match" } },
	{ ".bad", { .character_style = "Alert" } },
	{ "b", { .is_bold = true } },
	{ ".own", { .is_bold = true } },
	{ ".figure", { .is_bold = true, .is_right_aligned = true } },
	{ ".number", { .is_right_aligned = true } },
	{ ".second", { .colour = SECOND_COLOUR } },
	{ ".neutral", { .colour = MUTED_COLOUR } },
	{ ".rival", { .colour = MUTED_COLOUR } },
	{ ".negative", { .colour = BAD_COLOUR } },
};

static const char *const blocks[] = { "h1",	 "h2",	    "h3",     "p",	    "div", "ul",
				      "summary", "article", "header", "blockquote", "pre", NULL };

typedef struct {
	Docx *docx;
	GString *out;
	Language language;
	bool is_in_paragraph;
	/* What goes before the next text, unless that begins a paragraph. */
	const char *separator;
	GPtrArray *cards; /* The explanations of terms, which wait for the end of their article. */
} Writer;

static void write_element(Writer *writer, const Element *element, Look look);

static Look look_of(const Element *element, Look look)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
		const Look *rule = &rules[i].look;

		if (!element_is(element, rules[i].selector))
			continue;
		look.paragraph_style = rule->paragraph_style ?: look.paragraph_style;
		look.character_style = rule->character_style ?: look.character_style;
		look.colour = rule->colour ?: look.colour;
		look.is_bold |= rule->is_bold;
		look.is_right_aligned |= rule->is_right_aligned;
	}
	/* A caption stays on the page of what follows it, which would tie a table's rows together.
	 */
	if (look.width_twips && g_str_equal(look.paragraph_style, "Caption"))
		look.paragraph_style = "Note";
	return look;
}

static void end_paragraph(Writer *writer)
{
	if (writer->is_in_paragraph)
		g_string_append(writer->out, "</w:p>\n");
	writer->is_in_paragraph = false;
}

/* Begins a paragraph unless one is open, so that an element with no text leaves none. */
static void begin_paragraph(Writer *writer, Look look)
{
	const char *separator = g_steal_pointer(&writer->separator);

	if (!writer->is_in_paragraph)
		g_string_append_printf(writer->out,
				       "<w:p><w:pPr><w:pStyle w:val=\"%s\"/>%s</w:pPr>",
				       look.paragraph_style,
				       look.is_right_aligned ? "<w:jc w:val=\"right\"/>" : "");
	else if (separator)
		markup_printf(writer->out, "<w:r><w:t xml:space=\"preserve\">%s</w:t></w:r>",
			      separator);
	writer->is_in_paragraph = true;
}

static void write_text(Writer *writer, const char *text, Look look)
{
	GString *out = writer->out;
	const char *style = look.character_style ?: (look.link ? "Hyperlink" : NULL);

	begin_paragraph(writer, look);
	if (look.link)
		markup_printf(out, "<w:hyperlink r:id=\"rId%zu\">", look.link);
	g_string_append(out, "<w:r><w:rPr>");
	if (style)
		markup_printf(out, "<w:rStyle w:val=\"%s\"/>", style);
	/* In Chinese text, this gives quotation marks and dashes the Chinese font. */
	if (writer->language == LANGUAGE_ZH || text_has_han(text, strlen(text)))
		g_string_append(out, "<w:rFonts w:hint=\"eastAsia\"/>");
	g_string_append(out, look.is_bold ? "<w:b/></w:rPr>" : "</w:rPr>");
	for (size_t size; *text; text += size) {
		size = strcspn(text, "\t\n") ?: 1;
		if (*text == '\t' || *text == '\n') {
			g_string_append(out, *text == '\t' ? "<w:tab/>" : "<w:br/>");
			continue;
		}
		markup_append(g_string_append(out, "<w:t xml:space=\"preserve\">"), text, size);
		g_string_append(out, "</w:t>");
	}
	g_string_append(out, look.link ? "</w:r></w:hyperlink>" : "</w:r>");
}

static void write_legend_key(Writer *writer, Look look)
{
	begin_paragraph(writer, look);
	markup_printf(writer->out,
		      "<w:r><w:rPr><w:color w:val=\"%s\"/></w:rPr>"
		      "<w:t xml:space=\"preserve\">■ </w:t></w:r>",
		      look.colour);
}

/* Returns the fraction in a bar's style, such as "width:12.5%". */
static double fraction_of(const Element *bar)
{
	return g_ascii_strtod(element_attribute(bar, "style") + strlen("width:"), NULL) / 100;
}

/* Draws a bar as shaded tabs: one for each of its colours. */
static void write_bar(Writer *writer, const Element *bar, Look look)
{
	const char *own_colour = strchr(element_attribute(bar, "style"), '#');
	const char *colours[] = { own_colour ? own_colour + 1 : look.colour, SECOND_COLOUR };
	int length = MAX(fraction_of(bar) * (look.width_twips - MIN_BAR_TWIPS), MIN_BAR_TWIPS);
	double part = bar->children->len ? fraction_of(element_child(bar, 0)) : 0;
	int ends[] = { (int)(length * (1 - part)), length };
	size_t first = ends[0] == 0, last = ends[0] < length;

	g_string_append(writer->out, "<w:p><w:pPr><w:pStyle w:val=\"Bar\"/><w:tabs>");
	for (size_t i = first; i <= last; i++)
		markup_printf(writer->out, "<w:tab w:val=\"left\" w:pos=\"%d\"/>", ends[i]);
	g_string_append(writer->out, "</w:tabs></w:pPr>");
	for (size_t i = first; i <= last; i++)
		markup_printf(writer->out,
			      "<w:r><w:rPr><w:shd w:val=\"clear\" w:color=\"auto\" w:fill=\"%s\"/>"
			      "</w:rPr><w:tab/></w:r>",
			      colours[i]);
	writer->is_in_paragraph = true;
}

static size_t units_of(const Element *element)
{
	size_t units = element->text ? terminal_width(element->text) : 0;

	if (element_is(element, ".bar") || element_is(element, "object"))
		return GRAPHIC_UNITS;
	for (size_t i = 0; i < element->children->len; i++)
		units += units_of(element_child(element, i));
	return MIN(units, MAX_COLUMN_UNITS);
}

static size_t span_of(const Element *cell)
{
	return strtoul(element_attribute(cell, "colspan"), NULL, 10) ?: 1;
}

/* Returns the width of each column. Where the page is too narrow, the widest columns give way. */
static GArray *column_widths(const Element *table)
{
	GArray *array = g_array_new(false, true, sizeof(int));
	int total = 0;

	for (size_t i = 0; i < table->children->len; i++) {
		const Element *row = element_child(table, i);

		for (size_t j = 0, column = 0; j < row->children->len; j++) {
			const Element *cell = element_child(row, j);
			/* The header is bold, and so a little wider. */
			int units = span_of(cell) == 1 ? (int)units_of(cell) + (i == 0) : 0;

			column += span_of(cell);
			g_array_set_size(array, MAX(array->len, column));

			int *width = &g_array_index(array, int, column - 1);

			*width = MAX(*width, units * UNIT_TWIPS + CELL_MARGINS_TWIPS);
		}
	}

	int *widths = (int *)array->data;

	for (size_t i = 0; i < array->len; i++)
		total += widths[i];
	for (; total > TEXT_WIDTH_TWIPS; total -= UNIT_TWIPS) {
		int *widest = widths;

		for (size_t i = 1; i < array->len; i++)
			widest = widths[i] > *widest ? &widths[i] : widest;
		*widest -= UNIT_TWIPS;
	}
	for (size_t i = 0; total && i < array->len; i++)
		widths[i] = widths[i] * TEXT_WIDTH_TWIPS / total;
	return array;
}

static void write_cell(Writer *writer, const Element *cell, const int *widths, Look look)
{
	int width = 0;

	for (size_t i = 0; i < span_of(cell); i++)
		width += widths[i];
	markup_printf(writer->out,
		      "<w:tc><w:tcPr><w:tcW w:w=\"%d\" w:type=\"dxa\"/><w:gridSpan w:val=\"%zu\"/>"
		      "<w:vAlign w:val=\"center\"/></w:tcPr>",
		      width, span_of(cell));
	look.width_twips = width - CELL_MARGINS_TWIPS;

	size_t start = writer->out->len;

	write_element(writer, cell, look);
	/* Word requires a paragraph in every cell. */
	if (writer->out->len == start)
		begin_paragraph(writer, look);
	end_paragraph(writer);
	g_string_append(writer->out, "</w:tc>");
}

static void write_row(Writer *writer, const Element *table, size_t index, const int *widths,
		      Look look)
{
	const Element *row = element_child(table, index);
	const Element *below = !index && table->children->len > 1 ? element_child(table, 1) : row;

	look = look_of(row, look);
	if (!index)
		look.paragraph_style = "TableHeading";
	g_string_append_printf(writer->out, "<w:tr><w:trPr><w:cantSplit/>%s</w:trPr>",
			       index ? "" : "<w:tblHeader/>");
	for (size_t i = 0; i < row->children->len; i++) {
		/* A header stands on the same side as the figures below it. */
		look.is_right_aligned =
			i < below->children->len && element_is(element_child(below, i), ".figure");
		write_cell(writer, element_child(row, i), widths, look);
		widths += span_of(element_child(row, i));
	}
	g_string_append(writer->out, "</w:tr>\n");
}

static void write_table(Writer *writer, const Element *table, Look look)
{
	g_autoptr(GArray) widths = column_widths(table);

	if (!widths->len)
		return;
	end_paragraph(writer);
	markup_printf(writer->out,
		      "<w:tbl><w:tblPr><w:tblStyle w:val=\"ReportTable\"/>"
		      "<w:tblW w:w=\"%d\" w:type=\"dxa\"/><w:tblLayout w:type=\"fixed\"/>"
		      "<w:tblLook w:val=\"0620\"/></w:tblPr><w:tblGrid>",
		      TEXT_WIDTH_TWIPS);
	for (size_t i = 0; i < widths->len; i++)
		markup_printf(writer->out, "<w:gridCol w:w=\"%d\"/>",
			      g_array_index(widths, int, i));
	g_string_append(writer->out, "</w:tblGrid>");
	for (size_t i = 0; i < table->children->len; i++)
		write_row(writer, table, i, (int *)widths->data, look);
	/* Word would join two tables that have no paragraph between them. */
	g_string_append(writer->out,
			"</w:tbl><w:p><w:pPr><w:pStyle w:val=\"AfterTable\"/></w:pPr></w:p>\n");
}

/* Returns what a page shows as a gap between the children of an element, or NULL. */
static const char *separator_within(const Element *element)
{
	if (element_is(element, ".meta"))
		return " · ";
	return element_is(element, ".legend") || element_is(element, ".card") ? "  " : NULL;
}

static void write_children(Writer *writer, const Element *element, Look look)
{
	const char *separator = separator_within(element);
	bool has_lines = element_is(element, ".headlines");

	for (size_t i = 0; i < element->children->len; i++) {
		const Element *child = element_child(element, i);

		writer->separator = separator ?: writer->separator;
		if (!element_is(child, ".card"))
			write_element(writer, child, look);
		/* The Tab key stops at the first occurrence of each term. */
		else if (g_str_equal(element_attribute(element, "tabindex"), "0"))
			g_ptr_array_add(writer->cards, (void *)child);
		if (has_lines)
			end_paragraph(writer);
		if (element_is(child, "time"))
			writer->separator = "  ";
	}
}

static void write_cards(Writer *writer, Look look)
{
	for (size_t i = 0; i < writer->cards->len; i++) {
		write_element(writer, writer->cards->pdata[i], look);
		end_paragraph(writer);
	}
	g_ptr_array_set_size(writer->cards, 0);
}

static void write_object(Writer *writer, const Element *object, Look look)
{
	size_t number = strtoul(element_attribute(object, "data"), NULL, 10);

	look.paragraph_style = "Figure";
	begin_paragraph(writer, look);
	g_string_append(writer->out, docx_object(writer->docx, number));
	end_paragraph(writer);
}

static void write_element(Writer *writer, const Element *element, Look look)
{
	if (element->text) {
		write_text(writer, element->text, look);
		return;
	}

	bool is_block = g_strv_contains(blocks, element->name);

	look = look_of(element, look);
	if (is_block)
		end_paragraph(writer);
	if (element_is(element, "nav"))
		return;
	if (element_is(element, "a"))
		look.link = docx_add_link(writer->docx, element_attribute(element, "href"));
	if (element_is(element, "table"))
		write_table(writer, element, look);
	else if (element_is(element, "object"))
		write_object(writer, element, look);
	else if (element_is(element, ".bar"))
		write_bar(writer, element_child(element, 0), look);
	else if (element_is(element, "i"))
		write_legend_key(writer, look);
	else
		write_children(writer, element, look);
	if (is_block)
		end_paragraph(writer);
	if (element_is(element, "article"))
		write_cards(writer, look);
}

bool docx_write_body(Docx *docx, GString *out, const GString *html, Language language,
		     GError **error)
{
	g_autoptr(Element) root = element_tree_parse(html, language, error);
	g_autoptr(GPtrArray) cards = g_ptr_array_new();
	Writer writer = { docx, out, language, .cards = cards };

	if (!root)
		return false;
	write_element(&writer, root, (Look){ "Normal", .colour = FIRST_COLOUR });
	end_paragraph(&writer);
	return true;
}
