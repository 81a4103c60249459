/* Changes to the word library. */
#include "gaoku/text.h"
#include "library_image.h"

enum { LONGEST_PLAIN_KEY = 400, LOOKUP_BATCH = 1000 };

static WordList list_of(const ListedWord *word)
{
	return MAX(word->list, LIST_WHITE);
}

static WordType type_of(const ListedWord *word)
{
	if (list_of(word) == LIST_STOP)
		return TYPE_NONE;
	return list_of(word) == LIST_WHITE && word->type == TYPE_NONE ? TYPE_PHRASE : word->type;
}

char *library_id(const ListedWord *word)
{
	WordType type = type_of(word);
	g_autofree char *key = type == TYPE_VERSE ? verse_key(word->word, strlen(word->word))
						  : text_fold(word->word);
	g_autofree char *digest =
		strlen(key) > LONGEST_PLAIN_KEY
			? g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1)
			: NULL;

	return g_strjoin(":", word_list_names[list_of(word)], word_type_name(type) ?: "",
			 digest ?: key, NULL);
}

static bool change(Store *store, const GPtrArray *ids, EditFn edit, const void *data,
		   size_t *changed, GError **error)
{
	g_autofree Change *changes = g_new(Change, ids->len + 1);
	Edits edits = { WORDS,	      (const char **)ids->pdata, ids->len, edit,
			(void *)data, .changes = changes };

	if (!store_edit(store, &edits, error))
		return false;
	*changed = 0;
	for (size_t i = 0; i < ids->len; i++)
		*changed += changes[i] != CHANGE_NONE;
	return library_image_refresh(store, error) ||
	       fail_hint(error,
			 "the words are stored, but programs start slowly until this is mended");
}

static bool create_entry(Record **entry, size_t index, void *words, G_GNUC_UNUSED GError **error)
{
	const ListedWord *word = &g_array_index((GArray *)words, ListedWord, index);

	if (*entry)
		return true;
	*entry = record_new();
	record_set_text(*entry, "word", word->word);
	record_set_text(*entry, "list", word_list_names[list_of(word)]);
	record_set_text(*entry, "type", word_type_name(type_of(word)));
	return true;
}

/* A library that cannot be compiled would stop every program, so it is never stored. */
static bool check_room(Store *store, const GArray *words, GError **error)
{
	g_autoptr(GBytes) image = NULL;
	g_autoptr(GString) characters = g_string_new(NULL);

	for (size_t i = 0; i < words->len; i++)
		g_string_append(characters, g_array_index(words, ListedWord, i).word);
	return library_image_open(store, &image, error) &&
	       lexicon_image_has_room(image, characters->str, error);
}

bool library_add(Store *store, const GArray *words, size_t *added, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_full(words->len, g_free);

	for (size_t i = 0; i < words->len; i++)
		g_ptr_array_add(ids, library_id(&g_array_index(words, ListedWord, i)));
	return check_room(store, words, error) &&
	       change(store, ids, create_entry, words, added, error);
}

/* The ids that a word may be stored under. */
static size_t add_possible_ids(GPtrArray *ids, ListedWord word)
{
	size_t before = ids->len;
	bool any_type = word.type == TYPE_NONE && word.list != LIST_STOP;

	do
		g_ptr_array_add(ids, library_id(&word));
	while (any_type && ++word.type < TYPE_COUNT);
	return ids->len - before;
}

static bool find_entries(Store *store, const ListedWord *words, size_t count, GPtrArray *found,
			 GPtrArray *absent, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	size_t tries[LOOKUP_BATCH];

	for (size_t i = 0; i < count; i++)
		tries[i] = add_possible_ids(ids, words[i]);

	g_autoptr(GPtrArray) entries =
		store_get(store, WORDS, (const char **)ids->pdata, ids->len, error);

	for (size_t i = 0, at = 0; entries && i < count; i++) {
		size_t before = found->len;

		for (size_t end = at + tries[i]; at < end; at++)
			if (entries->pdata[at])
				g_ptr_array_add(found, g_strdup(ids->pdata[at]));
		if (found->len == before)
			g_ptr_array_add(absent, (void *)&words[i]);
	}
	return entries;
}

bool library_remove(Store *store, const GArray *words, size_t *removed, GPtrArray *absent,
		    GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < words->len; i += LOOKUP_BATCH)
		if (!find_entries(store, &g_array_index(words, ListedWord, i),
				  MIN(words->len - i, LOOKUP_BATCH), ids, absent, error))
			return false;
	return change(store, ids, edit_erase, NULL, removed, error);
}
