/* This file packs an article's words and entities for storage, and unpacks them. */
#include "packed_fields.h"
#include "gaoku/nlp/entity_json.h"
#include "varint.h"

/*
 * Each word begins with a code. A code below CODE_WORD is a tag's number times SHORT_LENGTHS, plus
 * the word's length less 1, in characters of three bytes. The other codes are followed by a varint.
 */
enum {
	SHORT_LENGTHS = 4,
	TAG_COUNT = 60,
	CODE_WORD = SHORT_LENGTHS * TAG_COUNT, /* The word's size in bytes, and then its tag. */
	CODE_SKIP,			       /* The number of bytes of the text to skip. */
	CODE_LITERAL, /* The size of a word with its tag, and then those bytes. */
	MAX_SKIP_BYTES = 64,
	TAG_SLOTS = 1024,
};

/* The order of these tags is part of the store's format. A word with another tag is not packed. */
static const char tags[TAG_COUNT][4] = {
	"n",  "w",  "v", "ns", "vn",  "m",  "p",  "a",	"uj", "d",  "t",  "nr", "c",   "r",  "f",
	"j",  "nz", "u", "ul", "q",   "b",  "nt", "i",	"s",  "ad", "l",  "zg", "nrt", "an", "k",
	"vd", "uv", "z", "uz", "eng", "mq", "ng", "ug", "vg", "ud", "tg", "h",	"nrf", "g",  "ag",
	"df", "rz", "y", "x",  "o",   "rr", "rg", "e",	"dg", "mg", "vi", "vq", "nw",  "nx", "un",
};

/* A hash table of the tags, each as its letters in a number, with the tag's own number on top. */
static uint32_t tag_slots[TAG_SLOTS];

/* Returns the slot that has a tag, or else the free slot for it. */
static uint32_t *tag_slot(uint32_t letters)
{
	size_t at = letters * 0x9e3779b1u / (UINT32_MAX / TAG_SLOTS + 1);

	while (tag_slots[at] && (tag_slots[at] & 0xffffff) != letters)
		at = (at + 1) % TAG_SLOTS;
	return &tag_slots[at];
}

__attribute__((constructor)) static void fill_tag_slots(void)
{
	for (uint32_t i = 0; i < TAG_COUNT; i++) {
		uint32_t letters = 0;

		for (size_t at = strlen(tags[i]); at-- > 0;)
			letters = letters << 8 | (uint8_t)tags[i][at];
		*tag_slot(letters) = (i + 1) << 24 | letters;
	}
}

static void append_code(GString *out, uint8_t code, size_t number)
{
	bytes_append(out, &code, 1);
	varint_append(out, number);
}

/* Packs one word with its tag, and moves *text past the word. */
static void pack_word(GString *out, const char *token, const char *end, Json *text)
{
	const char *tag_start = end;
	uint32_t letters = 0;

	while (tag_start > token && end - tag_start < 3 && tag_start[-1] != '/')
		letters = letters << 8 | (uint8_t) * --tag_start;

	bool has_tag = tag_start > token + 1 && tag_start[-1] == '/';
	int tag = has_tag ? (int)(*tag_slot(letters) >> 24) - 1 : -1;
	size_t size = has_tag ? tag_start - 1 - token : 0;
	const char *at = text->bytes;

	if (size > text->size || memcmp(at, token, size) != 0)
		at = memmem(at, MIN(text->size, size + MAX_SKIP_BYTES), token, size);
	if (tag < 0 || !at) {
		append_code(out, CODE_LITERAL, end - token);
		bytes_append(out, token, end - token);
		return;
	}
	if (at > text->bytes)
		append_code(out, CODE_SKIP, at - text->bytes);
	*text = (Json){ at + size, text->size - (at + size - text->bytes) };
	if (size % 3 || size / 3 > SHORT_LENGTHS) {
		append_code(out, CODE_WORD, size);
		bytes_append(out, &(uint8_t){ tag }, 1);
	} else {
		bytes_append(out, &(uint8_t){ tag * SHORT_LENGTHS + size / 3 - 1 }, 1);
	}
}

void words_pack(GString *out, Json words, Json text)
{
	const char *end = words.bytes + words.size - 1;

	for (const char *token = words.bytes + 1, *space; token <= end; token = space + 1) {
		space = memchr(token, ' ', end - token) ?: end;
		pack_word(out, token, space, &text);
	}
}

bool words_unpack(GString *out, Json packed, Json text)
{
	const uint8_t *p = (const uint8_t *)packed.bytes, *end = p + packed.size;
	const char *from = text.bytes, *text_end = text.bytes + text.size;

	g_string_append_c(out, '"');

	/* A short word is copied as a fixed 12 bytes, for which the text has padding after it. */
	char *to = (char *)bytes_reserve(out, text.size + 5 * (end - p) + 3 * SHORT_LENGTHS);

	while (p < end) {
		unsigned code = *p++, tag = code / SHORT_LENGTHS;
		uint64_t size = code < CODE_WORD ? 3 * (code % SHORT_LENGTHS + 1) : varint_read(&p);

		if (p > end || size > (uint64_t)(code == CODE_LITERAL ? end - p : text_end - from))
			return false;
		if (code == CODE_LITERAL) {
			to = mempcpy(to, p, size);
			*to++ = ' ';
			p += size;
			continue;
		}
		if (code < CODE_WORD) {
			memcpy(to, from, 3 * SHORT_LENGTHS);
		} else if (code == CODE_WORD) {
			memcpy(to, from, size);
			tag = *p++ % TAG_COUNT;
		}
		from += size;
		if (code > CODE_WORD)
			continue;
		to += size;
		*to++ = '/';
		memcpy(to, tags[tag], sizeof(tags[tag]));
		to += 1 + !!tags[tag][1] + !!tags[tag][2];
		*to++ = ' ';
	}
	to[-1] = '"';
	out->len = to - out->str;
	return true;
}

/* A place in a text, as a pointer and as an offset in characters. */
typedef struct {
	const char *p, *end;
	uint64_t offset;
} Place;

/* Moves forward by some characters, where an escape is one. Returns false at the text's end. */
static bool advance(Place *place, uint64_t characters)
{
	const char *p = place->p;

	place->offset += characters;
	for (; characters && p < place->end; characters--) {
		if (G_LIKELY((*p & 0xf0) == 0xe0))
			p += 3;
		else if (*p == '\\')
			p += p[1] == 'u' ? 6 : 2;
		else
			p = g_utf8_next_char(p);
	}
	place->p = p;
	return !characters && p <= place->end;
}

static void start_places(Place *places, const Json *texts)
{
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		places[field] =
			(Place){ texts[field].bytes, texts[field].bytes + texts[field].size, 0 };
}

/*
 * Each entity is two varints. The first has its length, field and type, and the second is its
 * distance from the previous entity of that field.
 */
enum { ENTITY_KINDS = ENTITY_ORG + 1 };

bool entities_pack(GString *out, Json entities, const Json texts[TEXT_FIELDS])
{
	JsonIter list = json_iter(entities);
	Place places[TEXT_FIELDS];

	start_places(places, texts);
	for (EntityJson entity; entity_json_next(&list, &entity);) {
		if (!entity.is_usual || entity.end < entity.start ||
		    (uint64_t)entity.start < places[entity.field].offset)
			return false;

		Place *place = &places[entity.field];
		uint64_t length = entity.end - entity.start;

		varint_append(out,
			      (length * TEXT_FIELDS + entity.field) * ENTITY_KINDS + entity.kind);
		varint_append(out, entity.start - place->offset);
		if (!advance(place, entity.start - place->offset))
			return false;

		const char *name = place->p;

		if (!advance(place, length) || (size_t)(place->p - name) != entity.text.size - 2 ||
		    memcmp(name, entity.text.bytes + 1, place->p - name) != 0)
			return false;
	}
	return list.value.size;
}

bool entities_unpack(GString *out, Json packed, const Json texts[TEXT_FIELDS])
{
	const uint8_t *p = (const uint8_t *)packed.bytes, *end = p + packed.size;
	Place places[TEXT_FIELDS];

	start_places(places, texts);
	g_string_append_c(out, '[');
	while (p < end) {
		uint64_t code = varint_read(&p);
		TextField field = code / ENTITY_KINDS % TEXT_FIELDS;
		Place *place = &places[field];

		if (p >= end || !advance(place, varint_read(&p)))
			return false;

		Place start = *place;

		if (!advance(place, code / ENTITY_KINDS / TEXT_FIELDS))
			return false;
		entity_json_append(out, start.p, place->p - start.p,
				   (Entity){ start.offset, place->offset, code % ENTITY_KINDS },
				   field);
	}
	g_string_append_c(out, ']');
	return true;
}
