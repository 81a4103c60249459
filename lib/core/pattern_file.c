/* Compiles the sections of a file of patterns, each when it is first used. */
#include "gaoku/core/pattern_file.h"

#include <stdbool.h>

static GRegex *compile(const char *file_text, int wanted)
{
	g_auto(GStrv) lines = g_strsplit(file_text, "\n", -1);
	g_autoptr(GString) alternatives = g_string_new(NULL);
	int section = -1;

	for (char **line = lines; *line; line++) {
		if (**line == '[')
			section++;
		else if (section == wanted && **line && **line != '#')
			g_string_append_printf(alternatives, "|%s", *line);
	}

	/* In a group that opens with "?|", each alternative numbers its own groups from 1. */
	g_autofree char *whole = g_strdup_printf("(?%s)", alternatives->str);
	bool is_ascii = g_str_is_ascii(whole);

	return g_regex_new(
		whole, G_REGEX_CASELESS | G_REGEX_OPTIMIZE | (is_ascii ? G_REGEX_RAW : 0), 0, NULL);
}

const GRegex *pattern_file_section(GRegex **cache, const char *file_text, int section)
{
	if (g_once_init_enter(cache))
		g_once_init_leave(cache, compile(file_text, section));
	return *cache;
}
