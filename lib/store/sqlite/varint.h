/*
 * Appends bytes to buffers, and reads and writes varints. A varint has seven bits to a byte, lowest
 * first, and the top bit is set in every byte but the last.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { MAX_VARINT_BYTES = 10, PADDING_BYTES = 16 };

/* Makes room for `more` bytes and the terminating NUL, and returns where they go. */
static inline uint8_t *bytes_reserve(GString *out, size_t more)
{
	if (G_UNLIKELY(out->len + more >= out->allocated_len)) {
		size_t size = out->len;

		g_string_set_size(out, size + more)->len = size;
	}
	return (uint8_t *)out->str + out->len;
}

/* Appends bytes without a call into GLib, and without a terminating NUL. */
static inline void bytes_append(GString *out, const void *bytes, size_t size)
{
	memcpy(bytes_reserve(out, size), bytes, size);
	out->len += size;
}

/* Puts zero bytes after the end of a buffer, so that varint_read() may run a little past it. */
static inline const uint8_t *bytes_pad(GString *buffer)
{
	memset(bytes_reserve(buffer, PADDING_BYTES), 0, PADDING_BYTES);
	return (const uint8_t *)buffer->str;
}

static inline uint8_t *varint_write(uint8_t *p, uint64_t number)
{
	/* Most numbers take one or two bytes, unpredictably, so those cases have no branch. */
	if (G_LIKELY(number < 1 << 14)) {
		unsigned is_long = number >= 0x80;

		p[0] = number | is_long << 7;
		p[1] = number >> 7;
		return p + 1 + is_long;
	}
	for (; number >= 0x80; number >>= 7)
		*p++ = number | 0x80;
	*p++ = number;
	return p;
}

static inline void varint_append(GString *out, uint64_t number)
{
	out->len = (char *)varint_write(bytes_reserve(out, MAX_VARINT_BYTES), number) - out->str;
}

static inline uint64_t varint_read(const uint8_t **cursor)
{
	const uint8_t *p = *cursor;
	uint64_t number = 0;

	if (G_LIKELY(!(p[0] & p[1] & 0x80))) {
		unsigned is_long = p[0] >> 7;

		*cursor = p + 1 + is_long;
		return (p[0] & 0x7f) | ((unsigned)p[1] << 7 & -is_long);
	}
	for (int shift = 0; shift < 64; shift += 7) {
		number |= (uint64_t)(*p & 0x7f) << shift;
		if (*p++ < 0x80)
			break;
	}
	*cursor = p;
	return number;
}
