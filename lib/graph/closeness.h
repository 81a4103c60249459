/*
 * Describes where an article has each of its names, so that a query can tell how close any two of
 * them are without storing every pair.
 */
#pragma once

#include "gaoku/article/mentions.h"

#include <math.h>

/* What two names count for if they share no sentence, against two that share one. */
#define APART_SHARE 0.1f
/* What they count for if they share one, but one of them is only an item of a list there. */
#define LISTED_SHARE 0.5f

enum { MAX_PROMINENCE = 100 };

/* Where one article has one name. All zeros mean that this is not known, as for an event. */
typedef struct {
	/*
	 * Each of these masks has a bit for each of the article's first 32 sentences that have two
	 * names or more. `sentences` marks those that have this name, and `enumerations` those that
	 * have it only as an item of a list.
	 */
	uint32_t sentences, enumerations;
	/* How much of the article is about the name, from 1 to MAX_PROMINENCE. */
	uint32_t prominence;
} Placement;

/* Returns the placement of two names of one article that turn out to be the same name. */
static inline Placement placement_join(Placement a, Placement b)
{
	uint32_t sentences = a.sentences | b.sentences;
	uint32_t apart = (a.sentences & ~a.enumerations) | (b.sentences & ~b.enumerations);

	return (Placement){ sentences, sentences & ~apart,
			    MIN(a.prominence + b.prominence, MAX_PROMINENCE) };
}

/* Returns the prominence from 0 to 1. It is 1 if it is not known. */
static inline float placement_share(Placement placement)
{
	return placement.prominence ? placement.prominence * (1.0f / MAX_PROMINENCE) : 1;
}

/* Returns true if a sentence has both names, other than as two items of a list. */
static inline bool placements_meet(Placement a, Placement b)
{
	return a.sentences & b.sentences & ~(a.enumerations & b.enumerations);
}

/*
 * Estimates from 0 to 1 how closely an article ties two names. A name whose placement is not known
 * is taken to pervade the article, as its event does.
 */
static inline float closeness_of(Placement a, Placement b)
{
	float both = placement_share(a) * placement_share(b);

	if (!a.prominence || !b.prominence)
		return both;
	if (a.sentences & ~a.enumerations & b.sentences & ~b.enumerations)
		return sqrtf(both);
	if (placements_meet(a, b))
		return LISTED_SHARE * sqrtf(both);
	/* Fellow items of a list count for even less, unless the article is about them. */
	return APART_SHARE * (a.sentences & b.sentences ? both * both : both);
}

/* A mention of one of an article's names, which are numbered. */
typedef struct {
	uint32_t name;
	WordType type;
	TextField field;
	TextSpan span;
} Occurrence;

/*
 * Returns a new array with the Placement of each of `count` names, given an array of Occurrence,
 * which it reorders.
 */
Placement *placements_find(const Record *article, GArray *occurrences, size_t count);
