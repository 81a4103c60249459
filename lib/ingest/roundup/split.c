/* Compares a round-up's items with those in the store, and emits the updates and takedowns. */
#include "gaoku/ingest/roundups.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/id_collisions.h"
#include "gaoku/store/tombstones.h"

/*
 * The incoming version of one round-up article, together with what the store already holds of it.
 */
typedef struct {
	const RoundupSplitOptions *options;
	Record *article;
	const Record *whole; /* The record stored under the round-up's own id, or NULL. */
	GPtrArray *stored;
	/*
	 * True if the round-up or an item was purged. Any new item might then be the purged text.
	 */
	bool is_purged;
} Roundup;

/* Sets the fields that bring an article back if an earlier load superseded it. */
static void restore(Record *article, const Record *stored)
{
	if (!record_is_true(stored, SUPERSEDED))
		return;
	record_set_bool(article, SUPERSEDED, false);
	if (!record_text(article, "status"))
		record_set_text(article, "status", "ENABLE");
}

/*
 * Emits a takedown of a stored record that the new items replace. The takedown keeps the title,
 * so that programs which require text skip it like any other takedown.
 */
static bool supersede(const Roundup *roundup, const Record *stored, GError **error)
{
	if (!stored || record_is_true(stored, SUPERSEDED) || record_is_true(stored, "statusHeld"))
		return true;

	int64_t version = json_int(article_source_stamp(roundup->article, "version"), 0);
	g_autoptr(Record) withdrawal =
		version && article_source_stamps_agree(roundup->article, stored, "source")
			? article_withdrawal(stored, STATUS_DELETE, version)
			: record_new();

	record_copy_field(withdrawal, stored, "id");
	record_copy_field(withdrawal, stored, "title");
	record_set_text(withdrawal, "status", "DELETE");
	record_set_bool(withdrawal, SUPERSEDED, true);
	return roundup->options->on_withdrawal(withdrawal, roundup->options->data, error);
}

/* If an editor took down all current items, returns one of them; otherwise returns NULL. */
static const Record *taken_down_item(const GPtrArray *stored)
{
	const Record *held = NULL;

	for (size_t i = 0; i < stored->len; i++) {
		if (!stored->pdata[i] || record_is_true(stored->pdata[i], SUPERSEDED))
			continue;
		if (!record_is_true(stored->pdata[i], "statusHeld"))
			return NULL;
		held = stored->pdata[i];
	}
	return held;
}

/*
 * If a round-up was taken down, takes down a new item of it too, so that splitting the round-up
 * cannot republish its text.
 */
static void inherit_takedown(Record *item, const Roundup *roundup)
{
	const Record *whole =
		roundup->stored->len ? taken_down_item(roundup->stored) : roundup->whole;

	if (!record_text(item, "status") && !record_is_enabled(whole) &&
	    !record_is_true(whole, SUPERSEDED) && !article_is_withdrawn(whole))
		record_copy_field(item, whole, "status");
	record_keep_status(item, whole);
}

/* Creates an item with the round-up's fields, except those that describe the whole round-up. */
static Record *item_new(const Record *article, size_t number)
{
	static const char *const own[] = {
		"repairTitle",	 "titleNLP", "contentNLP",    "entities",      "entityStamp",
		CORRECTED_NAMES, "pedia",    "relationEvent", "archiveStatus", "archiveReason",
	};
	Record *item = record_copy(article);

	record_take_text(item, "id", roundup_item_id(record_text(article, "id"), number));
	for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
		record_remove(item, own[i]);
	record_set_text(item, PARENT_ID, record_text(article, "id"));
	return item;
}

static bool emit_item(const Roundup *roundup, const Record *text, size_t number, GError **error)
{
	const Record *stored =
		number <= roundup->stored->len ? roundup->stored->pdata[number - 1] : NULL;
	g_autoptr(Record) item = item_new(roundup->article, number);

	if (roundup->options->only_changed && stored &&
	    article_source_stamps_agree(item, stored, "digest"))
		return true;
	record_copy_field(item, text, "title");
	record_copy_field(item, text, "content");
	/*
	 * After a purge, an item does not get the round-up's title, which might contain the
	 * headline of the purged item.
	 */
	if (!roundup->is_purged)
		record_set_text(item, PARENT_TITLE, record_text(roundup->article, "title"));
	restore(item, stored);
	if (!stored || record_is_true(stored, SUPERSEDED))
		inherit_takedown(item, roundup);
	return roundup->options->on_article(item, roundup->options->data, error);
}

/* Gives each unnumbered item the number of a stored item that has the same text in `field`. */
static void match_stored_numbers(const Roundup *roundup, const GPtrArray *items, const char *field,
				 size_t *numbers, bool *taken)
{
	for (size_t i = 0; i < items->len; i++) {
		for (size_t j = 0; j < roundup->stored->len && !numbers[i]; j++) {
			const Record *stored = roundup->stored->pdata[j];

			if (!taken[j] && record_text(stored, field) &&
			    article_was_loaded_with(stored, field, items->pdata[i])) {
				numbers[i] = j + 1;
				taken[j] = true;
			}
		}
	}
}

static bool replace_items(const Roundup *roundup, const GPtrArray *items, GError **error)
{
	const GPtrArray *stored = roundup->stored;
	g_autofree size_t *numbers = g_new0(size_t, items->len + 1);
	g_autofree bool *taken = g_new0(bool, stored->len + 1);
	size_t next = 0;

	match_stored_numbers(roundup, items, "content", numbers, taken);
	match_stored_numbers(roundup, items, "title", numbers, taken);
	for (size_t i = 0; i < items->len; i++) {
		if (!numbers[i] && roundup->is_purged)
			continue;
		while (!numbers[i] && next < stored->len && stored->pdata[next])
			next++;
		if (!emit_item(roundup, items->pdata[i], numbers[i] ?: ++next, error))
			return false;
	}
	for (size_t i = 0; i < stored->len; i++)
		if (!taken[i] && !supersede(roundup, stored->pdata[i], error))
			return false;
	return !items->len || supersede(roundup, roundup->whole, error);
}

/* Applies a row without content, such as a takedown, to every stored item of the round-up. */
static bool update_all(const Roundup *roundup, GError **error)
{
	for (size_t i = 0; i < roundup->stored->len; i++) {
		const Record *stored = roundup->stored->pdata[i];
		g_autoptr(Record) update = item_new(roundup->article, i + 1);

		record_copy_field(update, stored, "title");
		if (stored && !record_is_true(stored, SUPERSEDED) &&
		    !roundup->options->on_article(update, roundup->options->data, error))
			return false;
	}
	return true;
}

static bool split(const Roundup *roundup, GError **error)
{
	if (roundup->stored->len && !record_get(roundup->article, "content").size &&
	    (!roundup->whole || record_is_true(roundup->whole, SUPERSEDED) ||
	     record_is_true(roundup->whole, "statusHeld")))
		return update_all(roundup, error);

	g_autoptr(GPtrArray) items = record_text(roundup->article, PARENT_ID)
					     ? record_array_new()
					     : roundup_items(roundup->article);

	if (!items->len) {
		restore(roundup->article, roundup->whole);
		if (!roundup->options->on_article(roundup->article, roundup->options->data, error))
			return false;
	}
	return replace_items(roundup, items, error);
}

static bool split_unless_colliding(const Roundup *roundup, GError **error)
{
	g_autoptr(Record) stored = roundup_as_stored(roundup->whole, roundup->stored);
	g_autoptr(GError) cause = NULL;
	Record *article = roundup->article;

	if (article_check_collision(article, stored, &cause))
		return split(roundup, error);
	return roundup->options->on_collision(
		&(Reject){ record_origin(article), article, .cause = cause },
		roundup->options->data, error);
}

/*
 * Replaces with NULL the tombstones among the stored records of a round-up and its items, and
 * notes whether any of them was purged.
 */
static void remove_tombstones(Roundup *roundup)
{
	roundup->is_purged = !roundup->stored->len && tombstone_is_held(roundup->whole);
	if (record_is_tombstone(roundup->whole))
		roundup->whole = NULL;
	for (size_t i = 0; i < roundup->stored->len; i++) {
		roundup->is_purged |= tombstone_is_held(roundup->stored->pdata[i]);
		if (record_is_tombstone(roundup->stored->pdata[i]))
			record_unref(g_steal_pointer(&roundup->stored->pdata[i]));
	}
}

bool roundups_split(const RoundupSplitOptions *options, const GPtrArray *articles, GError **error)
{
	Store *store = options->store;
	g_autofree const char **ids = record_ids(articles);
	g_autoptr(GPtrArray) wholes =
		store_get_with_tombstones(store, ARTICLES, ids, articles->len, error);

	if (!wholes)
		return false;

	g_autoptr(GPtrArray) item_lists = roundups_stored_items(store, ids, articles->len, error);

	for (size_t i = 0; item_lists && i < articles->len; i++) {
		Roundup roundup = { options, articles->pdata[i], wholes->pdata[i],
				    .stored = item_lists->pdata[i] };

		remove_tombstones(&roundup);
		if (!split_unless_colliding(&roundup, error))
			return false;
	}
	return item_lists;
}
