/* This file lists, adds and removes the entries of the word library. */
#include "compiled_cache.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/backend.h"
#include "gaoku/store/learned_words.h"
#include "gaoku/store/pending_words.h"

enum { MAX_PLAIN_KEY_BYTES = 400, MAX_LOOKUP_WORDS = 1000 };

static WordList list_of(const ListedWord *word)
{
	return MAX(word->list, LIST_WHITE);
}

static bool has_types(WordList list)
{
	return list == LIST_WHITE || list == LIST_BLACK;
}

static WordType type_of(const ListedWord *word)
{
	if (!has_types(list_of(word)))
		return TYPE_NONE;
	return list_of(word) == LIST_WHITE && word->type == TYPE_NONE ? TYPE_PHRASE : word->type;
}

char *wordlib_id(const ListedWord *word)
{
	WordType type = type_of(word);
	g_autofree char *key = type == TYPE_VERSE ? verse_key(word->word, strlen(word->word))
			       : word->list == LIST_ALIAS ? alias_key(word->word)
							  : text_fold(word->word);
	g_autofree char *digest = NULL;

	if (strlen(key) > MAX_PLAIN_KEY_BYTES)
		digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);

	return g_strjoin(":", word_list_names[list_of(word)], word_type_name(type) ?: "",
			 digest ?: key, NULL);
}

typedef struct {
	RecordFn callback;
	void *data;
} EntryCallback;

/*
 * Passes a word library entry on unless it is disabled. Putting that test in the store query would
 * make the store check every entry against the whole query again.
 */
static bool emit_if_enabled(Record *entry, void *data, GError **error)
{
	const EntryCallback *target = data;

	return !record_is_enabled(entry) || target->callback(entry, target->data, error);
}

bool wordlib_each(Store *store, WordList list, RecordFn callback, void *data, GError **error)
{
	g_autoptr(Query) listed =
		query_add(query_some_of(1), query_equals("list", word_list_names[list]));

	if (list == LIST_WHITE)
		query_add(listed, query_equals("list", ""));
	if (!store->backend->freeze(store->backend, true, error))
		return false;

	bool ok = store_each(store, &(Selection){ WORDS, listed, .order = ORDER_ID },
			     emit_if_enabled, &(EntryCallback){ callback, data }, error);

	return store->backend->freeze(store->backend, false, ok ? error : NULL) && ok;
}

/* The id of an entry to change, with the word to add, or NULL to remove the entry. */
typedef struct {
	char *id;
	const ListedWord *word;
} Target;

static void target_clear(void *data)
{
	g_free(((Target *)data)->id);
}

static GArray *targets_new(void)
{
	GArray *targets = g_array_new(false, false, sizeof(Target));

	g_array_set_clear_func(targets, target_clear);
	return targets;
}

static int by_id(const void *a, const void *b)
{
	return strcmp(((const Target *)a)->id, ((const Target *)b)->id);
}

/*
 * Fails if adding the words would exceed the capacity of the compiled word library. A library that
 * cannot be compiled stops every program.
 */
static bool check_capacity(GBytes *image, const GArray *targets, GError **error)
{
	g_autoptr(GString) characters = g_string_new(NULL);

	for (size_t i = 0; i < targets->len; i++) {
		const ListedWord *word = g_array_index(targets, Target, i).word;

		if (word)
			g_string_append(g_string_append(characters, word->word), word->name ?: "");
	}
	return lexicon_image_has_room(image, characters->str, error);
}

typedef struct {
	Store *store;
	/*
	 * The edits to apply to the word library. Their `data` is the array of Target, which lists
	 * the entries to change.
	 */
	Edits edits;
} TargetWrite;

static bool write_targets(GBytes *image, void *data, GError **error)
{
	const TargetWrite *write = data;

	return check_capacity(image, write->edits.data, error) &&
	       store_edit(write->store, &write->edits, error);
}

/*
 * Applies an edit to the given word library entries in order of id, which makes later reads in that
 * order far faster.
 */
static bool edit_targets(Store *store, GArray *targets, EditFn edit, size_t *changed,
			 GError **error)
{
	g_autofree Change *changes = g_new(Change, targets->len + 1);
	g_autofree const char **ids = g_new(const char *, targets->len + 1);
	TargetWrite write = { store,
			      { WORDS, ids, targets->len, edit, targets, .changes = changes } };

	g_array_sort(targets, by_id); /* a stable sort, so the first of two spellings is kept */
	for (size_t i = 0; i < targets->len; i++)
		ids[i] = g_array_index(targets, Target, i).id;
	if (targets->len && !wordlib_change_with_image(store, write_targets, &write, error))
		return false;
	*changed = 0;
	for (size_t i = 0; i < targets->len; i++)
		*changed += changes[i] != CHANGE_NONE;
	return true;
}

static bool create_entry(Record **entry, size_t index, void *targets, G_GNUC_UNUSED GError **error)
{
	const ListedWord *word = g_array_index((GArray *)targets, Target, index).word;

	if (*entry && word->name)
		record_set_text(*entry, "name", word->name);
	if (*entry)
		return true;
	*entry = record_new();
	record_set_text(*entry, "word", word->word);
	record_set_text(*entry, "list", word_list_names[list_of(word)]);
	record_set_text(*entry, "type", word_type_name(type_of(word)));
	record_set_text(*entry, "name", word->name);
	return true;
}

/*
 * Counts the word library entries that a write would add or erase. An entry that is named twice
 * counts once.
 */
static bool count_changes(Store *store, GArray *targets, size_t *changed, GError **error)
{
	g_array_sort(targets, by_id);
	*changed = 0;
	for (size_t first = 0; first < targets->len; first += MAX_LOOKUP_WORDS) {
		const Target *batch = &g_array_index(targets, Target, first);
		size_t count = MIN(targets->len - first, MAX_LOOKUP_WORDS);
		const char *ids[MAX_LOOKUP_WORDS];

		for (size_t i = 0; i < count; i++)
			ids[i] = batch[i].id;

		g_autoptr(GPtrArray) entries = store_get(store, WORDS, ids, count, error);

		if (!entries)
			return false;
		for (size_t i = 0; i < count; i++) {
			bool is_repeat = first + i > 0 && by_id(batch + i - 1, batch + i) == 0;
			const char *name = batch[i].word ? batch[i].word->name : NULL;
			bool is_wanted = batch[i].word;
			bool is_stored = name ? record_is(entries->pdata[i], "name", name)
					      : !!entries->pdata[i];

			*changed += !is_repeat && is_wanted != is_stored;
		}
	}
	return true;
}

bool wordlib_add(Store *store, const GArray *words, bool dry_run, size_t *added, GError **error)
{
	g_autoptr(GArray) targets = targets_new();

	for (size_t i = 0; i < words->len; i++) {
		const ListedWord *word = &g_array_index(words, ListedWord, i);

		g_array_append_vals(targets, &(Target){ wordlib_id(word), word }, 1);
	}
	if (dry_run)
		return count_changes(store, targets, added, error);
	return learned_words_reject_added(store, words, error) &&
	       edit_targets(store, targets, create_entry, added, error);
}

/* Appends the ids that a word may be stored under, and returns how many there are. */
static size_t add_possible_ids(GPtrArray *ids, ListedWord word)
{
	size_t before = ids->len;
	bool any_type = word.type == TYPE_NONE && has_types(list_of(&word));

	do
		g_ptr_array_add(ids, wordlib_id(&word));
	while (any_type && ++word.type < TYPE_COUNT);
	return ids->len - before;
}

typedef struct {
	GArray *targets;
	/*
	 * The whitelisted words and stop words, one per line. These are the lists that the
	 * cluster's IK Chinese analyzer uses.
	 */
	GString *spellings;
} FoundEntries;

static void add_found(FoundEntries *found, const char *id, const Record *entry)
{
	g_array_append_vals(found->targets, &(Target){ .id = g_strdup(id) }, 1);
	if (!record_is(entry, "list", word_list_names[LIST_BLACK]) &&
	    !record_is(entry, "list", word_list_names[LIST_ALIAS]))
		g_string_append_printf(found->spellings, "%s\n",
				       record_text_or_empty(entry, "word"));
}

static bool find_entries(Store *store, const ListedWord *words, size_t count, FoundEntries *found,
			 GPtrArray *absent, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	size_t id_counts[MAX_LOOKUP_WORDS];

	for (size_t i = 0; i < count; i++)
		id_counts[i] = add_possible_ids(ids, words[i]);

	g_autoptr(GPtrArray) entries =
		store_get(store, WORDS, (const char **)ids->pdata, ids->len, error);

	for (size_t i = 0, at = 0; entries && i < count; i++) {
		size_t before = found->targets->len;

		for (size_t end = at + id_counts[i]; at < end; at++)
			if (entries->pdata[at])
				add_found(found, ids->pdata[at], entries->pdata[at]);
		if (found->targets->len == before)
			g_ptr_array_add(absent, (void *)&words[i]);
	}
	return entries;
}

static bool remove_listed(Store *store, const GArray *words, bool dry_run, size_t *removed,
			  GPtrArray *absent, GError **error)
{
	g_autoptr(GArray) targets = targets_new();
	g_autoptr(GString) spellings = g_string_new(NULL);
	FoundEntries found = { targets, spellings };

	for (size_t i = 0; i < words->len; i += MAX_LOOKUP_WORDS)
		if (!find_entries(store, &g_array_index(words, ListedWord, i),
				  MIN(words->len - i, MAX_LOOKUP_WORDS), &found, absent, error))
			return false;
	if (dry_run)
		return count_changes(store, targets, removed, error);
	/*
	 * Queue the words for reindexing in external indexes before removing them, so that a crash
	 * cannot leave a removal unnoticed.
	 */
	return pending_words_add_removed(store, spellings->str, error) &&
	       edit_targets(store, targets, edit_erase, removed, error);
}

bool wordlib_remove(Store *store, const GArray *words, bool dry_run, size_t *removed,
		    GPtrArray *absent, GError **error)
{
	return remove_listed(store, words, dry_run, removed, absent, error) &&
	       learned_words_reject_removed(store, words, dry_run, removed, absent, error);
}
