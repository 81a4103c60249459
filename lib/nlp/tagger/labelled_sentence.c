/*
 * Tests spans of a sentence that the entity tagger has labelled against the dictionary and the term
 * lists in share/words/names.txt.
 */
#include "labelled_sentence.h"

/*
 * Words longer than MAX_WORD_CHARS are not looked up in the dictionary, and words rarer than
 * MIN_FREQUENCY do not count as ordinary words.
 */
enum { MAX_WORD_CHARS = 16, MIN_FREQUENCY = 10 };

uint32_t word_start_before(const Sentence *sentence, uint32_t at)
{
	while (at > 0 && !is_word_boundary(sentence, --at))
		;
	return at;
}

uint32_t word_end_after(const Sentence *sentence, uint32_t at)
{
	while (at < sentence->text.length && !is_word_boundary(sentence, ++at))
		;
	return at;
}

bool is_name_joiner(const Sentence *sentence, uint32_t at)
{
	gunichar c = sentence->text.chars[at];

	return c == U'·' || c == U'•' || c == '-';
}

bool span_sounds_foreign(const Sentence *sentence, uint32_t start, uint32_t end)
{
	for (uint32_t at = start; at < end; at++) {
		bool is_inner = at > start && at + 1 < end;

		if (!span_is_term(sentence, at, at + 1, TERM_PHONETIC) &&
		    !(is_inner && is_name_joiner(sentence, at)))
			return false;
	}
	return true;
}

/* Returns the first term from `low` on that does not sort before these characters. */
static const Term *first_term_from(const Term *low, const Term *high, TermKind kind,
				   const gunichar *chars, uint32_t length)
{
	while (low < high) {
		const Term *middle = low + (high - low) / 2;

		if (term_compare(middle, kind, chars, length) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/* Returns whether a term of this kind may open with these characters. It rules out most spans. */
static inline bool may_open(const Model *model, gunichar first, gunichar second, TermKind kind)
{
	return model->initials[initials_index(first, second)] >> kind & 1;
}

uint32_t span_prefix(const Sentence *sentence, uint32_t start, uint32_t end, TermKind kind)
{
	const Model *model = sentence->model;
	const gunichar *chars = sentence->text.chars + start;
	const Term *term = model->terms, *last = term + model->term_count;
	uint32_t longest = 0;

	if (start >= end || !(may_open(model, chars[0], 0, kind) ||
			      (end - start > 1 && may_open(model, chars[0], chars[1], kind))))
		return 0;
	for (uint32_t length = 1; length <= MIN(end - start, MAX_TERM_CHARS); length++) {
		if (length == 1 || term_compare(term, kind, chars, length) < 0)
			term = first_term_from(term, last, kind, chars, length);
		if (term == last || term_compare(term, kind, chars, length) != 0)
			break;
		if (length == MAX_TERM_CHARS || !term->chars[length])
			longest = length;
	}
	return longest;
}

bool span_is_term(const Sentence *sentence, uint32_t start, uint32_t end, TermKind kind)
{
	const gunichar *chars = sentence->text.chars + start;
	uint32_t length = end - start;

	return start < end &&
	       may_open(sentence->model, chars[0], length > 1 ? chars[1] : 0, kind) &&
	       span_prefix(sentence, start, end, kind) == length;
}

uint32_t span_suffix(const Sentence *sentence, uint32_t start, uint32_t end, TermKind kind)
{
	uint32_t length = MIN(end - start, MAX_TERM_CHARS);

	while (length && !span_is_term(sentence, end - length, end, kind))
		length--;
	return length;
}

static WordClass class_of(Tag tag)
{
	if (g_str_has_prefix(tag.name, "nr"))
		return WORD_PERSON;
	if (g_str_equal(tag.name, "ns"))
		return WORD_PLACE;
	if (g_str_equal(tag.name, "nt"))
		return WORD_ORG;
	if (g_str_equal(tag.name, "nz") || g_str_equal(tag.name, "j"))
		return WORD_OTHER_NAME;
	return WORD_ORDINARY;
}

WordClass span_class(const Sentence *sentence, uint32_t start, uint32_t end, double frequency)
{
	char word[4 * MAX_WORD_CHARS];
	size_t size = 0;
	double found;
	Tag tag;

	if (start >= end || end > sentence->text.length || end - start > MAX_WORD_CHARS)
		return WORD_UNKNOWN;
	for (uint32_t at = start; at < end; at++)
		size += g_unichar_to_utf8(sentence->text.chars[at], word + size);
	if (!dictionary_find(sentence->dictionary, word, size, &tag, &found) || found < frequency)
		return WORD_UNKNOWN;
	return class_of(tag);
}

bool span_is_ordinary(const Sentence *sentence, uint32_t start, uint32_t end)
{
	bool reached[MAX_WORD_CHARS + 1] = { true };
	WordClass whole = span_class(sentence, start, end, 0);

	if (end - start > MAX_WORD_CHARS || (whole != WORD_UNKNOWN && whole != WORD_ORDINARY))
		return false;
	for (uint32_t from = start; from < end; from++) {
		for (uint32_t to = from + 2; reached[from - start] && to <= end; to++)
			reached[to - start] |=
				span_class(sentence, from, to, MIN_FREQUENCY) == WORD_ORDINARY;
	}
	return reached[end - start];
}
