/*
 * Finds a page's headline. A <title> holds it among the names of the site and its sections, and an
 * <h1> may be only the site's name. The headline is the line that repeats a part of the title and
 * stands where a headline does: above a byline or above prose.
 */
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"
#include "page.h"

enum {
	MAX_HEADLINE_BYTES = 400,
	MAX_TITLE_BYTES = 1000,
	/* A name of this size or less may be a section's, and one twice as long is a headline. */
	MAX_SECTION_BYTES = 12,
	MAX_LINES_TO_BYLINE = 4,
	MAX_LINES_TO_PROSE = 12,
};

/* Returns a new copy of the text's letters and digits, folded, for comparing. */
static char *letters_of(const char *text)
{
	GString *letters = g_string_new(NULL);

	for (const char *end = text + strnlen(text, MAX_TITLE_BYTES); text < end;) {
		gunichar c = text_next(&text);

		if (g_unichar_isalnum(c))
			g_string_append_unichar(letters, fold_char(c));
	}
	return g_string_free(letters, false);
}

static bool is_site_name(const Page *page, const char *text)
{
	return g_strcmp0(text, PAGE_METADATA(page, "og:site_name", "sitename")) == 0 ||
	       page_matches(PATTERN_SITE, text);
}

/* Returns a new array of a title's parts, with the separators between them at the odd places. */
static GStrv split_title(const char *title)
{
	static GRegex *cache;

	return g_regex_split(regex_once(&cache, "(?<=\\S)(\\s*+[-_|｜–—]++\\s*+)(?=\\S)", 0), title,
			     0);
}

/* A dash may be a part of the headline, so what it sets off must read like a site's name. */
static bool is_suffix(const Page *page, const char *head, const char *separator, const char *tail)
{
	bool is_inside_word = g_ascii_isalnum(head[strlen(head) - 1]) && g_ascii_isalnum(*tail);
	bool is_divider =
		strpbrk(separator, "| ") || strstr(separator, "｜") || strstr(separator, "--");

	return is_site_name(page, tail) || (*separator == '_' && !is_inside_word) ||
	       (is_divider && strlen(tail) <= strlen(head));
}

/* Returns a new copy of a title without the names before and after the headline. */
static char *strip_site_names(const Page *page, const char *title)
{
	if (!*title || strlen(title) > MAX_TITLE_BYTES)
		return g_strdup(title);

	g_auto(GStrv) parts = split_title(title);
	char **first = parts;

	while (first[1] && is_site_name(page, first[0]) && !is_site_name(page, first[2]) &&
	       strlen(first[2]) > strlen(first[0]))
		first += 2;
	for (int at = (int)g_strv_length(first) - 2; at > 0; at -= 2) {
		g_autofree char *tail = g_strjoinv("", first + at + 1);
		g_autofree char *separator = g_steal_pointer(&first[at]);
		g_autofree char *head = g_strjoinv("", first);

		first[at] = g_strdup(separator);
		if (!is_suffix(page, head, separator, tail))
			continue;
		for (char **part = first + at; *part; part++)
			**part = '\0';
	}
	return g_strjoinv("", first);
}

static bool is_followed_by(const Page *page, int line, LineKind kind, int distance)
{
	for (int i = line + 1; i <= line + distance && i < page_line_count(page); i++)
		if (page_line(page, i)->kind == kind)
			return true;
	return false;
}

typedef struct {
	char *whole;	 /* the letters of the <title> and of the title in the metadata */
	char *stated;	 /* the letters of the title without the site's names */
	bool is_generic; /* true if the title names only a site or a section */
} Titles;

/* Returns true if the letters are the title's headline, give or take a prefix or an ellipsis. */
static bool repeats_title(const Titles *titles, const char *letters)
{
	size_t size = strlen(letters), stated = strlen(titles->stated);

	if (size * 2 >= stated && strstr(titles->whole, letters))
		return true;
	if (size > MAX_SECTION_BYTES && g_str_has_prefix(titles->stated, letters))
		return true;
	return stated > 2 * MAX_SECTION_BYTES && size < 2 * stated &&
	       strstr(letters, titles->stated);
}

/* Scores a line as the headline, with 0 if it cannot be that. */
static double score_line(const Page *page, const Titles *titles, int index, bool *is_repeated)
{
	const PageLine *line = page_line(page, index);
	const PageBlock *block = page_block_of(page, index);

	*is_repeated = false;
	if (line->size > MAX_HEADLINE_BYTES)
		return 0;

	g_autofree char *letters = letters_of(line->text);
	bool is_marked = block->names.headline && block->end - block->first <= 3;
	bool has_byline = is_followed_by(page, index, LINE_BYLINE, MAX_LINES_TO_BYLINE);
	bool is_text = line->kind == LINE_PROSE || line->kind == LINE_PHRASE;
	bool is_stated = strcmp(letters, titles->stated) == 0;

	*is_repeated = *letters && repeats_title(titles, letters) &&
		       (is_marked || is_stated || !strstr(line->text, "。"));

	bool tops_byline = titles->is_generic && line->size > MAX_SECTION_BYTES &&
			   !strstr(line->text, "。") && is_followed_by(page, index, LINE_BYLINE, 1);
	bool stands_out = tops_byline || (is_marked && (block->is_h1 || has_byline));

	if (!*is_repeated && !(is_text && stands_out))
		return 0;

	double score = (double)MIN(strlen(letters), 5 * MAX_SECTION_BYTES);

	score *= *is_repeated ? 3 : 1;
	score *= is_stated ? 2 : 1;
	score *= block->is_h1 ? 2 : is_marked ? 1.5 : 1;
	score *= has_byline ? 2 : 1;
	score *= is_followed_by(page, index, LINE_PROSE, MAX_LINES_TO_PROSE) ? 2 : 1;
	score *= line->kind == LINE_LINK || line->kind == LINE_CONTROL ? 0.3 : 1;
	return is_site_name(page, line->text) && !(is_marked && has_byline) ? score / 10 : score;
}

/* Returns true if two neighbouring lines follow each other in the title as well. */
static bool runs_on(const Page *page, int index, const char *stated)
{
	if (index < 0 || index + 1 >= page_line_count(page))
		return false;

	g_autofree char *upper = letters_of(page_line(page, index)->text);
	g_autofree char *lower = letters_of(page_line(page, index + 1)->text);
	g_autofree char *both = g_strconcat(upper, lower, NULL);

	return *upper && *lower && strstr(stated, both);
}

/* Returns true if the headline is set on several lines, and moves it to the last of them. */
static bool take_other_lines(Page *page, const char *stated)
{
	while (runs_on(page, page->headline, stated))
		page->headline++;
	return runs_on(page, page->headline - 1, stated);
}

char *page_find_title(Page *page)
{
	const char *element = PAGE_METADATA(page, "<title>") ?: "";
	const char *meta = PAGE_METADATA(page, "og:title", "articletitle", "ld:headline");
	bool trusts_meta = meta && (!*element || !is_site_name(page, meta));
	g_autofree char *title = strip_site_names(page, trusts_meta ? meta : element);
	g_autofree char *both = g_strjoin(" ", element, meta, NULL);
	g_autofree char *whole = letters_of(both), *stated = letters_of(title);
	bool is_generic = !*stated || is_site_name(page, title), is_repeated = false;
	double best = 0;

	for (int i = 0; i < page_line_count(page); i++) {
		bool repeats;
		double score =
			score_line(page, &(Titles){ whole, stated, is_generic }, i, &repeats);

		if (score > best) {
			best = score;
			page->headline = i;
			is_repeated = repeats;
		}
	}
	if (page->headline < 0)
		return g_steal_pointer(&title);
	if (is_repeated && take_other_lines(page, stated))
		return g_steal_pointer(&title);

	const char *headline = page_line(page, page->headline)->text;
	bool is_evident =
		!trusts_meta && !is_site_name(page, headline) &&
		is_followed_by(page, page->headline, LINE_BYLINE, MAX_LINES_TO_BYLINE) &&
		(page_block_of(page, page->headline)->is_h1 || strlen(stated) < strlen(headline));

	if (is_generic || is_evident || (is_repeated && !is_site_name(page, headline)))
		return g_strdelimit(g_strdup(headline), "\n", ' ');
	/* A heading that is not the title marks no place in the page, and may be the story's own.
	 */
	if (!is_repeated && !(trusts_meta && page_block_of(page, page->headline)->is_h1))
		page->headline = -1;
	return g_steal_pointer(&title);
}
