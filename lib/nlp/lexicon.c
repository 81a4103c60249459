/* Looks words up in a stack of compiled word lists, and finds listed words in text. */
#include "gaoku/nlp/boilerplate.h"
#include "lexicon_private.h"

const char *const word_list_names[] = { "white", "black", "stop", "alias", NULL };
const char *const word_type_names[] = {
	"PERSON", "POSITION", "ORG",	  "GOODS",  "EVENT",	"PHRASE", "LITERARY",
	"IDIOM",  "VERSE",    "DOCUMENT", "CENTER", "CONSTANT", "CK",	  NULL,
};

Tag word_type_tag(WordType type)
{
	static const Tag tags[TYPE_COUNT] = {
		[TYPE_PERSON] = { "nr" }, [TYPE_POSITION] = { "ns" }, [TYPE_ORG] = { "nt" },
		[TYPE_GOODS] = { "n" },	  [TYPE_LITERARY] = { "nw" }, [TYPE_IDIOM] = { "i" },
		[TYPE_VERSE] = { "l" },
	};

	return type != TYPE_NONE && tags[type].name[0] ? tags[type] : (Tag){ "nz" };
}

bool char_is_pause(gunichar c)
{
	c = fold_char(c);
	return c < 0x80 ? c && strchr(",;:.!? ", (int)c) : c == U'、' || c == U'。';
}

static bool open_layer(Layer *layer, GBytes *image, GError **error)
{
	ImageSection sections[LEXICON_SECTIONS];

	if (!image_unpack(image, LEXICON_KIND, sections, LEXICON_SECTIONS, error) ||
	    !trie_attach(&layer->words, sections + LEXICON_WORDS, error) ||
	    !trie_attach(&layer->verses, sections + LEXICON_VERSES, error))
		return fail_prefix(error, "could not use compiled word lists: ");
	layer->entries = sections[LEXICON_ENTRIES].bytes;
	layer->entry_count = sections[LEXICON_ENTRIES].size / sizeof(LexiconEntry);
	layer->aliases = sections[LEXICON_ALIASES].bytes;
	layer->alias_count = sections[LEXICON_ALIASES].size / sizeof(uint32_t);
	layer->spellings = sections[LEXICON_SPELLINGS].bytes;
	layer->spellings_size = sections[LEXICON_SPELLINGS].size;
	layer->label = sections[LEXICON_LABEL];
	if (!layer->entry_count || !layer->spellings_size ||
	    layer->spellings[layer->spellings_size - 1])
		return fail(error, EX_OSFILE, "the compiled word lists are damaged");
	return true;
}

bool lexicon_image_has_label(GBytes *image, const char *label)
{
	Layer layer;

	return open_layer(&layer, image, NULL) && layer.label.size == strlen(label) &&
	       memcmp(layer.label.bytes, label, strlen(label)) == 0;
}

bool lexicon_has_user_lists(const Lexicon *lexicon)
{
	return lexicon->count > SHIPPED + 1;
}

char *lexicon_label(const Lexicon *lexicon)
{
	const ImageSection *label = &lexicon->layers[lexicon->count - 1].label;

	return lexicon_has_user_lists(lexicon) ? g_utf8_make_valid(label->bytes, label->size)
					       : NULL;
}

bool lexicon_add(Lexicon *lexicon, GBytes *image, GError **error)
{
	g_assert(lexicon->count < MAX_LAYERS);
	if (!open_layer(&lexicon->layers[lexicon->count], image, error))
		return false;
	lexicon->layers[lexicon->count++].image = g_bytes_ref(image);
	return true;
}

/*
 * Hashes the trie labels of a word's first three characters. `third` is 0 for a two-character word.
 */
static uint32_t prefix_hash(uint32_t first, uint32_t second, uint32_t third)
{
	return ((first << 16 | second) * 0x9e3779b1 + third * 0x85ebca6b) >> (32 - PREFIX_BITS);
}

static void index_prefixes(Lexicon *lexicon)
{
	const Trie *trie = &lexicon->layers[SHIPPED].words;

	for (uint32_t last = 1; last < trie->node_count; last++) {
		uint32_t labels[4] = { 0 }, depth = 0, node = last;

		for (; node && depth < 3 && trie->nodes[node].parent < trie->node_count; depth++) {
			uint32_t parent = trie->nodes[node].parent;

			labels[2 - depth] = node - trie->nodes[parent].base;
			node = parent;
		}
		if (!node && (depth == 3 || (depth == 2 && trie->nodes[last].value))) {
			const uint32_t *label = labels + 3 - depth;
			uint32_t bit = prefix_hash(label[0], label[1], label[2]);

			lexicon->prefixes[bit >> 3] |= 1 << (bit & 7);
		}
	}
}

Lexicon *lexicon_new(GError **error)
{
	ImageSection sections[LEXICON_SECTIONS];
	g_autoptr(Lexicon) lexicon = g_new0(Lexicon, 1);
	g_autoptr(GBytes) shipped =
		image_open_shared("lists.img", LEXICON_KIND, sections, LEXICON_SECTIONS, error);

	if (!shipped || !lexicon_add(lexicon, shipped, error))
		return NULL;
	index_prefixes(lexicon);
	return g_steal_pointer(&lexicon);
}

void lexicon_free(Lexicon *lexicon)
{
	for (size_t i = 0; i < lexicon->count; i++)
		g_bytes_unref(lexicon->layers[i].image);
	g_free(lexicon);
}

static const LexiconEntry *entry_at(const Layer *layer, const Trie *trie, uint32_t node)
{
	return layer_entry(layer, trie->nodes[node].value);
}

static TypeSet types_of(const LexiconEntry *entry)
{
	return entry->white & (TYPE_BIT(TYPE_COUNT) - 1);
}

static void merge_flags(WordFlags *flags, const Layer *layer, const LexiconEntry *entry,
			bool shipped)
{
	const char *spelling = layer_string(layer, entry->spelling);

	flags->learned |= entry->learned;
	if (spelling && !entry->learned) {
		flags->spelling = spelling;
		/*
		 * The user's first entry for a word replaces what the shipped lists say about the
		 * word.
		 */
		if (!shipped && !flags->white) {
			flags->types = 0;
			flags->stop = false;
			flags->white = true;
		}
	}
	flags->types |= types_of(entry);
	flags->barred |= entry->barred;
	flags->usual_types |= entry->usual_types & NAME_TYPES;
	flags->black |= entry->black;
	flags->stop |= entry->stop;
}

static uint32_t walk_verse(const Trie *verses, const char *word, size_t size)
{
	uint32_t node = 0;

	for (const char *end = word + size; word < end;) {
		gunichar c = text_next(&word);

		if (!char_is_pause(c) && !(node = trie_step(verses, node, c)))
			break;
	}
	return node;
}

WordFlags lexicon_find(const Lexicon *lexicon, const char *word, size_t size)
{
	WordFlags flags = { 0 };

	for (size_t i = 0; i < lexicon->count; i++) {
		const Layer *layer = &lexicon->layers[i];
		uint32_t verse = walk_verse(&layer->verses, word, size);
		uint32_t node = trie_walk(&layer->words, 0, word, size);

		merge_flags(&flags, layer, entry_at(layer, &layer->verses, verse), i == SHIPPED);
		merge_flags(&flags, layer, entry_at(layer, &layer->words, node), i == SHIPPED);
	}
	flags.white_types = flags.white ? flags.types : 0;
	flags.types &= flags.black ? 0 : ~flags.barred;
	return flags;
}

void lexicon_each_white(const Lexicon *lexicon,
			void (*callback)(const char *spelling, TypeSet types, void *data),
			void *data)
{
	for (const Layer *layer = lexicon->layers + SHIPPED + 1;
	     layer < lexicon->layers + lexicon->count; layer++) {
		for (size_t i = 0; i < layer->entry_count; i++) {
			const char *spelling = layer_string(layer, layer->entries[i].spelling);

			if (spelling)
				callback(spelling, types_of(&layer->entries[i]), data);
		}
	}
}

/* Returns the folded character at `p`, or 0 if `p` is outside the text. */
static gunichar char_at(TextSpan text, const char *p)
{
	return p && p < text.end ? fold_char(g_utf8_get_char(p)) : 0;
}

static bool is_alphanumeric(gunichar c)
{
	return c < 0x2000 && g_unichar_isalnum(c);
}

/* Returns whether a word boundary at `p` would fall inside a Latin word or a number. */
static bool is_inside_token(TextSpan text, const char *p)
{
	const char *before = g_utf8_find_prev_char(text.start, p);
	gunichar left = char_at(text, before), right = char_at(text, p);

	if (left == '.' && g_unichar_isdigit(right))
		return g_unichar_isdigit(char_at(text, g_utf8_find_prev_char(text.start, before)));
	if (right == '.' && g_unichar_isdigit(left))
		return g_unichar_isdigit(char_at(text, g_utf8_next_char(p)));
	return is_alphanumeric(left) && is_alphanumeric(right);
}

/*
 * Extends `word` to the longest white word in the trie that begins at the same position. One of the
 * user's words replaces a learned word of any length.
 */
static void extend_match(Word *word, TextSpan text, const Layer *layer, const Trie *trie,
			 uint32_t node)
{
	const char *p = g_utf8_next_char(word->text);
	bool pauses = trie == &layer->verses;

	for (uint32_t length = 1; node && length <= 2 * MAX_WORD_CHARACTERS; length++) {
		const LexiconEntry *entry = entry_at(layer, trie, node);
		bool listed = !entry->learned;
		bool is_better = listed == word->listed ? p - word->text > word->size : listed;

		if (entry->spelling && is_better && !is_inside_token(text, p)) {
			word->listed = listed;
			word->size = p - word->text;
			word->end = word->start + length;
			word->tag = word_type_tag(g_bit_nth_lsf(types_of(entry), -1));
		}
		for (int skipped = 0; pauses && skipped < 2 && char_is_pause(char_at(text, p));
		     skipped++, length++)
			p = g_utf8_next_char(p);
		node = p < text.end ? trie_step(trie, node, text_next(&p)) : 0;
	}
}

void lexicon_find_white(const Lexicon *lexicon, const char *text, size_t size, Words *found)
{
	const Layer *first = lexicon->layers + SHIPPED + 1,
		    *last = lexicon->layers + lexicon->count;
	TextSpan range = { text, text + size };
	uint32_t learned_end = 0; /* where the last word ends, if it is a learned one */

	for (uint32_t position = 0; first < last && text < range.end; position++) {
		Word word = { .text = text, .may_have_space = true, .start = position };
		gunichar c = text_next(&text);

		for (const Layer *layer = first; layer < last; layer++) {
			uint32_t node = trie_step(&layer->words, 0, c);

			if (node)
				extend_match(&word, range, layer, &layer->words, node);
			if ((node = trie_step(&layer->verses, 0, c)))
				extend_match(&word, range, layer, &layer->verses, node);
		}

		bool is_in_learned = position < learned_end;

		if (!word.size || is_inside_token(range, word.text) ||
		    (is_in_learned && !word.listed))
			continue;
		found->count -= is_in_learned;
		words_add(found, word);
		learned_end = word.listed ? 0 : word.end;
		if (!word.listed)
			continue;
		text = word.text + word.size;
		position = word.end - 1;
	}
}

static uint32_t has_prefix(const Lexicon *lexicon, uint32_t bit)
{
	return lexicon->prefixes[bit >> 3] >> (bit & 7) & 1;
}

size_t lexicon_skip_unshipped(const Lexicon *lexicon, const Word *words, size_t count)
{
	const Trie *trie = &lexicon->layers[SHIPPED].words;
	size_t i = 0;

	for (; i < count; i++) {
		const char *p = words[i].text;
		uint32_t first = trie_label(trie, fold_char(text_next(&p)));
		uint32_t second = *p ? trie_label(trie, fold_char(text_next(&p))) : 0;
		uint32_t third = trie_label(trie, fold_char(text_next(&p)));

		if (has_prefix(lexicon, prefix_hash(first, second, 0)) |
		    has_prefix(lexicon, prefix_hash(first, second, third)))
			break;
	}
	return i;
}

size_t lexicon_match_shipped(const Lexicon *lexicon, const Word *words, size_t count)
{
	const Layer *layer = &lexicon->layers[SHIPPED];
	size_t longest = 0;
	uint32_t node = 0;

	for (size_t i = 0; i < count && (i == 0 || words[i].start == words[i - 1].end); i++) {
		node = trie_walk(&layer->words, node, words[i].text, words[i].size);
		if (!node || words[i].listed)
			break;
		if (entry_at(layer, &layer->words, node)->spelling)
			longest = i + 1;
	}
	return longest;
}
