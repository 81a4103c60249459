/*
 * Makes an event's name from a headline as an editor would, and tells news from features. The
 * patterns are in share/words/titles.txt.
 */
#include "gaoku/nlp/title_names.h"
#include "gaoku/core/embedded_file.h"
#include "gaoku/core/pattern_file.h"
#include "gaoku/nlp/boilerplate.h"

EMBED(title_patterns_text, "share/words/titles.txt");

enum {
	MIN_NAME_CHARS = 4,
	/* A shorter title that reports no act is taken for the name of a column. */
	MIN_HEADLINE_CHARS = 6,
	LONG_NAME_CHARS = 26,
	/* Only this much of a title or a text is read, and only this many labels are removed. */
	MAX_READ_CHARS = 400,
	MAX_REMOVALS = 8,
};

/* The sections of the file, in their order there. */
typedef enum {
	UNUSABLE,
	LABEL,
	TODAY,
	FLASH,
	OTHER_LABEL,
	NOISE,
	OVERFLOW,
	CLAUSES,
	WHAT_HAPPENED,
	UNCLOSED,
	NEWS_LABEL,
	OPINION,
	ACT,
	SLOGAN,
	DATED_OPENING,
	SECTION_COUNT,
} Section;

static const GRegex *pattern(Section section)
{
	static GRegex *compiled[SECTION_COUNT];

	return pattern_file_section(&compiled[section], title_patterns_text, section);
}

static bool matches(Section section, const char *text)
{
	return g_regex_match(pattern(section), text, 0, NULL);
}

/* Returns the first group of a section's match as a new string, or NULL. */
static char *extract(Section section, const char *text)
{
	g_autoptr(GMatchInfo) match = NULL;

	return g_regex_match(pattern(section), text, 0, &match) ? g_match_info_fetch(match, 1)
								: NULL;
}

/* Removes a section's matches from *text, which it replaces. Returns whether there were any. */
static bool remove_all(Section section, char **text)
{
	size_t count = 0;

	for (; count < MAX_REMOVALS && matches(section, *text); count++) {
		g_autofree char *old = *text;

		*text = g_regex_replace_literal(pattern(section), old, -1, 0, "", 0, NULL);
	}
	return count;
}

static size_t length_of(const char *text)
{
	return text_length(text, strlen(text));
}

/* Returns the start of a text, without its dateline and credits, as a new string. */
static char *opening_of(const char *text)
{
	const char *end = text;

	for (size_t i = 0; i < MAX_READ_CHARS && *end; i++)
		text_next(&end);

	g_autofree char *start = g_utf8_make_valid(text, end - text);
	g_autofree char *stripped = boilerplate_strip(start);

	return text_trimmed(stripped);
}

char *name_from_title(const char *title, bool *is_labelled)
{
	g_autofree char *whole = opening_of(title);
	g_autofree char *name = extract(FLASH, whole) ?: g_strdup(whole);

	if (matches(UNUSABLE, whole))
		return NULL;
	remove_all(NOISE, &name);
	*is_labelled = remove_all(LABEL, &name);
	*is_labelled |= remove_all(OTHER_LABEL, &name);
	remove_all(NOISE, &name);
	remove_all(OVERFLOW, &name);
	remove_all(TODAY, &name);
	if (length_of(name) < MIN_NAME_CHARS || matches(UNUSABLE, name))
		return NULL;
	return extract(CLAUSES, name) ?: text_trimmed(name);
}

static char *what_happened(const char *name)
{
	return length_of(name) < LONG_NAME_CHARS ? NULL : extract(WHAT_HAPPENED, name);
}

char *name_shorten(const char *name)
{
	g_autofree char *part = what_happened(name);

	if (!part || matches(UNCLOSED, part))
		return NULL;

	/* A space beside a Latin word or a number may not end a line of the headline. */
	const char *end = strstr(name, part) + strlen(part);
	bool is_cut_midway = *end == ' ' && (g_ascii_isalnum(end[-1]) || g_ascii_isalnum(end[1]));

	return is_cut_midway ? NULL : g_steal_pointer(&part);
}

int news_weight(const char *title, const char *content, bool *reports_act)
{
	bool is_labelled;
	g_autofree char *name = name_from_title(title, &is_labelled);
	g_autofree char *whole = opening_of(title);

	*reports_act = name && matches(ACT, name);
	if (!name || matches(OPINION, whole))
		return 0;

	bool is_in_column = is_labelled && !matches(NEWS_LABEL, whole);

	if (*reports_act)
		return is_in_column ? 1 : NEWS_WEIGHT_OF_EVENT;
	if (is_in_column || length_of(name) < MIN_HEADLINE_CHARS)
		return 0;
	if (matches(SLOGAN, name))
		return 1;

	g_autofree char *opening = opening_of(content);

	return matches(DATED_OPENING, opening) ? NEWS_WEIGHT_OF_EVENT : 1;
}

static void add_forms(GStrvBuilder *names, const char *name)
{
	g_autofree char *shortened = what_happened(name);
	g_autofree char *folded = text_fold(name),
			*short_folded = shortened ? text_fold(shortened) : NULL;

	g_strv_builder_add_many(names, folded, short_folded, NULL);
}

GStrv title_names(const char *title)
{
	bool is_labelled;
	g_autoptr(GStrvBuilder) names = g_strv_builder_new();
	g_autofree char *folded = text_fold(title), *name = name_from_title(title, &is_labelled);
	g_autofree char *unlabelled = opening_of(title);

	g_strv_builder_add(names, folded);
	if (name)
		add_forms(names, name);
	/* Release 0.1.0 named events by removing only these. */
	remove_all(LABEL, &unlabelled);
	remove_all(TODAY, &unlabelled);
	if (name && strcmp(name, unlabelled) != 0 && length_of(unlabelled) >= MIN_NAME_CHARS)
		add_forms(names, unlabelled);
	return g_strv_builder_end(names);
}

bool title_gives_name(const char *title, const char *name)
{
	if (!title || !*title)
		return false;

	g_auto(GStrv) names = title_names(title);
	g_autofree char *folded = text_fold(name);

	return g_strv_contains((const char *const *)names, folded);
}
