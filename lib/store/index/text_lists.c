/* This file makes the posting lists of records' texts. */
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "new_lists.h"

/* The characters of one text field of all the rows, one row after another. */
typedef struct {
	GArray *chars;			 /* Each gunichar. */
	GArray *rows;			 /* The row of each character, as a uint16_t. */
	uint32_t starts[PARTITION_ROWS]; /* Where each row's characters begin. */
	PostingList boundaries;
} FieldText;

struct TextLists {
	const Schema *schema;
	FieldText fields[MEDIA_FIELD + 1];
	PostingList lengths;
	MatchText text; /* The text that is being added, whose buffers are reused. */
};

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

	g_autofree uint32_t *ends = g_new0(uint32_t, highest + 1),
			    *places = g_new0(uint32_t, count);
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

TextLists *text_lists_new(const Schema *schema)
{
	TextLists *lists = g_new(TextLists, 1);

	lists->schema = schema;
	lists->lengths = posting_list_new();
	lists->text = (MatchText){ 0 };
	for (FieldText *field = lists->fields; field <= lists->fields + MEDIA_FIELD; field++) {
		field->chars = g_array_new(false, false, sizeof(gunichar));
		field->rows = g_array_new(false, false, sizeof(uint16_t));
		field->boundaries = posting_list_new();
	}
	return lists;
}

void text_lists_add(TextLists *lists, const Record *record, int row)
{
	g_autofree char *media = lists->schema->is_article ? article_media_text(record) : NULL;
	size_t length = 0;

	for (int number = 0; lists->schema->texts[number]; number++) {
		const char *name = lists->schema->texts[number],
			   *source = record_text(record, name);

		if (!source)
			continue;
		match_text_set(&lists->text, source, false);
		add_text(&lists->fields[number], &lists->text, row);
		add_boundaries(&lists->fields[number].boundaries, &lists->text, record, name, row);
		length += lists->text.count;
	}
	if (media) {
		match_text_set(&lists->text, media, false);
		add_text(&lists->fields[MEDIA_FIELD], &lists->text, row);
	}
	varint_append(lists->lengths.payloads, length);
	posting_list_add(&lists->lengths, row);
}

void text_lists_emit(TextLists *lists, ListFn callback, void *data)
{
	match_text_clear(&lists->text);
	for (int number = 0; number <= MEDIA_FIELD; number++) {
		FieldText *field = &lists->fields[number];

		emit_characters(field, number, callback, data);
		if (field->boundaries.rows)
			callback(CHARACTER_TERM(number, BOUNDARIES_CHARACTER), &field->boundaries,
				 data);
		g_array_unref(field->chars);
		g_array_unref(field->rows);
		posting_list_clear(&field->boundaries);
	}
	if (lists->lengths.rows)
		callback(BYTE_TERM(LENGTH_TERM), &lists->lengths, data);
	posting_list_clear(&lists->lengths);
	g_free(lists);
}
