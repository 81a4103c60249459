/*
 * Finds conflicts between two headlines. It is not a conflict if one headline merely says more than
 * the other. It is a conflict if each has a different term in the same role.
 */
#include "gaoku/headline/terms.h"

const char *const conflict_names[] = { "person", "place",   "office",	"body",	  "ordinal",
				       "part",	 "date",    "number",	"act",	  "denial",
				       "roles",	 "wording", "template", "subject" };

unsigned conflict_in(WordKind kind)
{
	static const Conflict conflicts[KIND_FILLER] = {
		[KIND_WORD] = CONFLICT_WORDING,	 [KIND_PERSON] = CONFLICT_PERSON,
		[KIND_PLACE] = CONFLICT_PLACE,	 [KIND_BODY] = CONFLICT_BODY,
		[KIND_OFFICE] = CONFLICT_OFFICE, [KIND_ORDINAL] = CONFLICT_ORDINAL,
		[KIND_PART] = CONFLICT_PART,	 [KIND_DATE] = CONFLICT_DATE,
		[KIND_NUMBER] = CONFLICT_NUMBER, [KIND_ACT] = CONFLICT_ACT,
		[KIND_DENIAL] = CONFLICT_DENIAL,
	};

	return 1u << conflicts[kind];
}

static bool may_conflict(const Term *a, const Term *b)
{
	if (amount_is_period(&a->amount) && amount_is_period(&b->amount))
		return a->in_label == b->in_label;
	if (a->sense.kind != b->sense.kind || a->sense.kind == KIND_WORD)
		return false;
	if (a->sense.kind == KIND_DATE || a->sense.kind == KIND_NUMBER)
		return a->amount.unit == b->amount.unit && a->in_label == b->in_label;
	if (a->sense.kind == KIND_ORDINAL && !(a->amount.certain && b->amount.certain))
		return a->amount.unit == b->amount.unit;
	if (term_is_amount(a))
		return true;
	return !a->in_label && !b->in_label &&
	       (a->sense.family == b->sense.family || a->sense.family == FAMILY_MEETING ||
		b->sense.family == FAMILY_MEETING);
}

static unsigned find_conflicting_terms(const Side *a, const Side *b)
{
	unsigned found = 0;

	for (const Term *term = first_term(a); term; term = next_term(a, term))
		if (is_unmatched(a, term))
			for (const Term *peer = first_term(b); peer; peer = next_term(b, peer))
				if (may_conflict(term, peer) && is_unmatched(b, peer))
					found |= conflict_in(term->sense.kind);
	return found;
}

static bool clause_is_shared(const Side *side, const Term *term)
{
	const Letter *letters = side->headline->letters;

	for (int i = MAX(term->start - 2, 0); i < MIN(term->end + 2, side->headline->letter_count);
	     i++)
		if (side->matches[i] && letters[i].clause == letters[term->start].clause)
			return true;
	return false;
}

/* Returns whether this headline negates something that the other reports without the negation. */
static bool denies(const Side *side)
{
	for (const Term *term = first_term(side); term; term = next_term(side, term))
		if (term->sense.kind == KIND_DENIAL && !term->in_label &&
		    is_unmatched(side, term) && clause_is_shared(side, term))
			return true;
	return false;
}

static bool is_short_place(const Term *term)
{
	return term->sense.kind == KIND_PLACE && term->end - term->start == 1;
}

/*
 * Returns whether a headline lists three or more countries, of which the other headline has only
 * some: 中日韩 differs from 中国, and 中俄蒙 from 中俄.
 */
static bool adds_party(const Side *side)
{
	int run = 0, own = 0;

	for (const Term *term = first_term(side); term; term = next_term(side, term)) {
		if (!is_short_place(term) || (run && term[-1].end != term->start))
			run = own = 0;
		run += is_short_place(term);
		own += is_short_place(term) && is_unmatched(side, term);
		if (run > 2 && own && own < run)
			return true;
	}
	return false;
}

/*
 * Returns whether only one of two headlines, this one, is about a meeting of an organisation's
 * leaders, such as 委员长会议 or 常务主席第二次会议. That is a different event from a meeting of
 * the whole organisation.
 */
static bool narrows_meeting(const Side *side)
{
	const Letter *letters = side->headline->letters;
	bool of_officers = false;

	for (const Term *term = first_term(side); term; term = next_term(side, term)) {
		if (of_officers && term->end - term->start == 2 && !is_unmatched(side, term) &&
		    letters[term->start].c == U'会' && letters[term->start + 1].c == U'议')
			return true;
		if (term->sense.kind != KIND_ORDINAL)
			of_officers = term->sense.kind == KIND_OFFICE && is_unmatched(side, term);
	}
	return false;
}

static const Term *counterpart(const Side *own, const Term *term, const Side *other)
{
	for (const Term *peer = first_term(other); peer; peer = next_term(other, peer))
		if (own->matches[term->start] &&
		    other->matches[peer->start] == own->matches[term->start])
			return peer;
	return NULL;
}

static const Term *next_ordinal(const Side *side, const Term *term, gunichar unit)
{
	while (term && (term->sense.kind != KIND_ORDINAL || term->amount.unit != unit))
		term = next_term(side, term);
	return term;
}

/* Detects the same ordinals in a different order, as in 一次会议第三次 and 三次会议第一次. */
static bool swaps_ordinals(const Side *a, const Side *b)
{
	for (const Term *term = first_term(a); term; term = next_term(a, term)) {
		if (term->sense.kind != KIND_ORDINAL)
			continue;
		const Term *peer = counterpart(a, term, b);
		const Term *ours = next_ordinal(a, next_term(a, term), term->amount.unit);

		if (!peer || !ours)
			continue;
		const Term *theirs = counterpart(a, ours, b);

		/*
		 * Two headlines really swap their ordinals only if the word after the first ordinal
		 * is the same in both.
		 */
		if (theirs && theirs < peer && theirs[1].sense.key == term[1].sense.key)
			return true;
	}
	return false;
}

static bool stands_before(const Side *side, uint64_t key, const Term *term)
{
	while (term-- > side->headline->terms && term_is_name(term))
		if (side->matches[term->start] == key)
			return true;
	return false;
}

/*
 * Finds a name that both headlines have, but in different roles: 李强会见… against 习近平会见…
 * 李强出席. Returns the bit of the conflict, or 0.
 */
static unsigned find_displaced(const Side *own, const Side *other)
{
	for (int i = 1; i < own->headline->term_count; i++) {
		const Term *name = &own->headline->terms[i - 1];

		if (!term_is_name(name) || name->in_label || name->venue || term_is_name(name + 1))
			continue;
		const Term *peer = counterpart(own, name + 1, other);

		if (!peer || peer == other->headline->terms || !own->matches[name->start])
			continue;
		if (peer[-1].sense.kind == name->sense.kind && !peer[-1].venue &&
		    is_unmatched(other, peer - 1) &&
		    !stands_before(other, own->matches[name->start], peer))
			return conflict_in(name->sense.kind);
	}
	return 0;
}

/*
 * Finds a verb's subject and object, taken to be the nearest names before and after it in its
 * clause. Sets `parties` to the keys that match them with the other headline.
 */
static void find_parties(const Side *side, const Term *verb, uint64_t parties[2])
{
	const Letter *letters = side->headline->letters;

	for (const Term *term = first_term(side); term; term = next_term(side, term))
		if (term_is_name(term) && !term->venue &&
		    letters[term->start].clause == letters[verb->start].clause &&
		    (term < verb || !parties[1]))
			parties[term > verb] = side->matches[term->start];
}

/* The dictionary has some verbs, such as 制裁, as nouns. They show by standing between names. */
static bool may_be_verb(const Side *side, const Term *term)
{
	const Term *next = next_term(side, term);

	return term->verb || (term->sense.kind == KIND_WORD && term > first_term(side) && next &&
			      term_is_name(term - 1) && term_is_name(next));
}

/*
 * Detects a swapped subject and object, as in 中国队战胜日本队 and 日本队战胜中国队. The order does
 * not matter for a meeting.
 */
static bool swaps_roles(const Side *a, const Side *b)
{
	if (a->headline->passive || b->headline->passive)
		return false;
	for (const Term *verb = first_term(a); verb; verb = next_term(a, verb)) {
		if (!may_be_verb(a, verb) || verb->sense.family == FAMILY_MEETING)
			continue;
		const Term *peer = counterpart(a, verb, b);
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

unsigned sides_conflicts(const Side *a, const Side *b)
{
	unsigned found = find_conflicting_terms(a, b) | find_displaced(a, b) | find_displaced(b, a);

	found |= (adds_party(a) || adds_party(b)) << CONFLICT_PLACE;
	found |= (narrows_meeting(a) || narrows_meeting(b)) << CONFLICT_BODY;
	found |= swaps_ordinals(a, b) << CONFLICT_ORDINAL;
	found |= (denies(a) || denies(b)) << CONFLICT_DENIAL;
	found |= swaps_roles(a, b) << CONFLICT_ROLES;
	return found | sides_replacements(a, b);
}
