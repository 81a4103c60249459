/*
 * Turns the neural network's per-character labels into named entities, and corrects each entity
 * with hand-written rules.
 */
#include "decode_names.h"
#include "org_names.h"
#include "rule_helpers.h"

void names_put(Names *names, Entity name)
{
	size_t first = 0, next;

	while (first < names->count && names->items[first].end <= name.start)
		first++;
	for (next = first; next < names->count && names->items[next].start < name.end;)
		next++;
	memmove(names->items + first + 1, names->items + next,
		(names->count - next) * sizeof(Entity));
	names->items[first] = name;
	names->count = names->count + 1 - (next - first);
}

const Entity *names_at(const Names *names, uint32_t at)
{
	for (const Entity *name = names->items; name < names->items + names->count; name++) {
		if (at < name->end)
			return name->start <= at ? name : NULL;
	}
	return NULL;
}

/* Returns whether a place is only a common noun, such as 开发区, 大城市 or 西部. */
static bool is_kind_of_place(const Sentence *sentence, const Entity *name)
{
	if (name->type != ENTITY_POSITION)
		return false;

	uint32_t noun = suffix_length(sentence, name, TERM_PLACE_NOUN)
				?: suffix_length(sentence, name, TERM_PART);
	uint32_t end = name->end - noun;

	return noun && !is_listed(sentence, name) &&
	       (end - name->start < 2 || span_is_ordinary(sentence, name->start, end) ||
		span_is_term(sentence, name->start, end, TERM_PART));
}

/* Appends a name, or joins it to the previous name. If the two overlap, only the first is kept. */
static void append_name(const Sentence *sentence, Names *names, Entity name)
{
	Entity *last = names->count ? names->items + names->count - 1 : NULL;

	if (name.start == name.end || (last && last->end > name.start))
		return;
	if (is_kind_of_place(sentence, &name)) {
		if (last && last->type == ENTITY_POSITION && last->end == name.start &&
		    suffix_length(sentence, &name, TERM_PLACE_NOUN))
			last->end = name.end;
		return;
	}
	if (last && rules_is_same_person(sentence, last, &name))
		last->end = name.end;
	else
		names->items[names->count++] = name;
}

static void add_name(const Sentence *sentence, Names *names, Entity name)
{
	rules_apply(sentence, &name);
	if (!rules_joins_countries(sentence, &name)) {
		append_name(sentence, names, name);
		return;
	}
	for (uint32_t at = name.start; at < name.end; at++)
		append_name(sentence, names, (Entity){ at, at + 1, ENTITY_POSITION });
}

/*
 * Splits a place from the larger one that it is in, and drops the part of that one which may stand
 * between them: 加沙地带北部加沙城 becomes 加沙地带 and 加沙城.
 */
static void add_nested_places(const Sentence *sentence, Names *names, Entity name)
{
	if (name.type != ENTITY_POSITION) {
		add_name(sentence, names, name);
		return;
	}

	uint32_t outer_end = name.start + span_prefix(sentence, name.start, name.end, TERM_PLACE);
	uint32_t part = span_prefix(sentence, outer_end, name.end, TERM_PART);
	Entity inner = { outer_end + part, name.end, ENTITY_POSITION };

	if (outer_end > name.start && length_of(&inner) >= 3 &&
	    !is_term(sentence, &inner, TERM_PLACE_NOUN) &&
	    (part || is_term(sentence, &inner, TERM_PLACE) ||
	     span_class(sentence, inner.start, inner.end, WELL_KNOWN) > WORD_ORDINARY)) {
		add_name(sentence, names, (Entity){ name.start, outer_end, ENTITY_POSITION });
		name = inner;
	}
	add_name(sentence, names, name);
}

/* Splits a name at commas, because the network sometimes labels a whole list as one name. */
static void add_name_list(const Sentence *sentence, Names *names, Entity list)
{
	for (uint32_t at = list.start; at < list.end && list.type != ENTITY_ORG; at++) {
		if (char_is_among(sentence->text.chars[at], "、,")) {
			add_name(sentence, names, (Entity){ list.start, at, list.type });
			list.start = at + 1;
		}
	}
	add_nested_places(sentence, names, list);
}

/*
 * Retags foreign-sounding names as places where they are listed next to a place. One pass in each
 * direction covers a whole list.
 */
static void follow_lists(const Sentence *sentence, Names *names)
{
	for (size_t i = 1; i < names->count; i++)
		rules_follow_list(sentence, names->items + i, names->items + i - 1);
	for (size_t i = names->count; i-- > 1;)
		rules_follow_list(sentence, names->items + i - 1, names->items + i);
}

/* Returns whether the first character of a padded name stands apart from the text before it. */
static bool starts_alone(const Sentence *sentence, const Names *names, const Entity *name)
{
	uint32_t at = name->start;
	const Entity *covering = names_at(names, at);
	gunichar before = char_at(sentence, at - 1);

	if (covering && covering->start < at)
		return false;
	/* In a heading with a space after every character, no two of them are a name. */
	if (before == ' ')
		return !char_is_han(char_at(sentence, at - 2)) ||
		       char_is_han(char_at(sentence, at - 3)) || names_at(names, at - 2);
	return !char_is_han(before) || char_is_among(before, "有和与及是") ||
	       follows_title(sentence, name) || (covering && covering->type == ENTITY_PERSON);
}

static bool ends_alone(const Sentence *sentence, const Entity *name)
{
	gunichar after = char_at(sentence, name->end);

	return !char_is_han(after) || char_is_among(after, "等和") ||
	       precedes(sentence, name, TERM_AFTER_PERSON) || precedes(sentence, name, TERM_TITLE);
}

/* Returns whether two characters are a surname and a given name, and not a word such as 方法. */
static bool spells_person(const Sentence *sentence, gunichar first, gunichar second)
{
	const gunichar chars[] = { first, second };
	const Sentence pair = { sentence->model, sentence->dictionary, { chars, NULL, 2 } };

	return char_is_han(second) && !is_common_word(&pair, 0, 2) &&
	       (span_is_term(&pair, 0, 1, TERM_SURNAME) ||
		span_is_term(&pair, 0, 1, TERM_WORD_SURNAME));
}

/*
 * Finds two-character names that are padded with spaces to the width of three characters, as in a
 * list of names: 王　岚. The network reads such a space as a comma.
 */
static void find_padded_names(const Sentence *sentence, Names *names)
{
	const gunichar *chars = sentence->text.chars;

	for (uint32_t at = 0; at + 2 < sentence->text.length; at++) {
		if (chars[at + 1] != ' ')
			continue;

		Entity name = { at, at + (chars[at + 2] == ' ' ? 4 : 3), ENTITY_PERSON };

		if (spells_person(sentence, chars[at], char_at(sentence, name.end - 1)) &&
		    starts_alone(sentence, names, &name) && ends_alone(sentence, &name))
			names_put(names, name);
	}
}

/* Returns whether a word begins with the full name of a well-known person: 邓小平理论. */
static bool opens_with_person(const Sentence *sentence, uint32_t start, uint32_t end)
{
	return end - start >= 5 && span_is_term(sentence, start, start + 1, TERM_SURNAME) &&
	       span_class(sentence, start, start + 3, WELL_KNOWN) == WORD_PERSON;
}

void names_read(const Sentence *sentence, Names *names)
{
	names->count = 0;
	for (uint32_t start = 0, end; start < sentence->text.length; start = end) {
		const Label *label = label_at(sentence, start);

		end = word_end_after(sentence, start);
		if (label->named)
			add_name_list(sentence, names, (Entity){ start, end, label->type });
		else if (end - start > 1 && span_is_term(sentence, start, end, TERM_PLACE))
			add_name(sentence, names, (Entity){ start, end, ENTITY_POSITION });
		else if (opens_with_person(sentence, start, end))
			add_name(sentence, names, (Entity){ start, start + 3, ENTITY_PERSON });
	}
	follow_lists(sentence, names);
	find_padded_names(sentence, names);
	org_names_find(sentence, names);
}
