/* A RecordCodec converts records to and from their compressed form. Its buffers are reused. */
#pragma once

#include "gaoku/core/record.h"

typedef struct RecordCodec RecordCodec;

RecordCodec *record_codec_new(void);
void record_codec_free(RecordCodec *codec);

/* Returns a record's compressed form, which is valid until the codec is used again. */
const GString *record_encode(RecordCodec *codec, const Record *record, GError **error);
/*
 * Sets *json to the JSON of a stored record, which is valid until the codec is used again. A record
 * that is stored as plain JSON is returned as it is. Fails with EX_DATAERR for damaged bytes.
 */
bool record_decode(RecordCodec *codec, Json stored, Json *json, GError **error);
