/*
 * Finds where two headlines have different terms in the same position. This needs no word list, so
 * it catches names and verbs that the vocabulary does not know.
 */
#include "gaoku/headline/terms.h"

/*
 * A run of characters in one headline that match nothing in the other, bounded by shared characters
 * or by the ends of its clause.
 */
typedef struct {
	/*
	 * The keys of the shared characters just before and after the unmatched run, or 0 where the
	 * run ends at a clause boundary.
	 */
	uint64_t matches[2];
	gunichar letters[2];
	const Term *first;
} UnmatchedRun;

static bool fills_slot(const Term *term)
{
	return !term->in_label && !term->venue && term->sense.kind != KIND_DATE;
}

static int find_runs(const Side *side, UnmatchedRun *runs)
{
	const Headline *headline = side->headline;
	UnmatchedRun run = { 0 };
	int count = 0;

	for (int i = 0; i < headline->letter_count; i++) {
		Letter letter = headline->letters[i];
		const Term *term = letter.term < 0 ? NULL : &headline->terms[letter.term];

		if (term && fills_slot(term) && !side->matches[i]) {
			run.first = run.first ?: term;
		} else if (term && fills_slot(term)) {
			run.matches[1] = side->matches[i];
			run.letters[1] = letter.c;
			if (run.first)
				runs[count++] = run;
			run = (UnmatchedRun){ { side->matches[i] }, { letter.c }, NULL };
		}
		if (i + 1 == headline->letter_count ||
		    headline->letters[i + 1].clause != letter.clause) {
			if (run.first && run.matches[0])
				runs[count++] = run;
			run = (UnmatchedRun){ 0 };
		}
	}
	return count;
}

static bool are_aligned(const UnmatchedRun *a, const UnmatchedRun *b)
{
	for (int end = 0; end < 2; end++)
		if (a->matches[end] != b->matches[end] && a->letters[end] != b->letters[end])
			return false;
	return term_is_amount(a->first) == term_is_amount(b->first);
}

static unsigned find_aligned_runs(const Side *a, const Side *b)
{
	UnmatchedRun ours[MAX_LETTERS], theirs[MAX_LETTERS];
	int our_count = find_runs(a, ours), their_count = find_runs(b, theirs);
	unsigned found = 0;

	for (int i = 0; i < our_count; i++)
		for (int j = 0; j < their_count; j++)
			if (are_aligned(&ours[i], &theirs[j]))
				found |= conflict_in(MAX(ours[i].first->sense.kind,
							 theirs[j].first->sense.kind));
	return found;
}

/* The letters of a headline between the prefix and the suffix that it shares with the other. */
typedef struct {
	const Side *side;
	int start, end;
} DifferingSpan;

static bool span_has(DifferingSpan span, const Term *term)
{
	return term->end > span.start && term->start < span.end;
}

/*
 * Returns whether a span of a headline contains a term that was paired under `key`. It looks one
 * character beyond each end, because words such as 北京 and 在京 differ but share their last
 * character.
 */
static bool span_has_match(DifferingSpan span, uint64_t key)
{
	span.start--;
	span.end++;
	for (const Term *term = first_term(span.side); term; term = next_term(span.side, term))
		if (span_has(span, term) && span.side->matches[term->start] == key)
			return true;
	return false;
}

/*
 * Returns a term of `span` that is missing from `other`, or NULL. A name counts even if the other
 * headline has it elsewhere, like the 日本 of 向日本首相 in 就日本地震向韩国首相.
 */
static const Term *find_new_term(DifferingSpan span, DifferingSpan other, bool only_names)
{
	const Side *side = span.side;

	for (const Term *term = first_term(side); term; term = next_term(side, term)) {
		bool names = term_is_name(term) || term->sense.kind == KIND_OFFICE;

		if (!span_has(span, term) || term->in_label || term_is_amount(term))
			continue;
		if (names ? is_unmatched(side, term) ||
				    !span_has_match(other, side->matches[term->start])
			  : !only_names && term->end - term->start > 1 && is_unmatched(side, term))
			return term;
	}
	return NULL;
}

static bool adds_deputy(DifferingSpan span, DifferingSpan other)
{
	return other.start == other.end && span.end == span.start + 1 &&
	       span.side->headline->letters[span.start].c == U'副';
}

/*
 * Two headlines that mostly share their prefix and suffix follow one template. They conflict if
 * each fills the template with a different term.
 */
static unsigned compare_as_template(const Side *a, const Side *b)
{
	const Letter *x = a->headline->letters, *y = b->headline->letters;
	DifferingSpan ours = { a, 0, a->headline->letter_count },
		      theirs = { b, 0, b->headline->letter_count };
	int longer = MAX(ours.end, theirs.end), shorter = MIN(ours.end, theirs.end);
	int head = 0, tail = 0;

	while (head < shorter && x[head].c == y[head].c)
		head++;
	while (head + tail < shorter && x[ours.end - tail - 1].c == y[theirs.end - tail - 1].c)
		tail++;
	ours = (DifferingSpan){ a, head, ours.end - tail };
	theirs = (DifferingSpan){ b, head, theirs.end - tail };
	if (adds_deputy(ours, theirs) || adds_deputy(theirs, ours))
		return conflict_in(KIND_OFFICE);
	if (3 * (head + tail) < 2 * longer || head + tail == shorter)
		return 0;

	const Term *our_term = find_new_term(ours, theirs, MIN(head, tail) < 2);
	const Term *their_term = find_new_term(theirs, ours, MIN(head, tail) < 2);

	if (!our_term || !their_term)
		return 0;
	return 1u << CONFLICT_TEMPLATE |
	       conflict_in(MAX(our_term->sense.kind, their_term->sense.kind));
}

unsigned sides_replacements(const Side *a, const Side *b)
{
	return find_aligned_runs(a, b) | compare_as_template(a, b);
}
