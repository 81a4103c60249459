/*
 * Shows articles in a report, with the matches of `search --passages` and the terms that `pedia`
 * found highlighted. An article's passages or its opening are visible, and the rest unfolds on a
 * click. A Word document has the passages and then the whole text.
 */
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/store/store.h"
#include "section.h"

enum {
	MIN_OPENING_CHARS = 90,
	MAX_OPENING_CHARS = 240,
	MAX_TEXT_CHARS = 20000,
	MAX_ABSTRACT_CHARS = 300,
	MAX_PASSAGES = 5,
};

typedef struct {
	int64_t start, end;
	Json entry; /* the term's entry in `pedia`, or nothing for a match of a search */
	bool first; /* true for a term's first occurrence, which is where the Tab key stops */
} TermMark;

/* A position in an article's text, in bytes and in characters. */
typedef struct {
	const char *p;
	int64_t position;
	/*
	 * The range of the article's highlighted terms that have not been written to the page yet.
	 */
	const TermMark *mark, *last_mark;
} Cursor;

static bool matches(const Record *record)
{
	return record_text(record, "title") || record_text(record, "content");
}

static int by_start(const void *a, const void *b)
{
	const TermMark *x = a, *y = b;

	return COMPARE(x->start, y->start) ?: COMPARE(y->end, x->end);
}

static int64_t next_number(JsonIter *it)
{
	return json_next(it) ? json_int(it->value, -1) : -1;
}

/* Skips a mark that lies outside the text. */
static void add_mark(GArray *marks, TermMark mark, int64_t length)
{
	if (0 <= mark.start && mark.start < mark.end && mark.end <= length)
		g_array_append_val(marks, mark);
}

/*
 * Returns a new array with the range of each passage of a field, and adds their matches to
 * `matches`. A passage that the field does not have at its offset is left out, since the article
 * may have been edited after the search.
 */
static GArray *passages_of(const Record *article, const char *field, GArray *matches)
{
	GArray *ranges = g_array_new(false, false, sizeof(TermMark));
	const char *p = record_text_or_empty(article, field);
	int64_t position = 0;

	for (JsonIter it = json_iter(record_get(article, PASSAGES_FIELD)); json_next(&it);) {
		g_autofree char *text = json_text(json_member(it.value, "text"));
		int64_t start = json_int(json_member(it.value, "start"), -1);

		if (!text || !json_is_text(json_member(it.value, "field"), field))
			continue;
		for (; position < start && *p; position++)
			text_next(&p);
		if (position != start || !g_str_has_prefix(p, text))
			continue;

		int64_t end = start + text_length(text, strlen(text));

		add_mark(ranges, (TermMark){ start, .end = end }, end);
		for (JsonIter match = json_iter(json_member(it.value, "matches"));
		     json_next(&match);)
			add_mark(matches,
				 (TermMark){ json_int(json_member(match.value, "start"), -1),
					     .end = json_int(json_member(match.value, "end"), -1) },
				 end);
	}
	return ranges;
}

static void add_terms(GArray *marks, const Record *article, int64_t length)
{
	for (JsonIter entry = json_iter(record_get(article, "pedia")); json_next(&entry);) {
		size_t before = marks->len;

		for (JsonIter it = json_iter(json_member(entry.value, "positions"));
		     json_next(&it);) {
			JsonIter pair = json_iter(it.value);
			TermMark mark = { .entry = entry.value, .first = marks->len == before };

			mark.start = next_number(&pair);
			mark.end = next_number(&pair);
			add_mark(marks, mark, length);
		}
	}
}

/* Sorts the marks, and returns a cursor at the start of their text. */
static Cursor cursor_new(const char *text, GArray *marks)
{
	g_array_sort(marks, by_start);

	const TermMark *first = (const TermMark *)marks->data;

	return (Cursor){ text, 0, first, first ? first + marks->len : NULL };
}

static void write_tooltip(Page *page, Json entry)
{
	g_autofree char *term = json_text(json_member(entry, "term"));
	g_autofree char *abstract = json_text(json_member(entry, "abstract"));
	g_autofree char *url = json_text(json_member(entry, "url"));

	PAGE_PRINTF(page, "<span class=\"card\" role=\"tooltip\"><b>%s</b>", term ?: "");
	page_text_truncated(page, abstract ?: "", MAX_ABSTRACT_CHARS);
	if (url_is_http(url))
		PAGE_SAY(page, " <a href=\"%s\">查看词条</a>", " <a href=\"%s\">Read the entry</a>",
			 url);
	PAGE_PRINTF(page, "</span>");
}

/*
 * Writes the highlighted term that begins at the cursor, and returns whether there is one. Of two
 * terms that overlap, only the first is written.
 */
static bool write_mark(Page *page, Cursor *at)
{
	while (at->mark != at->last_mark && at->mark->start < at->position)
		at->mark++;
	if (at->mark == at->last_mark || at->mark->start > at->position)
		return false;

	const char *end = g_utf8_offset_to_pointer(at->p, at->mark->end - at->position);

	bool is_term = at->mark->entry.size;

	if (is_term)
		PAGE_PRINTF(page, "<span class=\"term\" tabindex=\"%d\"><mark>",
			    at->mark->first ? 0 : -1);
	else
		PAGE_PRINTF(page, "<mark class=\"match\">");
	markup_append(page->html, at->p, end - at->p);
	PAGE_PRINTF(page, "</mark>");
	if (is_term) {
		write_tooltip(page, at->mark->entry);
		PAGE_PRINTF(page, "</span>");
	}
	at->p = end;
	at->position = at->mark->end;
	return true;
}

/* Writes the title or the subtitle, with its matches highlighted. */
static void write_line(Page *page, const Record *article, const char *field)
{
	g_autoptr(GArray) marks = g_array_new(false, false, sizeof(TermMark));

	g_array_unref(passages_of(article, field, marks));
	for (Cursor at = cursor_new(record_text_or_empty(article, field), marks); *at.p;) {
		const char *start = at.p;

		if (write_mark(page, &at))
			continue;
		at.position++;
		text_next(&at.p);
		markup_append(page->html, start, at.p - start);
	}
}

/* Writes paragraphs up to the position `end`, or to the end of a term that crosses it. */
static void write_text(Page *page, Cursor *at, int64_t end)
{
	PAGE_PRINTF(page, "<p>");
	while (at->position < end) {
		const char *start = at->p;

		if (write_mark(page, at))
			continue;
		at->position++;
		if (text_next(&at->p) == '\n')
			PAGE_PRINTF(page, "</p>\n<p>");
		else
			markup_append(page->html, start, at->p - start);
	}
	PAGE_PRINTF(page, "</p>\n");
}

/*
 * Returns the length of an article's opening, which ends with a sentence if possible. A short
 * article is shown whole.
 */
static int64_t end_of_opening(const char *text, int64_t length)
{
	for (int64_t position = 1; length > MAX_OPENING_CHARS && position < MAX_OPENING_CHARS;
	     position++) {
		gunichar c = text_next(&text);

		if (position >= MIN_OPENING_CHARS && (c == '\n' || c == U'。') &&
		    g_utf8_get_char(text) != U'”')
			return position;
	}
	return MIN(length, MAX_OPENING_CHARS);
}

static void write_passages(Page *page, Cursor at, const GArray *passages)
{
	for (size_t i = 0; i < MIN(passages->len, MAX_PASSAGES); i++) {
		TermMark passage = g_array_index(passages, TermMark, i);

		for (; at.position < passage.start; at.position++)
			text_next(&at.p);
		write_text(page, &at, MIN(passage.end, passage.start + MAX_TEXT_CHARS));
	}
}

static void write_content(Page *page, const Record *article, const char *text)
{
	int64_t length = text_length(text, strlen(text));
	g_autoptr(GArray) marks = g_array_new(false, false, sizeof(TermMark));
	g_autoptr(GArray) passages = passages_of(article, "content", marks);

	add_terms(marks, article, length);

	Cursor at = cursor_new(text, marks);
	bool shows_passages = passages->len && length > MAX_OPENING_CHARS;

	if (page->docx) {
		PAGE_PRINTF(page, "<blockquote>");
		if (shows_passages)
			write_passages(page, at, passages);
		PAGE_PRINTF(page, "</blockquote>");
		write_text(page, &at, length);
		return;
	}
	if (shows_passages)
		write_passages(page, at, passages);
	else
		write_text(page, &at, end_of_opening(text, length));
	if (!*at.p)
		return;
	PAGE_SAY(page, "<details><summary>全文，%s 字</summary>\n",
		 "<details><summary>All %s characters</summary>\n", phrase_number(length).text);
	write_text(page, &at, MIN(length, MAX_TEXT_CHARS));
	if (*at.p)
		PAGE_SAY(page, "<p class=\"note left-out\">其余 %s 字未列出。</p>\n",
			 "<p class=\"note left-out\">The last %s characters are left out.</p>\n",
			 phrase_number(length - at.position).text);
	PAGE_PRINTF(page, "</details>\n");
}

static void write_metadata(Page *page, const Record *article)
{
	g_autoptr(Record) event = record_member(article, "relationEvent");
	const char *status = record_text(article, "status");

	PAGE_PRINTF(page, "<p class=\"meta\"><span>%s</span><span>%s</span><span>%s</span>",
		    phrase_time(record_time(article, "publishTime")).text,
		    record_text_or_empty(article, "source"), record_text_or_empty(article, "id"));
	if (record_text(event, "eventName"))
		PAGE_SAY(page, "<span class=\"tag busy\">事件：%s</span>",
			 "<span class=\"tag busy\">Event: %s</span>",
			 record_text(event, "eventName"));
	if (status && strcmp(status, "ENABLE") != 0)
		PAGE_PRINTF(page, "<span class=\"tag bad\">%s</span>", status);
	PAGE_PRINTF(page, "</p>\n");
}

static void write_article(Page *page, const Record *article)
{
	const char *url = record_text(article, "url");

	PAGE_PRINTF(page, "<article>\n<div>\n<h3>");
	if (url_is_http(url))
		PAGE_PRINTF(page, "<a href=\"%s\">", url);
	if (*record_text_or_empty(article, "title"))
		write_line(page, article, "title");
	else
		PAGE_PRINTF(page, "%s", PAGE_TEXT(page, "（无标题）", "(no title)"));
	if (url_is_http(url))
		PAGE_PRINTF(page, "</a>");
	PAGE_PRINTF(page, "</h3>\n");
	if (record_text(article, "subTitle")) {
		PAGE_PRINTF(page, "<p class=\"note\">");
		write_line(page, article, "subTitle");
		PAGE_PRINTF(page, "</p>\n");
	}
	write_metadata(page, article);
	PAGE_PRINTF(page, "</div>\n<div class=\"text\" lang=\"zh-CN\">\n");
	write_content(page, article, record_text_or_empty(article, "content"));
	PAGE_PRINTF(page, "</div>\n</article>\n");
}

static bool write_articles(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	page_left_out(page, section->records->len, section->count, UNIT_ARTICLE);
	for (size_t i = 0; i < section->records->len; i++)
		write_article(page, section->records->pdata[i]);
	return true;
}

const SectionKind articles_kind = {
	.headings = { "稿件", "Articles" },
	.matches = matches,
	.limit = 100,
	.wide = true,
	.write = write_articles,
};
