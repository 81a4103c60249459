/* Turns word counts or new-word candidates into ranked output records. */
#include "gaoku/hotwords/hot_words.h"
#include "distinctive.h"
#include "gaoku/article/article_words.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/times.h"
#include "new_words.h"

enum { DEFAULT_MIN_NEW_FREQ = 3, MAX_BATCH_BYTES = 16 << 20 };

/*
 * Words are counted in bins numbered by the start time of a period. Two special bins hold the
 * undated articles and the baseline articles.
 */
#define BIN_UNDATED TIME_END
#define BIN_BASELINE TIME_NONE

struct HotWords {
	HotRequest request;
	NewWords *finder;   /* The finder of new words, set only for a HOT_NEW ranking. */
	WordCounts *counts; /* The word counter, set for any other ranking. */
	const Analyzer *analyzer;
	/* Distinctive words are counted a batch at a time, once the batch's compounds are known. */
	Compounds *compounds;
	GPtrArray *batch;
	size_t batch_bytes;
};

HotWords *hot_words_new(const Analyzer *analyzer, const HotRequest *request)
{
	HotWords words = { .request = *request, .analyzer = analyzer, .batch = record_array_new() };

	if (request->kind == HOT_DISTINCTIVE && request->type == TYPE_NONE)
		words.compounds = compounds_new(analyzer);
	if (request->kind == HOT_NEW)
		words.finder = new_words_new(analyzer);
	else
		words.counts = word_counts_new(analyzer, request->type, words.compounds);
	return g_memdup2(&words, sizeof(words));
}

void hot_words_free(HotWords *words)
{
	g_clear_pointer(&words->finder, new_words_free);
	g_clear_pointer(&words->counts, word_counts_free);
	g_clear_pointer(&words->compounds, compounds_free);
	g_ptr_array_unref(words->batch);
	g_free(words);
}

static Time bin_of(const Record *article, int period)
{
	Time time = period < 0 ? TIME_NONE : record_time(article, "publishTime");

	return time == TIME_NONE ? BIN_UNDATED : time_period_start(time, period, 0);
}

static void count_article(const HotWords *words, const Record *article)
{
	word_counts_add(words->counts, article, bin_of(article, words->request.period));
}

static void count_batch(HotWords *words)
{
	if (!words->batch->len)
		return;
	compounds_end_batch(words->compounds);
	for (size_t i = 0; i < words->batch->len; i++)
		count_article(words, words->batch->pdata[i]);
	g_ptr_array_set_size(words->batch, 0);
	words->batch_bytes = 0;
}

static void add_to_batch(HotWords *words, Record *article)
{
	g_auto(ArticleWords) segmented = { 0 };

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		article_words_read(&segmented, words->analyzer, article, field);
		article_words_join_terms(&segmented, words->analyzer->lexicon);
		compounds_observe(words->compounds, &segmented.words);
	}
	g_ptr_array_add(words->batch, record_ref(article));
	words->batch_bytes += record_size(article);
	if (words->batch_bytes >= MAX_BATCH_BYTES)
		count_batch(words);
}

bool hot_words_add(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	HotWords *words = data;

	if (words->finder)
		new_words_add(words->finder, article);
	else if (words->compounds)
		add_to_batch(words, article);
	else
		count_article(words, article);
	return true;
}

bool hot_words_add_baseline(Record *article, void *words, G_GNUC_UNUSED GError **error)
{
	count_batch(words);
	word_counts_add(((HotWords *)words)->counts, article, BIN_BASELINE);
	return true;
}

bool hot_words_has_baseline(const HotWords *words)
{
	return word_counts_articles(words->counts, BIN_BASELINE);
}

/* Orders words by falling score, frequency and number of articles, and then by spelling. */
static int compare_ranked(const void *left, const void *right)
{
	const RankedWord *a = left, *b = right;

	return COMPARE(b->score, a->score) ?: COMPARE(b->freq, a->freq) ?: COMPARE(b->docs, a->docs) ?: strcmp(a->word, b->word);
}

static void set_decimal(Record *row, const char *name, double value)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];

	record_take_bytes(row, name,
			  g_string_new(g_ascii_formatd(text, sizeof(text), "%.2f", value)));
}

static Record *row_for(const HotRequest *request, const RankedWord *word, Time bin)
{
	Record *row = record_new();

	if (request->period >= 0 && bin == BIN_UNDATED)
		record_set(row, period_names[request->period], JSON("null"));
	else if (request->period >= 0)
		record_set_text(row, period_names[request->period],
				time_format_period(bin, request->period).text);
	record_set_text(row, "word", word->word);
	record_set_int(row, "freq", word->freq);
	record_set_int(row, "docs", word->docs);
	if (request->kind == HOT_RISING) {
		record_set_int(row, "baseFreq", word->base_freq);
		record_set_int(row, "baseDocs", word->base_docs);
	}
	if (request->kind == HOT_NEW) {
		set_decimal(row, "cohesion", word->cohesion);
		set_decimal(row, "variety", word->variety);
	}
	if (request->kind != HOT_FREQUENT)
		set_decimal(row, "score", word->score);
	return row;
}

/* Appends the top words of a ranking to `rows` as records, and frees the ranking. */
static void add_rows(GPtrArray *rows, const HotRequest *request, GArray *ranking, Time bin)
{
	for (size_t i = ranking->len; i-- > 0;)
		if (g_array_index(ranking, RankedWord, i).freq < request->min_freq)
			g_array_remove_index_fast(ranking, i);
	g_array_sort(ranking, compare_ranked);
	for (size_t i = 0; i < MIN(ranking->len, request->top); i++)
		g_ptr_array_add(rows,
				row_for(request, &g_array_index(ranking, RankedWord, i), bin));
	g_array_unref(ranking);
}

static GArray *rank_bin(const HotWords *words, Time bin)
{
	if (words->request.kind != HOT_DISTINCTIVE)
		return word_counts_rank(words->counts, bin, BIN_BASELINE);

	GArray *ranking = distinctive_words(words->counts, words->analyzer, bin, BIN_BASELINE);

	/* A series over periods needs every word in every period, or it would show false gaps. */
	if (words->request.period < 0)
		distinctive_prune(ranking, words->request.type == TYPE_NONE);
	return ranking;
}

GPtrArray *hot_words_rank(HotWords *words)
{
	const HotRequest *request = &words->request;
	GPtrArray *rows = record_array_new();

	if (words->finder) {
		add_rows(rows, request,
			 new_words_find(words->finder, request->min_freq ?: DEFAULT_MIN_NEW_FREQ,
					DEFAULT_MIN_VARIETY),
			 BIN_UNDATED);
		return rows;
	}

	count_batch(words);

	g_autoptr(GArray) bins = word_counts_bins(words->counts);

	for (size_t i = 0; i < bins->len; i++) {
		Time bin = g_array_index(bins, Time, i);

		if (bin != BIN_BASELINE)
			add_rows(rows, request, rank_bin(words, bin), bin);
	}
	return rows;
}
