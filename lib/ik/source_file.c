/*
 * A list from a file. One that is written in place passes through states that are only a part of
 * it, so it is read when it has come to rest and no program has it open for writing.
 */
#include "gaoku/files.h"
#include "gaoku/word_file.h"
#include "ik.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>

enum {
	AT_REST = 150,	       /* ms without a change */
	RESTLESS = 800,	       /* after which a file that keeps changing is read all the same */
	ABANDONED = 10 * 1000, /* after which a writer that has gone quiet is not waited for */
};

typedef struct {
	IkSource source;
	WordList list;
	char *path;
	const char *encoding;
	struct stat read; /* as it was last read, if it was at rest */
	Time waiting;	  /* since when a change has been known */
} FileSource;

static bool is_same(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

/* Linux refuses a lease on such a file. Only its owner may ask, and others learn nothing. */
static bool has_writer(const char *path)
{
	g_autoptr(FILE) file = fopen(path, "re");

	return file && fcntl(fileno(file), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
}

static bool read_file(const FileSource *file, Look *look, GError **error)
{
	g_autoptr(GArray) words = listed_words_new();
	g_autoptr(Source) source = source_open(file->path, file->encoding, error);

	if (!source ||
	    !read_words(source, &(Sink){ listed_words_add_record, .data = words }, NULL, error))
		return false;
	for (size_t i = 0; i < words->len; i++) {
		const ListedWord *word = &g_array_index(words, ListedWord, i);

		if (word->list < 0 || word->list == (int)file->list)
			g_string_append_c(g_string_append(look->words, word->word), '\n');
	}
	return true;
}

static bool look_at_file(IkSource *source, Look *look, GError **error)
{
	FileSource *file = (FileSource *)source;
	g_autoptr(GError) cause = NULL;
	struct stat before, after;

	if (stat(file->path, &before) != 0 || !S_ISREG(before.st_mode)) {
		file->read = (struct stat){ 0 };
		return g_file_test(file->path, G_FILE_TEST_EXISTS)
			       ? fail(error, EX_NOINPUT, "\"%s\" is not a plain file", file->path)
			       : fail_errno(error, EX_NOINPUT, "could not open \"%s\"", file->path);
	}
	look->outcome = LOOK_UNCHANGED;
	if (is_same(&before, &file->read))
		return true;

	Time now = time_clock();
	Time quiet =
		ABS(now - before.st_ctim.tv_sec * TIME_SECOND - before.st_ctim.tv_nsec / 1000000);

	look->outcome = LOOK_UNSETTLED;
	file->waiting = file->waiting ?: now;
	if ((quiet < AT_REST && now - file->waiting < RESTLESS) ||
	    (quiet < ABANDONED && has_writer(file->path)))
		return true;
	read_file(file, look, &cause);
	if (stat(file->path, &after) != 0 || !is_same(&before, &after))
		return true;
	look->outcome = LOOK_READ;
	file->waiting = 0;
	/* A file's clock is coarse: a change right after this one might leave the same time. */
	file->read = quiet < AT_REST || cause ? (struct stat){ 0 } : before;
	return !cause || fail_with(error, &cause);
}

static void file_free(IkSource *source)
{
	g_free(((FileSource *)source)->path);
	g_free(source);
}

IkSource *file_source_new(IkList list, const char *path, const char *encoding)
{
	FileSource file = { { look_at_file, file_free, "file" },
			    list == IK_MAIN ? LIST_WHITE : LIST_STOP,
			    g_canonicalize_filename(path, NULL),
			    .encoding = encoding };

	signal(SIGIO, SIG_IGN); /* it comes if a writer opens the file during has_writer() */
	return g_memdup2(&file, sizeof(file));
}
