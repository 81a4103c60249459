/* Reads text files and HTML pages as articles, and finds such files in a folder tree. */
#include "gaoku/article/documents.h"
#include "gaoku/article/html.h"
#include "gaoku/core/folder.h"
#include "gaoku/core/markup_start.h"
#include "gaoku/core/text.h"

#include <fcntl.h>

static const char *const page_extensions[] = { ".html", ".htm", ".shtml", ".shtm", ".xhtml", NULL };

DocumentKind document_kind(const char *path)
{
	g_autofree char *name = g_ascii_strdown(path, -1);

	if (g_str_has_suffix(name, ".gz"))
		*strrchr(name, '.') = '\0';
	if (g_str_has_suffix(name, ".txt"))
		return DOCUMENT_TEXT;
	if (g_strv_contains(page_extensions, strrchr(name, '.') ?: ""))
		return DOCUMENT_PAGE;
	if (g_str_has_suffix(name, ".docx"))
		return DOCUMENT_WORD;
	return DOCUMENT_NONE;
}

static Record *split_text(const char *text, size_t size, GError **error)
{
	if (!text_check(text, size, error))
		return NULL;

	g_autofree char *trimmed = text_trimmed(text);
	size_t first = strcspn(trimmed, "\n");
	Record *record = record_new();

	record_take_text(record, "title", g_strndup(trimmed, first));
	record_set_text(record, "content", trimmed + first);
	return record;
}

static bool read_whole(InputSource *source, Sink *sink,
		       Record *(*parse)(const char *, size_t, GError **), GError **error)
{
	Origin origin = { source_origin(source).file, 1 };
	g_autoptr(GError) cause = NULL;
	size_t size;
	g_autofree char *text = source_rest(source, &size, &cause);

	if (!text && !error_is(cause, EX_DATAERR))
		return fail_with(error, &cause);

	g_autoptr(Record) record = text ? parse(text, size, &cause) : NULL;

	if (!record)
		return sink_reject(sink, &(Reject){ origin, .cause = cause }, error);
	record_set_origin(record, origin);
	return sink_take(sink, record, error);
}

bool read_text(InputSource *source, Sink *sink, G_GNUC_UNUSED void *settings, GError **error)
{
	return read_whole(source, sink, split_text, error);
}

bool read_page(InputSource *source, Sink *sink, G_GNUC_UNUSED void *settings, GError **error)
{
	return html_use_declared_encoding(source, error) &&
	       read_whole(source, sink, html_read_page, error);
}

/* Tests the content too, since a saved site also has sitemaps and settings under such names. */
static bool is_feed_file(const char *path)
{
	if (!g_regex_match_simple("\\.(xml|rss|atom|rdf|json)(\\.gz)?$", path, G_REGEX_CASELESS, 0))
		return false;

	g_autoptr(InputSource) source = source_open(path, NULL, NULL);
	bool is_feed = false;

	return source && markup_peek_is_feed(source, &is_feed, NULL) && is_feed;
}

static bool visit(const char *folder, const char *name, DocumentWalk *walk, GError **error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);

	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		return g_file_test(path, G_FILE_TEST_IS_SYMLINK) ||
		       documents_walk(path, walk, error);
	/* Word keeps such a lock file beside each open document. */
	if (g_str_has_prefix(name, "~$"))
		return true;
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
	    (document_kind(name) || is_feed_file(path)))
		return walk->on_document(path, walk->data, error);
	if (!walk->skipped++)
		walk->first_skipped = g_intern_string(path);
	return true;
}

bool documents_walk(const char *folder, DocumentWalk *walk, GError **error)
{
	g_auto(GStrv) names = folder_names(AT_FDCWD, folder);

	if (!names)
		cli_complain(walk->cli, EX_NOINPUT, "could not open the folder \"%s\": %s", folder,
			     strerror(errno));
	for (char **name = names; name && *name; name++)
		if (!visit(folder, *name, walk, error))
			return false;
	return true;
}
