/*
 * Makes the mentions of a name in one article agree. A spelling is assumed to mean one thing
 * throughout an article, so a mention with a title beside it speaks for those without.
 */
#include "article_evidence.h"
#include "gaoku/core/text.h"

/* What an article's mentions say of one spelling. Each field has a bit for each EntityType. */
typedef union {
	struct {
		uint8_t accepted, confirmed;
	};
	void *packed;
} Evidence;

/* Reads the entities of a text in order. */
typedef struct {
	const char *cursor;
	uint32_t position;
} Reader;

/* The hashes of a name's spelling, and of its last part if it has several, like 凯文·沃什. */
typedef struct {
	size_t whole, last_part;
} Spelling;

static Spelling read_spelling(Reader *reader, const Entity *name)
{
	enum { MULTIPLIER = 1000003 };
	Spelling spelling = { 0 };

	for (; reader->position < name->start; reader->position++)
		text_next(&reader->cursor);
	for (; reader->position < name->end; reader->position++) {
		gunichar c = fold_char(text_next(&reader->cursor));

		if (c == ' ')
			continue;
		spelling.whole = spelling.whole * MULTIPLIER + c;
		spelling.last_part = c == U'·' ? 0 : spelling.last_part * MULTIPLIER + c;
	}
	return spelling;
}

static Evidence evidence_of(GHashTable *table, size_t spelling)
{
	return (Evidence){ .packed = g_hash_table_lookup(table, GSIZE_TO_POINTER(spelling)) };
}

static void note(GHashTable *table, size_t spelling, EntityType type, Support support)
{
	Evidence evidence = evidence_of(table, spelling);

	evidence.accepted |= (support != SUPPORT_DOUBTFUL) << type;
	evidence.confirmed |= (support == SUPPORT_CONFIRMED) << type;
	g_hash_table_insert(table, GSIZE_TO_POINTER(spelling), evidence.packed);
}

static void gather(GHashTable *table, const TaggerText *text, const uint8_t *supports)
{
	Reader reader = { text->text, 0 };

	for (size_t i = 0; i < text->entities->len; i++) {
		const Entity *name = &g_array_index(text->entities, Entity, i);
		Spelling spelling = read_spelling(&reader, name);

		note(table, spelling.whole, name->type, supports[i]);
		if (name->type == ENTITY_PERSON && spelling.last_part != spelling.whole)
			note(table, spelling.last_part, ENTITY_PERSON, SUPPORT_CONFIRMED);
	}
}

/* Returns the type that the article gives to a mention that its own sentence did not confirm. */
static EntityType agreed_type(Evidence evidence, EntityType own)
{
	if (evidence.confirmed & 1 << own)
		return own;
	if (evidence.confirmed)
		return g_bit_nth_lsf(evidence.confirmed, -1);
	/* The network calls an unknown foreign name a person unless it has a reason not to. */
	if (own == ENTITY_PERSON && evidence.accepted & 1 << ENTITY_POSITION)
		return ENTITY_POSITION;
	return own;
}

static bool is_accepted_person(GHashTable *table, Reader *reader, uint32_t start, uint32_t end)
{
	Spelling spelling = read_spelling(reader, &(Entity){ start, end, ENTITY_PERSON });

	return evidence_of(table, spelling.whole).accepted & 1 << ENTITY_PERSON;
}

/*
 * Moves the boundary between two people's names that are run together, as in a headline, if the
 * article has both names with the boundary one character earlier: 蔡奇 丁薛祥, not 蔡奇丁 薛祥.
 */
static void mend_boundary(GHashTable *table, Reader reader, Entity *name, Entity *next)
{
	if (name->type == ENTITY_PERSON && next->type == ENTITY_PERSON &&
	    name->end == next->start && name->end - name->start > 2 &&
	    is_accepted_person(table, &reader, name->start, name->end - 1) &&
	    is_accepted_person(table, &reader, name->end - 1, next->end))
		next->start = --name->end;
}

static void settle(GHashTable *table, const TaggerText *text)
{
	Reader reader = { text->text, 0 };
	size_t kept = 0;

	for (size_t i = 0; i < text->entities->len; i++) {
		Entity name = g_array_index(text->entities, Entity, i);

		if (i + 1 < text->entities->len)
			mend_boundary(table, reader, &name,
				      &g_array_index(text->entities, Entity, i + 1));

		Evidence evidence = evidence_of(table, read_spelling(&reader, &name).whole);

		/* One character may be both a surname and a country. */
		if (name.end - name.start > 1)
			name.type = agreed_type(evidence, name.type);
		if (evidence.accepted & 1 << name.type)
			g_array_index(text->entities, Entity, kept++) = name;
	}
	g_array_set_size(text->entities, kept);
}

size_t article_evidence_apply(const TaggerText *texts, size_t count, const GByteArray *supports,
			      size_t first)
{
	g_autoptr(GHashTable) table = g_hash_table_new(NULL, NULL);
	size_t total = 0;

	for (const TaggerText *text = texts; text < texts + count; text++) {
		if (text->entities->len)
			gather(table, text, supports->data + first + total);
		total += text->entities->len;
	}
	for (const TaggerText *text = texts; text < texts + count; text++)
		settle(table, text);
	return total;
}
