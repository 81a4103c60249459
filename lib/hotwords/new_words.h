/*
 * Finds words that the dictionary and the word library lack. A new word is a sequence of the
 * segmenter's words that holds together (cohesion) and has many different neighbours (variety).
 *
 * The finder keeps about 12 bytes for each word read.
 */
#pragma once

#include "word_counts.h"

typedef struct NewWords NewWords;

NewWords *new_words_new(const Analyzer *analyzer);
void new_words_free(NewWords *finder);

void new_words_add(NewWords *finder, const Record *article);
/*
 * These two functions add an article that the caller has segmented. Articles that are only
 * background must come last. They count in the statistics, but a word that only they have is not
 * reported.
 */
void new_words_add_text(NewWords *finder, const Words *words);
void new_words_end_article(NewWords *finder, bool is_background);

/*
 * The usual minimum entropy, in nats, of the tokens next to a new word. It is about that of three
 * equally frequent neighbours.
 */
#define DEFAULT_MIN_VARIETY 1.0

/* Returns a new, unsorted array of RankedWord with the new words seen at least `min_freq` times. */
GArray *new_words_find(NewWords *finder, size_t min_freq, double min_variety);
/* Returns how often a folded text was one of the segmenter's words. Call new_words_find() first. */
size_t new_words_frequency(const NewWords *finder, const char *folded);
