/* The lattice over one window of text. lattice_fill.c finds its words, and lattice.c its paths. */
#pragma once

#include "lattice.h"

enum {
	WINDOW = 1024, /* characters */
	DEPTH = 4,     /* words of up to this length are found together */
};

/*
 * A path's cost, over the length, strayness and tag of its first word. Of two paths the cheaper is
 * less, and then the one whose first word is longer.
 */
typedef uint64_t Path;
#define NO_PATH ((Path)1 << 60)
#define COST_BITS (~(Path)0 << 32)
#define STRAY ((Path)TAGS) /* one Han character that is seldom a word alone */

static inline Path word_path(uint32_t length, uint32_t tag, uint32_t cost)
{
	return (Path)cost << 32 | (0xffff - length) << 16 | tag;
}

static inline uint32_t first_length(Path path)
{
	return 0xffff - (path >> 16 & 0xffff);
}

static inline uint32_t first_tag(Path path)
{
	return path & (TAGS - 1);
}

typedef struct {
	const Dictionary *dictionary;
	const char *text;
	uint32_t count, position;
	CharInfo chars[WINDOW + DEPTH];
	uint16_t offsets[WINDOW + 1];
	Path words[DEPTH][WINDOW]; /* by length and start */
	uint32_t deep[WINDOW]; /* the node after DEPTH characters, or 0 if it leads no further */
	Atom atoms[WINDOW];
	Path best[WINDOW + 1]; /* from here to the end */
} Lattice;

/* Takes up to WINDOW characters from l->text on, and finds their words and atoms. */
void lattice_fill(Lattice *l, const char *end);
