/* Converts text to UTF-8 from an encoding whose label means what it means in a web browser. */
#pragma once

#include "gaoku/core/error.h"

typedef struct Decoder Decoder;

/*
 * Returns a new decoder for a label of the WHATWG Encoding Standard or a name that iconv knows.
 * Fails with EX_USAGE if it is neither.
 */
Decoder *decoder_new(const char *label, GError **error);
void decoder_free(Decoder *decoder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Decoder, decoder_free)

/*
 * Appends the text of `bytes` to `out`, and returns how many bytes were used. Unless `is_last`, a
 * character that is cut off at the end is left for the next call. An invalid byte becomes the
 * decoder's label between two bytes 0xff, from which text_check() words its error.
 */
size_t decoder_run(Decoder *decoder, const char *bytes, size_t size, bool is_last, GString *out);

bool encoding_is_utf8(const char *label);
/* Returns true for UTF-16 and UTF-32, in which ASCII text does not keep its bytes. */
bool encoding_is_wide(const char *label);
