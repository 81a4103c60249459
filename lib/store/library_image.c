/*
 * An image is labelled with the store's change mark, read before the words: if they change
 * meanwhile it looks older than it is, never newer. Only the holder of words.lock replaces the
 * file, and it reads the mark under the lock, so an older image never lands on a newer one.
 */
#include "library_image.h"
#include "gaoku/config.h"
#include "gaoku/files.h"
#include "gaoku/image.h"
#include "gaoku/text.h"

#include <fcntl.h>
#include <sys/file.h>

/* `store put -c words` may have stored anything; what is no entry is passed over. */
static bool add_entry(Record *entry, void *builder, G_GNUC_UNUSED GError **error)
{
	g_autofree char *word = word_clean(record_text_or_empty(entry, "word"), NULL);
	int list = text_choice(word_list_names, record_text(entry, "list") ?: "white");

	if (word && list >= 0)
		lexicon_builder_add(
			builder, word, list,
			text_choice(word_type_names, record_text_or_empty(entry, "type")));
	return true;
}

static GBytes *compile(Store *store, const char *mark, GError **error)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();

	if (!store_each(store, &(Selection){ WORDS, .order = ORDER_ID }, add_entry, builder, error))
		return NULL;
	return lexicon_compile(builder, mark, error);
}

/* The file's image if it has this label, else NULL. */
static GBytes *map_current(const char *mark)
{
	g_autofree char *path = config_home_file("words.img");
	g_autoptr(GBytes) image = image_map(path, NULL);

	return image && lexicon_image_has_label(image, mark) ? g_steal_pointer(&image) : NULL;
}

/* Closing the file frees the lock. */
static FILE *take_lock(int how, GError **error)
{
	g_autofree char *path = config_home_file("words.lock");

	if (!file_make_folder(config_home(), error))
		return NULL;

	int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
	g_autoptr(FILE) lock = fd < 0 ? NULL : fdopen(fd, "r");

	if (lock && flock(fd, how) == 0)
		return g_steal_pointer(&lock);
	error_set_errno(error, EX_CANTCREAT, "could not lock \"%s\"", path);
	return NULL;
}

/* Sets *image even if it then cannot be saved. */
static bool renew(Store *store, bool save, GBytes **image, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);
	g_autofree char *path = config_home_file("words.img");

	if (!mark || (*image = map_current(mark)))
		return mark;
	*image = compile(store, mark, error);
	return *image && (!save || image_write(*image, path, error));
}

bool library_image_open(Store *store, GBytes **image, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);

	if (!mark || !*mark || (*image = map_current(mark)))
		return mark;

	/* One who may not write to the home folder can still work, only with a slower start. */
	g_autoptr(FILE) lock = take_lock(LOCK_EX | LOCK_NB, NULL);
	g_autoptr(GError) cause = NULL;

	return renew(store, lock, image, &cause) || *image || fail_with(error, &cause);
}

bool library_image_refresh(Store *store, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);

	if (!mark || !*mark)
		return mark;

	g_autoptr(FILE) lock = take_lock(LOCK_EX, error);
	g_autoptr(GBytes) image = NULL;

	return lock && renew(store, true, &image, error);
}

Analyzer *library_analyzer(Store *store, GError **error)
{
	g_autoptr(Analyzer) analyzer = analyzer_new(error);
	g_autoptr(GBytes) image = NULL;

	if (!analyzer || !library_image_open(store, &image, error) ||
	    (image && !lexicon_add(analyzer->lexicon, image, error)))
		return NULL;
	return g_steal_pointer(&analyzer);
}
