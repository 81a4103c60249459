/* Keeps a Tracker's window, weighs its terms, and compares its articles with its threads. */
#include "window.h"
#include "vocabulary.h"

#include <math.h>

#define LONE_TERM_FACTOR 0.6F

static void thread_free(void *data)
{
	Thread *thread = data;

	g_free(thread->story);
	g_queue_clear(&thread->articles);
	g_clear_pointer(&thread->profile, g_array_unref);
	g_free(thread);
}

Tracker *tracker_new(MemberFn report, void *data)
{
	Tracker *tracker = g_new(Tracker, 1);

	*tracker = (Tracker){
		.report = report,
		.data = data,
		.terms = g_hash_table_new_full(NULL, NULL, NULL, g_free),
		.threads = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, thread_free),
	};
	return tracker;
}

void tracker_free(Tracker *tracker)
{
	g_queue_clear_full(&tracker->articles, g_free);
	g_queue_clear_full(&tracker->days, (GDestroyNotify)day_summary_free);
	g_hash_table_unref(tracker->terms);
	g_hash_table_unref(tracker->threads);
	g_free(tracker);
}

static void add_article(Tracker *tracker, ArticleSummary *summary)
{
	Article *article = g_malloc(sizeof(Article) + summary->term_count * sizeof(Use));

	*article = (Article){ summary, .day = tracker->today, .number = tracker->added++ };
	for (size_t i = 0; i < summary->term_count; i++) {
		void *key = GUINT_TO_POINTER(summary->terms[i].hash);
		Term *term = g_hash_table_lookup(tracker->terms, key);

		if (!term) {
			term = g_new(Term, 1);
			*term = (Term){ summary->terms[i].hash, .weighed_on = NO_DAY };
			term->is_general = vocabulary_is_general(term->hash);
			g_hash_table_insert(tracker->terms, key, term);
		}
		article->uses[i] = (Use){ term, article, .earlier = term->latest };
		if (term->latest)
			term->latest->later = &article->uses[i];
		term->latest = &article->uses[i];
		term->spread += summary->terms[i].is_novel;
	}
	g_queue_push_tail(&tracker->articles, article);
}

GList *window_add_day(Tracker *tracker, DaySummary *summary)
{
	GList *last = tracker->articles.tail;

	tracker->today = summary->day;
	g_queue_push_tail(&tracker->days, summary);
	EACH(ArticleSummary, article, summary->articles)
		add_article(tracker, article);
	return last ? last->next : tracker->articles.head;
}

void window_join(Tracker *tracker, Article *article, ThreadId id)
{
	Thread *thread = g_hash_table_lookup(tracker->threads, &id);

	if (!thread) {
		thread = g_new0(Thread, 1);
		thread->id = id;
		g_hash_table_insert(tracker->threads, &thread->id, thread);
	}
	g_queue_push_tail(&thread->articles, article);
	thread->profiled_on = NO_DAY;
	article->thread = thread;
	article->summary->thread = id;
}

static void forget_oldest_article(Tracker *tracker)
{
	g_autofree Article *article = g_queue_pop_head(&tracker->articles);

	for (size_t i = 0; i < article->summary->term_count; i++) {
		const Use *use = &article->uses[i];

		use->term->spread -= use_details(use)->is_novel;
		if (use->later)
			use->later->earlier = NULL;
		else
			g_hash_table_remove(tracker->terms, GUINT_TO_POINTER(use->term->hash));
	}
	g_queue_pop_head(&article->thread->articles);
	if (!article->thread->articles.length)
		g_hash_table_remove(tracker->threads, &article->thread->id);
}

void tracker_forget(Tracker *tracker, Day first_kept)
{
	while (tracker->days.head && ((DaySummary *)tracker->days.head->data)->day < first_kept) {
		g_autoptr(DaySummary) summary = g_queue_pop_head(&tracker->days);

		for (size_t i = 0; i < summary->articles->len; i++)
			forget_oldest_article(tracker);
	}
}

const ArticleTerm *article_find_term(const Article *article, uint32_t hash)
{
	for (size_t i = 0; i < article->summary->term_count; i++)
		if (article->summary->terms[i].hash == hash)
			return &article->summary->terms[i];
	return NULL;
}

double expected_share(const ArticleTerm *term)
{
	return CLAMP(exp2(term->commonness / 8.0) * SHARE_PER_COUNT, MIN_SHARE, MAX_SHARE);
}

/* Returns a term's inverse document frequency, with threads as the documents. */
static float term_weight(const Tracker *tracker, const Use *use)
{
	Term *term = use->term;

	if (term->weighed_on == tracker->today)
		return term->weight;

	double expected = PRIOR_ARTICLES * expected_share(use_details(term->latest));

	term->weight = (float)log((tracker->articles.length + PRIOR_ARTICLES) /
				  (term->spread + expected + 1));
	if (term->is_general)
		term->weight /= 3;
	/* A term that no other article has would only make its own look unlike them all. */
	if (!term->latest->earlier)
		term->weight *= LONE_TERM_FACTOR;
	term->weighed_on = tracker->today;
	return term->weight;
}

float use_weight(const Tracker *tracker, const Use *use)
{
	static const float of_kind[] = { [TERM_WORD] = 1.0F,
					 [TERM_PERSON] = 1.2F,
					 [TERM_PLACE] = 1.7F,
					 [TERM_ORG] = 1.3F,
					 [TERM_DESIGNATOR] = 1.7F };
	const ArticleTerm *details = use_details(use);
	float of_place = (details->in_title ? 0.8F : 0) + (details->in_lead ? 0.4F : 0);

	return term_weight(tracker, use) * of_kind[details->kind] * of_place;
}

static int compare_weights(const void *left, const void *right)
{
	const ProfileTerm *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return a->term->hash < b->term->hash ? -1 : a->term->hash > b->term->hash;
}

static float norm_of(const Tracker *tracker, const Article *article)
{
	float squares = 0;

	for (size_t i = 0; i < article->summary->term_count; i++) {
		float weight = use_weight(tracker, &article->uses[i]);

		squares += weight * weight;
	}
	return sqrtf(squares) ?: 1;
}

static void add_to_profile(const Tracker *tracker, GArray *profile, const Article *article)
{
	float norm = norm_of(tracker, article);

	for (size_t i = 0; i < article->summary->term_count; i++) {
		const Use *use = &article->uses[i];
		const ArticleTerm *details = use_details(use);

		if (!use->term->slot) {
			g_array_append_val(profile, ((ProfileTerm){ .term = use->term }));
			use->term->slot = profile->len;
		}

		ProfileTerm *entry = &g_array_index(profile, ProfileTerm, use->term->slot - 1);

		entry->weight += use_weight(tracker, use) / norm;
		entry->articles++;
		entry->titles += details->in_title;
		entry->family = entry->family ?: details->family;
		entry->kind = MAX(entry->kind, details->kind);
	}
}

static void measure_pace(Thread *thread)
{
	const GList *link = thread->articles.tail;
	Day first = ((const Article *)link->data)->day;
	size_t days = 0;

	thread->last_news = NO_DAY;
	for (size_t i = 0; i < thread->profile_articles; i++, link = link->prev) {
		const Article *article = link->data;

		if (article->summary->genre == GENRE_ROUTINE || (days && article->day == first))
			continue;
		first = article->day;
		thread->last_news = days++ ? thread->last_news : first;
	}
	thread->pace = days ? (float)(thread->last_news - first + 3) / (float)days : 3;
}

const GArray *thread_profile(const Tracker *tracker, Thread *thread)
{
	if (thread->profiled_on == tracker->today)
		return thread->profile;

	g_autoptr(GArray) all = g_array_new(false, false, sizeof(ProfileTerm));
	const GList *link = thread->articles.tail;
	float squares = 0;

	thread->profile_articles = MIN(thread->articles.length, MAX_PROFILE_ARTICLES);
	for (size_t i = 0; i < thread->profile_articles; i++, link = link->prev)
		add_to_profile(tracker, all, link->data);
	measure_pace(thread);
	EACH(const ProfileTerm, entry, all)
		entry->term->slot = 0;
	g_array_sort(all, compare_weights);
	g_array_set_size(all, MIN(all->len, MAX_PROFILE_TERMS));
	EACH(const ProfileTerm, entry, all)
		squares += entry->weight * entry->weight;
	EACH(ProfileTerm, entry, all)
		entry->weight /= sqrtf(squares) ?: 1;
	g_clear_pointer(&thread->profile, g_array_unref);
	thread->profile = g_array_copy(all);
	thread->profiled_on = tracker->today;
	return thread->profile;
}

float threads_similarity(const Tracker *tracker, Thread *a, Thread *b)
{
	const GArray *of_a = thread_profile(tracker, a), *of_b = thread_profile(tracker, b);
	float similarity = 0;

	EACH(const ProfileTerm, in_a, of_a)
		EACH(const ProfileTerm, in_b, of_b)
			similarity += in_a->term == in_b->term ? in_a->weight * in_b->weight : 0;
	return similarity;
}

Probe probe_new(const Tracker *tracker, const Article *article)
{
	float norm = norm_of(tracker, article);

	for (size_t i = 0; i < article->summary->term_count; i++)
		article->uses[i].term->probe = use_weight(tracker, &article->uses[i]) / norm;
	return (Probe){ tracker, article };
}

void probe_clear(Probe *probe)
{
	for (size_t i = 0; i < probe->article->summary->term_count; i++)
		probe->article->uses[i].term->probe = 0;
}

float probe_similarity(const Probe *probe, Thread *thread)
{
	const GArray *profile = thread_profile(probe->tracker, thread);
	float similarity = 0;

	EACH(const ProfileTerm, entry, profile)
		similarity += entry->weight * entry->term->probe;
	return similarity;
}

Member probe_member(const Probe *probe, Thread *thread)
{
	const ArticleSummary *summary = probe->article->summary;
	Member member = { summary->id, summary->time, summary->outlet, probe->tracker->today,
			  .score = (int)(100 * probe_similarity(probe, thread)) };
	size_t count = 0;

	EACH(const ProfileTerm, entry, thread->profile)
		if (entry->term->probe > 0 && count < MAX_REASON_TERMS)
			member.reasons[count++] = entry->term->hash;
	return member;
}
