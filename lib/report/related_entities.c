/*
 * Shows the output of `graphwalk near` in a report, as a drawing and as bars that unfold to list
 * the shared articles.
 */
#include "gaoku/graph/drawing.h"
#include "section.h"

enum { MAX_DRAWN_NEIGHBOURS = 20 };

static bool matches(const Record *record)
{
	return record_text(record, "near") && record_text(record, "name") &&
	       has_number(record, "count");
}

/* Adds a vertex to the drawing. Number 0 is the entity that the query started from. */
static void add_vertex(Drawing *drawing, size_t number, const char *name, const char *type)
{
	g_autoptr(Record) vertex = record_new();

	record_set_text(vertex, "kind", "vertex");
	record_set_int(vertex, "id", number);
	record_set_text(vertex, "name", name);
	record_set_text(vertex, "type", type);
	record_set_int(vertex, "depth", number > 0);
	drawing_add(vertex, drawing, NULL);
}

static void add_neighbour(Drawing *drawing, size_t number, const Record *neighbour)
{
	g_autoptr(Record) edge = record_new();

	add_vertex(drawing, number, record_text(neighbour, "name"), record_text(neighbour, "type"));
	record_set_text(edge, "kind", "edge");
	record_set_int(edge, "from", 0);
	record_set_int(edge, "to", number);
	record_set(edge, "weight", record_get(neighbour, "count"));
	drawing_add(edge, drawing, NULL);
}

static bool write_drawing(Page *page, const Section *section, GError **error)
{
	g_autoptr(Drawing) drawing = drawing_new();

	add_vertex(drawing, 0, section->subject,
		   record_text(section->records->pdata[0], "nearType"));
	for (size_t i = 0; i < MIN(section->records->len, MAX_DRAWN_NEIGHBOURS); i++)
		add_neighbour(drawing, i + 1, section->records->pdata[i]);
	return page_drawing(page, drawing, error);
}

static void write_neighbour(Page *page, const Record *neighbour, const char *measure, double max)
{
	const char *type = record_text_or_empty(neighbour, "type");

	PAGE_PRINTF(page, "<li><details><summary>");
	chart_bar(page, &(Bar){ record_text(neighbour, "name"), amount_of(neighbour, measure), max,
				.colour = drawing_type_colour(type),
				.figure = phrase_number(amount_of(neighbour, "count")).text,
				.note = drawing_type_name(type, page->language) });
	PAGE_PRINTF(page, "</summary>");
	page_headlines(page, record_get(neighbour, "articles"));
	PAGE_PRINTF(page, "</details></li>\n");
}

static bool write_neighbours(Page *page, const Section *section, GError **error)
{
	const char *measure = section_max(section, "score") > 0 ? "score" : "count";
	double max = section_max(section, measure);

	PAGE_SAY(page,
		 "<p class=\"note\">条形是关联的强度，同句出现的更强；"
		 "数字是共同出现的稿件数。%s</p>\n",
		 "<p class=\"note\">The bar is the strength of the tie, which is greater within a "
		 "sentence; the figure, the articles shared.%s</p>\n",
		 page->docx ? ""
			    : PAGE_TEXT(page, "点开一行可看稿件。", " Open a row to see some."));
	PAGE_PRINTF(page, "<div class=\"pair\">\n<div>\n");
	if (!write_drawing(page, section, error))
		return false;
	PAGE_PRINTF(page, "</div>\n<ol class=\"bars\">\n");
	for (size_t i = 0; i < section->records->len; i++)
		write_neighbour(page, section->records->pdata[i], measure, max);
	PAGE_PRINTF(page, "</ol>\n</div>\n");
	page_left_out(page, section->records->len, section->count, UNIT_NAME);
	return true;
}

const SectionKind neighbours_kind = {
	.headings = { "关联", "Near" },
	.matches = matches,
	.subject = "near",
	.limit = MAX_DRAWN_NEIGHBOURS,
	.wide = true,
	.write = write_neighbours,
};
