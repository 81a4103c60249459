/*
 * Defines a sentence that the entity tagger's neural network has labelled, and the tests that the
 * correction rules apply to its spans.
 */
#pragma once

#include "network.h"

typedef struct {
	const Model *model;
	const Dictionary *dictionary;
	LabelledText text;
} Sentence;

/* How the dictionary classifies a word. Its tags do not reliably tell people from places. */
typedef enum {
	WORD_UNKNOWN,
	WORD_ORDINARY,
	WORD_PERSON,
	WORD_PLACE,
	WORD_ORG,
	WORD_OTHER_NAME,
} WordClass;

static inline const Label *label_at(const Sentence *sentence, uint32_t at)
{
	return sentence->model->network->labels + sentence->text.labels[at];
}

/* Returns the character at `at`, or 0 outside the sentence, which includes the offset 0 - 1. */
static inline gunichar char_at(const Sentence *sentence, uint32_t at)
{
	return at < sentence->text.length ? sentence->text.chars[at] : 0;
}

/* Returns whether the character at `at` is in the sentence, and part of a noun or an adjective. */
static inline bool is_nominal(const Sentence *sentence, uint32_t at)
{
	return at < sentence->text.length && label_at(sentence, at)->nominal;
}

/* Returns whether the network starts a word at `at`, or the sentence ends there. */
static inline bool is_word_boundary(const Sentence *sentence, uint32_t at)
{
	return at == sentence->text.length || label_at(sentence, at)->begins;
}

/*
 * These two functions use the word boundaries that the neural network found. One returns the start
 * of the word before `at`, and the other the end of the word at `at`. Both return `at` if the
 * sentence has no such word.
 */
uint32_t word_start_before(const Sentence *sentence, uint32_t at);
uint32_t word_end_after(const Sentence *sentence, uint32_t at);

/* Returns whether the character at `at` is a dot or hyphen, which join parts of foreign names. */
bool is_name_joiner(const Sentence *sentence, uint32_t at);
/* Returns whether a span has only transliteration characters, and dots or hyphens between them. */
bool span_sounds_foreign(const Sentence *sentence, uint32_t start, uint32_t end);

/* Returns whether a span is listed in share/words/names.txt as a term of this kind. */
bool span_is_term(const Sentence *sentence, uint32_t start, uint32_t end, TermKind kind);
/*
 * These two functions return the length of the longest listed term of the given kind that begins a
 * span, or that ends it. They return 0 if there is none.
 */
uint32_t span_prefix(const Sentence *sentence, uint32_t start, uint32_t end, TermKind kind);
uint32_t span_suffix(const Sentence *sentence, uint32_t start, uint32_t end, TermKind kind);

/* Classifies a span by its dictionary tag. A word rarer than `frequency` counts as unknown, and so
 * does a span that reaches outside the sentence. */
WordClass span_class(const Sentence *sentence, uint32_t start, uint32_t end, double frequency);
/* Returns whether a span consists of ordinary dictionary words of two characters or more. */
bool span_is_ordinary(const Sentence *sentence, uint32_t start, uint32_t end);
