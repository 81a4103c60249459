/* Compiles the sections of share/pages/patterns.txt, each when it is first used. */
#include "gaoku/core/embedded_file.h"
#include "gaoku/core/pattern_file.h"
#include "page.h"

EMBED(page_patterns_text, "share/pages/patterns.txt");

const GRegex *page_pattern(Pattern pattern)
{
	static GRegex *compiled[PATTERN_COUNT];

	return pattern_file_section(&compiled[pattern], page_patterns_text, pattern);
}

bool page_matches(Pattern pattern, const char *text)
{
	return g_regex_match(page_pattern(pattern), text, 0, NULL);
}
