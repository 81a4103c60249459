/* This file evaluates a query tree on one partition. Each condition narrows the rows for the next.
 */
#include "matching.h"

void rows_add_term(RowSet *rows, const Partition *partition, Term term)
{
	EACH(Segment, segment, partition->segments[SEGMENT_VALUES]) {
		g_auto(TermReader) terms = { .segment = segment };
		g_auto(PostingReader) postings = { .segment = segment };

		if (!terms_find(&terms, term))
			continue;
		if (terms.place.rows == segment->written_rows) {
			rows_unite(rows, &segment->live);
			continue;
		}
		for (postings_open(&postings, terms.place); postings_next(&postings);)
			if (rows_have(&segment->live, postings.row))
				rows_add(rows, postings.row);
	}
}

/* Returns a time that was read from a segment, or notes damage if the segment cannot have it. */
static Time checked_time(const Segment *segment, Time time)
{
	if (time >= segment->earliest && time <= segment->latest)
		return time;
	index_damaged(segment->index);
	return TIME_NONE;
}

/*
 * Copies all of a segment's times at once, and returns true, if its rows are consecutive, live and
 * dated. The segments that a load leaves are like that.
 */
static bool copy_all_times(PostingReader *postings, ListPlace place, Time *times)
{
	const Segment *segment = postings->segment;
	int first = rows_next(&segment->live, 0);
	bool is_dense = place.rows == segment->written_rows &&
			place.rows == rows_count(&segment->live) &&
			place.payloads_size == place.rows * sizeof(Time) &&
			rows_next(&segment->live, first + place.rows) == PARTITION_ROWS;

	if (!is_dense || G_BYTE_ORDER != G_LITTLE_ENDIAN)
		return false;
	for (uint64_t done = 0, size; done < place.payloads_size; done += size) {
		uint64_t offset = place.offset + place.entries_size + done;

		size = MIN(place.payloads_size - done, CHUNK_BYTES - offset % CHUNK_BYTES);

		const uint8_t *bytes = stream_read(segment, &postings->payloads, offset, size);

		if (bytes)
			memcpy((char *)(times + first) + done, bytes, size);
		else
			memset((char *)(times + first) + done, 0, size);
	}
	for (Time *time = times + first; time < times + first + place.rows; time++)
		*time = checked_time(segment, *time);
	return true;
}

void partition_times(const Partition *partition, const RowSet *rows, Time *times)
{
	for (int word = 0; word < ROW_SET_WORDS; word++)
		for (int bit = 0; rows->words[word] && bit < 64; bit++)
			times[word * 64 + bit] = TIME_NONE;
	EACH(Segment, segment, partition->segments[SEGMENT_VALUES]) {
		g_auto(PostingReader) postings = { .segment = segment };
		g_auto(TermReader) terms = { .segment = segment };
		RowSet wanted = segment->live;

		rows_intersect(&wanted, rows);
		if (rows_are_empty(&wanted) || !terms_find(&terms, BYTE_TERM(TIME_TERM)))
			continue;

		bool needs_most_chunks =
			rows_count(&wanted) > terms.place.payloads_size / CHUNK_BYTES;

		if (needs_most_chunks && copy_all_times(&postings, terms.place, times))
			continue;
		for (postings_open(&postings, terms.place); postings_next(&postings);) {
			bool is_wanted = rows_have(&wanted, postings.row) &&
					 postings.payload_size == sizeof(Time);
			const uint8_t *payload = is_wanted ? postings_payload(&postings) : NULL;

			if (!payload)
				continue;

			Time time;

			memcpy(&time, payload, sizeof(Time));
			times[postings.row] = checked_time(segment, GINT64_FROM_LE(time));
		}
	}
}

/* Returns whether a query is for a time window that misses all of a partition's rows. */
static bool is_outside(const Partition *partition, const Query *query)
{
	return query->kind == QUERY_TIME &&
	       (partition->latest < query->since || partition->earliest >= query->until);
}

static void match_time(const Partition *partition, const Query *query, const RowSet *within,
		       Matches *matches)
{
	if (is_outside(partition, query))
		return;

	g_autofree Time *times = g_new(Time, PARTITION_ROWS);

	partition_times(partition, within, times);
	EACH_ROW(row, within)
		if (times[row] >= query->since && times[row] < query->until)
			rows_add(&matches->certain, row);
	matches->possible = matches->certain;
}

static void match_value(const Partition *partition, const Query *query, const RowSet *within,
			Matches *matches)
{
	int field = schema_term_field(partition->index->collection->schema, query->field);
	size_t size = strlen(query->value);
	uint8_t term[1 + MAX_TERM_BYTES] = { field };

	if (field < 0) {
		matches->possible = *within;
		return;
	}
	if (size <= MAX_TERM_BYTES) {
		memcpy(term + 1, query->value, size);
		rows_add_term(&matches->certain, partition, (Term){ term, 1 + size });
	}
	rows_add_term(&matches->possible, partition, BYTE_TERM(field + IRREGULAR_FIELD));
	rows_subtract(&matches->certain, &matches->possible);
	rows_unite(&matches->possible, &matches->certain);
	rows_intersect(&matches->certain, within);
	rows_intersect(&matches->possible, within);
}

bool query_has_text(const Query *query)
{
	for (size_t i = 0; i < query->children->len; i++)
		if (query_has_text(query->children->pdata[i]))
			return true;
	return query->kind == QUERY_TEXT;
}

/* Evaluates the conditions without a text first, since they are cheap and leave fewer rows. */
static void match_all(const Partition *partition, const Query *query, const RowSet *within,
		      GHashTable *known, Matches *matches)
{
	Matches child;

	for (size_t i = 0; i < query->children->len; i++)
		if (is_outside(partition, query->children->pdata[i]))
			return;
	matches->certain = matches->possible = *within;
	for (int with_text = 0; with_text < 2; with_text++) {
		for (size_t i = 0; i < query->children->len; i++) {
			if (query_has_text(query->children->pdata[i]) != with_text)
				continue;
			match_query(partition, query->children->pdata[i], &matches->possible, known,
				    &child);
			rows_intersect(&matches->certain, &child.certain);
			matches->possible = child.possible;
		}
	}
}

/* Counts one more match for each of some rows, and adds those that have enough to a set. */
static void count_matches(const RowSet *rows, uint32_t *counts, size_t needed, RowSet *enough)
{
	if (needed == 1) {
		rows_unite(enough, rows);
		return;
	}
	EACH_ROW(row, rows)
		if (++counts[row] >= needed)
			rows_add(enough, row);
}

static void match_some(const Partition *partition, const Query *query, const RowSet *within,
		       GHashTable *known, Matches *matches)
{
	size_t needed = query->min_matches, counted_rows = needed > 1 ? PARTITION_ROWS : 0;
	g_autofree uint32_t *certain = g_new0(uint32_t, counted_rows);
	g_autofree uint32_t *possible = g_new0(uint32_t, counted_rows);
	RowSet open = *within;
	Matches child;

	if (!needed)
		matches->certain = matches->possible = *within;
	for (size_t i = 0; needed && i < query->children->len; i++) {
		match_query(partition, query->children->pdata[i], &open, known, &child);
		count_matches(&child.certain, certain, needed, &matches->certain);
		count_matches(&child.possible, possible, needed, &matches->possible);
		rows_subtract(&open, &matches->certain);
	}
}

static void match_none(const Partition *partition, const Query *query, const RowSet *within,
		       GHashTable *known, Matches *matches)
{
	Matches child;

	match_query(partition, query->children->pdata[0], within, known, &child);
	matches->certain = matches->possible = *within;
	rows_subtract(&matches->certain, &child.possible);
	rows_subtract(&matches->possible, &child.certain);
}

static void match_text(const Partition *partition, const Query *query, const RowSet *within,
		       GHashTable *known, Matches *matches)
{
	const Matches *found = known ? g_hash_table_lookup(known, query) : NULL;

	if (!found) {
		match_phrase(partition, query, within, matches, NULL);
		return;
	}
	*matches = *found;
	rows_intersect(&matches->certain, within);
	rows_intersect(&matches->possible, within);
}

void match_query(const Partition *partition, const Query *query, const RowSet *within,
		 GHashTable *known, Matches *matches)
{
	*matches = (Matches){ 0 };
	if (rows_are_empty(within))
		return;
	switch (query->kind) {
	case QUERY_ALL_OF:
		match_all(partition, query, within, known, matches);
		break;
	case QUERY_SOME_OF:
		match_some(partition, query, within, known, matches);
		break;
	case QUERY_NOT:
		match_none(partition, query, within, known, matches);
		break;
	case QUERY_TEXT:
		match_text(partition, query, within, known, matches);
		break;
	case QUERY_EQUALS:
		match_value(partition, query, within, matches);
		break;
	case QUERY_TIME:
		match_time(partition, query, within, matches);
		break;
	case QUERY_TEST:
		matches->possible = *within;
		break;
	}
}
