/* Runs the network: from the characters of sentences to their labels. */
#pragma once

#include "kernel.h"

typedef struct {
	const gunichar *chars; /* folded */
	uint8_t *labels;       /* to be filled in, one for each character */
	uint32_t length;       /* at least 1 */
} Sentence;

/* Reorders the sentences. Working memory grows with the longest, by 9 KB a character. */
void network_label(const Model *model, const Kernel *kernel, Sentence *sentences, size_t count);
