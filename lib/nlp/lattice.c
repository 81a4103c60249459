/*
 * The cheapest path through the words that a text could be cut into.
 *
 * Text is taken a window at a time, so time is linear and memory fixed. Walking the trie from each
 * character in turn would wait for a cache miss and guess a branch wrong at every step. Instead,
 * all walks take their first step, then those that are left their second, and so on, with no
 * branch; only words of over four characters are followed one by one.
 */
#include "lattice.h"

enum {
	WINDOW = 1024,
	MARGIN = 64, /* words that begin this near a window's end are left to the next */
	DEPTH = 4,

	ATOM_COST = 14 * NAT,
	RARE_COST = 8 * NAT, /* a character alone that costs more may be part of a new word */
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

static void decode(Lattice *l, const char *end)
{
	const CharInfo *known = l->dictionary->chars;
	const char *p = l->text;
	uint32_t i = 0;

	for (; p < end && i < WINDOW; i++) {
		l->offsets[i] = p - l->text;

		gunichar c = text_next(&p);

		l->chars[i] = G_LIKELY(c < BMP) ? known[c] : char_info(&l->dictionary->words, c);
	}
	l->offsets[i] = p - l->text;
	l->count = i;
	memset(l->chars + i, 0, DEPTH * sizeof(CharInfo));
}

/* A walk through the trie: where it began, the node it is at, and where its next may be. */
typedef struct {
	uint32_t start, node, next;
} Walk;

/* Aims a walk at the child under a label, and asks for it early. Returns whether one may exist. */
static inline bool aim(Walk *walk, const Trie *trie, uint32_t base, uint32_t label)
{
	uint32_t next = walk->next = base + label;

	__builtin_prefetch(trie->nodes + MIN(next, trie->node_count));
	return (base != 0) & (label != 0) & (next < trie->node_count);
}

/* Every character is a word, known or not. Returns the number of walks. */
static uint32_t start_walks(Lattice *l, Walk *walks)
{
	const Trie trie = l->dictionary->words;
	Walk *out = walks;

	for (uint32_t i = 0, count = l->count; i < count; i++) {
		CharInfo c = l->chars[i];
		bool stray = (c.kind == CHAR_HAN) & (c.cost > RARE_COST);

		l->words[0][i] = word_path(1, c.tag, c.cost) | STRAY * stray;
		out->start = i;
		out->node = c.node;
		out += aim(out, &trie, trie.nodes[c.node].base, l->chars[i + 1].label) & !!c.node;
	}
	return out - walks;
}

/* Notes the words that the walks reach. Leaves in `next` the base of each new node, or 0. */
static void advance(Lattice *l, Walk *walks, uint32_t count, uint32_t depth)
{
	const TrieNode *nodes = l->dictionary->words.nodes;

	for (Walk *walk = walks; walk < walks + count; walk++) {
		TrieNode node = nodes[walk->next];
		uint32_t found = -(uint32_t)(node.parent == walk->node), value = node.value & found;

		l->words[depth][walk->start] =
			word_path(depth + 1, value_tag(value), value_cost(value)) |
			NO_PATH * !value;
		walk->node = walk->next;
		walk->next = node.base & found;
	}
}

/* A loop of its own: where these writes go depends on the look-ups, and would hold up the next. */
static uint32_t drop_ended(const Lattice *l, Walk *walks, uint32_t count, uint32_t depth)
{
	const Trie trie = l->dictionary->words;
	Walk *out = walks;

	for (uint32_t w = 0; w < count; w++) {
		uint32_t start = walks[w].start, node = walks[w].node, base = walks[w].next;

		out->start = start;
		out->node = node;
		out += aim(out, &trie, base, l->chars[start + depth + 1].label);
	}
	return out - walks;
}

static void find_words(Lattice *l)
{
	Walk walks[WINDOW];
	uint32_t count = start_walks(l, walks);

	for (uint32_t depth = 1; depth < DEPTH; depth++) {
		memset(l->words[depth], NO_PATH >> 56, l->count * sizeof(Path)); /* none is less */
		advance(l, walks, count, depth);
		count = drop_ended(l, walks, count, depth);
	}
	memset(l->deep, 0, l->count * sizeof(*l->deep));
	for (uint32_t w = 0; w < count; w++)
		l->deep[walks[w].start] = walks[w].node;
}

/* An accent with nothing before it is a mark. A joiner ties on the emoji after it. */
static void settle_joined(Lattice *l, uint32_t i)
{
	if (i == 0 || l->chars[i - 1].kind == CHAR_SPACE)
		l->chars[i].kind = CHAR_MARK;
	else if (l->chars[i + 1].kind == CHAR_MARK &&
		 g_utf8_get_char(l->text + l->offsets[i]) == 0x200d)
		l->chars[i + 1].kind = CHAR_JOINED;
}

/* Marks the inside of each atom, where no word may begin, as CHAR_JOINED. */
static void find_atoms(Lattice *l)
{
	for (uint32_t i = 0; i < l->count; i++) {
		if (G_LIKELY(l->chars[i].kind < CHAR_PAIRED))
			continue;
		if (l->chars[i].kind == CHAR_JOINED) {
			settle_joined(l, i);
			continue;
		}

		Atom atom = atom_measure(l->text + l->offsets[i], l->chars + i, l->count - i);

		l->atoms[i] = atom;
		for (uint32_t end = i + atom.length; i + 1 < end;)
			l->chars[++i].kind = CHAR_JOINED;
	}
}

static void offer(Lattice *l, uint32_t i, uint32_t length, uint32_t value)
{
	while (i + length < l->count && l->chars[i + length].kind == CHAR_JOINED)
		length++;

	Path word = word_path(length, value_tag(value), value_cost(value));

	l->best[i] = MIN(l->best[i], word + (l->best[i + length] & COST_BITS));
}

/* Tries what the main loop leaves out: long words, atoms, and a character with its accents. */
static void offer_others(Lattice *l, uint32_t i)
{
	const Trie *trie = &l->dictionary->words;
	const Atom *atom = &l->atoms[i];
	uint32_t node = l->deep[i];

	if (l->chars[i].kind == CHAR_JOINED) {
		l->best[i] = NO_PATH;
		return;
	}
	if (l->chars[i].kind >= CHAR_PAIRED)
		offer(l, i, atom->length, word_value(atom->tag, ATOM_COST));
	for (uint32_t length = DEPTH; node && i + length < l->count;) {
		node = trie_child(trie, node, l->chars[i + length++].label);
		if (trie->nodes[node].value && l->best[i + length] < NO_PATH)
			offer(l, i, length, trie->nodes[node].value);
	}
	if (l->best[i] >= NO_PATH)
		offer(l, i, 1, word_value(l->chars[i].tag, l->chars[i].cost));
}

static void find_paths(Lattice *l)
{
	Path after[DEPTH] = { 0 }; /* best[i + 1] and on; no word reaches past the end */

	l->best[l->count] = 0;
	for (uint32_t i = l->count; i-- > 0;) {
		Path best = NO_PATH;

#pragma GCC unroll 4
		for (uint32_t depth = DEPTH; depth-- > 0;) {
			best = MIN(best, l->words[depth][i] + after[depth]);
			after[depth] = after[depth ? depth - 1 : 0];
		}
		l->best[i] = best;
		if (G_UNLIKELY(l->deep[i] | (l->chars[i].kind >= CHAR_PAIRED) |
			       (best >= NO_PATH))) {
			offer_others(l, i);
			best = l->best[i];
		}
		after[0] = best & COST_BITS;
	}
}

/* Field by field: copying a whole Word that was only just put together stalls the processor. */
static inline void set_word(Word *word, const Lattice *l, uint32_t start, uint32_t end,
			    uint32_t tag)
{
	word->text = l->text + l->offsets[start];
	word->size = l->offsets[end] - l->offsets[start];
	word->listed = word->may_have_space = false;
	word->start = l->position + start;
	word->end = l->position + end;
	word->tag = l->dictionary->tags[tag];
}

/* Makes words of the strays that begin at *at, and steps over them. */
static Word *group_strays(const Lattice *l, uint32_t *at, Word *out)
{
	uint32_t first = *at, count = 2;
	bool ends[HMM_LONGEST];

	while (count < HMM_LONGEST && l->best[first + count] & STRAY)
		count++;
	hmm_group(l->dictionary, l->chars + first, count, ends);
	for (uint32_t end = first + 1; end <= first + count; end++) {
		if (!ends[end - 1 - first])
			continue;
		set_word(out++, l, *at, end, end - *at > 1 ? TAG_NEW : first_tag(l->best[*at]));
		*at = end;
	}
	return out;
}

/* Adds the best path's words that begin before `stop`. Returns where the last one ends. */
static uint32_t follow_path(const Lattice *l, uint32_t stop, Words *words)
{
	Word *out = words_reserve(words, l->count);
	uint32_t i = 0;

	while (i < stop) {
		uint32_t length = first_length(l->best[i]);

		if (G_UNLIKELY(l->best[i] & l->best[i + 1] & STRAY)) {
			out = group_strays(l, &i, out);
			continue;
		}
		set_word(out, l, i, i + length, first_tag(l->best[i]));
		out += l->chars[i].kind != CHAR_SPACE;
		i += length;
	}
	words->count = out - words->at;
	return i;
}

uint32_t lattice_cut(const Dictionary *dictionary, const char *text, size_t size, uint32_t position,
		     Words *words)
{
	const char *end = text + size;
	Lattice l;

	l.dictionary = dictionary;
	l.position = position;
	for (l.text = text; l.text < end;) {
		decode(&l, end);
		find_words(&l);
		find_atoms(&l);
		find_paths(&l);

		bool last = l.text + l.offsets[l.count] == end;
		uint32_t done = follow_path(&l, last ? l.count : WINDOW - MARGIN, words);

		l.text += l.offsets[done];
		l.position += done;
		words_drain(words);
	}
	return l.position;
}
