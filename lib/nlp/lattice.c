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

	UNKNOWN_COST = 19 * NAT,
	ATOM_COST = 14 * NAT,
	DATE_COST = ATOM_COST + 3 * NAT,
	RARE_COST = 8 * NAT, /* a character alone that costs more may be part of a new word */
};

/* A path's cost, over the length of its first word, so that the cheaper and then longer is less. */
typedef uint64_t Path;
#define NO_PATH ((Path)1 << 60)

typedef struct {
	const Dictionary *dictionary;
	const char *text;
	uint32_t count, position;
	CharInfo chars[WINDOW + DEPTH];
	uint16_t offsets[WINDOW + 1];
	uint32_t values[WINDOW][DEPTH]; /* of the words that begin here, by length; 0 for none */
	uint32_t deep[WINDOW];		/* the node after DEPTH characters, or 0 */
	Atom atoms[WINDOW];
	Path best[WINDOW + DEPTH]; /* from here to the end */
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

static void find_words(Lattice *l)
{
	const Trie trie = l->dictionary->words;
	uint32_t nodes[WINDOW], alive = 0, count = l->count;
	uint16_t starts[WINDOW];

	for (uint32_t i = 0; i < count; i++) {
		uint32_t node = trie_child(&trie, 0, l->chars[i].label);
		uint32_t unknown =
			word_value(l->chars[i].kind ? TAG_MARK : TAG_UNKNOWN, UNKNOWN_COST);

		memset(l->values[i], 0, sizeof(l->values[i]));
		l->values[i][0] = trie.nodes[node].value ?: unknown;
		starts[alive] = i;
		nodes[alive] = node;
		alive += node != 0;
	}
	for (uint32_t depth = 1; depth < DEPTH; depth++) {
		uint32_t walks = alive;

		alive = 0;
		for (uint32_t w = 0; w < walks; w++) {
			uint32_t i = starts[w];
			uint32_t node = trie_child(&trie, nodes[w], l->chars[i + depth].label);

			l->values[i][depth] = trie.nodes[node].value;
			starts[alive] = i;
			nodes[alive] = node;
			alive += node != 0;
		}
	}
	memset(l->deep, 0, count * sizeof(*l->deep));
	for (uint32_t w = 0; w < alive; w++)
		l->deep[starts[w]] = nodes[w];
}

/* Marks the inside of each atom, where no word may begin, as CHAR_JOINED. */
static void find_atoms(Lattice *l)
{
	for (uint32_t i = 0; i < l->count; i++) {
		if (G_LIKELY(l->chars[i].kind < CHAR_DASH))
			continue;
		if (l->chars[i].kind == CHAR_JOINED) {
			if (i == 0 || l->chars[i - 1].kind == CHAR_SPACE)
				l->chars[i].kind = CHAR_MARK;
			continue;
		}

		Atom atom = atom_measure(l->text + l->offsets[i], l->chars + i, l->count - i);

		l->atoms[i] = atom;
		for (uint32_t end = i + atom.length; i + 1 < end;)
			l->chars[++i].kind = CHAR_JOINED;
	}
}

/* The path that begins at `i` with a word of this length and cost. */
static inline Path path(const Lattice *l, uint32_t i, uint32_t length, uint32_t cost)
{
	return (l->best[i + length] | 0xffff) + ((Path)cost << 16) - length;
}

static inline uint32_t first_length(Path best)
{
	return 0xffff - (best & 0xffff);
}

static void offer(Lattice *l, uint32_t i, uint32_t length, uint32_t value)
{
	while (i + length < l->count && l->chars[i + length].kind == CHAR_JOINED)
		length++;

	Path offered = path(l, i, length, value_cost(value));

	if (offered >= l->best[i])
		return;
	l->best[i] = offered;
	l->values[i][MIN(length, DEPTH) - 1] = value;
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
	if (l->chars[i].kind >= CHAR_DASH) {
		offer(l, i, atom->length, word_value(atom->tag, ATOM_COST));
		if (atom->date_length)
			offer(l, i, atom->date_length, word_value(TAG_DATE, DATE_COST));
	}
	for (uint32_t length = DEPTH; node && i + length < l->count;) {
		node = trie_child(trie, node, l->chars[i + length++].label);
		if (trie->nodes[node].value && l->best[i + length] < NO_PATH)
			offer(l, i, length, trie->nodes[node].value);
	}
	if (l->best[i] >= NO_PATH)
		offer(l, i, 1, l->values[i][0]);
}

static void find_paths(Lattice *l)
{
	for (uint32_t i = 0; i < DEPTH; i++)
		l->best[l->count + i] = i ? NO_PATH : 0;
	for (uint32_t i = l->count; i-- > 0;) {
		Path best = NO_PATH;

#pragma GCC unroll 4
		for (uint32_t length = DEPTH; length > 0; length--) {
			uint32_t value = l->values[i][length - 1];
			Path none = (Path)!value << 60;

			best = MIN(best, path(l, i, length, value_cost(value)) + none);
		}
		l->best[i] = best;
		if (G_UNLIKELY(l->deep[i] | (l->chars[i].kind >= CHAR_DASH) | (best >= NO_PATH)))
			offer_others(l, i);
	}
}

static inline Word word_at(const Lattice *l, uint32_t start, uint32_t end, uint32_t tag)
{
	return (Word){ .text = l->text + l->offsets[start],
		       .size = l->offsets[end] - l->offsets[start],
		       .start = l->position + start,
		       .end = l->position + end,
		       .tag = l->dictionary->tags[tag] };
}

/* Whether the path from `i` begins with one Han character that is seldom a word alone. */
static inline bool is_stray(const Lattice *l, uint32_t i)
{
	return (first_length(l->best[i]) == 1) & (l->chars[i].kind == CHAR_HAN) &
	       (value_cost(l->values[i][0]) > RARE_COST);
}

/* Makes words of the strays that begin at *at, and steps over them. */
static Word *group_strays(const Lattice *l, uint32_t *at, Word *out)
{
	uint32_t first = *at, count = 2;
	bool ends[HMM_LONGEST];

	while (count < HMM_LONGEST && first + count < l->count && is_stray(l, first + count))
		count++;
	hmm_group(l->dictionary, l->chars + first, count, ends);
	for (uint32_t end = first + 1; end <= first + count; end++) {
		if (!ends[end - 1 - first])
			continue;
		*out++ = word_at(l, *at, end,
				 end - *at > 1 ? TAG_NEW : value_tag(l->values[*at][0]));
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
		uint32_t length = first_length(l->best[i]), next = MIN(i + 1, l->count - 1);

		if (G_UNLIKELY(is_stray(l, i) & is_stray(l, next) & (next > i))) {
			out = group_strays(l, &i, out);
			continue;
		}
		*out = word_at(l, i, i + length, value_tag(l->values[i][MIN(length, DEPTH) - 1]));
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
