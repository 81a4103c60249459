/* This file writes a segment's terms and posting lists, and merges segments. */
#include "segments.h"

enum {
	/* A block of terms ends at this size, and so fits in a page of the table of terms. */
	TERM_BLOCK_BYTES = 600,
	/* A merge erases what it has read at this interval, so that it can reuse those pages. */
	ERASE_INTERVAL_BYTES = 512 << 10,
};

PostingList posting_list_new(void)
{
	return (PostingList){ g_string_new(NULL), g_string_new(NULL), .last_row = -1 };
}

void posting_list_empty(PostingList *list)
{
	list->entries->len = list->payloads->len = 0;
	*list = (PostingList){ list->entries, list->payloads, .last_row = -1 };
}

void posting_list_clear(PostingList *list)
{
	g_string_free(list->entries, true);
	g_string_free(list->payloads, true);
}

static void flush_chunk(SegmentWriter *writer)
{
	const Segment *segment = writer->segment;
	GString *chunk = writer->chunk;
	sqlite3_stmt *write = index_statement(segment->index, WRITE_CHUNK,
					      chunk_id(segment, segment->size - chunk->len), 0);

	if (write && chunk->len) {
		sqlite3_bind_blob(write, 2, chunk->str, chunk->len, SQLITE_STATIC);
		index_step(segment->index, write);
	}
	chunk->len = 0;
}

static void flush_block(SegmentWriter *writer)
{
	const Segment *segment = writer->segment;
	sqlite3_stmt *write = index_statement(segment->index, WRITE_TERMS, segment->id, 0);

	if (write && writer->block->len) {
		sqlite3_bind_blob(write, 2, writer->last_term->str, writer->last_term->len,
				  SQLITE_STATIC);
		sqlite3_bind_blob(write, 3, writer->block->str, writer->block->len, SQLITE_STATIC);
		index_step(segment->index, write);
	}
	writer->block->len = 0;
}

static void append_to_stream(SegmentWriter *writer, const GString *bytes)
{
	for (size_t done = 0, size; done < bytes->len; done += size) {
		size = MIN(bytes->len - done, CHUNK_BYTES - writer->chunk->len);
		bytes_append(writer->chunk, bytes->str + done, size);
		writer->segment->size += size;
		if (writer->chunk->len == CHUNK_BYTES)
			flush_chunk(writer);
	}
}

void segment_write_list(Term term, const PostingList *list, void *data)
{
	SegmentWriter *writer = data;

	if (!writer->block)
		*writer = (SegmentWriter){ writer->segment, g_string_new(NULL), g_string_new(NULL),
					   g_string_new(NULL) };

	GString *block = writer->block;
	size_t shared = 0, shareable = block->len ? MIN(term.size, writer->last_term->len) : 0;

	while (shared < shareable && term.bytes[shared] == (uint8_t)writer->last_term->str[shared])
		shared++;
	if (!block->len)
		varint_append(block, writer->segment->size);
	varint_append(block, shared);
	varint_append(block, term.size - shared);
	bytes_append(block, term.bytes + shared, term.size - shared);
	varint_append(block, list->rows);
	varint_append(block, list->entries->len);
	varint_append(block, list->payloads->len);
	writer->last_term->len = 0;
	bytes_append(writer->last_term, term.bytes, term.size);
	append_to_stream(writer, list->entries);
	append_to_stream(writer, list->payloads);
	if (block->len >= TERM_BLOCK_BYTES)
		flush_block(writer);
}

void segment_write_finish(SegmentWriter *writer)
{
	if (writer->block) {
		flush_chunk(writer);
		flush_block(writer);
		g_string_free(writer->chunk, true);
		g_string_free(writer->block, true);
		g_string_free(writer->last_term, true);
	}
	writer->segment->written_rows = rows_count(&writer->segment->live);
	if (writer->segment->written_rows)
		segment_save(writer->segment);
}

/* One of the segments that are being merged. */
typedef struct {
	TermReader terms;
	PostingReader postings;
	bool has_term;
} MergeSource;

/* Copies a list's live rows that come before `limit`. */
static void copy_rows(PostingReader *from, int limit, PostingList *to)
{
	for (; from->row < limit; postings_next(from)) {
		if (!rows_have(&from->segment->live, from->row))
			continue;

		const uint8_t *payload = from->payload_size ? postings_payload(from) : NULL;

		if (payload)
			bytes_append(to->payloads, payload, from->payload_size);
		posting_list_add(to, from->row);
	}
}

/* Merges the sources' current lists. They mostly cover separate ranges, so it copies runs of rows.
 */
static void merge_lists(MergeSource *const *sources, size_t count, PostingList *merged)
{
	posting_list_empty(merged);
	for (size_t i = 0; i < count; i++) {
		postings_open(&sources[i]->postings, sources[i]->terms.place);
		postings_next(&sources[i]->postings);
	}
	for (;;) {
		PostingReader *first = &sources[0]->postings;
		int limit = PARTITION_ROWS;

		for (size_t i = 1; i < count; i++) {
			PostingReader *other = &sources[i]->postings;

			limit = MIN(limit, MAX(first->row, other->row));
			if (other->row < first->row)
				first = other;
		}
		if (first->row == PARTITION_ROWS)
			return;
		copy_rows(first, MAX(limit, first->row + 1), merged);
	}
}

/* Finds the sources that are at the lowest term, and returns their number. */
static size_t find_lowest(MergeSource *sources, size_t count, MergeSource **lowest)
{
	size_t found = 0;

	for (MergeSource *source = sources; source < sources + count; source++) {
		if (!source->has_term)
			continue;

		int order = found ? term_compare(source->terms.term, lowest[0]->terms.term) : 0;

		if (order < 0)
			found = 0;
		if (order <= 0)
			lowest[found++] = source;
	}
	return found;
}

static void merge_terms(MergeSource *sources, size_t count, Segment *merged)
{
	g_auto(PostingList) list = posting_list_new();
	SegmentWriter writer = { .segment = merged };
	MergeSource *lowest[MAX_SEGMENTS];
	uint64_t erased_at = 0;

	for (size_t found; (found = find_lowest(sources, count, lowest));) {
		merge_lists(lowest, found, &list);
		if (list.rows)
			segment_write_list(lowest[0]->terms.term, &list, &writer);
		for (size_t i = 0; i < found; i++)
			lowest[i]->has_term = terms_next(&lowest[i]->terms);
		if (merged->size - erased_at < ERASE_INTERVAL_BYTES)
			continue;
		erased_at = merged->size;
		for (size_t i = 0; i < count; i++)
			segment_erase_before(sources[i].terms.segment,
					     sources[i].terms.place.offset);
	}
	segment_write_finish(&writer);
}

void segments_merge(Partition *partition, SegmentKind kind, uint64_t chosen)
{
	GArray *segments = partition->segments[kind];
	Segment merged = segment_new(partition, kind);
	MergeSource sources[MAX_SEGMENTS];
	size_t count = 0;

	for (size_t i = 0; i < segments->len; i++) {
		const Segment *segment = &g_array_index(segments, Segment, i);

		if (!(chosen >> i & 1))
			continue;
		sources[count] = (MergeSource){ { .segment = segment }, { .segment = segment }, 0 };
		sources[count].has_term = terms_seek(&sources[count].terms, BYTE_TERM(0));
		count++;
		rows_unite(&merged.live, &segment->live);
		merged.earliest = MIN(merged.earliest, segment->earliest);
		merged.latest = MAX(merged.latest, segment->latest);
	}
	merge_terms(sources, count, &merged);
	for (size_t i = 0; i < count; i++) {
		segment_erase(sources[i].terms.segment);
		terms_clear(&sources[i].terms);
		postings_clear(&sources[i].postings);
	}
	for (size_t i = segments->len; i-- > 0;)
		if (chosen >> i & 1)
			g_array_remove_index(segments, i);
	if (merged.written_rows)
		g_array_append_val(segments, merged);
}
