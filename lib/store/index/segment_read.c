/*
 * This file reads a segment's terms and posting lists. Damaged bytes may give wrong rows, which
 * `store check` notices, but never make a reader leave its buffer.
 */
#include "segments.h"

/* Moves to the next term of the block that is in memory. */
static bool next_in_block(TermReader *reader)
{
	const uint8_t *p = reader->next;
	const uint8_t *end = (const uint8_t *)reader->block->str + reader->block->len;
	ListPlace *place = &reader->place;
	uint64_t shared = varint_read(&p), size = varint_read(&p);
	bool fits = p < end && size && size <= (uint64_t)(end - p) && shared <= reader->term.size &&
		    shared + size < sizeof(reader->bytes);

	/* A term that is out of order would lead back to an earlier block, without end. */
	if (!fits || (shared < reader->term.size && *p <= reader->bytes[shared]))
		return index_damaged(reader->segment->index);
	memcpy(reader->bytes + shared, p, size);
	reader->term = (Term){ reader->bytes, shared + size };
	p += size;
	place->offset += place->entries_size + place->payloads_size;
	place->rows = varint_read(&p);
	place->entries_size = (uint32_t)varint_read(&p);
	place->payloads_size = varint_read(&p);
	reader->next = p;
	return p <= end || index_damaged(reader->segment->index);
}

bool terms_seek(TermReader *reader, Term term)
{
	InvertedIndex *index = reader->segment->index;
	sqlite3_stmt *find = index_statement(index, READ_TERMS, reader->segment->id, 0);

	if (!find)
		return false;
	sqlite3_bind_blob(find, 2, term.bytes, term.size, SQLITE_TRANSIENT);
	if (!index_step(index, find))
		return false;

	const char *block = sqlite3_column_blob(find, 0);

	reader->block = reader->block ? g_string_truncate(reader->block, 0) : g_string_new(NULL);
	g_string_append_len(reader->block, block, sqlite3_column_bytes(find, 0));
	sqlite3_reset(find);
	reader->term = (Term){ reader->bytes, 0 };
	reader->next = bytes_pad(reader->block);
	reader->place = (ListPlace){ .offset = varint_read(&reader->next) };
	while (next_in_block(reader))
		if (term_compare(reader->term, term) >= 0)
			return true;
	return false;
}

static bool block_has_more(const TermReader *reader)
{
	return (const char *)reader->next < reader->block->str + reader->block->len;
}

bool terms_next(TermReader *reader)
{
	uint8_t successor[sizeof(reader->bytes)];
	size_t size = reader->term.size;

	if (block_has_more(reader))
		return next_in_block(reader);
	successor[size] = 0;
	return terms_seek(reader, (Term){ memcpy(successor, reader->term.bytes, size), size + 1 });
}

bool terms_skip_to(TermReader *reader, Term term)
{
	for (bool more = reader->block; more;
	     more = block_has_more(reader) && next_in_block(reader))
		if (term_compare(reader->term, term) >= 0)
			return true;
	return terms_seek(reader, term);
}

bool terms_find(TermReader *reader, Term term)
{
	return terms_seek(reader, term) && term_compare(reader->term, term) == 0;
}

void terms_clear(TermReader *reader)
{
	if (reader->block)
		g_string_free(g_steal_pointer(&reader->block), true);
}

const uint8_t *stream_load(const Segment *segment, StreamBuffer *buffer, uint64_t offset,
			   uint64_t size)
{
	InvertedIndex *index = segment->index;

	if (offset > segment->size || size > segment->size - offset) {
		index_damaged(index);
		return NULL;
	}

	sqlite3_stmt *chunks = index_statement(index, READ_CHUNKS, chunk_id(segment, offset),
					       chunk_id(segment, offset + size - !!size));

	buffer->bytes = buffer->bytes ? g_string_truncate(buffer->bytes, 0) : g_string_new(NULL);
	while (index_step(index, chunks)) {
		const char *chunk = sqlite3_column_blob(chunks, 0);

		g_string_append_len(buffer->bytes, chunk, sqlite3_column_bytes(chunks, 0));
	}
	buffer->start = offset - offset % CHUNK_BYTES;
	buffer->end = buffer->start + buffer->bytes->len;
	if (offset + size > buffer->end) {
		index_damaged(index);
		return NULL;
	}
	return bytes_pad(buffer->bytes) + (offset - buffer->start);
}

void postings_open(PostingReader *reader, ListPlace place)
{
	reader->row = -1;
	reader->payload_offset = place.offset + place.entries_size;
	reader->payload_size = 0;
	reader->next = place.entries_size ? stream_read(reader->segment, &reader->entries,
							place.offset, place.entries_size)
					  : NULL;
	reader->end = reader->next ? reader->next + place.entries_size : NULL;
}

void postings_find(PostingReader *reader, Term term)
{
	g_auto(TermReader) terms = { .segment = reader->segment };

	postings_open(reader, terms_find(&terms, term) ? terms.place : (ListPlace){ 0 });
}

void postings_clear(PostingReader *reader)
{
	if (reader->entries.bytes)
		g_string_free(g_steal_pointer(&reader->entries.bytes), true);
	if (reader->payloads.bytes)
		g_string_free(g_steal_pointer(&reader->payloads.bytes), true);
}
