/* Picks the sentence of an article that best says what happened. */
#pragma once

#include "gaoku/core/record.h"

/* Returns the share, from 0 to 1, of a headline's pairs of adjacent characters that a text has. */
double headline_overlap(const char *headline, const char *text);

/* Returns one of the first sentences of the content as a new string, or NULL if none will do. */
char *lead_sentence(const Record *article);
