/* Renames, retimes, merges and deletes events. store/event_merges.h says how articles follow. */
#include "gaoku/events/events.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/journal.h"

static bool fail_missing(const char *id, GError **error)
{
	error_set(error, EX_NOINPUT, "could not find \"%s\" in the events", id);
	return fail_hint(error, "an event goes by its id, which events list NAME shows");
}

Record *event_find(Store *store, const char *id, GError **error)
{
	g_autoptr(EventNames) names = event_names_new(store);
	const Record *event;

	if (!event_names_resolve(names, id, &event, error))
		return NULL;
	if (!event)
		fail_missing(id, error);
	return event ? record_copy(event) : NULL;
}

static bool check_not_removed(const Record *event, GError **error)
{
	const char *id = record_text(event, "id");

	if (event_successor(event))
		return fail(error, EX_DATAERR, "the event \"%s\" was merged into \"%s\"", id,
			    event_successor(event));
	if (event_is_dissolved(event))
		return fail(error, EX_DATAERR, "the event \"%s\" was deleted", id);
	return true;
}

bool event_check_enabled(const Record *event, GError **error)
{
	if (!check_not_removed(event, error))
		return false;
	if (record_is_enabled(event))
		return true;
	error_set(error, EX_DATAERR, "the event \"%s\" has the status %s", record_text(event, "id"),
		  record_text_or_empty(event, "status"));
	return fail_hint(error, "store enable -c events brings it back");
}

typedef struct {
	const char *id;
	bool (*change)(Record *event, const char *argument, GError **error);
	const char *argument;
	const GPtrArray *confirmed; /* The articles whose titles the edit confirms, or NULL. */
} Edit;

static bool apply(Record **event, G_GNUC_UNUSED size_t index, void *data, GError **error)
{
	const Edit *edit = data;

	if (!*event)
		return fail_missing(edit->id, error);
	if (edit->confirmed)
		event_confirm_titles(*event, edit->confirmed);
	return !edit->change || edit->change(*event, edit->argument, error);
}

static bool edit_event(Store *store, Edit edit, GError **error)
{
	return store_edit_one(store, EVENTS, edit.id, apply, &edit, error);
}

/* Edits an event, and confirms the titles of its articles in the same write. */
static bool edit_and_confirm(Store *store, Edit edit, GError **error)
{
	g_autoptr(GPtrArray) articles = event_filed_articles(store, edit.id, error);

	edit.confirmed = articles;
	return articles && edit_event(store, edit, error);
}

static bool set_name(Record *event, const char *name, GError **error)
{
	const char *old = record_text_or_empty(event, "eventName");

	if (!check_not_removed(event, error))
		return false;
	if (strcmp(old, name) == 0)
		return true;

	GString *former = g_string_new("[");

	for (JsonIter it = json_iter(record_get(event, FORMER_NAMES)); json_next(&it);)
		if (!json_is_text(it.value, name))
			g_string_append_len(json_next_item(former), it.value.bytes, it.value.size);
	json_append_string(json_next_item(former), old);
	record_take_bytes(event, FORMER_NAMES, g_string_append_c(former, ']'));
	record_set_text(event, "eventName", name);
	record_set_text(event, NAMED_BY, "PERSON");
	return true;
}

static bool check_name_free(Store *store, const Record *renamed, GError **error)
{
	g_autoptr(GPtrArray) day = events_of_day(store, record_time(renamed, "eventTime"), error);

	for (size_t i = 0; day && i < day->len; i++) {
		Record *other = day->pdata[i];

		record_remove(other, FORMER_NAMES);
		record_remove(other, PURGED_NAMES);
		if (record_is(other, "status", "DELETE") || !event_is_same(renamed, other) ||
		    record_is(other, "id", record_text(renamed, "id")))
			continue;
		error_set(error, EX_DATAERR, "the event \"%s\" of that day is already named \"%s\"",
			  record_text(other, "id"), record_text(renamed, "eventName"));
		return fail_hint(error, "events merge makes one event of the two");
	}
	return day;
}

Record *event_rename(Store *store, const char *id, const char *name, GError **error)
{
	g_autoptr(Record) renamed = event_find(store, id, error);

	if (!renamed)
		return NULL;
	record_set_text(renamed, "eventName", name);
	if (!event_clean(renamed, DATE_ORDER_UNKNOWN, error) ||
	    !check_name_free(store, renamed, error))
		return NULL;

	Edit edit = { id, set_name, .argument = record_text(renamed, "eventName") };
	bool was_edited = record_is_true(renamed, AUTOMATIC) ? edit_and_confirm(store, edit, error)
							     : edit_event(store, edit, error);

	return was_edited ? event_find(store, id, error) : NULL;
}

static void set_state(Record *event, Status status, const char *successor, bool dissolved)
{
	article_set_status(event, status);
	record_set_text(event, MERGED_INTO, successor);
	record_set(event, DISSOLVED, dissolved ? JSON("true") : (Json){ 0 });
}

static bool set_time(Record *event, const char *time, GError **error)
{
	record_set_text(event, "eventTime", time);
	return check_not_removed(event, error);
}

/*
 * Leaves a copy of an event on the day that it is about to leave, as if that were merged into it.
 * The copy keeps a file of events, or a further report, from creating the event there again.
 */
static bool mark_former_day(Store *store, const Record *event, GError **error)
{
	const char *id = record_text(event, "id");
	g_autoptr(GPtrArray) articles = event_filed_articles(store, id, error);
	g_autoptr(Record) marker = record_copy(event);
	TimeText day = time_format_period(record_time(event, "eventTime"), PERIOD_DAY);
	size_t created = 0;

	if (!articles)
		return false;
	event_confirm_titles(marker, articles);
	record_take_text(marker, "id", g_strconcat(id, FORMER_DAY_MARK, day.text, NULL));
	set_state(marker, STATUS_DELETE, id, false);
	return journal_is_dry_run(store) ||
	       store_create_one(store, EVENTS, marker, &created, error);
}

Record *event_retime(Store *store, const char *id, Time time, GError **error)
{
	g_autoptr(Record) event = NULL;

	if (!store_get_one(store, EVENTS, id, &event, error))
		return NULL;
	if (!(event ? check_not_removed(event, error) : fail_missing(id, error)))
		return NULL;

	g_autoptr(Record) moved = record_copy(event);
	Time old = record_time(event, "eventTime");
	bool leaves_day = old != TIME_NONE && time_period_start(old, PERIOD_DAY, 0) !=
						      time_period_start(time, PERIOD_DAY, 0);

	record_set_time(moved, "eventTime", time);
	if (!check_name_free(store, moved, error) ||
	    (leaves_day && !mark_former_day(store, event, error)) ||
	    !edit_event(store, (Edit){ id, set_time, .argument = record_text(moved, "eventTime") },
			error))
		return NULL;
	return event_find(store, id, error);
}

/*
 * Updates the articles of a merged or deleted event. `with_refusals` also covers articles that list
 * the event in refusedEvents. That field has no index, so every article is then read once.
 */
static bool update_articles(Store *store, const char *id, bool with_refusals, GError **error)
{
	g_autoptr(EventNames) names = event_names_new(store);
	g_autoptr(Query) query = event_names_query(names, id, error);

	if (!query)
		return false;
	const GPtrArray *merged = event_names_merged(names, id, error);

	if (!merged)
		return false;
	for (size_t i = 0; with_refusals && i < merged->len; i++)
		query_add(query, query_equals("refusedEvents", merged->pdata[i]));
	return filings_follow_merges(store, query, error);
}

/*
 * Counts the articles that a merge or deletion of an event would move, for a dry run. Nothing is
 * changed.
 */
static bool count_dry_run(Store *store, const char *id, GError **error)
{
	if (!journal_is_dry_run(store))
		return true;

	g_autoptr(Query) filed = query_equals("relationEvent.eventId", id);
	size_t count;

	if (!store_count(store, ARTICLES, filed, &count, error))
		return false;
	journal_counts(store)->articles += count;
	return true;
}

static bool dissolve(Record *event, G_GNUC_UNUSED const char *argument, GError **error)
{
	if (!event_is_dissolved(event) && !check_not_removed(event, error))
		return false;
	set_state(event, STATUS_DELETE, NULL, true);
	return true;
}

bool event_delete(Store *store, const char *id, GError **error)
{
	return edit_and_confirm(store, (Edit){ id, .change = dissolve }, error) &&
	       count_dry_run(store, id, error) && update_articles(store, id, false, error);
}

static bool revive(Record *event, const char *successor, G_GNUC_UNUSED GError **error)
{
	if (g_strcmp0(event_successor(event), successor) == 0)
		set_state(event, STATUS_ENABLE, NULL, false);
	return true;
}

/*
 * Follows merges from an event id, and returns the event that remains. Two opposite merges that
 * raced leave a cycle with no enabled event; the event at the end of that cycle is enabled again.
 */
static Record *find_survivor(Store *store, const char *id, GError **error)
{
	g_autoptr(Record) last = event_find(store, id, error);

	if (!event_successor(last))
		return g_steal_pointer(&last);

	Edit edit = { record_text(last, "id"), revive, .argument = event_successor(last) };

	return edit_event(store, edit, error) ? event_find(store, id, error) : NULL;
}

static bool set_successor(Record *event, const char *successor, GError **error)
{
	if (g_strcmp0(event_successor(event), successor) != 0 && !check_not_removed(event, error))
		return false;
	set_state(event, STATUS_DELETE, successor, false);
	return true;
}

/*
 * Checks that an event can be merged into the target event, and adds it to `pending` unless that
 * merge has already happened.
 */
static bool plan_merge(Store *store, const char *id, const Record *target, GPtrArray *pending,
		       GError **error)
{
	g_autoptr(Record) last = event_find(store, id, error);
	g_autoptr(Record) event = NULL;

	if (!last || !store_get_one(store, EVENTS, id, &event, error))
		return false;
	if (record_is(target, "id", id))
		return fail(error, EX_DATAERR, "could not merge \"%s\" into itself", id);
	if (record_is(last, "id", record_text(target, "id")))
		return true;
	g_ptr_array_add(pending, (char *)id);
	return check_not_removed(event, error);
}

/* The titles of an automatic event go to the target, so that further such reports go there too. */
static bool merge_one(Store *store, const char *id, const char *target_id, GError **error)
{
	g_autoptr(Record) event = event_find(store, id, error);

	if (!event)
		return false;
	if (record_is_true(event, AUTOMATIC)) {
		g_autoptr(GPtrArray) articles = event_filed_articles(store, id, error);

		if (!articles ||
		    !edit_event(store, (Edit){ target_id, .confirmed = articles }, error))
			return false;
	}
	return edit_event(store, (Edit){ id, set_successor, .argument = target_id }, error) &&
	       count_dry_run(store, id, error);
}

Record *events_merge(Store *store, char *const *ids, const char *into, GError **error)
{
	g_autoptr(Record) target = find_survivor(store, into, error);
	g_autoptr(GPtrArray) pending = g_ptr_array_new();

	if (!target || !event_check_enabled(target, error))
		return NULL;
	for (; *ids; ids++) {
		if (plan_merge(store, *ids, target, pending, error))
			continue;
		if (!record_is(target, "id", into))
			error_hint(error, "\"%s\" was merged into \"%s\"", into,
				   record_text(target, "id"));
		return NULL;
	}
	for (size_t i = 0; i < pending->len; i++)
		if (!merge_one(store, pending->pdata[i], record_text(target, "id"), error))
			return NULL;

	g_autoptr(Record) survivor = find_survivor(store, into, error);

	if (!survivor || !update_articles(store, record_text(survivor, "id"), true, error))
		return NULL;
	return g_steal_pointer(&survivor);
}
