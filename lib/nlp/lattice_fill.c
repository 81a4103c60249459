/*
 * Finds the words that a window of text could be cut into.
 *
 * Walking the trie from each character in turn would wait for a cache miss and guess a branch wrong
 * at every step. Instead, all walks take their first step, then those that are left their second,
 * and so on, with no branch; only words of over four characters are left to be followed one by one.
 */
#include "lattice_window.h"

enum { RARE_COST = 8 * NAT }; /* a character alone that costs more may be part of a new word */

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
		memset(l->words[depth], NO_PATH >> 56, l->count * sizeof(Path)); /* >= NO_PATH */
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

void lattice_fill(Lattice *l, const char *end)
{
	decode(l, end);
	find_words(l);
	find_atoms(l);
}
