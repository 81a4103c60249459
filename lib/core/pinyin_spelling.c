/* Spells Chinese text in pinyin without tones, and tests whether a spelling fits a text. */
#include "gaoku/core/pinyin.h"
#include "gaoku/core/text.h"

/* ICU knows one reading of each character. These have another one that is common in names. */
static const struct {
	gunichar character;
	const char *syllable;
} other_readings[] = {
	{ u'长', "chang" }, { u'重', "chong" }, { u'厦', "xia" },  { u'都', "du" },
	{ u'曾', "zeng" },  { u'单', "shan" },	{ u'乐', "yue" },  { u'藏', "zang" },
	{ u'朝', "zhao" },  { u'行', "hang" },	{ u'什', "shi" },  { u'勒', "le" },
	{ u'沈', "shen" },  { u'秘', "bi" },	{ u'柏', "bo" },   { u'地', "di" },
	{ u'番', "pan" },   { u'六', "lu" },	{ u'蚌', "beng" }, { u'解', "xie" },
	{ u'仇', "qiu" },   { u'朴', "piao" },	{ u'区', "ou" },   { u'查', "zha" },
	{ u'佛', "fo" },    { u'泊', "bo" },	{ u'会', "kuai" }, { u'大', "dai" },
};

/* Returns the usual reading of a character, or "" if it has none. */
static const char *reading_of(gunichar c)
{
	return pinyin_syllables[pinyin_readings[pinyin_pages[c >> 8]][c & 0xff]];
}

static bool is_separator(gunichar c)
{
	return char_is_space(c) || c == '\'' || c == '-' || c == u'·' || c == u'’';
}

/* Returns a Latin letter without its tone mark, with ü as u, or 0 for any other character. */
static char plain_letter(gunichar c)
{
	gunichar parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];

	g_unichar_fully_decompose(c, false, parts, G_N_ELEMENTS(parts));
	if (parts[0] < 'a' || parts[0] > 'z')
		return 0;
	return parts[0] == 'v' ? 'u' : parts[0];
}

char *pinyin_spell(const char *text)
{
	g_autoptr(GString) letters = g_string_new(NULL);

	while (*text) {
		gunichar c = fold_char(text_next(&text));

		if (*reading_of(c))
			g_string_append(letters, reading_of(c));
		else if (plain_letter(c))
			g_string_append_c(letters, plain_letter(c));
		else if (!is_separator(c))
			return NULL;
	}
	return letters->len ? g_strdup(letters->str) : NULL;
}

static bool spells_with(const char *letters, const char *syllable, const char *rest)
{
	size_t size = strlen(syllable);

	return size && strncmp(letters, syllable, size) == 0 && pinyin_spells(letters + size, rest);
}

bool pinyin_spells(const char *letters, const char *text)
{
	gunichar c = ' ';

	while (*text && is_separator(c))
		c = fold_char(text_next(&text));
	if (is_separator(c))
		return !*letters;
	for (size_t i = 0; i < G_N_ELEMENTS(other_readings); i++)
		if (other_readings[i].character == c &&
		    spells_with(letters, other_readings[i].syllable, text))
			return true;
	return spells_with(letters, reading_of(c), text);
}
