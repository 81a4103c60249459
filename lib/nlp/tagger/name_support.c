/*
 * Judges each name by its form and its neighbours. The network takes many short words and slogans
 * for names, so a span with such a form needs a sign that it is one, such as a title beside it.
 */
#include "name_support.h"
#include "rule_helpers.h"

/* Returns whether a name stands next to another of its type, alone or in a list. */
static bool has_like_neighbour(const Sentence *sentence, const Names *names, size_t index)
{
	for (size_t i = MAX(index, 1); i <= index + 1 && i < names->count; i++) {
		const Entity *left = names->items + i - 1, *right = left + 1;
		uint32_t gap = right->start - left->end;

		if (left->type == right->type &&
		    (gap == 0 || (gap <= 2 && char_at(sentence, left->end) == ' ') ||
		     (gap == 1 && char_is_among(char_at(sentence, left->end), "、和与/"))))
			return true;
	}
	return false;
}

static bool is_marked_person(const Sentence *sentence, const Entity *name)
{
	Entity spaced = { name->start - (char_at(sentence, name->start - 1) == ' '), name->end,
			  ENTITY_PERSON };

	return follows_title(sentence, &spaced) || precedes(sentence, name, TERM_TITLE) ||
	       following_length(sentence, name, TERM_AFTER_PERSON) ||
	       (is_nominal(sentence, name->start - 1) &&
		span_is_term(sentence, name->start - 1, name->start, TERM_ROLE_ENDING));
}

static bool contains_common_word(const Sentence *sentence, const Entity *name)
{
	for (uint32_t at = name->start; at + 2 <= name->end; at++) {
		if (is_common_word(sentence, at, at + 2))
			return true;
	}
	return false;
}

/* Judges a person's name of two characters that does not begin with a plain surname. */
static bool is_doubtful_pair(const Sentence *sentence, const Entity *name)
{
	WordClass class = span_class(sentence, name->start, name->end, 0);

	/* Before a noun, two sounds may be the start of a brand or a foreign word. */
	if (sounds_foreign(sentence, name))
		return class != WORD_PERSON && is_nominal(sentence, name->end);
	if (span_is_term(sentence, name->start, name->start + 1, TERM_PARTICLE))
		return true;
	if (!span_is_term(sentence, name->start, name->start + 1, TERM_WORD_SURNAME))
		return class != WORD_PERSON;

	bool is_in_phrase = is_nominal(sentence, name->start - 1) ||
			    is_nominal(sentence, name->end) ||
			    char_is_among(char_at(sentence, name->start - 1), "和与");

	/* The dictionary calls 林火 and 夏收 people, but it seldom has a real name of this form. */
	return class != WORD_UNKNOWN || is_in_phrase;
}

/* A given name is often a word, as in 林致远. That is no sign against it outside a noun phrase. */
static bool is_free_standing_name(const Sentence *sentence, const Entity *name)
{
	return span_is_term(sentence, name->start, name->start + 1, TERM_WORD_SURNAME) &&
	       !is_common_word(sentence, name->start, name->start + 2) &&
	       !is_nominal(sentence, name->start - 1) && !is_nominal(sentence, name->end);
}

static bool is_doubtful_person(const Sentence *sentence, const Entity *name)
{
	bool has_surname = span_is_term(sentence, name->start, name->start + 1, TERM_SURNAME);
	bool is_padded = char_at(sentence, name->start + 1) == ' ';

	if (length_of(name) == 1 || is_padded)
		return !has_surname;
	if (is_well_known(sentence, name, WORD_PERSON))
		return false;
	if (length_of(name) == 2)
		return !has_surname && is_doubtful_pair(sentence, name);
	if ((length_of(name) == 3 && has_surname) || sounds_foreign(sentence, name))
		return false;
	if (length_of(name) == 3 && is_free_standing_name(sentence, name))
		return false;
	for (uint32_t at = name->start; at < name->end; at++) {
		if (is_name_joiner(sentence, at))
			return false;
	}
	return length_of(name) > 4 || contains_common_word(sentence, name) ||
	       (length_of(name) == 3 && is_nominal(sentence, name->start - 1));
}

static bool is_marked_place(const Sentence *sentence, const Entity *name)
{
	return is_term(sentence, name, TERM_PLACE) ||
	       span_suffix(sentence, 0, name->start, TERM_BEFORE_PLACE) ||
	       following_length(sentence, name, TERM_AFTER_PLACE) ||
	       following_length(sentence, name, TERM_PART) ||
	       following_length(sentence, name, TERM_PLACE_ENDING);
}

static bool is_doubtful_place(const Sentence *sentence, const Entity *name)
{
	if (length_of(name) != 2 || is_term(sentence, name, TERM_POSSIBLE_PLACE) ||
	    char_is_among(char_at(sentence, name->start - 1), "在到赴"))
		return false;

	WordClass class = span_class(sentence, name->start, name->end, WELL_KNOWN);

	return (class == WORD_ORDINARY || class == WORD_PERSON) &&
	       !sounds_foreign(sentence, name) &&
	       !char_is_among(char_at(sentence, name->end - 1), "山江河湖海州城港岛县阳岭陆");
}

static bool is_marked_org(const Sentence *sentence, const Entity *name)
{
	return is_term(sentence, name, TERM_ORG) || precedes(sentence, name, TERM_TITLE) ||
	       is_between(sentence, name, U'《', U'》');
}

static bool is_doubtful_org(const Sentence *sentence, const Entity *name)
{
	WordClass class = span_class(sentence, name->start, name->end, 0);

	if (class == WORD_ORG || !char_is_han(char_at(sentence, name->start)))
		return false;
	/* In 新时代党的建设 and 越南党, 党 is a word of its own, "the Party". */
	if (char_at(sentence, name->end - 1) == U'党')
		return class == WORD_UNKNOWN &&
		       (char_at(sentence, name->end) == U'的' ||
			span_prefix(sentence, name->start, name->end, TERM_MODIFIER) ||
			span_is_term(sentence, name->start, name->end - 1, TERM_PLACE));
	if (suffix_length(sentence, name, TERM_ORG_ENDING))
		return is_common_word(sentence, name->start, name->end) &&
		       char_is_among(char_at(sentence, name->end - 1), "队团院");
	if (is_between(sentence, name, U'“', U'”'))
		return true;
	return length_of(name) <= 3 && !sounds_foreign(sentence, name) &&
	       !following_length(sentence, name, TERM_AFTER_ORG);
}

Support name_support(const Sentence *sentence, const Names *names, size_t index)
{
	typedef bool Test(const Sentence *sentence, const Entity *name);
	static const struct {
		Test *is_marked, *is_doubtful;
	} tests[] = {
		[ENTITY_PERSON] = { is_marked_person, is_doubtful_person },
		[ENTITY_POSITION] = { is_marked_place, is_doubtful_place },
		[ENTITY_ORG] = { is_marked_org, is_doubtful_org },
	};
	const Entity *name = names->items + index;

	if (tests[name->type].is_marked(sentence, name))
		return SUPPORT_CONFIRMED;
	if (has_like_neighbour(sentence, names, index) ||
	    !tests[name->type].is_doubtful(sentence, name))
		return SUPPORT_PLAIN;
	return SUPPORT_DOUBTFUL;
}
