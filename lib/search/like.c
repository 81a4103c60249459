/*
 * Builds the query for the articles that are like a given one, from that article's most telling
 * words. The dictionary's frequencies choose the words, and the store's ranking then weighs them by
 * their rarity in the collection.
 */
#include "build.h"
#include "gaoku/article/article_words.h"
#include "gaoku/core/compare.h"
#include "gaoku/store/schema.h"

#include <math.h>

enum {
	MAX_TERMS = 40,
	/* A similar article has at least one in this many of the terms. */
	TERMS_PER_MATCH = 10,
	TITLE_OCCURRENCES = 3, /* A word of the title counts as this many in the content. */
};

/* The words in the dictionary's corpus, and the least count that a word is taken to have there. */
#define CORPUS_WORDS 6e7
#define MIN_CORPUS_COUNT 100.0

typedef struct {
	size_t occurrences, place;
	double rarity;
	char text[];
} Term;

static double weight_of(const Term *term)
{
	return 1 + log(term->occurrences);
}

static int more_telling_first(const void *a, const void *b)
{
	const Term *left = *(Term *const *)a, *right = *(Term *const *)b;

	return COMPARE(weight_of(right) * right->rarity, weight_of(left) * left->rarity)
		       ?: COMPARE(left->place, right->place);
}

/* Single characters, numbers and times occur within too much else to say what a text is about. */
static bool is_telling(const Analyzer *analyzer, const Word *word)
{
	return word->end - word->start > 1 && !strchr("mt", *word->tag.name) &&
	       !search_is_noise(analyzer, word);
}

static void count_word(const Analyzer *analyzer, const Word *word, size_t occurrences,
		       GHashTable *known, GPtrArray *terms)
{
	g_autofree char *spelling = g_strndup(word->text, word->size);
	g_autofree char *key = match_key(spelling);
	Term *term = g_hash_table_lookup(known, key);

	if (!term) {
		double frequency = search_word_frequency(analyzer, word);

		term = g_malloc0(sizeof(Term) + strlen(key) + 1);
		term->place = terms->len;
		term->rarity = log(CORPUS_WORDS / (frequency + MIN_CORPUS_COUNT));
		memcpy(term->text, key, strlen(key));
		g_ptr_array_add(terms, term);
		g_hash_table_insert(known, term->text, term);
	}
	term->occurrences += occurrences;
}

/* Returns a new array with the Term of each word outside boilerplate, the most telling first. */
static GPtrArray *terms_of(const Analyzer *analyzer, const Record *article)
{
	GPtrArray *terms = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
	g_auto(ArticleWords) segmented = { 0 };

	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		article_words_read(&segmented, analyzer, article, field);
		for (size_t i = 0; i < segmented.words.count; i++)
			if (is_telling(analyzer, &segmented.words.at[i]))
				count_word(analyzer, &segmented.words.at[i],
					   field == FIELD_TITLE ? TITLE_OCCURRENCES : 1, known,
					   terms);
	}
	g_ptr_array_sort(terms, more_telling_first);
	return terms;
}

static Query *query_like(Search *search, const Record *article)
{
	g_autoptr(GPtrArray) terms = terms_of(search->analyzer, article);
	size_t count = MIN(terms->len, MAX_TERMS);
	Query *query = query_some_of(MAX(count / TERMS_PER_MATCH, 1));

	for (size_t i = 0; i < count; i++) {
		const Term *term = terms->pdata[i];

		query_add(query, search_weighted_phrase(search, term->text, weight_of(term)));
		search_add_mark(search, term->text);
	}
	return query;
}

/* Reads the article from the given records if they have it, and otherwise from the store. */
static bool read_article(Store *store, const SearchRequest *request, Record **article,
			 GError **error)
{
	const char *collection = request->collection ?: ARTICLES;

	if (!store_get_one(store, collection, request->like, article, error))
		return false;
	if (*article || !request->is_of_given_records)
		return true;

	g_autoptr(Store) stored = store_open(error);

	return stored && store_get_one(stored, collection, request->like, article, error);
}

bool search_add_like(Search *search, Store *store, const SearchRequest *request, GError **error)
{
	g_autoptr(Record) article = NULL;

	if (!read_article(store, request, &article, error))
		return false;
	if (!article)
		return fail(error, EX_NOINPUT, "--like: there is no article \"%s\"", request->like);
	return query_add(search->query, query_like(search, article));
}
