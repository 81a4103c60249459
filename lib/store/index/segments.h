/*
 * This file describes how the inverted index is stored, and declares its readers and writers.
 *
 * A collection's rows are divided into partitions of PARTITION_ROWS. A query handles one partition
 * at a time, so its memory does not grow with the collection.
 *
 * A partition is indexed in segments of two kinds, one for texts and one for the values of fields,
 * so filing an article does not index its text again. A segment is never changed, except for its
 * set of live rows. A write takes a row out of that set and puts it into a new segment, so each row
 * is live in one segment of each kind. Small segments are merged as they accumulate.
 *
 * A segment maps each term to a posting list. That is an entry for each row that has the term, and
 * then the rows' payloads. An entry is a byte whose high half is the distance from the previous
 * row, and whose low half is the payload's size. A half of 0 and of 15, respectively, means that
 *the number follows as a varint.
 *
 *	Kind	Term				Payload
 *	text	field, character (3 bytes)	the gaps between its positions, as varints
 *	text	field, BOUNDARIES_CHARACTER	MatchText.boundaries, if the field has stored words
 *	text	LENGTH_TERM			the number of characters in all fields, as a varint
 *	values	field, value			none
 *	values	field + IRREGULAR_FIELD		none; see TermFn
 *	values	TIME_TERM			the time as 8 little-endian bytes, unless undated
 *
 * The posting lists of a segment form one stream of bytes, in the order of their terms, which the
 * table _data holds in chunks of a page each. The table _terms holds blocks of terms, under their
 * last term. A block begins with the stream offset of its first list. Each term then has the size
 * of the prefix that it shares with the term before, the size and the bytes of its rest, its number
 * of rows, and the sizes of its entries and its payloads. All those numbers are varints.
 */
#pragma once

#include "../sqlite/varint.h"
#include "inverted_index.h"
#include "row_set.h"

typedef enum { SEGMENT_TEXT, SEGMENT_VALUES, SEGMENT_KINDS } SegmentKind;

enum {
	CHUNK_BYTES = 8100,
	/* A segment's id is its partition, its kind, and a number below this one. */
	MAX_SEGMENTS = 64,
	MEDIA_FIELD = MAX_TEXT_FIELDS, /* The number of MEDIA_TEXT among the text fields. */
	BOUNDARIES_CHARACTER = 0x110000,
	IRREGULAR_FIELD = 0x80,
	LENGTH_TERM = 0xff,
	TIME_TERM = 0xff,
};

typedef enum {
	READ_SEGMENTS,
	WRITE_SEGMENT,
	ERASE_SEGMENT,
	READ_LAST_SEGMENT,
	READ_TERMS,
	WRITE_TERMS,
	ERASE_TERMS,
	READ_CHUNKS,
	WRITE_CHUNK,
	ERASE_CHUNKS,
	INDEX_STATEMENTS,
} IndexStatement;

struct InvertedIndex {
	Sqlite *s;
	const Collection *collection;
	int version;
	sqlite3_stmt *statements[INDEX_STATEMENTS];
	GError *error;
};

/* Returns a statement, reset and with two integers bound, or NULL if the index has failed. */
sqlite3_stmt *index_statement(InvertedIndex *index, IndexStatement which, int64_t first,
			      int64_t second);
/* Steps a statement, which may be NULL, and returns whether it gave a row. */
bool index_step(InvertedIndex *index, sqlite3_stmt *statement);
/* Records that the index holds bytes that cannot be right, and returns false. */
bool index_damaged(InvertedIndex *index);

typedef struct {
	InvertedIndex *index;
	int64_t id;
	unsigned written_rows; /* The number of rows that were live when it was written. */
	uint64_t size;	       /* The size of its stream in bytes. */
	Time earliest, latest; /* In a segment of values, the bounds of its rows' times. */
	RowSet live;
} Segment;

typedef struct {
	InvertedIndex *index;
	int64_t number;
	GArray *segments[SEGMENT_KINDS];
	RowSet rows;
	Time earliest, latest;
} Partition;

/* Returns the number of partitions, some of which may be empty. */
int64_t partition_count(InvertedIndex *index);
Partition partition_read(InvertedIndex *index, int64_t number);
void partition_clear(Partition *partition);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Partition, partition_clear)

/* Returns an empty segment with an id that the partition does not use. */
Segment segment_new(const Partition *partition, SegmentKind kind);
void segment_save(const Segment *segment);
void segment_erase(const Segment *segment);
/* Erases the whole chunks of a segment's stream that lie before an offset. */
void segment_erase_before(const Segment *segment, uint64_t offset);

static inline int64_t chunk_id(const Segment *segment, uint64_t offset)
{
	return segment->id << 32 | offset / CHUNK_BYTES;
}

typedef struct {
	const uint8_t *bytes;
	size_t size;
} Term;

/* Returns the term of a character in a text field. It is valid in the enclosing block. */
#define CHARACTER_TERM(field, c) \
	((Term){ (const uint8_t[]){ field, (c) >> 16, (c) >> 8 & 0xff, (c)&0xff }, 4 })
#define BYTE_TERM(byte) ((Term){ (const uint8_t[]){ byte }, 1 })

static inline int term_compare(Term a, Term b)
{
	return memcmp(a.bytes, b.bytes, MIN(a.size, b.size))
		       ?: (a.size > b.size) - (a.size < b.size);
}

/* Where a posting list lies in its segment's stream. */
typedef struct {
	uint64_t offset, rows, entries_size, payloads_size;
} ListPlace;

/* Reads a segment's terms in order. Initialise it with { segment }. */
typedef struct {
	const Segment *segment;
	Term term;
	ListPlace place;
	GString *block;
	const uint8_t *next;
	uint8_t bytes[MAX_TERM_BYTES + 2]; /* The current term, which has a field and a value. */
} TermReader;

/* Moves to the first term that is not before `term`, and returns false if there is none. */
bool terms_seek(TermReader *reader, Term term);
/* Is like terms_seek(), but faster for a series of terms in rising order. */
bool terms_skip_to(TermReader *reader, Term term);
bool terms_next(TermReader *reader);
void terms_clear(TermReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TermReader, terms_clear)
/* Finds a term's posting list, and returns false if the segment does not have the term. */
bool terms_find(TermReader *reader, Term term);

/* A range of a segment's stream that has been read into memory. */
typedef struct {
	GString *bytes;
	uint64_t start, end;
} StreamBuffer;

/* Reads a posting list. Initialise it with { segment }; it can be reused within that segment. */
typedef struct {
	const Segment *segment;
	int row; /* The current row: -1 before the first, and PARTITION_ROWS after the last. */
	size_t payload_size;
	uint64_t payload_offset;
	const uint8_t *next, *end;
	StreamBuffer entries, payloads;
} PostingReader;

void postings_open(PostingReader *reader, ListPlace place);
/* Opens the posting list of a term, which is empty if the segment does not have the term. */
void postings_find(PostingReader *reader, Term term);
void postings_clear(PostingReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PostingReader, postings_clear)

/* Moves forward to the first row that is not before `target`. Returns false after the last row. */
static inline bool postings_seek(PostingReader *reader, int target)
{
	const uint8_t *p = reader->next;
	int64_t row = reader->row;
	uint64_t offset = reader->payload_offset, size = reader->payload_size;

	while (row < target) {
		if (p >= reader->end) {
			row = PARTITION_ROWS;
			break;
		}

		unsigned entry = *p++;

		row += entry >> 4 ?: (uint16_t)varint_read(&p);
		offset += size;
		size = (entry & 15) == 15 ? (uint32_t)varint_read(&p) : entry & 15;
	}
	reader->next = p;
	reader->row = MIN(row, PARTITION_ROWS);
	reader->payload_offset = offset;
	reader->payload_size = size;
	return row < PARTITION_ROWS;
}

static inline bool postings_next(PostingReader *reader)
{
	return postings_seek(reader, reader->row + 1);
}

/* Reads a range of a stream into a buffer. Returns NULL if the index fails. */
const uint8_t *stream_load(const Segment *segment, StreamBuffer *buffer, uint64_t offset,
			   uint64_t size);

static inline const uint8_t *stream_read(const Segment *segment, StreamBuffer *buffer,
					 uint64_t offset, uint64_t size)
{
	if (G_LIKELY(offset >= buffer->start && offset + size <= buffer->end && buffer->bytes))
		return (const uint8_t *)buffer->bytes->str + (offset - buffer->start);
	return stream_load(segment, buffer, offset, size);
}

/* Returns the current row's payload, or NULL if the index fails. Only this call reads payloads. */
static inline const uint8_t *postings_payload(PostingReader *reader)
{
	return stream_read(reader->segment, &reader->payloads, reader->payload_offset,
			   reader->payload_size);
}

/* A posting list that is being made. Append a row's payload, and then call posting_list_add(). */
typedef struct {
	GString *entries, *payloads;
	int last_row;
	uint32_t rows;
	size_t payload_start;
} PostingList;

PostingList posting_list_new(void);
void posting_list_empty(PostingList *list);
void posting_list_clear(PostingList *list);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PostingList, posting_list_clear)

G_ALWAYS_INLINE static inline void posting_list_add(PostingList *list, int row)
{
	size_t size = list->payloads->len - list->payload_start;
	unsigned distance = row - list->last_row;
	uint8_t *p = bytes_reserve(list->entries, 1 + 2 * MAX_VARINT_BYTES);

	*p++ = (distance < 16 ? distance << 4 : 0) | MIN(size, 15);
	if (distance >= 16)
		p = varint_write(p, distance);
	if (size >= 15)
		p = varint_write(p, size);
	list->entries->len = (char *)p - list->entries->str;
	list->last_row = row;
	list->rows++;
	list->payload_start = list->payloads->len;
}

/* Receives the posting lists of a segment, in the order of their terms. */
typedef void (*ListFn)(Term term, const PostingList *list, void *data);

/* Writes the terms and the stream of a segment. Initialise it with { segment }. */
typedef struct {
	Segment *segment;
	GString *chunk, *block, *last_term;
} SegmentWriter;

/* This ListFn writes a posting list with the SegmentWriter in `data`. */
void segment_write_list(Term term, const PostingList *list, void *data);
/* Writes what is left, frees the writer's buffers, and saves the segment unless it has no rows. */
void segment_write_finish(SegmentWriter *writer);

/* Replaces the segments at the positions that `chosen` has a bit for with a single segment. */
void segments_merge(Partition *partition, SegmentKind kind, uint64_t chosen);
