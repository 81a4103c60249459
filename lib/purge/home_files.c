/*
 * Clears purged text from the files that gaoku writes in the home folder: rejects, logs, pages,
 * graphs and the leftovers of killed pipelines. Any other text or Office file belongs to the user,
 * and is searched but not changed.
 */
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/folder.h"
#include "gaoku/core/markup.h"
#include "gaoku/core/reader.h"
#include "gaoku/graph/csv_writer.h"
#include "gaoku/media/media.h"
#include "purge_private.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each of these steps has a lock file in staging/, and a pipeline also has a folder there. */
static const char *const staging_names[] = { "purge",	 "learn",  "stories", "graph",
					     "hotwords", "report", NULL };

static const char *const output_endings[] = { ".html", ".svg", ".log", NULL };
static const char *const other_text_endings[] = { ".ndjson", ".jsonl", ".json",	   ".csv", ".tsv",
						  ".txt",    ".md",    ".graphml", ".dot", NULL };

static void close_lock(void *lock)
{
	fclose(lock);
}

GPtrArray *lock_pipelines(GError **error)
{
	g_autoptr(GPtrArray) locks = g_ptr_array_new_with_free_func(close_lock);

	for (const char *const *name = staging_names; *name; name++) {
		FILE *lock = staging_lock(*name, error);

		if (!lock)
			return NULL;
		g_ptr_array_add(locks, lock);
	}
	return g_steal_pointer(&locks);
}

/* Converts bytes from an encoding to a new UTF-8 string, skipping the bytes that are invalid. */
static GString *decode_leniently(char *bytes, size_t size, const char *encoding)
{
	enum { MAX_UTF8_BYTES = 4 };
	GIConv converter = g_iconv_open("UTF-8", encoding);
	GString *text = g_string_set_size(g_string_new(NULL), MAX_UTF8_BYTES * size);
	char *out = text->str;
	size_t room = text->len;

	if ((intptr_t)converter == -1)
		return g_string_truncate(text, 0);
	while (size && g_iconv(converter, &bytes, &size, &out, &room) == (size_t)-1 && size) {
		bytes++;
		size--;
	}
	g_iconv_close(converter);
	return g_string_truncate(text, out - text->str);
}

static bool has_text_in_any_encoding(const Purge *purge, char *bytes, size_t size)
{
	static const char *const encodings[] = { "GB18030", "BIG5" };
	FoundFlags found = purged_text_find(purge->text, bytes, size);

	if (g_utf8_validate_len(bytes, size, NULL))
		return found & FOUND_UNSHARED;
	for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
		g_autoptr(GString) text = decode_leniently(bytes, size, encodings[i]);

		found |= purged_text_find(purge->text, text->str, text->len);
	}
	return found & FOUND_UNSHARED;
}

/*
 * Returns whether a rejected record holds purged text in base64, which is how an input line that
 * was not UTF-8 is saved.
 */
static bool has_encoded_text(const Purge *purge, Json reject)
{
	g_autofree char *base64 =
		json_text(json_member(json_member(reject, REJECT_NOTE), "base64"));
	size_t size = 0;
	g_autofree char *bytes = base64 ? (char *)g_base64_decode(base64, &size) : NULL;

	return size && has_text_in_any_encoding(purge, bytes, size);
}

/*
 * Returns a new replacement for a line, no longer than the line, or NULL to leave the line alone.
 */
typedef GString *(*LineFn)(const Purge *purge, char *line, size_t size);

/* Returns whether lib/report has marked a line of a page as taken from a purged article. */
static bool cites_purged_article(const Purge *purge, const char *line, size_t size)
{
	static const char attribute[] = " data-article=\"";

	if (!memmem(line, size, attribute, strlen(attribute)))
		return false;
	EACH_ENTRY(id, unused, purge->ids) {
		g_autoptr(GString) mark = g_string_new(attribute);

		markup_printf(mark, "%s\"", (char *)id);
		if (memmem(line, size, mark->str, mark->len))
			return true;
	}
	return false;
}

static GString *clear_output_line(const Purge *purge, char *line, size_t size)
{
	if (cites_purged_article(purge, line, size))
		return g_string_new(NULL);

	g_autoptr(GString) redacted = purged_text_redact(purge->text, line, size);
	GString *without_names = redacted ? redact_names(purge, redacted->str, redacted->len)
					  : redact_names(purge, line, size);
	GString *cleared = without_names ?: g_steal_pointer(&redacted);

	/* A vertex of a drawing repeats its name, wrapped into pieces that are too short to find.
	 */
	if (cleared && g_str_has_prefix(line, "<g class=\"vertex\""))
		g_string_truncate(cleared, 0);
	return cleared;
}

static GString *clear_reject_line(const Purge *purge, char *line, size_t size)
{
	const char *cursor = line;
	Json reject;

	/*
	 * A full disk may have truncated the line of a rejected record, so treat a line that is not
	 * JSON as plain text.
	 */
	if (!json_scan(&cursor, line + size, limits.depth + 1, &reject, NULL))
		return clear_output_line(purge, line, size);

	/*
	 * A rejected copy of a purged article is erased whole even if it has another id, since its
	 * entities hold names that must be purged.
	 */
	FoundFlags in_title = purged_text_find_in_json(purge->text, json_member(reject, "title"));
	bool is_copy = is_purged_copy(purge, reject) || (in_title & FOUND_UNSHARED_HEADLINE);

	if (is_copy || has_id_in(purge->purged_before, reject) || has_encoded_text(purge, reject))
		return g_string_new(NULL);
	return purged_text_redact_json(purge->text, (Json){ line, size });
}

static bool overwrite(const char *path, off_t offset, GString *line, size_t size, GError **error)
{
	g_autoptr(FILE) file = fopen(path, "r+e");

	while (line->len < size)
		g_string_append_c(line, ' ');
	if (!file || fseeko(file, offset, SEEK_SET) != 0 ||
	    fwrite(line->str, 1, size, file) != size || fflush(file) != 0 ||
	    fsync(fileno(file)) != 0)
		return fail_errno(error, EX_IOERR, "could not write to \"%s\"", path);
	return true;
}

/*
 * Passes each line of a file to `clear`, and writes the replacements. Lines are overwritten in
 * place and padded with spaces, since a job may be appending to the file.
 */
static bool clear_lines(const Purge *purge, const char *path, LineFn clear, GError **error)
{
	g_autoptr(FILE) file = fopen(path, "re");
	g_autofree char *line = NULL;
	size_t room = 0;
	off_t offset = 0;

	for (ssize_t length; file && (length = getline(&line, &room, file)) > 0; offset += length) {
		size_t size = length - (line[length - 1] == '\n');
		g_autoptr(GString) cleared = clear(purge, line, size);

		if (cleared && !overwrite(path, offset, cleared, size, error))
			return false;
	}
	if (file ? ferror(file) : errno != ENOENT)
		return fail_errno(error, EX_IOERR, "could not read \"%s\"", path);
	return true;
}

/*
 * Returns whether one <article> block of a report page shows a purged article. lib/report puts the
 * article's id in a plain <span>.
 */
static bool shows_purged_article(const Purge *purge, const char *block)
{
	EACH_ENTRY(id, unused, purge->ids) {
		g_autoptr(GString) span = g_string_new(NULL);

		markup_printf(span, "</span><span>%s</span>", (char *)id);
		if (strstr(block, span->str))
			return true;
	}
	return false;
}

/*
 * Blanks out the purged articles of an HTML page. Redaction alone would leave an article's link,
 * and the text that it shares with other articles.
 */
static bool remove_articles_from_page(const Purge *purge, const char *path, GError **error)
{
	static const char opening[] = "\n<article>\n", closing[] = "\n</article>";
	g_autofree char *page = NULL;

	if (!g_file_get_contents(path, &page, NULL, error))
		return fail_as(error, EX_IOERR);
	for (const char *start = page, *end;
	     (start = strstr(start, opening)) && (end = strstr(start, closing)); start = end) {
		size_t size = end + strlen(closing) - start;
		g_autofree char *block = g_strndup(start, size);
		g_autoptr(GString) nothing = g_string_new(NULL);

		if (shows_purged_article(purge, block) &&
		    !overwrite(path, start - page, nothing, size, error))
			return false;
	}
	return true;
}

static void search_users_file(const Purge *purge, const char *path)
{
	g_autoptr(FILE) file = fopen(path, "re");
	g_autofree char *line = NULL;
	size_t room = 0;

	for (ssize_t length; file && (length = getline(&line, &room, file)) > 0;) {
		if (has_text_in_any_encoding(purge, line, length)) {
			g_ptr_array_add(purge->remains->paths, g_strdup(path));
			return;
		}
	}
}

static bool has_ending(const char *path, const char *const *endings)
{
	for (; *endings; endings++)
		if (g_str_has_suffix(path, *endings))
			return true;
	return false;
}

static bool clear_file(Purge *purge, const char *path, GError **error)
{
	g_autofree char *rejects = config_home_file("rejects/");

	if (g_str_has_prefix(path, rejects))
		return clear_lines(purge, path, clear_reject_line, error);
	if (g_str_has_suffix(path, ".html") && !remove_articles_from_page(purge, path, error))
		return false;
	if (has_ending(path, output_endings))
		return clear_lines(purge, path, clear_output_line, error);
	if (has_ending(path, other_text_endings))
		search_users_file(purge, path);

	bool is_office_file =
		file_has_extension(path, ".xlsx") || file_has_extension(path, ".docx");

	if (is_office_file && office_file_has_purged_text(purge, path))
		g_ptr_array_add(purge->remains->paths, g_strdup(path));
	return true;
}

/*
 * Erases purged text from a graph's files. A folder that holds no valid graph is not an error,
 * since its files are then handled like any others.
 */
static bool clear_graph(Purge *purge, const char *folder, GError **error)
{
	const GraphErasure erasure = graph_erasure_for(purge);
	g_autoptr(GError) cause = NULL;

	if (graph_erase_from_folder(folder, &erasure, &cause))
		return true;
	return error_is(cause, EX_DATAERR) || error_is(cause, EX_NOINPUT) ||
	       fail_with(error, &cause);
}

static bool clear_folder(Purge *purge, const char *folder, GError **error)
{
	g_auto(GStrv) names = folder_names(AT_FDCWD, folder);

	/*
	 * A folder that cannot be listed for lack of permission, such as lost+found, does not
	 * belong to this program and is skipped.
	 */
	if (!names)
		return errno == ENOENT || errno == EACCES ||
		       fail_errno(error, EX_IOERR, "could not list \"%s\"", folder);
	if (g_strv_contains((const char *const *)names, graph_file_names[GRAPH_VERTICES]) &&
	    !clear_graph(purge, folder, error))
		return false;
	for (char **name = names; *name; name++) {
		g_autofree char *path = g_build_filename(folder, *name, NULL);
		struct stat status;

		if (lstat(path, &status) != 0)
			continue;
		if (S_ISDIR(status.st_mode) && !clear_folder(purge, path, error))
			return false;
		if (S_ISREG(status.st_mode) && !clear_file(purge, path, error))
			return false;
	}
	return true;
}

bool clear_home_files(Purge *purge, GError **error)
{
	g_autofree char *graph_cache = config_home_file(GRAPH_CACHE_FOLDER);
	g_autofree char *word_counts =
		config_home_file("word-counts"); /* see pipelines/common.sh */

	for (const char *const *name = staging_names; *name; name++) {
		g_autofree char *left = g_build_filename(config_home(), "staging", *name, NULL);

		if (!folder_remove(left, error))
			return false;
	}
	return folder_remove(graph_cache, error) && folder_remove(word_counts, error) &&
	       graph_erase_from_summaries(purge->store, purge->ids, error) &&
	       media_sweep_scratch(purge->store, error) &&
	       clear_folder(purge, config_home(), error);
}
