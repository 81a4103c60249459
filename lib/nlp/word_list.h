/* Reads plain word lists, and jieba's and THUOCL's dictionaries. */
#pragma once

#include "gaoku/nlp/word_file.h"

/*
 * Reads a word list, and passes a {word, type} record for each line to the sink. `typed` says that
 * a person typed the list, so a number at the end of a line is normally part of the word.
 */
bool word_list_read(InputSource *source, Sink *sink, bool typed, GError **error);
/* Reads lines that each hold a name and its aliases, as {word, list, name} records. */
bool alias_list_read(InputSource *source, Sink *sink, GError **error);
