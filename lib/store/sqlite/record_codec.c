/*
 * This file compresses a record's JSON for storage, and restores it byte for byte. The stored form
 * is a Zstandard frame with a checksum, which holds these parts in order:
 *
 * - For the title and the content, a varint with the offset of its string in the JSON, or 0.
 * - For each field that is packed as packed_fields.h describes, three varints and its packed bytes.
 *   The varints are its PackedField plus 1, the offset where its value goes, and the bytes' size.
 * - A zero byte.
 * - The JSON without the values of the packed fields, in the form of two_byte_text.h.
 *
 * An article's frame may be preceded by its digest; see digest_frame.h.
 */
#include "record_codec.h"
#include "digest_frame.h"
#include "packed_fields.h"
#include "two_byte_text.h"
#include "varint.h"

#include <zstd.h>

enum { COMPRESSION_LEVEL = 1, MAX_FRAME_BYTES = 1 << 30 };

/* The words of a text field have the number of that field. */
typedef enum { PACKED_ENTITIES = TEXT_FIELDS, PACKED_FIELDS } PackedField;

/*
 * This compression dictionary has what most articles share. It is part of the store's format. It is
 * not trained on the stored records, since it would then keep text that has been purged.
 */
static const char dictionary[] =
	"{\"id\":\"\",\"title\":\"\",\"subTitle\":\"\",\"content\":\"\",\"source\":\"\",\"author\":"
	"\""
	"\",\"publishTime\":\"20T00:00:00+08:00\",\"url\":\"https://www..com.cn/.html\","
	"\"materialType\":\"\",\"systemSource\":\"\",\"pedia\":[{\"term\":\"\",\"positions\":[["
	"\"relationEvent\":{\"eventId\":\"\"},\"archiveReason\":{\"_origin\":\"file\",\"entities\":"
	","
	"\"entityStamp\":\"lac\",\"titleNLP\":,\"contentNLP\":,\"status\":\"ENABLE\","
	"\"materialAdditionalType\":\"NORMAL\",\"archiveStatus\":\"NONE\",\"createTime\":\"20"
	"+08:00\",\"updateTime\":\"20+08:00\",\"_version\":1}";

struct RecordCodec {
	ZSTD_CCtx *compressor;
	ZSTD_DCtx *decompressor;
	GString *frame, *json, *packed, *result, *requoted[TEXT_FIELDS];
};

RecordCodec *record_codec_new(void)
{
	RecordCodec codec = { .frame = g_string_new(NULL),
			      .json = g_string_new(NULL),
			      .packed = g_string_new(NULL),
			      .result = g_string_new(NULL),
			      .requoted = { g_string_new(NULL), g_string_new(NULL) } };

	return g_memdup2(&codec, sizeof(codec));
}

void record_codec_free(RecordCodec *codec)
{
	GString *buffers[] = { codec->frame,  codec->json,	  codec->packed,
			       codec->result, codec->requoted[0], codec->requoted[1] };

	ZSTD_freeCCtx(codec->compressor);
	ZSTD_freeDCtx(codec->decompressor);
	for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
		g_string_free(buffers[i], true);
	g_free(codec);
}

/*
 * Returns the content of a text field's JSON string, to which the packed fields refer. A text that
 * was saved with \u escapes is quoted again, in the way that gaoku quotes its words and entities.
 */
static Json reference_text(RecordCodec *codec, TextField field, Json string)
{
	if (!string.bytes || json_type(string) != JSON_STRING)
		return (Json){
			(const char *)bytes_pad(g_string_truncate(codec->requoted[field], 0)), 0
		};

	const char *end = string.bytes + string.size, *p = string.bytes;

	while ((p = memchr(p, '\\', end - p)) && p[1] != 'u')
		p += 2;
	if (p) {
		g_autofree char *decoded = json_text(string);
		GString *requoted = g_string_truncate(codec->requoted[field], 0);

		json_append_string(requoted, decoded);
		string = (Json){ (const char *)bytes_pad(requoted), requoted->len };
	}
	return (Json){ string.bytes + 1, string.size - 2 };
}

/* Packs a field into codec->packed, and returns its PackedField, or -1 if it cannot be packed. */
static int pack_field(RecordCodec *codec, const char *name, Json value, const Json *texts)
{
	codec->packed->len = 0;
	if (json_type(value) == JSON_ARRAY && strcmp(name, "entities") == 0)
		return entities_pack(codec->packed, value, texts) ? PACKED_ENTITIES : -1;
	for (TextField field = 0; json_type(value) == JSON_STRING && field < TEXT_FIELDS; field++) {
		if (strcmp(name, words_field_names[field]) == 0) {
			words_pack(codec->packed, value, texts[field]);
			return field;
		}
	}
	return -1;
}

/* Puts a record's packed fields into codec->result, and the rest into codec->json. */
static void split_record(RecordCodec *codec, const Record *record, size_t *text_offsets)
{
	GString *json = g_string_assign(codec->json, "{");
	Json strings[TEXT_FIELDS], texts[TEXT_FIELDS];

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		strings[field] = record_get(record, text_field_names[field]);
		texts[field] = reference_text(codec, field, strings[field]);
	}
	codec->result->len = 0;
	for (size_t i = 0; i < record_field_count(record); i++) {
		const char *name = record_name_at(record, i);
		Json value = record_value_at(record, i);
		int packed = pack_field(codec, name, value, texts);

		json_append_string(i ? g_string_append_c(json, ',') : json, name);
		g_string_append_c(json, ':');
		for (TextField field = 0; field < TEXT_FIELDS; field++)
			if (value.bytes == strings[field].bytes && json_type(value) == JSON_STRING)
				text_offsets[field] = json->len;
		if (packed < 0) {
			bytes_append(json, value.bytes, value.size);
			continue;
		}
		varint_append(codec->result, packed + 1);
		varint_append(codec->result, json->len);
		varint_append(codec->result, codec->packed->len);
		bytes_append(codec->result, codec->packed->str, codec->packed->len);
	}
	g_string_append_c(json, '}');
}

const GString *record_encode(RecordCodec *codec, const Record *record, GError **error)
{
	GString *frame = codec->frame, *result = codec->result;
	size_t text_offsets[TEXT_FIELDS] = { 0 };

	if (!codec->compressor) {
		codec->compressor = ZSTD_createCCtx();
		ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_compressionLevel,
				       COMPRESSION_LEVEL);
		ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_checksumFlag, 1);
		ZSTD_CCtx_loadDictionary(codec->compressor, dictionary, sizeof(dictionary) - 1);
	}
	split_record(codec, record, text_offsets);
	frame->len = 0;
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		varint_append(frame, text_offsets[field]);
	bytes_append(frame, result->str, result->len);
	varint_append(frame, 0);
	two_byte_append(frame, codec->json->str, codec->json->len);
	digest_frame_append(g_string_truncate(result, 0), record);

	size_t start = result->len, room = ZSTD_compressBound(frame->len);
	size_t size = ZSTD_compress2(codec->compressor, bytes_reserve(result, room), room,
				     frame->str, frame->len);

	if (ZSTD_isError(size))
		return fail_null(error, EX_OSERR, "could not compress a record: %s",
				 ZSTD_getErrorName(size));
	return g_string_set_size(result, start + size);
}

/* The parts of a decompressed frame. */
typedef struct {
	uint64_t text_offsets[TEXT_FIELDS];
	struct {
		uint64_t field, offset;
		Json bytes;
	} packed[PACKED_FIELDS];
	size_t count;
} Frame;

/* Reads the parts of codec->frame, and puts its JSON into codec->json. */
static bool read_frame(RecordCodec *codec, Frame *frame)
{
	const uint8_t *p = bytes_pad(codec->frame), *end = p + codec->frame->len;

	for (TextField field = 0; field < TEXT_FIELDS; field++)
		frame->text_offsets[field] = varint_read(&p);
	for (uint64_t number; (number = varint_read(&p)); frame->count++) {
		uint64_t offset = varint_read(&p), size = varint_read(&p);

		if (frame->count == PACKED_FIELDS || number > PACKED_FIELDS || p > end ||
		    size > (uint64_t)(end - p))
			return false;
		frame->packed[frame->count].field = number - 1;
		frame->packed[frame->count].offset = offset;
		frame->packed[frame->count].bytes = (Json){ (const char *)p, size };
		p += size;
	}
	codec->json->len = 0;
	two_byte_append_utf8(codec->json, (const char *)p, p < end ? end - p : 0);
	return true;
}

/* Puts a frame's packed fields back into its JSON, in codec->result. */
static bool join_record(RecordCodec *codec, const Frame *frame)
{
	const char *json = (const char *)bytes_pad(codec->json);
	size_t size = codec->json->len, copied = 0;
	GString *out = g_string_truncate(codec->result, 0);
	Json texts[TEXT_FIELDS];

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		const char *cursor = json + MIN(frame->text_offsets[field], size);
		Json string = { 0 };

		if (cursor > json && !json_scan(&cursor, json + size, 0, &string, NULL))
			return false;
		texts[field] = reference_text(codec, field, string);
	}
	for (size_t i = 0; i < frame->count; i++) {
		uint64_t field = frame->packed[i].field, offset = frame->packed[i].offset;
		Json packed = frame->packed[i].bytes;

		if (offset < copied || offset >= size)
			return false;
		bytes_append(out, json + copied, offset - copied);
		copied = offset;
		if (field == PACKED_ENTITIES ? !entities_unpack(out, packed, texts)
					     : !words_unpack(out, packed, texts[field]))
			return false;
	}
	bytes_append(out, json + copied, size - copied);
	return true;
}

static bool decompress(RecordCodec *codec, Json stored)
{
	uint64_t size = ZSTD_getFrameContentSize(stored.bytes, stored.size);

	if (size > MAX_FRAME_BYTES)
		return false;
	if (!codec->decompressor) {
		codec->decompressor = ZSTD_createDCtx();
		ZSTD_DCtx_loadDictionary(codec->decompressor, dictionary, sizeof(dictionary) - 1);
	}
	g_string_set_size(codec->frame, size);
	return ZSTD_decompressDCtx(codec->decompressor, codec->frame->str, size, stored.bytes,
				   stored.size) == size;
}

bool record_decode(RecordCodec *codec, Json stored, Json *json, GError **error)
{
	Frame frame = { 0 };

	*json = stored;
	if (!stored.size || stored.bytes[0] == '{')
		return true;
	digest_frame_take(&stored);
	if (!decompress(codec, stored) || !read_frame(codec, &frame) || !join_record(codec, &frame))
		return fail(error, EX_DATAERR, "its compressed form is damaged");
	*json = (Json){ codec->result->str, codec->result->len };
	return true;
}
