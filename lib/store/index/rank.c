/*
 * This file scores a query's matches by BM25, with each text of the query as one term. A text's
 * weight depends on how many rows have it, which is known only after the last partition. The first
 * pass therefore writes each partition's frequencies to a temporary file, and the second scores
 * them. Rows are counted among those that the query's filters select.
 */
#include "gaoku/core/files.h"
#include "gaoku/store/ranking.h"
#include "matching.h"

typedef struct {
	uint16_t row, frequency;
} Occurrence;

/* What the temporary file has for a partition, after its lengths and its occurrences. */
typedef struct {
	int64_t number;
	Matches matches;
} SpooledPartition;

typedef struct {
	InvertedIndex *index;
	const Query *query;
	Query *filters;
	GPtrArray *texts;
	FILE *spool;
	uint64_t *rows_with_text;
	uint64_t *parts; /* Bit n is set if a text contains the one n + 1 places before it. */
	uint64_t rows, characters, partitions;
	uint32_t frequencies[PARTITION_ROWS], lengths[PARTITION_ROWS];
	Occurrence occurrences[PARTITION_ROWS];
	float scores[PARTITION_ROWS], norms[PARTITION_ROWS];
} Ranking;

static void put(Ranking *ranking, const void *bytes, size_t size)
{
	if (!ranking->index->error)
		spool_write(ranking->spool, bytes, size, &ranking->index->error);
}

static bool get(Ranking *ranking, void *bytes, size_t size)
{
	if (ranking->index->error)
		return false;
	return fread(bytes, 1, size, ranking->spool) == size ||
	       fail_errno(&ranking->index->error, EX_IOERR, "could not read a temporary file");
}

static void read_lengths(Ranking *ranking, const Partition *partition, const RowSet *rows)
{
	EACH(Segment, segment, partition->segments[SEGMENT_TEXT]) {
		g_auto(PostingReader) postings = { .segment = segment };

		for (postings_find(&postings, BYTE_TERM(LENGTH_TERM)); postings_next(&postings);) {
			bool is_wanted = rows_have(rows, postings.row) &&
					 rows_have(&segment->live, postings.row);
			const uint8_t *payload = is_wanted ? postings_payload(&postings) : NULL;

			if (!payload)
				continue;
			ranking->lengths[postings.row] = varint_read(&payload);
			ranking->characters += ranking->lengths[postings.row];
			ranking->rows++;
		}
	}
}

static void spool_occurrences(Ranking *ranking, size_t text, const RowSet *rows)
{
	uint32_t count = 0;

	EACH_ROW(row, rows) {
		ranking->occurrences[count++] =
			(Occurrence){ row, MIN(ranking->frequencies[row], UINT16_MAX) };
		ranking->frequencies[row] = 0;
	}
	ranking->rows_with_text[text] += count;
	put(ranking, &count, sizeof(count));
	put(ranking, ranking->occurrences, count * sizeof(Occurrence));
}

/* Returns a new array for Ranking.parts. */
static uint64_t *find_parts(const GPtrArray *texts)
{
	uint64_t *parts = g_new0(uint64_t, texts->len);

	for (size_t i = 0; i < texts->len; i++) {
		for (size_t n = 0; n < MIN(i, 64); n++) {
			const Query *whole = texts->pdata[i], *part = texts->pdata[i - n - 1];

			if (!part->analyzer && g_strcmp0(whole->field, part->field) == 0 &&
			    strstr(whole->value, part->value))
				parts[i] |= UINT64_C(1) << n;
		}
	}
	return parts;
}

/* Narrows some rows to those that have a text's parts, such as the words of a pair. */
static RowSet rows_with_parts(const Ranking *ranking, size_t text, GHashTable *known, RowSet rows)
{
	for (uint64_t parts = ranking->parts[text]; parts; parts &= parts - 1) {
		const Query *part = ranking->texts->pdata[text - __builtin_ctzll(parts) - 1];
		const Matches *found = g_hash_table_lookup(known, part);

		rows_intersect(&rows, &found->possible);
	}
	return rows;
}

/* Writes a partition's lengths, each text's count and occurrences, and then its matches. */
static void spool_partition(Ranking *ranking, int64_t number)
{
	g_auto(Partition) partition = partition_read(ranking->index, number);
	g_autoptr(GHashTable) known = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	SpooledPartition spooled = { .number = number };
	Matches filtered;

	match_query(&partition, ranking->filters, &partition.rows, NULL, &filtered);
	if (rows_are_empty(&filtered.possible))
		return;
	read_lengths(ranking, &partition, &filtered.possible);
	put(ranking, ranking->lengths, sizeof(ranking->lengths));
	for (size_t i = 0; i < ranking->texts->len; i++) {
		Matches *found = g_new(Matches, 1);
		RowSet within = rows_with_parts(ranking, i, known, filtered.possible);

		match_phrase(&partition, ranking->texts->pdata[i], &within, found,
			     ranking->frequencies);
		spool_occurrences(ranking, i, &found->possible);
		g_hash_table_insert(known, ranking->texts->pdata[i], found);
	}
	match_query(&partition, ranking->query, &filtered.possible, known, &spooled.matches);
	put(ranking, &spooled, sizeof(spooled));
	ranking->partitions++;
}

static void add_scores(Ranking *ranking, size_t text)
{
	float weight = bm25_weight(ranking->texts->pdata[text], ranking->rows,
				   ranking->rows_with_text[text]);
	uint32_t count;

	if (!get(ranking, &count, sizeof(count)) ||
	    !get(ranking, ranking->occurrences, count * sizeof(Occurrence)))
		return;
	for (const Occurrence *at = ranking->occurrences; at < ranking->occurrences + count; at++)
		ranking->scores[at->row] +=
			weight * at->frequency / (at->frequency + ranking->norms[at->row]);
}

static void score_partition(Ranking *ranking, RankedFn callback, void *data)
{
	float per_character = (float)ranking->rows / MAX(ranking->characters, 1);
	SpooledPartition spooled;

	if (!get(ranking, ranking->lengths, sizeof(ranking->lengths)))
		return;
	for (int row = 0; row < PARTITION_ROWS; row++) {
		ranking->norms[row] = bm25_norm(ranking->lengths[row], per_character);
		ranking->scores[row] = 0;
	}
	for (size_t i = 0; i < ranking->texts->len; i++)
		add_scores(ranking, i);
	if (get(ranking, &spooled, sizeof(spooled)))
		callback(spooled.number, &spooled.matches, ranking->scores, data);
}

bool rank_partitions(InvertedIndex *index, const Query *query, RankedFn callback, void *data)
{
	g_autoptr(GPtrArray) texts = ranking_texts(query);

	if (!texts->len)
		return false;

	g_autoptr(FILE) spool = spool_new(&index->error);
	g_autoptr(Query) filters = ranking_filters(query);
	g_autofree uint64_t *rows_with_text = g_new0(uint64_t, texts->len);
	g_autofree uint64_t *parts = find_parts(texts);
	g_autofree Ranking *ranking = g_new0(Ranking, 1);

	ranking->index = index;
	ranking->query = query;
	ranking->filters = filters;
	ranking->texts = texts;
	ranking->spool = spool;
	ranking->parts = parts;
	ranking->rows_with_text = rows_with_text;
	for (int64_t number = partition_count(index); number-- > 0 && !index->error;)
		spool_partition(ranking, number);
	if (index->error || !spool_rewind(spool, &index->error))
		return true;
	for (uint64_t i = 0; i < ranking->partitions; i++)
		score_partition(ranking, callback, data);
	return true;
}
