/*
 * Extracts the named entities from a sentence that the neural network has labelled, and corrects
 * them with hand-written rules.
 */
#pragma once

#include "labelled_sentence.h"
#include "text_windows.h"

/*
 * The names in a sentence, in order and without overlaps. Offsets count from the sentence's start.
 */
typedef struct {
	Entity items[MAX_WINDOW_CHARS];
	size_t count;
} Names;

void names_read(const Sentence *sentence, Names *names);
/* Inserts a name in its place, and removes the names that it overlaps. */
void names_put(Names *names, Entity name);
/* Returns the name that covers the character at `at`, or NULL. */
const Entity *names_at(const Names *names, uint32_t at);
