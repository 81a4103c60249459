/* This file writes a change and its entries to the journal while edit.c writes the records. */
#include "gaoku/core/config.h"
#include "gaoku/store/bulk_edit.h"
#include "journal_private.h"

enum {
	CHANGE_ID_CHARACTERS = 8,
	/*
	 * A change's summary in the journal lists at most this many ids of altered records. Its
	 * entries have all the ids.
	 */
	MAX_SAMPLE_IDS = 10,
	/*
	 * A record id longer than this is hashed, so that it fits inside the id of a journal entry.
	 */
	MAX_PLAIN_ID_BYTES = 256
};

struct Journal {
	Store unjournalled; /* the store without its journal, for writing the journal itself */
	ChangeOptions options;
	/* The journal's record of the current change. It has no id until it is stored. */
	Record *change;
	ChangeCounts counts;
	GPtrArray *sample_ids;
};

/*
 * A change id has no vowels, so it spells no word. It starts with a letter, so a spreadsheet does
 * not convert it to a number.
 */
char *journal_new_change_id(void)
{
	static const char alphabet[] = "bcdfghjkmnpqrstvwxz23456789";
	int letter_count = (int)strcspn(alphabet, "23456789");
	char *id = g_malloc0(CHANGE_ID_CHARACTERS + 1);

	for (size_t i = 0; i < CHANGE_ID_CHARACTERS; i++)
		id[i] = alphabet[g_random_int_range(0, i ? (int)strlen(alphabet) : letter_count)];
	return id;
}

static const char *nonempty_env(const char *name)
{
	const char *value = g_getenv(name);

	return value && *value ? value : NULL;
}

char *journal_caller(void)
{
	const char *job = nonempty_env(JOB_VARIABLE);
	g_autofree char *caller = job ? g_strconcat("job:", job, NULL)
				      : g_strdup(nonempty_env("GAOKU_ACCOUNT") ?: config_user());

	return g_utf8_make_valid(caller, -1);
}

void journal_begin(Store *store, const ChangeOptions *options)
{
	Journal *journal = store->journal = g_new0(Journal, 1);

	journal->unjournalled.backend = store->backend;
	journal->options = *options;
	journal->sample_ids = g_ptr_array_new_with_free_func(g_free);
	journal->change = record_new();
	record_take_text(journal->change, "user", journal_caller());
	record_set_text(journal->change, "command", options->command);
	record_set_text(journal->change, "reason", options->reason);
	record_set_text(journal->change, "undoes", options->undoes);
	record_set_bool(journal->change, "interrupted", true);
}

void journal_note_source(Store *store, const char *source)
{
	if (store->journal && !record_text(store->journal->change, "source"))
		record_set_text(store->journal->change, "source", source);
}

ChangeCounts *journal_counts(Store *store)
{
	return &store->journal->counts;
}

const char *journal_change_id(const Store *store)
{
	return record_text(store->journal->change, "id");
}

bool journal_is_dry_run(const Store *store)
{
	return store->journal && store->journal->options.dry_run;
}

static size_t *count_of(Journal *journal, const char *collection)
{
	if (strcmp(collection, ARTICLES) == 0)
		return &journal->counts.articles;
	return strcmp(collection, EVENTS) == 0 ? &journal->counts.events : &journal->counts.others;
}

/*
 * Stores the journal's record of a change, under the id that the SSH gate chose for it, or
 * else under an unused random id.
 */
static bool create_change(Journal *journal, GError **error)
{
	const char *named = nonempty_env(CHANGE_VARIABLE);
	size_t created = 0;

	record_set_time(journal->change, "time", time_clock());
	for (; !created; named = NULL) {
		record_take_text(journal->change, "id",
				 named ? g_utf8_make_valid(named, -1) : journal_new_change_id());
		if (!store_create_one(&journal->unjournalled, JOURNAL_CHANGES, journal->change,
				      &created, error)) {
			record_remove(journal->change, "id");
			return false;
		}
	}
	return true;
}

/* Returns a journal entry's id. The ids of one record's entries sort together, by `_version`. */
static char *entry_id(const Journal *journal, const char *collection, const RecordWrite *write)
{
	g_autofree char *hash = NULL;

	if (strlen(write->id) > MAX_PLAIN_ID_BYTES)
		hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, write->id, -1);

	return g_strdup_printf("%s/%s/%s/%012" G_GINT64_FORMAT, record_text(journal->change, "id"),
			       collection, hash ?: write->id,
			       json_int(record_get(write->old.record, "_version"), 0));
}

/* Returns a new journal entry for a write, or NULL if the write needs none. */
static Record *entry_new(const Journal *journal, const char *collection, const RecordWrite *write)
{
	if (!write->old.record)
		return NULL;
	return journal_difference(collection, write->old.record, write->next,
				  journal->options.moves_filings);
}

static bool identify_entry(Journal *journal, Record *entry, const char *collection,
			   const RecordWrite *write, GError **error)
{
	if (!record_text(journal->change, "id") && !create_change(journal, error))
		return false;
	record_take_text(entry, "id", entry_id(journal, collection, write));
	record_set_text(entry, "change", record_text(journal->change, "id"));
	record_copy_field(entry, journal->change, "time");
	record_set_text(entry, "collection", collection);
	record_set_text(entry, "recordId", write->id);
	return true;
}

static bool edit_entries(Journal *journal, GPtrArray *entries, EditFn edit, GError **error)
{
	g_autofree const char **ids = record_ids(entries);
	Edits edits = { JOURNAL_ENTRIES, ids, entries->len, edit, entries, .skips_refresh = true };

	return !entries->len || store_edit(&journal->unjournalled, &edits, error);
}

static void note_sample_id(Journal *journal, const char *id)
{
	GPtrArray *sample = journal->sample_ids;

	if (sample->len < MAX_SAMPLE_IDS &&
	    !g_ptr_array_find_with_equal_func(sample, id, g_str_equal, NULL))
		g_ptr_array_add(sample, g_strdup(id));
}

bool journal_enter(Store *store, const char *collection, const GArray *writes, GError **error)
{
	Journal *journal = store->journal;

	if (!journal || !store_keeps_history(collection))
		return true;

	g_autoptr(GPtrArray) entries = record_array_new();

	EACH(const RecordWrite, write, writes) {
		g_autoptr(Record) entry = entry_new(journal, collection, write);

		if (!entry)
			continue;
		++*count_of(journal, collection);
		if (journal->options.dry_run)
			continue;
		if (!identify_entry(journal, entry, collection, write, error))
			return fail_prefix(error, "could not write the journal: ");
		note_sample_id(journal, write->id);
		g_ptr_array_add(entries, g_steal_pointer(&entry));
	}
	return edit_entries(journal, entries, edit_replace, error) ||
	       fail_prefix(error, "could not write the journal: ");
}

bool journal_retract(Store *store, const char *collection, const GArray *writes, GError **error)
{
	Journal *journal = store->journal;

	if (!journal || !store_keeps_history(collection))
		return true;

	g_autoptr(GPtrArray) entries = record_array_new();

	EACH(const RecordWrite, write, writes) {
		bool has_failed = write->lost || write->refusal;
		Record *entry = has_failed ? entry_new(journal, collection, write) : NULL;

		if (!entry)
			continue;
		--*count_of(journal, collection);
		record_take_text(entry, "id", entry_id(journal, collection, write));
		g_ptr_array_add(entries, entry);
	}
	return edit_entries(journal, entries, edit_erase, error);
}

/* Stores a change's final counts, or erases the change if all its entries were retracted. */
static bool complete_change(Record **change, G_GNUC_UNUSED size_t index, void *data,
			    G_GNUC_UNUSED GError **error)
{
	const Journal *journal = data;
	size_t count = change_counts_total(&journal->counts);

	if (!*change || !count)
		return edit_erase(change, index, NULL, error);
	record_copy_field(*change, journal->change, "source");
	record_copy_field(*change, journal->change, "interrupted");
	record_set_int(*change, "count", count);
	record_set_texts(*change, "records", (const char **)journal->sample_ids->pdata,
			 journal->sample_ids->len);
	return true;
}

bool journal_end(Store *store, bool succeeded, GError **error)
{
	Journal *journal = g_steal_pointer(&store->journal);
	const char *id = record_text(journal->change, "id");

	if (succeeded)
		record_remove(journal->change, "interrupted");

	bool ok = !id ||
		  (store_refresh(store, JOURNAL_ENTRIES, error) &&
		   store_edit_one(store, JOURNAL_CHANGES, id, complete_change, journal, error));

	record_unref(journal->change);
	g_ptr_array_unref(journal->sample_ids);
	g_free(journal);
	return ok;
}
