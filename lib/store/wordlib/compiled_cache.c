/*
 * This file keeps words.img, a compiled copy of the word library, up to date.
 *
 * The copy is labelled with a token that changes with every write to the library, and which is read
 * before the words. If the words change meanwhile, the copy looks older than it is, never newer.
 * Only the holder of words.lock replaces the file, and it reads the token under the lock, so an
 * older copy never replaces a newer one.
 *
 * A writer also holds words.busy from before its change until the copy is current again. The copy
 * then lacks only an unfinished change, so programs use it without waiting.
 */
#include "compiled_cache.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/mapped_image.h"
#include "gaoku/core/text.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/learned_words.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

static void add_alias(LexiconBuilder *builder, const char *word, const Record *entry)
{
	g_autoptr(GArray) checked = listed_words_new();

	if (listed_words_add_alias(checked, word, record_text_or_empty(entry, "name"), NULL))
		lexicon_builder_add_alias(builder, word,
					  g_array_index(checked, ListedWord, 0).name);
}

static void add_learned(LexiconBuilder *builder, const char *word, const Record *entry)
{
	g_autoptr(Record) evidence = record_member(entry, "learned");
	g_autofree char *name = word_clean(record_text_or_empty(entry, "name"), NULL);
	WordType type = learned_word_type(entry);
	WordType usual = text_choice(word_type_names, record_text_or_empty(evidence, "usually"));

	if (name)
		lexicon_builder_add_learned_alias(builder, word, name);
	else if (type == TYPE_NONE)
		lexicon_builder_add_learned(builder, word);
	else
		lexicon_builder_add_false_name(builder, word, type, usual);
}

/*
 * Adds an entry to the word library that is being compiled. Invalid entries, which `store put -c
 * words` allows, are skipped.
 */
static bool add_entry(Record *entry, void *builder, G_GNUC_UNUSED GError **error)
{
	g_autofree char *word = word_clean(record_text_or_empty(entry, "word"), NULL);
	int list = text_choice(word_list_names, record_text(entry, "list") ?: "white");
	int type = text_choice(word_type_names, record_text_or_empty(entry, "type"));

	if (word && record_is(entry, "list", LEARNED_LIST))
		add_learned(builder, word, entry);
	if (!word || list < 0 || !record_is_enabled(entry))
		return true;
	if (list == LIST_ALIAS)
		add_alias(builder, word, entry);
	else
		lexicon_builder_add(builder, word, list, type);
	return true;
}

static GBytes *compile(Store *store, const char *mark, GError **error)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();

	if (!store_each(store, &(Selection){ WORDS, .order = ORDER_ID }, add_entry, builder, error))
		return NULL;
	return lexicon_compile(builder, mark, error);
}

static GBytes *map_image(void)
{
	g_autofree char *path = config_home_file("words.img");

	return image_map(path, NULL);
}

/*
 * Maps the compiled word library, words.img, into memory. Returns NULL if it is out of date, that
 * is, not labelled with the version token `mark`.
 */
static GBytes *map_current(const char *mark)
{
	g_autoptr(GBytes) image = map_image();

	return image && lexicon_image_has_label(image, mark) ? g_steal_pointer(&image) : NULL;
}

/* Locks a file in the home folder until it is closed. Fails with EX_TEMPFAIL if it is locked. */
static FILE *take_lock(const char *name, int how, GError **error)
{
	g_autofree char *path = config_home_file(name);

	if (!file_make_folder(config_home(), error))
		return NULL;

	int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
	g_autoptr(FILE) lock = fd < 0 ? NULL : fdopen(fd, "r");

	if (lock && flock(fd, how) == 0)
		return g_steal_pointer(&lock);
	return fail_errno_null(error, errno == EWOULDBLOCK ? EX_TEMPFAIL : EX_CANTCREAT,
			       "could not lock \"%s\"", path);
}

static bool is_being_changed(void)
{
	g_autoptr(GError) cause = NULL;
	g_autoptr(FILE) probe = take_lock("words.busy", LOCK_SH | LOCK_NB, &cause);

	return !probe && error_is(cause, EX_TEMPFAIL);
}

/*
 * Sets *image to an up-to-date compiled word library, compiling one if needed. It is set even if
 * saving it to disk then fails.
 */
static bool update_image(Store *store, bool save, GBytes **image, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);
	g_autofree char *path = config_home_file("words.img");

	if (!mark || (*image = map_current(mark)))
		return mark;
	*image = compile(store, mark, error);
	return *image && (!save || image_write(*image, path, error));
}

bool wordlib_change_with_image(Store *store, WordlibChangeFn change, void *data, GError **error)
{
	g_autoptr(FILE) lock = take_lock("words.lock", LOCK_EX, error);
	g_autoptr(GBytes) before = NULL;
	g_autoptr(GBytes) after = NULL;

	if (!lock || !update_image(store, true, &before, error))
		return false;

	g_autoptr(FILE) busy = take_lock("words.busy", LOCK_EX, error);

	if (!busy || !change(before, data, error))
		return false;
	return update_image(store, true, &after, error) ||
	       fail_hint(error,
			 "the change is stored, but programs start slowly until this is mended");
}

/*
 * Sets *image to the compiled word library, compiling it if needed. *image stays NULL if there
 * never was a library. With `may_lag`, the image may lack a change that is being made.
 */
static bool open_image(Store *store, bool may_lag, GBytes **image, GError **error)
{
	g_autofree char *mark = store_change_mark(store, WORDS, error);

	if (!mark || !*mark)
		return mark;
	*image = map_current(mark);
	if (!*image && may_lag && is_being_changed())
		*image = map_image();
	if (*image)
		return true;

	/*
	 * A user who may not write to the home folder compiles the word library in memory on each
	 * start.
	 */
	g_autoptr(FILE) lock = take_lock("words.lock", LOCK_EX | LOCK_NB, NULL);
	g_autoptr(GError) cause = NULL;

	return update_image(store, lock, image, &cause) || *image || fail_with(error, &cause);
}

static Analyzer *open_analyzer(Store *store, bool may_lag, GError **error)
{
	g_autoptr(Analyzer) analyzer = analyzer_new(error);
	g_autoptr(GBytes) image = NULL;

	if (!analyzer || !open_image(store, may_lag, &image, error) ||
	    (image && !lexicon_add(analyzer->lexicon, image, error)))
		return NULL;
	return g_steal_pointer(&analyzer);
}

Analyzer *wordlib_analyzer(Store *store, GError **error)
{
	return open_analyzer(store, true, error);
}

Analyzer *wordlib_settled_analyzer(Store *store, GError **error)
{
	return open_analyzer(store, false, error);
}
