/*
 * Describes tagger.img, which holds Baidu's LAC network in quantised form and is written by
 * tools/image-tagger.c.
 *
 * A character passes through two layers, each made of a forward GRU and a backward GRU, and then
 * gets a score for each label. A CRF picks the best sequence of labels. Weights and states are
 * bytes, so their products are integer sums that are exact in any order. The Network takes under
 * 500 KB and stays in the cache; apart from that, a character reads only its own CharEmbedding.
 */
#pragma once

#include "gaoku/nlp/tagger.h"

#define MODEL_KIND "gaoku tagger 3"

enum {
	SECTION_NETWORK,
	SECTION_ALPHABET,
	SECTION_EMBEDDINGS,
	SECTION_TERMS,
	SECTION_INITIALS,
	SECTIONS
};

enum { FORWARD, BACKWARD, DIRECTIONS };

enum {
	UNITS = 128, /* the number of units in each GRU */
	/*
	 * The offsets of a GRU's three sums for each unit: two gates, and the unit's candidate
	 * value.
	 */
	UPDATE = 0,
	RESET = UNITS,
	CANDIDATE = 2 * UNITS,
	SUMS = 3 * UNITS,

	LABELS = 57,
	ALPHABET = 0x10000, /* the model knows only the code points below this value */
};

/*
 * A State stores each GRU unit's value, from -1 to 1, as the byte STATE_ZERO + STATE_ONE * value.
 */
enum { STATE_ZERO = 64, STATE_ONE = 63 };

typedef struct {
	_Alignas(64) uint8_t units[UNITS];
} State;

enum { QUAD = 4, BLOCK_WIDTH = 16, PANEL_WIDTH = 64 };

/*
 * A quad is four GRU units. A processor without VNNI instructions is fastest with 16-bit sums, one
 * for the first two products of each quad and one for the last two. Weights are scaled so that no
 * input can overflow such a sum within this many consecutive quads.
 */
enum { SAFE_QUADS = 8 };

/* The weights that connect four GRU units to sixteen outputs. */
typedef struct {
	_Alignas(64) int8_t weights[BLOCK_WIDTH][QUAD];
} Block;

/*
 * A panel is the block of weights that connects a GRU's State to PANEL_WIDTH outputs. The outputs'
 * biases cancel out STATE_ZERO, the offset with which states are stored.
 */
typedef struct {
	Block blocks[PANEL_WIDTH / BLOCK_WIDTH][UNITS / QUAD];
	float scales[PANEL_WIDTH];
} Panel;

typedef struct {
	float biases[SUMS];
	Panel gates[CANDIDATE / PANEL_WIDTH];
	Panel candidate[UNITS / PANEL_WIDTH];
} Gru;

/*
 * One score for each output label of the neural network, padded to the width of a block of weights.
 */
typedef struct {
	_Alignas(64) float of[PANEL_WIDTH];
} Scores;

/* What a label of the network says about the character that carries it. */
typedef struct {
	bool begins; /* whether the character begins a word */
	/* Whether the character's word is a named entity. If so, `type` holds its EntityType. */
	bool named;
	uint8_t type;
	/*
	 * The network has two labels for each entity type. True for the more reliable of the two.
	 */
	bool reliable;
	/* Whether the word is a noun or an adjective, so that it can be part of a longer name. */
	bool nominal;
} Label;

typedef struct {
	Gru lower[DIRECTIONS], upper[DIRECTIONS];
	/*
	 * The weights from the lower GRU layer to the upper one, indexed by the direction of the
	 * upper GRU and then by that of the lower GRU.
	 */
	Panel lower_to_upper[DIRECTIONS][DIRECTIONS][SUMS / PANEL_WIDTH];
	Panel upper_to_labels[DIRECTIONS];
	/*
	 * The biases of the label scores. At a sentence's first character, `first` is used instead
	 * of `biases`.
	 */
	Scores biases, first;
	/*
	 * The CRF's transition scores: after[a] scores the labels that follow `a`, before[b] scores
	 * the labels that precede `b`, and `last` scores the label that ends a sentence.
	 */
	Scores after[LABELS], before[LABELS], last;
	Label labels[LABELS];
} Network;

/* A character's embedding, already multiplied by the input weights of the lower GRUs. */
typedef struct {
	float scales[DIRECTIONS];
	int8_t sums[DIRECTIONS][SUMS];
} CharEmbedding;

/*
 * The kinds of term that the rules for correcting names look up. Each is a section of
 * share/words/names.txt, where its purpose is explained.
 */
typedef enum {
	TERM_PLACE,
	TERM_SHORT_PLACE,
	TERM_SIDE,
	TERM_ORG,
	TERM_TITLE,
	TERM_BEFORE_SURNAME,
	TERM_AFTER_SURNAME,
	TERM_PLACE_ENDING,
	TERM_BEFORE_PLACE,
	TERM_AFTER_PLACE,
	TERM_PART,
	TERM_GOVERNMENT,
	TERM_BODY,
	TERM_ORG_ENDING,
	TERM_MODIFIER,
	TERM_PHONETIC,
	TERM_PARTICLE,
	TERM_THING,
	TERM_RELATIONS,
	TERM_PLACE_NOUN,
	TERM_ORG_HEAD,
	TERM_NOT_ORG,
	TERM_ORG_BREAK,
	TERM_CONGRESS,
	TERM_AFTER_CONGRESS,
	TERM_PERIODICAL,
	TERM_SURNAME,
	TERM_WORD_SURNAME,
	TERM_AFTER_PERSON,
	TERM_AFTER_ORG,
	TERM_ROLE_ENDING,
	/* A place of two characters in aliases.txt, which may be an ordinary word too, like 日照.
	 */
	TERM_POSSIBLE_PLACE,
} TermKind;

/* Model.initials has one bit for each kind. */
G_STATIC_ASSERT(TERM_POSSIBLE_PLACE < 32);

enum { MAX_TERM_CHARS = 23 };

/* A term from names.txt or aliases.txt. The model file sorts them by kind and then by spelling. */
typedef struct {
	uint32_t kind;
	gunichar chars[MAX_TERM_CHARS]; /* The term's normalised characters, padded with zeros. */
} Term;

/* Compares a term with the first `length` characters of a term of the given kind. */
static inline int term_compare(const Term *term, uint32_t kind, const gunichar *chars,
			       uint32_t length)
{
	if (term->kind != kind)
		return term->kind < kind ? -1 : 1;
	for (uint32_t i = 0; i < length; i++) {
		if (term->chars[i] != chars[i])
			return term->chars[i] < chars[i] ? -1 : 1;
	}
	return 0;
}

/* Returns the index in Model.initials for a term's first two characters; `second` may be 0. */
static inline uint32_t initials_index(gunichar first, gunichar second)
{
	return (first + second * 4099) % ALPHABET;
}

typedef struct {
	const Network *network;
	/* Maps a code point to its index in `embeddings`. Index 0 is for unknown characters. */
	const uint16_t *alphabet;
	const CharEmbedding *embeddings;
	const Term *terms;
	size_t term_count;
	/* Bit masks of the kinds of term that may begin with the characters of an initials_index().
	 */
	const uint32_t *initials;
} Model;

/*
 * Maps the model file tagger.img into memory and returns its bytes. `model` points into those
 * bytes, so they must outlive it.
 */
GBytes *model_open(Model *model, GError **error);
