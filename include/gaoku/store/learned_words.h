/*
 * These functions keep the words that were learned from the archive in the word library.
 *
 * A learned word without a type is a white word, and one with a type is a black word of that type.
 * One with a `name` is an alias. Its entry is stored in the list "learned", with the evidence in
 * the field `learned`, so that exports and the dictionaries of other systems leave it out. When an
 * editor decides about the word, the entry moves to the list "rejected", where it only keeps the
 * word from being learned.
 */
#pragma once

#include "gaoku/store/wordlib.h"

#define LEARNED_LIST "learned"
#define REJECTED_LIST "rejected"

/*
 * A word is learned, and stays so, only while this many enabled articles contain it. An alias needs
 * one article, and its name needs this many.
 */
enum { MIN_LEARNED_ARTICLES = 5 };

/* Returns the id of a learned word's entry, as a new string. */
char *learned_word_id(const char *word, WordType type);
/* Returns a new entry for a learned word. */
Record *learned_word_new(const char *word, WordType type, const Record *evidence);
Record *learned_alias_new(const char *alias, const char *name, const Record *evidence);
WordType learned_word_type(const Record *entry);
/* Returns a new record that shows an entry in the list that it acts as, with its evidence. */
Record *learned_word_describe(const Record *entry);

/* Returns a new array of the entries in LEARNED_LIST, in order of id. */
GPtrArray *learned_words_read(Store *store, GError **error);
/* Returns a new set of the ids of the entries in REJECTED_LIST. */
GHashTable *learned_words_rejected_ids(Store *store, GError **error);
/* Returns the id of a learned or rejected alias's entry, as a new string. */
char *learned_alias_id(const char *alias);

/* Returns true if the lists have an entry for the word that leaves nothing to learn about it. */
bool learned_word_is_overruled(const Lexicon *lexicon, const char *word, WordType type);

/*
 * Stores the new entries in `learned` and erases those in `withdrawn`, in one write. A word that an
 * editor has decided about meanwhile is left as it is.
 */
bool learned_words_update(Store *store, const GPtrArray *learned, const GPtrArray *withdrawn,
			  GError **error);

/* Returns a new array of the learned entries that too few enabled articles still support. */
GPtrArray *learned_words_unsupported(Store *store, GError **error);
/* Erases those entries, and the copies that checkpoints keep of words that no article has. */
bool learned_words_withdraw_unsupported(Store *store, GError **error);

/* Rejects the learned entries that an editor replaces or contradicts by adding some ListedWord. */
bool learned_words_reject_added(Store *store, const GArray *words, GError **error);
/*
 * Rejects the learned entries among the ListedWord that an editor removes, adds their number to
 * *removed, and takes those words out of `absent`. Removed aliases are rejected too. A dry run
 * rejects nothing.
 */
bool learned_words_reject_removed(Store *store, const GArray *words, bool dry_run, size_t *removed,
				  GPtrArray *absent, GError **error);
