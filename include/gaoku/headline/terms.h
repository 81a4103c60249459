/* Defines the parsed form of a headline: its letters, and the terms that the letters make up. */
#pragma once

#include "gaoku/headline/amount.h"
#include "gaoku/headline/headline.h"

/* Only this many letters of a headline are read. */
enum { MAX_LETTERS = 200, MAX_GRAMS = 2 * MAX_LETTERS };

/* A folded letter, digit or Han character of a headline. */
typedef struct {
	gunichar c;
	/*
	 * The index of the headline term that contains this character, or -1 if it is in a filler
	 * word.
	 */
	int16_t term;
	uint8_t clause;
} Letter;

typedef struct {
	WordSense sense;
	/* The parsed value of the term, set only if the term is a number, date or other amount. */
	Amount amount;
	/* Where the term starts and ends, as indexes into the headline's characters. */
	int start, end;
	double weight; /* The term's weight when headlines are compared. Rarer terms weigh more. */
	float rarity;  /* The weight of its grams, from 1 for an unknown word down to about 0.3. */
	/*
	 * True if the term is in the name of a news column that labels the headline, and so says
	 * little about the event.
	 */
	bool in_label;
	/*
	 * True if the term is a place name that follows 在 ("at"), and so says where the event
	 * happened.
	 */
	bool venue;
	bool verb;
} Term;

/* A character, a Latin word or an amount, or a pair of them. */
typedef struct {
	uint32_t key;
	float weight;
	bool is_latin; /* True for a Latin word alone. */
} Gram;

struct Headline {
	/* The headline's normalised text, without boilerplate and the names of news columns. */
	char *text;
	Letter *letters;
	Term *terms;
	Gram *grams; /* The distinct grams, in order of their keys. */
	int letter_count, term_count, gram_count;
	uint32_t subject; /* The key of the first pair of characters or Latin word, or 0. */
	/* The total weight of the headline's terms, except those in the name of a news column. */
	double weight;
	bool passive;
};

/* Sets the grams and the subject of a headline from its terms. */
void headline_list_grams(Headline *headline);

static inline bool term_is_amount(const Term *term)
{
	return term->sense.kind >= KIND_ORDINAL && term->sense.kind <= KIND_NUMBER;
}

static inline bool term_is_name(const Term *term)
{
	return term->sense.kind == KIND_PERSON || term->sense.kind == KIND_PLACE ||
	       term->sense.kind == KIND_BODY;
}

/* One of two headlines being compared, with the letters that it shares with the other. */
typedef struct {
	const Headline *headline;
	/*
	 * For each character of this headline, a key that it shares with the characters it matches
	 * in the other headline, or 0 if it matches none.
	 */
	uint64_t matches[MAX_LETTERS];
} Side;

void sides_pair(Side *a, Side *b);
/* Returns how many of a term's letters have no counterpart in the other headline. */
int count_unmatched(const Side *side, const Term *term);

static inline const Term *first_term(const Side *side)
{
	return side->headline->terms;
}

/* Returns the term after `term` in a headline, or NULL after the last term. */
static inline const Term *next_term(const Side *side, const Term *term)
{
	return ++term < side->headline->terms + side->headline->term_count ? term : NULL;
}

static inline bool is_unmatched(const Side *side, const Term *term)
{
	return 2 * count_unmatched(side, term) > term->end - term->start;
}

/* The ways in which two headlines can disagree, in the order in which they are reported. */
typedef enum {
	CONFLICT_PERSON,
	CONFLICT_PLACE,
	CONFLICT_OFFICE,
	CONFLICT_BODY,
	CONFLICT_ORDINAL,
	CONFLICT_PART,
	CONFLICT_DATE,
	CONFLICT_NUMBER,
	CONFLICT_ACT,
	CONFLICT_DENIAL,
	CONFLICT_ROLES,
	CONFLICT_WORDING,  /* Other words stand between the same neighbours. */
	CONFLICT_TEMPLATE, /* Other words stand in the one gap of otherwise equal headlines. */
	CONFLICT_SUBJECT,  /* Neither headline has the other's opening. */
	CONFLICT_COUNT,
} Conflict;
extern const char *const conflict_names[];

/* Returns the bit of the Conflict between two terms of a kind. */
unsigned conflict_in(WordKind kind);
/* Returns a bit for each Conflict in which two headlines have different terms in one position. */
unsigned sides_replacements(const Side *a, const Side *b);
/* Returns a bit for each Conflict between two headlines. Call sides_pair() first. */
unsigned sides_conflicts(const Side *a, const Side *b);

/* Like headline_compare(), but also finds the conflicts of headlines that share little. */
HeadlineSimilarity headline_compare_fully(const HeadlineIndex *index, const Headline *title,
					  const Headline *name);
