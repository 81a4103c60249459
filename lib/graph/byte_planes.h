/*
 * Rearranges an array of rows so that it compresses well: the first byte of every row, then the
 * second, and so on. Words that mostly grow are first replaced by their differences.
 */
#pragma once

#include "gaoku/core/mapped_image.h"

typedef struct {
	size_t size;	    /* The size of a row in bytes, which is a multiple of 4. */
	size_t delta_words; /* How many leading 32-bit words of a row are stored as differences. */
} RowLayout;

/* These functions are inverses. Each returns a new buffer of the same size as its input. */
void *byte_planes_split(ImageSection rows, RowLayout layout);
void *byte_planes_join(ImageSection planes, RowLayout layout);
