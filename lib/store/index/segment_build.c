/* This file makes the posting lists of a batch of records, in memory. */
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "segments.h"

enum { PAGE_CHARACTERS = 256, PAGES = BOUNDARIES_CHARACTER / PAGE_CHARACTERS + 1 };

/* The posting list of a character. The entry of `open_row` is added once its positions are in. */
typedef struct {
	PostingList list;
	int open_row;
	uint32_t position;
} CharacterList;

/* The lists of one text field, in a two-level table that is indexed by character. */
typedef struct {
	CharacterList **pages[PAGES];
} FieldLists;

/* Returns a character's list, ready for the payload of `row`. */
static inline CharacterList *list_for(FieldLists *lists, gunichar c, int row)
{
	CharacterList ***page = &lists->pages[c / PAGE_CHARACTERS];

	if (G_UNLIKELY(!*page))
		*page = g_new0(CharacterList *, PAGE_CHARACTERS);

	CharacterList **slot = &(*page)[c % PAGE_CHARACTERS];

	if (G_UNLIKELY(!*slot))
		*slot = g_memdup2(&(CharacterList){ posting_list_new(), row, 0 }, sizeof(**slot));

	CharacterList *list = *slot;

	if (list->open_row != row) {
		posting_list_add(&list->list, list->open_row);
		list->open_row = row;
		list->position = 0;
	}
	return list;
}

static void add_positions(FieldLists *lists, const MatchText *text, int row)
{
	for (uint32_t position = 0; position < text->count; position++) {
		CharacterList *list = list_for(lists, text->chars[position], row);

		varint_append(list->list.payloads, position - list->position);
		list->position = position;
	}
}

/* Adds the word boundaries of a field that has stored words which spell its text. */
static void add_boundaries(FieldLists *lists, MatchText *text, const Record *record,
			   const char *field, int row)
{
	int stored = text_choice(text_field_names, field);
	const char *notation = stored < 0 ? NULL : record_text(record, words_field_names[stored]);
	g_auto(Words) words = { 0 };

	words_reserve(&words, text->count / 2);
	if (!notation || !words_parse(&words, notation, text->source))
		return;
	match_text_mark_words(text, &words);
	bytes_append(list_for(lists, BOUNDARIES_CHARACTER, row)->list.payloads, text->boundaries,
		     text->count / 8 + 1);
}

static void emit_lists(FieldLists *lists, int field, ListFn callback, void *data)
{
	for (gunichar page = 0; page < PAGES; page++) {
		for (gunichar i = 0; lists->pages[page] && i < PAGE_CHARACTERS; i++) {
			g_autofree CharacterList *list = lists->pages[page][i];

			if (!list)
				continue;
			posting_list_add(&list->list, list->open_row);
			callback(CHARACTER_TERM(field, page * PAGE_CHARACTERS + i), &list->list,
				 data);
			posting_list_clear(&list->list);
		}
		g_clear_pointer(&lists->pages[page], g_free);
	}
}

static void build_texts(Segment *segment, const Schema *schema, const IndexedRow *rows,
			size_t count, ListFn callback, void *data)
{
	g_autofree FieldLists *lists = g_new0(FieldLists, 1);
	g_autofree size_t *lengths = g_new0(size_t, count);
	g_auto(PostingList) length_list = posting_list_new();
	g_auto(MatchText) text = { 0 };

	for (int field = 0; field <= MEDIA_FIELD; field++) {
		const char *name = schema->texts[field];
		bool is_media = field == MEDIA_FIELD && schema->is_article;

		for (size_t i = 0; (name || is_media) && i < count; i++) {
			const Record *record = rows[i].keeps_text ? NULL : rows[i].record;
			g_autofree char *media = is_media ? article_media_text(record) : NULL;
			const char *source = is_media ? media : record_text(record, name);

			if (!source)
				continue;
			match_text_set(&text, source, false);
			add_positions(lists, &text, rows[i].row % PARTITION_ROWS);
			if (is_media)
				continue;
			add_boundaries(lists, &text, record, name, rows[i].row % PARTITION_ROWS);
			lengths[i] += text.count;
		}
		emit_lists(lists, field, callback, data);
	}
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
