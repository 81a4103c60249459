/* This file makes the posting lists of records' values and times. */
#include "gaoku/core/compare.h"
#include "new_lists.h"

/* One row that has a term. The rows of a term form a chain, from the last row back. */
typedef struct {
	uint32_t row, previous; /* `previous` is the position of the link before, or 0. */
} Link;

typedef struct {
	uint64_t prefix; /* The term's first bytes as a number, which decide most comparisons. */
	char *term;	 /* The field's number plus 1, so that it is not NUL, and then the value. */
	uint32_t last;
} Chain;

struct ValueLists {
	const Schema *schema;
	GStringChunk *terms;
	GHashTable *numbers; /* The position of each term's chain, plus 1. */
	GArray *chains;
	GArray *links; /* The links of all chains. The first one is unused. */
	PostingList times;
	uint32_t row;
};

ValueLists *value_lists_new(const Schema *schema)
{
	ValueLists lists = { schema,
			     g_string_chunk_new(1 << 14),
			     g_hash_table_new(g_str_hash, g_str_equal),
			     g_array_new(false, false, sizeof(Chain)),
			     g_array_set_size(g_array_new(false, true, sizeof(Link)), 1),
			     .times = posting_list_new() };

	return g_memdup2(&lists, sizeof(lists));
}

static void add_value(int field, const char *value, size_t size, void *data)
{
	ValueLists *lists = data;
	char term[MAX_TERM_BYTES + 2];
	uint64_t prefix;

	memset(term, 0, sizeof(prefix));
	term[0] = (char)(1 + field + (value ? 0 : IRREGULAR_FIELD));
	*(char *)mempcpy(term + 1, value ?: "", value ? size : 0) = '\0';
	memcpy(&prefix, term, sizeof(prefix));

	guint number = GPOINTER_TO_UINT(g_hash_table_lookup(lists->numbers, term));

	if (!number) {
		Chain chain = { GUINT64_FROM_BE(prefix), g_string_chunk_insert(lists->terms, term),
				0 };

		number = g_array_append_val(lists->chains, chain)->len;
		g_hash_table_insert(lists->numbers, chain.term, GUINT_TO_POINTER(number));
	}

	Chain *chain = &g_array_index(lists->chains, Chain, number - 1);

	if (chain->last && g_array_index(lists->links, Link, chain->last).row == lists->row)
		return;
	g_array_append_vals(lists->links, &(Link){ lists->row, chain->last }, 1);
	chain->last = lists->links->len - 1;
}

Time value_lists_add(ValueLists *lists, const Record *record, int row)
{
	Time time = record_time(record, lists->schema->time);

	lists->row = row;
	schema_each_term(lists->schema, record, add_value, lists);
	if (time != TIME_NONE) {
		bytes_append(lists->times.payloads, &(Time){ GINT64_TO_LE(time) }, sizeof(Time));
		posting_list_add(&lists->times, row);
	}
	return time;
}

static int by_term(const void *a, const void *b)
{
	const Chain *left = a, *right = b;

	return COMPARE(left->prefix, right->prefix) ?: strcmp(left->term, right->term);
}

void value_lists_emit(ValueLists *lists, ListFn callback, void *data)
{
	g_autofree uint32_t *rows = g_new(uint32_t, MIN(lists->links->len, PARTITION_ROWS));
	g_auto(PostingList) list = posting_list_new();

	g_hash_table_unref(lists->numbers);
	g_array_sort(lists->chains, by_term);
	EACH(Chain, chain, lists->chains) {
		Term term = { (uint8_t *)chain->term, strlen(chain->term) };
		size_t found = 0;

		for (uint32_t at = chain->last; at;
		     at = g_array_index(lists->links, Link, at).previous)
			rows[found++] = g_array_index(lists->links, Link, at).row;
		posting_list_empty(&list);
		while (found)
			posting_list_add(&list, rows[--found]);
		chain->term[0]--;
		callback(term, &list, data);
	}
	if (lists->times.rows)
		callback(BYTE_TERM(TIME_TERM), &lists->times, data);
	posting_list_clear(&lists->times);
	g_array_unref(lists->links);
	g_array_unref(lists->chains);
	g_string_chunk_free(lists->terms);
	g_free(lists);
}
