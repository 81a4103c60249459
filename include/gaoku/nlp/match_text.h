/*
 * A MatchText is a text in the form in which searches compare it. The indexes of both back ends,
 * the tests on records and the highlighting all use this one form.
 *
 * Case, width and script are folded, and look-alike characters get one spelling: Ⅳ becomes "iv".
 * Quotation marks, title marks, middle dots, hyphens, spaces and invisible characters are dropped,
 * with three exceptions. A line break stays, a hyphen stays between two digits, and a space stays
 * between two letters or digits that are not Han. Nothing of these stays at either end, so a text
 * that contains a query literally also contains it in this form.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"

/* What becomes of a character. A value from CHAR_RESPELLED on selects one of char_spellings. */
enum { CHAR_FOLDED, CHAR_IGNORED, CHAR_HYPHEN, CHAR_SPACE, CHAR_LINE_BREAK, CHAR_RESPELLED };
enum { MAX_SPELLING_CHARACTERS = 4 };

/* The build generates these tables with tools/mkfold.c. A shorter spelling ends with a 0. */
extern const uint16_t char_class_pages[0x1100];
extern const uint16_t char_classes[][256];
extern const gunichar char_spellings[][MAX_SPELLING_CHARACTERS];

/* Returns true for a hyphen, a dash or a minus sign of any width. */
bool char_is_hyphen(gunichar c);
/* Returns true for the marks and spaces that a MatchText usually drops. */
bool char_is_typography(gunichar c);

/* Initialise a MatchText with { 0 }. It can be reused for the next text. */
typedef struct {
	const char *source; /* The original text, which is not copied. */
	gunichar *chars;
	uint32_t *offsets; /* For each character, the byte offset in `source` that it came from. */
	size_t count, capacity;
	/*
	 * Bit i is set if a word of the source begins or ends just before character i. There are
	 * count + 1 bits, and they are valid only after match_text_mark_words().
	 */
	uint8_t *boundaries;
} MatchText;

void match_text_clear(MatchText *text);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MatchText, match_text_clear)

/* Converts a text. If `literal` is true, the text is only folded, character for character. */
void match_text_set(MatchText *text, const char *source, bool literal);
/* Marks the boundaries of the source's words, which must point into the source. */
void match_text_mark_words(MatchText *text, const Words *words);
/*
 * Marks the boundaries of words in the notation of titleNLP. Returns false unless those words spell
 * the source.
 */
bool match_text_mark_notation(MatchText *text, const char *notation);
/*
 * Converts a field of a record. If `analyzer` is not NULL, the boundaries of the field's stored
 * words are marked, and a field without stored words is segmented.
 */
void match_text_read(MatchText *text, const Record *record, const char *field, bool literal,
		     const Analyzer *analyzer);

static inline bool boundary_is_at(const uint8_t *boundaries, size_t index)
{
	return boundaries[index / 8] >> index % 8 & 1;
}

/*
 * Moves *index forward to the first character from which `wanted` occurs in the text, and returns
 * false if there is none. With `whole_words`, the match must begin and end on a marked boundary.
 */
bool match_text_find(const MatchText *text, const MatchText *wanted, bool whole_words,
		     size_t *index);

/* These functions return where the character at `index` begins and ends in the source. */
static inline const char *match_text_start(const MatchText *text, size_t index)
{
	return text->source + text->offsets[index];
}

static inline const char *match_text_end(const MatchText *text, size_t index)
{
	return g_utf8_next_char(match_text_start(text, index));
}

/* Appends the converted characters as UTF-8. */
void match_text_append(GString *out, const MatchText *text);
/* Returns the converted form of a text as a new UTF-8 string, which may be empty. */
char *match_key(const char *text);
