/*
 * Each rule is about a kind of slip, never about one name, and sees one name in its sentence. It
 * may move the name's ends or change its type, or drop it by leaving it empty. What the rules
 * know of the world is in the dictionary and in share/words/names.txt.
 */
#include "rules.h"
#include "gaoku/text.h"

/* The dictionary is full of slips too. It is believed where it has seen a word this often. */
enum { WELL_KNOWN = 50 };

static uint32_t length_of(const Entity *name)
{
	return name->end - name->start;
}

static void drop(Entity *name)
{
	name->end = name->start;
}

static bool is(const Passage *passage, const Entity *name, TermKind kind)
{
	return passage_is(passage, name->start, name->end, kind);
}

static bool is_well_known(const Passage *passage, const Entity *name, WordClass class)
{
	return passage_class(passage, name->start, name->end, WELL_KNOWN) == class;
}

/* The length of such a term at the name's end, or 0. */
static uint32_t ending(const Passage *passage, const Entity *name, TermKind kind)
{
	return passage_suffix(passage, name->start, name->end, kind);
}

/* The length of such a term after the name, or 0. It must end where a word does. */
static uint32_t sequel(const Passage *passage, const Entity *name, TermKind kind)
{
	uint32_t length = passage_prefix(passage, name->end, passage->sentence.length, kind);

	return passage_is_boundary(passage, name->end + length) ? length : 0;
}

static bool is_mark(gunichar c)
{
	return !char_is_han(c) && !g_unichar_isalnum(c);
}

static bool ends_by_closing(const gunichar *chars, const Entity *name)
{
	gunichar closer = chars[name->end - 1], opener = U'“';

	if (closer != U'”' && !g_unichar_get_mirror_char(closer, &opener))
		return false;
	for (uint32_t at = name->start; at < name->end; at++) {
		if (chars[at] == opener)
			return true;
	}
	return false;
}

/* Marks at either end are no part of a name, unless they close a bracket inside it. */
static void trim_marks(const Passage *passage, Entity *name)
{
	const gunichar *chars = passage->sentence.chars;

	while (length_of(name) && is_mark(chars[name->start]))
		name->start++;
	while (length_of(name) && is_mark(chars[name->end - 1]) && !ends_by_closing(chars, name))
		name->end--;
}

/* The network has a second label for people, which is mostly wrong about unknown words. */
static void drop_guesses(const Passage *passage, Entity *name)
{
	if (name->type == ENTITY_PERSON && !passage_label(passage, name->start)->sure &&
	    passage_class(passage, name->start, name->end, 0) != WORD_PERSON)
		drop(name);
}

/* 王教授 is 王, and 总经理张明 is 张明. */
static void trim_titles(const Passage *passage, Entity *name)
{
	if (name->type != ENTITY_PERSON)
		return;
	name->end -= ending(passage, name, TERM_TITLE);
	for (uint32_t at = name->end; at > name->start; at--) {
		if (name->end - at >= 2 && passage_suffix(passage, name->start, at, TERM_TITLE))
			name->start = at;
	}
}

/* So are 王氏 and 王某, and 老薛 is 薛. But 老舍, whom the dictionary knows, is 老舍. */
static void trim_familiar(const Passage *passage, Entity *name)
{
	if (name->type != ENTITY_PERSON || length_of(name) != 2 ||
	    passage_class(passage, name->start, name->end, WELL_KNOWN) != WORD_UNKNOWN)
		return;
	if (ending(passage, name, TERM_AFTER_SURNAME))
		name->end--;
	else if (passage_is(passage, name->start, name->start + 1, TERM_BEFORE_SURNAME))
		name->start++;
}

/* A name that is the head or the tail of a listed place in the text is that place. */
static void complete_place(const Passage *passage, Entity *name)
{
	if (name->type == ENTITY_ORG || length_of(name) < 2 || is(passage, name, TERM_PLACE))
		return;

	uint32_t onward =
		passage_prefix(passage, name->start, passage->sentence.length, TERM_PLACE);
	uint32_t back = passage_suffix(passage, 0, name->end, TERM_PLACE);

	if (onward > length_of(name))
		name->end = name->start + onward;
	else if (back > length_of(name))
		name->start = name->end - back;
}

/* A person who runs into a listed organisation, or ends in one, is a branch of that. */
static void complete_org(const Passage *passage, Entity *name)
{
	for (uint32_t at = name->start; name->type == ENTITY_PERSON && at < name->end; at++) {
		uint32_t length = passage_prefix(passage, at, passage->sentence.length, TERM_ORG);

		if (length >= 3 && at + length >= name->end)
			*name = (Entity){ name->start, at + length, ENTITY_ORG };
	}
}

/* The network may leave off a name's last character, if that can be a word. */
static void complete_person(const Passage *passage, Entity *name)
{
	if (name->type != ENTITY_PERSON || length_of(name) < 2 ||
	    name->end == passage->sentence.length || !passage_is_boundary(passage, name->end + 1))
		return;
	if (passage_class(passage, name->start, name->end + 1, 0) == WORD_PERSON &&
	    !is_well_known(passage, name, WORD_PERSON))
		name->end++;
}

/* A listed place or organisation is nothing else. */
static void trust_lists(const Passage *passage, Entity *name)
{
	if (is(passage, name, TERM_PLACE))
		name->type = ENTITY_POSITION;
	else if (is(passage, name, TERM_ORG))
		name->type = ENTITY_ORG;
}

/* 法军 and 德方 are sides, not people. */
static void drop_sides(const Passage *passage, Entity *name)
{
	if (name->type == ENTITY_PERSON &&
	    passage_is(passage, name->start, name->start + 1, TERM_SHORT) &&
	    passage_is(passage, name->start + 1, name->end, TERM_SIDE))
		drop(name);
}

static bool could_be_foreign_place(const Passage *passage, const Entity *name)
{
	return name->type == ENTITY_PERSON && length_of(name) >= 3 &&
	       !is_well_known(passage, name, WORD_PERSON);
}

/* Foreign places sound like people. But no person follows 位于, has a 南部, or ends in 斯克. */
static void recognise_place(const Passage *passage, Entity *name)
{
	if (!could_be_foreign_place(passage, name))
		return;
	if (passage_suffix(passage, 0, name->start, TERM_BEFORE_PLACE) ||
	    sequel(passage, name, TERM_AFTER_PLACE) || sequel(passage, name, TERM_PART))
		name->type = ENTITY_POSITION;
	/* A Chinese name, of three characters, may end in anything. */
	if (length_of(name) > 3 && ending(passage, name, TERM_PLACE_ENDING))
		name->type = ENTITY_POSITION;
}

/* The dictionary's tags for short names are too often ordinary ones: 合肥 is a verb there. */
static bool may_look_ordinary(const Passage *passage, const Entity *name)
{
	if (name->type == ENTITY_PERSON)
		return length_of(name) == 3;
	if (name->type == ENTITY_POSITION)
		return length_of(name) == 2 || is(passage, name, TERM_PLACE);
	return ending(passage, name, TERM_ORG_ENDING) || is(passage, name, TERM_ORG);
}

/* 高速公路 is no place, and 新时代 no organisation. */
static void drop_ordinary(const Passage *passage, Entity *name)
{
	uint32_t start = name->start;

	if (may_look_ordinary(passage, name))
		return;
	if (passage_class(passage, start, name->end, 0) == WORD_UNKNOWN)
		start += passage_prefix(passage, start, name->end - 1, TERM_MODIFIER);
	if (passage_is_ordinary(passage, start, name->end))
		drop(name);
}

/* 新疆北部 is in 新疆. */
static void trim_parts(const Passage *passage, Entity *name)
{
	for (uint32_t part;
	     name->type == ENTITY_POSITION && (part = ending(passage, name, TERM_PART));) {
		Entity rest = { name->start, name->end - part, ENTITY_POSITION };

		if (length_of(&rest) < 3 && !is(passage, &rest, TERM_PLACE) &&
		    !is(passage, &rest, TERM_SHORT) && !is_well_known(passage, &rest, WORD_PLACE))
			return;
		*name = rest;
	}
}

/* 法国政府 speaks for 法国. */
static void trim_rulers(const Passage *passage, Entity *name)
{
	Entity rest = { name->start, name->end - ending(passage, name, TERM_RULERS),
			ENTITY_POSITION };

	if (rest.end < name->end && is(passage, &rest, TERM_PLACE))
		*name = rest;
}

/* 中国队 and 法国议会 are organisations. */
static void join_bodies(const Passage *passage, Entity *name)
{
	if (name->type != ENTITY_POSITION)
		return;
	name->end += sequel(passage, name, TERM_BODY);
	if (ending(passage, name, TERM_BODY))
		name->type = ENTITY_ORG;
}

static void (*const rules[])(const Passage *passage, Entity *name) = {
	/* Where the name begins and ends, */
	trim_marks,
	drop_guesses,
	trim_titles,
	trim_familiar,
	complete_place,
	complete_org,
	complete_person,
	/* what it is, */
	trust_lists,
	drop_sides,
	recognise_place,
	/* and what goes with a place. */
	trim_parts,
	trim_rulers,
	drop_ordinary,
	join_bodies,
};

void rules_mend(const Passage *passage, Entity *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(rules) && length_of(name); i++)
		rules[i](passage, name);
}

bool rules_joins_countries(const Passage *passage, const Entity *name)
{
	const gunichar *chars = passage->sentence.chars + name->start;

	for (uint32_t at = name->start; at < name->end; at++) {
		if (!passage_is(passage, at, at + 1, TERM_SHORT))
			return false;
	}
	/* Foreign names are spelled with the same characters, but for 中. */
	if (name->type != ENTITY_POSITION)
		return length_of(name) == 2 && (chars[0] == U'中' || chars[1] == U'中');
	return length_of(name) <= 3 && !is(passage, name, TERM_PLACE) &&
	       !is_well_known(passage, name, WORD_PLACE);
}

static bool is_link(gunichar c)
{
	return c == U'·' || c == U'•' || c == '-';
}

bool rules_continues(const Passage *passage, const Entity *name, const Entity *next)
{
	return name->type == ENTITY_PERSON && next->type == ENTITY_PERSON &&
	       name->end + 1 == next->start && is_link(passage->sentence.chars[name->end]);
}

void rules_follow_list(const Passage *passage, Entity *name, const Entity *neighbour)
{
	uint32_t gap = MIN(name->end, neighbour->end);

	if (neighbour->type == ENTITY_POSITION && gap + 1 == MAX(name->start, neighbour->start) &&
	    passage->sentence.chars[gap] == U'、' && could_be_foreign_place(passage, name))
		name->type = ENTITY_POSITION;
}
