/*
 * A HeadlineIndex holds the headlines of a few days. It finds those that share the most with a
 * given headline, at a cost that does not grow with their number. It also knows how common each
 * gram is among them, which tells a template such as 预计净利润 from the name that fills it.
 */
#pragma once

#include "gaoku/headline/headline.h"

HeadlineIndex *headline_index_new(void);
void headline_index_free(HeadlineIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HeadlineIndex, headline_index_free)

/*
 * Adds a headline under an item, which several headlines may share. Only a headline that
 * `is_counted` makes its grams commoner. The index keeps no pointer to the headline.
 */
void headline_index_add(HeadlineIndex *index, const Headline *headline, void *item,
			bool is_counted);

/*
 * Appends the items of at most `limit` headlines to `found`, the most similar first. Of equally
 * similar headlines, those that were added first are taken.
 */
void headline_index_search(HeadlineIndex *index, const Headline *headline, size_t limit,
			   GPtrArray *found);

/* Returns a factor of at most 1, which is less for a gram in many headlines. `index` may be NULL.
 */
double headline_index_rarity(const HeadlineIndex *index, uint32_t gram);
