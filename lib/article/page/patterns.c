/* Compiles the sections of share/pages/patterns.txt, each when it is first used. */
#include "gaoku/core/embedded_file.h"
#include "page.h"

EMBED(page_patterns_text, "share/pages/patterns.txt");

static GRegex *compile(Pattern pattern)
{
	g_auto(GStrv) lines = g_strsplit(page_patterns_text, "\n", -1);
	g_autoptr(GString) alternatives = g_string_new(NULL);
	int section = -1;

	for (char **line = lines; *line; line++) {
		if (**line == '[')
			section++;
		else if (section == (int)pattern && **line && **line != '#')
			g_string_append_printf(alternatives, "|%s", *line);
	}

	/* In a group that opens with "?|", each alternative numbers its own groups from 1. */
	g_autofree char *whole = g_strdup_printf("(?%s)", alternatives->str);
	bool is_ascii = g_str_is_ascii(whole);

	return g_regex_new(
		whole, G_REGEX_CASELESS | G_REGEX_OPTIMIZE | (is_ascii ? G_REGEX_RAW : 0), 0, NULL);
}

const GRegex *page_pattern(Pattern pattern)
{
	static GRegex *compiled[PATTERN_COUNT];

	if (g_once_init_enter(&compiled[pattern]))
		g_once_init_leave(&compiled[pattern], compile(pattern));
	return compiled[pattern];
}

bool page_matches(Pattern pattern, const char *text)
{
	return g_regex_match(page_pattern(pattern), text, 0, NULL);
}
