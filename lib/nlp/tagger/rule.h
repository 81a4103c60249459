/*
 * What the rules in bounds.c and rules.c are written with.
 *
 * Each rule is about a kind of slip, never about one name, and sees one name in its sentence. It
 * may move the name's ends or change its type, or drop it by leaving it empty. What the rules
 * know of the world is in the dictionary and in share/words/names.txt.
 */
#pragma once

#include "rules.h"

typedef void Rule(const Passage *passage, Entity *name);

/* The dictionary is full of slips too. It is believed where it has seen a word this often. */
enum { WELL_KNOWN = 50 };

static inline uint32_t length_of(const Entity *name)
{
	return name->end - name->start;
}

static inline void drop(Entity *name)
{
	name->end = name->start;
}

static inline bool is(const Passage *passage, const Entity *name, TermKind kind)
{
	return passage_is(passage, name->start, name->end, kind);
}

static inline bool is_well_known(const Passage *passage, const Entity *name, WordClass class)
{
	return passage_class(passage, name->start, name->end, WELL_KNOWN) == class;
}

/* The length of such a term at the name's end, or 0. */
static inline uint32_t ending(const Passage *passage, const Entity *name, TermKind kind)
{
	return passage_suffix(passage, name->start, name->end, kind);
}

/* The length of such a term after the name, or 0. It must end where a word does. */
static inline uint32_t sequel(const Passage *passage, const Entity *name, TermKind kind)
{
	uint32_t length = passage_prefix(passage, name->end, passage->sentence.length, kind);

	return passage_is_boundary(passage, name->end + length) ? length : 0;
}

static inline bool follows_title(const Passage *passage, const Entity *name)
{
	return passage_suffix(passage, 0, name->start, TERM_TITLE);
}

static inline bool sounds_foreign(const Passage *passage, const Entity *name)
{
	return passage_sounds_foreign(passage, name->start, name->end);
}

static inline void apply(Rule *const *rules, size_t count, const Passage *passage, Entity *name)
{
	for (size_t i = 0; i < count && length_of(name); i++)
		rules[i](passage, name);
}

/* All the rules of bounds.c. */
Rule mend_bounds;
