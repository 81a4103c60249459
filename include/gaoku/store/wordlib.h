/*
 * The word library keeps the user's white, black and stop words in the store. An entry is {id,
 * word, list, type}. A word has one entry for each list and type, whatever its case or width. An
 * entry in the list of aliases has no type, but has the `name` that its word is linked to.
 *
 * Programs map a compiled copy, words.img in the home folder, so a large library does not slow
 * their start. Each change recompiles the copy, and so does any program that finds it out of date.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/nlp/word_file.h"
#include "gaoku/store/store.h"

/* Returns a new analyzer that uses the word library. */
Analyzer *wordlib_analyzer(Store *store, GError **error);
/*
 * Works like wordlib_analyzer(), but includes every stored word even while another program is still
 * compiling a change. Use it for results that are kept under the library's change mark.
 */
Analyzer *wordlib_settled_analyzer(Store *store, GError **error);

/* Passes the entries of one word list to the callback, all from one snapshot. */
bool wordlib_each(Store *store, WordList list, RecordFn callback, void *data, GError **error);

typedef struct {
	/* The WordList to search (white, black or stop words), or -1 for all lists. */
	int list;
	WordType type; /* The type of word to search for, or TYPE_NONE for all types. */
	char **texts;  /* substrings that the word must contain; NULL-terminated, or NULL */
	/* If true, the learned words are searched instead of those that people added. */
	bool learned;
} WordFilter;

/* Passes the word library entries that match the filter to the callback, in order of id. */
bool wordlib_search(Store *store, const WordFilter *request, RecordFn callback, void *data,
		    GError **error);
/* Returns the distinct words that match the filter, formatted by word_list_format(). */
GString *wordlib_export(Store *store, const WordFilter *request, GError **error);

/*
 * Returns the id of a word's entry in the word library, as a new string. A whitelisted word without
 * a type is given the type PHRASE.
 */
char *wordlib_id(const ListedWord *word);

/* Adds an array of ListedWord in one write, and counts the new entries. A dry run only counts. */
bool wordlib_add(Store *store, const GArray *words, bool dry_run, size_t *added, GError **error);

/*
 * Removes an array of ListedWord in one write; a word without a type is removed under every type.
 * Counts the removed entries, and appends to `absent` a pointer to each word that had no entry. A
 * dry run removes nothing.
 */
bool wordlib_remove(Store *store, const GArray *words, bool dry_run, size_t *removed,
		    GPtrArray *absent, GError **error);

/*
 * Appends entries to an array of ListedWord, so that adding them all leaves no circle of aliases.
 * If a name is given its own main name as an alias, it becomes the main name itself.
 */
void wordlib_break_circles(const Lexicon *lexicon, GArray *words);

/* The ListedWords to add and to remove in order to part some names. */
typedef struct {
	GArray *added, *removed;
} AliasParting;

/*
 * Plans to part an alias from a name, and returns false if they are not joined. If `name` is NULL,
 * an alias leaves its main name, and a main name loses all its aliases.
 */
bool wordlib_plan_parting(const Lexicon *lexicon, const char *name, const char *alias,
			  AliasParting *parting);
