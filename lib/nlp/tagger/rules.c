/* The rules for what a name is, and for names that stand together. */
#include "rule.h"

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

static bool is_quoted(const Passage *passage, const Entity *name)
{
	const gunichar *chars = passage->sentence.chars;

	return name->start > 0 && name->end < passage->sentence.length &&
	       chars[name->start - 1] == U'“' && chars[name->end] == U'”';
}

/* Weapons, storms and projects have names like people's, but in quotes or before a noun. */
static void drop_things(const Passage *passage, Entity *name)
{
	if (name->type == ENTITY_PERSON && !is_well_known(passage, name, WORD_PERSON) &&
	    (is_quoted(passage, name) || sequel(passage, name, TERM_THING)))
		drop(name);
}

static bool could_be_foreign_place(const Passage *passage, const Entity *name)
{
	return name->type == ENTITY_PERSON &&
	       length_of(name) >= (sounds_foreign(passage, name) ? 2 : 3) &&
	       !is_well_known(passage, name, WORD_PERSON) && !follows_title(passage, name);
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

/* The dictionary's tags for short names are too often ordinary ones: 合肥 is a verb, 老舍 a noun.
 */
static bool may_look_ordinary(const Passage *passage, const Entity *name)
{
	if (name->type == ENTITY_PERSON)
		return length_of(name) == 3 ||
		       (length_of(name) == 2 && passage_label(passage, name->start)->sure &&
			passage_is(passage, name->start, name->start + 1, TERM_BEFORE_SURNAME));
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

void rules_mend(const Passage *passage, Entity *name)
{
	static Rule *const rules[] = {
		mend_bounds,
		/* What the name is, */
		trust_lists,
		drop_sides,
		drop_things,
		recognise_place,
		/* and what goes with a place. */
		trim_parts,
		trim_rulers,
		drop_ordinary,
		join_bodies,
	};

	apply(rules, G_N_ELEMENTS(rules), passage, name);
}

/* Foreign names are spelled with the characters that stand for countries, but seldom with these. */
static bool is_no_sound(gunichar c)
{
	return c == U'中' || c == U'美' || c == U'俄';
}

bool rules_joins_countries(const Passage *passage, const Entity *name)
{
	const gunichar *chars = passage->sentence.chars + name->start;

	for (uint32_t at = name->start; at < name->end; at++) {
		if (!passage_is(passage, at, at + 1, TERM_SHORT))
			return false;
	}
	if (name->type != ENTITY_POSITION)
		return length_of(name) == 2 && (is_no_sound(chars[0]) || is_no_sound(chars[1]));
	/* 中非 is a place, but not in 中非合作. */
	return length_of(name) <= 3 && !is(passage, name, TERM_PLACE) &&
	       (!is_well_known(passage, name, WORD_PLACE) || sequel(passage, name, TERM_TIES));
}

bool rules_continues(const Passage *passage, const Entity *name, const Entity *next)
{
	if (name->type != ENTITY_PERSON || next->type != ENTITY_PERSON)
		return false;
	if (name->end == next->start)
		return sounds_foreign(passage, name) && sounds_foreign(passage, next) &&
		       !is_well_known(passage, name, WORD_PERSON);
	return name->end + 1 == next->start && passage_is_link(passage, name->end);
}

void rules_follow_list(const Passage *passage, Entity *name, const Entity *neighbour)
{
	uint32_t gap = MIN(name->end, neighbour->end);

	if (neighbour->type == ENTITY_POSITION && gap + 1 == MAX(name->start, neighbour->start) &&
	    passage->sentence.chars[gap] == U'、' && length_of(name) >= 3 &&
	    could_be_foreign_place(passage, name))
		name->type = ENTITY_POSITION;
}
