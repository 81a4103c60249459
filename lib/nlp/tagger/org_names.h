/* Finds the organisations that the tagger's network missed, or found only in part. */
#pragma once

#include "decode_names.h"

/* Adds organisations to a sentence's names. Each replaces the names that it overlaps. */
void org_names_find(const Sentence *sentence, Names *names);
