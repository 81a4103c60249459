/*
 * In the two-byte form, ASCII stays as it is. A character from U+2000 to U+9FFF or from U+FF00 to
 * U+FFFF becomes a lead byte that names its page of 256 characters, and its place in that page. Any
 * other byte follows the lead byte RAW.
 */
#include "two_byte_text.h"
#include "varint.h"

/* Two pages of rare symbols in the first range give their lead bytes to the other uses. */
enum {
	FIRST_PAGE = 0x20,
	LAST_PAGE = 0x9f,
	PAGE_TO_LEAD = 0x80 - FIRST_PAGE,
	WIDE_PAGE = 0xff,
	WIDE = 0x28 + PAGE_TO_LEAD,
	RAW = 0x29 + PAGE_TO_LEAD,
};

/* Returns the lead byte for a page, or 0 if the page has none. */
static unsigned lead_of(unsigned page)
{
	unsigned lead = page + PAGE_TO_LEAD;

	if (G_LIKELY(page >= FIRST_PAGE && page <= LAST_PAGE && lead != WIDE && lead != RAW))
		return lead;
	return page == WIDE_PAGE ? WIDE : 0;
}

void two_byte_append(GString *out, const char *utf8, size_t size)
{
	const uint8_t *p = (const uint8_t *)utf8, *end = p + size;
	uint8_t *to = bytes_reserve(out, 2 * size);

	while (p < end) {
		if (*p < 0x80) {
			*to++ = *p++;
			continue;
		}

		bool has_three =
			end - p >= 3 && ((p[0] << 16 | p[1] << 8 | p[2]) & 0xf0c0c0) == 0xe08080;
		unsigned lead = has_three ? lead_of((p[0] & 0x0f) << 4 | (p[1] & 0x3f) >> 2) : 0;

		*to++ = lead ?: RAW;
		*to++ = lead ? p[1] << 6 | (p[2] & 0x3f) : p[0];
		p += lead ? 3 : 1;
	}
	out->len = (char *)to - out->str;
}

void two_byte_append_utf8(GString *out, const char *bytes, size_t size)
{
	const uint8_t *p = (const uint8_t *)bytes, *end = p + size;
	uint8_t *to = bytes_reserve(out, size + size / 2 + 3);

	while (p < end) {
		unsigned lead = *p++;

		if (lead < 0x80) {
			*to++ = lead;
		} else if (G_UNLIKELY(lead == RAW)) {
			*to++ = *p++;
		} else {
			unsigned page = lead == WIDE ? WIDE_PAGE : lead - PAGE_TO_LEAD, low = *p++;

			*to++ = 0xe0 | page >> 4;
			*to++ = 0x80 | (page & 0x0f) << 2 | low >> 6;
			*to++ = 0x80 | (low & 0x3f);
		}
	}
	out->len = (char *)to - out->str;
}
