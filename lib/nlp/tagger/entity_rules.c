/* The tagger's rules that correct the type of a name, and that handle adjacent names. */
#include "rule_helpers.h"

/*
 * If a name is in the list of known places or organisations, gives it that type, whatever the
 * neural network said.
 */
static void trust_lists(const Sentence *sentence, Entity *name)
{
	if (is_term(sentence, name, TERM_PLACE))
		name->type = ENTITY_POSITION;
	else if (is_term(sentence, name, TERM_ORG))
		name->type = ENTITY_ORG;
}

/*
 * Discards words such as 法军 and 德方 that were tagged as names, but mean a country's army or its
 * side in talks.
 */
static void drop_sides(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_ORG &&
	    span_is_term(sentence, name->start, name->start + 1, TERM_SHORT_PLACE) &&
	    span_is_term(sentence, name->start + 1, name->end, TERM_SIDE))
		drop(name);
}

/*
 * Drops weapons, storms and projects, whose names look like people's but are quoted or precede a
 * noun.
 */
static void drop_things(const Sentence *sentence, Entity *name)
{
	bool is_quoted = is_between(sentence, name, U'“', U'”');
	bool is_ship = is_quoted && char_at(sentence, name->end + 1) == U'号';
	bool has_model_number = char_at(sentence, name->end) == '-' &&
				char_at(sentence, name->end + 1) < 0x80 &&
				g_ascii_isalnum(char_at(sentence, name->end + 1));

	if (name->type != ENTITY_PERSON)
		return;
	if (is_ship || has_model_number ||
	    (!is_well_known(sentence, name, WORD_PERSON) &&
	     (is_quoted || following_length(sentence, name, TERM_THING))))
		drop(name);
}

/*
 * Drops a name that is part of an idiom in the dictionary, or that repeats a character in the way
 * that set phrases do, like 金山银山.
 */
static void drop_idioms(const Sentence *sentence, Entity *name)
{
	enum { IDIOM_CHARS = 4 };
	const gunichar *chars = sentence->text.chars + name->start;

	if (length_of(name) >= IDIOM_CHARS) {
		bool is_parallel = length_of(name) % 2 == 0 && char_is_han(chars[0]) &&
				   (chars[0] == chars[2]) != (chars[1] == chars[3]);

		if (is_parallel && name->type != ENTITY_ORG && !sounds_foreign(sentence, name) &&
		    !is_listed(sentence, name) && !suffix_length(sentence, name, TERM_PLACE_ENDING))
			drop(name);
		return;
	}
	if (name->type != ENTITY_PERSON)
		return;
	for (uint32_t end = MAX(name->end, IDIOM_CHARS);
	     end <= MIN(name->start + IDIOM_CHARS, sentence->text.length); end++) {
		if (span_class(sentence, end - IDIOM_CHARS, end, 0) == WORD_ORDINARY &&
		    !is_term(sentence, name, TERM_SURNAME) &&
		    !is_well_known(sentence, name, WORD_PERSON))
			drop(name);
	}
}

/* Retags a country's short form as a place, unless a title shows that it is a surname. */
static void recognise_short_place(const Sentence *sentence, Entity *name)
{
	if (is_term(sentence, name, TERM_SHORT_PLACE) && !is_term(sentence, name, TERM_SURNAME) &&
	    !precedes(sentence, name, TERM_TITLE))
		name->type = ENTITY_POSITION;
}

/* Retags a name as a person if it follows a title, has the form of one and is not a known place. */
static void recognise_person(const Sentence *sentence, Entity *name)
{
	if (name->type == ENTITY_PERSON || length_of(name) < 3 || !follows_title(sentence, name) ||
	    is_listed(sentence, name) ||
	    span_class(sentence, name->start, name->end, 0) == WORD_PLACE)
		return;

	bool is_chinese = name->type == ENTITY_POSITION && length_of(name) == 3 &&
			  span_is_term(sentence, name->start, name->start + 1, TERM_SURNAME) &&
			  !suffix_length(sentence, name, TERM_PLACE_ENDING);

	if (is_chinese || sounds_foreign(sentence, name))
		name->type = ENTITY_PERSON;
}

static bool could_be_foreign_place(const Sentence *sentence, const Entity *name)
{
	return name->type == ENTITY_PERSON &&
	       length_of(name) >= (sounds_foreign(sentence, name) ? 2 : 3) &&
	       !is_well_known(sentence, name, WORD_PERSON) && !follows_title(sentence, name);
}

/*
 * Retags a person as a foreign place where the context shows that it is one. A person's name does
 * not follow 位于 ("located in"), precede 南部 ("southern part") or end in 斯克 ("-sk").
 */
static void recognise_place(const Sentence *sentence, Entity *name)
{
	if (!could_be_foreign_place(sentence, name))
		return;
	if (span_suffix(sentence, 0, name->start, TERM_BEFORE_PLACE) ||
	    (span_suffix(sentence, 0, name->start, TERM_PART) && sounds_foreign(sentence, name)) ||
	    following_length(sentence, name, TERM_AFTER_PLACE) ||
	    following_length(sentence, name, TERM_PART))
		name->type = ENTITY_POSITION;
	/* A person after 在 ("at") is followed by a verb or a noun, and does not end the phrase. */
	if (char_at(sentence, name->start - 1) == U'在' && char_at(sentence, name->end) == U'、' &&
	    sounds_foreign(sentence, name))
		name->type = ENTITY_POSITION;
	/* A Chinese personal name has up to three characters and may end in any character. */
	if (length_of(name) > 3 && suffix_length(sentence, name, TERM_PLACE_ENDING))
		name->type = ENTITY_POSITION;
}

/*
 * Returns whether a name is kept even if the dictionary calls it an ordinary word. The dictionary
 * often mistags short names: it has 合肥 as a verb and 老舍 as a common noun.
 */
static bool may_look_ordinary(const Sentence *sentence, const Entity *name)
{
	if (name->type == ENTITY_PERSON)
		return (length_of(name) == 3 &&
			(span_is_term(sentence, name->start, name->start + 1, TERM_SURNAME) ||
			 !is_common_word(sentence, name->start, name->end))) ||
		       (length_of(name) == 2 && label_at(sentence, name->start)->reliable &&
			span_is_term(sentence, name->start, name->start + 1, TERM_BEFORE_SURNAME));
	if (name->type == ENTITY_POSITION)
		return length_of(name) == 2 || is_term(sentence, name, TERM_PLACE);
	return suffix_length(sentence, name, TERM_ORG_ENDING) || is_term(sentence, name, TERM_ORG);
}

/* Drops names made of ordinary words: 高速公路 is not a place, and 新时代 not an organisation. */
static void drop_ordinary(const Sentence *sentence, Entity *name)
{
	uint32_t start = name->start;

	if (may_look_ordinary(sentence, name))
		return;
	if (span_class(sentence, start, name->end, 0) == WORD_UNKNOWN)
		start += span_prefix(sentence, start, name->end - 1, TERM_MODIFIER);
	if (span_is_ordinary(sentence, start, name->end))
		drop(name);
}

/* Reduces a part of a place to the place itself: 新疆北部 becomes 新疆. */
static void trim_parts(const Sentence *sentence, Entity *name)
{
	for (uint32_t part;
	     name->type == ENTITY_POSITION && (part = suffix_length(sentence, name, TERM_PART));) {
		Entity rest = { name->start, name->end - part, ENTITY_POSITION };

		if (length_of(&rest) < 3 && !is_term(sentence, &rest, TERM_PLACE) &&
		    !is_term(sentence, &rest, TERM_SHORT_PLACE) &&
		    !is_well_known(sentence, &rest, WORD_PLACE))
			return;
		*name = rest;
	}
}

/* Reduces a government to its place or leader: 法国政府 becomes 法国, and 省政府 nothing. */
static void trim_government(const Sentence *sentence, Entity *name)
{
	Entity rest = { name->start, name->end - suffix_length(sentence, name, TERM_GOVERNMENT),
			ENTITY_POSITION };

	if (rest.end == name->end || is_term(sentence, name, TERM_ORG))
		return;
	if (is_term(sentence, &rest, TERM_PLACE) || is_term(sentence, &rest, TERM_SHORT_PLACE))
		*name = rest;
	else if (length_of(&rest) > 1 && sounds_foreign(sentence, &rest))
		*name = (Entity){ rest.start, rest.end, ENTITY_PERSON };
	else if (length_of(&rest) <= 2 || span_is_ordinary(sentence, rest.start, rest.end))
		drop(name);
}

/*
 * Joins a place name and a following word for an institution or team into one organisation, such as
 * 中国队 or 法国议会.
 */
static void join_bodies(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_POSITION)
		return;

	uint32_t body = span_prefix(sentence, name->end, sentence->text.length, TERM_BODY);

	if (body && ends_org(sentence, name->end + body))
		name->end += body;
	if (suffix_length(sentence, name, TERM_BODY))
		name->type = ENTITY_ORG;
}

void rules_apply(const Sentence *sentence, Entity *name)
{
	static Rule *const rules[] = {
		fix_boundaries,
		trim_org,
		/* These rules correct the name's type. */
		trust_lists,
		drop_sides,
		drop_things,
		drop_idioms,
		recognise_place,
		recognise_short_place,
		recognise_person,
		/*
		 * The following rules handle ordinary words that were tagged as names, and words
		 * that are attached to a place name.
		 */
		trim_parts,
		trim_government,
		drop_ordinary,
		drop_false_org,
		join_bodies,
	};

	apply_rules(rules, G_N_ELEMENTS(rules), sentence, name);
}

/* Recognises abbreviations of countries that, unlike most, seldom occur in transliterated names. */
static bool is_seldom_phonetic(gunichar c)
{
	return c == U'中' || c == U'美' || c == U'俄';
}

bool rules_joins_countries(const Sentence *sentence, const Entity *name)
{
	const gunichar *chars = sentence->text.chars + name->start;

	for (uint32_t at = name->start; at < name->end; at++) {
		if (!span_is_term(sentence, at, at + 1, TERM_SHORT_PLACE))
			return false;
	}
	if (length_of(name) < 2 || is_listed(sentence, name))
		return false;
	if (name->type != ENTITY_POSITION)
		return length_of(name) == 2 &&
		       (is_seldom_phonetic(chars[0]) || is_seldom_phonetic(chars[1]));
	/*
	 * A well-known place name is split only before a word for relations. One with 中, such as
	 * 中非, usually means China and another party, unless a preposition or the like marks a
	 * place.
	 */
	bool is_marked = char_at(sentence, name->start - 1) == U'在' ||
			 precedes(sentence, name, TERM_PLACE_ENDING) ||
			 precedes(sentence, name, TERM_TITLE);
	bool has_china = chars[0] == U'中' || chars[length_of(name) - 1] == U'中';

	return length_of(name) <= 3 && !is_term(sentence, name, TERM_POSSIBLE_PLACE) &&
	       (!is_well_known(sentence, name, WORD_PLACE) || (has_china && !is_marked) ||
		following_length(sentence, name, TERM_RELATIONS));
}

bool rules_is_same_person(const Sentence *sentence, const Entity *name, const Entity *next)
{
	if (name->type != ENTITY_PERSON || next->type != ENTITY_PERSON)
		return false;
	if (name->end == next->start)
		return sounds_foreign(sentence, name) && sounds_foreign(sentence, next) &&
		       !is_well_known(sentence, name, WORD_PERSON);
	return name->end + 1 == next->start && is_name_joiner(sentence, name->end);
}

void rules_follow_list(const Sentence *sentence, Entity *name, const Entity *neighbour)
{
	uint32_t gap = MIN(name->end, neighbour->end);

	if (neighbour->type == ENTITY_POSITION && gap + 1 == MAX(name->start, neighbour->start) &&
	    sentence->text.chars[gap] == U'、' && length_of(name) >= 3 &&
	    could_be_foreign_place(sentence, name))
		name->type = ENTITY_POSITION;
}
