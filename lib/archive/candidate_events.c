/* Loads the candidate events of each day, with the articles already filed under them. */
#include "candidate_events.h"
#include "gaoku/core/compare.h"
#include "gaoku/events/events.h"

static const double MAX_ARTICLE_SCORE = 0.9;

enum {
	/* An event keeps at most this many titles that a person filed, and that fit its name. */
	MAX_PERSONS_TITLES = 64,
	MAX_FITTING_TITLES = 8,
	/* With more events than this in memory, or in windows, those are dropped and made again. */
	MAX_KEPT_EVENTS = 50000,
};

static void matched_clear(void *data)
{
	MatchedArticle *matched = data;

	g_free(matched->id);
	headline_free(matched->title);
}

static void candidate_free(void *data)
{
	Candidate *candidate = data;

	if (!candidate->name)
		classic_clear(&candidate->classic);
	headline_free(candidate->name);
	g_array_unref(candidate->articles);
	g_free(candidate->vector);
	record_unref(candidate->event);
	g_free(candidate);
}

static void window_free(void *data)
{
	CandidateWindow *window = data;

	g_ptr_array_unref(window->candidates);
	headline_index_free(window->headlines);
	g_hash_table_unref(window->grouped);
	g_free(window);
}

static void drop_windows(CandidateIndex *index)
{
	g_hash_table_remove_all(index->windows);
	index->window_entries = 0;
}

CandidateIndex candidates_new(const FilerSettings *settings)
{
	return (CandidateIndex){
		*settings,
		event_names_new(settings->store),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
				      (GDestroyNotify)g_ptr_array_unref),
		g_hash_table_new(g_str_hash, g_str_equal),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, window_free),
		0,
	};
}

void candidates_clear(CandidateIndex *index)
{
	g_hash_table_unref(index->windows);
	g_hash_table_unref(index->candidates);
	g_hash_table_unref(index->days);
	event_names_free(index->names);
}

void candidates_trim(CandidateIndex *index)
{
	if (index->settings.has_own_events || index->settings.has_preview ||
	    g_hash_table_size(index->candidates) <= MAX_KEPT_EVENTS)
		return;
	drop_windows(index);
	g_hash_table_remove_all(index->candidates);
	g_hash_table_remove_all(index->days);
}

static GPtrArray *day_at(CandidateIndex *index, Time start)
{
	GPtrArray *day = g_hash_table_lookup(index->days, &start);

	if (!day) {
		day = g_ptr_array_new_with_free_func(candidate_free);
		g_hash_table_insert(index->days, g_memdup2(&start, sizeof(start)), day);
	}
	return day;
}

void candidates_add(CandidateIndex *index, Record *event)
{
	if (!record_is_enabled(event))
		return;

	const char *name = record_text_or_empty(event, "eventName");
	Candidate *candidate = g_new0(Candidate, 1);

	candidate->event = record_ref(event);
	candidate->id = record_text_or_empty(event, "id");
	candidate->time = record_time(event, "eventTime");
	candidate->day = time_period_start(candidate->time, PERIOD_DAY, 0);
	candidate->articles = g_array_new(false, false, sizeof(MatchedArticle));
	g_array_set_clear_func(candidate->articles, matched_clear);
	if (index->settings.rules == RULES_CLASSIC)
		candidate->classic = classic_new(index->settings.analyzer, name);
	else
		candidate->name = headline_new(index->settings.analyzer, name);
	g_ptr_array_add(day_at(index, candidate->day), candidate);
	g_hash_table_insert(index->candidates, (char *)candidate->id, candidate);
}

bool is_filed_by_person(const Record *article)
{
	const char *filer = record_text_or_empty(article, "archiveStatus");

	return g_ascii_strcasecmp(filer, "PERSON") == 0 ||
	       (json_is_set(record_get(article, "relationEvent")) && !*filer);
}

/* Orders titles that people filed first, and then by their hashes, which makes a fair sample. */
static int compare_matched(const void *left, const void *right)
{
	const MatchedArticle *a = left, *b = right;

	return COMPARE(b->is_by_person, a->is_by_person) ?: COMPARE(a->title_hash, b->title_hash) ?: strcmp(a->id, b->id);
}

/* Returns where an article belongs in an event's sample, or -1 if it is left out. */
static int place_in_sample(GArray *sample, const MatchedArticle *next)
{
	int place = 0, alike = 0;

	EACH(MatchedArticle, kept, sample) {
		if (compare_matched(kept, next) > 0)
			break;
		if (kept->title_hash == next->title_hash)
			return -1;
		place++;
		alike += kept->is_by_person == next->is_by_person;
	}
	return alike < (next->is_by_person ? MAX_PERSONS_TITLES : MAX_FITTING_TITLES) ? place : -1;
}

/* Drops the articles after `place` that repeat its title, or for which there is no more room. */
static void trim_sample(GArray *sample, size_t place)
{
	uint64_t hash = g_array_index(sample, MatchedArticle, place).title_hash;
	size_t counts[2] = { 0 };

	for (size_t i = 0; i < sample->len;) {
		const MatchedArticle *kept = &g_array_index(sample, MatchedArticle, i);
		size_t limit = kept->is_by_person ? MAX_PERSONS_TITLES : MAX_FITTING_TITLES;

		if ((i > place && kept->title_hash == hash) || ++counts[kept->is_by_person] > limit)
			g_array_remove_index(sample, i);
		else
			i++;
	}
}

void candidates_note_filing(CandidateIndex *index, const Record *article, const char *event_id)
{
	Candidate *candidate = g_hash_table_lookup(index->candidates, event_id ?: "");

	if (!candidate || !record_is_enabled(article) || article_is_roundup(article))
		return;

	MatchedArticle next = { (char *)record_text_or_empty(article, "id"), NULL,
				MAX_ARTICLE_SCORE,
				is_filed_by_person(article) ||
					event_confirms_title(candidate->event, article),
				article_title_hash(article) };
	int place = place_in_sample(candidate->articles, &next);

	if (place < 0)
		return;

	g_autoptr(Headline) title =
		headline_new(index->settings.analyzer, record_text_or_empty(article, "title"));

	if (!next.is_by_person) {
		/* Without an index, the result is the same whichever days have been loaded. */
		HeadlineSimilarity similarity = headline_compare(NULL, title, candidate->name);

		if (!similarity_fits(similarity))
			return;
		next.max_score = MIN(similarity.score, MAX_ARTICLE_SCORE);
	} else {
		drop_windows(index);
	}
	next.id = g_strdup(next.id);
	next.title = g_steal_pointer(&title);
	trim_sample(g_array_insert_val(candidate->articles, place, next), place);
}

static bool note_stored(Record *article, void *index, G_GNUC_UNUSED GError **error)
{
	g_autofree char *id = article_event_id(article);

	candidates_note_filing(index, article, id);
	return true;
}

static bool load_filed_articles(CandidateIndex *index, const GPtrArray *day, GError **error)
{
	enum { EVENTS_PER_QUERY = 200 };

	for (size_t done = 0; done < day->len; done += EVENTS_PER_QUERY) {
		g_autoptr(Query) query = query_some_of(1);
		Selection selection = { .collection = ARTICLES, .query = query, .order = ORDER_ID };

		for (size_t i = done; i < MIN(done + EVENTS_PER_QUERY, day->len); i++)
			query_add(query, query_equals("relationEvent.eventId",
						      ((Candidate *)day->pdata[i])->id));
		if (!store_each(index->settings.store, &selection, note_stored, index, error))
			return false;
	}
	return true;
}

/*
 * Flags the events that are withdrawn, meaning that all their articles were taken down. An event
 * that is already known to have an article needs no query.
 */
static bool mark_withdrawn(CandidateIndex *index, const GPtrArray *day, GError **error)
{
	for (size_t i = 0; i < day->len; i++) {
		Candidate *candidate = day->pdata[i];

		candidate->is_withdrawn = index->settings.omits_names;
		if (!candidate->is_withdrawn && !candidate->articles->len &&
		    !event_is_withdrawn(index->names, candidate->id, &candidate->is_withdrawn,
					error))
			return false;
	}
	return true;
}

static const GPtrArray *load_day(CandidateIndex *index, Time start, GError **error)
{
	if (index->settings.has_own_events || g_hash_table_contains(index->days, &start))
		return day_at(index, start);

	g_autoptr(GPtrArray) events = events_of_day(index->settings.store, start, error);

	if (!events)
		return NULL;
	for (size_t i = 0; i < events->len; i++)
		candidates_add(index, events->pdata[i]);

	const GPtrArray *day = day_at(index, start);

	if (index->settings.rules == RULES_CLASSIC)
		return day;
	if (!load_filed_articles(index, day, error) || !mark_withdrawn(index, day, error))
		return NULL;
	return day;
}

static void add_to_window(CandidateWindow *window, Candidate *candidate)
{
	g_ptr_array_add(window->candidates, candidate);
	if (!candidate->name)
		return;
	headline_index_add(window->headlines, candidate->name, candidate, true);
	EACH(MatchedArticle, matched, candidate->articles)
		if (matched->is_by_person)
			headline_index_add(window->headlines, matched->title, candidate, false);

	g_autoptr(GArray) hashes = event_title_hashes(candidate->event);

	EACH(uint64_t, hash, hashes)
		g_hash_table_insert(window->grouped, g_memdup2(hash, sizeof(*hash)), candidate);
}

const CandidateWindow *candidates_around(CandidateIndex *index, Time time, GError **error)
{
	/* The article's own day comes last, so its events win where a title was grouped twice. */
	static const int offsets[] = { -1, 1, 0 };
	Time start = time_period_start(time, PERIOD_DAY, 0);
	CandidateWindow *window = g_hash_table_lookup(index->windows, &start);
	const GPtrArray *days[G_N_ELEMENTS(offsets)];

	if (window)
		return window;
	for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++)
		if (!(days[i] = load_day(index, time_period_start(time, PERIOD_DAY, offsets[i]),
					 error)))
			return NULL;
	if (index->window_entries > MAX_KEPT_EVENTS)
		drop_windows(index);
	window = g_new(CandidateWindow, 1);
	*window = (CandidateWindow){ start, g_ptr_array_new(), headline_index_new(),
				     g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
							   NULL) };
	for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++)
		for (size_t j = 0; j < days[i]->len; j++)
			add_to_window(window, days[i]->pdata[j]);
	index->window_entries += 1 + window->candidates->len;
	g_hash_table_insert(index->windows, &window->day, window);
	return window;
}

CandidateScore candidate_score_new(const CandidateWindow *window, const Candidate *candidate,
				   const Record *article)
{
	bool is_refused =
		article_was_unlinked(article) && (record_is_true(candidate->event, AUTOMATIC) ||
						  article_refuses(article, candidate->id));

	return (CandidateScore){ candidate, COMPARE(candidate->day, window->day),
				 ABS(candidate->time - record_time(article, "publishTime")),
				 .refused = is_refused };
}

/*
 * An event on the article's own day is preferred to one that is nearer in time, because an event
 * with only a date has the time 00:00.
 */
int candidates_by_time(const CandidateScore *a, const CandidateScore *b)
{
	if (!a->day != !b->day)
		return a->day ? 1 : -1;
	return COMPARE(a->time_gap, b->time_gap) ?: strcmp(a->candidate->id, b->candidate->id);
}
