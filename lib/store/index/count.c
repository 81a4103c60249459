/* This file counts a query's matches in groups, from the index's terms and times alone. */
#include "matching.h"
#include "term_totals.h"

/* The values that the rows of one partition have in one dimension. */
typedef struct {
	GStringChunk *texts;
	/* For each row, an array of its values as JSON strings. It is NULL if the row has none. */
	GPtrArray *of_row[PARTITION_ROWS];
} RowValues;

/* Reads the values of some rows of a partition. */
typedef struct {
	const Partition *partition;
	const RowSet *rows;
	Counts *counts;
	/* With one dimension, the rows are counted at once, and those of a field go to `totals`. */
	TermTotals *totals;
	RowValues *values; /* With several dimensions, each row's values are noted here first. */
	GString *json;
	uint16_t found[PARTITION_ROWS]; /* The rows that have the current value. */
} ValueScan;

/* Takes a value as JSON, and the number of the rows that have it. */
static void take_value(const ValueScan *scan, const char *json, size_t count)
{
	if (!scan->values) {
		counts_add_group(scan->counts, json, count);
		return;
	}

	char *text = g_string_chunk_insert(scan->values->texts, json);

	for (size_t i = 0; i < count; i++) {
		GPtrArray **list = &scan->values->of_row[scan->found[i]];

		g_ptr_array_add(*list = *list ?: g_ptr_array_new(), text);
	}
}

static void take_term(Term term, uint64_t count, void *data)
{
	ValueScan *scan = data;

	json_quote(g_string_truncate(scan->json, 0), (const char *)term.bytes + 1, term.size - 1);
	take_value(scan, term.size > 1 ? scan->json->str : "null", count);
}

static void each_term(ValueScan *scan, const Segment *segment, int field)
{
	g_auto(TermReader) terms = { .segment = segment };
	g_auto(PostingReader) postings = { .segment = segment };
	RowSet wanted = segment->live;

	rows_intersect(&wanted, scan->rows);
	if (rows_are_empty(&wanted))
		return;

	bool takes_counts = !scan->values && rows_count(&wanted) == segment->written_rows;

	term_totals_begin_run(scan->totals);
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
		if (count && scan->values)
			take_term(terms.term, count, scan);
		else if (count)
			term_totals_add(scan->totals, terms.term, count);
	}
}

/* The terms of a dimension with `merges`, in the index's order, and the values that they count as.
 */
typedef struct {
	GString *term;
	size_t value;
} MergedTerm;

typedef struct Merges {
	GArray *terms;
	GPtrArray *values; /* The distinct values, as JSON. */
} Merges;

static void merged_term_clear(void *merged)
{
	g_string_free(((MergedTerm *)merged)->term, true);
}

static int compare_merged(const void *a, const void *b)
{
	return strcmp(((const MergedTerm *)a)->term->str + 1,
		      ((const MergedTerm *)b)->term->str + 1);
}

static Merges merges_new(GHashTable *table, int field)
{
	Merges merges = { g_array_new(false, false, sizeof(MergedTerm)),
			  g_ptr_array_new_with_free_func(g_free) };
	g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);

	g_array_set_clear_func(merges.terms, merged_term_clear);
	EACH_ENTRY(term, value, table) {
		if (!g_hash_table_contains(numbers, value)) {
			GString *json = g_string_new(NULL);

			json_append_string(json, value);
			g_hash_table_insert(numbers, value, GSIZE_TO_POINTER(merges.values->len));
			g_ptr_array_add(merges.values, g_string_free(json, false));
		}

		MergedTerm merged = { g_string_append(g_string_append_c(g_string_new(NULL), field),
						      term),
				      GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, value)) };

		g_array_append_val(merges.terms, merged);
	}
	g_array_sort(merges.terms, compare_merged);
	return merges;
}

/* Unites the rows of the terms that count as one value, and passes each value on. */
static void each_merged(ValueScan *scan, GHashTable *table, int field)
{
	Merges merges = merges_new(table, field);
	g_autofree RowSet *rows = g_new0(RowSet, merges.values->len);

	EACH(Segment, segment, scan->partition->segments[SEGMENT_VALUES]) {
		g_auto(TermReader) terms = { .segment = segment };
		g_auto(PostingReader) postings = { .segment = segment };

		EACH(MergedTerm, merged, merges.terms) {
			Term term = { (uint8_t *)merged->term->str, merged->term->len };

			if (!terms_skip_to(&terms, term))
				break;
			if (term_compare(terms.term, term) != 0)
				continue;
			postings_open(&postings, terms.place);
			while (postings_next(&postings))
				if (rows_have(&segment->live, postings.row))
					rows_add(&rows[merged->value], postings.row);
		}
	}
	for (size_t i = 0; i < merges.values->len; i++) {
		size_t count = 0;

		rows_intersect(&rows[i], scan->rows);
		EACH_ROW(row, &rows[i])
			scan->found[count++] = row;
		if (count)
			take_value(scan, merges.values->pdata[i], count);
	}
	g_array_unref(merges.terms);
	g_ptr_array_unref(merges.values);
}

static void emit_period(ValueScan *scan, Time start, size_t count)
{
	json_append_int(g_string_truncate(scan->json, 0), start);
	if (count)
		take_value(scan, start == TIME_NONE ? "null" : scan->json->str, count);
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
	else if (by.merges)
		each_merged(scan, by.merges, field_of(scan->partition, by));
	else
		EACH(Segment, segment, scan->partition->segments[SEGMENT_VALUES])
			each_term(scan, segment, field_of(scan->partition, by));
}

/* Lists each row's values in every dimension, and counts the row under their combinations. */
static void count_combinations(ValueScan *scan)
{
	size_t dimensions = scan->counts->dimensions;
	g_autofree RowValues *values = g_new0(RowValues, dimensions);
	g_autoptr(GStringChunk) texts = g_string_chunk_new(1 << 16);

	for (size_t i = 0; i < dimensions; i++) {
		values[i].texts = texts;
		scan->values = &values[i];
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
	g_autoptr(GString) json = g_string_new(NULL);
	RowSet counted;
	ValueScan scan = { NULL, &counted, counts, term_totals_new(), .json = json };

	for (int64_t number = partition_count(index); number-- > 0 && !index->error;) {
		g_auto(Partition) partition = partition_read(index, number);
		Matches matches;

		match_query(&partition, query, &partition.rows, NULL, &matches);
		counted = matches.certain;
		keep_groupable(&partition, counts, &counted);
		counts->total += rows_count(&counted);
		scan.partition = &partition;
		if (counts->dimensions == 1)
			each_value(&scan, 0);
		else if (counts->dimensions && !rows_are_empty(&counted))
			count_combinations(&scan);
		rows_subtract(&matches.possible, &counted);
		EACH_ROW(row, &matches.possible)
			if (!index->error)
				undecided(number * PARTITION_ROWS + row, 0,
					  rows_have(&matches.certain, row), data, &index->error);
	}
	term_totals_finish(scan.totals, take_term, &scan);
}
