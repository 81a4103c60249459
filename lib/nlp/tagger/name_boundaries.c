/* The tagger's rules that correct where a name begins and ends. */
#include "rule_helpers.h"

/*
 * A character that occurs this often as a word on its own, such as 提 or 来, is not taken as part
 * of a name.
 */
enum { COMMON_CHAR_FREQUENCY = 5000 };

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

/*
 * Removes punctuation from both ends of a name, unless it closes a bracket opened inside the name.
 */
static void trim_punctuation(const Sentence *sentence, Entity *name)
{
	const gunichar *chars = sentence->text.chars;

	while (length_of(name) && !char_is_letter(chars[name->start]))
		name->start++;
	while (length_of(name) && !char_is_letter(chars[name->end - 1]) &&
	       !ends_by_closing(chars, name))
		name->end--;
}

/*
 * Accepts an unknown word as a transliterated foreign name if it is long or follows a personal
 * title.
 */
static bool is_likely_foreigner(const Sentence *sentence, const Entity *name)
{
	return sounds_foreign(sentence, name) &&
	       (length_of(name) >= 3 || follows_title(sentence, name));
}

/*
 * Discards a person's name that has the neural network's less reliable label, which is mostly wrong
 * about unknown words. The name is kept if the dictionary knows it or it sounds foreign.
 */
static void drop_guesses(const Sentence *sentence, Entity *name)
{
	if (name->type == ENTITY_PERSON && !label_at(sentence, name->start)->reliable &&
	    span_class(sentence, name->start, name->end, 0) != WORD_PERSON &&
	    !is_likely_foreigner(sentence, name))
		drop(name);
}

/* Removes a title from a person's name: 王教授 becomes 王, and 总经理张明 becomes 张明. */
static void trim_titles(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_PERSON)
		return;
	name->end -= suffix_length(sentence, name, TERM_TITLE);
	for (uint32_t at = name->end; at > name->start; at--) {
		if (name->end - at >= 2 && span_suffix(sentence, name->start, at, TERM_TITLE))
			name->start = at;
	}
}

/*
 * Reduces 王氏 and 王某 to the surname 王, and 老薛 to 薛. Names in the dictionary, like 老舍,
 * stay.
 */
static void trim_surname_affix(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_PERSON || length_of(name) != 2 ||
	    span_class(sentence, name->start, name->end, WELL_KNOWN) != WORD_UNKNOWN)
		return;
	if (suffix_length(sentence, name, TERM_AFTER_SURNAME))
		name->end--;
	else if (span_is_term(sentence, name->start, name->start + 1, TERM_BEFORE_SURNAME))
		name->start++;
}

/*
 * Gives a name's first character back to the preceding word if together they form a well-known
 * word: 主席 团常务 becomes 主席团 常务.
 */
static void return_first_char(const Sentence *sentence, Entity *name)
{
	uint32_t before = word_start_before(sentence, name->start);
	bool leaves_full_name =
		length_of(name) == 4 && !sounds_foreign(sentence, name) &&
		span_is_term(sentence, name->start + 1, name->start + 2, TERM_SURNAME);

	if (name->type == ENTITY_PERSON && length_of(name) >= 3 &&
	    name->start - before >= (leaves_full_name ? 1 : 2) &&
	    is_common_word(sentence, before, name->start + 1))
		name->start++;
}

/*
 * Corrects a span that was tagged as a person but is really a function word followed by a country,
 * such as 和法国 or 向乌.
 */
static void trim_particle(const Sentence *sentence, Entity *name)
{
	Entity rest = { name->start + 1, name->end, ENTITY_POSITION };

	if (name->type != ENTITY_PERSON ||
	    !span_is_term(sentence, name->start, rest.start, TERM_PARTICLE))
		return;
	if (is_term(sentence, &rest, TERM_PLACE))
		*name = rest;
	else if (is_term(sentence, &rest, TERM_SHORT_PLACE))
		drop(name);
}

/* Extends a name that is the beginning or the end of a listed place to cover the whole place. */
static void complete_place(const Sentence *sentence, Entity *name)
{
	if (name->type == ENTITY_ORG || length_of(name) < 2 || is_term(sentence, name, TERM_PLACE))
		return;

	uint32_t onward = span_prefix(sentence, name->start, sentence->text.length, TERM_PLACE);
	uint32_t back = span_suffix(sentence, 0, name->end, TERM_PLACE);

	if (onward > length_of(name))
		name->end = name->start + onward;
	else if (back > length_of(name))
		name->start = name->end - back;
}

/* Gives a compass point back to the word after a place: 人民大会堂北 大厅. */
static void trim_direction(const Sentence *sentence, Entity *name)
{
	if (name->type == ENTITY_POSITION && length_of(name) > 3 &&
	    char_is_among(char_at(sentence, name->end - 1), "东南西北") &&
	    span_class(sentence, name->start, name->end, 0) == WORD_UNKNOWN &&
	    span_class(sentence, name->start, name->end - 1, WELL_KNOWN) != WORD_UNKNOWN)
		name->end--;
}

/*
 * Restores the last character of a person's name, which the network may take for a separate word.
 */
static void complete_person(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_PERSON || length_of(name) < 2 ||
	    name->end == sentence->text.length || !is_word_boundary(sentence, name->end + 1))
		return;
	if (span_class(sentence, name->start, name->end + 1, 0) == WORD_PERSON &&
	    !is_well_known(sentence, name, WORD_PERSON))
		name->end++;
}

/*
 * Returns whether a span is not already an entity, consists only of characters used to
 * transliterate foreign names, and has no meaning of its own.
 */
static bool is_unnamed_phonetic(const Sentence *sentence, uint32_t start, uint32_t end)
{
	double frequency = end - start == 1 ? COMMON_CHAR_FREQUENCY : 0;

	return !label_at(sentence, start)->named && span_sounds_foreign(sentence, start, end) &&
	       !span_is_term(sentence, start, end, TERM_SHORT_PLACE) &&
	       span_class(sentence, start, end, frequency) == WORD_UNKNOWN;
}

/* Extends a truncated foreign name, as in 泽 连斯基, over the phonetic characters beside it. */
static void complete_foreign(const Sentence *sentence, Entity *name)
{
	if (name->type != ENTITY_PERSON || length_of(name) < 2 || !sounds_foreign(sentence, name))
		return;

	uint32_t start = word_start_before(sentence, name->start);
	uint32_t end = word_end_after(sentence, name->end);

	if (start < name->start && is_unnamed_phonetic(sentence, start, name->start))
		name->start = start;
	if (end > name->end && is_unnamed_phonetic(sentence, name->end, end))
		name->end = end;
}

/*
 * Restores a foreign name's last character if it formed a word with the verb after it, like 胡说.
 */
static void complete_speaker(const Sentence *sentence, Entity *name)
{
	const gunichar *next = sentence->text.chars + name->end;

	if (name->type != ENTITY_PERSON || length_of(name) < 3 ||
	    name->end + 1 >= sentence->text.length)
		return;
	bool joins_verb = char_is_among(next[1], "说称") &&
			  word_end_after(sentence, name->end) == name->end + 2;

	if (joins_verb && span_sounds_foreign(sentence, name->start, name->end + 1) &&
	    span_is_term(sentence, name->end, name->end + 1, TERM_PHONETIC))
		name->end++;
}

void fix_boundaries(const Sentence *sentence, Entity *name)
{
	static Rule *const rules[] = {
		trim_punctuation,  drop_guesses,     trim_titles,      trim_surname_affix,
		return_first_char, trim_particle,    complete_place,   trim_direction,
		complete_person,   complete_foreign, complete_speaker,
	};

	apply_rules(rules, G_N_ELEMENTS(rules), sentence, name);
}
