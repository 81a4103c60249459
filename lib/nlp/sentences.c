/* Finds where a sentence ends, in Chinese or English text. */
#include "gaoku/nlp/sentences.h"
#include "gaoku/core/text.h"

static bool is_one_of(const char *characters, const char *p)
{
	return *p && g_utf8_strchr(characters, -1, g_utf8_get_char(p));
}

const char *sentence_end(const char *p)
{
	while (*p) {
		gunichar c = text_next(&p);
		bool is_stop = c == U'。' || c == U'！' || c == U'？' || c == U'｡' || c == '!' ||
			       c == '?' || (c == '.' && *p == ' ' && !g_ascii_islower(p[1]));

		if (c == '\n' || c == '\r' || c == U'\u2028' || c == U'\u2029')
			break;
		if (!is_stop)
			continue;
		while (is_one_of("。！？!?”’」』）》)", p))
			text_next(&p);
		break;
	}
	return p;
}
