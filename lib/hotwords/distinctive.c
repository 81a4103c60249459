/* Compares each word's frequency with what is usual for it; see distinctive.h. */
#include "distinctive.h"
#include "gaoku/core/containers.h"
#include "gaoku/core/text.h"
#include "news_words.h"

#include <math.h>

#define DICTIONARY_CORPUS_WORDS 60e6
/* News uses its stock words, such as 合作, this many times as often as the dictionary's corpus. */
#define NEWS_ALLOWANCE 20.0
/* The dictionary weighs as much as a baseline of this many words. */
#define DICTIONARY_WEIGHT_WORDS 20e3
/* The corpus frequency assumed for a stock word or a set phrase, such as 高质量发展. */
#define STOCK_FREQUENCY 2000.0
/* The corpus frequency assumed for any rarer or unknown word. */
#define MIN_FREQUENCY 60.0
/* An article counts this many times more if the word is in its headline. */
#define HEADLINE_WEIGHT 3.0
/* Added to the expected occurrences, so that a rare word is not unusual by occurring once. */
#define MIN_EXPECTED_OCCURRENCES 0.5

/* Returns the share of all words that a word would have in news, going by the dictionary. */
static double dictionary_rate(const Analyzer *analyzer, const char *word)
{
	TypeSet types = lexicon_find(analyzer->lexicon, word, strlen(word)).types;
	bool is_stock = (types & TYPE_BIT(TYPE_PHRASE)) || word_is_stock(word);
	double frequency = 0;

	dictionary_find(analyzer->dictionary, word, strlen(word), NULL, &frequency);
	frequency = fmax(frequency, is_stock ? STOCK_FREQUENCY : MIN_FREQUENCY);
	return NEWS_ALLOWANCE * frequency / DICTIONARY_CORPUS_WORDS;
}

GArray *distinctive_words(const WordCounts *counts, const Analyzer *analyzer, int64_t number,
			  int64_t baseline)
{
	g_autoptr(GArray) all = word_counts_list(counts, number, baseline);
	GArray *ranking = g_array_new(false, false, sizeof(RankedWord));
	double length = (double)word_counts_length(counts, number);
	double base_length = (double)word_counts_length(counts, baseline);

	EACH(RankedWord, word, all) {
		g_autofree char *folded = text_fold(word->word);
		double prior = DICTIONARY_WEIGHT_WORDS * dictionary_rate(analyzer, folded);
		double rate =
			((double)word->base_freq + prior) / (base_length + DICTIONARY_WEIGHT_WORDS);
		double ratio = (double)word->freq / (rate * length + MIN_EXPECTED_OCCURRENCES);
		double spread = (double)word->docs + HEADLINE_WEIGHT * (double)word->headlines;

		word->score = sqrt(spread) * log2(ratio);
		if (!word_is_credit(folded) && !word_counts_has_source(counts, folded))
			g_array_append_val(ranking, *word);
	}
	return ranking;
}

/* Moves the score of each of a word's parts to the word, unless the part is commoner on its own. */
static void absorb_parts(RankedWord *whole, GHashTable *by_text, GHashTable *absorbed)
{
	g_autoptr(GString) text = g_string_new(NULL);

	for (const char *start = whole->word; *start; start = g_utf8_next_char(start)) {
		for (const char *end = start; *end;) {
			end = g_utf8_next_char(end);
			g_string_append_len(g_string_truncate(text, 0), start, end - start);

			RankedWord *part = g_hash_table_lookup(by_text, text->str);

			if (!part || part == whole || part->freq > whole->freq ||
			    !text_has_han(text->str, text->len))
				continue;
			whole->score = fmax(whole->score, part->score);
			g_hash_table_add(absorbed, (void *)part->word);
		}
	}
}

void distinctive_prune(GArray *ranking, bool drops_parts)
{
	g_autoptr(GHashTable) by_text = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) absorbed = g_hash_table_new(NULL, NULL);

	EACH(RankedWord, word, ranking)
		g_hash_table_insert(by_text, (void *)word->word, word);
	EACH(RankedWord, word, ranking)
		if (drops_parts && word->score > 0)
			absorb_parts(word, by_text, absorbed);
	for (size_t i = ranking->len; i-- > 0;) {
		const RankedWord *word = &g_array_index(ranking, RankedWord, i);

		if (word->score <= 0 || g_hash_table_contains(absorbed, word->word))
			g_array_remove_index_fast(ranking, i);
	}
}
