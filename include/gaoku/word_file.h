/*
 * Files of words: plain lists, jieba's and THUOCL's dictionaries, tables and NDJSON with a `word`
 * column, and Sogou's .scel.
 */
#pragma once

#include "gaoku/lexicon.h"
#include "gaoku/record.h"

typedef struct {
	char *word; /* it has passed word_clean() */
	int list;   /* a WordList, or -1 if the file does not say */
	WordType type;
} ListedWord;

/* An array of ListedWord that owns the words. */
GArray *listed_words_new(void);
bool listed_words_add(GArray *words, const char *word, int list, WordType type, GError **error);
/* A RecordFn that adds a record's `word`, with its `list` and `type`. */
bool listed_words_add_record(Record *record, void *words, GError **error);

/* All of a file's words, or none and an error that names the file. "-" is stdin. */
GArray *word_file_read(const char *path, const char *encoding, GError **error);

/* Adds the words of a .scel file's bytes. */
bool scel_read(const void *bytes, size_t size, GArray *words, GError **error);
