/* This file stores, withdraws and rejects the learned entries of the word library. */
#include "compiled_cache.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/learned_words.h"

#include <inttypes.h>

char *learned_word_id(const char *word, WordType type)
{
	g_autofree char *key = text_fold(word);

	return g_strjoin(":", LEARNED_LIST, word_type_name(type) ?: "", key, NULL);
}

Record *learned_word_new(const char *word, WordType type, const Record *evidence)
{
	Record *entry = record_new();

	record_take_text(entry, "id", learned_word_id(word, type));
	record_set_text(entry, "word", word);
	record_set_text(entry, "list", LEARNED_LIST);
	record_set_text(entry, "type", word_type_name(type));
	record_take_bytes(entry, "learned", record_json(evidence));
	return entry;
}

Record *learned_alias_new(const char *alias, const char *name, const Record *evidence)
{
	Record *entry = learned_word_new(alias, TYPE_NONE, evidence);

	record_take_text(entry, "id", learned_alias_id(alias));
	record_set_text(entry, "name", name);
	return entry;
}

WordType learned_word_type(const Record *entry)
{
	return text_choice(word_type_names, record_text_or_empty(entry, "type"));
}

Record *learned_word_describe(const Record *entry)
{
	WordType type = learned_word_type(entry);
	WordList list = type == TYPE_NONE ? LIST_WHITE : LIST_BLACK;
	Record *shown = record_new();

	record_copy_field(shown, entry, "word");
	record_set_text(shown, "list",
			word_list_names[record_text(entry, "name") ? LIST_ALIAS : list]);
	record_set(shown, "type", type == TYPE_NONE ? JSON("null") : record_get(entry, "type"));
	record_copy_field(shown, entry, "name");
	record_copy_field(shown, entry, "learned");
	return shown;
}

static GPtrArray *read_list(Store *store, const char *list, GError **error)
{
	g_autoptr(Query) listed = query_equals("list", list);

	return store_select(store, &(Selection){ WORDS, listed, .order = ORDER_ID }, error);
}

GPtrArray *learned_words_read(Store *store, GError **error)
{
	return read_list(store, LEARNED_LIST, error);
}

GHashTable *learned_words_rejected_ids(Store *store, GError **error)
{
	g_autoptr(GPtrArray) entries = read_list(store, REJECTED_LIST, error);
	GHashTable *ids = entries ? string_map_new(NULL) : NULL;

	for (size_t i = 0; entries && i < entries->len; i++)
		g_hash_table_add(ids, g_strdup(record_text_or_empty(entries->pdata[i], "id")));
	return ids;
}

char *learned_alias_id(const char *alias)
{
	g_autofree char *key = alias_key(alias);

	return g_strdup_printf(LEARNED_LIST ":alias:%016" PRIx64, text_hash(key, strlen(key), 0));
}

bool learned_word_is_overruled(const Lexicon *lexicon, const char *word, WordType type)
{
	WordFlags flags = lexicon_find(lexicon, word, strlen(word));

	if (flags.spelling || flags.black || flags.stop)
		return true;
	return type != TYPE_NONE && alias_main_name(lexicon, word, strlen(word));
}

/* A write to learned entries. The first `created` are stored, and `change` is made to the rest. */
typedef struct {
	Store *store;
	GPtrArray *entries;
	size_t created;
	EditFn change;
	const Lexicon *lexicon;
} LearnedWrite;

static bool edit_entry(Record **entry, size_t index, void *data, GError **error)
{
	const LearnedWrite *write = data;
	const Record *given = write->entries->pdata[index];

	if (index >= write->created)
		return !record_is(*entry, "list", LEARNED_LIST) ||
		       write->change(entry, index, NULL, error);

	bool is_overruled = record_is(given, "list", LEARNED_LIST) && !record_text(given, "name") &&
			    learned_word_is_overruled(write->lexicon, record_text(given, "word"),
						      learned_word_type(given));

	if (!*entry && !is_overruled)
		*entry = record_copy(given);
	return true;
}

static bool write_entries(GBytes *image, void *data, GError **error)
{
	LearnedWrite *write = data;
	const GPtrArray *entries = write->entries;
	g_autoptr(Lexicon) lexicon = lexicon_new(error);
	g_autoptr(GString) characters = g_string_new(NULL);
	g_autofree const char **ids = g_new(const char *, entries->len);
	Edits edits = { WORDS, ids, entries->len, edit_entry, .data = write };

	for (size_t i = 0; i < entries->len; i++) {
		ids[i] = record_text_or_empty(entries->pdata[i], "id");
		g_string_append(characters, record_text_or_empty(entries->pdata[i], "word"));
	}
	write->lexicon = lexicon;
	return lexicon && lexicon_add(lexicon, image, error) &&
	       lexicon_image_has_room(image, characters->str, error) &&
	       store_edit(write->store, &edits, error);
}

static bool apply(LearnedWrite write, GError **error)
{
	return !write.entries->len ||
	       wordlib_change_with_image(write.store, write_entries, &write, error);
}

bool learned_words_update(Store *store, const GPtrArray *learned, const GPtrArray *withdrawn,
			  GError **error)
{
	g_autoptr(GPtrArray) entries = g_ptr_array_new();

	g_ptr_array_extend(entries, (GPtrArray *)learned, NULL, NULL);
	g_ptr_array_extend(entries, (GPtrArray *)withdrawn, NULL, NULL);
	return apply((LearnedWrite){ store, entries, learned->len, .change = edit_erase }, error);
}

static bool count_containing(Store *store, const char *text, bool only_enabled, size_t *count,
			     GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_text(NULL, text));

	if (only_enabled)
		query_add(query, query_equals("status", status_names[STATUS_ENABLE]));
	return store_count(store, ARTICLES, query, count, error);
}

/* Returns the longest text that an entry quotes from the articles, which contains its word. */
static char *quoted_text(const Record *entry)
{
	g_autoptr(Record) evidence = record_member(entry, "learned");

	return g_strdup(record_text(evidence, "inside") ?: record_text_or_empty(entry, "word"));
}

GPtrArray *learned_words_unsupported(Store *store, GError **error)
{
	g_autoptr(GPtrArray) entries = learned_words_read(store, error);
	g_autoptr(GPtrArray) unsupported = record_array_new();

	if (!entries)
		return NULL;
	for (size_t i = 0; i < entries->len; i++) {
		Record *entry = entries->pdata[i];
		g_autofree char *text = quoted_text(entry);
		size_t count;

		if (!count_containing(store, text, true, &count, error))
			return NULL;
		if (count < (record_text(entry, "name") ? 1 : MIN_LEARNED_ARTICLES))
			g_ptr_array_add(unsupported, record_ref(entry));
	}
	return g_steal_pointer(&unsupported);
}

static bool lists_word(const Record *checkpoint, const char *word, G_GNUC_UNUSED void *data)
{
	return strstr(record_text_or_empty(checkpoint, "words"), word);
}

/* A step that misses a part of its checkpoint starts afresh, so this is done only if need be. */
static bool erase_from_checkpoints(Store *store, const char *word, GError **error)
{
	g_autoptr(Query) listing = query_test(lists_word, word, NULL);
	size_t articles, erased = 0;

	return count_containing(store, word, false, &articles, error) &&
	       (articles || store_erase_matching(store, CHECKPOINTS, listing, &erased, error));
}

bool learned_words_withdraw_unsupported(Store *store, GError **error)
{
	g_autoptr(GPtrArray) entries = learned_words_unsupported(store, error);

	for (size_t i = 0; entries && i < entries->len; i++)
		if (!erase_from_checkpoints(store, record_text_or_empty(entries->pdata[i], "word"),
					    error))
			return false;
	return entries && apply((LearnedWrite){ store, entries, .change = edit_erase }, error);
}

static bool reject(Record **entry, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED void *data,
		   G_GNUC_UNUSED GError **error)
{
	record_set_text(*entry, "list", REJECTED_LIST);
	record_remove(*entry, "learned");
	return true;
}

/* Tests whether an editor's change to a word decides about its learned entry of some type. */
typedef bool (*DecidesFn)(const ListedWord *word, WordType learned);

static bool adding_decides(const ListedWord *word, WordType learned)
{
	if (word->list == LIST_STOP)
		return false;
	if (learned != TYPE_NONE)
		return word->type == learned;
	return word->list != LIST_BLACK || word->type == TYPE_NONE;
}

static bool removing_decides(const ListedWord *word, WordType learned)
{
	int list = learned == TYPE_NONE ? LIST_WHITE : LIST_BLACK;

	return MAX(word->list, LIST_WHITE) == list &&
	       (word->type == TYPE_NONE || word->type == learned);
}

/* Returns the new id of the entry of some type that a word decides about, or NULL. */
static char *decided_id(const ListedWord *word, WordType type, DecidesFn decides)
{
	if (word->list == LIST_ALIAS)
		return type == TYPE_NONE ? learned_alias_id(word->word) : NULL;
	return decides(word, type) ? learned_word_id(word->word, type) : NULL;
}

/*
 * Returns a new array of the learned entries that the words decide about. Each word that does so is
 * taken out of `absent`, unless that is NULL.
 */
static GPtrArray *find_decided(Store *store, const GArray *words, DecidesFn decides,
			       GPtrArray *absent, GError **error)
{
	g_autoptr(GPtrArray) entries = learned_words_read(store, error);
	g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal);

	if (!entries)
		return NULL;

	GPtrArray *decided = record_array_new();

	for (size_t i = 0; i < entries->len; i++)
		g_hash_table_insert(by_id, (char *)record_text_or_empty(entries->pdata[i], "id"),
				    entries->pdata[i]);
	for (size_t i = 0; entries->len && i < words->len; i++) {
		ListedWord *word = &g_array_index(words, ListedWord, i);

		for (WordType type = TYPE_NONE; type <= TYPE_ORG; type++) {
			g_autofree char *id = decided_id(word, type, decides);
			Record *entry = id ? g_hash_table_lookup(by_id, id) : NULL;

			if (entry && absent)
				g_ptr_array_remove(absent, word);
			if (entry && !g_ptr_array_find(decided, entry, NULL))
				g_ptr_array_add(decided, record_ref(entry));
		}
	}
	return decided;
}

bool learned_words_reject_added(Store *store, const GArray *words, GError **error)
{
	g_autoptr(GPtrArray) entries = find_decided(store, words, adding_decides, NULL, error);

	return entries && apply((LearnedWrite){ store, entries, .change = reject }, error);
}

/* Returns a new array with a rejected entry for each alias that was found and removed. */
static GPtrArray *rejected_aliases(const GArray *words, GPtrArray *absent)
{
	GPtrArray *entries = record_array_new();

	EACH(const ListedWord, word, words) {
		if (word->list != LIST_ALIAS || g_ptr_array_find(absent, word, NULL))
			continue;

		Record *entry = record_new();

		record_take_text(entry, "id", learned_alias_id(word->word));
		record_set_text(entry, "word", word->word);
		record_set_text(entry, "list", REJECTED_LIST);
		g_ptr_array_add(entries, entry);
	}
	return entries;
}

bool learned_words_reject_removed(Store *store, const GArray *words, bool dry_run, size_t *removed,
				  GPtrArray *absent, GError **error)
{
	g_autoptr(GPtrArray) entries = rejected_aliases(words, absent);
	size_t created = entries->len;
	GPtrArray *decided = find_decided(store, words, removing_decides, absent, error);

	if (!decided)
		return false;
	*removed += decided->len;
	g_ptr_array_extend_and_steal(entries, decided);
	return dry_run || apply((LearnedWrite){ store, entries, created, .change = reject }, error);
}
