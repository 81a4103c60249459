/*
 * Reads a command's input from files or stdin, and reports or saves the records that are rejected.
 */
#include "cli_private.h"
#include "gaoku/core/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_SAVED_REJECTS_SHOWN = 3 };

/* Returns true if a file's last line is incomplete, as it may be after the disk filled up. */
static bool ends_in_mid_line(const char *path)
{
	g_autoptr(FILE) file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;

	return file && fseek(file, -1, SEEK_END) == 0 && getc(file) != '\n';
}

/*
 * Appends a rejected record to the rejects file in a single write, so that the stages of a pipeline
 * can share that file.
 */
static bool save_reject(Cli *cli, const Reject *reject, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);

	if (cli->rejects_fd < 0) {
		g_string_assign(line, ends_in_mid_line(cli->rejects_path) ? "\n" : "");
		cli->rejects_fd =
			open(cli->rejects_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	}
	if (cli->rejects_fd < 0)
		return fail_errno(error, EX_CANTCREAT, "could not create \"%s\"",
				  cli->rejects_path);
	reject_append(line, reject, cli->program);
	if (file_write_all(cli->rejects_fd, cli->rejects_path, line->str, line->len, error))
		return true;
	close(cli->rejects_fd);
	/*
	 * The write failed, so mark the rejects file as not open. Otherwise the summary would claim
	 * that the rejected records were saved.
	 */
	cli->rejects_fd = -1;
	return false;
}

/* Returns true if rejected input looks like neither JSON nor a table row. */
static bool is_plain_text(const Reject *reject)
{
	return !reject->record && reject->bytes && !memchr(reject->bytes, '{', reject->size) &&
	       !memchr(reject->bytes, ',', reject->size);
}

bool cli_reject(const Reject *reject, void *data, GError **error)
{
	Cli *cli = data;

	cli->rejected++;
	if (cli->rejects_path)
		return save_reject(cli, reject, error);
	if (cli->rejected > cli->rejects_to_show) {
		cli->rejects_unshown++;
		cli_set_status(cli, EX_DATAERR);
		return true;
	}

	bool has_hint = cli->text_hint && is_plain_text(reject);

	cli_complain(cli, EX_DATAERR, "%s:%zu: %s%s%s", reject->origin.file, reject->origin.line,
		     reject->cause->message, has_hint ? "\nhint: " : "",
		     has_hint ? cli->text_hint : "");
	return true;
}

bool cli_reject_and_report(const Reject *reject, void *data, GError **error)
{
	Cli *cli = data;

	if (cli->rejects_path && cli->rejects_reported++ < MAX_SAVED_REJECTS_SHOWN)
		cli_say(cli, "%s:%zu: %s", reject->origin.file, reject->origin.line,
			reject->cause->message);
	return cli_reject(reject, cli, error);
}

void cli_finish_input(Cli *cli)
{
	if (cli->rejects_unshown)
		cli_say(cli,
			"%zu more bad record%s\nhint: --rejects FILE saves them all, with their "
			"causes",
			cli->rejects_unshown, plural(cli->rejects_unshown));
	if (cli->rejects_fd < 0)
		return;

	g_autoptr(GError) error = NULL;
	size_t rejected = cli->rejected - cli->side_file_rejects;

	if (close(cli->rejects_fd) != 0)
		error_set_errno(&error, EX_IOERR, "could not write to %s", cli->rejects_path);
	else if (rejected && rejected >= cli->seen)
		error_set(&error, EX_DATAERR, "rejected every record (%zu); see %s", rejected,
			  cli->rejects_path);
	else
		cli_say(cli, "rejected %zu record%s; see %s", cli->rejected, plural(cli->rejected),
			cli->rejects_path);
	if (error)
		cli_report(cli, error);
}

void cli_note_unreadable_file(Cli *cli, const GError *cause)
{
	cli_report(cli, cause);
	cli->had_unreadable_file = true;
}

void cli_count_input(Cli *cli, size_t records)
{
	cli->seen += records;
}

bool cli_require_whole_input(const Cli *cli, const char *undone, GError **error)
{
	size_t rejected = cli->rejected - cli->side_file_rejects;

	if (rejected && rejected >= cli->seen)
		return fail(error, EX_DATAERR, "%s: no record could be used", undone);
	return !cli->had_unreadable_file ||
	       fail(error, cli->status, "%s: a file could not be read", undone);
}

bool cli_require_clean_input(const Cli *cli, const char *undone, GError **error)
{
	return cli_require_whole_input(cli, undone, error) &&
	       (cli->status == EX_OK || fail(error, cli->status, "%s: the run had errors", undone));
}

/* Fails if the input file is also the rejects file, since reading it would never end. */
static bool check_not_rejects(const Cli *cli, const char *path, GError **error)
{
	struct stat input, rejects;

	if (!cli->rejects_path || stat(cli->rejects_path, &rejects) != 0 ||
	    !S_ISREG(rejects.st_mode))
		return true;

	int result = strcmp(path, "-") == 0 ? fstat(STDIN_FILENO, &input) : stat(path, &input);

	if (result != 0 || input.st_dev != rejects.st_dev || input.st_ino != rejects.st_ino)
		return true;
	return fail(error, EX_USAGE, "\"%s\" is both the input and the rejects file",
		    cli->rejects_path);
}

typedef struct {
	Cli *cli;
	RecordFn callback;
	void *data;
} RecordCallback;

static bool take_counted(Record *record, void *data, GError **error)
{
	RecordCallback *inner = data;

	cli_progress(inner->cli, 1);
	return inner->callback(record, inner->data, error);
}

/* Text in the wrong encoding is often valid, and then fails only for the names of its columns. */
static bool add_encoding_hint(const InputSource *source, GError **error)
{
	const char *encoding = source_encoding(source);
	const char *message = error && *error ? (*error)->message : "";

	if (!encoding || g_str_is_ascii(message) || strstr(message, "--encoding"))
		return false;
	return fail_hint(
		error,
		"if the text above is garbled, the file is not in %s: give another --encoding",
		encoding);
}

static bool read_file(Cli *cli, const char *path, Reader reader, void *settings, Sink *sink,
		      GError **error)
{
	bool ignores_encoding = reader == read_ndjson && cli->has_side_file;

	if (strcmp(path, "-") == 0 && isatty(STDIN_FILENO))
		cli_say(cli, "reading from the terminal; end with Ctrl-D, or see --help");

	g_autoptr(InputSource) source =
		source_open(path, ignores_encoding ? NULL : cli->encoding, error);

	return source && check_not_rejects(cli, path, error) &&
	       (reader(source, sink, settings, error) || add_encoding_hint(source, error));
}

bool cli_read_path(Cli *cli, const char *path, Reader reader, void *settings, RecordFn callback,
		   void *data, GError **error)
{
	RecordCallback inner = { cli, callback, data };
	Sink sink = { take_counted, &inner, cli_reject, .reject_data = cli };
	g_autoptr(GError) cause = NULL;
	bool ok = read_file(cli, path, reader, settings, &sink, &cause);

	cli->seen += sink.seen;
	if (!ok && sink.stopped)
		return fail_with(error, &cause);
	if (error_is(cause, EX_NOINPUT) && cli->text_hint && !strpbrk(path, "./"))
		error_hint(&cause, "%s", cli->text_hint);
	if (!ok)
		cli_note_unreadable_file(cli, cause);
	return true;
}

bool cli_read_side_file(Cli *cli, const char *path, Reader reader, void *settings,
			RecordFn callback, void *data, GError **error)
{
	Sink sink = { callback, data, cli_reject, .reject_data = cli };
	size_t before = cli->rejected;
	bool ok = read_file(cli, path, reader, settings, &sink, error);
	size_t rejected = cli->rejected - before;

	cli->has_side_file = true;
	cli->side_file_rejects += rejected;
	if (ok && rejected && rejected == sink.seen)
		return fail(error, EX_DATAERR, "rejected every record of \"%s\"", path);
	return ok;
}

bool cli_read(Cli *cli, Reader reader, void *settings, RecordFn callback, void *data,
	      GError **error)
{
	if (!cli->args[0])
		return cli_read_path(cli, "-", reader, settings, callback, data, error);
	for (char **path = cli->args; *path; path++)
		if (!cli_read_path(cli, *path, reader, settings, callback, data, error))
			return false;
	return true;
}

bool cli_each(Cli *cli, RecordFn callback, void *data, GError **error)
{
	return cli_read(cli, read_ndjson, NULL, callback, data, error);
}

static bool change_and_emit(Record *record, void *data, GError **error)
{
	RecordCallback *inner = data;

	return inner->callback(record, inner->data, error) && cli_emit(record, inner->cli, error);
}

bool cli_filter(Cli *cli, RecordFn change, void *data, GError **error)
{
	return cli_each(cli, change_and_emit, &(RecordCallback){ cli, change, data }, error);
}
