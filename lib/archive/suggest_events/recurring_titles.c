/*
 * Distinguishes the recurring title of a newspaper column from a title shared by the reports of one
 * event.
 */
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "unfiled_articles.h"

enum {
	RECURRING_DAYS = 3,
	EVENT_DAYS = 3, /* the reports of one event span at most this many days */
	WEEK_DAYS = 7,
	/*
	 * A text with fewer character bigrams than this is too short to be compared with another.
	 */
	MIN_BIGRAMS = 40,
	/* Of the articles with one title, at most this many pairs are compared. */
	MAX_COMPARED_PAIRS = 32,
};

/* Two reports of one event share at least this fraction of their character pairs. */
static const double MIN_SHARED_BIGRAMS = 0.15;

static GHashTable *bigrams_of(const Record *excerpt)
{
	GHashTable *pairs = g_hash_table_new(NULL, NULL);
	gunichar last = 0;

	for (const char *p = record_text_or_empty(excerpt, "content"); *p;) {
		gunichar c = fold_char(text_next(&p));

		if (char_is_han(c) && char_is_han(last))
			g_hash_table_add(pairs, GUINT_TO_POINTER(last << 16 ^ c));
		last = c;
	}
	return pairs;
}

static bool are_unrelated(const Record *a, const Record *b)
{
	g_autoptr(GHashTable) left = bigrams_of(a), right = bigrams_of(b);
	size_t fewer = MIN(g_hash_table_size(left), g_hash_table_size(right)), shared = 0;

	EACH_ENTRY(pair, value, left)
		shared += g_hash_table_contains(right, pair);
	return fewer >= MIN_BIGRAMS && (double)shared < MIN_SHARED_BIGRAMS * (double)fewer;
}

/* The articles with one title, in order of time. */
typedef struct {
	SpooledArticle *articles;
	size_t count;
} SameTitle;

/* Finds out whether most articles that share a title and are close in time have unrelated texts. */
static bool find_unrelated_texts(const Suggester *suggester, SameTitle same, bool *are_found,
				 GError **error)
{
	size_t pairs = 0, unrelated = 0;

	for (size_t i = 1; i < same.count && pairs < MAX_COMPARED_PAIRS; i++) {
		const SpooledArticle *a = &same.articles[i - 1], *b = a + 1;

		if (b->day - a->day >= EVENT_DAYS)
			continue;

		g_autoptr(Record) first = suggester_read(suggester, a->offset, a->size, error);
		g_autoptr(Record) second =
			first ? suggester_read(suggester, b->offset, b->size, error) : NULL;

		if (!second)
			return false;
		pairs++;
		unrelated += are_unrelated(first, second);
	}
	*are_found = 2 * unrelated > pairs;
	return true;
}

static GArray *days_of(SameTitle same)
{
	GArray *days = g_array_new(false, false, sizeof(int));

	for (size_t i = 0; i < same.count; i++)
		if (!i || same.articles[i].day != same.articles[i - 1].day)
			g_array_append_val(days, same.articles[i].day);
	return days;
}

/* Returns whether a title appears on more days of one week than the reports of one event would. */
static bool is_daily(const GArray *days)
{
	for (size_t i = EVENT_DAYS; i < days->len; i++)
		if (g_array_index(days, int, i) - g_array_index(days, int, i - EVENT_DAYS) <
		    WEEK_DAYS)
			return true;
	return false;
}

static bool classify_title(const Suggester *suggester, SameTitle same, GError **error)
{
	g_autoptr(GArray) days = days_of(same);
	bool is_daily_title = is_daily(days), is_column = is_daily_title;

	if (!is_column && !find_unrelated_texts(suggester, same, &is_column, error))
		return false;
	for (size_t i = 0; i < same.count; i++) {
		SpooledArticle *article = &same.articles[i];

		article->is_column = article->is_news ? is_daily_title : is_column;
		article->recurs = !article->is_news && days->len >= RECURRING_DAYS;
	}
	return true;
}

static int by_title(const void *a, const void *b)
{
	const SpooledArticle *left = a, *right = b;

	return COMPARE(left->name_hash, right->name_hash) ?: COMPARE(left->time, right->time);
}

bool suggester_find_columns(const Suggester *suggester, GError **error)
{
	GArray *all = suggester->articles;

	g_array_sort(all, by_title);
	for (size_t first = 0; first < all->len;) {
		SameTitle same = { &g_array_index(all, SpooledArticle, first), 1 };

		while (first + same.count < all->len &&
		       same.articles[same.count].name_hash == same.articles->name_hash)
			same.count++;
		if (!classify_title(suggester, same, error))
			return false;
		first += same.count;
	}
	return true;
}
