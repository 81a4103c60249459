/* Describes an open lexicon to the files that look words and aliases up in it. */
#pragma once

#include "compiled_lexicon_format.h"

enum { SHIPPED = 0, MAX_LAYERS = 3, PREFIX_BITS = 19 };

/* One compiled word list. It may have millions of entries, so each is checked only when used. */
typedef struct {
	GBytes *image;
	Trie words, verses;
	const LexiconEntry *entries;
	const uint32_t *aliases;
	const char *spellings;
	size_t entry_count, alias_count, spellings_size;
	ImageSection label;
} Layer;

struct Lexicon {
	Layer layers[MAX_LAYERS];
	size_t count;
	/*
	 * A bit set of the prefix_hash() of every word in the built-in lists. It serves as a filter
	 * that rules out most lookups.
	 */
	uint8_t prefixes[1 << (PREFIX_BITS - 3)];
};

/* Returns the entry with an index, or the empty entry if there is no such index. */
static inline const LexiconEntry *layer_entry(const Layer *layer, uint32_t index)
{
	return &layer->entries[index < layer->entry_count ? index : 0];
}

/* Returns the spelling at an offset, or NULL for the offset 0 and for a damaged spelling. */
static inline const char *layer_string(const Layer *layer, uint32_t offset)
{
	if (!offset || offset >= layer->spellings_size)
		return NULL;

	const char *spelling = layer->spellings + offset;

	return *spelling && g_utf8_validate(spelling, -1, NULL) ? spelling : NULL;
}
