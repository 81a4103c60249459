/* Looks words up in the sections of share/stories/words.txt. */
#pragma once

#include "gaoku/nlp/boilerplate.h"

typedef enum {
	VOCABULARY_FAMILIES,
	VOCABULARY_HAPPENINGS,
	VOCABULARY_DIARY,
	VOCABULARY_REGULAR,
	VOCABULARY_GENERAL,
	VOCABULARY_SPEECH,
	VOCABULARY_ATTACKS,
	VOCABULARY_OFFICES,
	VOCABULARY_INCIDENTS,
	VOCABULARY_VAGUE,
	VOCABULARY_VISITS,
	VOCABULARY_POWERS,
	VOCABULARY_SECTIONS,
} Vocabulary;

/* Returns whether a section has the word with this term_hash(). */
bool vocabulary_has(Vocabulary section, uint32_t hash);
/* Returns the longest end of a text that is a word of a section, or else an empty span. */
TextSpan vocabulary_suffix(Vocabulary section, TextSpan text);
/* Returns whether a word of a section occurs anywhere in a text. */
bool vocabulary_occurs(Vocabulary section, TextSpan text);
/* Returns whether the word with this term_hash() tells little of an article's story. */
bool vocabulary_is_general(uint32_t hash);
