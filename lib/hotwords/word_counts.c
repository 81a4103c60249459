/* Counts how often and in how many articles each word occurs, and scores rising words. */
#include "word_counts.h"
#include "gaoku/article/mentions.h"
#include "gaoku/core/compare.h"
#include "gaoku/nlp/number_words.h"
#include "gaoku/nlp/title_names.h"

#include <math.h>

typedef struct Spelling Spelling;

typedef struct {
	size_t freq, docs, headlines;
} Count;

typedef struct {
	int64_t number;
	size_t articles, length;
	GHashTable *counts; /* Maps each Term to its Count. */
} Bin;

typedef struct Term {
	const Spelling *commonest;
	size_t in_article;
	bool is_in_title;
	/* The next term in the linked list of the terms that occur in the current article. */
	struct Term *next;
	const Bin *last_bin;
	Count *last_count; /* The term's count in `last_bin`, cached to save a lookup. */
} Term;

/*
 * One spelling of a counted word. It caches whether the word library allows the word to be counted,
 * so that this is looked up only once.
 */
struct Spelling {
	const char *text;
	size_t size, freq;
	/*
	 * The term that this spelling is counted as, or NULL if it is not counted, as for a stop
	 * word.
	 */
	Term *term;
	/*
	 * Inline storage for the word's Term struct. Only the first spelling seen of a word uses
	 * it.
	 */
	Term own;
};

/* A slot of the direct-mapped cache that finds a recently seen short word by its bytes. */
typedef struct {
	uint64_t head, tail;
	size_t size;
	Spelling *spelling;
} CacheSlot;

enum { CACHE_BITS = 16, PREFETCH_BATCH_WORDS = 32 };

struct WordCounts {
	const Analyzer *analyzer;
	WordType type;
	const Compounds *compounds;
	GHashTable *sources;   /* The set of the articles' folded sources. */
	GHashTable *spellings; /* The set of all word spellings seen so far, as Spelling structs. */
	GHashTable *terms;     /* Maps a folded word to its Term. */
	/* Maps the number of each bin, such as a day, to the Bin that holds its word counts. */
	GHashTable *bins;
	Term *in_article;
	ArticleWords segmented;
	CacheSlot *cache;
};

static guint spelling_hash(const void *key)
{
	const Spelling *spelling = key;

	return text_hash(spelling->text, spelling->size, 0);
}

static gboolean spelling_equal(const void *left, const void *right)
{
	const Spelling *a = left, *b = right;

	return a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

static void bin_free(void *bin)
{
	g_hash_table_unref(((Bin *)bin)->counts);
	g_free(bin);
}

WordCounts *word_counts_new(const Analyzer *analyzer, WordType type, const Compounds *compounds)
{
	WordCounts *counts = g_new(WordCounts, 1);

	*counts = (WordCounts){
		.analyzer = analyzer,
		.type = type,
		.compounds = compounds,
		.sources = string_map_new(NULL),
		.spellings = g_hash_table_new_full(spelling_hash, spelling_equal, g_free, NULL),
		.terms = string_map_new(NULL),
		.bins = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, bin_free),
		.cache = g_new0(CacheSlot, 1 << CACHE_BITS),
	};
	return counts;
}

void word_counts_free(WordCounts *counts)
{
	g_hash_table_unref(counts->spellings);
	g_hash_table_unref(counts->terms);
	g_hash_table_unref(counts->sources);
	g_hash_table_unref(counts->bins);
	article_words_clear(&counts->segmented);
	g_free(counts->cache);
	g_free(counts);
}

static Term *term_for(WordCounts *counts, Spelling *spelling)
{
	const Analyzer *analyzer = counts->analyzer;
	const char *word = spelling->text;
	WordFlags flags = lexicon_find(analyzer->lexicon, word, strlen(word));

	if (flags.black || flags.stop ||
	    (counts->type == TYPE_NONE && !flags.spelling && word_is_number(word)))
		return NULL;

	g_autofree char *key = text_fold(flags.spelling ?: word);
	Term *term = g_hash_table_lookup(counts->terms, key);

	if (!term)
		g_hash_table_insert(counts->terms, g_steal_pointer(&key), term = &spelling->own);
	return term;
}

static Spelling *spelling_for(WordCounts *counts, const char *text, size_t size)
{
	Spelling *spelling =
		g_hash_table_lookup(counts->spellings, &(Spelling){ text, .size = size });

	if (!spelling) {
		spelling = g_malloc0(sizeof(Spelling) + size + 1);
		spelling->text = memcpy(spelling + 1, text, size);
		spelling->size = size;
		spelling->term = term_for(counts, spelling);
		g_hash_table_add(counts->spellings, spelling);
	}
	return spelling;
}

/*
 * Builds a word's cache key from its size and its first and last eight bytes (four for a shorter
 * word). The key identifies a word of 4 to 16 bytes exactly.
 */
static inline CacheSlot cache_key(const Word *word)
{
	CacheSlot key = { .size = word->size };

	if (word->size >= 8) {
		memcpy(&key.head, word->text, 8);
		memcpy(&key.tail, word->text + word->size - 8, 8);
	} else if (word->size >= 4) {
		uint32_t head, tail;

		memcpy(&head, word->text, 4);
		memcpy(&tail, word->text + word->size - 4, 4);
		key.head = head;
		key.tail = tail;
	}
	return key;
}

static CacheSlot *slot_for(const WordCounts *counts, CacheSlot key)
{
	return &counts->cache[(key.head * 31 + key.tail) * 0x9e3779b97f4a7c15 >> (64 - CACHE_BITS)];
}

static Spelling *cached_spelling(WordCounts *counts, const Word *word)
{
	CacheSlot key = cache_key(word), *slot = slot_for(counts, key);

	if (word->size < 4 || word->size > 16)
		return spelling_for(counts, word->text, word->size);
	if (slot->head != key.head || slot->tail != key.tail || slot->size != key.size) {
		key.spelling = spelling_for(counts, word->text, word->size);
		*slot = key;
	}
	return slot->spelling;
}

static void count(WordCounts *counts, Spelling *spelling)
{
	Term *term = spelling->term;
	const Spelling *rival = term ? term->commonest : NULL;

	if (!term)
		return;
	spelling->freq++;
	if (rival != spelling &&
	    (!rival || spelling->freq > rival->freq ||
	     (spelling->freq == rival->freq && strcmp(spelling->text, rival->text) < 0)))
		term->commonest = spelling;
	if (!term->in_article++) {
		term->next = counts->in_article;
		counts->in_article = term;
	}
}

/* Counts a batch of words. Each step covers the whole batch, so that the cache misses overlap. */
static void count_batch(WordCounts *counts, const Word *words, size_t number)
{
	Spelling *spellings[PREFETCH_BATCH_WORDS];

	for (size_t i = 0; i < number; i++)
		__builtin_prefetch(slot_for(counts, cache_key(&words[i])));
	for (size_t i = 0; i < number; i++) {
		spellings[i] = cached_spelling(counts, &words[i]);
		__builtin_prefetch(spellings[i]);
		__builtin_prefetch(&spellings[i]->own.next);
	}
	for (size_t i = 0; i < number; i++)
		count(counts, spellings[i]);
}

/* Drops the words of a label such as 【某某观察】 from those of a title. */
static void drop_column_label(Words *words, const char *title)
{
	bool is_labelled = false;
	g_autofree char *headline = name_from_title(title, &is_labelled);
	size_t kept = 0;

	if (!headline || !is_labelled)
		return;
	for (size_t i = 0; i < words->count; i++)
		if (memmem(headline, strlen(headline), words->at[i].text, words->at[i].size))
			words->at[kept++] = words->at[i];
	words->count = kept;
}

static void count_words(WordCounts *counts, const Record *article, TextField field)
{
	Words *words = &counts->segmented.words;
	size_t kept = 0;

	article_words_read(&counts->segmented, counts->analyzer, article, field);
	article_words_join_terms(&counts->segmented, counts->analyzer->lexicon);
	if (counts->compounds && field == FIELD_TITLE)
		drop_column_label(words, counts->segmented.text);
	if (counts->compounds)
		compounds_join(counts->compounds, words);
	/*
	 * Drop words of one character without a branch, since the CPU could not predict that
	 * branch.
	 */
	for (size_t i = 0; i < words->count; i++) {
		words->at[kept] = words->at[i];
		kept += words->at[i].end - words->at[i].start > 1;
	}
	for (size_t i = 0; i < kept; i += PREFETCH_BATCH_WORDS)
		count_batch(counts, words->at + i, MIN(kept - i, PREFETCH_BATCH_WORDS));
}

static void count_mentions(WordCounts *counts, const Record *article, const ArticleNames *names,
			   TextField field)
{
	g_autoptr(GArray) mentions = g_array_new(false, false, sizeof(Mention));

	mentions_find(counts->analyzer, article, names, field, &counts->segmented, mentions);
	EACH(const Mention, mention, mentions)
		if (mention->type == counts->type)
			count(counts, spelling_for(counts, mention->name, mention->size));
}

/* Counts an article's words or mentions, and adds its length to the bin. */
static void count_article(WordCounts *counts, const Record *article, Bin *bin)
{
	g_auto(ArticleNames) names = { 0 };

	if (counts->type != TYPE_NONE)
		names = article_names_find(counts->analyzer->lexicon, article);
	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		if (counts->type == TYPE_NONE)
			count_words(counts, article, field);
		else
			count_mentions(counts, article, &names, field);
		bin->length += counts->segmented.words.count;
		for (Term *term = counts->in_article; field == FIELD_TITLE && term;
		     term = term->next)
			term->is_in_title = true;
	}
}

static Bin *bin_for(WordCounts *counts, int64_t number)
{
	Bin *bin = g_hash_table_lookup(counts->bins, &number);

	if (!bin) {
		bin = g_new(Bin, 1);
		*bin = (Bin){ number, .counts = g_hash_table_new_full(NULL, NULL, NULL, g_free) };
		g_hash_table_insert(counts->bins, &bin->number, bin);
	}
	return bin;
}

void word_counts_add(WordCounts *counts, const Record *article, int64_t number)
{
	Bin *bin = bin_for(counts, number);

	count_article(counts, article, bin);
	if (record_text(article, "source"))
		g_hash_table_add(counts->sources, text_fold(record_text(article, "source")));
	for (Term *term = g_steal_pointer(&counts->in_article); term; term = term->next) {
		Count *total = term->last_bin == bin ? term->last_count
						     : g_hash_table_lookup(bin->counts, term);

		if (!total)
			g_hash_table_insert(bin->counts, term, total = g_new0(Count, 1));
		term->last_bin = bin;
		term->last_count = total;
		total->freq += term->in_article;
		total->docs++;
		total->headlines += term->is_in_title;
		term->in_article = 0;
		term->is_in_title = false;
	}
	bin->articles++;
}

size_t word_counts_articles(const WordCounts *counts, int64_t number)
{
	const Bin *bin = g_hash_table_lookup(counts->bins, &number);

	return bin ? bin->articles : 0;
}

size_t word_counts_length(const WordCounts *counts, int64_t number)
{
	const Bin *bin = g_hash_table_lookup(counts->bins, &number);

	return bin ? bin->length : 0;
}

bool word_counts_has_source(const WordCounts *counts, const char *folded)
{
	return g_hash_table_contains(counts->sources, folded);
}

static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

GArray *word_counts_bins(const WordCounts *counts)
{
	GArray *numbers = g_array_new(false, false, sizeof(int64_t));

	EACH_ENTRY(number, bin, counts->bins)
		g_array_append_vals(numbers, number, 1);
	g_array_sort(numbers, compare_numbers);
	return numbers;
}

/*
 * Returns what one set of articles contributes to the log-likelihood ratio G² of a word, given that
 * `with` of its `all` articles contain the word.
 */
static double deviance(double with, double all, double share)
{
	double without = all - with;

	return (with ? 2 * with * log(with / (all * share)) : 0) +
	       (without ? 2 * without * log(without / (all * (1 - share))) : 0);
}

/*
 * Scores how much a word has risen compared with the earlier, baseline articles. Returns false if
 * the share of articles that contain it did not rise.
 */
static bool score_rise(RankedWord *word, size_t articles, size_t base_articles)
{
	double share = (double)(word->docs + word->base_docs) / (double)(articles + base_articles);

	word->score = deviance(word->docs, articles, share) +
		      deviance(word->base_docs, base_articles, share);
	return word->docs * base_articles > word->base_docs * articles;
}

GArray *word_counts_list(const WordCounts *counts, int64_t number, int64_t baseline)
{
	const Bin *bin = g_hash_table_lookup(counts->bins, &number);
	const Bin *base = g_hash_table_lookup(counts->bins, &baseline);
	GArray *words = g_array_new(false, false, sizeof(RankedWord));

	EACH_ENTRY(key, value, bin->counts) {
		const Term *term = key;
		const Count *total = value;
		const Count *before = base ? g_hash_table_lookup(base->counts, term) : NULL;
		RankedWord word = {
			.word = term->commonest->text,
			.freq = total->freq,
			.docs = total->docs,
			.headlines = total->headlines,
			.base_freq = before ? before->freq : 0,
			.base_docs = before ? before->docs : 0,
		};

		g_array_append_val(words, word);
	}
	return words;
}

GArray *word_counts_rank(const WordCounts *counts, int64_t number, int64_t baseline)
{
	GArray *ranking = word_counts_list(counts, number, baseline);
	size_t articles = word_counts_articles(counts, number);
	size_t base_articles = word_counts_articles(counts, baseline);

	for (size_t i = ranking->len; base_articles && i-- > 0;)
		if (!score_rise(&g_array_index(ranking, RankedWord, i), articles, base_articles))
			g_array_remove_index_fast(ranking, i);
	return ranking;
}
