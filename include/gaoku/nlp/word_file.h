/*
 * Reads files of words: plain lists, jieba's and THUOCL's dictionaries, tables and NDJSON with a
 * `word` column, and Sogou's .scel files.
 */
#pragma once

#include "gaoku/core/reader.h"
#include "gaoku/nlp/lexicon.h"

typedef struct {
	char *word; /* the word, already checked by word_clean() */
	/*
	 * The list that the word belongs to, as a WordList value, or -1 if the file does not say.
	 */
	int list;
	WordType type;
	char *name; /* In the list of aliases, the name that the word is linked to. */
} ListedWord;

/* Returns an empty array of ListedWord, which frees its words when it is freed. */
GArray *listed_words_new(void);
bool listed_words_add(GArray *words, const char *word, int list, WordType type, GError **error);
bool listed_words_add_alias(GArray *words, const char *alias, const char *name, GError **error);
/*
 * A RecordFn that appends a record's `word`, `list` and `type` to an array of ListedWord. A record
 * may instead have a `name`, and one or more aliases in `alias`.
 */
bool listed_words_add_record(Record *record, void *words, GError **error);
/*
 * Sets the list and the type of every word; -1 leaves that property unchanged. A word that still
 * has no list becomes a white word.
 */
void listed_words_assign(GArray *words, int list, WordType type);

typedef struct {
	/*
	 * Whether a person typed the words by hand. If so, a line such as 小米 14 is one word and
	 * not a word with its frequency, even if most lines end in a number.
	 */
	bool typed;
	bool has_aliases; /* Whether a plain line is a name followed by its aliases. */
} WordLayout;

/*
 * A Reader that produces {word, list, type} records from any file of words except .scel. Its
 * settings are a WordLayout, or NULL.
 */
bool read_words(InputSource *source, Sink *sink, void *layout, GError **error);

/*
 * Appends all the words of a file, or of stdin for "-". On failure nothing is appended, and the
 * error names the file.
 */
bool word_file_add(GArray *words, const char *path, const char *encoding, WordLayout layout,
		   GError **error);
/* Returns the words of a file as a new array of ListedWord. */
GArray *word_file_read(const char *path, const char *encoding, GError **error);

/* Parses the contents of a Sogou .scel file and appends its words to `words`. */
bool scel_read(const void *bytes, size_t size, GArray *words, GError **error);

/*
 * Formats cleaned words as a plain list, one per line. A word that would be misread as a comment or
 * a dictionary entry is followed by a tab and a frequency.
 */
GString *word_list_format(const GPtrArray *words);
