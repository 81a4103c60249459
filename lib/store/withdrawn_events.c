/* This file decides whether an event's name is the headline of an article that was taken down. */
#include "gaoku/store/withdrawn_events.h"
#include "gaoku/nlp/title_names.h"
#include "gaoku/store/event_merges.h"

bool event_is_named_by_person(const Record *event)
{
	if (record_text(event, NAMED_BY))
		return record_is(event, NAMED_BY, "PERSON");
	return json_is_set(record_get(event, FORMER_NAMES));
}

static bool is_midnight(Time time)
{
	return time != TIME_NONE && time == time_period_start(time, PERIOD_DAY, 0);
}

bool event_is_named_after(const Record *event, const Record *article)
{
	/*
	 * Guess whether a person set the event's time. An automatically suggested event has an
	 * article's exact time, whereas a person often gives only the date.
	 */
	bool is_dated_by_person = !record_is(event, NAMED_BY, "AI") &&
				  is_midnight(record_time(event, "eventTime")) &&
				  !is_midnight(record_time(article, "publishTime"));

	if (is_dated_by_person || event_is_named_by_person(event))
		return false;

	const char *name = record_text_or_empty(event, "eventName");
	g_autofree char *filed_title =
		json_text(json_member(record_get(article, "archiveReason"), "title"));

	return title_gives_name(record_text(article, "title"), name) ||
	       title_gives_name(filed_title, name);
}

/* Returns a new query for the articles of the event's day, and of the days before and after. */
static Query *event_days_query(const Record *event)
{
	Time time = record_time(event, "eventTime");

	if (time == TIME_NONE)
		return query_some_of(1);
	return query_time(time_period_start(time, PERIOD_DAY, -1),
			  time_period_start(time, PERIOD_DAY, 2));
}

static bool gave_name(const Record *article, G_GNUC_UNUSED const char *value, void *event)
{
	g_autofree char *filed_under = article_event_id(article);
	bool is_filed_elsewhere = filed_under && !record_is(event, "id", filed_under);

	if (is_filed_elsewhere && !record_is(event, NAMED_BY, "AI"))
		return false;
	return event_is_named_after(event, article);
}

/*
 * Finds whether an event's name comes from the headline of an enabled article, or, if `enabled` is
 * false, of a taken-down article.
 */
static bool find_naming_article(Store *store, const Record *event, bool enabled, bool *found,
				GError **error)
{
	Query *status = query_equals("status", status_names[STATUS_ENABLE]);
	g_autoptr(Query) query = query_add(query_all_of(), enabled ? status : query_not(status));

	query_add(query, event_days_query(event));
	query_add(query, query_test(gave_name, "", (void *)event));

	g_autoptr(GPtrArray) articles =
		store_select(store, &(Selection){ ARTICLES, query, .limit = 1 }, error);

	*found = articles && articles->len;
	return articles;
}

bool empty_event_is_withdrawn(Store *store, EventNames *names, const Record *event, bool *withdrawn,
			      GError **error)
{
	*withdrawn = false;
	if (event_is_named_by_person(event))
		return true;
	/* Its name is a headline that has since been taken down, corrected or filed elsewhere. */
	if (record_is_true(event, AUTOMATIC)) {
		*withdrawn = true;
		return true;
	}

	bool named_after_takedown, named_after_enabled;
	size_t taken_down;

	if (!event_names_count(names, record_text_or_empty(event, "id"), false, &taken_down, error))
		return false;
	if (taken_down && record_is(event, NAMED_BY, "AI")) {
		*withdrawn = true;
		return true;
	}
	if (!find_naming_article(store, event, false, &named_after_takedown, error))
		return false;
	if (taken_down || !named_after_takedown) {
		*withdrawn = named_after_takedown;
		return true;
	}
	/*
	 * The event has no articles yet, and its name matches a taken-down headline. It stays
	 * visible if an enabled article has the same headline.
	 */
	if (!find_naming_article(store, event, true, &named_after_enabled, error))
		return false;
	*withdrawn = !named_after_enabled;
	return true;
}
