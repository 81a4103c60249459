/* This file counts a query's matches in groups, from the index's terms and times alone. */
#include "matching.h"

/* The values that the rows of one partition have in one dimension. */
typedef struct {
	GStringChunk *texts;
	/* For each row, an array of its values as JSON strings. It is NULL if the row has none. */
	GPtrArray *of_row[PARTITION_ROWS];
} RowValues;

/* Receives a value as JSON, and the rows that have it. With one dimension, only `count` is valid.
 */
typedef void (*ValueFn)(const char *json, const uint16_t *rows, size_t count, void *data);

typedef struct {
	const Partition *partition;
	Counts *counts;
	const RowSet *rows;
	ValueFn callback;
	void *data;
	GString *json;
	uint16_t found[PARTITION_ROWS];
} ValueScan;

static void emit_term(ValueScan *scan, Term term, size_t count)
{
	scan->json->len = 0;
	if (term.size > 1)
		json_quote(scan->json, (const char *)term.bytes + 1, term.size - 1);
	scan->callback(term.size > 1 ? scan->json->str : "null", scan->found, count, scan->data);
}

static void each_term(ValueScan *scan, const Segment *segment, int field)
{
	g_auto(TermReader) terms = { .segment = segment };
	g_auto(PostingReader) postings = { .segment = segment };
	RowSet wanted = segment->live;

	rows_intersect(&wanted, scan->rows);
	if (rows_are_empty(&wanted))
		return;

	bool takes_counts =
		scan->counts->dimensions == 1 && rows_count(&wanted) == segment->written_rows;

	for (bool more = terms_seek(&terms, BYTE_TERM(field)); more && terms.term.bytes[0] == field;
	     more = terms_next(&terms)) {
		size_t count = takes_counts ? terms.place.rows : 0;

		if (!takes_counts) {
			postings_open(&postings, terms.place);
			while (postings_next(&postings)) {
				scan->found[count] = postings.row;
				count += rows_have(&wanted, postings.row);
			}
		}
		if (count)
			emit_term(scan, terms.term, count);
	}
}

static void emit_period(ValueScan *scan, Time start, size_t count)
{
	json_append_int(g_string_truncate(scan->json, 0), start);
	if (count)
		scan->callback(start == TIME_NONE ? "null" : scan->json->str, scan->found, count,
			       scan->data);
}

/* Passes on each run of rows that lie in one period. Neighbouring rows mostly do. */
static void each_period(ValueScan *scan, size_t dimension)
{
	g_autofree Time *times = g_new(Time, PARTITION_ROWS);
	const Window undated = { TIME_NONE, .until = TIME_NONE + 1 };
	Window period = undated;
	size_t count = 0;

	partition_times(scan->partition, scan->rows, times);
	EACH_ROW(row, scan->rows) {
		Time time = times[row];

		if (time < period.since || time >= period.until) {
			emit_period(scan, period.since, count);
			period = time == TIME_NONE ? undated
						   : counts_period(scan->counts, dimension, time);
			count = 0;
		}
		scan->found[count++] = row;
	}
	emit_period(scan, period.since, count);
}

static int field_of(const Partition *partition, Dimension dimension)
{
	return schema_term_field(partition->index->collection->schema, dimension.field);
}

static void each_value(ValueScan *scan, size_t dimension)
{
	Dimension by = scan->counts->by[dimension];

	if (!by.field)
		each_period(scan, dimension);
	else
		EACH(Segment, segment, scan->partition->segments[SEGMENT_VALUES])
			each_term(scan, segment, field_of(scan->partition, by));
}

static void count_value(const char *json, G_GNUC_UNUSED const uint16_t *rows, size_t count,
			void *counts)
{
	counts_add_group(counts, json, count);
}

static void note_value(const char *json, const uint16_t *rows, size_t count, void *data)
{
	RowValues *values = data;
	char *text = g_string_chunk_insert(values->texts, json);

	for (size_t i = 0; i < count; i++) {
		if (!values->of_row[rows[i]])
			values->of_row[rows[i]] = g_ptr_array_new();
		g_ptr_array_add(values->of_row[rows[i]], text);
	}
}

/* Lists each row's values in every dimension, and counts the row under their combinations. */
static void count_combinations(ValueScan *scan)
{
	size_t dimensions = scan->counts->dimensions;
	g_autofree RowValues *values = g_new0(RowValues, dimensions);
	g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);

	scan->callback = note_value;
	for (size_t i = 0; i < dimensions; i++) {
		values[i].texts = texts;
		scan->data = &values[i];
		each_value(scan, i);
	}
	EACH_ROW(row, scan->rows) {
		GPtrArray *lists[MAX_DIMENSIONS];

		for (size_t i = 0; i < dimensions; i++)
			lists[i] = values[i].of_row[row] ?: g_ptr_array_new();
		counts_add_combinations(scan->counts, lists);
		for (size_t i = 0; i < dimensions; i++)
			g_ptr_array_unref(lists[i]);
	}
}

static void count_groups(const Partition *partition, const RowSet *rows, Counts *counts)
{
	g_autoptr(GString) json = g_string_new(NULL);
	ValueScan scan = { partition, counts, rows, count_value, counts, .json = json };

	if (counts->dimensions == 1)
		each_value(&scan, 0);
	else
		count_combinations(&scan);
}

/* Takes the rows out of a set whose values in some dimension the index does not have. */
static void keep_groupable(const Partition *partition, const Counts *counts, RowSet *rows)
{
	for (const Dimension *by = counts->by; by < counts->by + counts->dimensions; by++) {
		RowSet irregular = { 0 };

		if (!by->field)
			continue;
		if (field_of(partition, *by) < 0 || strcmp(by->field, ENTITY_NAMES) == 0)
			irregular = *rows;
		else
			rows_add_term(&irregular, partition,
				      BYTE_TERM(field_of(partition, *by) + IRREGULAR_FIELD));
		rows_subtract(rows, &irregular);
	}
}

void inverted_count(InvertedIndex *index, const Query *query, Counts *counts, HitFn undecided,
		    void *data)
{
	for (int64_t number = partition_count(index); number-- > 0 && !index->error;) {
		g_auto(Partition) partition = partition_read(index, number);
		Matches matches;

		match_query(&partition, query, &partition.rows, NULL, &matches);

		RowSet counted = matches.certain;

		keep_groupable(&partition, counts, &counted);
		counts->total += rows_count(&counted);
		if (counts->dimensions && !rows_are_empty(&counted))
			count_groups(&partition, &counted, counts);
		rows_subtract(&matches.possible, &counted);
		EACH_ROW(row, &matches.possible)
			if (!index->error)
				undecided(number * PARTITION_ROWS + row, 0,
					  rows_have(&matches.certain, row), data, &index->error);
	}
}
