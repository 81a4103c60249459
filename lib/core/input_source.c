/*
 * Reads text from a file through up to three buffers: compressed, in the file's encoding, and
 * UTF-8.
 */
#include "decoder.h"
#include "gaoku/core/config.h"
#include "input_source_private.h"
#include "oversized_record.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>
#include <zlib.h>

enum { CHUNK_BYTES = 128 << 10, BUDGET_BYTES_PER_LINE = 128 };
/* How much text, from its first byte outside ASCII, shows whether a file is UTF-8 after all. */
enum { MIN_SAMPLE_BYTES = 4096, MIN_WIDE_CHARS_PER_INVALID_BYTE = 4 };

struct InputSource {
	const char *name;
	int fd;
	bool started, ended;
	bool is_binary; /* True for an Office or zip file, whose bytes are passed on unchanged. */

	z_stream *gzip; /* The gzip decompressor, or NULL if the file is not compressed. */
	GString *compressed;
	bool in_gzip_member;

	/* The label that the user named or the document declares, or NULL if there is none. */
	char *encoding;
	bool is_declared, has_bom;
	/* True until text outside ASCII has shown that a file with a label is not UTF-8. */
	bool may_be_utf8;
	Decoder *decoder; /* NULL if the file is read as UTF-8, or its declared label is unknown */
	GString *unconverted;

	GString *text;
	size_t consumed; /* how many bytes of `text` have been consumed */
	bool after_cr;
	size_t line, next_line;
	/*
	 * If the last line was skipped for being too long, this holds its short JSON fields, which
	 * identify the record.
	 */
	ShortFields *skipped;

	size_t total, max_bytes; /* the bytes of text read so far, and their limit */
	const char *limit_hint;
};

InputSource *source_open(const char *path, const char *encoding, GError **error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	int fd = is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);

	if (fd >= 0)
		return source_adopt(fd, is_stdin ? "stdin" : path, encoding, error);

	int cause = errno;
	g_autofree char *name = g_utf8_make_valid(is_stdin ? "stdin" : path, -1);

	errno = cause;
	return fail_errno_null(error, EX_NOINPUT, "could not open \"%s\"", name);
}

InputSource *source_adopt(int fd, const char *path, const char *encoding, GError **error)
{
	g_autofree char *name = g_utf8_make_valid(path, -1);
	g_autoptr(InputSource) source = g_new0(InputSource, 1);

	source->name = g_intern_string(name);
	source->next_line = 1;
	source->max_bytes = SIZE_MAX;
	source->text = g_string_new(NULL);
	source->compressed = g_string_new(NULL);
	source->unconverted = g_string_new(NULL);
	source->fd = fd;
	source->encoding = g_strdup(encoding);
	source->may_be_utf8 = encoding && !encoding_is_utf8(encoding);
	if (source->may_be_utf8 && !(source->decoder = decoder_new(encoding, error)))
		return NULL;
	return g_steal_pointer(&source);
}

void source_free(InputSource *source)
{
	close(source->fd);
	if (source->gzip)
		inflateEnd(source->gzip);
	g_clear_pointer(&source->decoder, decoder_free);
	g_free(source->encoding);
	g_free(source->gzip);
	g_clear_pointer(&source->skipped, short_fields_free);
	g_string_free(source->compressed, true);
	g_string_free(source->unconverted, true);
	g_string_free(source->text, true);
	g_free(source);
}

void source_limit(InputSource *source, size_t max_bytes, const char *hint)
{
	source->max_bytes = max_bytes;
	source->limit_hint = hint;
}

void source_limit_as_list(InputSource *source)
{
	source_limit(source, limits.list, "GAOKU_MAX_LIST raises the limit");
}

size_t source_max_bytes(const InputSource *source)
{
	return source->max_bytes;
}

Origin source_origin(const InputSource *source)
{
	return (Origin){ source->name, source->line };
}

/* Appends the result of a single read(), so that data from a slow pipe is processed at once. */
static ssize_t read_chunk(InputSource *source, GString *out, GError **error)
{
	size_t old_size = out->len;
	ssize_t got;

	g_string_set_size(out, old_size + CHUNK_BYTES);
	got = TEMP_FAILURE_RETRY(read(source->fd, out->str + old_size, CHUNK_BYTES));
	if (got < 0)
		error_set_errno(error, errno == EISDIR ? EX_NOINPUT : EX_IOERR,
				"could not read \"%s\"", source->name);
	g_string_truncate(out, old_size + MAX(got, 0));
	return got;
}

static bool gunzip_chunk(InputSource *source, GString *out, GError **error)
{
	z_stream *z = source->gzip;
	size_t old_size = out->len;

	if (!source->compressed->len) {
		ssize_t got = read_chunk(source, source->compressed, error);

		if (got < 0)
			return false;
		source->ended = got == 0 && !source->in_gzip_member;
		if (source->ended)
			return true;
	}
	g_string_set_size(out, old_size + CHUNK_BYTES);
	z->next_in = (Bytef *)source->compressed->str;
	z->avail_in = source->compressed->len;
	z->next_out = (Bytef *)out->str + old_size;
	z->avail_out = CHUNK_BYTES;

	int status = inflate(z, Z_NO_FLUSH);

	g_string_truncate(out, old_size + CHUNK_BYTES - z->avail_out);
	g_string_erase(source->compressed, 0, source->compressed->len - z->avail_in);
	source->in_gzip_member = status != Z_STREAM_END;
	if (status == Z_STREAM_END)
		status = inflateReset(z);
	return status == Z_OK ||
	       fail(error, EX_IOERR, "could not read \"%s\": the gzip data is %s", source->name,
		    status == Z_BUF_ERROR ? "cut short" : "damaged");
}

/* The first bytes of a zip archive, and of the Compound File that holds older Office formats. */
static const char *const binary_signatures[] = { "PK\3\4", "\xd0\xcf\x11\xe0", NULL };

static bool has_binary_signature(const GString *start)
{
	for (const char *const *signature = binary_signatures; *signature; signature++)
		if (g_str_has_prefix(start->str, *signature))
			return true;
	return false;
}

/* Returns true if so few bytes have been read that they may yet become a signature. */
static bool is_partial_signature(const GString *start)
{
	for (const char *const *signature = binary_signatures; *signature; signature++)
		if (start->len < strlen(*signature) && !memcmp(start->str, *signature, start->len))
			return true;
	return start->len == 1 && start->str[0] == '\x1f';
}

/* Performs the first read, and detects gzip by the first two bytes. */
static bool start(InputSource *source, GString *out, GError **error)
{
	ssize_t got;

	source->started = true;
	do
		got = read_chunk(source, source->compressed, error);
	while (got > 0 && is_partial_signature(source->compressed));
	if (got < 0)
		return false;
	if (g_str_has_prefix(source->compressed->str, "\x1f\x8b")) {
		source->gzip = g_new0(z_stream, 1);
		return inflateInit2(source->gzip, 16 + MAX_WBITS) == Z_OK ||
		       fail(error, EX_OSERR, "could not start zlib");
	}
	g_string_append_len(out, source->compressed->str, source->compressed->len);
	source->ended = got == 0;
	return true;
}

static bool fetch(InputSource *source, GString *out, GError **error)
{
	if (!source->started)
		return start(source, out, error);
	if (source->gzip)
		return gunzip_chunk(source, out, error);

	ssize_t got = read_chunk(source, out, error);

	source->ended = got == 0;
	return got >= 0;
}

/*
 * Returns true if the bytes are UTF-8, apart from a rare character that was cut in half, and hold
 * at least `min_wide` characters of three bytes or more. Text in other encodings has few of those.
 */
static bool is_utf8(const char *p, const char *end, size_t min_wide)
{
	size_t wide = 0, invalid = 0;

	while (p < end) {
		gunichar c = *p ? g_utf8_get_char_validated(p, end - p) : 0;
		bool is_valid = c <= 0x10ffff;

		if (c == (gunichar)-2 && end - p < 4)
			break;
		invalid += !is_valid;
		wide += is_valid && c >= 0x800;
		p = is_valid ? g_utf8_next_char(p) : p + 1;
	}
	return wide >= min_wide && wide >= invalid * MIN_WIDE_CHARS_PER_INVALID_BYTE;
}

/* Fails in a way that the next read repeats. Once text was consumed, this is no bad record. */
static bool fail_encoding(InputSource *source, GError **error)
{
	int status = source->line ? EX_IOERR : EX_DATAERR;

	source->ended = false;
	if (source->is_declared) {
		error_set(error, status,
			  "could not read \"%s\": it declares the unknown encoding \"%s\"",
			  source->name, source->encoding);
		return fail_hint(error, "name its encoding with --encoding");
	}
	error_set(error, status, "could not read \"%s\": it is UTF-8, not %s", source->name,
		  source->encoding);
	return fail_hint(error, "leave out --encoding for this file");
}

/*
 * Tests the file's label against its first text outside ASCII. UTF-8 overrules a declaration, which
 * is often left over from before a document was saved, and makes a label from the user an error.
 * Sets *ready to the number of unconverted bytes that can be converted already.
 */
static bool check_label(InputSource *source, size_t *ready, GError **error)
{
	const char *start = source->unconverted->str, *end = start + source->unconverted->len;
	const char *sample = start;

	while (sample < end && !(*sample & 0x80))
		sample++;
	*ready = sample - start;
	if (sample == end ||
	    (source->is_declared && !source->ended && end - sample < MIN_SAMPLE_BYTES))
		return true;

	bool needs_no_proof = source->is_declared || g_str_has_prefix(sample, "\ufeff");
	bool reads_as_utf8 = is_utf8(sample, end, needs_no_proof ? 0 : 2);

	if (reads_as_utf8 ? !source->is_declared : !source->decoder)
		return fail_encoding(source, error);
	if (reads_as_utf8)
		g_clear_pointer(&source->decoder, decoder_free);
	source->may_be_utf8 = false;
	*ready = end - start;
	return true;
}

static bool convert(InputSource *source, GError **error)
{
	GString *bytes = source->unconverted;
	size_t size = bytes->len;

	if (source->may_be_utf8 && !check_label(source, &size, error))
		return false;
	if (source->decoder)
		size = decoder_run(source->decoder, bytes->str, size, source->ended, source->text);
	else
		g_string_append_len(source->text, bytes->str, size);
	g_string_erase(bytes, 0, size);
	return true;
}

static void unify_line_endings(InputSource *source, size_t from)
{
	char *p = source->text->str + from, *end = source->text->str + source->text->len, *out = p;

	if (!source->after_cr && !memchr(p, '\r', end - p))
		return;
	for (; p < end; p++) {
		bool skip = source->after_cr && *p == '\n';

		source->after_cr = *p == '\r';
		if (!skip)
			*out++ = source->after_cr ? '\n' : *p;
	}
	g_string_truncate(source->text, out - source->text->str);
}

static bool drop_bom(InputSource *source, GError **error)
{
	const char *text = source->text->str;

	if (g_str_has_prefix(text, "\xef\xbb\xbf")) {
		g_string_erase(source->text, 0, 3);
		source->has_bom = true;
	}
	if (!g_str_has_prefix(text, "\xff\xfe") && !g_str_has_prefix(text, "\xfe\xff"))
		return true;
	error_set(error, EX_DATAERR, "could not read \"%s\": it is UTF-16, not UTF-8",
		  source->name);
	source->ended = true;
	g_string_truncate(source->text, 0);
	return fail_hint(error, "add --encoding utf-16");
}

static bool check_limit(const InputSource *source, GError **error)
{
	size_t lines = source->max_bytes / BUDGET_BYTES_PER_LINE;
	bool is_large = source->total > source->max_bytes;

	if (!is_large && source->next_line - 1 <= lines)
		return true;
	error_set(error, EX_IOERR, "could not read \"%s\": it is longer than the limit of %zu %s",
		  source->name, is_large ? source->max_bytes : lines, is_large ? "bytes" : "lines");
	return source->limit_hint && fail_hint(error, "%s", source->limit_hint);
}

/*
 * Reads one more chunk of the file and appends its decoded text to the buffer. A chunk may yield no
 * text.
 */
static bool fill(InputSource *source, GError **error)
{
	g_string_erase(source->text, 0, source->consumed);
	source->consumed = 0;

	size_t old_size = source->text->len;
	bool converts = source->decoder || source->may_be_utf8;
	GString *bytes = converts ? source->unconverted : source->text;

	if (!fetch(source, bytes, error))
		return false;
	if (!source->total && has_binary_signature(bytes)) {
		source->is_binary = true;
		source->may_be_utf8 = false;
		g_clear_pointer(&source->decoder, decoder_free);
	}
	if (converts && !convert(source, error))
		return false;
	if (!source->is_binary)
		unify_line_endings(source, old_size);
	source->total += source->text->len - old_size;
	return (source->line > 0 || old_size >= 3 || drop_bom(source, error)) &&
	       check_limit(source, error);
}

bool source_use_declared_encoding(InputSource *source, const char *label, GError **error)
{
	GString *text = source->text;

	if (source->encoding || source->has_bom || !label || !*label || encoding_is_utf8(label) ||
	    encoding_is_wide(label))
		return true;
	source->encoding = g_utf8_make_valid(label, -1);
	source->is_declared = source->may_be_utf8 = true;
	source->decoder = decoder_new(label, NULL);
	g_string_append_len(source->unconverted, text->str + source->consumed,
			    text->len - source->consumed);
	g_string_truncate(text, source->consumed);
	return convert(source, error);
}

const char *source_encoding(const InputSource *source)
{
	return source->decoder ? source->encoding : NULL;
}

bool fail_too_long(const char *what, GError **error)
{
	error_set(error, EX_DATAERR, "the %s is longer than the limit of %zu bytes", what,
		  limits.record);
	return fail_hint(error, "GAOKU_MAX_RECORD raises the limit");
}

static void scan_skipped(InputSource *source, const char *text, size_t size)
{
	if (!source->skipped)
		source->skipped = short_fields_new();
	short_fields_scan(source->skipped, text, size);
}

const Record *source_skipped_fields(const InputSource *source)
{
	return source->skipped ? short_fields_record(source->skipped) : NULL;
}

bool source_line(InputSource *source, char **line, size_t *size, GError **error)
{
	size_t searched = 0, dropped = 0;
	char *start, *stop;

	*line = NULL;
	g_clear_pointer(&source->skipped, short_fields_free);
	for (;;) {
		size_t unread = source->text->len - source->consumed;

		start = source->text->str + source->consumed;
		stop = memchr(start + searched, '\n', unread - searched);
		if (!stop && source->ended)
			stop = start + unread;
		if (stop)
			break;
		searched = unread;
		if (dropped + unread > limits.record) {
			scan_skipped(source, start, unread);
			dropped += unread;
			source->consumed += unread;
			searched = 0;
		}
		if (dropped / MAX_TEXT_RECORD_LIMITS > limits.record) {
			fail_too_long("line", error);
			return fail_prefix_as(error, EX_IOERR, "%s:%zu: ", source->name,
					      source->next_line);
		}
		if (!fill(source, error))
			return false;
	}
	if (source->consumed == source->text->len && !dropped)
		return true;
	source->line = source->next_line++;
	source->consumed = MIN((size_t)(stop + 1 - source->text->str), source->text->len);
	if (dropped || (size_t)(stop - start) > limits.record) {
		scan_skipped(source, start, stop - start);
		return fail_too_long("line", error);
	}
	*stop = '\0';
	*line = start;
	*size = stop - start;
	return true;
}

bool source_peek(InputSource *source, size_t want, const char **text, size_t *size, GError **error)
{
	while (source->text->len - source->consumed < want && !source->ended)
		if (!fill(source, error))
			return false;
	*text = source->text->str + source->consumed;
	*size = source->text->len - source->consumed;
	return true;
}

bool source_is_binary(InputSource *source, bool *is_binary, GError **error)
{
	const char *text;
	size_t size;
	bool ok = source_peek(source, 1, &text, &size, error);

	*is_binary = source->is_binary;
	return ok;
}

void source_skip(InputSource *source, size_t size)
{
	const char *p = source->text->str + source->consumed, *end = p + size;

	source->line = source->next_line;
	for (; (p = memchr(p, '\n', end - p)); p++)
		source->next_line++;
	source->consumed += size;
}

char *source_rest(InputSource *source, size_t *size, GError **error)
{
	const char *text;

	if (!source_peek(source, limits.record + 1, &text, size, error))
		return NULL;
	if (*size > limits.record) {
		fail_too_long("file", error);
		return NULL;
	}
	source_skip(source, *size);
	return g_memdup2(text, *size + 1);
}
