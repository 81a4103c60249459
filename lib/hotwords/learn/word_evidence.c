/*
 * Decides whether a string that the segmenter cuts is a word. Most strings that hold together are
 * phrases, such as 务实合作, whose parts are words in their own right. Only a string whose parts
 * are fragments, such as 埃 and 博拉, is learned.
 */
#include "evidence.h"
#include "gaoku/core/text.h"

enum {
	MAX_LEARNED_CHARACTERS = 4,
	/* A dictionary word is common if it has this count in the dictionary's corpus. */
	MIN_COMMON_FREQUENCY = 100,
	/* A character that is this frequent as a word combines freely, as 新 and 出 do. */
	MIN_FREE_CHARACTER_FREQUENCY = 4000,
	/* A coinage such as 年味, whose form is no evidence, needs more articles. */
	MIN_COINAGE_ARTICLES = 15,
	/* One of four characters needs more still, to tell it from a passing slogan. */
	MIN_LONG_COINAGE_ARTICLES = 40,
};

#define MIN_LEARNED_COHESION 0.8
#define MIN_COINAGE_VARIETY 2.0
/* The share of a word's occurrences that must cut no dictionary word. */
#define MIN_CLEAN_SHARE 0.8
/* A word that the segmenter nearly always guesses right need not be learned. */
#define MIN_CUT_SHARE 0.1
/* The largest share of a word's occurrences that one fragment, or one word, may stand next to. */
#define MAX_FRAGMENT_SHARE 0.4
#define MAX_FREE_WORD_SHARE 0.6

static double frequency_of(const Analyzer *analyzer, const char *text, size_t size)
{
	double frequency = 0;

	return dictionary_find(analyzer->dictionary, text, size, NULL, &frequency) ? frequency : 0;
}

bool is_free_word(const Analyzer *analyzer, const char *text, size_t size)
{
	WordFlags flags = lexicon_find(analyzer->lexicon, text, size);

	if (flags.stop || flags.spelling || flags.learned)
		return true;
	return text_length(text, size) > 1 &&
	       frequency_of(analyzer, text, size) >= MIN_COMMON_FREQUENCY;
}

/* How the segmenter cuts a string that stands alone. */
typedef struct {
	size_t length;	  /* The number of characters. */
	size_t fragments; /* The number of parts that have several characters. */
	size_t guesses;	  /* The number of those that the dictionary lacks. */
	bool has_free_word, has_free_character;
	/* True if a part is a verb, a numeral or a measure word, as in 猜灯谜 or 千亿斤. */
	bool has_phrase_part;
} Parts;

/* Analyses a word's parts, and appends them to `spelled` with spaces, unless that is NULL. */
static Parts parts_of(const Analyzer *analyzer, const char *word, GString *spelled)
{
	g_auto(Words) words = { 0 };
	Parts parts = { 0 };

	analyzer_segment(analyzer, word, strlen(word), NULL, &words);
	for (const Word *part = words.at; part < words.at + words.count; part++) {
		bool is_character = part->end - part->start == 1;
		double frequency = frequency_of(analyzer, part->text, part->size);

		parts.length += part->end - part->start;
		parts.fragments += !is_character;
		parts.guesses += !is_character && !frequency;
		parts.has_phrase_part |= !!strchr("vmq", part->tag.name[0]);
		parts.has_free_word |= is_free_word(analyzer, part->text, part->size);
		parts.has_free_character |=
			is_character && frequency >= MIN_FREE_CHARACTER_FREQUENCY;
	}
	if (spelled)
		words_append(spelled, &words, false);
	return parts;
}

/* Returns true for a rare pair of characters with a stray one, which is strong evidence. */
static bool is_broken_word(Parts parts)
{
	return parts.length == 3 && parts.fragments == 1 && !parts.has_free_character &&
	       !parts.has_phrase_part;
}

static bool is_all_han(const char *word)
{
	while (*word)
		if (!char_is_han(text_next(&word)))
			return false;
	return true;
}

bool word_is_candidate(const Analyzer *analyzer, const char *word, double cohesion, double variety)
{
	long length = g_utf8_strlen(word, -1);

	if (cohesion < MIN_LEARNED_COHESION || length > MAX_LEARNED_CHARACTERS || !is_all_han(word))
		return false;

	Parts parts = parts_of(analyzer, word, NULL);

	if (parts.has_free_word)
		return false;
	if (is_broken_word(parts))
		return true;
	if (variety < MIN_COINAGE_VARIETY)
		return false;
	/* Four characters are mostly a phrase, which does harm only if it yields a false word. */
	if (length == MAX_LEARNED_CHARACTERS)
		return parts.guesses && parts.guesses == parts.fragments;
	return length == 2 || !parts.has_phrase_part;
}

/*
 * Returns true if the same text so often stands on one side that the string is part of something
 * longer. A common word may follow a modifier any number of times, as 疫情 follows 埃博拉.
 */
static bool is_bound(const Analyzer *analyzer, const GArray *occurrences, int side)
{
	const Neighbour *neighbour = NULL;
	size_t count = occurrences_top_neighbour(occurrences, side, &neighbour);

	if (count <= MAX_FRAGMENT_SHARE * occurrences->len)
		return false;
	if (!is_free_word(analyzer, neighbour->text, strlen(neighbour->text)))
		return true;

	bool is_modified = side == RIGHT && g_utf8_strlen(neighbour->text, -1) > 1;

	return !is_modified && count > MAX_FREE_WORD_SHARE * occurrences->len;
}

static size_t articles_needed(Parts parts)
{
	if (is_broken_word(parts))
		return MIN_LEARNED_ARTICLES;
	return parts.length < MAX_LEARNED_CHARACTERS ? MIN_COINAGE_ARTICLES
						     : MIN_LONG_COINAGE_ARTICLES;
}

Record *evidence_for_word(const Analyzer *analyzer, const char *word, const GArray *occurrences)
{
	g_autoptr(GString) spelled = g_string_new(NULL);
	Parts parts = parts_of(analyzer, word, spelled);
	size_t articles = occurrences_count_articles(occurrences), clean = 0, cut = 0;

	EACH(Occurrence, occurrence, occurrences) {
		bool is_clean =
			!*occurrence->sides[LEFT].crossing && !*occurrence->sides[RIGHT].crossing;

		clean += is_clean;
		cut += is_clean && occurrence->is_cut;
	}
	if (articles < articles_needed(parts) || clean < MIN_CLEAN_SHARE * occurrences->len ||
	    cut < MIN_CUT_SHARE * occurrences->len || is_bound(analyzer, occurrences, LEFT) ||
	    is_bound(analyzer, occurrences, RIGHT))
		return NULL;

	Record *evidence = record_new();

	record_set_text(evidence, "rule", "new-word");
	record_set_int(evidence, "articles", articles);
	record_set_int(evidence, "occurrences", occurrences->len);
	record_set_int(evidence, "cut", cut);
	record_set_text(evidence, "parts", g_strchomp(spelled->str));
	return evidence;
}
