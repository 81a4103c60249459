/*
 * Compares the current word lists with those saved in a checkpoint. The saved words are split into
 * parts, which are separate records written together with the checkpoint. On a cluster, a crash or
 * another run may lose a part. The checkpoint's words are then unknown, but never wrong.
 */
#include "word_changes.h"
#include "gaoku/store/job_fence.h"

enum {
	MAX_SEARCHED_WORDS = 2000,
	/*
	 * The most search terms in one query. A search cluster allows 1,024 clauses, and each term
	 * needs one clause for each field.
	 */
	MAX_QUERY_TEXTS = 100,
};

struct WordChanges {
	Store *store;
	/* The id of the checkpoint, and the id prefix of the records that hold its words. */
	char *name, *prefix;
	/* The checkpoint record as it was read from the store, or NULL if there is none. */
	Record *checkpoint;
	/* The current words, divided into hash buckets as a checkpoint stores them. */
	GHashTable *parts;
};

WordChanges *word_changes_open(Store *store, const char *name, const WordSource *words,
			       GError **error)
{
	g_autoptr(WordChanges) changes = g_new0(WordChanges, 1);

	changes->store = store;
	changes->name = g_strdup(name);
	changes->prefix = g_strconcat(name, ":words:", NULL);
	if (!store_get_one(store, CHECKPOINTS, name, &changes->checkpoint, error))
		return NULL;
	changes->parts = word_parts_new(words, changes->prefix);
	return g_steal_pointer(&changes);
}

void word_changes_free(WordChanges *changes)
{
	g_clear_pointer(&changes->parts, g_hash_table_unref);
	record_unref(changes->checkpoint);
	g_free(changes->prefix);
	g_free(changes->name);
	g_free(changes);
}

const Record *word_changes_note(const WordChanges *changes)
{
	return changes->checkpoint;
}

/*
 * Sets *words to a new array of the words that changed since the checkpoint. Leaves it NULL if one
 * of the records that hold the checkpoint's words is missing.
 */
static bool compare(const WordChanges *changes, GArray **words, GError **error)
{
	g_autoptr(GHashTable) added = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) removed = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GString) before = g_string_new(NULL);
	g_autoptr(GString) after = g_string_new(NULL);

	EACH_ENTRY(id, lines, changes->parts)
		g_hash_table_insert(added, id, lines);
	for (JsonIter old = json_iter(record_get(changes->checkpoint, "parts")); json_next(&old);) {
		g_autofree char *name = json_text(old.value);

		if (name && !g_hash_table_remove(added, name))
			g_ptr_array_add(removed, g_steal_pointer(&name));
	}

	g_autoptr(GPtrArray) parts = store_get(changes->store, CHECKPOINTS,
					       (const char **)removed->pdata, removed->len, error);

	if (!parts || g_ptr_array_find(parts, NULL, NULL))
		return parts;
	for (size_t i = 0; i < parts->len; i++)
		json_append_text(before, record_get(parts->pdata[i], "words"));
	EACH_ENTRY(id, lines, added)
		g_string_append(after, lines);
	*words = word_parts_compare(before->str, after->str);
	return true;
}

bool word_changes_by_list(const WordChanges *changes, GString *const lists[MAX_LISTS], bool *lost,
			  GError **error)
{
	g_autoptr(GArray) words = NULL;

	if (!compare(changes, &words, error))
		return false;
	*lost = !words;
	for (size_t i = 0; words && i < words->len; i++) {
		const ChangedWord *changed = &g_array_index(words, ChangedWord, i);

		for (int list = 0; list < MAX_LISTS; list++)
			if (lists[list] && changed->types & TYPE_BIT(list))
				g_string_append_printf(lists[list], "%s\n", changed->word);
	}
	return true;
}

/*
 * Returns a search query for a word, which ends at any tab. A line of poetry may have punctuation
 * anywhere, so the query asks only for its individual characters.
 */
static Query *query_for(const ChangedWord *changed)
{
	g_autofree char *word = g_strndup(changed->word, strcspn(changed->word, "\t"));
	g_autofree char *key = verse_key(word, strlen(word));

	if (!(changed->types & TYPE_BIT(TYPE_VERSE)) || !*key)
		return query_text(NULL, word);

	Query *all = query_all_of();

	for (const char *p = key; *p; p = g_utf8_next_char(p)) {
		g_autofree char *character = g_utf8_substring(p, 0, 1);

		query_add(all, query_text(NULL, character));
	}
	return all;
}

GPtrArray *changed_words_queries(const GArray *words)
{
	if (words->len > MAX_SEARCHED_WORDS)
		return NULL;

	GPtrArray *queries = g_ptr_array_new_with_free_func((GDestroyNotify)query_free);
	size_t texts = MAX_QUERY_TEXTS;

	EACH(const ChangedWord, word, words) {
		Query *query = query_for(word);

		if (texts >= MAX_QUERY_TEXTS) {
			g_ptr_array_add(queries, query_some_of(1));
			texts = 0;
		}
		texts += MAX(query->children->len, 1);
		query_add(queries->pdata[queries->len - 1], query);
	}
	return queries;
}

bool word_changes_queries(WordChanges *changes, GPtrArray **queries, GError **error)
{
	g_autoptr(GArray) words = NULL;

	if (changes->checkpoint && !compare(changes, &words, error))
		return false;
	*queries = words ? changed_words_queries(words) : NULL;
	return true;
}

static Record *checkpoint_new(const WordChanges *changes, const Record *note)
{
	g_autoptr(GList) ids =
		g_list_sort(g_hash_table_get_keys(changes->parts), (GCompareFunc)strcmp);
	Record *checkpoint = record_copy(note);
	GString *list = g_string_new("[");

	for (const GList *id = ids; id; id = id->next)
		json_append_string(g_string_append(list, id->prev ? "," : ""), id->data);
	record_take_bytes(checkpoint, "parts", g_string_append_c(list, ']'));
	return checkpoint;
}

/*
 * Returns the ids of the records that saving a checkpoint changes: the checkpoint itself, the
 * buckets of words that are not stored yet, and the buckets that are obsolete.
 */
static GPtrArray *list_edits(const WordChanges *changes, GError **error)
{
	g_autoptr(GPtrArray) stored = store_select(
		changes->store, &(Selection){ CHECKPOINTS, .only_field = "id" }, error);
	g_autoptr(GList) needed = g_hash_table_get_keys(changes->parts);
	g_autoptr(GHashTable) present = g_hash_table_new(g_str_hash, g_str_equal);

	if (!stored)
		return NULL;

	GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(ids, g_strdup(changes->name));
	for (size_t i = 0; i < stored->len; i++) {
		const char *id = record_text_or_empty(stored->pdata[i], "id");

		if (g_hash_table_contains(changes->parts, id))
			g_hash_table_add(present, (char *)id);
		else if (g_str_has_prefix(id, changes->prefix))
			g_ptr_array_add(ids, g_strdup(id));
	}
	for (const GList *id = needed; id; id = id->next)
		if (!g_hash_table_contains(present, id->data))
			g_ptr_array_add(ids, g_strdup(id->data));
	return ids;
}

typedef struct {
	const WordChanges *changes;
	const GPtrArray *ids;
	const Record *checkpoint;
	bool overtaken;
} Commit;

static bool edit_part(Record **record, size_t index, void *data, G_GNUC_UNUSED GError **error)
{
	const Commit *commit = data;
	const char *lines = g_hash_table_lookup(commit->changes->parts, commit->ids->pdata[index]);

	record_unref(*record);
	*record = lines ? record_new() : NULL;
	if (lines)
		record_set_text(*record, "words", lines);
	return true;
}

static bool edit(Record **record, size_t index, void *data, GError **error)
{
	Commit *commit = data;

	if (index > 0)
		return commit->overtaken || edit_part(record, index, data, error);
	commit->overtaken = !json_equal(record_get(*record, "_version"),
					record_get(commit->changes->checkpoint, "_version"));
	if (commit->overtaken)
		return true;
	record_unref(*record);
	*record = record_copy(commit->checkpoint);
	return true;
}

bool word_changes_commit(WordChanges *changes, const Record *note, GError **error)
{
	g_autoptr(Record) checkpoint = checkpoint_new(changes, note);
	g_autoptr(GPtrArray) ids = list_edits(changes, error);

	if (!ids || !fence_check(changes->store, error))
		return false;
	Commit commit = { changes, ids, checkpoint, false };
	Edits edits = { CHECKPOINTS, (const char **)ids->pdata, ids->len, edit, .data = &commit };

	return store_edit(changes->store, &edits, error);
}

Record *word_changes_stage(WordChanges *changes, const Record *note, GError **error)
{
	g_autoptr(GPtrArray) ids = list_edits(changes, error);

	if (!ids)
		return NULL;
	g_ptr_array_remove_index(ids, 0);
	for (JsonIter it = json_iter(record_get(changes->checkpoint, "parts")); json_next(&it);) {
		g_autofree char *id = json_text(it.value);
		unsigned index;

		if (id && g_ptr_array_find_with_equal_func(ids, id, g_str_equal, &index) &&
		    !g_hash_table_contains(changes->parts, id))
			g_ptr_array_remove_index_fast(ids, index);
	}

	Edits edits = { CHECKPOINTS, (const char **)ids->pdata, ids->len, edit_part,
			.data = &(Commit){ changes, .ids = ids } };

	return store_edit(changes->store, &edits, error) ? checkpoint_new(changes, note) : NULL;
}
