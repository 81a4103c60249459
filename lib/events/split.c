/*
 * Moves some articles of an event to a new one. The journal does not record new records, so the new
 * event is stored as deleted and then enabled. Undoing the change therefore deletes it again.
 */
#include "gaoku/events/events.h"
#include "gaoku/nlp/title_names.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/journal.h"

/* Moves the articles with the given ids from `staying` to a new array, oldest first. */
static GPtrArray *take_articles(GPtrArray *staying, const EventSplit *split, GError **error)
{
	g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) leaving = record_array_new();

	for (size_t i = 0; i < split->article_ids->len; i++)
		g_hash_table_add(wanted, split->article_ids->pdata[i]);
	for (size_t i = 0; i < staying->len;)
		if (g_hash_table_remove(wanted, record_text(staying->pdata[i], "id")))
			g_ptr_array_add(leaving, g_ptr_array_steal_index(staying, i));
		else
			i++;
	for (size_t i = 0; i < split->article_ids->len; i++) {
		const char *id = split->article_ids->pdata[i];

		if (g_hash_table_contains(wanted, id))
			return fail_null(error, EX_NOINPUT,
					 "could not find \"%s\" among the articles of \"%s\"", id,
					 split->event_id);
	}
	if (!leaving->len)
		return fail_null(error, EX_USAGE, "give the articles that go to the new event");
	if (staying->len)
		return g_steal_pointer(&leaving);
	error_set(error, EX_DATAERR, "no article would be left under \"%s\"", split->event_id);
	fail_hint(error, "events rename and events retime change the event itself");
	return NULL;
}

static Record *draft_event(const EventSplit *split, const Record *old, const GPtrArray *leaving,
			   GError **error)
{
	g_autoptr(Record) event = record_new();
	Time time = split->time;
	char *name = g_strdup(split->name);
	bool is_labelled;

	for (size_t i = 0; i < leaving->len; i++) {
		const Record *article = leaving->pdata[i];

		if (time == TIME_NONE)
			time = record_time(article, "publishTime");
		if (!name && record_is_enabled(article))
			name = name_from_title(record_text_or_empty(article, "title"),
					       &is_labelled);
	}
	if (!name)
		return fail_null(error, EX_USAGE,
				 "no headline gives the new event a name; add --name");
	record_take_text(event, "eventName", name);
	record_set_time(event, "eventTime",
			time == TIME_NONE ? record_time(old, "eventTime") : time);
	record_set_text(event, NAMED_BY, split->name ? "PERSON" : "AI");
	record_set_text(event, "status", status_names[STATUS_DELETE]);
	/* With this field, the event does not attract the articles that the old one has confirmed.
	 */
	record_set_text(event, TITLE_HASHES, "");
	return event_clean(event, DATE_ORDER_UNKNOWN, error) ? g_steal_pointer(&event) : NULL;
}

static bool enable(Record **event, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data,
		   G_GNUC_UNUSED GError **error)
{
	if (*event)
		article_set_status(*event, STATUS_ENABLE);
	return true;
}

static Record *add_event(Store *store, Record *draft, GError **error)
{
	g_autoptr(GPtrArray) added =
		events_add(store, &(GPtrArray){ (void **)&draft, 1 }, ADD_ANEW, NULL, error);
	Record *event = added ? added->pdata[0] : NULL;

	if (!event)
		return NULL;
	if (!record_is(event, "status", "DELETE") || event_successor(event)) {
		error_set(error, EX_DATAERR, "the event \"%s\" of that day is already named \"%s\"",
			  record_text(event, "id"), record_text(draft, "eventName"));
		fail_hint(error,
			  "give another --name, or move the articles there with events link");
		return NULL;
	}
	journal_counts(store)->events += journal_is_dry_run(store);
	return store_edit_one(store, EVENTS, record_text(event, "id"), enable, NULL, error)
		       ? record_ref(event)
		       : NULL;
}

static bool confirm(Record **event, G_GNUC_UNUSED size_t index, void *staying,
		    G_GNUC_UNUSED GError **error)
{
	if (!*event)
		return true;
	record_remove(*event, TITLE_HASHES);
	event_confirm_titles(*event, staying);
	return true;
}

static bool move(Record **article, G_GNUC_UNUSED size_t index, void *event,
		 G_GNUC_UNUSED GError **error)
{
	if (*article)
		article_file(*article, event, "PERSON");
	return true;
}

Record *event_split(Store *store, const EventSplit *split, GError **error)
{
	g_autoptr(Record) old = event_find(store, split->event_id, error);

	if (!old || !event_check_enabled(old, error))
		return NULL;

	const char *old_id = record_text(old, "id");
	g_autoptr(GPtrArray) staying = event_filed_articles(store, old_id, error);
	g_autoptr(GPtrArray) leaving = staying ? take_articles(staying, split, error) : NULL;
	g_autoptr(Record) draft = leaving ? draft_event(split, old, leaving, error) : NULL;
	g_autoptr(Record) event = draft ? add_event(store, draft, error) : NULL;

	if (!event)
		return NULL;

	g_autofree const char **ids = record_ids(leaving);
	g_autoptr(Record) bare = record_new();

	record_copy_field(bare, event, "id");
	if (!store_edit_one(store, EVENTS, old_id, confirm, staying, error) ||
	    !store_edit(store, &(Edits){ ARTICLES, ids, leaving->len, move, .data = bare }, error))
		return NULL;
	return journal_is_dry_run(store) ? g_steal_pointer(&event)
					 : event_find(store, record_text(event, "id"), error);
}
