/*
 * Decides whether two headlines report the same event. docs/filing.md describes the rules.
 *
 * A headline is parsed once, which takes some microseconds, and can then be compared with many
 * others. Threads may share a Headline.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"

typedef struct Headline Headline;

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
	double score;
	/* The name of the rule that gave the similarity score, such as "same" or "words". */
	const char *rule;
	/* What tells the headlines apart, such as "person" or "number", or NULL if nothing does. */
	const char *conflict;
} HeadlineSimilarity;

/*
 * Compares an article's title with an event's name. The argument order matters only for short
 * texts: a short name matches a long title that contains it, but a short title says too little to
 * match a long name. Most pairs are ruled out in a few instructions.
 */
HeadlineSimilarity headline_compare(const Headline *title, const Headline *name);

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
