/*
 * This file finds a text in one partition, from the positions of its characters. The rarest
 * character leads, and the list of another is read only for rows in which the text may still occur.
 */
#include "gaoku/core/compare.h"
#include "matching.h"

/* No record is so long, so a later position shows that the index is damaged. */
enum { MAX_INDEXED_CHARACTERS = 1 << 28 };

/* One of the distinct characters of the text. */
typedef struct {
	gunichar c;
	ListPlace place;
	PostingReader postings;
	bool is_open;
} Character;

/* A place in the text, and the character there. */
typedef struct {
	Character *character;
	uint32_t offset;
} Slot;

typedef struct {
	const Query *query;
	Character *characters;
	Slot *slots; /* The text's places, with the rarest character first. */
	size_t distinct, length;
	/*
	 * For each position at which the text might start, the last `mark` that was put there. Each
	 * slot takes a new mark, and puts it only over that of the slot before. Nothing therefore
	 * needs clearing between rows.
	 */
	GArray *marks;
	uint32_t mark;
	PostingReader boundaries;
} Phrase;

static int by_character(const void *a, const void *b)
{
	return COMPARE(((const Character *)a)->c, ((const Character *)b)->c);
}

static int rarest_first(const void *a, const void *b)
{
	return COMPARE(((const Slot *)a)->character->place.rows,
		       ((const Slot *)b)->character->place.rows);
}

static Phrase phrase_new(const Query *query)
{
	glong length;
	g_autofree gunichar *text = g_utf8_to_ucs4_fast(query->value, -1, &length);
	Phrase phrase = { query, g_new0(Character, length), g_new(Slot, length), .length = length,
			  .marks = g_array_new(false, true, sizeof(uint32_t)) };

	for (glong i = 0; i < length; i++)
		phrase.characters[i].c = text[i];
	qsort(phrase.characters, length, sizeof(Character), by_character);
	for (glong i = 0; i < length; i++)
		if (!i || phrase.characters[i].c != phrase.characters[phrase.distinct - 1].c)
			phrase.characters[phrase.distinct++].c = phrase.characters[i].c;
	for (glong i = 0; i < length; i++)
		phrase.slots[i] = (Slot){ bsearch(&(Character){ .c = text[i] }, phrase.characters,
						  phrase.distinct, sizeof(Character), by_character),
					  i };
	return phrase;
}

static void phrase_clear(Phrase *phrase)
{
	for (size_t i = 0; i < phrase->distinct; i++)
		postings_clear(&phrase->characters[i].postings);
	postings_clear(&phrase->boundaries);
	g_free(phrase->characters);
	g_free(phrase->slots);
	g_array_unref(phrase->marks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Phrase, phrase_clear)

/* Points a reader at another segment, and keeps its buffers for reuse. */
static void reuse_reader(PostingReader *postings, const Segment *segment)
{
	postings->segment = segment;
	postings->entries.end = postings->payloads.end = 0;
}

/* Finds the lists of the text's characters in a field. Returns false if one of them has none. */
static bool find_lists(Phrase *phrase, const Segment *segment, int field)
{
	g_auto(TermReader) terms = { .segment = segment };

	for (size_t i = 0; i < phrase->distinct; i++) {
		Character *character = &phrase->characters[i];

		if (!terms_find(&terms, CHARACTER_TERM(field, character->c)))
			return false;
		character->place = terms.place;
		character->is_open = false;
		reuse_reader(&character->postings, segment);
	}
	qsort(phrase->slots, phrase->length, sizeof(Slot), rarest_first);
	reuse_reader(&phrase->boundaries, segment);
	if (phrase->query->analyzer)
		postings_find(&phrase->boundaries, CHARACTER_TERM(field, BOUNDARIES_CHARACTER));
	return true;
}

/* Moves a character's list to its first row from `row` on, and returns that row. */
static inline int seek_character(Character *character, int row)
{
	if (G_UNLIKELY(!character->is_open)) {
		postings_open(&character->postings, character->place);
		character->is_open = true;
	}
	postings_seek(&character->postings, row);
	return character->postings.row;
}

/*
 * Marks the starts that the positions of a slot's character imply, and returns their number. Only a
 * start that has the previous slot's mark counts, unless this is the first slot. The marks are
 * indexed by the start plus the text's length, which is never negative.
 */
G_ALWAYS_INLINE static inline unsigned mark_starts(Phrase *phrase, Slot slot, bool is_first)
{
	PostingReader *postings = &slot.character->postings;
	const uint8_t *p = postings_payload(postings);
	uint32_t *marks = (uint32_t *)phrase->marks->data, previous = phrase->mark++;
	uint64_t at = phrase->length - slot.offset, size = phrase->marks->len;
	unsigned count = 0;

	if (!p)
		return 0;
	for (const uint8_t *end = p + postings->payload_size; p < end;) {
		at += (uint32_t)varint_read(&p);
		if (G_UNLIKELY(at >= size)) {
			if (!is_first)
				break;
			if (at > MAX_INDEXED_CHARACTERS)
				return index_damaged(postings->segment->index);
			size = at + at / 2 + 1024;
			marks = (uint32_t *)g_array_set_size(phrase->marks, size)->data;
		}

		unsigned continues = is_first || marks[at] == previous;

		marks[at] = is_first ? previous + 1 : marks[at] + continues;
		count += continues;
	}
	return count;
}

/* Counts up to `limit` occurrences that begin and end on the current row's word boundaries. */
static unsigned count_whole_words(Phrase *phrase, unsigned limit)
{
	Slot slot = phrase->slots[0];
	const uint8_t *p = postings_payload(&slot.character->postings);
	const uint8_t *boundaries = postings_payload(&phrase->boundaries);
	uint64_t end = phrase->length - slot.offset, bits = phrase->boundaries.payload_size * 8;
	unsigned count = 0;

	if (!p || !boundaries)
		return 0;
	for (const uint8_t *last = p + slot.character->postings.payload_size;
	     p < last && count < limit;) {
		end += (uint32_t)varint_read(&p);
		if (end < phrase->length || end >= bits)
			continue;

		/* A text of one character occurs at each of its positions, and so has no marks. */
		bool occurs = phrase->length == 1 ||
			      (end < phrase->marks->len &&
			       g_array_index(phrase->marks, uint32_t, end) == phrase->mark);

		count += occurs & boundary_is_at(boundaries, end - phrase->length) &
			 boundary_is_at(boundaries, end);
	}
	return count;
}

/* Counts the occurrences in a row, at which the lists of the first two slots stand. */
static inline unsigned count_in_row(Phrase *phrase, int row)
{
	if (G_UNLIKELY(phrase->mark > UINT32_MAX - phrase->length - 1)) {
		g_array_set_size(phrase->marks, 0);
		phrase->mark = 0;
	}

	unsigned count = mark_starts(phrase, phrase->slots[0], true);

	for (size_t i = 1; i < phrase->length && count; i++) {
		if (seek_character(phrase->slots[i].character, row) != row)
			return 0;
		count = mark_starts(phrase, phrase->slots[i], false);
	}
	return count;
}

/* Adds the matches among the `wanted` rows of one field of one segment. */
static void match_field(Phrase *phrase, const RowSet *wanted, unsigned weight, Matches *matches,
			uint32_t *frequencies)
{
	const Query *query = phrase->query;
	Character *lead = phrase->slots[0].character;
	Character *second = phrase->slots[phrase->length > 1].character;
	bool needs_positions = phrase->length > 1 || frequencies;

	for (int row = 0; (row = seek_character(lead, row)) < PARTITION_ROWS; row++) {
		if (!rows_have(wanted, row) || seek_character(second, row) != row)
			continue;

		unsigned count = needs_positions ? count_in_row(phrase, row) : 1;
		bool is_certain = !query->literal;

		if (count && query->analyzer) {
			postings_seek(&phrase->boundaries, row);
			if (phrase->boundaries.row == row)
				count = count_whole_words(phrase, frequencies ? UINT_MAX : 1);
			else
				is_certain = false;
		}

		uint64_t bit = (uint64_t)(count > 0) << row % 64;

		matches->possible.words[row / 64] |= bit;
		matches->certain.words[row / 64] |= is_certain ? bit : 0;
		if (frequencies)
			frequencies[row] += count * weight;
	}
}

static bool looks_in(const Query *query, const Schema *schema, int field)
{
	if (field == MEDIA_FIELD)
		return query_is_of_media(query);
	return schema->texts[field] &&
	       (!query->field || strcmp(query->field, schema->texts[field]) == 0);
}

void match_phrase(const Partition *partition, const Query *query, const RowSet *within,
		  Matches *matches, uint32_t *frequencies)
{
	const Schema *schema = partition->index->collection->schema;

	*matches = (Matches){ 0 };
	if (!*query->value) {
		matches->possible = *within;
		return;
	}

	g_auto(Phrase) phrase = phrase_new(query);

	EACH(Segment, segment, partition->segments[SEGMENT_TEXT]) {
		RowSet wanted = segment->live;

		rows_intersect(&wanted, within);
		for (int field = 0; field <= MEDIA_FIELD; field++) {
			if (!frequencies)
				rows_subtract(&wanted, &matches->certain);
			if (looks_in(query, schema, field) && !rows_are_empty(&wanted) &&
			    find_lists(&phrase, segment, field))
				match_field(&phrase, &wanted, schema_text_weight(field), matches,
					    frequencies);
		}
	}
}
