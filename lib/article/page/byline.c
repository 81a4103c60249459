/*
 * Finds a page's time, source and author, in its metadata or in the lines around its headline and
 * story. A page also shows the dates of other stories, of comments, and of the day it was saved, so
 * the further a date is from the headline, the more clearly it must be labelled.
 */
#include "page.h"

enum {
	MAX_BYLINE_BYTES = 400,
	MAX_CELL_LABEL_BYTES = 18,
	MIN_TEASER_BYTES = 24,
	MAX_NEAR_LINES = 4,
	MAX_FAR_LINES = 30,
};

static const char *const time_names[] = { "article:published_time",
					  "og:article:published_time",
					  "datepublished",
					  "ld:published",
					  "pubdate",
					  "publishdate",
					  "firstpublishedtime",
					  "og:release_date",
					  "og:published_time",
					  "bytedance:published_time",
					  "weibo:article:create_at",
					  "publish_date",
					  "publishtime",
					  "publish_time",
					  "pubtime",
					  "dc.date.issued",
					  "dcterms.issued",
					  "dc.date",
					  "date",
					  NULL };

typedef struct {
	Time time;
	bool has_clock;
} Date;

/* A line that may be a byline. */
typedef struct {
	const PageLine *line;
	bool needs_label;
} Candidate;

static bool parse_whole(const char *text, Date *date)
{
	return time_parse_in(text, time_zone(), DATE_ORDER_UNKNOWN, &date->time, &date->has_clock,
			     NULL) &&
	       date->time > 0;
}

static bool parse_match(const GMatchInfo *match, Date *date)
{
	g_autofree char *day = g_match_info_fetch(match, 1), *clock = g_match_info_fetch(match, 2);
	g_autofree char *both = g_strjoin(" ", day, clock, NULL);

	return parse_whole(both, date) || parse_whole(day, date);
}

/* Finds the first date in a text that is not labelled as something other than its publication. */
static bool find_date(const char *text, bool needs_label, Date *date)
{
	g_autoptr(GMatchInfo) match = NULL;
	int start;

	if (strlen(text) > MAX_BYLINE_BYTES)
		return false;
	g_regex_match(page_pattern(PATTERN_DATE), text, 0, &match);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_match_info_fetch_pos(match, 0, &start, NULL);

		g_autofree char *before = g_strndup(text, start);

		if (!page_matches(PATTERN_NOT_PUBLISHED, before) &&
		    (!needs_label || page_matches(PATTERN_PUBLISHED, before)) &&
		    parse_match(match, date))
			return true;
	}
	return false;
}

static bool parse_value(const char *text, Date *date)
{
	return text && (parse_whole(text, date) || find_date(text, false, date));
}

static void add_candidate(GArray *candidates, const Page *page, int index, bool needs_label)
{
	if (index < 0 || index >= page_line_count(page))
		return;

	const PageLine *line = page_line(page, index);
	int furniture = page_block_of(page, index)->furniture;
	/* A bar of share buttons below the headline often holds the byline as well. */
	bool is_apart = furniture &&
			(page->headline < 0 || index >= page->first ||
			 page_block(page, furniture)->first != page->headline + 1 || needs_label);
	bool is_teaser = index > 0 && page_line(page, index - 1)->kind == LINE_LINK &&
			 page_line(page, index - 1)->size >= MIN_TEASER_BYTES &&
			 index - 1 != page->headline && !page_matches(PATTERN_BYLINE, line->text);

	if (!is_apart && line->kind != LINE_PROSE && line->size <= MAX_BYLINE_BYTES)
		g_array_append_val(
			candidates,
			((Candidate){ line, needs_label || is_teaser || line->kind == LINE_LINK }));
}

/* Lists the lines that may be a byline, the likeliest first. */
static GArray *list_candidates(const Page *page)
{
	GArray *candidates = g_array_new(false, false, sizeof(Candidate));
	int top = page->headline >= 0 ? page->headline : page->first - 1, opening = page->first;
	bool is_near = true;

	while (opening < MIN(page->end, page->first + MAX_NEAR_LINES) &&
	       page_line(page, opening)->kind != LINE_PROSE)
		opening++;
	for (int i = top + 1; i < MIN(opening, top + MAX_FAR_LINES); i++)
		add_candidate(candidates, page, i,
			      i >= page->first && page_line(page, i)->kind != LINE_BYLINE);
	for (int i = top - (page->headline >= 0); i >= MAX(top - MAX_FAR_LINES, 0); i--) {
		const PageLine *line = page_line(page, i);

		is_near &= i >= top - MAX_NEAR_LINES && line->kind != LINE_LINK;
		add_candidate(candidates, page, i,
			      !is_near || line->kind != LINE_BYLINE ||
				      page_matches(PATTERN_CLOCK, line->text));
	}
	for (int i = MAX(page->end - MAX_NEAR_LINES, opening);
	     i < MIN(page->end + MAX_NEAR_LINES, page_line_count(page)); i++) {
		const PageLine *line = page_line(page, i);
		/* A notice may close with the time of the meeting that it announces. */
		bool may_announce = i < page->end && page_matches(PATTERN_BYLINE, line->text) &&
				    !page_matches(PATTERN_SOURCE, line->items);

		if (line->kind == LINE_END)
			break;
		add_candidate(candidates, page, i,
			      i > page->end || line->kind != LINE_BYLINE || may_announce);
	}
	return candidates;
}

static bool find_shown_date(const Page *page, const GArray *candidates, Date *date)
{
	for (size_t i = 0; i < candidates->len; i++) {
		const Candidate *candidate = &g_array_index(candidates, Candidate, i);
		const PageLine *line = candidate->line;
		/* In a table, the label is the cell before. */
		bool has_label = line > page_line(page, 0) &&
				 line[-1].size <= MAX_CELL_LABEL_BYTES &&
				 !strpbrk(line[-1].text, "0123456789");
		g_autofree char *text =
			g_strjoin(" ", has_label ? line[-1].text : "", line->items, NULL);

		if ((!candidate->needs_label && parse_value(line->datetime, date)) ||
		    find_date(text, candidate->needs_label, date))
			return true;
	}
	return false;
}

/* Finds a time that only a script holds. Several different ones must be those of other stories. */
static bool find_embedded_date(const char *html, Date *date)
{
	g_autoptr(GMatchInfo) match = NULL;
	bool is_found = false;

	g_regex_match(page_pattern(PATTERN_EMBEDDED_TIME), html, 0, &match);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *bytes = g_match_info_fetch(match, 1);
		g_autofree char *text = g_utf8_make_valid(bytes, -1);
		Date other;

		if (!parse_value(text, &other))
			continue;
		if (is_found && ABS(other.time - date->time) >= TIME_DAY)
			return false;
		if (!is_found || !date->has_clock)
			*date = other;
		is_found = true;
	}
	return is_found;
}

/* Takes the time of the last update if the byline shows the same day, but without its year. */
static bool find_updated_date(const Page *page, const GArray *candidates, Date *date)
{
	if (!parse_value(PAGE_METADATA(page, "article:modified_time", "og:updated_time",
				       "datemodified", "dateupdate"),
			 date))
		return false;

	TimeText day = time_format_period(date->time, PERIOD_DAY);

	for (size_t i = 0; i < candidates->len; i++) {
		const char *text = g_array_index(candidates, Candidate, i).line->text;

		if (strstr(text, day.text + strlen("YYYY-")) && !page_matches(PATTERN_DATE, text))
			return true;
	}
	return false;
}

static Time find_time(const Page *page, const GArray *candidates, const char *html)
{
	Date stated, shown;
	bool is_shown = find_shown_date(page, candidates, &shown);

	for (const char *const *name = time_names; *name; name++) {
		if (!parse_value(PAGE_METADATA(page, *name), &stated))
			continue;

		bool adds_clock = is_shown && !stated.has_clock &&
				  time_period_start(shown.time, PERIOD_DAY, 0) == stated.time;

		return adds_clock ? shown.time : stated.time;
	}
	if (is_shown || find_embedded_date(html, &shown) ||
	    find_updated_date(page, candidates, &shown))
		return shown.time;
	return TIME_NONE;
}

/* Sets a field to the name that follows its label in a byline, or else to `fallback`. */
static void set_name(Record *article, const char *field, const GArray *candidates, Pattern pattern,
		     const char *fallback)
{
	for (size_t i = 0; i < candidates->len; i++) {
		const PageLine *line = g_array_index(candidates, Candidate, i).line;
		g_autoptr(GMatchInfo) match = NULL;

		if (!g_regex_match(page_pattern(pattern), line->items, 0, &match))
			continue;

		g_autofree char *name = g_match_info_fetch(match, 1);

		if (!page_matches(PATTERN_PLACEHOLDER, name)) {
			record_set_text(article, field, name);
			return;
		}
	}
	if (fallback && !page_matches(PATTERN_PLACEHOLDER, fallback))
		record_set_text(article, field, fallback);
}

/* Sites often fill in the author of every page with their own name, an address or a number. */
static const char *stated_author(const Page *page)
{
	const char *author = PAGE_METADATA(page, "ld:author", "author", "article:author");

	if (!author || strpbrk(author, "0123456789/@") || page_matches(PATTERN_SITE, author) ||
	    strstr(PAGE_METADATA(page, "<title>") ?: "", author))
		return NULL;
	return author;
}

void page_find_byline(const Page *page, const char *html, Record *article)
{
	g_autoptr(GArray) candidates = list_candidates(page);
	Time time = find_time(page, candidates, html);

	if (time != TIME_NONE)
		record_set_time(article, "publishTime", time);
	set_name(article, "source", candidates, PATTERN_SOURCE,
		 PAGE_METADATA(page, "contentsource", "source", "ld:publisher", "og:site_name",
			       "sitename"));
	set_name(article, "author", candidates, PATTERN_AUTHOR, stated_author(page));
}
