/*
 * An article's words and entities repeat parts of its text. These functions pack such a field into
 * a few bytes that refer to the text, and restore its JSON byte for byte.
 *
 * A text is given as the content of its JSON string, without the quotes. For unpacking, the text
 * and the packed bytes must each be followed by PADDING_BYTES more bytes. The unpacking functions
 * return false if the packed bytes do not fit the text.
 */
#pragma once

#include "gaoku/nlp/entities.h"

/* Packs the JSON string of titleNLP or contentNLP, at about one byte a word. */
void words_pack(GString *out, Json words, Json text);
bool words_unpack(GString *out, Json packed, Json text);

/* Packs a list of entities. Returns false unless they are just as the tagger would write them. */
bool entities_pack(GString *out, Json entities, const Json texts[TEXT_FIELDS]);
bool entities_unpack(GString *out, Json packed, const Json texts[TEXT_FIELDS]);
