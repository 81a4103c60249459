/* Applies a takedown or restore of a round-up's id to the items that it was split into. */
#include "gaoku/core/text.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/tombstones.h"

enum { MAX_BATCH_IDS = 256 };

typedef struct {
	RoundupChange change;
	const char *parent_id;
	/* True if the round-up has a stored item that no later load has superseded. */
	bool has_items;
} RoundupEdit;

/*
 * Changes the status of a round-up's own, unsplit record. That record is never enabled while its
 * items are stored separately, or its text would appear twice.
 */
static void change_whole(Record *whole, const RoundupEdit *edit)
{
	if (!edit->has_items || edit->change.status != STATUS_ENABLE) {
		article_set_status(whole, edit->change.status);
		return;
	}
	record_remove(whole, "statusHeld");
	record_set_text(whole, "status", status_names[STATUS_DELETE]);
	record_set_bool(whole, SUPERSEDED, true);
}

/*
 * Sets an item's status from a loaded record. An editor's correction overrules a source's status.
 */
static void put_status(Record *item, RoundupChange change)
{
	g_autoptr(Record) stored = record_copy(item);
	g_autoptr(Record) given = record_new();

	if (record_is_tombstone(item) || record_is_true(item, "statusHeld"))
		return;
	record_set_text(given, "status", status_names[change.status]);
	record_copy_field(item, given, "status");
	if (change.is_load)
		corrections_keep(item, stored, given);
	else
		corrections_note(item, stored);
}

static bool apply_change(Record **record, G_GNUC_UNUSED size_t index, void *data,
			 G_GNUC_UNUSED GError **error)
{
	const RoundupEdit *edit = data;
	RoundupChange change = edit->change;

	if (!*record || record_is_true(*record, SUPERSEDED))
		return true;
	if (!change.by_editor)
		put_status(*record, change);
	else if (record_is(*record, "id", edit->parent_id) && !record_is_tombstone(*record))
		change_whole(*record, edit);
	else
		article_decide_status(*record, change.status);
	return true;
}

/*
 * Changes the status of one round-up and its items. The first item is written last, because a
 * rerun after an interruption uses it to find the others.
 */
static bool change_roundup(Store *store, const char *id, const GPtrArray *items,
			   RoundupChange change, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();
	RoundupEdit edit = { change, id, false };

	if (change.by_editor)
		g_ptr_array_add(ids, (char *)id);
	for (size_t i = items->len; i-- > 0;) {
		const Record *item = items->pdata[i];

		if (!item)
			continue;
		edit.has_items |= !record_is_true(item, SUPERSEDED);
		g_ptr_array_add(ids, (char *)record_text(item, "id"));
	}
	return store_edit(store,
			  &(Edits){ ARTICLES, (const char *const *)ids->pdata, ids->len,
				    apply_change, .data = &edit, .with_tombstones = true },
			  error);
}

/*
 * Returns true if a change of status affects any of a round-up's items. The tombstone of an
 * erased item is affected only if the new status is ENABLE.
 */
static bool reaches_item(const GPtrArray *items, Status status)
{
	for (size_t i = 0; i < items->len; i++)
		if (items->pdata[i] &&
		    (status == STATUS_ENABLE || !record_is_tombstone(items->pdata[i])))
			return true;
	return false;
}

bool roundups_change(Store *store, const char *const *ids, size_t count, RoundupChange change,
		     bool *reached, GError **error)
{
	g_autoptr(GPtrArray) item_lists = roundups_stored_items(store, ids, count, error);

	for (size_t i = 0; item_lists && i < count; i++) {
		const GPtrArray *items = item_lists->pdata[i];

		if (reached)
			reached[i] = reaches_item(items, change.status);
		if (items->len && !change_roundup(store, ids[i], items, change, error))
			return false;
	}
	return item_lists;
}

/* A record with a `_version` came from the store, so its status is not a new takedown. */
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
		takedowns->statuses = string_map_new(g_free);

	RoundupChange change = { status, .is_load = article_came_through_ingest(article) };

	g_hash_table_insert(takedowns->statuses, g_strdup(id), g_memdup2(&change, sizeof change));
}

static bool pass_on(GHashTable *statuses, RoundupChange change, Store *store, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new();

	EACH_ENTRY(id, given, statuses) {
		const RoundupChange *noted = given;

		if (noted->status == change.status && noted->is_load == change.is_load)
			g_ptr_array_add(ids, id);
	}
	for (size_t i = 0; i < ids->len; i += MAX_BATCH_IDS)
		if (!roundups_change(store, (const char *const *)ids->pdata + i,
				     MIN(MAX_BATCH_IDS, ids->len - i), change, NULL, error))
			return false;
	return true;
}

bool takedowns_pass_on(const Takedowns *takedowns, Store *store, GError **error)
{
	static const RoundupChange kinds[] = {
		{ STATUS_DISABLE, .is_load = true },
		{ STATUS_DELETE, .is_load = true },
		{ .status = STATUS_DISABLE },
		{ .status = STATUS_DELETE },
	};

	for (size_t i = 0; takedowns->statuses && i < G_N_ELEMENTS(kinds); i++)
		if (!pass_on(takedowns->statuses, kinds[i], store, error))
			return false;
	return true;
}

void takedowns_clear(Takedowns *takedowns)
{
	g_clear_pointer(&takedowns->statuses, g_hash_table_unref);
}
