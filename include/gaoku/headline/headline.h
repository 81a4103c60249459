/*
 * Decides whether two headlines report the same event. docs/filing.md describes the rules.
 *
 * A headline is parsed once, which takes some microseconds, and can then be compared with many
 * others. Threads may share a Headline.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"

typedef struct Headline Headline;
typedef struct HeadlineIndex HeadlineIndex;

/*
 * Parses an article's title or an event's name into a Headline. The result keeps no pointer to
 * either argument.
 */
Headline *headline_new(const Analyzer *analyzer, const char *text);
void headline_free(Headline *headline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Headline, headline_free)

/*
 * Similarity scores run from 0 to 1. Two headlines report the same event if they score at least
 * this much and do not contradict each other.
 */
#define MIN_FIT_SCORE 0.6

/* The result of comparing two headlines. Its strings are constants, and are not freed. */
typedef struct {
	double score; /* If there is a conflict, this is the score that they would have without it.
		       */
	/* The name of the rule that gave the similarity score, such as "same" or "words". */
	const char *rule;
	/* What tells the headlines apart, such as "person" or "number", or NULL if they fit. */
	const char *conflict;
	bool is_firm;	  /* True if no other evidence, such as the text of the articles, outweighs
			     that. */
	double net_score; /* The score with the conflicts counted against it. */
} HeadlineSimilarity;

/*
 * Compares an article's title with an event's name. The order matters only in that a title fits a
 * short name that it contains. `index` has the headlines of the same days, and may be NULL.
 */
HeadlineSimilarity headline_compare(const HeadlineIndex *index, const Headline *title,
				    const Headline *name);

/* Returns the cosine of two texts' characters and pairs of characters, weighted by rarity. */
double headline_cosine(const HeadlineIndex *index, const Headline *a, const Headline *b);

/* Parses an article's title and first sentence together. Returns NULL if it has no content. */
Headline *headline_of_lead(const Analyzer *analyzer, const Record *article);
/*
 * Compares an article with a name by its headline_of_lead(), because a title may be only a slogan.
 * They fit if the name is informative, the lead has nearly all of it, and the title does not firmly
 * contradict it.
 */
HeadlineSimilarity headline_compare_lead(const HeadlineIndex *index, const Headline *title,
					 const Headline *lead, const Headline *name);

static inline bool similarity_fits(HeadlineSimilarity similarity)
{
	return !similarity.conflict && similarity.score >= MIN_FIT_SCORE;
}

/*
 * Returns whether an article's title is only the label of a round-up, like 国内联播快讯 or
 * 今日要闻.
 */
bool article_is_roundup(const Record *article);
bool title_is_roundup(const char *title);
