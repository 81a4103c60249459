/* This file makes the posting lists of a batch of records, in memory. */
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "segments.h"

/* The characters of one text field of all the rows, one row after another. */
typedef struct {
	GArray *chars;			 /* Each gunichar. */
	GArray *rows;			 /* The row of each character, as a uint16_t. */
	uint32_t starts[PARTITION_ROWS]; /* Where each row's characters begin. */
} FieldText;

static void add_text(FieldText *field, const MatchText *text, int row)
{
	size_t start = field->starts[row] = field->chars->len;

	g_array_append_vals(field->chars, text->chars, text->count);
	g_array_set_size(field->rows, field->chars->len);

	uint16_t *rows = (uint16_t *)field->rows->data;

	for (size_t i = 0; i < text->count; i++)
		rows[start + i] = row;
}

/* Adds the word boundaries of a field that has stored words which spell its text. */
static void add_boundaries(PostingList *list, MatchText *text, const Record *record,
			   const char *field, int row)
{
	int stored = text_choice(text_field_names, field);
	const char *notation = stored < 0 ? NULL : record_text(record, words_field_names[stored]);

	if (!notation || !match_text_mark_notation(text, notation))
		return;
	bytes_append(list->payloads, text->boundaries, text->count / 8 + 1);
	posting_list_add(list, row);
}

/* Makes a character's posting list from its places in the field's text, which are in order. */
static void list_places(const FieldText *field, const uint32_t *places, size_t count,
			PostingList *list)
{
	const uint16_t *rows = (const uint16_t *)field->rows->data;

	posting_list_empty(list);

	uint8_t *first = bytes_reserve(list->payloads, count * MAX_VARINT_BYTES / 2 + 1),
		*p = first;

	for (size_t i = 0; i < count;) {
		int row = rows[places[i]];
		uint32_t previous = field->starts[row];

		do {
			p = varint_write(p, places[i] - previous);
			previous = places[i++];
		} while (i < count && rows[places[i]] == row);
		list->payloads->len = p - first;
		posting_list_add(list, row);
	}
}

static int compare_characters(const void *a, const void *b)
{
	return COMPARE(*(const gunichar *)a, *(const gunichar *)b);
}

/* Sorts the places of a field's text by character, with a counting sort, and passes on the lists.
 */
static void emit_characters(const FieldText *field, int number, ListFn callback, void *data)
{
	const gunichar *chars = (const gunichar *)field->chars->data;
	uint32_t count = field->chars->len, used = 0;
	gunichar highest = 0;

	for (uint32_t i = 0; i < count; i++)
		highest = MAX(highest, chars[i]);

	g_autofree uint32_t *ends = g_new0(uint32_t, highest + 1), *places = g_new(uint32_t, count);
	g_autoptr(GArray) distinct = g_array_new(false, false, sizeof(gunichar));
	g_auto(PostingList) list = posting_list_new();

	for (uint32_t i = 0; i < count; i++)
		if (G_UNLIKELY(!ends[chars[i]]++))
			g_array_append_val(distinct, chars[i]);
	g_array_sort(distinct, compare_characters);
	EACH(gunichar, c, distinct) {
		used += ends[*c];
		ends[*c] = used - ends[*c];
	}
	for (uint32_t i = 0; i < count; i++)
		places[ends[chars[i]]++] = i;
	used = 0;
	EACH(gunichar, c, distinct) {
		list_places(field, places + used, ends[*c] - used, &list);
		callback(CHARACTER_TERM(number, *c), &list, data);
		used = ends[*c];
	}
}

/* Passes on the lists of one text field, and adds the rows' numbers of characters to `lengths`. */
static void build_field(const Schema *schema, int number, const IndexedRow *rows, size_t count,
			size_t *lengths, ListFn callback, void *data)
{
	const char *name = schema->texts[number];
	g_autoptr(GArray) chars = g_array_new(false, false, sizeof(gunichar));
	g_autoptr(GArray) rows_of_chars = g_array_new(false, false, sizeof(uint16_t));
	g_auto(PostingList) boundaries = posting_list_new();
	g_autofree FieldText *field = g_new(FieldText, 1);
	g_auto(MatchText) text = { 0 };

	field->chars = chars;
	field->rows = rows_of_chars;
	for (size_t i = 0; i < count; i++) {
		const Record *record = rows[i].keeps_text ? NULL : rows[i].record;
		g_autofree char *media = name ? NULL : article_media_text(record);
		const char *source = name ? record_text(record, name) : media;

		if (!source)
			continue;
		match_text_set(&text, source, false);
		add_text(field, &text, rows[i].row % PARTITION_ROWS);
		if (!name)
			continue;
		add_boundaries(&boundaries, &text, record, name, rows[i].row % PARTITION_ROWS);
		lengths[i] += text.count;
	}
	emit_characters(field, number, callback, data);
	if (boundaries.rows)
		callback(CHARACTER_TERM(number, BOUNDARIES_CHARACTER), &boundaries, data);
}

static void build_texts(Segment *segment, const Schema *schema, const IndexedRow *rows,
			size_t count, ListFn callback, void *data)
{
	g_autofree size_t *lengths = g_new0(size_t, count);
	g_auto(PostingList) length_list = posting_list_new();

	for (int field = 0; field <= MEDIA_FIELD; field++)
		if (field == MEDIA_FIELD ? schema->is_article : schema->texts[field] != NULL)
			build_field(schema, field, rows, count, lengths, callback, data);
	for (size_t i = 0; i < count; i++) {
		if (!rows[i].record || rows[i].keeps_text)
			continue;
		rows_add(&segment->live, rows[i].row % PARTITION_ROWS);
		varint_append(length_list.payloads, lengths[i]);
		posting_list_add(&length_list, rows[i].row % PARTITION_ROWS);
	}
	if (length_list.rows)
		callback(BYTE_TERM(LENGTH_TERM), &length_list, data);
}

/* The rows that have one term, as a chain of ValueRows from the last row back. */
typedef struct {
	uint32_t last;
	char term[]; /* The field's number plus 1, so that it is not NUL, and then the value. */
} ValueChain;

typedef struct {
	uint32_t row, previous; /* `previous` is the position of the row before, or 0. */
} ValueRow;

typedef struct {
	GHashTable *chains; /* Each ValueChain under its term. */
	GArray *links;	    /* The ValueRows of all chains. The first one is unused. */
	int row;
} ValueLists;

static void add_value(int field, const char *value, size_t size, void *data)
{
	ValueLists *lists = data;
	char term[MAX_TERM_BYTES + 2];

	size = value ? size : 0;
	term[0] = (char)(1 + field + (value ? 0 : IRREGULAR_FIELD));
	*(char *)mempcpy(term + 1, value ?: "", size) = '\0';

	ValueChain *chain = g_hash_table_lookup(lists->chains, term);

	if (!chain) {
		chain = g_malloc0(sizeof(ValueChain) + size + 2);
		g_hash_table_insert(lists->chains, strcpy(chain->term, term), chain);
	} else if (g_array_index(lists->links, ValueRow, chain->last).row == (uint32_t)lists->row) {
		return;
	}
	g_array_append_vals(lists->links, &(ValueRow){ lists->row, chain->last }, 1);
	chain->last = lists->links->len - 1;
}

static void emit_values(const ValueLists *lists, ListFn callback, void *data)
{
	guint count;
	g_autofree char **terms = (char **)g_hash_table_get_keys_as_array(lists->chains, &count);
	g_autofree int *rows = g_new(int, PARTITION_ROWS);
	g_auto(PostingList) list = posting_list_new();

	qsort(terms, count, sizeof(*terms), compare_texts);
	for (size_t i = 0; i < count; i++) {
		const ValueChain *chain = (ValueChain *)(terms[i] - offsetof(ValueChain, term));
		Term term = { (uint8_t *)terms[i], strlen(terms[i]) };
		size_t found = 0;

		for (uint32_t at = chain->last; at;) {
			ValueRow link = g_array_index(lists->links, ValueRow, at);

			rows[found++] = link.row;
			at = link.previous;
		}
		posting_list_empty(&list);
		while (found)
			posting_list_add(&list, rows[--found]);
		terms[i][0]--;
		callback(term, &list, data);
	}
}

static void build_values(Segment *segment, const Schema *schema, const IndexedRow *rows,
			 size_t count, ListFn callback, void *data)
{
	g_autoptr(GHashTable) chains = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
	g_autoptr(GArray) links = g_array_new(false, true, sizeof(ValueRow));
	g_auto(PostingList) times = posting_list_new();
	ValueLists lists = { chains, g_array_set_size(links, 1), 0 };

	for (size_t i = 0; i < count; i++) {
		if (!rows[i].record)
			continue;

		Time time = record_time(rows[i].record, schema->time);

		lists.row = rows[i].row % PARTITION_ROWS;
		rows_add(&segment->live, lists.row);
		schema_each_term(schema, rows[i].record, add_value, &lists);
		if (time == TIME_NONE)
			continue;
		segment->earliest = MIN(segment->earliest, time);
		segment->latest = MAX(segment->latest, time);
		bytes_append(times.payloads, &(Time){ GINT64_TO_LE(time) }, sizeof(Time));
		posting_list_add(&times, lists.row);
	}
	emit_values(&lists, callback, data);
	if (times.rows)
		callback(BYTE_TERM(TIME_TERM), &times, data);
}

void segment_build(Segment *segment, SegmentKind kind, const Schema *schema, const IndexedRow *rows,
		   size_t count, ListFn callback, void *data)
{
	(kind == SEGMENT_TEXT ? build_texts : build_values)(segment, schema, rows, count, callback,
							    data);
}
