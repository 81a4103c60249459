/* Reads a search's hits, and does what a store's query cannot do for --like and --collapse. */
#include "copy_groups.h"
#include "gaoku/core/compare.h"
#include "gaoku/search/search.h"

enum {
	/*
	 * A ranked search with a limit has nearly every article as a hit, and copies have much the
	 * same score. It therefore looks for copies only until it has this many groups to spare.
	 */
	MIN_SPARE_GROUPS = 200,
	READ_GROWTH_FACTOR = 8,
};

/* Passes on a limited number of hits, without the article that they are to be like. */
typedef struct {
	const char *left_out;
	size_t limit, passed;
	RecordFn callback;
	void *data;
} HitFilter;

static bool filter_hit(Record *hit, void *data, GError **error)
{
	HitFilter *filter = data;
	bool is_full = filter->limit && filter->passed == filter->limit;

	if (is_full || (filter->left_out && record_is(hit, "id", filter->left_out)))
		return true;
	filter->passed++;
	return filter->callback(hit, filter->data, error);
}

static bool read_hits(Store *store, Selection selection, HitFilter *filter, GError **error)
{
	selection.limit = filter->limit + (filter->limit && filter->left_out);
	selection.only_field = NULL;
	return store_each(store, &selection, filter_hit, filter, error);
}

static bool each_group(const Search *search, Store *store, const Selection *selection,
		       RecordFn callback, void *data, GError **error)
{
	bool may_stop = selection->order == ORDER_RELEVANCE && selection->limit &&
			selection->limit < INT32_MAX;
	size_t needed = may_stop ? selection->limit + MIN_SPARE_GROUPS : 0;

	for (size_t limit = 2 * needed, count;; limit *= READ_GROWTH_FACTOR) {
		g_autoptr(CopyGroups) groups = copy_groups_new(selection, error);
		HitFilter filter = { search->like, limit, 0, copy_groups_add, groups };

		if (!groups || !read_hits(store, *selection, &filter, error) ||
		    !copy_groups_form(groups, search->tagger, &count, error))
			return false;
		if (count >= needed || filter.passed < limit)
			return copy_groups_each(groups, callback, data, error);
	}
}

static bool each_in_order(const Search *search, Store *store, const Selection *selection,
			  RecordFn callback, void *data, GError **error)
{
	HitFilter filter = { search->like, selection->limit, 0, callback, data };

	if (search->collapse)
		return each_group(search, store, selection, callback, data, error);
	return read_hits(store, *selection, &filter, error);
}

static int compare_hits(const void *a, const void *b, void *data)
{
	const Record *left = *(Record *const *)a, *right = *(Record *const *)b;
	const Selection *selection = data;
	const char *field = store_time_field(selection->collection);
	int by_time = selection->order == ORDER_ID
			      ? 0
			      : COMPARE(record_time(left, field), record_time(right, field));

	return (selection->order == ORDER_NEWEST ? -by_time : by_time)
		       ?: strcmp(record_text_or_empty(left, "id"),
				 record_text_or_empty(right, "id"));
}

/* The hits of --like are the most similar articles, in whichever order they are then listed. */
static bool each_similar(const Search *search, Store *store, const Selection *selection,
			 RecordFn callback, void *data, GError **error)
{
	Selection best = *selection;
	g_autoptr(GPtrArray) hits = record_array_new();

	best.order = ORDER_RELEVANCE;
	best.limit = selection->limit ?: DEFAULT_SIMILAR_ARTICLES;
	best.with_scores = true;
	if (selection->order == ORDER_RELEVANCE || selection->order == ORDER_ANY)
		return each_in_order(search, store, &best, callback, data, error);
	if (!each_in_order(search, store, &best, record_collect, hits, error))
		return false;
	g_ptr_array_sort_with_data(hits, compare_hits, (Selection *)selection);
	for (size_t i = 0; i < hits->len; i++)
		if (!callback(hits->pdata[i], data, error))
			return false;
	return true;
}

bool search_each_hit(const Search *search, Store *store, const Selection *selection,
		     RecordFn callback, void *data, GError **error)
{
	if (search_hits_are_matches(search))
		return store_each(store, selection, callback, data, error);
	return (search->like ? each_similar : each_in_order)(search, store, selection, callback,
							     data, error);
}
