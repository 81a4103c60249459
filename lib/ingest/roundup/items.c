/*
 * Finds where each item of a round-up begins. The first list marker sets the style, so a list of
 * another style stays inside its item. Every character except the list markers ends up in the
 * title or the content of one item.
 */
#include "gaoku/headline/headline.h"
#include "gaoku/ingest/roundups.h"
#include "lines.h"

enum { MAX_LABEL_CHARS = 8, MIN_TITLE_CHARS = 6 };

typedef struct {
	/* The index of the item's first line, which may be a section label above its heading. */
	size_t first;
	/* The line that holds the item's heading or list marker. */
	size_t head;
} ItemBoundary;

static const Line *line_at(const GArray *lines, size_t i)
{
	static const Line none = { "", "", "", .is_boilerplate = true };

	return i < lines->len ? &g_array_index(lines, Line, i) : &none;
}

/* Returns true if line `i` names a section, such as 国内 or 一、财经, above a group of items. */
static bool is_label(const GArray *lines, size_t i)
{
	const Line *line = line_at(lines, i), *next = line_at(lines, i + 1);

	return line->is_heading &&
	       text_length(line->rest, line->end - line->rest) <= MAX_LABEL_CHARS &&
	       (next->style ? next->style != line->style : next->is_heading);
}

static bool has_body(const GArray *lines, size_t i)
{
	while (++i < lines->len)
		if (!line_at(lines, i)->is_boilerplate && !line_at(lines, i)->is_heading)
			return true;
	return false;
}

/*
 * Returns the list style of the first item, or 0 if the items have bare headings. A heading
 * directly above a list, such as a date, is only the list's caption.
 */
static gunichar first_style(const GArray *lines)
{
	for (size_t i = 0; i < lines->len; i++) {
		const Line *line = line_at(lines, i);

		if (is_label(lines, i))
			continue;
		if (line->style && line->number <= 1)
			return line->style;
		if (line->is_heading && !line_at(lines, i + 1)->style && !is_label(lines, i + 1) &&
		    has_body(lines, i))
			return 0;
	}
	return 0;
}

static void add_boundary(GArray *boundaries, const GArray *lines, size_t head)
{
	size_t earliest =
		boundaries->len
			? g_array_index(boundaries, ItemBoundary, boundaries->len - 1).head + 1
			: 0;
	ItemBoundary boundary = { boundaries->len ? head : 0, head };

	while (boundary.first > earliest && is_label(lines, boundary.first - 1))
		boundary.first--;
	g_array_append_val(boundaries, boundary);
}

/*
 * Starts an item of a round-up at each line that has the given style of marker. Item numbers must
 * be consecutive, but may restart at 1 below a section label.
 */
static void find_items(const GArray *lines, gunichar style, GArray *boundaries)
{
	int last = 0;

	for (size_t i = 0; i < lines->len; i++) {
		const Line *line = line_at(lines, i);

		if (line->style != style || (line->number && line->number != last + 1 &&
					     !(line->number == 1 && is_label(lines, i - 1))))
			continue;
		last = line->number;
		add_boundary(boundaries, lines, i);
	}
}

/* Starts an item at each heading. A heading directly below another is its second line. */
static void find_headings(const GArray *lines, GArray *boundaries)
{
	bool in_head = false;

	for (size_t i = 0; i < lines->len; i++) {
		const Line *line = line_at(lines, i);
		bool is_head = line->is_heading && !line->style && !is_label(lines, i);

		if (is_head && !in_head && has_body(lines, i))
			add_boundary(boundaries, lines, i);
		in_head = is_head;
	}
}

static void find_datelines(const GArray *lines, GArray *boundaries)
{
	for (size_t i = 0; i < lines->len; i++)
		if (line_at(lines, i)->has_dateline)
			add_boundary(boundaries, lines, i);
}

/*
 * Returns true if the item boundaries found in an article justify splitting it. If there is only
 * one, it must be a heading that has only boilerplate before it.
 */
static bool is_splittable(const GArray *lines, const GArray *boundaries)
{
	if (boundaries->len != 1)
		return boundaries->len;

	size_t head = g_array_index(boundaries, ItemBoundary, 0).head;

	for (size_t i = 0; i < head; i++)
		if (!line_at(lines, i)->is_boilerplate)
			return false;
	return line_at(lines, head)->is_heading;
}

static GArray *find_boundaries(const GArray *lines)
{
	GArray *boundaries = g_array_new(false, false, sizeof(ItemBoundary));
	gunichar style = first_style(lines);

	if (style)
		find_items(lines, style, boundaries);
	else
		find_headings(lines, boundaries);
	if (!is_splittable(lines, boundaries))
		find_datelines(lines, g_array_set_size(boundaries, 0));
	return is_splittable(lines, boundaries) ? boundaries : g_array_set_size(boundaries, 0);
}

static void append_line(GString *content, const char *start, const char *end)
{
	size_t size = end - start;

	text_trim(&start, &size);
	if (size)
		g_string_append_len(g_string_append(content, content->len ? "\n" : ""), start,
				    size);
}

/* Returns the title in an item's first line, or NULL, and sets *body to the rest of the line. */
static char *title_of(const Line *head, const char **body)
{
	if (head->closed && (head->closed == head->end || !head->is_heading)) {
		const char *start = g_utf8_next_char(head->rest);
		size_t size = g_utf8_prev_char(head->closed) - start;

		*body = head->closed;
		if (text_length(start, size) >= MIN_TITLE_CHARS)
			return g_strndup(start, size);
	} else if (head->is_heading && !head->has_dateline) {
		*body = head->end;
		return g_strndup(head->rest, head->end - head->rest);
	}
	*body = head->rest;
	return NULL;
}

static Record *item_between(const GArray *lines, ItemBoundary boundary, size_t end)
{
	const Line *head = line_at(lines, boundary.head), *next = line_at(lines, boundary.head + 1);
	g_autoptr(GString) content = g_string_new(NULL);
	const char *body, *lead = head->closed ?: head->rest;
	g_autofree char *title = title_of(head, &body);
	Record *item = record_new();

	/* A heading with no text below it also serves as the item's content. */
	if (body == head->end && boundary.head + 1 == end)
		body = head->rest;
	for (size_t i = boundary.first; i < end; i++)
		append_line(content, i == boundary.head ? body : line_at(lines, i)->start,
			    line_at(lines, i)->end);
	if (!title)
		title = lead == head->end && boundary.head + 1 < end
				? lines_lead(next->start, next->end)
				: lines_lead(lead, head->end);
	record_take_text(item, "title", text_trimmed(title));
	record_set_text(item, "content", content->str);
	return item;
}

/*
 * Returns true if every item is a heading with a dateline below it. Such an article is a round-up
 * whatever its title says.
 */
static bool are_reports(const GArray *lines, const GArray *boundaries)
{
	for (size_t i = 0; i < boundaries->len; i++) {
		size_t head = g_array_index(boundaries, ItemBoundary, i).head;

		if (!line_at(lines, head)->is_heading || !line_at(lines, head + 1)->has_dateline)
			return false;
	}
	return boundaries->len > 1 && g_array_index(boundaries, ItemBoundary, 0).head == 0;
}

static GPtrArray *items_in(const char *text, bool is_labelled)
{
	g_autoptr(GArray) lines = lines_read(text);
	g_autoptr(GArray) boundaries = find_boundaries(lines);
	GPtrArray *items = record_array_new();

	if (!is_labelled && !are_reports(lines, boundaries))
		return items;
	for (size_t i = 0; i < boundaries->len; i++) {
		size_t end = i + 1 < boundaries->len
				     ? g_array_index(boundaries, ItemBoundary, i + 1).first
				     : lines->len;

		g_ptr_array_add(
			items,
			item_between(lines, g_array_index(boundaries, ItemBoundary, i), end));
	}
	return items;
}

/*
 * Returns true if an article's first line may be a heading. This cheap test shows that most
 * articles are not round-ups.
 */
static bool opens_with_heading(const char *text)
{
	const char *end = strchr(text, '\n');

	return end && !g_strstr_len(text, end - text, "。");
}

/* Returns true for a title like 财经早报丨央行降准；油价下调: a round-up's label, then its items.
 */
static bool lists_its_items(const char *title)
{
	if (!strchr(title, ';'))
		return false;

	g_auto(GStrv) parts = g_regex_split_simple("[|丨:]|(?<=】)", title, 0, 0);
	g_autoptr(Record) label = record_new();

	record_set_text(label, "title", parts[0]);
	return article_is_roundup(label);
}

/* Makes an item of each line, for round-ups like 一句话新闻 whose items have no list markers. */
static GPtrArray *one_line_items(const char *text)
{
	g_autoptr(GArray) lines = lines_read(text);
	g_autoptr(GString) marked = g_string_new(NULL);

	for (size_t i = 0; i < lines->len; i++) {
		const Line *line = line_at(lines, i);

		g_string_append_printf(marked, "%s%.*s\n", line->is_boilerplate ? "" : "●",
				       (int)(line->end - line->start), line->start);
	}
	return items_in(marked->str, true);
}

GPtrArray *roundup_items(const Record *article)
{
	const char *text = record_text_or_empty(article, "content");
	g_autofree char *title = text_fold(record_text_or_empty(article, "title"));

	if (!article_is_roundup(article) && !lists_its_items(title))
		return items_in(opens_with_heading(text) ? text : "", false);

	g_autoptr(GPtrArray) items = items_in(text, true);

	if (items->len)
		return g_steal_pointer(&items);
	if (strstr(title, "一句话") && strchr(text, '\n'))
		return one_line_items(text);

	g_autofree char *broken = lines_break_at_marks(text);

	return items_in(broken, true);
}
