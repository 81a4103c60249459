/*
 * This file compresses a record's JSON for storage, and restores it byte for byte.
 *
 * An article's words repeat its text, and would be its largest field. They are therefore packed
 * into about one byte a word, which gives the word's length and tag, and are spelled again from the
 * text. The result is a Zstandard frame with a checksum, which holds these parts in order:
 *
 * - For each packed field, three varints and its packed words. The varints are the size of those
 *   words plus 1, the offset of the text's value in the JSON, and the offset where the words go.
 * - A zero byte.
 * - The JSON, without the values of the packed fields, in the form of two_byte_text.h.
 */
#include "record_codec.h"
#include "gaoku/nlp/entities.h"
#include "two_byte_text.h"
#include "varint.h"

#include <zstd.h>

/*
 * A code below CODE_WORD is a tag's number times SHORT_LENGTHS, plus the word's length less 1, in
 * characters of three bytes. The other codes are followed by a varint.
 */
enum {
	SHORT_LENGTHS = 4,
	TAG_COUNT = 60,
	CODE_WORD = SHORT_LENGTHS * TAG_COUNT, /* The word's size in bytes, and then its tag. */
	CODE_SKIP,			       /* The number of bytes of the text to skip. */
	CODE_LITERAL, /* The size of a word with its tag, and then those bytes. */
	MAX_SKIP_BYTES = 64,
	TAG_SLOTS = 256,
	COMPRESSION_LEVEL = 1,
	MAX_FRAME_BYTES = 1 << 30,
};

/* The order of these tags is part of the store's format. A word with another tag is not packed. */
static const char tags[TAG_COUNT][4] = {
	"n",  "w",  "v", "ns", "vn",  "m",  "p",  "a",	"uj", "d",  "t",  "nr", "c",   "r",  "f",
	"j",  "nz", "u", "ul", "q",   "b",  "nt", "i",	"s",  "ad", "l",  "zg", "nrt", "an", "k",
	"vd", "uv", "z", "uz", "eng", "mq", "ng", "ug", "vg", "ud", "tg", "h",	"nrf", "g",  "ag",
	"df", "rz", "y", "x",  "o",   "rr", "rg", "e",	"dg", "mg", "vi", "vq", "nw",  "nx", "un",
};

/*
 * This compression dictionary has what most articles share. It is part of the store's format. It is
 * not trained on the stored records, since it would then keep text that has been purged.
 */
static const char dictionary[] =
	"{\"id\":\"\",\"title\":\"\",\"subTitle\":\"\",\"content\":\"\",\"source\":\"\",\"author\":\""
	"\",\"publishTime\":\"20T00:00:00+08:00\",\"url\":\"https://www..com.cn/.html\","
	"\"materialType\":\"\",\"systemSource\":\"\",\"_origin\":\"file\",\"pedia\":[{\"term\":\""
	"\",\"positions\":[[\"relationEvent\":{\"eventId\":\"\"},\"archiveReason\":{\"entities\":["
	"{\"text\":\"\",\"type\":\"PERSON\",\"field\":\"title\",\"start\":1,\"end\":1},"
	"{\"text\":\"\",\"type\":\"ORG\",\"field\":\"content\",\"start\":1,\"end\":1},"
	"{\"text\":\"\",\"type\":\"POSITION\",\"field\":\"content\",\"start\":1,\"end\":1}],"
	"\"entityStamp\":\"\",\"titleNLP\":,\"contentNLP\":,\"status\":\"ENABLE\","
	"\"materialAdditionalType\":\"NORMAL\",\"archiveStatus\":\"NONE\",\"createTime\":\"20"
	"+08:00\",\"updateTime\":\"20+08:00\",\"_version\":1}";

struct RecordCodec {
	ZSTD_CCtx *compressor;
	ZSTD_DCtx *decompressor;
	GString *frame, *json, *words, *requoted, *result;
	uint8_t tag_slots[TAG_SLOTS]; /* A hash table of the tags' numbers plus 1. */
};

static uint32_t tag_key(const char *tag, size_t size)
{
	return (uint8_t)tag[0] | (size > 1 ? (uint8_t)tag[1] << 8 : 0) |
	       (size > 2 ? (uint8_t)tag[2] << 16 : 0);
}

/* Returns the slot that has a tag's number, or else the free slot for it. */
static uint8_t *tag_slot(RecordCodec *codec, uint32_t key)
{
	uint8_t at = key * 0x9e3779b1u >> 24;

	while (codec->tag_slots[at] && tag_key(tags[codec->tag_slots[at] - 1], 3) != key)
		at++;
	return &codec->tag_slots[at];
}

RecordCodec *record_codec_new(void)
{
	RecordCodec *codec = g_new(RecordCodec, 1);

	*codec = (RecordCodec){ .frame = g_string_new(NULL),
				.json = g_string_new(NULL),
				.words = g_string_new(NULL),
				.requoted = g_string_new(NULL),
				.result = g_string_new(NULL) };
	for (int i = 0; i < TAG_COUNT; i++)
		*tag_slot(codec, tag_key(tags[i], 3)) = i + 1;
	return codec;
}

void record_codec_free(RecordCodec *codec)
{
	GString *buffers[] = { codec->frame, codec->json, codec->words, codec->requoted,
			       codec->result };

	ZSTD_freeCCtx(codec->compressor);
	ZSTD_freeDCtx(codec->decompressor);
	for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
		g_string_free(buffers[i], true);
	g_free(codec);
}

/*
 * Returns the JSON string from which words are spelled. A text that was saved with \u escapes is
 * quoted again as gaoku quotes its words.
 */
static Json spelling_source(RecordCodec *codec, Json text)
{
	const char *end = text.bytes + text.size, *p = text.bytes;

	while ((p = memchr(p, '\\', end - p)) && p[1] != 'u')
		p += 2;
	if (!p)
		return text;

	g_autofree char *decoded = json_text(text);

	json_append_string(g_string_truncate(codec->requoted, 0), decoded);
	return (Json){ codec->requoted->str, codec->requoted->len };
}

static void append_code(GString *out, uint8_t code, size_t number)
{
	bytes_append(out, &code, 1);
	varint_append(out, number);
}

/* Packs one word with its tag, and moves *text past the word. */
static void pack_word(RecordCodec *codec, const char *token, const char *end, Json *text)
{
	const char *slash = end;

	while (slash > token && end - slash < 4 && *--slash != '/')
		;

	size_t size = slash - token, tag_size = end - slash - 1;
	bool has_tag = size && *slash == '/' && tag_size;
	int tag = has_tag ? *tag_slot(codec, tag_key(slash + 1, tag_size)) - 1 : -1;
	const char *at = text->bytes;

	if (size > text->size || memcmp(at, token, size) != 0)
		at = memmem(at, MIN(text->size, size + MAX_SKIP_BYTES), token, size);
	if (tag < 0 || !at) {
		append_code(codec->words, CODE_LITERAL, end - token);
		bytes_append(codec->words, token, end - token);
		return;
	}
	if (at > text->bytes)
		append_code(codec->words, CODE_SKIP, at - text->bytes);
	*text = (Json){ at + size, text->size - (at + size - text->bytes) };
	if (size % 3 || size > 3 * SHORT_LENGTHS) {
		append_code(codec->words, CODE_WORD, size);
		bytes_append(codec->words, &(uint8_t){ tag }, 1);
	} else {
		bytes_append(codec->words, &(uint8_t){ tag * SHORT_LENGTHS + size / 3 - 1 }, 1);
	}
}

/* Packs the JSON string of a field's words into codec->words. */
static void pack_words(RecordCodec *codec, Json words, Json text)
{
	const char *end = words.bytes + words.size - 1;

	text = spelling_source(codec, text);
	text = (Json){ text.bytes + 1, text.size - 2 };
	codec->words->len = 0;
	for (const char *token = words.bytes + 1, *space; token <= end; token = space + 1) {
		space = memchr(token, ' ', end - token) ?: end;
		pack_word(codec, token, space, &text);
	}
}

/* Puts the packed words into codec->frame, and the rest of a record into codec->json. */
static void split_record(RecordCodec *codec, const Record *record)
{
	GString *json = g_string_assign(codec->json, "{");
	size_t text_offsets[TEXT_FIELDS] = { 0 }, words_offsets[TEXT_FIELDS] = { 0 };

	for (size_t i = 0; i < record_field_count(record); i++) {
		const char *name = record_name_at(record, i);
		Json value = record_value_at(record, i);

		json_append_string(i ? g_string_append_c(json, ',') : json, name);
		g_string_append_c(json, ':');
		for (TextField field = 0; field < TEXT_FIELDS; field++) {
			if (strcmp(name, text_field_names[field]) == 0)
				text_offsets[field] = json->len;
			if (strcmp(name, words_field_names[field]) == 0 &&
			    json_type(value) == JSON_STRING &&
			    json_type(record_get(record, text_field_names[field])) == JSON_STRING) {
				words_offsets[field] = json->len;
				value.size = 0;
			}
		}
		bytes_append(json, value.bytes, value.size);
	}
	g_string_append_c(json, '}');
	codec->frame->len = 0;

	bool is_reversed = words_offsets[FIELD_TITLE] > words_offsets[FIELD_CONTENT];

	for (int i = 0; i < TEXT_FIELDS; i++) {
		TextField field = is_reversed ? TEXT_FIELDS - 1 - i : i;

		if (!words_offsets[field])
			continue;
		pack_words(codec, record_get(record, words_field_names[field]),
			   record_get(record, text_field_names[field]));
		varint_append(codec->frame, codec->words->len + 1);
		varint_append(codec->frame, text_offsets[field]);
		varint_append(codec->frame, words_offsets[field]);
		bytes_append(codec->frame, codec->words->str, codec->words->len);
	}
}

const GString *record_encode(RecordCodec *codec, const Record *record, GError **error)
{
	GString *frame = codec->frame, *result = codec->result;

	if (!codec->compressor) {
		codec->compressor = ZSTD_createCCtx();
		ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_compressionLevel,
				       COMPRESSION_LEVEL);
		ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_checksumFlag, 1);
		ZSTD_CCtx_loadDictionary(codec->compressor, dictionary, sizeof(dictionary) - 1);
	}
	split_record(codec, record);
	varint_append(frame, 0);
	two_byte_append(frame, codec->json->str, codec->json->len);
	g_string_set_size(result, ZSTD_compressBound(frame->len));

	size_t size =
		ZSTD_compress2(codec->compressor, result->str, result->len, frame->str, frame->len);

	if (ZSTD_isError(size))
		return fail_null(error, EX_OSERR, "could not compress a record: %s",
				 ZSTD_getErrorName(size));
	return g_string_truncate(result, size);
}

/* Appends the JSON string that packed words stand for. Returns false if they do not fit the text.
 */
static bool unpack_words(GString *out, const uint8_t *p, const uint8_t *end, Json text)
{
	const char *from = text.bytes + 1, *text_end = text.bytes + text.size - 1;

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

/* Puts a decompressed frame's words back into its JSON, in codec->result. */
static bool join_record(RecordCodec *codec)
{
	const uint8_t *p = bytes_pad(codec->frame), *end = p + codec->frame->len;
	struct {
		const uint8_t *words;
		uint64_t size, text_offset, words_offset;
	} packed[TEXT_FIELDS];
	size_t count = 0, copied = 0;

	for (uint64_t size; (size = varint_read(&p)); p += size - 1, count++) {
		if (count == TEXT_FIELDS)
			return false;
		packed[count].size = size - 1;
		packed[count].text_offset = varint_read(&p);
		packed[count].words_offset = varint_read(&p);
		packed[count].words = p;
		if (p > end || size > (uint64_t)(end - p))
			return false;
	}

	codec->json->len = 0;
	two_byte_append_utf8(codec->json, (const char *)p, p < end ? end - p : 0);

	const char *json = (const char *)bytes_pad(codec->json);
	size_t json_size = codec->json->len;

	codec->result->len = 0;
	for (size_t i = 0; i < count; i++) {
		if (packed[i].text_offset >= json_size || packed[i].words_offset >= json_size ||
		    packed[i].words_offset < copied)
			return false;

		const char *cursor = json + packed[i].text_offset;
		Json text;

		if (*cursor != '"' || !json_scan(&cursor, json + json_size, 0, &text, NULL))
			return false;
		text = spelling_source(codec, text);
		bytes_pad(codec->requoted);
		bytes_append(codec->result, json + copied, packed[i].words_offset - copied);
		copied = packed[i].words_offset;
		if (!unpack_words(codec->result, packed[i].words, packed[i].words + packed[i].size,
				  text))
			return false;
	}
	bytes_append(codec->result, json + copied, json_size - copied);
	return true;
}

bool record_decode(RecordCodec *codec, Json stored, Json *json, GError **error)
{
	*json = stored;
	if (!stored.size || stored.bytes[0] == '{')
		return true;

	uint64_t size = ZSTD_getFrameContentSize(stored.bytes, stored.size);

	if (size > MAX_FRAME_BYTES)
		return fail(error, EX_DATAERR, "its compressed form is damaged");
	if (!codec->decompressor) {
		codec->decompressor = ZSTD_createDCtx();
		ZSTD_DCtx_loadDictionary(codec->decompressor, dictionary, sizeof(dictionary) - 1);
	}
	g_string_set_size(codec->frame, size);
	if (ZSTD_decompressDCtx(codec->decompressor, codec->frame->str, size, stored.bytes,
				stored.size) != size ||
	    !join_record(codec))
		return fail(error, EX_DATAERR, "its compressed form is damaged");
	*json = (Json){ codec->result->str, codec->result->len };
	return true;
}
