/* Loads the candidate events of each day, with the articles already filed under them. */
#include "candidate_events.h"
#include "gaoku/core/compare.h"
#include "gaoku/events/events.h"

static const double MAX_ARTICLE_SCORE = 0.9;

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

CandidateIndex candidates_new(const FilerSettings *settings)
{
	return (CandidateIndex){
		*settings,
		event_names_new(settings->store),
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
				      (GDestroyNotify)g_ptr_array_unref),
		g_hash_table_new(g_str_hash, g_str_equal),
	};
}

void candidates_clear(CandidateIndex *index)
{
	g_hash_table_unref(index->candidates);
	g_hash_table_unref(index->days);
	event_names_free(index->names);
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
	candidate->articles = g_array_new(false, false, sizeof(MatchedArticle));
	g_array_set_clear_func(candidate->articles, matched_clear);
	if (index->settings.rules == RULES_CLASSIC)
		candidate->classic = classic_new(index->settings.analyzer, name);
	else
		candidate->name = headline_new(index->settings.analyzer, name);
	g_ptr_array_add(day_at(index, time_period_start(candidate->time, PERIOD_DAY, 0)),
			candidate);
	g_hash_table_insert(index->candidates, (char *)candidate->id, candidate);
}

bool is_filed_by_person(const Record *article)
{
	const char *filer = record_text_or_empty(article, "archiveStatus");

	return g_ascii_strcasecmp(filer, "PERSON") == 0 ||
	       (json_is_set(record_get(article, "relationEvent")) && !*filer);
}

/*
 * Adds an article to those whose titles represent an event in matching. Of two with the same title,
 * the one with the higher max_score is kept, or else the one with the lower id.
 */
static void keep_best(GArray *articles, MatchedArticle next)
{
	EACH(MatchedArticle, old, articles) {
		if (strcmp(old->title->text, next.title->text) != 0)
			continue;
		if (next.max_score > old->max_score ||
		    (next.max_score == old->max_score && strcmp(next.id, old->id) < 0)) {
			matched_clear(old);
			*old = next;
		} else {
			matched_clear(&next);
		}
		return;
	}
	g_array_append_val(articles, next);
}

void candidates_note_filing(CandidateIndex *index, const Record *article, const char *event_id)
{
	Candidate *candidate = g_hash_table_lookup(index->candidates, event_id ?: "");

	if (!candidate || !record_is_enabled(article) || article_is_roundup(article))
		return;

	g_autoptr(Headline) title =
		headline_new(index->settings.analyzer, record_text_or_empty(article, "title"));
	HeadlineSimilarity similarity = headline_compare(title, candidate->name);
	bool by_person = is_filed_by_person(article);

	if (by_person || similarity_fits(similarity))
		keep_best(candidate->articles,
			  (MatchedArticle){ g_strdup(record_text_or_empty(article, "id")),
					    g_steal_pointer(&title),
					    by_person ? MAX_ARTICLE_SCORE
						      : MIN(similarity.score, MAX_ARTICLE_SCORE) });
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

bool candidates_list(CandidateIndex *index, const Record *article, GArray *scores, GError **error)
{
	Time time = record_time(article, "publishTime");
	bool refuses = json_is_set(record_get(article, "refusedEvents"));

	g_array_set_size(scores, 0);
	for (int offset = -1; offset <= 1; offset++) {
		const GPtrArray *day =
			load_day(index, time_period_start(time, PERIOD_DAY, offset), error);

		if (!day)
			return false;
		for (size_t i = 0; i < day->len; i++) {
			const Candidate *candidate = day->pdata[i];
			CandidateScore scored = {
				candidate, offset, ABS(candidate->time - time),
				.refused = refuses && article_refuses(article, candidate->id)
			};

			g_array_append_val(scores, scored);
		}
	}
	return true;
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
