/*
 * Helpers for the tagger's correction rules.
 *
 * Each rule corrects a kind of mistake, never one particular name, and sees one name in its
 * sentence. It may move the name's ends, change its type, or drop the name by making it empty. All
 * that the rules know about the world is in the dictionary and in the lists in share/words.
 */
#pragma once

#include "entity_rules.h"
#include "gaoku/nlp/characters.h"

typedef void Rule(const Sentence *sentence, Entity *name);

/*
 * The dictionary has errors too, so its tag is trusted only for words with at least this frequency.
 */
enum { WELL_KNOWN = 50 };

static inline uint32_t length_of(const Entity *name)
{
	return name->end - name->start;
}

static inline void drop(Entity *name)
{
	name->end = name->start;
}

static inline bool is_term(const Sentence *sentence, const Entity *name, TermKind kind)
{
	return span_is_term(sentence, name->start, name->end, kind);
}

static inline bool is_well_known(const Sentence *sentence, const Entity *name, WordClass class)
{
	return span_class(sentence, name->start, name->end, WELL_KNOWN) == class;
}

/*
 * Returns the length of the listed term of the given kind with which a name ends, or 0 if there is
 * none.
 */
static inline uint32_t suffix_length(const Sentence *sentence, const Entity *name, TermKind kind)
{
	return span_suffix(sentence, name->start, name->end, kind);
}

/*
 * Returns the length of the term of this kind that follows the name and ends on a word boundary, or
 * 0 if there is none.
 */
static inline uint32_t following_length(const Sentence *sentence, const Entity *name, TermKind kind)
{
	uint32_t length = span_prefix(sentence, name->end, sentence->text.length, kind);

	return is_word_boundary(sentence, name->end + length) ? length : 0;
}

/* Returns whether a term of this kind follows the name, whatever the word boundaries. */
static inline bool precedes(const Sentence *sentence, const Entity *name, TermKind kind)
{
	return span_prefix(sentence, name->end, sentence->text.length, kind);
}

static inline bool is_between(const Sentence *sentence, const Entity *name, gunichar open,
			      gunichar close)
{
	return char_at(sentence, name->start - 1) == open && char_at(sentence, name->end) == close;
}

static inline bool is_listed(const Sentence *sentence, const Entity *name)
{
	return is_term(sentence, name, TERM_PLACE) || is_term(sentence, name, TERM_ORG);
}

static inline bool is_common_word(const Sentence *sentence, uint32_t start, uint32_t end)
{
	return span_class(sentence, start, end, WELL_KNOWN) == WORD_ORDINARY;
}

/* Returns whether an organisation's name can end at `at`. It can inside 外交部长, a title. */
static inline bool ends_org(const Sentence *sentence, uint32_t at)
{
	return is_word_boundary(sentence, at) ||
	       (char_at(sentence, at) == U'长' && is_word_boundary(sentence, at + 1)) ||
	       span_prefix(sentence, at, sentence->text.length, TERM_TITLE) ==
		       word_end_after(sentence, at) - at;
}

static inline bool follows_title(const Sentence *sentence, const Entity *name)
{
	return span_suffix(sentence, 0, name->start, TERM_TITLE);
}

static inline bool sounds_foreign(const Sentence *sentence, const Entity *name)
{
	return span_sounds_foreign(sentence, name->start, name->end);
}

static inline void apply_rules(Rule *const *rules, size_t count, const Sentence *sentence,
			       Entity *name)
{
	for (size_t i = 0; i < count && length_of(name); i++)
		rules[i](sentence, name);
}

/* Applies all the rules of name_boundaries.c to a name. */
Rule fix_boundaries;
/* Removes the words that the network attached to either end of an organisation's name. */
Rule trim_org;
/* Drops a span that the network took for an organisation, but that is a common noun or a title. */
Rule drop_false_org;
