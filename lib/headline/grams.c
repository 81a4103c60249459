/*
 * Lists a headline's grams: its units and each pair of adjacent units. A unit is a Han character, a
 * Latin word or an amount. Grams do not depend on how a phrase happened to be segmented.
 */
#include "gaoku/core/compare.h"
#include "gaoku/headline/terms.h"

static uint32_t mix(uint64_t value)
{
	return (value * UINT64_C(0x9e3779b97f4a7c15)) >> 32;
}

static int compare_grams(const void *a, const void *b)
{
	const Gram *left = a, *right = b;

	return COMPARE(left->key, right->key) ?: COMPARE(right->weight, left->weight);
}

typedef struct {
	Gram grams[MAX_GRAMS];
	size_t count;
	Gram last; /* The previous unit of the clause. Its key is 0 at the start of a clause. */
	int clause;
	Headline *headline;
} GramList;

static void add_unit(GramList *list, Gram unit, int clause, bool may_be_subject)
{
	Gram pair = { mix((uint64_t)list->last.key << 32 | unit.key),
		      (list->last.weight + unit.weight) / 2, false };
	bool is_paired = list->last.key && clause == list->clause;

	list->grams[list->count++] = unit;
	if (is_paired)
		list->grams[list->count++] = pair;
	if (!list->headline->subject && may_be_subject && (unit.is_latin || is_paired))
		list->headline->subject = unit.is_latin ? unit.key : pair.key;
	list->last = unit;
	list->clause = clause;
}

void headline_list_grams(Headline *headline)
{
	GramList list = { .headline = headline };
	bool follows_amount = false;

	for (int i = 0; i < headline->term_count; i++) {
		const Term *term = &headline->terms[i];
		const Letter *letter = headline->letters + term->start,
			     *end = headline->letters + term->end;

		if (term->in_label)
			continue;
		if (term_is_amount(term)) {
			uint64_t value =
				text_hash((const char *)&term->amount.value, sizeof(double), 0);

			add_unit(&list, (Gram){ mix(value), term->rarity, false }, letter->clause,
				 false);
			follows_amount = true;
			continue;
		}
		while (letter < end) {
			bool is_latin = !char_is_han(letter->c);
			uint64_t letters = letter++->c;

			while (is_latin && letter < end && !char_is_han(letter->c))
				letters = letters * 131 + letter++->c;
			add_unit(&list, (Gram){ mix(letters), term->rarity, is_latin },
				 letter[-1].clause, is_latin || !follows_amount);
			follows_amount = false;
		}
	}
	qsort(list.grams, list.count, sizeof(Gram), compare_grams);
	for (size_t i = 0; i < list.count; i++)
		if (!i || list.grams[i].key != list.grams[headline->gram_count - 1].key)
			list.grams[headline->gram_count++] = list.grams[i];
	headline->grams = g_memdup2(list.grams, headline->gram_count * sizeof(Gram));
}
