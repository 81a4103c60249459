/* Assigns each article of a day to a thread, and reports the members of the stories. */
#include "window.h"

/* An article is compared with the threads of the latest uses of its weightiest terms. */
enum { MAX_LOOKUP_TERMS = 10, MAX_LOOKUP_USES = 24, MAX_ADOPTION_USES = 500 };

/* The similarity that makes two threads one story, and what counts toward it if they share a key.
 */
#define MIN_SAME_SIMILARITY 0.45F
#define SIMILARITY_OF_SHARED_KEY 0.15F

static void set_story(Thread *thread, const FoundedStory *story)
{
	thread->story = thread->story ?: g_new(FoundedStory, 1);
	*thread->story = *story;
	thread->story->thread = thread->id;
}

void tracker_recall(Tracker *tracker, DaySummary *summary)
{
	for (GList *link = window_add_day(tracker, summary); link; link = link->next) {
		Article *article = link->data;

		window_join(tracker, article, article->summary->thread);
	}
	EACH(const FoundedStory, story, summary->stories) {
		Thread *thread = g_hash_table_lookup(tracker->threads, &story->thread);

		if (thread)
			set_story(thread, story);
	}
}

static int compare_probed(const void *left, const void *right)
{
	const Term *a = *(const Term *const *)left, *b = *(const Term *const *)right;

	if (a->probe != b->probe)
		return a->probe > b->probe ? -1 : 1;
	return a->hash < b->hash ? -1 : a->hash > b->hash;
}

static int compare_uses(const void *left, const void *right)
{
	return compare_probed(&(*(const Use *const *)left)->term,
			      &(*(const Use *const *)right)->term);
}

/* Returns a new array of the threads that have lately used the article's weightiest terms. */
static GPtrArray *find_candidates(const Article *article)
{
	const Use *uses[MAX_ARTICLE_TERMS];
	size_t count = 0;
	GPtrArray *threads = g_ptr_array_new();

	for (size_t i = 0; i < article->summary->term_count; i++)
		if (article->uses[i].earlier)
			uses[count++] = &article->uses[i];
	qsort(uses, count, sizeof(const Use *), compare_uses);
	for (size_t i = 0; i < MIN(count, MAX_LOOKUP_TERMS); i++) {
		const Use *use = uses[i]->earlier;

		for (size_t seen = 0; use && seen < MAX_LOOKUP_USES; use = use->earlier, seen++) {
			Thread *thread = use->article->thread;

			if (thread->compared_to != article)
				g_ptr_array_add(threads, thread);
			thread->compared_to = article;
		}
	}
	for (size_t i = 0; i < threads->len; i++)
		((Thread *)threads->pdata[i])->compared_to = NULL;
	return threads;
}

static void add_member(const Probe *probe, Thread *thread)
{
	Member member = probe_member(probe, thread);

	probe->tracker->report(thread->story, &member, probe->tracker->data);
}

static bool is_recent(const Tracker *tracker, const Thread *thread)
{
	return thread->last_news >= tracker->today - MAX_RECENT_DAYS;
}

/* Returns whether an article that fits a thread is in its story even if it joins another thread. */
static bool is_also_member(const Probe *probe, const Thread *thread)
{
	return thread->story && match_story_key(probe->article, thread->story) == KEY_IN_HEADLINE &&
	       (is_recent(probe->tracker, thread) ||
		compare_names(probe, thread) == DESIGNATOR_AGREES);
}

static ThreadId id_from(const Article *article)
{
	const char *id = article->summary->id;

	/* The id fits in a double, so that any JSON tool keeps it. */
	return (ThreadId)(text_hash(id, strlen(id), article->day) >> 12);
}

/*
 * Puts an article in the thread that suits it best. It is also a member of any other story that it
 * could have joined and whose key is in its headline.
 */
static void assign_article(Tracker *tracker, Article *article)
{
	g_auto(Probe) probe = probe_new(tracker, article);
	g_autoptr(GPtrArray) candidates = find_candidates(article);
	Thread *best = NULL;
	float best_merit = 0;

	for (size_t i = 0; i < candidates->len; i++) {
		Thread *thread = candidates->pdata[i];
		float merit = joining_merit(&probe, thread);

		if (merit >= 0 && is_also_member(&probe, thread))
			add_member(&probe, thread);
		if (merit > best_merit) {
			best = thread;
			best_merit = merit;
		}
	}
	if (best && best->story && !is_also_member(&probe, best))
		add_member(&probe, best);
	for (size_t i = 0; best && i < best->profile->len; i++) {
		const Term *known = g_array_index(best->profile, ProfileTerm, i).term;

		if (known->probe > 0)
			((ArticleTerm *)article_find_term(article, known->hash))->is_novel = false;
	}
	window_join(tracker, article, best ? best->id : id_from(article));
}

static bool is_core_term(const Thread *thread, uint32_t hash)
{
	EACH(const ProfileTerm, entry, thread->profile)
		if (entry->term->hash == hash)
			return 2 * entry->articles > thread->profile_articles;
	return false;
}

/* Returns a story whose recent articles are so like a thread's that the thread is part of it. */
static const FoundedStory *find_same_story(const Tracker *tracker, Thread *thread, uint32_t key)
{
	g_auto(Probe) probe = probe_new(tracker, thread->articles.tail->data);
	g_autoptr(GPtrArray) candidates = find_candidates(probe.article);
	const FoundedStory *same = NULL;
	float best = MIN_SAME_SIMILARITY;

	for (size_t i = 0; i < candidates->len; i++) {
		Thread *other = candidates->pdata[i];
		float similarity = other->story ? threads_similarity(tracker, thread, other) : 0;

		if (other->story && is_core_term(other, key))
			similarity += SIMILARITY_OF_SHARED_KEY;

		if (similarity > best && is_recent(tracker, other) &&
		    compare_names(&probe, other) != NAMES_DIFFER) {
			same = other->story;
			best = similarity;
		}
	}
	return same;
}

/* Adds the articles with a new story's key in the headline that were left in small threads. */
static void adopt_strays(const Tracker *tracker, Thread *thread, Day since)
{
	const Term *term =
		g_hash_table_lookup(tracker->terms, GUINT_TO_POINTER(thread->story->key[0]));
	const Use *use = term ? term->latest : NULL;

	for (size_t seen = 0; use && seen < MAX_ADOPTION_USES && use->article->day >= since;
	     use = use->earlier, seen++) {
		const Article *article = use->article;

		if (article->thread->story ||
		    match_story_key(article, thread->story) != KEY_IN_HEADLINE)
			continue;

		g_auto(Probe) probe = probe_new(tracker, article);

		if (joining_merit(&probe, thread) >= 0)
			add_member(&probe, thread);
	}
}

/* Makes a story of a thread's articles from `start` on, or adds them to a story that they repeat.
 */
static void found_story(const Tracker *tracker, Thread *thread, const GList *start,
			FoundedStory story)
{
	const FoundedStory *same =
		thread->story ? NULL : find_same_story(tracker, thread, story.key[0]);
	const Article *first = start->data;
	Day strays_since = thread->story ? first->day : first->day - MAX_RECENT_DAYS / 2;

	story.origin = id_from(first);
	story.since = first->day;
	set_story(thread, same ?: &story);
	for (const GList *link = start; link; link = link->next) {
		g_auto(Probe) probe = probe_new(tracker, link->data);

		add_member(&probe, thread);
	}
	adopt_strays(tracker, thread, strays_since);
}

/* Founds a story if a thread has become one today, and notes the thread's story in the summary. */
static void review_thread(const Tracker *tracker, Thread *thread, DaySummary *summary)
{
	FoundedStory story = thread->story ? *thread->story : (FoundedStory){ 0 };
	const GList *start = thread->story ? thread_outbreak_start(tracker, thread)
					   : thread_story_start(tracker, thread, story.key);

	if (start)
		found_story(tracker, thread, start, story);
	if (thread->story)
		g_array_append_val(summary->stories, *thread->story);
}

void tracker_assign(Tracker *tracker, DaySummary *summary)
{
	/* All of the day's uses count in the weights, which stay the same throughout the day. */
	EACH(ArticleSummary, article, summary->articles)
		for (size_t i = 0; i < article->term_count; i++)
			article->terms[i].is_novel = true;
	g_array_set_size(summary->stories, 0);

	GList *first = window_add_day(tracker, summary);

	for (GList *link = first; link; link = link->next)
		assign_article(tracker, link->data);
	for (GList *link = first; link; link = link->next) {
		const Article *article = link->data;

		if (article->thread->articles.tail->data == article)
			review_thread(tracker, article->thread, summary);
	}
	for (GList *link = first; link; link = link->next) {
		const Article *article = link->data;

		for (size_t i = 0; i < article->summary->term_count; i++)
			article->uses[i].term->spread -= !article->summary->terms[i].is_novel;
	}
}
