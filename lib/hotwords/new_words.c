/*
 * Finds new words with a suffix array. The text is stored as a sequence of tokens, which are the
 * segmenter's words, with a BREAK at each punctuation mark. Sorting the positions in the sequence
 * by the tokens that follow brings together all occurrences of any n-gram.
 */
#include "new_words.h"
#include "gaoku/article/article_words.h"
#include "gaoku/core/compare.h"
#include "gaoku/nlp/number_words.h"

#include <math.h>

enum {
	BREAK = 0,
	QUOTE = 1,
	/*
	 * All numbers share one token. Otherwise 3人死亡 and 5人死亡 would give the fragment 人死亡
	 * varied neighbours, and make it look like a word.
	 */
	NUMBER = 2,
	MAX_WORD_TOKENS = 4,
	MAX_NEW_WORD_CHARACTERS = 8,
};

#define MIN_COHESION 0.3
/* A candidate for a new word must occur this many times more often than chance predicts. */
#define MIN_LIFT 10.0
#define MAX_SCORED_VARIETY 3.0

typedef struct {
	const char *text;
	uint32_t length;
	bool can_be_edge; /* True if a new word may begin or end with this token. */
	bool is_guess;	  /* True if the segmenter guessed the token from unknown characters. */
	/*
	 * True if the token is a person's name or title, which would no longer be recognised if it
	 * became part of a longer word in the word library.
	 */
	bool is_personal;
} Token;

struct NewWords {
	const Analyzer *analyzer;
	GStringChunk *texts;
	GHashTable *numbers; /* Maps a token's folded text to its number. */
	GArray *tokens;
	GArray *sequence, *article_ends, *positions; /* These three arrays hold uint32_t. */
	ArticleWords segmented;
	size_t foreground_end; /* The position in the sequence where the background begins. */
	size_t min_freq;
	double min_variety;
	GArray *found;
};

static GArray *numbers_new(void)
{
	return g_array_new(false, true, sizeof(uint32_t));
}

static uint32_t *numbers_of(const GArray *numbers)
{
	return (uint32_t *)numbers->data;
}

NewWords *new_words_new(const Analyzer *analyzer)
{
	NewWords *finder = g_new(NewWords, 1);

	*finder = (NewWords){
		.analyzer = analyzer,
		.texts = g_string_chunk_new(1 << 16),
		.numbers = string_map_new(NULL),
		.tokens = g_array_set_size(g_array_new(false, true, sizeof(Token)), NUMBER + 1),
		.sequence = g_array_set_size(numbers_new(), 1),
		.article_ends = numbers_new(),
		.positions = numbers_new(),
	};
	return finder;
}

void new_words_free(NewWords *finder)
{
	g_string_chunk_free(finder->texts);
	g_hash_table_unref(finder->numbers);
	g_array_unref(finder->tokens);
	g_array_unref(finder->sequence);
	g_array_unref(finder->article_ends);
	g_array_unref(finder->positions);
	article_words_clear(&finder->segmented);
	g_free(finder);
}

static bool is_personal(const Word *word, const char *text)
{
	static const char *const titles[] = { "主席", "书记", "总统", "总理", "首相",
					      "外长", "部长", "省长", "市长", "员长",
					      "事长", "总裁", "国王", "同志" };

	for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
		if (g_str_has_suffix(text, titles[i]))
			return true;
	/*
	 * A dictionary name of one or two characters is not treated as a person's name, because it
	 * is just as often an ordinary word.
	 */
	return g_str_has_prefix(word->tag.name, "nr") && word->end - word->start > 2;
}

/*
 * Assigns a token number to a word seen for the first time. Its spelling stands for all spellings
 * that normalise to the same text.
 */
static uint32_t add_token(NewWords *finder, const Word *word)
{
	const char *text = g_string_chunk_insert_len(finder->texts, word->text, word->size);
	Token token = {
		.text = text,
		.length = word->end - word->start,
		.can_be_edge = !lexicon_find(finder->analyzer->lexicon, text, word->size).stop,
		.is_guess = strcmp(word->tag.name, "nz") == 0,
		.is_personal = is_personal(word, text),
	};

	if (strstr("“”「」\"", text))
		return QUOTE;
	if (strcmp(text, "丨") ==
	    0) /* 丨 is a Han character, but headlines use it as a separator. */
		return BREAK;
	if (!text_has_han(text, word->size) && word_is_number(text))
		return g_unichar_isdigit(g_utf8_get_char(text)) ? NUMBER : BREAK;
	g_array_append_val(finder->tokens, token);
	return finder->tokens->len - 1;
}

static void append(NewWords *finder, uint32_t token)
{
	if (token != BREAK)
		g_array_append_val(finder->positions, finder->sequence->len);
	if (token != BREAK || numbers_of(finder->sequence)[finder->sequence->len - 1] != BREAK)
		g_array_append_val(finder->sequence, token);
}

void new_words_add_text(NewWords *finder, const Words *words)
{
	g_autoptr(GString) key = g_string_new(NULL);

	for (size_t i = 0; i < words->count; i++) {
		const Word *word = &words->at[i];
		void *number;

		text_append_folded(g_string_truncate(key, 0), word->text, word->size);
		if (!g_hash_table_lookup_extended(finder->numbers, key->str, NULL, &number)) {
			number = GUINT_TO_POINTER(add_token(finder, word));
			g_hash_table_insert(finder->numbers, g_strdup(key->str), number);
		}
		if (i > 0 && word->start != word[-1].end)
			append(finder, BREAK);
		append(finder, word->listed ? BREAK : GPOINTER_TO_UINT(number));
	}
	append(finder, BREAK);
}

void new_words_end_article(NewWords *finder, bool is_background)
{
	g_array_append_val(finder->article_ends, finder->sequence->len);
	if (!is_background)
		finder->foreground_end = finder->sequence->len;
}

void new_words_add(NewWords *finder, const Record *article)
{
	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		article_words_read(&finder->segmented, finder->analyzer, article, field);
		article_words_join_terms(&finder->segmented, finder->analyzer->lexicon);
		new_words_add_text(finder, &finder->segmented.words);
	}
	new_words_end_article(finder, false);
}

static int compare_ngrams(const uint32_t *a, const uint32_t *b, size_t length)
{
	for (size_t i = 0; i < length && (a[i] != BREAK || b[i] != BREAK); i++)
		if (a[i] != b[i])
			return a[i] < b[i] ? -1 : 1;
	return 0;
}

static int compare_positions(const void *a, const void *b, void *sequence)
{
	const uint32_t *tokens = sequence;

	return compare_ngrams(tokens + *(const uint32_t *)a, tokens + *(const uint32_t *)b,
			      MAX_WORD_TOKENS);
}

/* Counts the positions that sort before an n-gram, and also those that match it if `inclusive`. */
static size_t count_before(const NewWords *finder, const uint32_t *ngram, size_t length,
			   bool inclusive)
{
	size_t low = 0, high = finder->positions->len;

	while (low < high) {
		size_t middle = low + (high - low) / 2;
		const uint32_t *there =
			numbers_of(finder->sequence) + numbers_of(finder->positions)[middle];

		if (compare_ngrams(there, ngram, length) < inclusive)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static double frequency(const NewWords *finder, const uint32_t *ngram, size_t length)
{
	return count_before(finder, ngram, length, true) -
	       count_before(finder, ngram, length, false);
}

size_t new_words_frequency(const NewWords *finder, const char *folded)
{
	uint32_t token = GPOINTER_TO_UINT(g_hash_table_lookup(finder->numbers, folded));

	return token > NUMBER ? (size_t)frequency(finder, &token, 1) : 0;
}

/* An n-gram of tokens, and the positions of all its occurrences. */
typedef struct {
	const uint32_t *ngram, *positions;
	size_t length, count;
} Candidate;

/*
 * Measures how tightly an n-gram holds together. For each split into two parts, take the share of
 * the rarer part's occurrences that lie within the whole n-gram; the lowest share is the result.
 */
static double cohesion(const NewWords *finder, Candidate c)
{
	double weakest = 1;

	for (size_t split = 1; split < c.length; split++) {
		double left = frequency(finder, c.ngram, split);
		double right = frequency(finder, c.ngram + split, c.length - split);

		if ((double)c.count * finder->sequence->len < MIN_LIFT * left * right)
			return 0;
		weakest = MIN(weakest, c.count / MIN(left, right));
	}
	return weakest;
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

/*
 * Returns the entropy of the tokens at `offset` from an n-gram's occurrences. Each punctuation mark
 * counts as a different neighbour.
 */
static double variety(const NewWords *finder, Candidate c, ptrdiff_t offset)
{
	g_autofree uint32_t *neighbours = g_new(uint32_t, c.count);
	double entropy = 0;

	for (size_t i = 0; i < c.count; i++)
		neighbours[i] = numbers_of(finder->sequence)[c.positions[i] + offset];
	qsort(neighbours, c.count, sizeof(*neighbours), compare_numbers);
	for (size_t i = 0, next = 1; i < c.count; i = next++) {
		while (next < c.count && neighbours[i] > QUOTE && neighbours[next] == neighbours[i])
			next++;

		double share = (double)(next - i) / (double)c.count;

		entropy -= share * log(share);
	}
	return entropy;
}

/*
 * Returns true if an n-gram only ever occurs as a whole clause, like a slogan, and so is no word.
 */
static bool is_clause(const NewWords *finder, Candidate c)
{
	const uint32_t *sequence = numbers_of(finder->sequence);

	for (size_t i = 0; i < c.count; i++)
		if (sequence[c.positions[i] - 1] != BREAK ||
		    sequence[c.positions[i] + c.length] != BREAK)
			return false;
	return true;
}

static bool is_in_foreground(const NewWords *finder, Candidate c)
{
	for (size_t i = 0; i < c.count; i++)
		if (c.positions[i] < finder->foreground_end)
			return true;
	return false;
}

static size_t articles_with(const NewWords *finder, Candidate c)
{
	g_autofree uint32_t *positions = g_memdup2(c.positions, c.count * sizeof(*positions));
	const uint32_t *ends = numbers_of(finder->article_ends);
	size_t articles = 0;

	qsort(positions, c.count, sizeof(*positions), compare_numbers);
	for (size_t i = 0; i < c.count; articles++) {
		while (*ends <= positions[i])
			ends++;
		while (i < c.count && positions[i] < *ends)
			i++;
	}
	return articles;
}

/* Writes a candidate's text to `text`. Returns false if its form rules it out as a new word. */
static bool spell_candidate(const NewWords *finder, Candidate c, GString *text)
{
	const Token *tokens = (const Token *)finder->tokens->data;
	const Analyzer *analyzer = finder->analyzer;
	size_t length = 0;

	for (size_t i = 0; i < c.length; i++) {
		if (c.length > 1 && tokens[c.ngram[i]].is_personal)
			return false;
		g_string_append(text, tokens[c.ngram[i]].text);
		length += tokens[c.ngram[i]].length;
	}
	if (length > MAX_NEW_WORD_CHARACTERS || !tokens[c.ngram[0]].can_be_edge ||
	    !tokens[c.ngram[c.length - 1]].can_be_edge ||
	    (c.length == 1 && !tokens[c.ngram[0]].is_guess))
		return false;

	WordFlags listing = lexicon_find(analyzer->lexicon, text->str, text->len);

	return !listing.spelling && !listing.black && !listing.stop &&
	       text_has_han(text->str, text->len) &&
	       !dictionary_find(analyzer->dictionary, text->str, text->len, NULL, NULL) &&
	       !word_is_number(text->str);
}

static void score_candidate(NewWords *finder, Candidate c)
{
	g_autoptr(GString) text = g_string_new(NULL);
	RankedWord word = { .freq = c.count };

	if (!is_in_foreground(finder, c) || is_clause(finder, c) ||
	    !spell_candidate(finder, c, text))
		return;
	word.cohesion = cohesion(finder, c);
	if (word.cohesion < MIN_COHESION)
		return;
	word.variety = fmin(variety(finder, c, -1), variety(finder, c, (ptrdiff_t)c.length));
	if (word.variety < finder->min_variety)
		return;
	word.word = g_string_chunk_insert(finder->texts, text->str);
	word.docs = articles_with(finder, c);
	word.score = word.cohesion * MIN(word.variety, MAX_SCORED_VARIETY) * log(1.0 + word.docs);
	g_array_append_val(finder->found, word);
}

static void score_ngrams(NewWords *finder, size_t length)
{
	const uint32_t *sequence = numbers_of(finder->sequence),
		       *positions = numbers_of(finder->positions);

	for (size_t i = 0, next = 1; i < finder->positions->len; i = next++) {
		const uint32_t *ngram = sequence + positions[i];
		size_t whole = 0;

		while (next < finder->positions->len &&
		       !compare_ngrams(ngram, sequence + positions[next], length))
			next++;
		while (whole < length && ngram[whole] > NUMBER)
			whole++;
		if (whole == length && next - i >= finder->min_freq)
			score_candidate(finder,
					(Candidate){ ngram, positions + i, length, next - i });
	}
}

GArray *new_words_find(NewWords *finder, size_t min_freq, double min_variety)
{
	finder->min_freq = min_freq;
	finder->min_variety = min_variety;
	finder->found = g_array_new(false, false, sizeof(RankedWord));
	g_array_sort_with_data(finder->positions, compare_positions, finder->sequence->data);
	for (size_t length = 1; length <= MAX_WORD_TOKENS; length++)
		score_ngrams(finder, length);
	return g_steal_pointer(&finder->found);
}
