/*
 * Writes a run's output back to a collection. A write succeeds only if the document has not changed
 * since it was read just before.
 */
#include "gaoku/core/config.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/wordlib.h"
#include "writeback_private.h"

static const char *const article_fields[] = { "titleNLP", "contentNLP", CORRECTED_NAMES,
					      "_version", "createTime", "updateTime",
					      NULL };
static const char *const *const store_fields = article_fields + 2;

typedef struct {
	WritebackTarget target;
	Store *store;
	const char *name;
	EventNames *events;
	/*
	 * The text analyser. It is set only when the collection holds articles, whose update rules
	 * then apply.
	 */
	Analyzer *analyzer;
} Collection;

static bool read_documents(WritebackTarget *target, GPtrArray *pending, G_GNUC_UNUSED bool to_write,
			   GError **error)
{
	const Collection *collection = (Collection *)target;
	g_autofree const char **ids = changes_ids(pending);
	g_autoptr(GPtrArray) stored =
		store_get(collection->store, collection->name, ids, pending->len, error);

	for (size_t i = 0; stored && i < stored->len; i++) {
		DocumentChange *change = pending->pdata[i];

		if (!stored->pdata[i])
			continue;
		change->image = record_ref(stored->pdata[i]);
		change->digest = digest_without(change->image, target->own_fields);
		change->current = record_copy(change->image);
		change->current_fingerprint = g_strdup(record_text(change->image, "_version"));
		if (!event_names_fill(collection->events, change->current, error))
			return false;
	}
	return stored;
}

static bool overlay_fields(Record *record, const Record *new_fields, GError **error)
{
	for (size_t i = 0; i < record_field_count(new_fields); i++) {
		const char *name = record_name_at(new_fields, i);
		Json old = record_get(record, name), value = record_value_at(new_fields, i);

		if (json_is_set(old) && json_is_set(value) && json_type(old) != json_type(value))
			return fail(error, EX_DATAERR, "\"%s\": %s would replace %s", name,
				    json_type_name(value), json_type_name(old));
		record_set(record, name, json_is_set(value) ? value : (Json){ 0 });
	}
	return true;
}

/*
 * Applies the store's rules for updating articles to a flow's output record. The record is treated
 * like an article loaded again without a version, so that editors' decisions take precedence over
 * it.
 */
static bool apply_article_rules(const Collection *collection, const DocumentChange *change,
				GError **error)
{
	Record *next = change->next;

	if (!article_normalise(next, error) ||
	    (record_get(change->new_fields, "relationEvent").size &&
	     !event_names_strip(collection->events, next, error)))
		return false;
	analyzer_write_words(collection->analyzer, next);

	g_autoptr(Record) given = record_copy(next);

	record_remove(given, "_version");
	record_remove(given, SOURCE_STAMP);
	article_apply_rules(next, change->image, given, collection->analyzer, false);
	return article_renew_entities(next, change->image, collection->analyzer, error);
}

static bool build_next(const Collection *collection, const DocumentChange *change, GError **error)
{
	if (change->verdict == VERDICT_DELETE) {
		article_set_status(change->next, STATUS_DELETE);
		return true;
	}
	if (!overlay_fields(change->next, change->new_fields, error))
		return false;
	record_remove_search_fields(change->next);
	if (collection->analyzer)
		return apply_article_rules(collection, change, error);
	record_keep_status(change->next, change->image);
	return !g_str_equal(collection->name, EVENTS) ||
	       record_normalise_time(change->next, "eventTime", error);
}

static bool plan(WritebackTarget *target, DocumentChange *change, GError **error)
{
	change->next = record_copy(change->image);
	if (!build_next((Collection *)target, change, error))
		return false;
	if (record_field_count(change->next) >= limits.fields)
		return fail(error, EX_DATAERR,
			    "it would have too many fields: %zu, and must have fewer than %zu",
			    record_field_count(change->next), (size_t)limits.fields);
	if (record_size(change->next) > MAX(limits.record, record_size(change->image)))
		return fail(error, EX_DATAERR, "it would be larger than max-record, %zu bytes",
			    limits.record);
	change->next_digest = digest_without(change->next, target->own_fields);
	/*
	 * The current article is about to be compared with its new form, which lacks event names.
	 * Copy the stored event links, which have no names either, so that they do not show as a
	 * change.
	 */
	record_copy_field(change->current, change->image, "relationEvent");
	if (g_str_equal(change->digest, change->next_digest))
		change_set_verdict(change, VERDICT_HELD,
				   "an editor's decision, or the store's rules, keep it as it is");
	return true;
}

static bool swap(Record **record, size_t index, void *pending, G_GNUC_UNUSED GError **error)
{
	DocumentChange *change = ((GPtrArray *)pending)->pdata[index];

	if (!*record) {
		change_set_verdict(change, VERDICT_MISSING, "it was erased");
	} else if (record_equal(*record, change->image)) {
		record_unref(*record);
		*record = record_copy(change->next);
	} else {
		change_set_verdict(change, VERDICT_EDITED, "it was edited just now");
	}
	return true;
}

static bool swap_all(const Collection *collection, GPtrArray *pending, GError **error)
{
	g_autofree const char **ids = changes_ids(pending);
	g_autofree char **refusals = g_new0(char *, pending->len + 1);
	Edits edits = {
		collection->name,     ids, pending->len, swap, pending, .refusals = refusals,
		.skips_refresh = true
	};
	bool ok = store_edit(collection->store, &edits, error);

	for (size_t i = 0; i < pending->len; i++) {
		if (refusals[i])
			change_set_verdict(pending->pdata[i], VERDICT_INVALID, refusals[i]);
		g_free(refusals[i]);
	}
	return ok;
}

static bool write_documents(WritebackTarget *target, GPtrArray *changes,
			    const JournalWriter *journal, GError **error)
{
	g_autoptr(GPtrArray) pending = changes_pending(changes);

	return !journal || (journal->store_journal(changes, journal->data, error) &&
			    swap_all((Collection *)target, pending, error));
}

static bool restore(WritebackTarget *target, GPtrArray *changes, GError **error)
{
	const Collection *collection = (Collection *)target;
	g_autoptr(GPtrArray) pending = changes_pending(changes);

	for (size_t i = 0; i < pending->len; i++) {
		DocumentChange *change = pending->pdata[i];

		change->next = change_old_image(change, error);
		if (!change->next)
			return false;
		/*
		 * Segment the restored text into words again, since the word library may have
		 * changed since the run's output was applied.
		 */
		if (collection->analyzer)
			analyzer_write_words(collection->analyzer, change->next);
	}
	return swap_all(collection, pending, error);
}

static void collection_free(WritebackTarget *target)
{
	Collection *collection = (Collection *)target;

	event_names_free(collection->events);
	g_clear_pointer(&collection->analyzer, analyzer_free);
	g_free(collection);
}

WritebackTarget *collection_target(Store *store, const char *name, GError **error)
{
	bool has_rules = g_str_equal(name, ARTICLES);
	Analyzer *analyzer = has_rules ? wordlib_analyzer(store, error) : NULL;

	if (has_rules && !analyzer)
		return NULL;
	if (!has_rules && !g_str_equal(name, EVENTS) && store_is_own(name))
		return fail_null(error, EX_USAGE, "\"%s\" is kept by gaoku's own programs", name);

	Collection *collection = g_new(Collection, 1);

	WritebackTarget target = { "id",
				   has_rules ? article_fields : store_fields,
				   read_documents,
				   plan,
				   write_documents,
				   restore,
				   collection_free };

	*collection = (Collection){ target, store, name, event_names_new(store), analyzer };
	return &collection->target;
}
