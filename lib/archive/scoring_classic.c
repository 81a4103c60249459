/*
 * Assigns an article to an event by the "classic" title-matching rules. The event that matches by
 * the strongest rule wins, and the closest name breaks a tie.
 */
#include "scoring.h"

static bool is_better(ClassicFit a, const CandidateScore *a_score, ClassicFit b,
		      const CandidateScore *b_score)
{
	if (a.rule != b.rule)
		return a.rule < b.rule;
	return a.gap != b.gap ? a.gap < b.gap : candidates_by_time(a_score, b_score) < 0;
}

static bool file_by(const Scoring *scoring, const char *field)
{
	const char *text = record_text(scoring->article, field);

	if (!text)
		return false;

	g_auto(ClassicText) title = classic_new(scoring->index->settings.analyzer, text);
	ClassicFit closest = { CLASSIC_NONE, 0 };
	const GPtrArray *candidates = scoring->window->candidates;
	CandidateScore best = { 0 };

	for (size_t i = 0; i < candidates->len; i++) {
		const Candidate *candidate = candidates->pdata[i];
		ClassicFit next = classic_compare(&title, &candidate->classic);

		if (next.rule == CLASSIC_NONE)
			continue;

		CandidateScore scored =
			candidate_score_new(scoring->window, candidate, scoring->article);

		if (!scored.refused &&
		    (!best.candidate || is_better(next, &scored, closest, &best))) {
			closest = next;
			best = scored;
		}
	}
	if (!best.candidate)
		return false;

	g_autoptr(Record) reason = record_new();

	record_set_text(reason, "rule", classic_rule_names[closest.rule]);
	record_set_text(reason, "field", field);
	article_file(scoring->article, best.candidate->event, "AI");
	record_take_bytes(scoring->article, "archiveReason", record_json(reason));
	return true;
}

void scoring_file_classic(const Scoring *scoring)
{
	if (!file_by(scoring, "title"))
		file_by(scoring, "repairTitle");
}
