/* The compressed form of records: a record comes back byte for byte, and any frame is safe. */
#include "../../lib/store/sqlite/record_codec.h"
#include "fuzz.h"

#include <zstd.h>

static void round_trip(RecordCodec *codec, const Record *record)
{
	g_autoptr(GString) expected = record_json(record);
	const GString *encoded = record_encode(codec, record, NULL);
	g_autofree char *stored = g_memdup2(encoded->str, encoded->len);
	Json json;

	g_assert_true(record_decode(codec, (Json){ stored, encoded->len }, &json, NULL));
	g_assert_cmpmem(json.bytes, json.size, expected->str, expected->len);
}

static void fuzz(Sample sample)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Record) record = record_parse(sample.bytes, sample.size, NULL);
	size_t capacity = ZSTD_compressBound(sample.size);
	g_autofree char *frame = g_malloc(capacity);
	RecordCodec *codec = record_codec_new();
	Json json;

	if (record)
		round_trip(codec, record);

	/* The sample also serves as the content of a frame, which no checksum then protects. */
	size_t size = ZSTD_compress(frame, capacity, sample.bytes, sample.size, 1);

	explained(record_decode(codec, (Json){ frame, size }, &json, &error), &error);
	record_codec_free(codec);
}
