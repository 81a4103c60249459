/* Lists the features of a pair of headlines that the filing model weighs. */
#pragma once

#include "gaoku/headline/terms.h"

/* Every feature is the same whichever headline comes first. */
typedef enum {
	FEATURE_BIAS,
	/* These compare grams, which are weighted by their rarity in the index. */
	FEATURE_ROOT_COSINE,   /* The square root of the cosine. */
	FEATURE_BEST_COVERAGE, /* The shared weight over that of the headline which has less. */
	FEATURE_SHARED_WEIGHT, /* The logarithm of the shared weight. */
	FEATURE_SHARED_LATIN,
	FEATURE_OWN_LATIN,	 /* Each headline has a Latin word that the other lacks. */
	FEATURE_NEITHER_SUBJECT, /* Neither headline's opening occurs in the other. */
	/* These compare terms, and so allow for synonyms, abbreviations and round figures. */
	FEATURE_BEST_SHARE,
	FEATURE_WORST_SHARE,
	FEATURE_ONLY_NAMES, /* Nothing but names, offices and dates is shared. */
	FEATURE_SHARED_NUMBER,
	FEATURE_EXACT_NUMBER,
	FEATURE_OWN_NUMBERS,
	/*
	 * Each Conflict has two features. The first is 1 if it was found. The second is larger the
	 * more of the two headlines is shared, since a lone difference is seldom an accident of
	 * wording.
	 */
	FEATURE_CONFLICTS,
	FEATURE_COUNT = FEATURE_CONFLICTS + 2 * CONFLICT_COUNT,
} Feature;

/* Returns a feature's name in the model's file, as a new string. */
char *feature_name(Feature feature);

/* How much of one headline's terms the other has. */
typedef struct {
	double share, weight;
	bool is_informative; /* More than names, offices and dates is shared. */
	bool shares_number, shares_exact_number, has_own_number;
} Overlap;

typedef struct {
	double features[FEATURE_COUNT];
	Overlap of_title, of_name;
	double closeness;   /* The product of the two shares. */
	unsigned conflicts; /* A bit for each Conflict. */
} Evidence;

/* Fills the features of grams, which take little time. Call this first, on zeroed evidence. */
void evidence_add_grams(Evidence *evidence, const HeadlineIndex *index, const Headline *title,
			const Headline *name);
/* Fills the rest of the evidence. */
void evidence_add_terms(Evidence *evidence, const Headline *title, const Headline *name);
