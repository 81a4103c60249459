/*
 * Clears purged text from the collections other than the articles. A copy of a purged article is
 * erased; in any other record, such as a journal entry, an audit entry or a job's log, the text is
 * redacted.
 */
#include "gaoku/media/media.h"
#include "gaoku/store/journal.h"
#include "purge_private.h"

/*
 * The collections that are not searched here: they have purge steps of their own, or hold only
 * settings, hashes and ids.
 */
static const char *const skipped_collections[] = {
	ARTICLES, RELEASE_PARTS, FLOW_PARTS, SYSTEM_CONFIG,  CHECKPOINTS, EMBEDDINGS,
	ACCOUNTS, PASSWORDS,	 CARTS,	     FLOW_FUNCTIONS, FAQ_APPS,	  WORDS,
	FEEDBACK, STORIES,	 STORY_DAYS, NULL,
};

static bool is_in(GHashTable *ids, Json id)
{
	g_autofree char *text = json_text(id);

	return text && g_hash_table_contains(ids, text);
}

bool has_id_in(GHashTable *ids, Json object)
{
	return is_in(ids, json_member(object, "id")) ||
	       is_in(ids, json_member(object, "originalId")) ||
	       is_in(ids, json_member(json_member(object, "record"), "id"));
}

bool is_purged_copy(const Purge *purge, Json object)
{
	if (!has_id_in(purge->ids, object))
		return false;

	/*
	 * An unrelated record may have the same id and a common phrase, so text that also occurs in
	 * surviving articles does not prove that the record is a copy of a purged article.
	 */
	FoundFlags in_title = purged_text_find_in_json(purge->text, json_member(object, "title"));

	return (in_title & FOUND_ANY_HEADLINE) ||
	       (purged_text_find_in_json(purge->text, object) & FOUND_UNSHARED);
}

bool edit_in_batches(Purge *purge, const char *collection, const GPtrArray *ids, EditFn edit,
		     GError **error)
{
	for (size_t done = 0; done < ids->len; done += MAX_BATCH_RECORDS) {
		Edits edits = { collection, (const char *const *)ids->pdata + done,
				MIN(MAX_BATCH_RECORDS, ids->len - done), edit, .data = purge };

		if (!store_edit(purge->store, &edits, error))
			return false;
	}
	return true;
}

void redact_field(const Purge *purge, Record *record, const char *field)
{
	GString *redacted = purged_text_redact_json(purge->text, record_get(record, field));

	if (redacted)
		record_take_bytes(record, field, redacted);
}

/*
 * Returns whether a journal entry about an event holds an event name that came from purged text.
 * Undoing such an entry would give the event that name again, or its redacted remains.
 */
static bool is_entry_with_purged_name(const Purge *purge, const Record *entry)
{
	if (!record_is(entry, "collection", EVENTS))
		return false;

	FoundFlags found = purged_text_find_in_json(purge->text, record_get(entry, "before")) |
			   purged_text_find_in_json(purge->text, record_get(entry, "after"));

	return found & (FOUND_UNSHARED | FOUND_HEADLINE);
}

static bool redact(Record **record, G_GNUC_UNUSED size_t index, void *purge,
		   G_GNUC_UNUSED GError **error)
{
	for (size_t i = 0; i < record_field_count(*record); i++) {
		g_autofree char *field = g_strdup(record_name_at(*record, i));

		if (strcmp(field, "id") != 0)
			redact_field(purge, *record, field);
	}
	return true;
}

static bool redact_journal_entry(Record **entry, size_t index, void *purge, GError **error)
{
	if (is_entry_with_purged_name(purge, *entry))
		journal_entry_erase_values(*entry);
	return redact(entry, index, purge, error);
}

static bool redact_analysis(Record **analysis, size_t index, void *purge, GError **error)
{
	remove_names_from_words(purge, *analysis);
	return redact(analysis, index, purge, error);
}

/*
 * Returns whether a media task serves only purged articles. The task holds a video's transcript,
 * which is kept while any other article has the video.
 */
static bool is_task_of_purged_articles(const Purge *purge, const Record *task)
{
	size_t count = 0;

	for (JsonIter it = json_iter(record_get(task, "articles")); json_next(&it); count++)
		if (!is_in(purge->ids, it.value))
			return false;
	return count && record_is(task, "queue", MEDIA_QUEUE);
}

typedef struct {
	Purge *purge;
	const char *collection;
	/* The ids of the records that must be erased, and of those that must be redacted. */
	GPtrArray *to_erase, *to_redact;
} CollectionSearch;

static bool must_erase(const CollectionSearch *search, const Record *record, Json json)
{
	const Purge *purge = search->purge;

	if (strcmp(search->collection, TASKS) == 0)
		return is_task_of_purged_articles(purge, record);
	if (strcmp(search->collection, WIKI_CACHE) == 0)
		return is_purged_name(purge, record_get(record, "word"));
	return !store_is_own(search->collection) && is_purged_copy(purge, json);
}

static bool must_redact(const CollectionSearch *search, Record *record, Json json)
{
	if (strcmp(search->collection, ANALYSES) == 0 &&
	    remove_names_from_words(search->purge, record))
		return true;
	return purged_text_find_in_json(search->purge->text, json) &
	       (FOUND_UNSHARED | FOUND_HEADLINE);
}

static bool search_record(Record *record, void *data, G_GNUC_UNUSED GError **error)
{
	const CollectionSearch *search = data;
	g_autoptr(GString) bytes = record_json(record);
	Json json = { bytes->str, bytes->len };

	if (must_erase(search, record, json))
		g_ptr_array_add(search->to_erase, g_strdup(record_text(record, "id")));
	else if (must_redact(search, record, json))
		g_ptr_array_add(search->to_redact, g_strdup(record_text(record, "id")));
	return true;
}

static EditFn redaction_for(const char *collection)
{
	if (strcmp(collection, JOURNAL_ENTRIES) == 0)
		return redact_journal_entry;
	return strcmp(collection, ANALYSES) == 0 ? redact_analysis : redact;
}

bool clear_collection(Purge *purge, const char *collection, GError **error)
{
	g_autoptr(GPtrArray) to_erase = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) to_redact = g_ptr_array_new_with_free_func(g_free);
	CollectionSearch search = { purge, collection, to_erase, to_redact };
	const Selection all = { collection, .order = ORDER_ID };

	if (!store_refresh(purge->store, collection, error) ||
	    !store_each(purge->store, &all, search_record, &search, error))
		return false;
	return edit_in_batches(purge, collection, to_erase, edit_erase, error) &&
	       edit_in_batches(purge, collection, to_redact, redaction_for(collection), error);
}

bool clear_other_collections(Purge *purge, GError **error)
{
	g_autoptr(GPtrArray) names = store_collections(purge->store, error);

	for (size_t i = 0; names && i < names->len; i++) {
		const char *name = names->pdata[i];

		if (!g_strv_contains(skipped_collections, name) &&
		    !clear_collection(purge, name, error))
			return fail_prefix(error, "could not clear the collection \"%s\": ", name);
	}
	return names;
}
