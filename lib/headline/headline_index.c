/* An inverted index from grams to headlines; see headline_index.h. */
#include "gaoku/headline/headline_index.h"
#include "gaoku/core/compare.h"
#include "gaoku/headline/terms.h"

#include <math.h>

enum {
	/* A search reads the rarest grams first, and stops after this many postings. */
	MAX_READ_POSTINGS = 1000,
	/* A few headlines say little, so rarity is estimated as if there were this many more. */
	PRIOR_HEADLINES = 20,
};

/* A gram may be common only because one large event has many reports, so it always counts this
 * much. */
static const double MIN_RARITY = 0.6;

typedef struct {
	GArray *entries; /* The numbers of the entries that have the gram. */
	uint32_t counted;
	float log_counted;
} Postings;

typedef struct {
	void *item;
	float length; /* The length of the headline's vector of gram weights. */
	float sum;    /* What the current search has found it to share, or 0. */
} Entry;

struct HeadlineIndex {
	GHashTable *grams; /* Each Postings under its gram. */
	GArray *entries;
	size_t counted;
	double log_counted;
};

static void postings_free(void *postings)
{
	g_array_unref(((Postings *)postings)->entries);
	g_free(postings);
}

HeadlineIndex *headline_index_new(void)
{
	HeadlineIndex index = { g_hash_table_new_full(NULL, NULL, NULL, postings_free),
				g_array_new(false, false, sizeof(Entry)), 0, log(PRIOR_HEADLINES) };

	return g_memdup2(&index, sizeof(index));
}

void headline_index_free(HeadlineIndex *index)
{
	g_hash_table_unref(index->grams);
	g_array_unref(index->entries);
	g_free(index);
}

static Postings *postings_of(const HeadlineIndex *index, uint32_t gram)
{
	return g_hash_table_lookup(index->grams, GUINT_TO_POINTER(gram));
}

void headline_index_add(HeadlineIndex *index, const Headline *headline, void *item, bool is_counted)
{
	uint32_t number = index->entries->len;
	float squares = 0;

	for (int i = 0; i < headline->gram_count; i++) {
		const Gram *gram = &headline->grams[i];
		Postings *postings = postings_of(index, gram->key);

		if (!postings) {
			postings = g_new0(Postings, 1);
			postings->entries = g_array_new(false, false, sizeof(uint32_t));
			g_hash_table_insert(index->grams, GUINT_TO_POINTER(gram->key), postings);
		}
		g_array_append_val(postings->entries, number);
		if (is_counted)
			postings->log_counted = logf(++postings->counted);
		squares += gram->weight * gram->weight;
	}
	g_array_append_vals(index->entries, &(Entry){ item, sqrtf(squares), 0 }, 1);
	index->counted += is_counted;
	index->log_counted = log(index->counted + PRIOR_HEADLINES);
}

static double rarity_of(const HeadlineIndex *index, const Postings *postings)
{
	return postings ? MAX(1 - postings->log_counted / index->log_counted, MIN_RARITY) : 1;
}

double headline_index_rarity(const HeadlineIndex *index, uint32_t gram)
{
	return index ? rarity_of(index, postings_of(index, gram)) : 1;
}

typedef struct {
	const Postings *postings;
	const Gram *gram;
} QueryGram;

static int rarest_first(const void *a, const void *b)
{
	const QueryGram *left = a, *right = b;

	return COMPARE(left->postings->entries->len, right->postings->entries->len)
		       ?: COMPARE(left->gram->key, right->gram->key);
}

typedef struct {
	uint32_t number;
	float score;
} Hit;

/* Keeps the `limit` best hits in an array, in order. */
static void keep_best(GArray *best, size_t limit, Hit hit)
{
	size_t place = best->len;

	for (; place; place--) {
		Hit before = g_array_index(best, Hit, place - 1);

		if (before.score > hit.score ||
		    (before.score == hit.score && before.number < hit.number))
			break;
	}
	if (place < limit)
		g_array_insert_val(best, place, hit);
	if (best->len > limit)
		g_array_set_size(best, limit);
}

void headline_index_search(HeadlineIndex *index, const Headline *headline, size_t limit,
			   GPtrArray *found)
{
	QueryGram grams[MAX_GRAMS];
	uint32_t touched[MAX_READ_POSTINGS];
	size_t gram_count = 0, touched_count = 0, unread = MAX_READ_POSTINGS;
	Entry *entries = (Entry *)index->entries->data;
	g_autoptr(GArray) best = g_array_sized_new(false, false, sizeof(Hit), limit + 1);

	for (int i = 0; i < headline->gram_count; i++) {
		const Gram *gram = &headline->grams[i];

		grams[gram_count] = (QueryGram){ postings_of(index, gram->key), gram };
		gram_count += grams[gram_count].postings != NULL;
	}
	qsort(grams, gram_count, sizeof(*grams), rarest_first);
	for (const QueryGram *next = grams; next < grams + gram_count && unread; next++) {
		const GArray *numbers = next->postings->entries;
		float weight = next->gram->weight * rarity_of(index, next->postings);
		size_t count = MIN(numbers->len, unread);

		unread -= count;
		for (size_t i = 0; i < count; i++) {
			uint32_t number = g_array_index(numbers, uint32_t, i);

			if (!entries[number].sum)
				touched[touched_count++] = number;
			entries[number].sum += weight * weight;
		}
	}
	for (size_t i = 0; i < touched_count; i++) {
		Entry *entry = &entries[touched[i]];

		keep_best(best, limit, (Hit){ touched[i], entry->sum / entry->length });
		entry->sum = 0;
	}
	EACH(Hit, hit, best)
		g_ptr_array_add(found, entries[hit->number].item);
}
