/*
 * Decides whether a thread is a story. It is one if it has had news on several days, and most of
 * that has a key: one or two terms that are in far more articles than the earlier days of the
 * window would suggest. Where the window has few earlier articles, the dictionary stands in.
 */
#include "vocabulary.h"
#include "window.h"

#include <math.h>

enum {
	MIN_STORY_DAYS = 3,
	MIN_STORY_HEADLINES = 3,
	MIN_TWO_DAY_HEADLINES = 5, /* This many make a story of a thread that has only two days. */
	MAX_BURST_DAYS = 10,
	MAX_KEY_CANDIDATES = 6,
	MAX_COUNTED_USES = 3000,
};

/* The surprise that a key needs, as a log-likelihood ratio, and what weaker keys need in addition.
 */
enum {
	MIN_BURST_SURPRISE = 7,
	MIN_SLOW_SURPRISE = 5,
	SURPRISE_FOR_PLAIN_WORDS = 9,
	SURPRISE_FOR_KNOWN_NAME = 4,
	SURPRISE_FOR_PAIR = 3,
};

/* The mean similarity that a thread's articles must have to each other. */
#define MIN_BURST_COHESION 0.15
#define MIN_SLOW_COHESION 0.25

/* The latest articles of a thread, which may make a story. Its news is what is not routine. */
typedef struct {
	const Tracker *tracker;
	Thread *thread;
	const GList *start;
	Day since;
	bool is_burst; /* True if the stretch is of a few days only. */
	size_t articles, news, happenings;
	size_t days, news_days;
	size_t headlines, openings; /* How many different ones the news has. */
} Stretch;

static uint32_t headline_hash(const ArticleSummary *article)
{
	uint32_t hash = 0;

	for (size_t i = 0; i < article->term_count && article->terms[i].in_title; i++)
		hash += article->terms[i].hash;
	return hash;
}

static Stretch stretch_of(const Tracker *tracker, Thread *thread, Day days)
{
	g_autoptr(GHashTable) headlines = g_hash_table_new(NULL, NULL),
			      openings = g_hash_table_new(NULL, NULL);
	Stretch stretch = { tracker, thread, .since = NO_DAY };
	Day last_news = NO_DAY;

	for (const GList *link = thread->articles.tail; link; link = link->prev) {
		const Article *article = link->data;

		if (tracker->today - article->day >= days)
			break;
		stretch.start = link;
		stretch.days += article->day != stretch.since;
		stretch.since = article->day;
		stretch.articles++;
		if (article->summary->genre == GENRE_ROUTINE)
			continue;
		stretch.news++;
		stretch.happenings += article->summary->genre != GENRE_NEWS;
		stretch.news_days += article->day != last_news;
		last_news = article->day;
		g_hash_table_add(openings, GUINT_TO_POINTER(article->summary->opening));
		g_hash_table_add(headlines, GUINT_TO_POINTER(headline_hash(article->summary)));
	}
	stretch.headlines = g_hash_table_size(headlines);
	stretch.openings = g_hash_table_size(openings);
	stretch.is_burst = tracker->today - stretch.since < MAX_BURST_DAYS;
	return stretch;
}

/* How the articles of the window that have a key are spread. */
typedef struct {
	size_t inside, titles; /* The stretch's news with the key, and with its first term in the
				  headline. */
	size_t routine;	       /* The stretch's other articles with it in the headline. */
	size_t beside;	       /* Other articles, from the stretch's first day on. */
	size_t in_stories;     /* Those of them that are in a story. */
	size_t before;
	size_t first_counted; /* The number of the earliest article that the counts cover. */
} KeyUses;

static KeyUses count_uses(const Stretch *stretch, const Term *first, const Term *second)
{
	const Article *oldest = stretch->tracker->articles.head->data;
	KeyUses uses = { .first_counted = oldest->number };
	const Use *use = first->latest;

	for (size_t i = 0; use && i < MAX_COUNTED_USES; use = use->earlier, i++) {
		const Article *article = use->article;
		bool in_title = use_details(use)->in_title;

		if (second && !article_find_term(article, second->hash))
			continue;
		if (article->thread == stretch->thread && article->day >= stretch->since) {
			uses.inside += article->summary->genre != GENRE_ROUTINE;
			uses.titles += article->summary->genre != GENRE_ROUTINE && in_title;
			uses.routine += article->summary->genre == GENRE_ROUTINE && in_title;
		} else if (!in_title) {
			continue;
		} else if (article->day < stretch->since) {
			uses.before++;
		} else {
			uses.beside++;
			uses.in_stories += article->thread->story != NULL;
		}
	}
	if (use)
		uses.first_counted = use->article->number;
	return uses;
}

static double share_in_dictionary(const ProfileTerm *entry)
{
	return expected_share(use_details(entry->term->latest));
}

/* Returns the log-likelihood ratio of a key's uses in the stretch against its earlier rate. */
static double surprise_of(const Stretch *stretch, const KeyUses *uses, double share)
{
	size_t start = MAX(((const Article *)stretch->start->data)->number, uses->first_counted);
	double earlier = (double)(start - uses->first_counted),
	       since = (double)(stretch->tracker->added - start);
	double rate = ((double)uses->before + PRIOR_ARTICLES * share) / (earlier + PRIOR_ARTICLES);
	double expected = rate * since, seen = (double)uses->inside;

	/* A visitor's meetings are routine, but they show how much the visit was reported. */
	if (stretch->is_burst && 3 * stretch->happenings >= stretch->news)
		seen += (double)uses->routine;
	return seen > expected ? seen * log(seen / expected) - (seen - expected) : 0;
}

static bool is_name(const ProfileTerm *entry)
{
	return entry && entry->kind > TERM_WORD;
}

static bool is_happening(const ProfileTerm *entry)
{
	return entry && vocabulary_has(VOCABULARY_HAPPENINGS, entry->term->hash);
}

/* Returns whether a term, or a pair of terms, is a key of the stretch. `second` may be NULL. */
static bool is_key(const Stretch *stretch, const ProfileTerm *first, const ProfileTerm *second)
{
	KeyUses uses = count_uses(stretch, first->term, second ? second->term : NULL);
	bool is_typical = 3 * uses.inside >= 2 * stretch->news && 2 * uses.titles >= stretch->news;
	bool is_own = uses.beside <= 2 * uses.inside && 2 * uses.in_stories <= uses.inside;

	if (!is_typical || !is_own)
		return false;

	bool has_name = is_name(first) || is_name(second);
	bool is_of_happening = 2 * stretch->happenings >= stretch->news || is_happening(first) ||
			       is_happening(second);
	bool is_rare_name = is_name(first) && first->kind != TERM_PERSON &&
			    use_details(first->term->latest)->commonness < MIN_KNOWN_COMMONNESS;
	bool is_new_subject =
		is_rare_name && !uses.before && 3 * stretch->news >= 2 * stretch->articles;

	/* Without a burst, a thread of common words or of a country alone is a standing topic. */
	if (!stretch->is_burst && !(has_name && is_of_happening) && !is_new_subject)
		return false;

	double share =
		share_in_dictionary(first) * (second ? sqrt(share_in_dictionary(second)) : 1);
	int needed = stretch->is_burst ? MIN_BURST_SURPRISE : MIN_SLOW_SURPRISE;

	if (!is_of_happening && !is_rare_name)
		needed += has_name ? SURPRISE_FOR_KNOWN_NAME : SURPRISE_FOR_PLAIN_WORDS;
	if (second)
		needed += SURPRISE_FOR_PAIR;
	return surprise_of(stretch, &uses, share) > needed;
}

/* A numbered or named thing, such as a spacecraft or a typhoon, is a story by its second day. */
static bool find_designator(const Stretch *stretch, uint32_t key[MAX_KEY_TERMS])
{
	if (stretch->headlines < 2 || stretch->news_days < (stretch->is_burst ? 2 : MIN_STORY_DAYS))
		return false;
	EACH(const ProfileTerm, entry, stretch->thread->profile) {
		if (!entry->family)
			continue;

		KeyUses uses = count_uses(stretch, entry->term, NULL);

		if (uses.titles >= 2 && 2 * uses.titles > stretch->news &&
		    uses.in_stories < uses.titles) {
			key[0] = entry->term->hash;
			return true;
		}
	}
	return false;
}

/* Returns the mean similarity of a thread's articles to it, beyond what each owes to being one of
 * them. */
static double cohesion_of(const Stretch *stretch)
{
	double sum = 0, count = (double)stretch->thread->profile_articles;
	const GList *link = stretch->thread->articles.tail;

	for (size_t i = 0; i < stretch->thread->profile_articles; i++, link = link->prev) {
		g_auto(Probe) probe = probe_new(stretch->tracker, link->data);

		sum += probe_similarity(&probe, stretch->thread);
	}
	return (sum * sum / count - 1) / (count - 1);
}

static bool find_key(const Stretch *stretch, uint32_t key[MAX_KEY_TERMS])
{
	/* The routine that surrounds a happening, such as a visitor's meetings, adds to its days.
	 */
	size_t days = stretch->happenings ? stretch->days : stretch->news_days;
	const ProfileTerm *candidates[MAX_KEY_CANDIDATES];
	size_t count = 0;

	/* Headlines that open alike are those of a column, unless they tell of a happening. */
	if (3 * stretch->openings <= stretch->news && 2 * stretch->happenings < stretch->news)
		return false;
	if (stretch->news_days < 2 || 3 * stretch->news < stretch->articles ||
	    stretch->headlines <
		    (days < MIN_STORY_DAYS ? MIN_TWO_DAY_HEADLINES : MIN_STORY_HEADLINES) ||
	    cohesion_of(stretch) < (stretch->is_burst ? MIN_BURST_COHESION : MIN_SLOW_COHESION))
		return false;
	EACH(const ProfileTerm, entry, stretch->thread->profile)
		if (count < MAX_KEY_CANDIDATES && !entry->term->is_general && entry->articles > 1)
			candidates[count++] = entry;
	for (size_t i = 0; i < count; i++)
		for (size_t j = 0; j <= count; j++) {
			const ProfileTerm *second = j ? candidates[j - 1] : NULL;

			if (second == candidates[i] || !is_key(stretch, candidates[i], second))
				continue;
			key[0] = candidates[i]->term->hash;
			key[1] = second ? second->term->hash : 0;
			return true;
		}
	return false;
}

const GList *thread_story_start(const Tracker *tracker, Thread *thread, uint32_t key[MAX_KEY_TERMS])
{
	if (thread->articles.length < 2)
		return NULL;
	thread_profile(tracker, thread);

	Stretch whole = stretch_of(tracker, thread, MAX_WINDOW_DAYS + 1),
		latest = stretch_of(tracker, thread, MAX_BURST_DAYS);

	if (find_designator(&whole, key) || find_key(&whole, key))
		return whole.start;
	return latest.start != whole.start && find_key(&latest, key) ? latest.start : NULL;
}

/* A war breaks out with attacks on this many days, out of one more. */
enum { MIN_OUTBREAK_DAYS = 5, MIN_PREWAR_DAYS = 21, MAX_PREWAR_DAYS = 45 };
/* The rate of attacks must grow by the first factor, or by the second if they were the story
 * before. */
enum { MIN_OUTBREAK_GROWTH = 3, MIN_ESCALATION_GROWTH = 10 };
/* The attacks must also exceed those of any earlier days, or else a war has only flared up. */
#define MIN_GROWTH_OVER_PEAK 1.5

/* Returns the largest sum of the counts of as many consecutive days as an outbreak has. */
static size_t peak_of(const size_t counts[MAX_WINDOW_DAYS])
{
	size_t sum = 0, peak = 0;

	for (size_t i = 0; i < MAX_WINDOW_DAYS; i++) {
		sum += counts[i];
		if (i > MIN_OUTBREAK_DAYS)
			sum -= counts[i - MIN_OUTBREAK_DAYS - 1];
		peak = MAX(peak, sum);
	}
	return peak;
}

/* Returns whether the attacks since the day `end` are far more than a story had before. */
static bool is_outbreak(const Tracker *tracker, const FoundedStory *story, Day end, size_t latest)
{
	size_t articles = 0, attacks = 0, by_age[MAX_WINDOW_DAYS] = { 0 };
	Day first = end;

	for (const GList *link = tracker->articles.tail; link; link = link->prev) {
		const Article *article = link->data;
		const FoundedStory *own = article->thread->story;
		Day age = end - article->day;
		bool is_attack = article->summary->genre == GENRE_ATTACK;

		if (age <= MAX_PREWAR_DAYS)
			first = article->day;
		if (age <= 0 || age >= MAX_WINDOW_DAYS || !own || own->origin != story->origin)
			continue;
		by_age[age] += is_attack;
		articles += age <= MAX_PREWAR_DAYS;
		attacks += age <= MAX_PREWAR_DAYS && is_attack;
	}

	int growth = 3 * attacks <= articles ? MIN_OUTBREAK_GROWTH : MIN_ESCALATION_GROWTH;
	double rate = (double)latest / (MIN_OUTBREAK_DAYS + 1);

	return rate * (end - first) > growth * (double)attacks &&
	       (double)latest > MIN_GROWTH_OVER_PEAK * (double)peak_of(by_age);
}

const GList *thread_outbreak_start(const Tracker *tracker, const Thread *thread)
{
	Day since = tracker->today - MIN_OUTBREAK_DAYS;
	size_t days = 0, attacks = 0;
	const GList *start = NULL;

	if (since - thread->story->since < MIN_PREWAR_DAYS)
		return NULL;
	for (const GList *link = thread->articles.tail; link; link = link->prev) {
		const Article *article = link->data;

		if (article->day < since)
			break;
		if (article->summary->genre != GENRE_ATTACK)
			continue;
		attacks++;
		days += !start || ((const Article *)start->data)->day != article->day;
		start = link;
	}
	if (days < MIN_OUTBREAK_DAYS)
		return NULL;
	return is_outbreak(tracker, thread->story, since, attacks) ? start : NULL;
}
