/* Scores a pair of headlines with a logistic model. docs/filing.md says how it was fitted. */
#include "evidence.h"
#include "gaoku/core/embedded_file.h"

#include <math.h>

EMBED(filing_model_txt, "share/models/filing.txt");

/* A pair whose grams agree less than both of these is not examined further. */
static const double MIN_ROOT_COSINE = 0.28, MIN_COVERAGE = 0.3;
/* Dividing the log-odds by this keeps good scores far enough apart to be ranked. */
static const double SCORE_SPREAD = 3;
/* Only identical headlines score more than this. */
static const double MAX_REWORDING_SCORE = 0.98;
/* A lead must have this much of the grams of a name, and then scores at most this much. */
static const double MIN_LEAD_COVERAGE = 0.5, MAX_LEAD_SCORE = 0.75;
/* A name says enough to stand for an event if its terms weigh this much. A common word weighs 1. */
static const double MIN_NAME_WEIGHT = 2, MIN_WEIGHT_FOR_LEAD = 4;

/* The conflicts that no rewording causes, which rule a pair out whatever its score. */
enum { DECISIVE_CONFLICTS = 1 << CONFLICT_PART | 1 << CONFLICT_ROLES };
/* The conflicts that free rewordings often have. They are firm only between close headlines. */
enum { LOOSE_CONFLICTS = 1 << CONFLICT_WORDING | 1 << CONFLICT_NUMBER | 1 << CONFLICT_SUBJECT };
static const double MAX_LOOSE_CLOSENESS = 0.45, MAX_CONFLICT_CLOSENESS = 0.7;

static void *read_weights(G_GNUC_UNUSED void *unused)
{
	static double weights[FEATURE_COUNT];

	for (Feature feature = 0; feature < FEATURE_COUNT; feature++) {
		g_autofree char *name = feature_name(feature);
		g_autofree char *start = g_strconcat("\n", name, " ", NULL);
		const char *line = strstr(filing_model_txt, start);

		g_assert(line);
		weights[feature] = g_ascii_strtod(line + strlen(start), NULL);
	}
	return weights;
}

/* Weighs the first features. The model's bias is set so that a pair fits from log-odds of 0. */
static double score_of(const Evidence *evidence, size_t feature_count)
{
	static GOnce once = G_ONCE_INIT;
	const double *weights = g_once(&once, read_weights, NULL);
	const double odds_of_fit = MIN_FIT_SCORE / (MAX_REWORDING_SCORE - MIN_FIT_SCORE);
	double log_odds = 0;

	for (size_t i = 0; i < feature_count; i++)
		log_odds += weights[i] * evidence->features[i];
	return MAX_REWORDING_SCORE / (1 + exp(-log_odds / SCORE_SPREAD) / odds_of_fit);
}

static const char *first_conflict(const Evidence *evidence)
{
	Conflict first = g_bit_nth_lsf(evidence->conflicts, -1);

	if (!evidence->conflicts)
		return NULL;
	return conflict_names[first == CONFLICT_TEMPLATE ? CONFLICT_WORDING : first];
}

/*
 * Scores a title that contains all of a name. A person may name an event in two words, which is
 * less than the model expects two reports to share.
 */
static double score_containment(const Evidence *evidence, const Headline *name)
{
	double least = evidence->of_name.weight < MIN_NAME_WEIGHT ? MIN_FIT_SCORE : 0.7;

	if (!evidence->of_name.is_informative || name->letter_count < 2)
		least = 0.3;
	return least + (MAX_REWORDING_SCORE - least) * evidence->of_title.share;
}

/* Two headlines that follow one template differ on purpose, however much else they share. */
static bool is_ruled_out(const Evidence *evidence)
{
	return evidence->conflicts & DECISIVE_CONFLICTS ||
	       evidence->closeness > MAX_CONFLICT_CLOSENESS;
}

static HeadlineSimilarity compare(const HeadlineIndex *index, const Headline *title,
				  const Headline *name, bool is_thorough)
{
	Evidence evidence = { 0 };

	if (title->letter_count && strcmp(title->text, name->text) == 0)
		return (HeadlineSimilarity){ 1, "same", .net_score = 1 };
	evidence_add_grams(&evidence, index, title, name);
	if (!is_thorough && evidence.features[FEATURE_ROOT_COSINE] < MIN_ROOT_COSINE &&
	    evidence.features[FEATURE_BEST_COVERAGE] < MIN_COVERAGE)
		return (HeadlineSimilarity){ .rule = "words" };
	evidence_add_terms(&evidence, title, name);

	bool contains = evidence.of_name.share > 0.999 && evidence.of_title.share < 0.999;
	const char *rule = contains ? "contains" : "words";
	double score = score_of(&evidence, FEATURE_COUNT);

	if (evidence.of_name.share > 0.999 && !evidence.conflicts)
		score = MAX(score, score_containment(&evidence, name));
	if (!evidence.conflicts || (score >= MIN_FIT_SCORE && !is_ruled_out(&evidence)))
		return (HeadlineSimilarity){ score, rule, .net_score = score };

	bool is_firm =
		evidence.conflicts & ~LOOSE_CONFLICTS || evidence.closeness > MAX_LOOSE_CLOSENESS;

	return (HeadlineSimilarity){ score_of(&evidence, FEATURE_CONFLICTS), rule,
				     first_conflict(&evidence), is_firm, score };
}

HeadlineSimilarity headline_compare(const HeadlineIndex *index, const Headline *title,
				    const Headline *name)
{
	return compare(index, title, name, false);
}

HeadlineSimilarity headline_compare_fully(const HeadlineIndex *index, const Headline *title,
					  const Headline *name)
{
	return compare(index, title, name, true);
}

/*
 * Returns whether an event's name includes a person, place, official title or number. A name
 * without one is too generic, since the openings of many articles contain its words.
 */
static bool is_specific(const Headline *name)
{
	for (int i = 0; i < name->term_count; i++) {
		const Term *term = &name->terms[i];

		if (!term->in_label && term->sense.kind != KIND_WORD && term->sense.kind < KIND_ACT)
			return true;
	}
	return false;
}

HeadlineSimilarity headline_compare_lead(const HeadlineIndex *index, const Headline *title,
					 const Headline *lead, const Headline *name)
{
	const HeadlineSimilarity nothing = { .rule = "lead" };
	Evidence evidence = { 0 };

	if (name->weight < MIN_WEIGHT_FOR_LEAD)
		return nothing;
	evidence_add_grams(&evidence, NULL, lead, name);
	if (evidence.features[FEATURE_BEST_COVERAGE] < MIN_LEAD_COVERAGE)
		return nothing;
	evidence_add_terms(&evidence, lead, name);

	double share = evidence.of_name.share;
	bool suffices = evidence.of_name.is_informative && (is_specific(name) || share > 0.999);

	if (!suffices || evidence.conflicts & ~(1 << CONFLICT_SUBJECT))
		return nothing;

	/* The closer the title alone is to the name, the less the first sentence needs to add. */
	HeadlineSimilarity by_title = compare(index, title, name, true);
	double score =
		MIN(MAX_LEAD_SCORE * share * share + 0.15 * by_title.net_score, MAX_LEAD_SCORE);

	return by_title.is_firm ? nothing
				: (HeadlineSimilarity){ score, "lead", .net_score = score };
}
