/*
 * This file passes on the hits of a selection. With a limit, it keeps the best sort keys of the
 * certain hits so far, and leaves out the hits and the partitions that cannot beat them.
 */
#include "matching.h"

typedef struct {
	InvertedIndex *index;
	size_t limit;
	Order order;
	HitFn callback;
	void *data;
	GArray *best; /* A binary min-heap of at most `limit` sort keys. A higher key comes first.
		       */
	double *keys; /* The sort key of each row of the current partition. */
} Selector;

/* Returns the lowest sort key that may still come within the limit. */
static double threshold(const Selector *selector)
{
	bool is_full = selector->limit && selector->best->len == selector->limit;

	return is_full ? g_array_index(selector->best, double, 0) : -G_MAXDOUBLE;
}

static void offer(Selector *selector, double key)
{
	size_t size = selector->best->len, at = 0;

	if (size < selector->limit) {
		double *heap = (double *)g_array_set_size(selector->best, size + 1)->data;

		for (at = size; at && heap[(at - 1) / 2] > key; at = (at - 1) / 2)
			heap[at] = heap[(at - 1) / 2];
		heap[at] = key;
		return;
	}

	double *heap = (double *)selector->best->data;

	if (key <= heap[0])
		return;
	for (size_t child; (child = 2 * at + 1) < size; at = child) {
		child += child + 1 < size && heap[child + 1] < heap[child];
		if (heap[child] >= key)
			break;
		heap[at] = heap[child];
	}
	heap[at] = key;
}

/* Passes on a partition's matches. With a limit, `selector->keys` must have their sort keys. */
static void emit(Selector *selector, int64_t partition, const Matches *matches, const float *scores)
{
	GError **error = &selector->index->error;

	if (selector->limit)
		EACH_ROW(row, &matches->certain)
			offer(selector, selector->keys[row]);

	double lowest = threshold(selector);

	EACH_ROW(row, &matches->possible)
		if (!*error && (!selector->limit || selector->keys[row] >= lowest))
			selector->callback(
				partition * PARTITION_ROWS + row, scores ? scores[row] : 0,
				rows_have(&matches->certain, row), selector->data, error);
}

static void emit_ranked(int64_t partition, const Matches *matches, const float *scores, void *data)
{
	Selector *selector = data;

	EACH_ROW(row, &matches->possible)
		selector->keys[row] = scores[row];
	emit(selector, partition, matches, scores);
}

/* Returns the highest sort key that a row of a partition can have. */
static double best_key(const Selector *selector, const Partition *partition)
{
	if (selector->order == ORDER_ANY)
		return -(double)partition->number * PARTITION_ROWS;
	/* Undated rows are the oldest, and a partition does not record whether it has any. */
	return selector->order == ORDER_OLDEST ? G_MAXDOUBLE : partition->latest;
}

static void set_keys(const Selector *selector, const Partition *partition, const RowSet *rows)
{
	if (selector->order == ORDER_ANY) {
		EACH_ROW(row, rows)
			selector->keys[row] = best_key(selector, partition) - row;
		return;
	}

	g_autofree Time *times = g_new(Time, PARTITION_ROWS);

	partition_times(partition, rows, times);
	EACH_ROW(row, rows)
		selector->keys[row] =
			selector->order == ORDER_OLDEST ? -(double)times[row] : (double)times[row];
}

static void select_unranked(Selector *selector, const Query *query)
{
	int64_t count = partition_count(selector->index);
	bool is_ascending = selector->order == ORDER_ANY || selector->order == ORDER_OLDEST;

	for (int64_t i = 0; i < count && !selector->index->error; i++) {
		g_auto(Partition) partition =
			partition_read(selector->index, is_ascending ? i : count - 1 - i);
		Matches matches;

		if (best_key(selector, &partition) < threshold(selector))
			continue;
		match_query(&partition, query, &partition.rows, NULL, &matches);
		if (selector->limit)
			set_keys(selector, &partition, &matches.possible);
		emit(selector, partition.number, &matches, NULL);
	}
}

void inverted_select(InvertedIndex *index, const Selection *selection, HitFn callback, void *data)
{
	g_autoptr(GArray) best = g_array_new(false, false, sizeof(double));
	g_autofree double *keys = g_new(double, PARTITION_ROWS);
	/* The index does not know the rows' ids, so it cannot tell which of them come first. */
	size_t limit = selection->order == ORDER_ID ? 0 : selection->limit;
	Selector selector = { index, limit, selection->order, callback, data, best, keys };

	if (selection->order != ORDER_RELEVANCE ||
	    !rank_partitions(index, selection->query, emit_ranked, &selector))
		select_unranked(&selector, selection->query);
}
