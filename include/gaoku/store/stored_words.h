/*
 * These functions keep a stored article's words up to date without segmenting it on every write.
 *
 * An article's words depend on its text, its entities and the word library. Its stored words can be
 * reused for the same text and entities if there has never been a library, or if `reindex` has
 * applied the library since its last change.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

/* The id in CHECKPOINTS of the record of the last complete run of `reindex`. */
#define REINDEX_CHECKPOINT "reindex"

/* Notes in the checkpoint of `reindex` which state of the word library the run has applied. */
void stored_words_note_library(Record *checkpoint, const Analyzer *analyzer);
/* Finds out whether the stored articles' words come from the analyzer's word library. */
bool stored_words_are_current(Store *store, const Analyzer *analyzer, bool *are_current,
			      GError **error);

/* Returns true if an article has words for each of its text fields, and no others. */
bool article_has_words(const Record *article);
/* Copies an article's words and corrected names, or removes them if `from` is NULL. */
void article_copy_words(Record *article, const Record *from);

/*
 * Gives an article that is about to be written its words. It is segmented only if neither `given`
 * nor `stored` has the right words. Each of them either has current words or none, and `stored` may
 * be NULL. Any entities of `given` fit its text.
 */
void article_update_words(Record *next, const Record *stored, const Record *given,
			  const Analyzer *analyzer);
