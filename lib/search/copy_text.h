/*
 * Decides whether two articles are copies of one text. Only their contents count, without
 * boilerplate, punctuation and typography.
 *
 * A text is a sequence of tokens: Han characters, numbers and other words. A shingle is a run of
 * SHINGLE_TOKENS tokens.
 */
#pragma once

#include "gaoku/core/times.h"
#include "gaoku/nlp/tagger.h"

enum { SHINGLE_TOKENS = 5, MIN_HASHES = 24 };

/* Returns a new string with the part of an article's content that is compared. */
char *copy_body_of(const Record *article);

typedef struct {
	const char *body;  /* The result of copy_body_of(). */
	const char *title; /* The title's match_key(). */
	Time time;
} CopyText;

/* What is kept in memory of a text, to find the texts of which it may be a copy. */
typedef struct {
	/* A hash of all the tokens. Two texts that have the same one are copies. */
	uint64_t whole;
	/* A hash of the first tokens, which a trimmed ending leaves as it is. */
	uint32_t opening;
	/* The shingles' MinHash signature. Texts agree in about the share that they have in common.
	 */
	uint16_t min_hashes[MIN_HASHES];
	/*
	 * Whether the text is too short to tell a story. Only `whole` is valid then, and it covers
	 * the article's title and day too.
	 */
	bool is_short;
} Fingerprint;

Fingerprint copy_fingerprint(CopyText given, const char *id);

/*
 * Returns whether one text has nearly all of the other and not much more, and they are not two uses
 * of one template. It takes O(n log n) time for n tokens.
 */
bool copy_texts_match(const Tagger *tagger, CopyText first, CopyText second);
