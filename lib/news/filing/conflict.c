/*
 * What tells two headlines apart. That one says more than the other is no conflict; that each has
 * something of its own in the same role is.
 */
#include "terms.h"

static const char *const kind_names[] = {
	[KIND_WORD] = "wording",  [KIND_PERSON] = "person",   [KIND_PLACE] = "place",
	[KIND_OFFICE] = "office", [KIND_ORDINAL] = "ordinal", [KIND_PART] = "part",
	[KIND_DATE] = "date",	  [KIND_NUMBER] = "number",   [KIND_ACT] = "act",
	[KIND_DENIAL] = "denial", [KIND_BODY] = "body",
};

#define EACH_TERM(term, side)                            \
	for (const Term *term = (side)->headline->terms; \
	     term && term < (side)->headline->terms + (side)->headline->term_count; term++)

static bool is_own(const Side *side, const Term *term)
{
	return 2 * side_lacks(side, term) > term->end - term->start;
}

static bool are_rivals(const Term *a, const Term *b)
{
	if (a->sense.kind != b->sense.kind || a->sense.kind == KIND_WORD)
		return false;
	if (a->sense.kind == KIND_DATE || a->sense.kind == KIND_NUMBER)
		return a->amount.unit == b->amount.unit && a->aside == b->aside;
	return term_is_amount(a) || (a->sense.family == b->sense.family && !a->aside && !b->aside);
}

static const char *find_rivals(const Side *a, const Side *b)
{
	EACH_TERM(term, a)
	if (is_own(a, term))
		EACH_TERM(peer, b)
	if (are_rivals(term, peer) && is_own(b, peer))
		return kind_names[term->sense.kind];
	return NULL;
}

static bool clause_is_shared(const Side *side, const Term *term)
{
	const Letter *letters = side->headline->letters;

	for (int i = MAX(term->start - 2, 0); i < MIN(term->end + 2, side->headline->letter_count);
	     i++)
		if (side->marks[i] && letters[i].clause == letters[term->start].clause)
			return true;
	return false;
}

/* Only one of them says that it did not happen. */
static bool denies(const Side *side)
{
	EACH_TERM(term, side)
	if (term->sense.kind == KIND_DENIAL && !term->aside && is_own(side, term) &&
	    clause_is_shared(side, term))
		return true;
	return false;
}

static const Term *counterpart(const Side *own, const Term *term, const Side *other)
{
	EACH_TERM(peer, other)
	if (own->marks[term->start] && other->marks[peer->start] == own->marks[term->start])
		return peer;
	return NULL;
}

static bool stands_before(const Side *side, uint64_t mark, const Term *term)
{
	while (term-- > side->headline->terms && term_is_name(term))
		if (side->marks[term->start] == mark)
			return true;
	return false;
}

/* The other has the name too, but elsewhere: 李强会见… and 习近平会见… 李强出席. */
static const char *find_displaced(const Side *own, const Side *other)
{
	for (int i = 1; i < own->headline->term_count; i++) {
		const Term *name = &own->headline->terms[i - 1];
		const Term *peer = term_is_name(name) && !name->aside && !term_is_name(name + 1)
					   ? counterpart(own, name + 1, other)
					   : NULL;

		if (peer && peer > other->headline->terms &&
		    peer[-1].sense.kind == name->sense.kind && !peer[-1].venue && !name->venue &&
		    own->marks[name->start] && is_own(other, peer - 1) &&
		    !stands_before(other, own->marks[name->start], peer))
			return kind_names[name->sense.kind];
	}
	return NULL;
}

/* The marks of the nearest names before and after a verb, in its clause. */
static void find_parties(const Side *side, const Term *verb, uint64_t parties[2])
{
	const Letter *letters = side->headline->letters;

	EACH_TERM(term, side)
	if (term_is_name(term) && !term->venue &&
	    letters[term->start].clause == letters[verb->start].clause &&
	    (term < verb || !parties[1]))
		parties[term > verb] = side->marks[term->start];
}

/* 中国队战胜日本队 and 日本队战胜中国队. Who meets whom is all one. */
static bool swaps_roles(const Side *a, const Side *b)
{
	if (a->headline->passive || b->headline->passive)
		return false;
	EACH_TERM(verb, a)
	{
		const Term *peer = verb->verb && verb->sense.family != FAMILY_MEETING
					   ? counterpart(a, verb, b)
					   : NULL;
		uint64_t ours[2] = { 0 }, theirs[2] = { 0 };

		if (!peer)
			continue;
		find_parties(a, verb, ours);
		find_parties(b, peer, theirs);
		if (ours[0] && ours[1] && ours[0] != ours[1] && ours[0] == theirs[1] &&
		    ours[1] == theirs[0])
			return true;
	}
	return false;
}

/* A run of letters with no counterpart, between shared letters or the ends of its clause. */
typedef struct {
	uint64_t marks[2]; /* before and after it; 0 at an end */
	gunichar letters[2];
	const Term *first;
} Gap;

static bool fills_slot(const Term *term)
{
	return !term->aside && !term->venue && term->sense.kind != KIND_DATE;
}

static int find_gaps(const Side *side, Gap *gaps)
{
	const Headline *headline = side->headline;
	Gap gap = { 0 };
	int count = 0;

	for (int i = 0; i < headline->letter_count; i++) {
		Letter letter = headline->letters[i];
		const Term *term = letter.term < 0 ? NULL : &headline->terms[letter.term];

		if (term && fills_slot(term) && !side->marks[i]) {
			gap.first = gap.first ?: term;
		} else if (term && fills_slot(term)) {
			gap.marks[1] = side->marks[i];
			gap.letters[1] = letter.c;
			if (gap.first)
				gaps[count++] = gap;
			gap = (Gap){ { side->marks[i] }, { letter.c }, NULL };
		}
		if (i + 1 == headline->letter_count ||
		    headline->letters[i + 1].clause != letter.clause) {
			if (gap.first && gap.marks[0])
				gaps[count++] = gap;
			gap = (Gap){ 0 };
		}
	}
	return count;
}

static bool are_facing(const Gap *a, const Gap *b)
{
	for (int end = 0; end < 2; end++)
		if (a->marks[end] != b->marks[end] && a->letters[end] != b->letters[end])
			return false;
	return term_is_amount(a->first) == term_is_amount(b->first);
}

/* This needs no list, and so catches the names and acts that no list has. */
static const char *find_replacement(const Side *a, const Side *b)
{
	Gap ours[MOST_LETTERS], theirs[MOST_LETTERS];
	int our_count = find_gaps(a, ours), their_count = find_gaps(b, theirs);

	for (int i = 0; i < our_count; i++)
		for (int j = 0; j < their_count; j++)
			if (are_facing(&ours[i], &theirs[j]))
				return kind_names[MAX(ours[i].first->sense.kind,
						      theirs[j].first->sense.kind)];
	return NULL;
}

const char *sides_conflict(const Side *a, const Side *b)
{
	const char *conflict = find_rivals(a, b) ?: find_displaced(a, b) ?: find_displaced(b, a);

	if (conflict)
		return conflict;
	if (denies(a) || denies(b))
		return "denial";
	return swaps_roles(a, b) ? "roles" : find_replacement(a, b);
}
