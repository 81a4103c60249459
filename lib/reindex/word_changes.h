/*
 * These functions find which words were added to the word lists, removed or given another type
 * since a job last ran.
 *
 * The job's checkpoint holds the words that it applied, so any host can continue from there. The
 * words are kept in hash buckets, called parts, and only the parts that differ are read or written.
 */
#pragma once

#include "gaoku/nlp/lexicon.h"
#include "gaoku/store/store.h"
#include "word_hash_buckets.h"

enum { MAX_LISTS = 8 };

typedef struct WordChanges WordChanges;

/* Reads the checkpoint `name`, to compare it with the current words, in up to MAX_LISTS lists. */
WordChanges *word_changes_open(Store *store, const char *name, const WordSource *words,
			       GError **error);
void word_changes_free(WordChanges *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WordChanges, word_changes_free)

/* Returns the checkpoint that the last run committed, or NULL if there was no run. */
const Record *word_changes_note(const WordChanges *changes);

/*
 * Appends to lists[i], unless it is NULL, a line for each word that joined or left list i. On a
 * first run, every word has joined. Sets *lost instead if the last run's words are lost.
 */
bool word_changes_by_list(const WordChanges *changes, GString *const lists[MAX_LISTS], bool *lost,
			  GError **error);

/*
 * Sets *queries to a new array of Query that together find every record containing a changed word,
 * and maybe others. It is NULL if the changes are unknown, or so many that reading all is faster.
 */
bool word_changes_queries(WordChanges *changes, GPtrArray **queries, GError **error);
/* Returns the same for an array of ChangedWord. */
GPtrArray *changed_words_queries(const GArray *words);

/*
 * Saves the current words and the fields of `note` in the checkpoint, unless another run has
 * changed the checkpoint meanwhile. Fails if the job has lost its lock.
 */
bool word_changes_commit(WordChanges *changes, const Record *note, GError **error);
/*
 * Saves the current words beside those of the stored checkpoint, which stays valid. Returns the
 * next checkpoint, with the fields of `note`, as a new record for the caller to have stored later.
 */
Record *word_changes_stage(WordChanges *changes, const Record *note, GError **error);
