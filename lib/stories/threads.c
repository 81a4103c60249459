/* Assigns each article of a day to a thread, and reports the members of the stories. */
#include "window.h"

#include <math.h>

/* An article is compared with the threads of the latest uses of its weightiest terms. */
enum { MAX_LOOKUP_TERMS = 10, MAX_LOOKUP_USES = 24, MAX_PAUSE_DAYS = 60 };

static void set_story(Thread *thread, const FoundedStory *story)
{
	thread->story = g_memdup2(story, sizeof(*story));
	thread->story->id = g_strdup(story->id);
}

void tracker_recall(Tracker *tracker, DaySummary *summary)
{
	for (GList *link = window_add_day(tracker, summary); link; link = link->next) {
		Article *article = link->data;

		window_join(tracker, article, article->summary->thread);
	}
	EACH(const FoundedStory, story, summary->stories) {
		Thread *thread = g_hash_table_lookup(tracker->threads, &story->thread);

		if (thread && !thread->story)
			set_story(thread, story);
	}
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

/* How an article stands to the names that most of a thread's articles have. */
typedef enum { NAMES_DIFFER, NAMES_UNKNOWN, NAMES_AGREE, DESIGNATOR_AGREES } Agreement;

static Agreement compare_names(const Probe *probe, const Thread *thread)
{
	float shared = 0, all = 0;
	bool has_designator = false;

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
	if (all < 0.1F)
		return NAMES_UNKNOWN;
	return shared >= 0.25F * all ? NAMES_AGREE : NAMES_DIFFER;
}

/* Returns by how much an article is more like a thread than it has to be in order to join it. */
static float margin_of(const Probe *probe, Thread *thread)
{
	float similarity = probe_similarity(probe, thread);

	if (similarity < 0.08F)
		return -1;

	Agreement agreement = compare_names(probe, thread);
	Day pause = probe->tracker->today - ((const Article *)thread->articles.tail->data)->day;

	if (agreement == DESIGNATOR_AGREES)
		return similarity + (thread->story ? 0.3F : 0.1F);
	if (agreement == NAMES_DIFFER || pause > MAX_PAUSE_DAYS)
		return -1;

	float needed = 0.25F + 0.04F * log2f(1 + (float)pause / 3);

	if (agreement == NAMES_UNKNOWN)
		needed += 0.03F;
	if (similarity < needed)
		return -1;
	return similarity - needed + (thread->story ? 0.15F : 0) +
	       0.03F * log2f((float)thread->profile_articles);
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

static bool has_key_in_title(const Article *article, const FoundedStory *story)
{
	for (size_t i = 0; i < MAX_KEY_TERMS && story->key[i]; i++) {
		const ArticleTerm *term = article_find_term(article, story->key[i]);

		if (!term || !term->in_title)
			return false;
	}
	return true;
}

static void add_member(const Probe *probe, Thread *thread)
{
	const TrackerSink *sink = &probe->tracker->sink;
	Member member = probe_member(probe, thread);

	sink->add_member(thread->story, &member, sink->data);
}

static ThreadId new_thread_id(const Article *article)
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
	float best_margin = 0;

	for (size_t i = 0; i < candidates->len; i++) {
		Thread *thread = candidates->pdata[i];
		float margin = margin_of(&probe, thread);

		if (margin < 0)
			continue;
		if (thread->story && has_key_in_title(article, thread->story))
			add_member(&probe, thread);
		if (!best || margin > best_margin) {
			best = thread;
			best_margin = margin;
		}
	}
	if (best && best->story && !has_key_in_title(article, best->story))
		add_member(&probe, best);
	for (size_t i = 0; best && i < best->profile->len; i++) {
		const Term *known = g_array_index(best->profile, ProfileTerm, i).term;

		if (known->probe > 0)
			((ArticleTerm *)article_find_term(article, known->hash))->is_novel = false;
	}
	window_join(tracker, article, best ? best->id : new_thread_id(article));
}

static void found_story(const Tracker *tracker, Thread *thread)
{
	const TrackerSink *sink = &tracker->sink;
	FoundedStory story = { .thread = thread->id };

	if (!thread_is_story(tracker, thread, story.key))
		return;

	g_autoptr(GArray) founders = members_new();

	for (const GList *link = thread->articles.head; link; link = link->next) {
		g_auto(Probe) probe = probe_new(tracker, link->data);
		Member member = probe_member(&probe, thread);

		members_add_copy(founders, &member);
	}

	g_autofree char *proposed =
		g_strdup_printf("s%010" G_GINT64_MODIFIER "x", thread->id >> 12);
	g_autofree char *id = sink->choose_id(founders, proposed, sink->data);

	story.id = id;
	set_story(thread, &story);
	EACH(const Member, member, founders)
		sink->add_member(thread->story, member, sink->data);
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
		Thread *thread = article->thread;

		if (thread->articles.tail->data != article)
			continue;
		if (!thread->story)
			found_story(tracker, thread);
		if (thread->story) {
			FoundedStory story = *thread->story;

			story.id = g_strdup(story.id);
			g_array_append_val(summary->stories, story);
		}
	}
	for (GList *link = first; link; link = link->next) {
		const Article *article = link->data;

		for (size_t i = 0; i < article->summary->term_count; i++)
			article->uses[i].term->spread -= !article->summary->terms[i].is_novel;
	}
}
