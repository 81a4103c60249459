/*
 * Reads a file or stdin as UTF-8 text. The input is gunzipped, converted from the encoding that the
 * user named or the document declares, stripped of its BOM, and given LF line endings.
 *
 * The encoding is never guessed and the text is not validated. Labels mean what they mean in
 * browsers, so gb2312 is GB18030. Bytes that are invalid in the encoding come out as a mark that
 * text_check() refuses. Reading fails if the user named another encoding for a file of UTF-8.
 */
#pragma once

#include "gaoku/core/record.h"

typedef struct InputSource InputSource;

/*
 * Reading stops if one record grows to this many times the size limit for records, because it may
 * never end.
 */
enum { MAX_TEXT_RECORD_LIMITS = 16 };

/* Opens a file for reading. The path "-" means stdin, and a NULL encoding means UTF-8. */
InputSource *source_open(const char *path, const char *encoding, GError **error);
/*
 * Creates a text input from an open file descriptor. Takes ownership of the descriptor, even on
 * failure.
 */
InputSource *source_adopt(int fd, const char *path, const char *encoding, GError **error);
void source_free(InputSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(InputSource, source_free)

/*
 * Limits the input for a reader that keeps everything in memory. Reading more than `max_bytes`
 * bytes, or more than max_bytes / 128 lines, fails with EX_IOERR. The hint may be NULL, and must
 * outlive the input.
 */
void source_limit(InputSource *source, size_t max_bytes, const char *hint);
/* Limits the size of an input that is kept in memory to the setting "max-list". */
void source_limit_as_list(InputSource *source);
/* Returns the limit on the input's size, or SIZE_MAX if it has none. */
size_t source_max_bytes(const InputSource *source);

/*
 * Reads the unread text in the encoding that the document declares for itself, and invalidates what
 * source_peek() gave. The label, which may be NULL, is ignored if the user named an encoding or if
 * the text is UTF-8 in spite of it. Otherwise an unknown label fails, here or in a later read.
 */
bool source_use_declared_encoding(InputSource *source, const char *label, GError **error);
/* Returns the label of the encoding from which the text is converted, or NULL for UTF-8. */
const char *source_encoding(const InputSource *source);

/* Returns the file's name, and the line on which the most recently consumed text begins. */
Origin source_origin(const InputSource *source);

/*
 * Reads the next line, NUL-terminated and without its ending; *line is NULL at the end of input.
 * The line is valid until the next call. A line over the record limit is skipped with EX_DATAERR,
 * and reading may continue. A line that seems endless fails with EX_IOERR.
 */
bool source_line(InputSource *source, char **line, size_t *size, GError **error);
/*
 * After source_line() has skipped an oversized line of JSON, returns the short fields of that line,
 * which can identify the record, or NULL.
 */
const Record *source_skipped_fields(const InputSource *source);

/*
 * Gives the unread text without consuming it: at least `want` bytes, unless the input ends first.
 */
bool source_peek(InputSource *source, size_t want, const char **text, size_t *size, GError **error);
/*
 * Sets *is_binary for a zip archive or an Office file, whose bytes source_peek() gives with no
 * conversion. office_package.h reads such an input.
 */
bool source_is_binary(InputSource *source, bool *is_binary, GError **error);
/* Consumes bytes that source_peek() returned. */
void source_skip(InputSource *source, size_t size);

/* Returns all the unread text as a new string. Fails with EX_DATAERR over the record limit. */
char *source_rest(InputSource *source, size_t *size, GError **error);
