/* Carries what is done to a split digest, under its own id, over to its stories. */
#include "gaoku/digests.h"
#include "gaoku/text.h"

enum { BATCH = 256 };

typedef struct {
	DigestChange change;
	const char *parent_id;
	bool has_stories; /* that are not superseded */
} Reach;

/* Enabling it as a whole would show its text twice. */
static void change_whole(Record *whole, const Reach *reach)
{
	if (!reach->has_stories || reach->change.status != STATUS_ENABLE) {
		article_set_status(whole, reach->change.status);
		return;
	}
	record_remove(whole, "statusHeld");
	record_set_text(whole, "status", status_names[STATUS_DELETE]);
	record_set_bool(whole, SUPERSEDED, true);
}

static bool apply(Record **record, size_t index, void *data, GError **error)
{
	const Reach *reach = data;
	DigestChange change = reach->change;

	if (!*record)
		return true;
	if (change.erases)
		return edit_erase(record, index, NULL, error);
	if (record_is_true(*record, SUPERSEDED))
		return true;
	if (!change.by_editor) {
		if (!record_is_true(*record, "statusHeld"))
			record_set_text(*record, "status", status_names[change.status]);
	} else if (record_is(*record, "id", reach->parent_id)) {
		change_whole(*record, reach);
	} else {
		article_set_status(*record, change.status);
	}
	return true;
}

/* The first story goes last: it is what finds the others, should this be run again. */
static bool change_digest(Store *store, const char *id, const GPtrArray *stories,
			  DigestChange change, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	Reach reach = { change, id, false };

	if (change.by_editor)
		g_ptr_array_add(ids, (char *)id);
	for (size_t i = stories->len; i-- > 0;) {
		const Record *story = stories->pdata[i];

		if (!story)
			continue;
		reach.has_stories |= !record_is_true(story, SUPERSEDED);
		g_ptr_array_add(ids, (char *)record_text(story, "id"));
	}
	return store_edit(store,
			  &(Edits){ ARTICLES, (const char *const *)ids->pdata, ids->len, apply,
				    .data = &reach },
			  error);
}

/* Stories that were named beside their digest are dealt with too, and may be gone by now. */
static void mark_stories(const GPtrArray *stories, const char *const *ids, size_t count,
			 bool *reached)
{
	for (size_t i = 0; i < stories->len; i++)
		for (size_t j = 0; j < count; j++)
			reached[j] |= record_is(stories->pdata[i], "id", ids[j]);
}

bool digests_change(Store *store, const char *const *ids, size_t count, DigestChange change,
		    bool *reached, GError **error)
{
	g_autoptr(GPtrArray) families = digests_stored_stories(store, ids, count, error);

	for (size_t i = 0; families && i < count; i++) {
		const GPtrArray *stories = families->pdata[i];

		if (reached)
			reached[i] = stories->len;
		if (stories->len && !change_digest(store, ids[i], stories, change, error))
			return false;
	}
	for (size_t i = 0; families && reached && change.erases && i < count; i++)
		mark_stories(families->pdata[i], ids, count, reached);
	return families;
}

/* A record with a `_version` only repeats what the store says. */
void takedowns_note(Takedowns *takedowns, const Record *article)
{
	const char *id = record_text(article, "id"), *name = record_text(article, "status");
	int status = name ? text_choice(status_names, name) : -1;

	if (status == STATUS_ENABLE && takedowns->statuses)
		g_hash_table_remove(takedowns->statuses, id);
	if (status <= STATUS_ENABLE || record_text(article, PARENT_ID) ||
	    record_is_true(article, SUPERSEDED) || json_is_set(record_get(article, "_version")))
		return;
	if (!takedowns->statuses)
		takedowns->statuses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_hash_table_insert(takedowns->statuses, g_strdup(id), GINT_TO_POINTER(status));
}

static bool pass_on(GHashTable *statuses, Status status, Store *store, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	GHashTableIter iter;
	void *id, *given;

	g_hash_table_iter_init(&iter, statuses);
	while (g_hash_table_iter_next(&iter, &id, &given))
		if ((Status)GPOINTER_TO_INT(given) == status)
			g_ptr_array_add(ids, id);
	for (size_t i = 0; i < ids->len; i += BATCH)
		if (!digests_change(store, (const char *const *)ids->pdata + i,
				    MIN(BATCH, ids->len - i), (DigestChange){ .status = status },
				    NULL, error))
			return false;
	return true;
}

bool takedowns_pass_on(const Takedowns *takedowns, Store *store, GError **error)
{
	return !takedowns->statuses ||
	       (pass_on(takedowns->statuses, STATUS_DISABLE, store, error) &&
		pass_on(takedowns->statuses, STATUS_DELETE, store, error));
}

void takedowns_clear(Takedowns *takedowns)
{
	g_clear_pointer(&takedowns->statuses, g_hash_table_unref);
}
