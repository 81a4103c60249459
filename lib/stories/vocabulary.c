/* Reads share/stories/words.txt when it is first used. */
#include "vocabulary.h"
#include "gaoku/core/embedded_file.h"
#include "terms.h"

enum { MAX_ENTRY_CHARACTERS = 5 };

EMBED(story_words_text, "share/stories/words.txt");

static GHashTable **read_sections(void)
{
	g_auto(GStrv) lines = g_strsplit(story_words_text, "\n", -1);
	GHashTable **sections = g_new0(GHashTable *, VOCABULARY_SECTIONS);
	int section = -1;

	for (char **line = lines; *line; line++) {
		if (**line == '[')
			sections[++section] = g_hash_table_new(NULL, NULL);
		if (section < 0 || **line == '[' || **line == '#')
			continue;

		g_auto(GStrv) words = g_strsplit(*line, " ", -1);

		for (char **word = words; *word; word++)
			g_hash_table_add(
				sections[section],
				GUINT_TO_POINTER(term_hash((TextSpan){ *word, strchr(*word, 0) })));
	}
	return sections;
}

bool vocabulary_has(Vocabulary section, uint32_t hash)
{
	static GHashTable **sections;

	if (g_once_init_enter(&sections))
		g_once_init_leave(&sections, read_sections());
	return g_hash_table_contains(sections[section], GUINT_TO_POINTER(hash));
}

TextSpan vocabulary_suffix(Vocabulary section, TextSpan text)
{
	for (; text.start < text.end; text.start = g_utf8_next_char(text.start))
		if (vocabulary_has(section, term_hash(text)))
			return text;
	return (TextSpan){ 0 };
}

bool vocabulary_occurs(Vocabulary section, TextSpan text)
{
	for (const char *end = text.end; end > text.start; end = g_utf8_prev_char(end)) {
		TextSpan before =
			text_span_widen((TextSpan){ end, end }, (TextSpan){ text.start, end },
					MAX_ENTRY_CHARACTERS);

		if (vocabulary_suffix(section, before).start)
			return true;
	}
	return false;
}

bool vocabulary_is_general(uint32_t hash)
{
	if (vocabulary_has(VOCABULARY_HAPPENINGS, hash))
		return false;
	return vocabulary_has(VOCABULARY_GENERAL, hash) || vocabulary_has(VOCABULARY_DIARY, hash) ||
	       vocabulary_has(VOCABULARY_REGULAR, hash);
}
