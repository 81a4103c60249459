/* Splits the key of a CountGroup into the value of each dimension. */
#pragma once

#include "gaoku/store/counts.h"

typedef struct {
	Json values[MAX_DIMENSIONS]; /* The values point into the key. */
} CountKey;

static inline CountKey count_key_split(const char *key)
{
	const char *end = key + strlen(key);
	CountKey split = { 0 };

	for (size_t i = 0; i < MAX_DIMENSIONS && key < end; i++, key++)
		json_scan(&key, end, SIZE_MAX, &split.values[i], NULL);
	return split;
}
