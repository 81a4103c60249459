/*
 * Decides whether an article may join a thread. It must be similar enough, the more so the longer
 * the thread has paused. It must agree with the thread's names, and share more than a country.
 */
#include "vocabulary.h"
#include "window.h"

#include <math.h>

enum {
	MAX_PAUSE_DAYS = 60,
	/* A story without names, such as a cold spell, ends sooner, unless its pace is this slow.
	 */
	MIN_SLOW_PACE_DAYS = 7,
	MAX_DAILY_PACE_DAYS = 2,
	MAX_DAILY_PAUSE_DAYS = 3,
	MAX_SPECIFIC_SPREAD = 8,
	MAX_INCIDENT_PAUSE_DAYS = 6,
};

/* Shares of a profile's squared weights: what its names must have to count, and what of that must
 * agree. */
#define MIN_NAMES_WEIGHT 0.1F
#define MIN_SHARED_NAMES 0.25F

/* The similarity that any article needs, and that which one usually needs. */
#define MIN_SIMILARITY 0.08F
#define USUAL_SIMILARITY 0.22F
#define MIN_DAILY_SIMILARITY 0.2F
/* What is needed in addition. Lateness grows with the logarithm of the pause. */
#define SIMILARITY_PER_LATENESS 0.025F
#define SIMILARITY_FOR_NO_NAMES 0.05F
#define SIMILARITY_FOR_NO_KEY 0.15F
#define SIMILARITY_FOR_HEADLINE_KEY (-0.05F)

/* The same for similarity_of_subject(). Routine needs twice the least, and has no upper bound. */
#define MIN_SUBJECT_SIMILARITY 0.02F
#define MAX_SUBJECT_SIMILARITY 0.11F
#define SUBJECT_PER_LATENESS 0.015F
#define SUBJECT_FACTOR_FOR_HEADLINE_KEY 0.6F

/* What makes a thread preferable to others that an article may join. */
#define BONUS_FOR_STORY 0.15F
#define BONUS_FOR_NAME 0.1F
#define BONUS_PER_DOUBLING 0.03F

KeyMatch match_story_key(const Article *article, const FoundedStory *story)
{
	const ArticleTerm *first = article_find_term(article, story->key[0]);
	const ArticleTerm *second =
		story->key[1] ? article_find_term(article, story->key[1]) : first;

	if (first && second && first->in_title)
		return KEY_IN_HEADLINE;
	return first || second ? KEY_MENTIONED : KEY_MISSING;
}

/* Returns whether an article names another thing of a designator's family, and not that one. */
static bool names_rival(const Article *article, const ProfileTerm *designator)
{
	const ArticleTerm *own = article_find_term(article, designator->term->hash);

	for (size_t i = 0; i < article->summary->term_count; i++) {
		const ArticleTerm *term = &article->summary->terms[i];

		if (term->family == designator->family && (!own || term->in_title > own->in_title))
			return true;
	}
	return false;
}

/* Returns how many of a thread's recent articles have a term in the headline. */
static size_t titles_with(const Thread *thread, uint32_t hash)
{
	EACH(const ProfileTerm, entry, thread->profile)
		if (entry->term->hash == hash)
			return entry->titles;
	return 0;
}

/*
 * Returns whether an article tells of fighting elsewhere: it lacks the place that most of a
 * thread's headlines have, and its own headline has a country that few of them have.
 */
static bool is_fighting_elsewhere(const Article *article, const Thread *thread)
{
	const ProfileTerm *scene = NULL;

	if (article->summary->genre != GENRE_ATTACK)
		return false;
	EACH(const ProfileTerm, entry, thread->profile)
		if (entry->kind == TERM_PLACE && (!scene || entry->titles > scene->titles))
			scene = entry;
	if (!scene || 2 * scene->titles <= thread->profile_articles ||
	    article_find_term(article, scene->term->hash))
		return false;
	for (size_t i = 0; i < article->summary->term_count; i++) {
		const ArticleTerm *term = &article->summary->terms[i];

		if (term->kind == TERM_PLACE && term->in_title &&
		    term->commonness >= MIN_KNOWN_COMMONNESS &&
		    8 * titles_with(thread, term->hash) <= thread->profile_articles)
			return true;
	}
	return false;
}

Agreement compare_names(const Probe *probe, const Thread *thread)
{
	float shared = 0, all = 0;
	bool has_designator = false;

	if (thread->story && is_fighting_elsewhere(probe->article, thread))
		return NAMES_DIFFER;
	EACH(const ProfileTerm, entry, thread->profile) {
		if (entry->kind == TERM_WORD || 2 * entry->articles <= thread->profile_articles)
			continue;
		if (entry->family && 2 * entry->titles >= thread->profile_articles) {
			const ArticleTerm *own =
				article_find_term(probe->article, entry->term->hash);

			if (names_rival(probe->article, entry))
				return NAMES_DIFFER;
			has_designator |= own && own->in_title;
		}
		all += entry->weight * entry->weight;
		if (entry->term->probe > 0)
			shared += entry->weight * entry->weight;
	}
	if (has_designator)
		return DESIGNATOR_AGREES;
	if (all < MIN_NAMES_WEIGHT)
		return NAMES_UNKNOWN;
	return shared >= MIN_SHARED_NAMES * all ? NAMES_AGREE : NAMES_DIFFER;
}

static bool is_established(const Thread *thread)
{
	return thread->story && thread->profile_articles >= MAX_PROFILE_ARTICLES / 2;
}

/*
 * Returns whether a story is in the news almost daily, and an article's headline has the name that
 * most of the story's headlines have.
 */
static bool is_of_daily_story(const Probe *probe, const Thread *thread, Day pause)
{
	const ProfileTerm *top = &g_array_index(thread->profile, ProfileTerm, 0);
	const ArticleTerm *own = article_find_term(probe->article, top->term->hash);

	return is_established(thread) && thread->pace <= MAX_DAILY_PACE_DAYS &&
	       pause <= MAX_DAILY_PAUSE_DAYS && top->kind > TERM_WORD &&
	       3 * top->titles >= 2 * thread->profile_articles && own && own->in_title;
}

/* Returns whether a name is in the news for many reasons, as a country is. */
static bool is_well_known(const Term *name)
{
	return name->spread > MAX_SPECIFIC_SPREAD ||
	       use_details(name->latest)->commonness >= MIN_KNOWN_COMMONNESS;
}

/* Returns the part of a similarity that is not owed to general words or to the one weightiest name.
 */
static float similarity_of_subject(const Thread *thread)
{
	float sum = 0, of_name = 0;

	EACH(const ProfileTerm, entry, thread->profile) {
		float part = entry->term->is_general ? 0 : entry->weight * entry->term->probe;

		sum += part;
		if (entry->kind > TERM_WORD && is_well_known(entry->term))
			of_name = MAX(of_name, part);
	}
	return sum - of_name;
}

/* Returns the similarity that an article needs, or infinity if it is not of the thread's subject.
 */
static float needed_similarity(const Article *article, const Thread *thread, Agreement agreement,
			       Day pause)
{
	KeyMatch key = thread->story ? match_story_key(article, thread->story) : KEY_MENTIONED;
	float lateness = log2f(1 + (float)pause / 3) + log2f(1 + (float)pause / thread->pace / 3);
	float needed = USUAL_SIMILARITY + SIMILARITY_PER_LATENESS * lateness;
	float subject =
		MIN_SUBJECT_SIMILARITY + SUBJECT_PER_LATENESS * (lateness + log2f(thread->pace));

	if (agreement == NAMES_UNKNOWN)
		needed += SIMILARITY_FOR_NO_NAMES;
	if (key == KEY_MISSING)
		needed += SIMILARITY_FOR_NO_KEY;
	if (article->summary->genre == GENRE_ROUTINE) {
		subject += MIN_SUBJECT_SIMILARITY;
	} else if (key == KEY_IN_HEADLINE) {
		needed += SIMILARITY_FOR_HEADLINE_KEY;
		subject = MIN(subject * SUBJECT_FACTOR_FOR_HEADLINE_KEY, MAX_SUBJECT_SIMILARITY);
	} else {
		subject = MIN(subject, MAX_SUBJECT_SIMILARITY);
	}
	return similarity_of_subject(thread) < subject ? INFINITY : needed;
}

/*
 * Returns whether a thread is of an incident, such as a shooting, and an article seems to be of
 * another: it brings a place of its own, and shares only names that are often in the news.
 */
static bool is_other_incident(const Article *article, const Thread *thread)
{
	size_t incidents = 0, own_places = 0;

	for (size_t i = 0; i < article->summary->term_count; i++)
		own_places += article->summary->terms[i].kind == TERM_PLACE;
	EACH(const ProfileTerm, entry, thread->profile) {
		const ArticleTerm *own = article_find_term(article, entry->term->hash);
		bool is_typical = 3 * entry->articles > thread->profile_articles;

		if (vocabulary_has(VOCABULARY_INCIDENTS, entry->term->hash))
			incidents += entry->titles;
		if (!own || own->kind == TERM_WORD || !is_typical)
			continue;
		if (!is_well_known(entry->term))
			return false;
		own_places -= own->kind == TERM_PLACE;
	}
	return 2 * incidents > thread->profile_articles && own_places;
}

/*
 * Returns whether an article and a thread share more than a setting. In a city's paper most reports
 * have the city and its mayor, so a short name that the dictionary hardly knows is not enough by
 * itself: some other shared term must be in the headlines of one side.
 */
static bool shares_subject(const Article *article, const Thread *thread)
{
	size_t shared = 0;

	EACH(const ProfileTerm, entry, thread->profile) {
		const ArticleTerm *own = article_find_term(article, entry->term->hash);

		if (!own || !(own->in_title || entry->titles))
			continue;
		if (own->is_long || own->commonness >= MIN_KNOWN_COMMONNESS || ++shared > 1)
			return true;
	}
	return false;
}

static bool has_ended(const Thread *thread, Agreement agreement, Day pause)
{
	bool has_lapsed = agreement == NAMES_UNKNOWN && pause > MAX_RECENT_DAYS &&
			  thread->pace < MIN_SLOW_PACE_DAYS;

	return pause > MAX_PAUSE_DAYS ||
	       (thread->story && (thread->last_news == NO_DAY || has_lapsed));
}

float joining_merit(const Probe *probe, Thread *thread)
{
	float similarity = probe_similarity(probe, thread);

	if (similarity < MIN_SIMILARITY)
		return -1;

	Agreement agreement = compare_names(probe, thread);
	Day last = ((const Article *)thread->articles.tail->data)->day;
	Day pause =
		probe->tracker->today - (thread->last_news == NO_DAY ? last : thread->last_news);
	float bonus = thread->story ? BONUS_FOR_STORY : 0;

	if (agreement == DESIGNATOR_AGREES)
		return similarity + BONUS_FOR_NAME + bonus;
	if (agreement == NAMES_DIFFER || has_ended(thread, agreement, pause))
		return -1;
	if (pause > MAX_INCIDENT_PAUSE_DAYS && is_other_incident(probe->article, thread))
		return -1;
	if (probe->article->summary->genre != GENRE_ROUTINE && similarity > MIN_DAILY_SIMILARITY &&
	    is_of_daily_story(probe, thread, pause))
		return similarity + BONUS_FOR_NAME;
	if (!is_established(thread) && !shares_subject(probe->article, thread))
		return -1;

	float margin = similarity - needed_similarity(probe->article, thread, agreement, pause);

	return margin < 0 ? -1
			  : margin + bonus +
				    BONUS_PER_DOUBLING * log2f((float)thread->profile_articles);
}
