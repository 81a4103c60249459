/* The link from an article to its event. */
#include "gaoku/articles.h"

enum { MOST_CACHED = 20000 };

char *article_event_id(const Record *article)
{
	Json id = json_member(record_get(article, "relationEvent"), "eventId");

	return json_type(id) == JSON_NUMBER || (json_type(id) == JSON_STRING && id.size > 2)
		       ? json_text(id)
		       : NULL;
}

bool article_refuses(const Record *article, const char *event_id)
{
	for (JsonIter it = json_iter(record_get(article, "refusedEvents")); json_next(&it);)
		if (json_is_text(it.value, event_id))
			return true;
	return false;
}

static void set_refusal(Record *article, const char *event_id, bool refused)
{
	GString *list = g_string_new("[");

	for (JsonIter it = json_iter(record_get(article, "refusedEvents")); json_next(&it);)
		if (!json_is_text(it.value, event_id))
			g_string_append_c(g_string_append_len(list, it.value.bytes, it.value.size),
					  ',');
	if (refused)
		json_quote(list, event_id, strlen(event_id));
	else if (list->len > 1)
		g_string_truncate(list, list->len - 1);
	record_take_bytes(article, "refusedEvents", g_string_append_c(list, ']'));
	if (record_is(article, "refusedEvents", "[]"))
		record_remove(article, "refusedEvents");
}

/* Without an event, only the id is set. */
static void set_link(Record *article, const char *id, const Record *event)
{
	g_autoptr(Record) link = record_new();
	GString *json = g_string_new(NULL);

	record_set_text(link, "eventId", id);
	record_copy_field(link, event, "eventName");
	record_copy_field(link, event, "eventTime");
	record_append(json, link);
	record_take_bytes(article, "relationEvent", json);
}

void article_file(Record *article, const Record *event, const char *by)
{
	const char *id = record_text_or_empty(event, "id");

	record_set_text(article, "archiveStatus", by);
	set_link(article, id, event);
	record_remove(article, "archiveReason");
	if (article_refuses(article, id))
		set_refusal(article, id, false);
}

void article_unfile(Record *article)
{
	g_autofree char *id = article_event_id(article);

	if (id)
		set_refusal(article, id, true);
	record_set_text(article, "archiveStatus", "NONE");
	record_remove(article, "relationEvent");
	record_remove(article, "archiveReason");
}

struct EventNames {
	Store *store;
	GHashTable *events; /* by id; NULL for one that the store lacks */
};

EventNames *event_names_new(Store *store)
{
	EventNames *names = g_new(EventNames, 1);

	names->store = store;
	names->events = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					      (GDestroyNotify)record_unref);
	return names;
}

void event_names_free(EventNames *names)
{
	g_hash_table_unref(names->events);
	g_free(names);
}

bool event_names_find(EventNames *names, const char *id, const Record **event, GError **error)
{
	Record *found;

	if (!g_hash_table_lookup_extended(names->events, id, NULL, (void **)&found)) {
		if (!store_get_one(names->store, EVENTS, id, &found, error))
			return false;
		if (g_hash_table_size(names->events) >= MOST_CACHED)
			g_hash_table_remove_all(names->events);
		g_hash_table_insert(names->events, g_strdup(id), found);
	}
	*event = found;
	return true;
}

/* A link to an event that the store lacks is left as it is: nothing else has its name. */
static bool relink(EventNames *names, Record *article, bool whole, GError **error)
{
	g_autofree char *id = article_event_id(article);
	const Record *event = NULL;

	if (id && !event_names_find(names, id, &event, error))
		return false;
	if (event)
		set_link(article, id, whole ? event : NULL);
	return true;
}

bool event_names_fill(EventNames *names, Record *article, GError **error)
{
	return relink(names, article, true, error);
}

bool event_names_strip(EventNames *names, Record *article, GError **error)
{
	return relink(names, article, false, error);
}
