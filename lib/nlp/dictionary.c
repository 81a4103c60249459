#include "dictionary_image.h"

#include <math.h>

static CharKind char_kind(gunichar c)
{
	if (char_is_han(c))
		return CHAR_HAN;
	if (char_is_space(c))
		return CHAR_SPACE;
	if (c == 0x2014 || c == 0x2026)
		return CHAR_DASH;
	if (g_unichar_isdigit(c))
		return CHAR_DIGIT;
	if (g_unichar_isalpha(c))
		return CHAR_LETTER;
	return g_unichar_ismark(c) ? CHAR_JOINED : CHAR_MARK;
}

CharInfo char_info(const Trie *words, gunichar c)
{
	return (CharInfo){ trie_label(words, fold_char(c)), char_kind(fold_char(c)) };
}

Dictionary *dictionary_open(GError **error)
{
	g_autoptr(Dictionary) dictionary = g_new0(Dictionary, 1);
	Section sections[DICTIONARY_SECTIONS];

	dictionary->image = image_open_shared("dictionary.img", DICTIONARY_KIND, sections,
					      DICTIONARY_SECTIONS, error);
	if (!dictionary->image ||
	    !trie_attach(&dictionary->words, sections + SECTION_WORDS, error) ||
	    !trie_attach(&dictionary->others, sections + SECTION_OTHERS, error))
		return NULL;
	if (sections[SECTION_CHARS].size != BMP * sizeof(CharInfo) ||
	    sections[SECTION_TAGS].size != TAGS * sizeof(Tag) ||
	    sections[SECTION_HMM].size != sizeof(Hmm) ||
	    sections[SECTION_EMISSIONS].size < sizeof(HmmCosts)) {
		error_set(error, EX_OSFILE, "dictionary.img is damaged");
		return NULL;
	}
	dictionary->chars = sections[SECTION_CHARS].bytes;
	dictionary->tags = sections[SECTION_TAGS].bytes;
	dictionary->hmm = sections[SECTION_HMM].bytes;
	dictionary->emissions = sections[SECTION_EMISSIONS].bytes;
	dictionary->emission_count = sections[SECTION_EMISSIONS].size / sizeof(HmmCosts);
	return g_steal_pointer(&dictionary);
}

void dictionary_free(Dictionary *dictionary)
{
	g_bytes_unref(dictionary->image);
	g_free(dictionary);
}

bool dictionary_find(const Dictionary *dictionary, const char *word, size_t size, Tag *tag,
		     double *frequency)
{
	uint32_t value = trie_find(&dictionary->words, word, size)
				 ?: trie_find(&dictionary->others, word, size);

	if (value && tag)
		*tag = dictionary->tags[value_tag(value)];
	if (value && frequency)
		*frequency = CORPUS_WORDS * exp(-(double)value_cost(value) / NAT);
	return value;
}
