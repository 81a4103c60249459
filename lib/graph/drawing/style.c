/*
 * Chooses the colours, shapes and labels of vertices. Text widths are estimated by rule rather than
 * from a font, so that a drawing is the same on every machine.
 */
#include "drawing_private.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/lexicon.h"

#include <math.h>

enum { LABEL_WIDTH = 10 * FONT_SIZE, SIDE_PADDING = 12, TOP_PADDING = 5 };

static const VertexStyle styles[TYPE_COUNT] = {
	[TYPE_PERSON] = { { "人物", "Person" }, "#d1495b", SHAPE_PILL },
	[TYPE_POSITION] = { { "地点", "Place" }, "#2a9d8f", SHAPE_HEXAGON },
	[TYPE_ORG] = { { "机构", "Organisation" }, "#3b7dd8", SHAPE_BOX },
	[TYPE_GOODS] = { { "物品", "Goods" }, "#a9743a", SHAPE_TAG },
	[TYPE_EVENT] = { { "事件", "Event" }, "#e8890c", SHAPE_OCTAGON },
	[TYPE_PHRASE] = { { "短语", "Phrase" }, "#9467d6", SHAPE_SLANT },
	[TYPE_LITERARY] = { { "作品", "Work" }, "#d660b0", SHAPE_TAG },
	[TYPE_IDIOM] = { { "成语", "Idiom" }, "#7f9c1d", SHAPE_SLANT },
	[TYPE_VERSE] = { { "诗词", "Verse" }, "#1ba3c6", SHAPE_SLANT },
	[TYPE_DOCUMENT] = { { "稿件", "Article" }, "#7d8590", SHAPE_NOTE },
	[TYPE_CENTER] = { { "中心词", "Key word" }, "#c2a000", SHAPE_PILL },
	[TYPE_CONSTANT] = { { "固定词", "Fixed term" }, "#6672d9", SHAPE_OCTAGON },
	[TYPE_CK] = { { "词库词", "Library word" }, "#4c9a4c", SHAPE_TAG },
};

const VertexStyle *style_of(const char *type)
{
	static const VertexStyle other = { .colour = LINE, .shape = SHAPE_BOX };
	int index = text_choice(word_type_names, type);

	return index < 0 ? &other : &styles[index];
}

const char *drawing_type_name(const char *type, Language language)
{
	return style_of(type)->names[language] ?: type;
}

const char *drawing_type_colour(const char *type)
{
	return style_of(type)->colour;
}

/* Estimates a character's width: one em for Chinese, and typical sans-serif widths otherwise. */
static double char_width(gunichar c)
{
	if (g_unichar_iszerowidth(c))
		return 0;
	if (c >= 0x2000)
		return FONT_SIZE;
	if (c < 0x80 && strchr(" !'(),./:;I[\\]fijlrt|", (int)c))
		return 0.33 * FONT_SIZE;
	if (c < 0x80 && strchr("%@MWmw", (int)c))
		return 0.88 * FONT_SIZE;
	return (g_unichar_isupper(c) ? 0.66 : 0.57) * FONT_SIZE;
}

double style_text_width(const char *text)
{
	double width = 0;

	while (*text)
		width += char_width(text_next(&text));
	return width;
}

/* Returns where a line must break to fit in `room`, keeping a Latin word whole if possible. */
static const char *line_end(const char *text, double room)
{
	const char *p = text, *gap = NULL;

	for (gunichar before = 0; *p;) {
		const char *at = p;
		gunichar c = text_next(&p);

		if (at > text && (c >= 0x2000 || before >= 0x2000 || c == ' ' || before == ' '))
			gap = at;
		room -= char_width(c);
		if (room < 0)
			return gap ?: at;
		before = c;
	}
	return p;
}

static char *on_one_line(const char *text)
{
	GString *line = g_string_new(NULL);

	while (*text) {
		gunichar c = text_next(&text);

		if (!char_is_space(c))
			g_string_append_unichar(line, c);
		else if (line->len && line->str[line->len - 1] != ' ')
			g_string_append_c(line, ' ');
	}
	return g_strchomp(g_string_free(line, false));
}

/* Wraps a name into at most two lines. A name slightly too long for one breaks near its middle. */
static char **wrap(const char *name)
{
	g_autofree char *text = on_one_line(name);
	char **lines = g_new0(char *, MAX_LABEL_LINES + 1);
	double width = style_text_width(text);
	const char *rest = line_end(
		text, width <= LABEL_WIDTH ? G_MAXDOUBLE : MIN(width / 2 + FONT_SIZE, LABEL_WIDTH));

	lines[0] = g_strchomp(g_strndup(text, rest - text));
	rest += *rest == ' ';
	if (style_text_width(rest) > LABEL_WIDTH)
		lines[1] = g_strdup_printf(
			"%.*s…", (int)(line_end(rest, LABEL_WIDTH - FONT_SIZE) - rest), rest);
	else if (*rest)
		lines[1] = g_strdup(rest);
	return lines;
}

void style_fit_label(Vertex *vertex)
{
	vertex->lines = wrap(vertex->name);
	if (vertex->time != TIME_NONE)
		vertex->lines[g_strv_length(vertex->lines)] =
			g_strdup(time_format_period(vertex->time, PERIOD_DAY).text);
	for (char **line = vertex->lines; *line; line++) {
		vertex->width = MAX(vertex->width, style_text_width(*line));
		vertex->height += LINE_HEIGHT;
	}
	vertex->width = ceil(vertex->width) + 2 * SIDE_PADDING;
	vertex->height += 2 * TOP_PADDING;
}

double style_edge_width(const Figure *figure, const Edge *edge)
{
	return 1 + 2.5 * sqrt(MAX(edge->weight - 1, 0) / MAX(figure->max_weight - 1, 4));
}
