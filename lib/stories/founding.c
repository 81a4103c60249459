/*
 * Decides whether a thread is a story. It is one if most of its articles have a key, which is one
 * or two terms that the archive has far more often since the thread began than before.
 */
#include "vocabulary.h"
#include "window.h"

#include <math.h>

enum { MIN_STORY_ARTICLES = 3, MAX_KEY_CANDIDATES = 6, MAX_COUNTED_USES = 2000 };

/* How the articles of the window that have a key are spread. */
typedef struct {
	size_t inside, inside_days; /* In the thread. */
	size_t beside;		    /* In other threads, since the thread began. */
	size_t before_days;
} KeyUses;

static KeyUses count_uses(const Thread *thread, const Term *first, const Term *second, Day since,
			  bool in_title)
{
	KeyUses uses = { 0 };
	Day last_inside = NO_DAY, last_before = NO_DAY;
	const Use *use = first->latest;

	for (size_t i = 0; use && i < MAX_COUNTED_USES; use = use->earlier, i++) {
		const Article *article = use->article;
		const ArticleTerm *other =
			second ? article_find_term(article, second->hash) : use_details(use);

		if (!other || (in_title && !use_details(use)->in_title))
			continue;
		if (article->day < since) {
			uses.before_days += article->day != last_before;
			last_before = article->day;
		} else if (article->thread == thread) {
			uses.inside++;
			uses.inside_days += article->day != last_inside;
			last_inside = article->day;
		} else {
			uses.beside++;
		}
	}
	return uses;
}

bool thread_is_story(const Tracker *tracker, Thread *thread, uint32_t key[MAX_KEY_TERMS])
{
	if (thread->articles.length < MIN_STORY_ARTICLES)
		return false;

	const GArray *profile = thread_profile(tracker, thread);
	Day since = ((const Article *)thread->articles.head->data)->day;

	EACH(const ProfileTerm, entry, profile) {
		if (3 * entry->titles < 2 * thread->profile_articles ||
		    vocabulary_has(VOCABULARY_ROUTINE, entry->term->hash) ||
		    entry->kind == TERM_PERSON)
			continue;

		KeyUses uses = count_uses(thread, entry->term, NULL, since, true);

		if (uses.inside_days >= 3 && uses.inside >= uses.beside) {
			key[0] = entry->term->hash;
			return true;
		}
	}
	return false;
}
