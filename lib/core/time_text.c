/* Normalises the text of a time, and recognises the values that stand for a missing time. */
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"
#include "time_private.h"

enum { MAX_EXCERPT_CHARS = 80 };

#define NUMERALS "〇一二三四五六七八九"
#define DIGIT "[一二两三四五六七八九]"

static gboolean append_as_digits(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *data)
{
	g_autofree char *numeral = g_match_info_fetch(match, 0);
	int total = 0, digits = 0;

	for (const char *p = numeral; *p; p = g_utf8_next_char(p)) {
		gunichar c = g_utf8_get_char(p);
		const char *digit = g_utf8_strchr(NUMERALS, -1, c == U'两' ? U'二' : c);

		if (c == U'十' || c == U'百') {
			total += (digits ?: 1) * (c == U'十' ? 10 : 100);
			digits = 0;
		} else if (c == U'廿' || c == U'卅') {
			total += c == U'廿' ? 20 : 30;
		} else {
			digits = 10 * digits +
				 (digit ? g_utf8_pointer_to_offset(NUMERALS, digit) : 0);
		}
	}
	/* The space keeps two numbers in a row apart, so that 两三天 does not become 23天. */
	g_string_append_printf(out, "%d ", total + digits);
	return false;
}

static gunichar plain_char(gunichar c)
{
	if (char_is_space(c))
		return ' ';
	if (g_unichar_type(c) == G_UNICODE_DASH_PUNCTUATION || c == U'−')
		return '-';
	return c == U'∶' || c == U'︰' ? ':' : fold_char(c);
}

char *time_text_normalise(const char *text)
{
	static GRegex *cache;
	/* Years are often typed with a circle or the letter O in place of 〇. */
	static const char numeral[] = "(?<=周|星期|礼拜)" DIGIT "|[一二][零○◯oο0" NUMERALS
				      "]{3}(?= ?年)|[零〇](?=[点时])|"
				      "(?:" DIGIT "百)?" DIGIT "?十" DIGIT "?|" DIGIT
				      "百(?:零" DIGIT ")?|[廿卅]" DIGIT "?|[零〇]?" DIGIT;

	if (g_str_is_ascii(text))
		return g_strstrip(g_ascii_strdown(text, -1));

	g_autoptr(GString) plain = g_string_new(NULL);

	while (*text) {
		gunichar c = text_next(&text);

		/* Browsers put invisible marks of direction into the times that they print. */
		if (g_unichar_type(c) != G_UNICODE_FORMAT)
			g_string_append_unichar(plain, plain_char(c));
	}
	return g_strstrip(g_regex_replace_eval(regex_once(&cache, numeral, 0), plain->str, -1, 0, 0,
					       append_as_digits, NULL, NULL));
}

char *time_text_excerpt(const char *text)
{
	return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), MAX_EXCERPT_CHARS));
}

bool time_text_is_undated(const char *text)
{
	static GRegex *cache;
	/* After the words come the zero dates of MySQL, of Go and .NET, and of Excel. */
	static const char undated[] =
		"^(?: [(<]? (?: null | none | nil | n/?a | na[nt] | undefined ) [)>]? | \\\\n"
		"   | \\#n/a | invalid\\ date | unknown | 暂?无 | 未知 | 不详 | [-0:./\\ ]*"
		"   | (?: 0000 [-/.年] 00? [-/.月] 00? 日? | 0001 [-/] 0?1 [-/] 0?1 | 1900 [-/] "
		"0?1 [-/] 00? )"
		"     (?: [t\\ ] .* )? )$";

	/* Most real times are told by their first digit, without the cost of the pattern. */
	if (*text >= '1' && *text <= '9' && !g_str_has_prefix(text, "1900"))
		return false;

	g_autofree char *valid = g_utf8_make_valid(text, -1), *normal = time_text_normalise(valid);

	return g_regex_match(regex_once(&cache, undated, G_REGEX_EXTENDED), normal, 0, NULL);
}
