/*
 * This file sums hashes of postings. The sum does not depend on how the rows are divided into
 * segments, so an index can be compared with what its records would give. What a segment stores
 * about its postings, such as their numbers and bounds, is checked against them on the way.
 */
#include "gaoku/core/text.h"
#include "matching.h"
#include "new_lists.h"

typedef struct {
	int64_t partition;
	SegmentKind kind;
	uint64_t sum;
	RowSet seen; /* The rows that have a posting in the current segment, live or not. */
} Checksum;

/* Returns the number of rows in the list. */
static uint64_t add_postings(Checksum *checksum, Term term, PostingReader *postings)
{
	uint64_t seed = text_hash((const char *)term.bytes, term.size,
				  checksum->partition * SEGMENT_KINDS + checksum->kind);
	uint64_t count = 0;

	for (; postings_next(postings); count++) {
		const uint8_t *payload = postings_payload(postings);

		rows_add(&checksum->seen, postings->row);
		if (payload && rows_have(&postings->segment->live, postings->row))
			checksum->sum += text_hash((const char *)payload, postings->payload_size,
						   seed + postings->row);
	}
	return count;
}

static void add_segment(Checksum *checksum, const Segment *segment)
{
	g_auto(TermReader) terms = { .segment = segment };
	g_auto(TermReader) lookup = { .segment = segment };
	g_auto(PostingReader) postings = { .segment = segment };
	RowSet unseen = segment->live;
	uint64_t offset = 0;

	checksum->seen = (RowSet){ 0 };
	for (bool more = terms_seek(&terms, BYTE_TERM(0)); more; more = terms_next(&terms)) {
		postings_open(&postings, terms.place);
		if (add_postings(checksum, terms.term, &postings) != terms.place.rows ||
		    terms.place.offset != offset || !terms_find(&lookup, terms.term))
			index_damaged(segment->index);
		offset += terms.place.entries_size + terms.place.payloads_size;
	}
	rows_subtract(&unseen, &checksum->seen);
	if (offset != segment->size || !rows_are_empty(&unseen) ||
	    rows_count(&checksum->seen) != segment->written_rows)
		index_damaged(segment->index);
}

/* Reading the times compares each with the bounds of its segment. */
static void check_time_bounds(const Partition *partition)
{
	g_autofree Time *times = g_new(Time, PARTITION_ROWS);

	partition_times(partition, &partition->rows, times);
}

uint64_t inverted_checksum(InvertedIndex *index)
{
	Checksum checksum = { partition_count(index), .sum = 0 };

	while (checksum.partition-- > 0 && !index->error) {
		g_auto(Partition) partition = partition_read(index, checksum.partition);

		for (checksum.kind = 0; checksum.kind < SEGMENT_KINDS; checksum.kind++)
			EACH(Segment, segment, partition.segments[checksum.kind])
				add_segment(&checksum, segment);
		check_time_bounds(&partition);
	}
	return checksum.sum;
}

/* This ListFn reads a list that is in memory, as if it were the whole stream of a segment. */
static void add_list(Term term, const PostingList *list, void *checksum)
{
	static Segment all;
	const uint8_t *entries = bytes_pad(list->entries);
	PostingReader postings = { &all, -1, .next = entries, .end = entries + list->entries->len,
				   .payloads = { list->payloads, 0, list->payloads->len } };

	if (!rows_have(&all.live, 0))
		memset(&all.live, 0xff, sizeof(all.live));
	add_postings(checksum, term, &postings);
}

uint64_t inverted_checksum_rows(const Schema *schema, const IndexedRow *rows, size_t count)
{
	Checksum checksum = { 0 };

	for (size_t first = 0, end = 0; first < count; first = end) {
		checksum.partition = rows[first].row / PARTITION_ROWS;
		while (end < count && rows[end].row / PARTITION_ROWS == checksum.partition)
			end++;

		NewLists lists = new_lists(schema, rows + first, end - first);

		for (checksum.kind = 0; checksum.kind < SEGMENT_KINDS; checksum.kind++)
			new_lists_emit(&lists, checksum.kind, add_list, &checksum);
	}
	return checksum.sum;
}
