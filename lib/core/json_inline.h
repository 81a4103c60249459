/* Holds the inline scanning loops that the JSON readers and the JSON writer share. */
#pragma once

#include "gaoku/core/json.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

typedef unsigned char Bytes __attribute__((vector_size(16)));

/* Returns the index of the first byte that a comparison has set, or 16 if there is none. */
static inline unsigned first_set_byte(Bytes flags)
{
#ifdef __SSE2__
	return __builtin_ctz(_mm_movemask_epi8((__m128i)flags) | 1 << 16);
#else
	uint64_t halves[2];

	memcpy(halves, &flags, 16);
	if (halves[0])
		return __builtin_ctzll(GUINT64_FROM_LE(halves[0])) / 8;
	return halves[1] ? 8 + __builtin_ctzll(GUINT64_FROM_LE(halves[1])) / 8 : 16;
#endif
}

/* Returns the first quote, backslash or control character at or after `p`, or else `end`. */
static inline const char *json_skip_plain(const char *p, const char *end)
{
	for (; end - p >= 16; p += 16) {
		Bytes bytes;

		memcpy(&bytes, p, 16);

		unsigned index =
			first_set_byte((Bytes)((bytes == '"') | (bytes == '\\') | (bytes < ' ')));

		if (index < 16)
			return p + index;
	}
	while (p < end && *p != '"' && *p != '\\' && (unsigned char)*p >= ' ')
		p++;
	return p;
}

/* Skips white space, then consumes the character `mark` and returns true if it comes next. */
static inline bool json_take_mark(const char **cursor, const char *end, char mark)
{
	if (*cursor != end && **cursor <= ' ')
		*cursor = json_skip_space(*cursor, end);
	if (*cursor == end || **cursor != mark)
		return false;
	++*cursor;
	return true;
}
