#include "classic.h"
#include "gaoku/articles.h"
#include "gaoku/events.h"
#include "gaoku/filing.h"

const char *const rules_names[] = { "classic", NULL };

typedef struct {
	Classic name;
	Record *event;
	const char *id;
	Time time;
} Candidate;

struct Filer {
	const Analyzer *analyzer;
	Store *store;
	GHashTable *days; /* from a day's start to its array of Candidate */
};

typedef struct {
	const Candidate *candidate; /* NULL while none fits */
	ClassicFit likeness;
	bool other_day;
	Time apart;
} Fit;

static void candidate_clear(void *data)
{
	Candidate *candidate = data;

	classic_clear(&candidate->name);
	record_unref(candidate->event);
}

Filer *filer_new(const Analyzer *analyzer, Store *store)
{
	GHashTable *days = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free,
						 (GDestroyNotify)g_array_unref);

	return g_memdup2(&(Filer){ analyzer, store, days }, sizeof(Filer));
}

void filer_free(Filer *filer)
{
	g_hash_table_unref(filer->days);
	g_free(filer);
}

static GArray *day_at(Filer *filer, Time start)
{
	GArray *day = g_hash_table_lookup(filer->days, &start);

	if (!day) {
		day = g_array_new(false, false, sizeof(Candidate));
		g_array_set_clear_func(day, candidate_clear);
		g_hash_table_insert(filer->days, g_memdup2(&start, sizeof(start)), day);
	}
	return day;
}

void filer_add(Filer *filer, Record *event)
{
	if (!record_is_enabled(event))
		return;

	Candidate candidate = {
		classic_new(filer->analyzer, record_text_or_empty(event, "eventName")),
		record_ref(event),
		record_text_or_empty(event, "id"),
		record_time(event, "eventTime"),
	};

	g_array_append_val(day_at(filer, time_period_start(candidate.time, PERIOD_DAY, 0)),
			   candidate);
}

static const GArray *candidates_of_day(Filer *filer, Time start, GError **error)
{
	if (filer->store && !g_hash_table_contains(filer->days, &start)) {
		g_autoptr(GPtrArray) events = events_of_day(filer->store, start, error);

		if (!events)
			return NULL;
		for (size_t i = 0; i < events->len; i++)
			filer_add(filer, events->pdata[i]);
	}
	return day_at(filer, start);
}

/* The day counts before the hour: an event with only a date is at the midnight that begins it. */
static bool is_better(const Fit *a, const Fit *b)
{
	if (a->likeness.rule != b->likeness.rule)
		return a->likeness.rule < b->likeness.rule;
	if (a->likeness.gap != b->likeness.gap)
		return a->likeness.gap < b->likeness.gap;
	if (a->other_day != b->other_day)
		return b->other_day;
	if (a->apart != b->apart)
		return a->apart < b->apart;
	return strcmp(a->candidate->id, b->candidate->id) < 0;
}

static bool find_best(Filer *filer, const Record *article, const char *text, Fit *best,
		      GError **error)
{
	g_auto(Classic) title = classic_new(filer->analyzer, text);
	Time time = record_time(article, "publishTime");

	for (int offset = -1; offset <= 1; offset++) {
		const GArray *day = candidates_of_day(
			filer, time_period_start(time, PERIOD_DAY, offset), error);

		if (!day)
			return false;
		for (size_t i = 0; i < day->len; i++) {
			const Candidate *candidate = &g_array_index(day, Candidate, i);
			ClassicFit likeness = classic_compare(&title, &candidate->name);

			if (likeness.rule == CLASSIC_NOT || article_refuses(article, candidate->id))
				continue;

			Fit fit = { candidate, likeness, offset != 0, ABS(candidate->time - time) };

			if (!best->candidate || is_better(&fit, best))
				*best = fit;
		}
	}
	return true;
}

static void file(Record *article, const Fit *fit, const char *field)
{
	g_autoptr(Record) reason = record_new();
	GString *json = g_string_new(NULL);

	record_set_text(reason, "rule", classic_rule_names[fit->likeness.rule]);
	record_set_text(reason, "field", field);
	record_append(json, reason);
	article_file(article, fit->candidate->event, "AI");
	record_take_bytes(article, "archiveReason", json);
}

/* As in the store, a link that no program claims is a person's. */
static bool is_filed_by_person(const Record *article)
{
	const char *filer = record_text_or_empty(article, "archiveStatus");

	return g_ascii_strcasecmp(filer, "PERSON") == 0 ||
	       (json_is_set(record_get(article, "relationEvent")) && !*filer);
}

bool filer_file(Record *article, void *filer, GError **error)
{
	static const char *const fields[] = { "title", "repairTitle" };

	if (!record_is_enabled(article) || is_filed_by_person(article) ||
	    record_time(article, "publishTime") == TIME_NONE)
		return true;
	for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
		const char *text = record_text(article, fields[i]);
		Fit best = { 0 };

		if (text && !find_best(filer, article, text, &best, error))
			return false;
		if (best.candidate) {
			file(article, &best, fields[i]);
			break;
		}
	}
	return true;
}
