/* This file opens the tables of the inverted index, and lists, saves and erases its segments. */
#include "segments.h"

bool inverted_create(Sqlite *s, const Collection *c, int version, GError **error)
{
	return sql_execute(
		s, error,
		"CREATE TABLE \"%w.text.%d_segments\" (id INTEGER PRIMARY KEY,"
		" written_rows INTEGER, size INTEGER, earliest INTEGER, latest INTEGER,"
		" live BLOB);"
		"CREATE TABLE \"%w.text.%d_terms\" (segment INTEGER, last BLOB, block BLOB,"
		" PRIMARY KEY (segment, last)) WITHOUT ROWID;"
		"CREATE TABLE \"%w.text.%d_data\" (id INTEGER PRIMARY KEY, chunk BLOB)",
		c->name, version, c->name, version, c->name, version);
}

InvertedIndex *inverted_open(Sqlite *s, const Collection *collection, int version)
{
	return g_memdup2(&(InvertedIndex){ s, collection, .version = version },
			 sizeof(InvertedIndex));
}

bool inverted_close(InvertedIndex *index, GError **error)
{
	bool ok = !index->error || fail_with(error, &index->error);

	for (size_t i = 0; i < INDEX_STATEMENTS; i++)
		sqlite3_finalize(index->statements[i]);
	g_free(index);
	return ok;
}

sqlite3_stmt *index_statement(InvertedIndex *index, IndexStatement which, int64_t first,
			      int64_t second)
{
	static const char *const formats[] = {
		[READ_SEGMENTS] = "SELECT * FROM \"%w.text.%d_segments\" WHERE id >= ? AND id < ?",
		[WRITE_SEGMENT] = "REPLACE INTO \"%w.text.%d_segments\" VALUES (?, ?, ?, ?, ?, ?)",
		[ERASE_SEGMENT] = "DELETE FROM \"%w.text.%d_segments\" WHERE id = ?",
		[READ_LAST_SEGMENT] = "SELECT max(id) FROM \"%w.text.%d_segments\"",
		[READ_TERMS] = ("SELECT block FROM \"%w.text.%d_terms\""
				" WHERE segment = ? AND last >= ? ORDER BY last LIMIT 1"),
		[WRITE_TERMS] = "INSERT INTO \"%w.text.%d_terms\" VALUES (?, ?, ?)",
		[ERASE_TERMS] = "DELETE FROM \"%w.text.%d_terms\" WHERE segment = ?",
		[READ_CHUNKS] = "SELECT chunk FROM \"%w.text.%d_data\" WHERE id BETWEEN ? AND ?",
		[WRITE_CHUNK] = "INSERT INTO \"%w.text.%d_data\" VALUES (?, ?)",
		[ERASE_CHUNKS] = "DELETE FROM \"%w.text.%d_data\" WHERE id >= ? AND id < ?",
	};
	sqlite3_stmt **statement = &index->statements[which];

	if (!*statement && !index->error)
		*statement = sql_prepare(index->s, &index->error, formats[which],
					 index->collection->name, index->version);
	if (index->error)
		return NULL;
	sqlite3_reset(*statement);
	for (int i = 1; i <= MIN(sqlite3_bind_parameter_count(*statement), 2); i++)
		sqlite3_bind_int64(*statement, i, i == 1 ? first : second);
	return *statement;
}

bool index_step(InvertedIndex *index, sqlite3_stmt *statement)
{
	bool ok;

	return !index->error && sql_next(index->s, statement, &ok, &index->error);
}

bool index_damaged(InvertedIndex *index)
{
	if (index->error)
		return false;
	error_set(&index->error, EX_IOERR,
		  "could not use the store \"%s\": the index of \"%s\" is damaged", index->s->path,
		  index->collection->name);
	return sqlite_note_damage(index->s, &index->error);
}

static int64_t first_id(int64_t partition, SegmentKind kind)
{
	return (partition * SEGMENT_KINDS + kind) * MAX_SEGMENTS;
}

static int64_t last_row(InvertedIndex *index)
{
	return sql_number(index->s, &index->error, "SELECT max(row) FROM \"%w.body\"",
			  index->collection->name);
}

int64_t partition_count(InvertedIndex *index)
{
	sqlite3_stmt *last = index_statement(index, READ_LAST_SEGMENT, 0, 0);
	int64_t id = index_step(index, last) ? sqlite3_column_int64(last, 0) : 0;

	sqlite3_reset(last);

	int64_t number = id / first_id(1, 0);

	/* A damaged id could otherwise send a query through millions of empty partitions. */
	if (id < 0 || (number && number > last_row(index) / PARTITION_ROWS))
		return index_damaged(index);
	return number + 1;
}

Partition partition_read(InvertedIndex *index, int64_t number)
{
	Partition partition = { index, number, .earliest = TIME_END, .latest = TIME_NONE };
	sqlite3_stmt *rows =
		index_statement(index, READ_SEGMENTS, first_id(number, 0), first_id(number + 1, 0));

	for (SegmentKind kind = 0; kind < SEGMENT_KINDS; kind++)
		partition.segments[kind] = g_array_new(false, false, sizeof(Segment));
	while (index_step(index, rows)) {
		Segment segment = { index,
				    sqlite3_column_int64(rows, 0),
				    sqlite3_column_int(rows, 1),
				    sqlite3_column_int64(rows, 2),
				    sqlite3_column_int64(rows, 3),
				    .latest = sqlite3_column_int64(rows, 4) };
		SegmentKind kind = (uint64_t)segment.id / MAX_SEGMENTS % SEGMENT_KINDS;
		const uint64_t *live = sqlite3_column_blob(rows, 5);

		if (sqlite3_column_bytes(rows, 5) != sizeof(RowSet)) {
			index_damaged(index);
			break;
		}
		memcpy(&segment.live, live, sizeof(RowSet));
		for (int i = 0; i < ROW_SET_WORDS; i++)
			segment.live.words[i] = GUINT64_FROM_LE(segment.live.words[i]);
		g_array_append_val(partition.segments[kind], segment);
		rows_unite(&partition.rows, &segment.live);
		partition.earliest = MIN(partition.earliest, segment.earliest);
		partition.latest = MAX(partition.latest, segment.latest);
	}
	return partition;
}

void partition_clear(Partition *partition)
{
	for (SegmentKind kind = 0; kind < SEGMENT_KINDS; kind++)
		g_clear_pointer(&partition->segments[kind], g_array_unref);
}

Segment segment_new(const Partition *partition, SegmentKind kind)
{
	uint64_t unused = UINT64_MAX;

	EACH(Segment, segment, partition->segments[kind])
		unused &= ~((uint64_t)1 << segment->id % MAX_SEGMENTS);
	if (!unused)
		index_damaged(partition->index);
	return (Segment){ partition->index,
			  first_id(partition->number, kind) + __builtin_ctzll(unused ?: 1),
			  .earliest = TIME_END, .latest = TIME_NONE };
}

void segment_save(const Segment *segment)
{
	sqlite3_stmt *write =
		index_statement(segment->index, WRITE_SEGMENT, segment->id, segment->written_rows);
	RowSet live;

	if (!write)
		return;
	for (int i = 0; i < ROW_SET_WORDS; i++)
		live.words[i] = GUINT64_TO_LE(segment->live.words[i]);
	sqlite3_bind_int64(write, 3, segment->size);
	sqlite3_bind_int64(write, 4, segment->earliest);
	sqlite3_bind_int64(write, 5, segment->latest);
	sqlite3_bind_blob(write, 6, &live, sizeof(live), SQLITE_TRANSIENT);
	index_step(segment->index, write);
}

void segment_erase_before(const Segment *segment, uint64_t offset)
{
	index_step(segment->index,
		   index_statement(segment->index, ERASE_CHUNKS, chunk_id(segment, 0),
				   chunk_id(segment, offset)));
}

void segment_erase(const Segment *segment)
{
	InvertedIndex *index = segment->index;

	segment_erase_before(segment, segment->size + CHUNK_BYTES);
	index_step(index, index_statement(index, ERASE_TERMS, segment->id, 0));
	index_step(index, index_statement(index, ERASE_SEGMENT, segment->id, 0));
}
