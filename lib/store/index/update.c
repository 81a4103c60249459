/* This file brings the inverted index up to date with written rows, and decides when to merge. */
#include "gaoku/core/compare.h"
#include "new_lists.h"

/* Each segment is kept this many times as large as all smaller ones together. */
enum { SIZE_RATIO = 3 };

bool inverted_text_is_same(const Schema *schema, const Record *old, const Record *next)
{
	if (!old || !next)
		return false;
	for (const char *const *field = schema->texts; *field; field++)
		if (!record_field_equal(old, next, *field))
			return false;
	for (const char *const *field = words_field_names; *field; field++)
		if (!record_field_equal(old, next, *field))
			return false;

	g_autofree char *old_media = article_media_text(old);
	g_autofree char *next_media = article_media_text(next);

	return g_strcmp0(old_media, next_media) == 0;
}

/* Takes rows out of the segments in which they are live, and erases segments that become empty. */
static void remove_rows(GArray *segments, const RowSet *rows)
{
	for (size_t i = segments->len; i-- > 0;) {
		Segment *segment = &g_array_index(segments, Segment, i);
		unsigned before = rows_count(&segment->live);

		rows_subtract(&segment->live, rows);

		unsigned after = rows_count(&segment->live);

		if (!after) {
			segment_erase(segment);
			g_array_remove_index(segments, i);
		} else if (after < before) {
			segment_save(segment);
		}
	}
}

/* Returns a bit for each segment that has fewer live rows than `limit`. */
static uint64_t smaller_than(const GArray *segments, unsigned limit)
{
	uint64_t chosen = 0;

	for (size_t i = 0; i < segments->len; i++)
		chosen |= (uint64_t)(rows_count(&g_array_index(segments, Segment, i).live) < limit)
			  << i;
	return chosen;
}

/* Returns a bit for each segment in which more than `percent` of the rows are no longer live. */
static uint64_t wasteful(const GArray *segments, unsigned percent)
{
	uint64_t chosen = 0;

	for (size_t i = 0; i < segments->len; i++) {
		const Segment *segment = &g_array_index(segments, Segment, i);
		unsigned dead = segment->written_rows - rows_count(&segment->live);

		chosen |= (uint64_t)(dead * 100 > segment->written_rows * percent) << i;
	}
	return chosen;
}

/* Returns a bit for each of the smallest segments that break SIZE_RATIO, or 0 if none does. */
static uint64_t too_alike(const GArray *segments)
{
	unsigned sizes[MAX_SEGMENTS], limit = 0;

	for (size_t i = 0; i < segments->len; i++)
		sizes[i] = rows_count(&g_array_index(segments, Segment, i).live);
	for (size_t i = 0; i < segments->len; i++) {
		unsigned others = 0;

		for (size_t other = 0; other < segments->len; other++)
			others += other != i && sizes[other] <= sizes[i] ? sizes[other] : 0;
		if (others * SIZE_RATIO > sizes[i])
			limit = MAX(limit, sizes[i] + 1);
	}
	return smaller_than(segments, limit);
}

/*
 * Returns a bit for each segment that should be merged after one has been added. Every query looks
 * into every segment, so few are kept. A load puts that off until the partition is full, when it is
 * merged whole, or until inverted_finish_load().
 */
static uint64_t choose_merge(const Partition *partition, const GArray *segments,
			     const Segment *added)
{
	bool was_full = rows_have(&partition->rows, PARTITION_ROWS - 1);
	bool is_load = !was_full && added->written_rows >= MIN_LOAD_ROWS &&
		       segments->len < MAX_SEGMENTS / 2;

	if (!was_full && rows_have(&added->live, PARTITION_ROWS - 1) && segments->len > 1)
		return UINT64_MAX;
	return (is_load ? 0 : too_alike(segments)) | wasteful(segments, 50);
}

static void update_segments(Partition *partition, SegmentKind kind, const RowSet *changed,
			    NewLists *lists)
{
	GArray *segments = partition->segments[kind];

	remove_rows(segments, changed);

	Segment added = segment_new(partition, kind);
	SegmentWriter writer = { .segment = &added };

	added.live = lists->rows[kind];
	if (kind == SEGMENT_VALUES) {
		added.earliest = lists->earliest;
		added.latest = lists->latest;
	}
	new_lists_emit(lists, kind, segment_write_list, &writer);
	segment_write_finish(&writer);
	if (added.written_rows)
		g_array_append_val(segments, added);

	uint64_t chosen = choose_merge(partition, segments, &added);

	if (chosen && !rows_are_empty(changed) && !partition->index->error)
		segments_merge(partition, kind, chosen);
}

void inverted_update(InvertedIndex *index, const IndexedRow *rows, size_t count)
{
	for (size_t first = 0, end = 0; first < count && !index->error; first = end) {
		g_auto(Partition) partition =
			partition_read(index, rows[first].row / PARTITION_ROWS);
		RowSet changed[SEGMENT_KINDS] = { 0 };

		for (; end < count && rows[end].row / PARTITION_ROWS == partition.number; end++) {
			rows_add(&changed[SEGMENT_VALUES], rows[end].row % PARTITION_ROWS);
			if (!rows[end].keeps_text)
				rows_add(&changed[SEGMENT_TEXT], rows[end].row % PARTITION_ROWS);
		}

		NewLists lists = new_lists(index->collection->schema, rows + first, end - first);

		for (SegmentKind kind = 0; kind < SEGMENT_KINDS; kind++)
			update_segments(&partition, kind, &changed[kind], &lists);
	}
}

static int by_row(const void *a, const void *b)
{
	return COMPARE(((const IndexedRow *)a)->row, ((const IndexedRow *)b)->row);
}

bool inverted_update_version(Sqlite *s, const Collection *c, int version, GArray *rows,
			     GError **error)
{
	InvertedIndex *index = inverted_open(s, c, version);

	g_array_sort(rows, by_row);
	inverted_update(index, (IndexedRow *)rows->data, rows->len);
	return inverted_close(index, error);
}

void inverted_finish_load(InvertedIndex *index)
{
	g_auto(Partition) last = partition_read(index, MAX(partition_count(index), 1) - 1);

	for (SegmentKind kind = 0; kind < SEGMENT_KINDS; kind++) {
		uint64_t chosen = too_alike(last.segments[kind]);

		if (chosen && !index->error)
			segments_merge(&last, kind, chosen);
	}
}

void inverted_compact(InvertedIndex *index)
{
	for (int64_t number = partition_count(index); number-- > 0 && !index->error;) {
		g_auto(Partition) partition = partition_read(index, number);

		for (SegmentKind kind = 0; kind < SEGMENT_KINDS; kind++) {
			uint64_t chosen = wasteful(partition.segments[kind], 0);

			if (chosen)
				segments_merge(&partition, kind, chosen);
		}
	}
}
