/* Describes the layout of a compiled word list. */
#pragma once

#include "gaoku/nlp/lexicon.h"
#include "gaoku/nlp/trie.h"

#define LEXICON_KIND "gaoku lexicon 2"

/*
 * The sections of a compiled word list. A value in either of its two tries is an index into the
 * array of entries; entry 0 is empty.
 */
enum {
	LEXICON_WORDS,
	/* The trie of lines of poetry and of blacklisted words, keyed by verse_key(). */
	LEXICON_VERSES = LEXICON_WORDS + TRIE_SECTIONS,
	LEXICON_ENTRIES = LEXICON_VERSES + TRIE_SECTIONS,
	/*
	 * The section that holds the words' spellings as NUL-terminated strings. The first string
	 * is empty.
	 */
	LEXICON_SPELLINGS,
	LEXICON_ALIASES, /* The indexes of the entries that have a link. */
	LEXICON_LABEL,
	LEXICON_SECTIONS,
};

typedef struct {
	/*
	 * The offset of the word's spelling in the section of spellings, or 0 if the word is not
	 * whitelisted.
	 */
	uint32_t spelling;
	/*
	 * An entry whose key is an alias_key() has the offsets of its own spelling and of the name
	 * that it is linked to. They are equal if it is linked to itself, and 0 if absent.
	 */
	uint32_t alias, link;
	TypeSet white, barred;
	uint8_t black;
	uint8_t usual_types; /* See WordFlags. */
	uint8_t stop;
	/* Whether the word is white only because it was learned from the archive. */
	uint8_t learned;
} LexiconEntry;
