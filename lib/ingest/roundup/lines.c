/* Classifies the lines of a round-up: numbered or bulleted items, headings and boilerplate. */
#include "lines.h"
#include "gaoku/nlp/boilerplate.h"

enum {
	MAX_HEADING_CHARS = 60,
	MAX_EXCLAMATION_CHARS = 30,
	MAX_LEAD_CHARS = 50,
	MIN_LEAD_CHARS = 10,
	MAX_AGENCY_CHARS = 14
};

#define BULLETS "●•■◆▲★▶►◇□○◎※▪◉➤"
#define NUMERALS "一二三四五六七八九十"

static bool is_one_of(gunichar c, const char *set)
{
	return c && g_utf8_strchr(set, -1, c);
}

static gunichar peek(const char *p)
{
	return fold_char(g_utf8_get_char(p));
}

/* Reads a number below 100, in digits or Chinese numerals. Returns 0 if there is none. */
static int read_number(const char **p)
{
	int number = 0;

	for (int i = 0; i < 2 && peek(*p) < 128 && g_ascii_isdigit(peek(*p)); i++)
		number = 10 * number + (int)fold_char(text_next(p)) - '0';
	if (number)
		return number;
	for (int i = 0; i < 3 && is_one_of(peek(*p), NUMERALS); i++) {
		int digit = (int)g_utf8_pointer_to_offset(
				    NUMERALS, g_utf8_strchr(NUMERALS, -1, text_next(p))) +
			    1;

		number = digit == 10 ? 10 * MAX(number, 1) : number + digit;
	}
	return number;
}

/* Returns true if the digits after a dot are decimals, as in 1.5万, not a date, as in 1.2024年. */
static bool is_fraction(const char *p)
{
	size_t digits = strspn(p, G_CSET_DIGITS);

	return digits && !(digits == 4 && peek(p + digits) == U'年') &&
	       !is_one_of(peek(p + digits), "月日");
}

/*
 * Reads a list number at the start of a line, such as 1. 1、 (1) 1) 一、 (一) or 01. The line's
 * `style` is set to a code for the kind of numerals and the punctuation after them.
 */
static void read_numbered(Line *line)
{
	const char *p = line->start;
	bool enclosed = peek(p) == '(';

	if (enclosed)
		text_next(&p);

	gunichar first = peek(p);
	int number = read_number(&p);
	gunichar stop = p < line->end ? fold_char(text_next(&p)) : ' ';

	if (!number || (enclosed && stop != ')') || (stop == '.' && is_fraction(p)) ||
	    !(is_one_of(stop, ".、)|丨") || (first == '0' && char_is_space(stop))))
		return;
	line->style = (stop == ')' ? '(' : '.') + (first < 128 ? 0 : 128);
	line->number = number;
	line->rest = p;
}

static void read_list_marker(Line *line)
{
	const char *next = line->start;
	gunichar c = fold_char(text_next(&next));

	if (c >= U'①' && c <= U'⑳') {
		line->style = U'①';
		line->number = (int)(c - U'①') + 1;
		line->rest = next;
	} else if (is_one_of(c, BULLETS "·") || (is_one_of(c, "-*") && *next == ' ')) {
		line->style = c;
		line->rest = next;
	} else {
		read_numbered(line);
	}
	while (line->rest < line->end && char_is_space(peek(line->rest)))
		text_next(&line->rest);
}

static const char *after_bracket(const char *p, const char *end)
{
	if (p == end || !is_one_of(fold_char(text_next(&p)), "【〔[〖"))
		return NULL;
	for (size_t length = 0; p < end && length <= MAX_HEADING_CHARS; length++)
		if (is_one_of(fold_char(text_next(&p)), "】〕]〗"))
			return length ? p : NULL;
	return NULL;
}

static bool is_heading(const char *start, const char *end)
{
	size_t length = text_length(start, end - start);
	const char *last = end;

	if (!length || length > MAX_HEADING_CHARS || g_utf8_strchr(start, end - start, U'。'))
		return false;
	do
		last = g_utf8_prev_char(last);
	while (last > start && is_one_of(peek(last), "”’」』\")"));
	if (is_one_of(peek(last), "!?…"))
		return length <= MAX_EXCLAMATION_CHARS;
	return !is_one_of(peek(last), ".,:;、");
}

/* Returns the text after an undated agency credit such as 据新华社巴黎电, or NULL if there is none.
 */
static const char *after_agency(const char *p)
{
	if (peek(p) != U'据')
		return NULL;
	for (size_t length = 0; length < MAX_AGENCY_CHARS && char_is_han(peek(p)); length++)
		if (is_one_of(fold_char(text_next(&p)), "电讯") && is_one_of(peek(p), " (:"))
			return peek(p) == '(' ? p : g_utf8_next_char(p);
	return NULL;
}

static void read_boilerplate(Line *line, GArray *found)
{
	g_autofree char *text = g_strndup(line->start, line->end - line->start);
	size_t size = 0;

	boilerplate_find(text, found);
	for (size_t i = 0; i < found->len; i++)
		size += g_array_index(found, TextSpan, i).end -
			g_array_index(found, TextSpan, i).start;
	line->is_boilerplate = size == strlen(text);
	line->has_dateline =
		!line->is_boilerplate &&
		((size && g_array_index(found, TextSpan, 0).start == text) || after_agency(text));
}

static Line line_read(const char *start, const char *end, GArray *scratch)
{
	Line line = { start, end, .rest = start };

	read_boilerplate(&line, scratch);
	if (line.is_boilerplate)
		return line;
	read_list_marker(&line);
	line.is_heading = is_heading(line.rest, end);
	line.closed = line.has_dateline ? NULL : after_bracket(line.rest, end);
	/*
	 * Bracketed text that is followed by a heading is the name of a news column, not a list
	 * marker.
	 */
	if (!line.style && line.closed && (line.closed == end || !line.is_heading))
		line.style = U'【';
	return line;
}

GArray *lines_read(const char *text)
{
	g_autoptr(GArray) scratch = g_array_new(false, false, sizeof(TextSpan));
	GArray *lines = g_array_new(false, false, sizeof(Line));

	while (*text) {
		const char *end = strchrnul(text, '\n');
		size_t size = end - text;

		text_trim(&text, &size);
		if (size) {
			Line line = line_read(text, text + size, scratch);

			g_array_append_val(lines, line);
		}
		text = end + (*end == '\n');
	}
	return lines;
}

char *lines_break_at_marks(const char *text)
{
	GString *broken = g_string_new(NULL);
	const char *end = text + strlen(text);

	for (bool after_stop = false; text < end;) {
		Line line = { text, end, .rest = text };

		if (after_stop && !char_is_space(peek(text))) {
			read_list_marker(&line);
			if (line.style || after_bracket(text, end))
				g_string_append_c(broken, '\n');
		}

		gunichar c = fold_char(text_next(&text));

		after_stop = is_one_of(c, "。!?;:") || (after_stop && char_is_space(c));
		g_string_append_len(broken, line.start, text - line.start);
	}
	return g_string_free(broken, false);
}

char *lines_lead(const char *start, const char *end)
{
	g_autofree char *text = g_strndup(start, end - start);
	g_autofree char *item = boilerplate_strip(after_agency(text) ?: text);
	const char *p = item, *clause = NULL;
	size_t length = 0;

	for (; *p && length < MAX_LEAD_CHARS && !is_one_of(peek(p), "。!?;\n"); length++) {
		if (length >= MIN_LEAD_CHARS && g_utf8_get_char(p) == U'，')
			clause = p;
		text_next(&p);
	}

	g_autofree char *lead =
		g_strndup(item, (length == MAX_LEAD_CHARS && clause ? clause : p) - item);

	return text_trimmed(lead);
}
