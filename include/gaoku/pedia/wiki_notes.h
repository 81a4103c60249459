/*
 * Adds notes from a wiki and a glossary to a stream of articles, keeping their order.
 *
 * A few megabytes of articles are buffered, so that the wiki is asked in full batches. An article's
 * notes depend on that article alone, and no other field is changed.
 */
#pragma once

#include "gaoku/article/glossary.h"
#include "gaoku/nlp/analyzer.h"
#include "gaoku/pedia/wiki.h"

typedef struct {
	char *title;	/* What the wiki is asked for, which for a name is its main name. */
	char *spelling; /* How the article writes it. */
} WikiTerm;

/*
 * Returns a new array of the WikiTerms in an article's content that a reader may want explained,
 * possibly with duplicates. The article's entities must have been found already.
 */
GArray *wiki_terms(const Analyzer *analyzer, const Record *article);

typedef struct WikiNotes WikiNotes;

/*
 * Creates an annotator that passes each finished record to the callback. The glossary must be
 * compiled, and the wiki is not asked about its terms.
 */
WikiNotes *wiki_notes_new(const Analyzer *analyzer, const Glossary *glossary, Wiki *wiki,
			  RecordFn callback, void *data);
void wiki_notes_free(WikiNotes *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WikiNotes, wiki_notes_free)

/* Buffers an article for annotation; usable as a RecordFn. */
bool wiki_notes_add(Record *article, void *notes, GError **error);
/* Annotates all buffered articles and passes them to the callback. */
bool wiki_notes_flush(WikiNotes *notes, GError **error);

/* Returns how many articles were passed on unchanged because the wiki failed. */
size_t wiki_notes_skipped(const WikiNotes *notes);
