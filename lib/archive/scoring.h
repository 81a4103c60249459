/*
 * Declares the functions that score one article against its likeliest events, and choose at most
 * one event for it.
 */
#pragma once

#include "candidate_events.h"

/* An event that does not fit is shown for review if it scores this much. */
#define MIN_NEAR_MISS_SCORE 0.4

typedef struct {
	CandidateIndex *index;
	const CandidateWindow *window;
	Record *article;
	/*
	 * The article's CandidateScore for each event that was considered. scoring_choose() fills
	 * the array, and sorts it with the best event first.
	 */
	GArray *scores;
	bool names_only;
	/* The embedding vector of the article's title, or NULL if no embedding model is used. */
	const float *vector;
	size_t dimension;
	double threshold;
} Scoring;

static inline CandidateScore *score_at(const Scoring *scoring, size_t i)
{
	return i < scoring->scores->len ? &g_array_index(scoring->scores, CandidateScore, i) : NULL;
}

static inline bool is_eligible(const CandidateScore *scored)
{
	return scored && !scored->refused && similarity_fits(scored->similarity);
}

/*
 * Returns the event that best matches the article, or NULL if none matches or if two match about
 * equally well.
 */
const CandidateScore *scoring_choose(Scoring *scoring);

/*
 * Links the article to the event `choice`. If no event was chosen, removes an existing link that
 * was based on an outdated title.
 */
void scoring_apply(const Scoring *scoring, const CandidateScore *choice);
/*
 * Adds a list of all the events that were considered to the article's archiveReason field, which
 * explains the choice of event.
 */
void scoring_explain(const Scoring *scoring, const CandidateScore *choice);
/*
 * For an article that was assigned to no event, passes the callback a record for each event that
 * nearly matched.
 */
bool scoring_review(const Scoring *scoring, RecordFn take, void *data, GError **error);

/*
 * Assigns the article to an event by the "classic" rules (edit distance, containment and shared
 * words) instead of by similarity scores.
 */
void scoring_file_classic(const Scoring *scoring);
