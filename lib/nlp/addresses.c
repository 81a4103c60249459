/* Finds links, e-mail addresses and colour codes, by matching a pattern against runs of ASCII. */
#include "gaoku/nlp/addresses.h"

#include "gaoku/core/regex_once.h"

#define WIDE_COLON "："

/* clang-format off */
#define LINK_CHARS "[\\w./:?\\#@!$&*+=~%;,-]"
#define TOP_LEVEL "(?: com|net|org|edu|gov|mil|info|biz|cn|hk|tw|mo|jp|kr|sg|uk|us|ru|de|fr|io|co|cc|tv|me|ly )"

/*
 * A domain with capitals, such as Booking.com, is a company's name, so only its ending is matched.
 * Each lookbehind lets a match start only once in a long run, which keeps the search linear.
 */
static const char address[] =
	TERMINAL_CODE_PATTERN
	"| (?<! [[:alnum:]] ) (?i: [[:alnum:]]++ (?: : |" WIDE_COLON ") // | www\\. )" LINK_CHARS "*+"
	"| (?<! [\\w.+-] ) (?: mailto: )? [\\w.+-]++ @ [\\w-]++ \\. [[:alpha:]] [\\w.-]*+"
	"| (?<! [\\w.-] ) (?: [a-z0-9-]++ \\. ){1,8}" TOP_LEVEL "\\b (?: [/?:]" LINK_CHARS "*+ )?"
	"| (?<= [[:alnum:]] ) \\. (?: com|cn ) \\b (?: [./]" LINK_CHARS "*+ )?";
/* clang-format on */

static bool is_in_run(char c)
{
	return g_ascii_isgraph(c) || c == '\033' || c == '\a';
}

static void find_in_run(const char *start, const char *end, GArray *found)
{
	static GRegex *cache;
	const GRegex *regex = regex_once(&cache, address, G_REGEX_EXTENDED);
	g_autoptr(GMatchInfo) match = NULL;
	int from, to;

	g_regex_match_full(regex, start, end - start, 0, 0, &match, NULL);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_match_info_fetch_pos(match, 0, &from, &to);
		g_array_append_vals(found, &(TextSpan){ start + from, start + to }, 1);
	}
}

void addresses_find(const char *text, GArray *found)
{
	const ptrdiff_t colon_size = strlen(WIDE_COLON);

	g_array_set_size(found, 0);
	for (const char *p = text, *done = text; (p = strpbrk(p, "./\033"));) {
		const char *start = p;

		/* Most full stops are decimal points, which this test passes over cheaply. */
		if (*p++ != '\033' && *p != '/' && !g_ascii_isalpha(*p))
			continue;
		/* Chinese typists often put a wide colon in http://. */
		if (start - done >= colon_size &&
		    g_str_has_prefix(start - colon_size, WIDE_COLON "//"))
			start -= colon_size;
		while (start > done && is_in_run(start[-1]))
			start--;
		while (is_in_run(*p))
			p++;
		find_in_run(start, p, found);
		done = p;
	}
}
