/* Judges how strongly one sentence shows that a span is a name of its type. */
#pragma once

#include "decode_names.h"

typedef enum {
	/* The span could as well be ordinary words, and nothing around it marks a name. */
	SUPPORT_DOUBTFUL,
	SUPPORT_PLAIN,
	/* A list, or a neighbouring word such as a title, shows the name's type. */
	SUPPORT_CONFIRMED,
} Support;

Support name_support(const Sentence *sentence, const Names *names, size_t index);
