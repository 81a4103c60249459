/*
 * UTF-8 helpers, and the character folding that all matching uses.
 *
 * Folding maps upper case to lower, full width to normal width, and Traditional to Simplified
 * Chinese. Each code point folds to exactly one code point, so character offsets do not shift. Text
 * is validated once, on input; the other functions assume valid UTF-8.
 */
#pragma once

#include "gaoku/core/error.h"

/*
 * These tables give the offset from each code point to its normalised form: lower case, normal
 * width and Simplified Chinese. The build generates them with tools/mkfold.c.
 */
extern const uint16_t fold_pages[0x1100];
extern const int32_t fold_deltas[][256];

static inline gunichar fold_char(gunichar c)
{
	return c + fold_deltas[fold_pages[c >> 8]][c & 0xff];
}

/* Decodes the code point at *cursor and steps over it. */
static inline gunichar text_next(const char **cursor)
{
	const unsigned char *p = (const unsigned char *)*cursor;

	if ((p[0] & 0xf0) == 0xe0) {
		*cursor += 3;
		return (p[0] & 0x0fu) << 12 | (p[1] & 0x3fu) << 6 | (p[2] & 0x3fu);
	}
	if (p[0] < 0x80) {
		*cursor += 1;
		return p[0];
	}
	if (p[0] < 0xe0) {
		*cursor += 2;
		return (p[0] & 0x1fu) << 6 | (p[1] & 0x3fu);
	}
	*cursor += 4;
	return (p[0] & 0x07u) << 18 | (p[1] & 0x3fu) << 12 | (p[2] & 0x3fu) << 6 | (p[3] & 0x3fu);
}

static inline bool char_is_han(gunichar c)
{
	return (c >= 0x3400 && c <= 0x9fff && (c < 0x4dc0 || c > 0x4dff)) || c == 0x3007 ||
	       (c >= 0xf900 && c <= 0xfaff) || (c >= 0x20000 && c <= 0x3ffff);
}

/* Returns true for white space of any width and for control characters. */
static inline bool char_is_space(gunichar c)
{
	if (c > 0x3000)
		return false;
	return c <= ' ' || (c >= 0x7f && (c <= 0xa0 || g_unichar_isspace(c)));
}

/* Fails with EX_DATAERR, and advice on --encoding, unless the bytes are UTF-8 with no NUL. */
bool text_check(const char *text, size_t size, GError **error);

void text_append_folded(GString *out, const char *text, size_t size);
char *text_fold(const char *text);

/* Narrows a range to exclude leading and trailing white space and zero-width marks. */
void text_trim(const char **text, size_t *size);
char *text_trimmed(const char *text);
/*
 * Returns a new string without the spaces that pad a name of two characters to the width of three,
 * as in "王　岚". The text is one name or a list of names, not prose.
 */
char *text_join_padded_names(const char *text);
/* Returns true for a code fence such as ``` or ```csv, left over from copying out of Markdown. */
bool text_is_fence(const char *line, size_t size);

bool text_has_han(const char *text, size_t size);

/* Returns the number of code points in the text. */
size_t text_length(const char *text, size_t size);

/* Returns a fast, non-cryptographic hash that is the same on every machine. */
uint64_t text_hash(const char *text, size_t size, uint64_t seed);

/* Returns the index of `name` in a NULL-terminated list, ignoring ASCII case, or -1. */
int text_choice(const char *const *names, const char *name);
/*
 * Finds the index of `name` in a list of choices, ignoring ASCII case. An unknown name fails with
 * EX_DATAERR, and the message lists the valid names.
 */
bool text_choose(const char *const *names, const char *name, int *index, GError **error);
