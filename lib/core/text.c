/* Validates, normalises, trims and hashes UTF-8 text. */
#include "gaoku/core/text.h"

typedef unsigned char Bytes __attribute__((vector_size(16)));

static Bytes bytes_at(const char *p)
{
	Bytes bytes;

	memcpy(&bytes, p, sizeof(bytes));
	return bytes;
}

/*
 * Returns true if 16 bytes are valid UTF-8, given the two bytes before them. Returns false for a
 * NUL and for the lead bytes that need a full check: 0xc0, 0xc1, 0xe0, 0xed, and 0xf0 and up.
 */
static inline bool is_plain_block(const char *p)
{
	Bytes here = bytes_at(p);
	Bytes needs_continuation = (Bytes)((bytes_at(p - 1) >= 0xc0) | (bytes_at(p - 2) >= 0xe0));
	Bytes is_continuation = (Bytes)((here & 0xc0) == 0x80);
	Bytes suspect =
		(Bytes)((needs_continuation != is_continuation) | (here == 0) |
			((here & 0xfe) == 0xc0) | (here == 0xe0) | (here == 0xed) | (here >= 0xf0));
	uint64_t halves[2];

	memcpy(halves, &suspect, sizeof(suspect));
	return !(halves[0] | halves[1]);
}

/*
 * Skips the leading bytes that a fast 16-byte check proves to be valid UTF-8. For Chinese text that
 * is nearly all of it.
 */
static const char *skip_plain(const char *text, const char *end)
{
	char first[2 + sizeof(Bytes)] = "  ";
	const char *p = text + sizeof(Bytes);

	if (end - text < (ptrdiff_t)sizeof(Bytes) ||
	    !is_plain_block(memcpy(first + 2, text, sizeof(Bytes))))
		return text;
	while (end - p >= (ptrdiff_t)sizeof(Bytes) && is_plain_block(p))
		p += sizeof(Bytes);
	return g_utf8_prev_char(p);
}

/*
 * A decoder marks a byte that it cannot read with its label between two bytes 0xff. Returns the
 * length of the label if such a mark starts at `mark`, and otherwise 0.
 */
static size_t marked_label_size(const char *mark, const char *end)
{
	const char *p = mark + 1;

	while (p < end && g_ascii_isgraph(*p))
		p++;
	return *mark == '\xff' && p < end && *p == '\xff' ? p - mark - 1 : 0;
}

bool text_check(const char *text, size_t size, GError **error)
{
	const char *rest = skip_plain(text, text + size), *fault;

	if (g_utf8_validate_len(rest, size - (rest - text), &fault))
		return true;
	if (!*fault) {
		error_set(error, EX_DATAERR, "holds a NUL byte, so it is not UTF-8 text");
		return fail_hint(error, "for a file saved as \"Unicode\", add --encoding utf-16le");
	}

	size_t label_size = marked_label_size(fault, text + size);

	if (label_size) {
		error_set(error, EX_DATAERR, "not valid %.*s", (int)label_size, fault + 1);
		return fail_hint(error, "the file is damaged, or --encoding must name another "
					"encoding, such as gb18030, big5 or utf-16");
	}
	error_set(error, EX_DATAERR, "not valid UTF-8");
	return fail_hint(error, "for a file saved on Chinese Windows, add --encoding gb18030");
}

void text_append_folded(GString *out, const char *text, size_t size)
{
	const char *end = text + size, *same = text;

	while (text < end) {
		const char *at = text;
		gunichar c = text_next(&text), folded = fold_char(c);

		if (folded == c)
			continue;
		g_string_append_len(out, same, at - same);
		g_string_append_unichar(out, folded);
		same = text;
	}
	g_string_append_len(out, same, end - same);
}

char *text_fold(const char *text)
{
	size_t size = strlen(text);
	GString *out = g_string_sized_new(size);

	text_append_folded(out, text, size);
	return g_string_free(out, false);
}

static bool is_padding(gunichar c)
{
	return char_is_space(c) || c == 0xfeff || c == 0x200b;
}

void text_trim(const char **text, size_t *size)
{
	const char *start = *text, *end = start + *size;

	while (start < end && is_padding(g_utf8_get_char(start)))
		start = g_utf8_next_char(start);
	while (start < end && is_padding(g_utf8_get_char(g_utf8_prev_char(end))))
		end = g_utf8_prev_char(end);
	*text = start;
	*size = end - start;
}

char *text_trimmed(const char *text)
{
	size_t size = strlen(text);

	text_trim(&text, &size);
	return g_strndup(text, size);
}

char *text_join_padded_names(const char *text)
{
	GString *out = g_string_new(NULL);

	for (bool follows_han = false; *text;) {
		gunichar c = text_next(&text);
		const char *next = text;

		g_string_append_unichar(out, c);
		while (g_unichar_type(g_utf8_get_char(next)) == G_UNICODE_SPACE_SEPARATOR)
			next = g_utf8_next_char(next);

		bool is_surname = char_is_han(c) && !follows_han;

		if (is_surname && char_is_han(g_utf8_get_char(next)) &&
		    !char_is_han(g_utf8_get_char(g_utf8_next_char(next))))
			text = next;
		follows_han = char_is_han(c);
	}
	return g_string_free(out, false);
}

bool text_is_fence(const char *line, size_t size)
{
	size_t i = 3;

	if (size < i || memcmp(line, "```", i) != 0)
		return false;
	while (i < size && (line[i] == '`' || g_ascii_isalnum(line[i])))
		i++;
	while (i < size && g_ascii_isspace(line[i]))
		i++;
	return i == size;
}

bool text_has_han(const char *text, size_t size)
{
	for (const char *end = text + size; text < end;)
		if (char_is_han(text_next(&text)))
			return true;
	return false;
}

size_t text_length(const char *text, size_t size)
{
	size_t length = 0;

	for (size_t i = 0; i < size; i++)
		length += (text[i] & 0xc0) != 0x80;
	return length;
}

static uint64_t mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15;
	hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93;
	return hash ^ hash >> 29;
}

/*
 * Do not change this hash function: stored articles hold checksums computed with it, which would
 * become invalid.
 */
uint64_t text_hash(const char *text, size_t size, uint64_t seed)
{
	uint64_t hash = mix(seed, size), word;

	for (; size >= 8; text += 8, size -= 8) {
		memcpy(&word, text, 8);
		hash = mix(hash, GUINT64_FROM_LE(word));
	}
	for (word = 0; size > 0; size--)
		word = word << 8 | (unsigned char)text[size - 1];
	return mix(hash, word);
}

int text_choice(const char *const *names, const char *name)
{
	for (int i = 0; names[i]; i++)
		if (g_ascii_strcasecmp(names[i], name) == 0)
			return i;
	return -1;
}

bool text_choose(const char *const *names, const char *name, int *index, GError **error)
{
	*index = text_choice(names, name);
	if (*index >= 0)
		return true;
	g_autofree char *list = g_strjoinv(", ", (char **)names);
	return fail(error, EX_DATAERR, "\"%s\" is not one of %s", name, list);
}
