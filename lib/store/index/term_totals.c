/* This file merges runs of terms with counts. An entry is a term's size, its bytes and its count.
 */
#include "term_totals.h"

typedef struct {
	const uint8_t *next, *end;
	Term term;
	uint64_t count;
} RunReader;

static bool run_next(RunReader *reader)
{
	if (reader->next == reader->end)
		return false;
	reader->term.size = varint_read(&reader->next);
	reader->term.bytes = reader->next;
	reader->next += reader->term.size;
	reader->count = varint_read(&reader->next);
	return true;
}

static RunReader run_reader(GString *run)
{
	const uint8_t *bytes = bytes_pad(run);

	return (RunReader){ bytes, .end = bytes + run->len };
}

static void run_append(GString *run, Term term, uint64_t count)
{
	varint_append(run, term.size);
	bytes_append(run, term.bytes, term.size);
	varint_append(run, count);
}

static void merge_last_runs(TermTotals *totals)
{
	g_autoptr(GString) first = g_ptr_array_steal_index(totals, totals->len - 1);
	g_autoptr(GString) second = g_ptr_array_steal_index(totals, totals->len - 1);
	GString *merged = g_string_sized_new(first->len + second->len);
	RunReader a = run_reader(first), b = run_reader(second);

	for (bool has_a = run_next(&a), has_b = run_next(&b); has_a || has_b;) {
		int order = has_a && has_b ? term_compare(a.term, b.term) : has_b - has_a;

		run_append(merged, order <= 0 ? a.term : b.term,
			   (order <= 0 ? a.count : 0) + (order >= 0 ? b.count : 0));
		if (order <= 0)
			has_a = run_next(&a);
		if (order >= 0)
			has_b = run_next(&b);
	}
	g_ptr_array_add(totals, merged);
}

static size_t run_size(const TermTotals *totals, size_t from_end)
{
	return ((const GString *)totals->pdata[totals->len - from_end])->len;
}

TermTotals *term_totals_new(void)
{
	return g_ptr_array_new();
}

void term_totals_begin_run(TermTotals *totals)
{
	while (totals->len > 1 && 2 * run_size(totals, 1) >= run_size(totals, 2))
		merge_last_runs(totals);
	g_ptr_array_add(totals, g_string_new(NULL));
}

void term_totals_add(TermTotals *totals, Term term, uint64_t count)
{
	run_append(totals->pdata[totals->len - 1], term, count);
}

void term_totals_finish(TermTotals *totals, void (*callback)(Term term, uint64_t count, void *data),
			void *data)
{
	term_totals_begin_run(totals);
	while (totals->len > 1)
		merge_last_runs(totals);

	g_autoptr(GString) run = totals->pdata[0];

	for (RunReader reader = run_reader(run); run_next(&reader);)
		callback(reader.term, reader.count, data);
	g_ptr_array_unref(totals);
}
