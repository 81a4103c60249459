#include "gaoku/library.h"
#include "gaoku/config.h"
#include "gaoku/files.h"
#include "gaoku/image.h"
#include "gaoku/text.h"

enum { LONGEST_PLAIN_ID = 400 };

Record *library_entry(const char *word, WordList list, WordType type)
{
	Record *entry = record_new();
	g_autofree char *key = text_fold(word);

	if (list == LIST_STOP)
		type = TYPE_NONE;
	if (list == LIST_WHITE && type == TYPE_NONE)
		type = TYPE_PHRASE;

	const char *type_name = type == TYPE_NONE ? NULL : word_type_names[type];
	g_autofree char *digest = strlen(key) > LONGEST_PLAIN_ID
					  ? g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1)
					  : NULL;

	record_take_text(entry, "id",
			 g_strjoin(":", word_list_names[list], type_name ?: "", digest ?: key, NULL));
	record_set_text(entry, "word", word);
	record_set_text(entry, "list", word_list_names[list]);
	record_set_text(entry, "type", type_name);
	return entry;
}

bool library_read_entry(const Record *entry, WordList *list, WordType *type)
{
	int index = text_choice(word_list_names, record_text(entry, "list") ?: "white");

	*list = index;
	*type = text_choice(word_type_names, record_text_or_empty(entry, "type"));
	return index >= 0 && record_text(entry, "word");
}

static bool add_to_builder(Record *entry, void *builder, G_GNUC_UNUSED GError **error)
{
	g_autofree char *word = word_clean(record_text_or_empty(entry, "word"), NULL);
	WordList list;
	WordType type;

	if (word && library_read_entry(entry, &list, &type))
		lexicon_builder_add(builder, word, list, type);
	return true;
}

/*
 * The mark was read before the words. If they change meanwhile, the image is labelled as older
 * than it is, and the next program compiles it again.
 */
static GBytes *compile(Store *store, const char *mark, const char *path, GError **error)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();

	if (!store_each(store, &(Selection){ WORDS, .order = ORDER_ID }, add_to_builder, builder, error))
		return NULL;

	GBytes *image = lexicon_compile(builder, mark, error);

	/* One who may not write to the home folder can still work, only with a slower start. */
	if (image && file_make_folder(config_home(), NULL))
		image_write(image, path, NULL);
	return image;
}

/* *image stays NULL if there never was a library. */
static bool open_image(Store *store, GBytes **image, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);
	g_autofree char *path = config_home_file("words.img");

	if (!mark || !*mark)
		return mark;
	*image = image_map(path, NULL);
	if (*image && lexicon_image_has_label(*image, mark))
		return true;
	g_bytes_unref(*image);
	*image = compile(store, mark, path, error);
	return *image;
}

Analyzer *library_analyzer(Store *store, GError **error)
{
	g_autoptr(Analyzer) analyzer = analyzer_new(error);
	g_autoptr(GBytes) image = NULL;

	if (!analyzer || !open_image(store, &image, error) ||
	    (image && !lexicon_add(analyzer->lexicon, image, error)))
		return NULL;
	return g_steal_pointer(&analyzer);
}

static bool create_entry(Record **record, size_t index, void *entries, G_GNUC_UNUSED GError **error)
{
	if (!*record)
		*record = record_copy(((GPtrArray *)entries)->pdata[index]);
	return true;
}

static bool change_library(Store *store, const GPtrArray *entries, EditFn edit, size_t *changed,
			   GError **error)
{
	g_autofree const char **ids = g_new(const char *, entries->len + 1);
	g_autofree Change *changes = g_new(Change, entries->len + 1);
	Edits edits = { WORDS, ids, entries->len, edit, (void *)entries, .changes = changes };
	g_autoptr(GBytes) image = NULL;

	for (size_t i = 0; i < entries->len; i++)
		ids[i] = record_text(entries->pdata[i], "id");
	if (!store_edit(store, &edits, error))
		return false;
	*changed = 0;
	for (size_t i = 0; i < entries->len; i++)
		*changed += changes[i] != CHANGE_NONE;
	return open_image(store, &image, error);
}

bool library_add(Store *store, const GPtrArray *entries, size_t *added, GError **error)
{
	return change_library(store, entries, create_entry, added, error);
}

bool library_remove(Store *store, const GPtrArray *entries, size_t *removed, GError **error)
{
	return change_library(store, entries, edit_erase, removed, error);
}
