#include "gaoku/loader.h"
#include "gaoku/articles.h"
#include "gaoku/library.h"

enum { BATCH_SIZE = 8 << 20, RECORD_OVERHEAD = 1 << 10 };

struct Loader {
	Store *store;
	LoadOptions options;
	char *collection;   /* of the batch */
	Analyzer *analyzer; /* these two are set where the articles' rules apply */
	EventNames *events;
	GPtrArray *batch;
	size_t batch_size;
	bool *conflicts; /* for the batch, while it is written */
	LoadCounts counts;
};

Loader *loader_new(Store *store, const LoadOptions *options, GError **error)
{
	g_autoptr(Loader) loader = g_new0(Loader, 1);

	loader->store = store;
	loader->options = *options;
	loader->collection = g_strdup(options->collection);
	loader->batch = record_array_new();
	if (options->mode != LOAD_RESTORE && strcmp(options->collection, ARTICLES) == 0) {
		loader->events = event_names_new(store);
		loader->analyzer = library_analyzer(store, error);
		if (!loader->analyzer)
			return NULL;
	}
	return g_steal_pointer(&loader);
}

void loader_free(Loader *loader)
{
	g_clear_pointer(&loader->analyzer, analyzer_free);
	g_clear_pointer(&loader->events, event_names_free);
	g_ptr_array_unref(loader->batch);
	g_free(loader->collection);
	g_free(loader);
}

static Record *merged(const Loader *loader, const Record *stored, const Record *given)
{
	Record *next = record_copy(stored && loader->options.mode == LOAD_MERGE ? stored : given);

	for (size_t i = 0; i < record_field_count(given); i++) {
		const char *name = record_name_at(given, i);
		Json value = record_value_at(given, i);

		if (loader->analyzer && !json_is_set(value) && article_has_field(name))
			record_remove(next, name);
		else if (!json_equal(record_get(next, name), value))
			record_set(next, name, value);
	}
	if (loader->analyzer)
		article_settle(next, stored, given, loader->analyzer);
	if (stored)
		record_keep_stamps(next, stored);
	return next;
}

/* Words are left out: they are computed afresh, perhaps with a library that has changed. */
static bool brings_change(const Loader *loader, const Record *stored, const Record *next)
{
	g_autoptr(Record) same = record_copy(stored);

	for (TextField field = 0; loader->analyzer && field < TEXT_FIELDS; field++)
		record_copy_field(same, next, words_field_names[field]);
	return !stored || !record_equal(same, next);
}

static bool apply(Record **record, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
	Loader *loader = data;
	Record *given = loader->batch->pdata[index];
	Json version = record_get(given, "_version");
	bool restoring = loader->options.mode == LOAD_RESTORE;
	g_autoptr(Record) next = restoring ? record_copy(given) : merged(loader, *record, given);

	loader->conflicts[index] = false;
	if (!restoring && json_is_set(version) && !json_equal(version, record_get(*record, "_version"))) {
		loader->conflicts[index] = brings_change(loader, *record, next);
		return true;
	}
	record_unref(*record);
	*record = g_steal_pointer(&next);
	return true;
}

static void tally(Loader *loader, const Record *record, Change change, bool conflict)
{
	LoadCounts *counts = &loader->counts;

	counts->created += change == CHANGE_CREATED;
	counts->updated += change == CHANGE_UPDATED;
	counts->unchanged += change == CHANGE_NONE && !conflict;
	counts->conflicts += conflict;
	if (conflict && loader->options.conflict)
		loader->options.conflict(record, loader->options.data);
}

static bool flush(Loader *loader, GError **error)
{
	size_t count = loader->batch->len;
	g_autofree const char **ids = g_new(const char *, count + 1);
	g_autofree Change *changes = g_new(Change, count + 1);
	g_autofree bool *conflicts = g_new0(bool, count + 1);
	Edits edits = { loader->collection, ids, count, apply, loader,
			loader->options.mode == LOAD_RESTORE, changes };

	for (size_t i = 0; i < count; i++)
		ids[i] = record_text(loader->batch->pdata[i], "id");
	loader->conflicts = conflicts;
	if (!store_edit(loader->store, &edits, error))
		return false;
	for (size_t i = 0; i < count; i++)
		tally(loader, loader->batch->pdata[i], changes[i], conflicts[i]);
	g_ptr_array_set_size(loader->batch, 0);
	loader->batch_size = 0;
	return true;
}

/* Follows a dump from one collection to the next. */
static bool choose_collection(Loader *loader, const Record *record, GError **error)
{
	const char *name = record_text(record, "_collection") ?: loader->options.collection;

	if (strcmp(name, loader->collection) == 0)
		return true;
	if (loader->options.mode != LOAD_RESTORE) {
		error_set(error, EX_DATAERR, "the record is from a dump of \"%s\", not of \"%s\"", name,
			  loader->collection);
		return fail_hint(error, "store restore reads dumps");
	}
	if (!store_check_name(name, error))
		return fail_as(error, EX_DATAERR);
	if (!flush(loader, error))
		return false;
	g_free(loader->collection);
	loader->collection = g_strdup(name);
	return true;
}

static bool admit(Loader *loader, Record *record, GError **error)
{
	Json version = record_get(record, "_version");

	if (json_is_set(version) && json_int(version, -1) < 0)
		return fail(error, EX_DATAERR, "the field \"_version\" is not a whole number");
	if (!loader->analyzer)
		return true;
	return article_admit(record, error) && event_names_strip(loader->events, record, error);
}

bool loader_add(Record *record, void *data, GError **error)
{
	Loader *loader = data;
	const char *id = store_require_id(record, error);

	if (!id || !choose_collection(loader, record, error) || !admit(loader, record, error))
		return false;
	record_set_text(record, "id", id);
	record_remove(record, "_collection");
	g_ptr_array_add(loader->batch, record_ref(record));
	loader->batch_size += record_size(record) + RECORD_OVERHEAD;
	return loader->batch_size < BATCH_SIZE || flush(loader, error);
}

bool loader_finish(Loader *loader, LoadCounts *counts, GError **error)
{
	bool ok = flush(loader, error);

	if (counts)
		*counts = loader->counts;
	return ok;
}
