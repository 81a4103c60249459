/* An article's title or an event's name, made ready to be compared with many others. */
#pragma once

#include "gaoku/analyzer.h"

/* A bit for each letter, digit and Han character, by its hash. */
typedef unsigned __int128 Signature;

typedef struct {
	Signature signature;
	char *text;		/* folded, and without boilerplate */
	size_t length, letters; /* in characters; `letters` leaves out marks and spaces */
	GArray *words;		/* their hashes, ascending, each once; without marks */
} Headline;

Headline headline_new(const Analyzer *analyzer, const char *text);
void headline_clear(Headline *headline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Headline, headline_clear)

/* The strongest first. */
typedef enum { LIKE_EDITS, LIKE_CONTAINS, LIKE_WORDS, LIKE_NOT } LikenessRule;
extern const char *const likeness_rule_names[];

typedef struct {
	LikenessRule rule;
	size_t gap; /* the edit distance, or under the other rules the difference in length */
} Likeness;

/* The classic rules. Most pairs are told apart by their signatures, in a few instructions. */
Likeness headline_compare(const Headline *title, const Headline *name);
