/* Computes the features of a pair of headlines; see evidence.h. */
#include "evidence.h"
#include "gaoku/headline/headline_index.h"

#include <math.h>

char *feature_name(Feature feature)
{
	static const char *const names[FEATURE_CONFLICTS] = {
		"bias",		"root-cosine", "best-coverage",	  "shared-weight",
		"shared-latin", "own-latin",   "neither-subject", "best-share",
		"worst-share",	"only-names",  "shared-number",	  "exact-number",
		"own-numbers",
	};
	int place = feature - FEATURE_CONFLICTS;

	if (place < 0)
		return g_strdup(names[feature]);
	return g_strconcat(place % 2 ? "lone-" : "conflict-", conflict_names[place / 2], NULL);
}

/* The sums over one headline's grams. */
typedef struct {
	const Gram *next;
	int left;
	double weight, squares;
	bool has_own_latin;
} GramSums;

static void add_gram(GramSums *sums, double weight, bool is_shared)
{
	sums->weight += weight;
	sums->squares += weight * weight;
	sums->has_own_latin |= sums->next->is_latin && !is_shared;
	sums->next++;
	sums->left--;
}

void evidence_add_grams(Evidence *evidence, const HeadlineIndex *index, const Headline *title,
			const Headline *name)
{
	GramSums a = { title->grams, .left = title->gram_count },
		 b = { name->grams, .left = name->gram_count };
	double *features = evidence->features, shared = 0, product = 0;
	bool shares_subject = false;

	while (a.left || b.left) {
		bool in_a = !b.left || (a.left && a.next->key <= b.next->key);
		bool in_b = !a.left || (b.left && b.next->key <= a.next->key);
		Gram gram = in_a ? *a.next : *b.next;
		double weight = headline_index_rarity(index, gram.key) *
				(in_a && in_b ? MAX(a.next->weight, b.next->weight) : gram.weight);

		if (in_a)
			add_gram(&a, weight, in_b);
		if (in_b)
			add_gram(&b, weight, in_a);
		if (!in_a || !in_b)
			continue;
		shared += weight;
		product += weight * weight;
		shares_subject |= gram.key == title->subject || gram.key == name->subject;
		features[FEATURE_SHARED_LATIN] = features[FEATURE_SHARED_LATIN] || gram.is_latin;
	}
	features[FEATURE_BIAS] = 1;
	features[FEATURE_ROOT_COSINE] = shared ? sqrt(product / sqrt(a.squares * b.squares)) : 0;
	features[FEATURE_BEST_COVERAGE] = shared ? shared / MIN(a.weight, b.weight) : 0;
	features[FEATURE_SHARED_WEIGHT] = log1p(shared);
	features[FEATURE_OWN_LATIN] = a.has_own_latin && b.has_own_latin;
	features[FEATURE_NEITHER_SUBJECT] = !shares_subject;
}

double headline_cosine(const HeadlineIndex *index, const Headline *a, const Headline *b)
{
	Evidence evidence = { 0 };

	evidence_add_grams(&evidence, index, a, b);
	return pow(evidence.features[FEATURE_ROOT_COSINE], 2);
}

static bool is_repeated(const Side *side, const Term *term)
{
	for (const Term *earlier = first_term(side); earlier < term; earlier++)
		if (!earlier->in_label && earlier->sense.key == term->sense.key)
			return true;
	return false;
}

/* Returns true for a number that is too exact for two reports to share by chance. */
static bool is_exact(const Amount *amount)
{
	bool is_model_number = !amount->unit && amount->step == 1;

	return !amount->rough && !is_model_number && amount->unit != U'周' &&
	       amount->value / amount->step > 100;
}

static Overlap overlap_of(const Side *side)
{
	Overlap overlap = { 0 };
	double whole = 0;

	for (const Term *term = first_term(side); term; term = next_term(side, term)) {
		double share = 1 - (double)count_unmatched(side, term) / (term->end - term->start);
		bool is_number = term->sense.kind == KIND_NUMBER;

		if (term->in_label || is_repeated(side, term))
			continue;
		whole += term->weight;
		overlap.weight += share * term->weight;
		overlap.is_informative |= share > 0 && !term_is_name(term) &&
					  term->sense.kind != KIND_OFFICE &&
					  term->sense.kind != KIND_DATE;
		overlap.shares_number |= is_number && share > 0;
		overlap.shares_exact_number |= is_number && share > 0 && is_exact(&term->amount);
		overlap.has_own_number |= is_number && share == 0;
	}
	overlap.share = whole ? overlap.weight / whole : 0;
	return overlap;
}

static bool opening_is_shared(const Side *side)
{
	for (const Term *term = first_term(side); term; term = next_term(side, term))
		if (!term->in_label && !term_is_amount(term))
			return !is_unmatched(side, term);
	return false;
}

void evidence_add_terms(Evidence *evidence, const Headline *title, const Headline *name)
{
	Side ours = { title, { 0 } }, theirs = { name, { 0 } };
	double *features = evidence->features;

	sides_pair(&ours, &theirs);

	Overlap a = evidence->of_title = overlap_of(&ours),
		b = evidence->of_name = overlap_of(&theirs);

	evidence->closeness = a.share * b.share;
	evidence->conflicts = sides_conflicts(&ours, &theirs);
	if (features[FEATURE_NEITHER_SUBJECT] && !opening_is_shared(&ours) &&
	    !opening_is_shared(&theirs))
		evidence->conflicts |= 1u << CONFLICT_SUBJECT;
	features[FEATURE_BEST_SHARE] = MAX(a.share, b.share);
	features[FEATURE_WORST_SHARE] = MIN(a.share, b.share);
	features[FEATURE_ONLY_NAMES] = !a.is_informative || !b.is_informative;
	features[FEATURE_SHARED_NUMBER] = a.shares_number && b.shares_number;
	features[FEATURE_EXACT_NUMBER] = a.shares_exact_number && b.shares_exact_number;
	features[FEATURE_OWN_NUMBERS] =
		a.has_own_number && b.has_own_number && !features[FEATURE_SHARED_NUMBER];
	for (Conflict conflict = 0; conflict < CONFLICT_COUNT; conflict++) {
		double *pair = features + FEATURE_CONFLICTS + 2 * (size_t)conflict;

		pair[0] = evidence->conflicts >> conflict & 1;
		pair[1] = pair[0] * evidence->closeness * evidence->closeness;
	}
}
