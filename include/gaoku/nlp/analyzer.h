/*
 * Segments Chinese text into words. Where candidates overlap, a white word (one that the user
 * listed to be kept whole) wins over the name of a person or place, and such a name wins over the
 * dictionary. Listing a word never changes how likely other words are considered.
 */
#pragma once

#include "gaoku/nlp/entities.h"
#include "gaoku/nlp/lexicon.h"

/* The dictionary and word lists that segmenting needs. Threads may share an analyzer. */
typedef struct {
	Dictionary *dictionary;
	Lexicon *lexicon;
} Analyzer;

/* Creates an analyzer with the word lists that ship with gaoku. Add more with lexicon_add(). */
Analyzer *analyzer_new(GError **error);
void analyzer_free(Analyzer *analyzer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analyzer, analyzer_free)

/* Segments a NUL-terminated text and appends its words to `words`. `entities` may be NULL. */
void analyzer_segment(const Analyzer *analyzer, const char *text, size_t size,
		      const GArray *entities, Words *words);

/*
 * Segments an article's title and content, and stores the words in its fields titleNLP and
 * contentNLP. Removes the article's entities if its text has changed since they were found, and
 * renews its CORRECTED_NAMES.
 */
void analyzer_write_words(const Analyzer *analyzer, Record *article);

/*
 * Sets `words` to the words of an article's field. The stored words are used if they still spell
 * the field's text; otherwise the text is segmented again.
 */
void analyzer_read_words(const Analyzer *analyzer, const Record *article, TextField field,
			 Words *words);
