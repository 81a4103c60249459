/* Scores how well an article matches each of its candidate events, and chooses one event. */
#include "scoring.h"
#include "gaoku/core/compare.h"
#include "gaoku/events/events.h"

#include <math.h>

/*
 * A title is compared with the names of this many events. The first pass, a lead and the events'
 * other articles are tried only with the likeliest few.
 */
enum { MAX_CANDIDATES = 6, MAX_LIKELIEST = 3 };

/* Very short texts are not judged by the embeddings model, which finds any two of them similar. */
enum { MIN_MODEL_LETTERS = 4 };

/* A match with another article is less direct than one with the name, and so needs a higher score.
 */
static const double ARTICLE_DISCOUNT = 0.9;

/* Two scores that differ by less than this count as a tie. */
static const double TIE_MARGIN = 0.05;

static void keep_if_better(CandidateScore *scored, HeadlineSimilarity similarity, const char *field,
			   const MatchedArticle *matched)
{
	bool new_fits = similarity_fits(similarity);
	bool old_fits = similarity_fits(scored->similarity);

	similarity.score = floor(similarity.score * 1000 + 1e-6) / 1000;
	if (!scored->field || new_fits > old_fits ||
	    (new_fits == old_fits && similarity.score > scored->similarity.score)) {
		scored->similarity = similarity;
		scored->field = field;
		scored->matched = matched;
	}
}

static bool any_eligible(const Scoring *scoring)
{
	for (size_t i = 0; i < scoring->scores->len; i++)
		if (is_eligible(score_at(scoring, i)))
			return true;
	return false;
}

static CandidateScore *add_candidate(Scoring *scoring, const Candidate *candidate)
{
	EACH(CandidateScore, scored, scoring->scores)
		if (scored->candidate == candidate)
			return scored;

	CandidateScore blank = candidate_score_new(scoring->window, candidate, scoring->article);

	return score_at(scoring, g_array_append_val(scoring->scores, blank)->len - 1);
}

/* Returns the events that are worth comparing with a text, the likeliest first. */
static GPtrArray *find_candidates(const Scoring *scoring, const Headline *text, size_t limit)
{
	const CandidateWindow *window = scoring->window;
	GPtrArray *found = g_ptr_array_new();

	headline_index_search(window->headlines, text, limit, found);
	for (size_t i = 0; window->candidates->len <= MAX_CANDIDATES && i < window->candidates->len;
	     i++)
		if (!g_ptr_array_find(found, window->candidates->pdata[i], NULL))
			g_ptr_array_add(found, window->candidates->pdata[i]);
	return found;
}

static HeadlineSimilarity compare(const Scoring *scoring, const Headline *title,
				  const Headline *name)
{
	return headline_compare(scoring->window->headlines, title, name);
}

static HeadlineSimilarity compare_fully(const Scoring *scoring, const Headline *title,
					const Headline *name)
{
	return headline_compare_fully(scoring->window->headlines, title, name);
}

static void score_names(Scoring *scoring, const Headline *title, const char *field)
{
	g_autoptr(GPtrArray) found = find_candidates(
		scoring, title, scoring->names_only ? MAX_LIKELIEST : MAX_CANDIDATES);

	for (size_t i = 0; i < found->len; i++) {
		CandidateScore *scored = add_candidate(scoring, found->pdata[i]);

		keep_if_better(scored, compare(scoring, title, scored->candidate->name), field,
			       NULL);
	}
}

/*
 * Scores a title against that of an article which already belongs to the event. The titles must
 * match in both directions, so half of a double headline does not match. A title that firmly
 * contradicts the event's name is still ruled out, unless a person assigned the other article
 * despite the same contradiction.
 */
static void score_by_article(const Scoring *scoring, CandidateScore *scored, const Headline *title,
			     const MatchedArticle *matched)
{
	const Headline *name = scored->candidate->name;
	HeadlineSimilarity similarity = compare(scoring, title, matched->title);

	if (!similarity_fits(similarity))
		return;

	HeadlineSimilarity by_name = compare_fully(scoring, title, name);
	double score = MIN(similarity.score, compare(scoring, matched->title, title).score);

	if (by_name.is_firm &&
	    g_strcmp0(by_name.conflict, compare_fully(scoring, matched->title, name).conflict) != 0)
		return;
	similarity = (HeadlineSimilarity){ MIN(ARTICLE_DISCOUNT * score, matched->max_score),
					   .rule = "article" };
	if (scored->matched && fabs(similarity.score - scored->similarity.score) < 0.001 &&
	    strcmp(matched->id, scored->matched->id) < 0)
		scored->matched = matched;
	keep_if_better(scored, similarity, "title", matched);
}

/*
 * Converts the cosine similarity of two embeddings into a match score. A cosine at the threshold
 * gets the lowest score that counts as a match, and no cosine scores more than a title that
 * contains the event's name.
 */
static void score_model(Scoring *scoring, const Candidate *candidate, const Headline *title)
{
	double cosine = vector_similarity(scoring->vector, candidate->vector, scoring->dimension);
	double above = cosine - scoring->threshold;
	double score = MIN_FIT_SCORE + (above < 0 ? 4 * above : MIN(above, 0.1));
	bool long_enough =
		MIN(title->letter_count, candidate->name->letter_count) >= MIN_MODEL_LETTERS;

	if (score < MIN_NEAR_MISS_SCORE && scoring->window->candidates->len > MAX_CANDIDATES)
		return;

	CandidateScore *scored = add_candidate(scoring, candidate);
	HeadlineSimilarity by_words = compare_fully(scoring, title, candidate->name);

	scored->cosine = cosine;
	keep_if_better(scored, by_words, "title", NULL);
	if (score > scored->similarity.score && long_enough) {
		bool differs_in_subject =
			g_strcmp0(by_words.conflict, conflict_names[CONFLICT_SUBJECT]) == 0;
		const char *conflict =
			differs_in_subject && !by_words.is_firm ? NULL : by_words.conflict;

		keep_if_better(scored, (HeadlineSimilarity){ score, "model", .conflict = conflict },
			       "title", NULL);
	}
}

static void score_lead(Scoring *scoring, const Headline *title)
{
	g_autoptr(Headline) lead =
		headline_of_lead(scoring->index->settings.analyzer, scoring->article);
	g_autoptr(GPtrArray) found = lead ? find_candidates(scoring, lead, MAX_LIKELIEST) : NULL;

	for (size_t i = 0; found && i < found->len; i++) {
		const Candidate *candidate = found->pdata[i];
		HeadlineSimilarity similarity = headline_compare_lead(scoring->window->headlines,
								      title, lead, candidate->name);

		if (similarity_fits(similarity))
			keep_if_better(add_candidate(scoring, candidate), similarity, "content",
				       NULL);
	}
}

static void score_beyond_names(Scoring *scoring, const Headline *title)
{
	const GPtrArray *candidates = scoring->window->candidates;

	for (size_t i = 0; i < scoring->scores->len; i++) {
		CandidateScore *scored = score_at(scoring, i);

		if (similarity_fits(scored->similarity))
			continue;
		EACH(MatchedArticle, matched, scored->candidate->articles)
			if (matched->is_by_person || i < MAX_LIKELIEST)
				score_by_article(scoring, scored, title, matched);
	}
	if (!any_eligible(scoring))
		score_lead(scoring, title);
	if (scoring->vector && !any_eligible(scoring))
		for (size_t i = 0; i < candidates->len; i++)
			score_model(scoring, candidates->pdata[i], title);
}

/* Returns the event whose suggestion had the article's title in its group, made to fit, or NULL. */
static const Candidate *score_group(Scoring *scoring, const Headline *title)
{
	uint64_t hash = article_title_hash(scoring->article);
	const Candidate *candidate = g_hash_table_lookup(scoring->window->grouped, &hash);
	CandidateScore *scored = candidate ? add_candidate(scoring, candidate) : NULL;

	if (!scored || scored->refused)
		return NULL;
	keep_if_better(scored, compare(scoring, title, candidate->name), "title", NULL);
	if (!is_eligible(scored))
		keep_if_better(scored, (HeadlineSimilarity){ MIN_FIT_SCORE, .rule = "group" },
			       "title", NULL);
	return candidate;
}

/*
 * Moves the event of the article's group to the front of the sorted scores, and returns true,
 * unless an event that was not suggested fits better.
 */
static bool prefer_group(Scoring *scoring, const Candidate *grouped)
{
	CandidateScore *first = score_at(scoring, 0), *own = first;

	for (; own->candidate != grouped; own++)
		if (!record_text(own->candidate->event, TITLE_HASHES))
			return false;

	CandidateScore moved = *own;

	memmove(first + 1, first, (own - first) * sizeof(*first));
	*first = moved;
	return true;
}

static int best_first(const void *left, const void *right)
{
	const CandidateScore *a = left, *b = right;

	if (is_eligible(a) != is_eligible(b))
		return is_eligible(b) - is_eligible(a);
	return COMPARE(b->similarity.score, a->similarity.score) ?: candidates_by_time(a, b);
}

/*
 * Returns whether another candidate event ties with the best one for an article. Two events with
 * similar names do not tie, unless they score the same and the article lies between their days.
 */
static bool is_tied_with(const CandidateScore *best, const CandidateScore *other)
{
	const Headline *a = best->candidate->name, *b = other->candidate->name;
	double behind = best->similarity.score - other->similarity.score;

	if (behind >= TIE_MARGIN || (behind && best->similarity.score == 1))
		return false;
	return (!behind && best->day * other->day < 0) ||
	       !(similarity_fits(headline_compare(NULL, a, b)) ||
		 similarity_fits(headline_compare(NULL, b, a)));
}

const CandidateScore *scoring_choose(Scoring *scoring)
{
	const Analyzer *analyzer = scoring->index->settings.analyzer;
	const char *repaired = record_text(scoring->article, "repairTitle");

	g_array_set_size(scoring->scores, 0);
	if (!scoring->window->candidates->len)
		return NULL;

	bool is_roundup = article_is_roundup(scoring->article);
	g_autoptr(Headline) title = headline_new(
		analyzer, is_roundup ? "" : record_text_or_empty(scoring->article, "title"));

	score_names(scoring, title, "title");
	if (repaired && !any_eligible(scoring)) {
		g_autoptr(Headline) other = headline_new(analyzer, repaired);

		score_names(scoring, other, "repairTitle");
	}

	const Candidate *grouped = is_roundup ? NULL : score_group(scoring, title);

	if (!is_roundup && !grouped && !scoring->names_only)
		score_beyond_names(scoring, title);
	g_array_sort(scoring->scores, best_first);

	const CandidateScore *best = score_at(scoring, 0);

	if (grouped && prefer_group(scoring, grouped))
		return best;
	for (size_t i = 1; is_eligible(score_at(scoring, i)); i++)
		if (is_tied_with(best, score_at(scoring, i)))
			return NULL;
	return is_eligible(best) ? best : NULL;
}
