/* Renames the events that were named after a purged headline, in the store and in the graph. */
#include "gaoku/events/events.h"
#include "gaoku/nlp/title_names.h"
#include "purge_private.h"

static FoundFlags find_in_name(const Purge *purge, const char *name)
{
	return purged_text_find(purge->text, name, strlen(name));
}

/*
 * Returns whether an event's name comes from purged text. A name that a person chose counts only if
 * it quotes a whole headline.
 */
static bool has_purged_name(const Purge *purge, const Record *event)
{
	FoundFlags found = find_in_name(purge, record_text_or_empty(event, "eventName"));

	if (event_is_named_by_person(event))
		return found & FOUND_UNSHARED_HEADLINE;
	return (found & FOUND_HEADLINE) ||
	       ((found & FOUND_UNSHARED) && record_is(event, NAMED_BY, "AI"));
}

static void append_to_list(Record *event, const char *field, const char *text)
{
	GString *list = g_string_new("[");

	for (JsonIter it = json_iter(record_get(event, field)); json_next(&it);)
		g_string_append_c(g_string_append_len(list, it.value.bytes, it.value.size), ',');
	json_append_string(list, text);
	record_take_bytes(event, field, g_string_append_c(list, ']'));
}

static void note_purged_name(Record *event, const char *name)
{
	g_autofree char *key = event_name_key(event, name);

	append_to_list(event, PURGED_NAMES, key);
}

static void clear_former_names(const Purge *purge, Record *event)
{
	g_autoptr(Record) old = record_copy(event);

	if (!(purged_text_find_in_json(purge->text, record_get(old, FORMER_NAMES)) &
	      FOUND_HEADLINE))
		return;
	/*
	 * For an event that version 0.1.0 stored, its list of former names is the only sign that a
	 * person renamed it. Record that fact explicitly before the former names are removed.
	 */
	if (event_is_named_by_person(old))
		record_set_text(event, NAMED_BY, "PERSON");
	record_remove(event, FORMER_NAMES);
	for (JsonIter it = json_iter(record_get(old, FORMER_NAMES)); json_next(&it);) {
		g_autofree char *name = json_text(it.value) ?: g_strdup("");

		if (find_in_name(purge, name) & FOUND_HEADLINE)
			note_purged_name(event, name);
		else
			append_to_list(event, FORMER_NAMES, name);
	}
}

/*
 * Returns the articles of any status that stay filed under an event after the purge, oldest first.
 */
static GPtrArray *remaining_articles(const Purge *purge, const Record *event, GError **error)
{
	GPtrArray *articles = event_filed_articles(purge->store, record_text(event, "id"), error);

	for (size_t i = articles ? articles->len : 0; i-- > 0;)
		if (g_hash_table_contains(purge->ids, record_text(articles->pdata[i], "id")))
			g_ptr_array_remove_index(articles, i);
	return articles;
}

static bool is_name_free(const GPtrArray *same_day, const Record *event, const char *name)
{
	g_autoptr(Record) renamed = record_copy(event);

	record_set_text(renamed, "eventName", name);
	for (size_t i = 0; i < same_day->len; i++)
		if (event_is_same(renamed, same_day->pdata[i]))
			return false;
	return true;
}

/*
 * Returns a new name for an event, made from an enabled article's headline. If no headline gives a
 * name that is unused on that day, the name is the event's id.
 */
static char *choose_name(const Purge *purge, const Record *event, const GPtrArray *articles,
			 GError **error)
{
	g_autoptr(GPtrArray) same_day =
		events_of_day(purge->store, record_time(event, "eventTime"), error);

	if (!same_day)
		return NULL;
	for (size_t i = 0; i < articles->len; i++) {
		const Record *article = articles->pdata[i];
		bool is_labelled;
		g_autofree char *name =
			name_from_title(record_text_or_empty(article, "title"), &is_labelled);

		if (name && record_is_enabled(article) && is_name_free(same_day, event, name))
			return g_steal_pointer(&name);
	}
	return g_strdup(record_text(event, "id"));
}

static bool clear_name(const Purge *purge, Record *event, GError **error)
{
	const char *id = record_text(event, "id");
	bool is_purged = has_purged_name(purge, event);

	if (!is_purged && !g_hash_table_contains(purge->filed_events, id))
		return true;

	g_autoptr(GPtrArray) articles = remaining_articles(purge, event, error);

	if (!articles)
		return false;
	if (!is_purged && articles->len)
		return true;

	char *name = choose_name(purge, event, articles, error);

	if (!name)
		return false;
	if (!record_is(event, "eventName", name))
		note_purged_name(event, record_text(event, "eventName"));
	record_set_text(event, "eventName", name);
	record_set_text(event, NAMED_BY, "AI");
	g_hash_table_insert(purge->renamed_events, g_strdup(record_text(event, "id")), name);
	if (!articles->len && !record_is(event, "status", "DELETE")) {
		record_set_text(event, "status", "DELETE");
		record_set_bool(event, DISSOLVED, true);
	}
	return true;
}

static bool clear_event(Record **event, G_GNUC_UNUSED size_t index, void *purge, GError **error)
{
	if (!*event)
		return true;
	clear_former_names(purge, *event);
	return clear_name(purge, *event, error);
}

static bool is_affected(const Record *event, G_GNUC_UNUSED const char *value, void *data)
{
	const Purge *purge = data;

	return g_hash_table_contains(purge->filed_events, record_text_or_empty(event, "id")) ||
	       purged_text_find_in_json(purge->text, record_get(event, "eventName")) ||
	       purged_text_find_in_json(purge->text, record_get(event, FORMER_NAMES));
}

/*
 * Marks the names that an event keeps as text that survives the purge, so that they are not
 * redacted where they are shown.
 */
static bool share_event_names(Record *event, void *data, G_GNUC_UNUSED GError **error)
{
	const Purge *purge = data;
	Json name = record_get(event, "eventName");

	purged_text_share(purge->text, name.bytes ?: "", name.size, true);
	for (JsonIter it = json_iter(record_get(event, FORMER_NAMES)); json_next(&it);)
		purged_text_share(purge->text, it.value.bytes, it.value.size, true);
	return true;
}

/*
 * Removes purged text from one event's names. Events are handled one at a time, so that two events
 * of the same day cannot choose the same new name.
 */
static bool clear_stored_event(Record *event, void *data, GError **error)
{
	Purge *purge = data;
	const char *id = record_text(event, "id");

	return store_edit_one(purge->store, EVENTS, id, clear_event, purge, error);
}

bool clear_event_names(Purge *purge, GError **error)
{
	g_autoptr(Query) affected = query_test(is_affected, "", purge);
	const Selection selection = { EVENTS, affected, .order = ORDER_ID };

	return store_each(purge->store, &selection, clear_stored_event, purge, error) &&
	       store_each(purge->store, &selection, share_event_names, purge, error);
}

/*
 * Returns a vertex's new name, or NULL to keep the name. An old release of the graph may hold a
 * purged name that its event no longer has; such a vertex is named by the event's id.
 */
static char *rename_vertex(const char *name, const char *event_id, void *data)
{
	const Purge *purge = data;

	if (!event_id) {
		GString *redacted = purged_text_redact(purge->text, name, strlen(name));

		return redacted ? g_string_free(redacted, false) : NULL;
	}

	const char *new_name = g_hash_table_lookup(purge->renamed_events, event_id);

	if (!new_name && find_in_name(purge, name) & (FOUND_UNSHARED | FOUND_HEADLINE))
		new_name = event_id;
	return g_strdup(new_name);
}

GraphErasure graph_erasure_for(Purge *purge)
{
	return (GraphErasure){ purge->ids, rename_vertex, purge };
}
