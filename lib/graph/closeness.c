/* Finds the sentences and lists in which an article has its names, and their prominence. */
#include "closeness.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/sentences.h"

#include <math.h>

/* A mention counts 1, or this much in the title or the first sentence. */
#define OPENING_WEIGHT 3.0f
/*
 * Prominence compares a name's mentions with those of the article's most mentioned name, but
 * within these bounds.
 */
#define MIN_FULL_WEIGHT 3.0f
#define MAX_FULL_WEIGHT 8.0f

/* Items of a list may be this far apart, to leave room for a person's offices. */
enum { MAX_LIST_GAP_BYTES = 150 };

static int compare_occurrences(const void *left, const void *right)
{
	const Occurrence *a = left, *b = right;

	return (b->field == FIELD_TITLE) - (a->field == FIELD_TITLE)
		       ?: COMPARE(a->span.start, b->span.start);
}

/* Returns the start of the text after a name, without closing marks or a remark such as （女）. */
static const char *after_name(const char *p, const char *limit)
{
	for (bool in_remark = false; p < limit;) {
		const char *at = p;
		gunichar c = fold_char(text_next(&p));

		if (c == '(' || c == ')')
			in_remark = c == '(';
		else if (!in_remark && c != U'”' && c != U'》')
			return at;
	}
	return limit;
}

/*
 * Returns true if `next` is the item that follows `last` in a list, which has `length` items so
 * far. Lists of people are also written with commas, with spaces, or with nothing between them.
 */
static bool continues_list(const Occurrence *last, const Occurrence *next, size_t length)
{
	const char *end = next->span.start;
	bool are_people = last->type == TYPE_PERSON && next->type == TYPE_PERSON;

	if (last->name == next->name || last->span.end > end ||
	    end - last->span.end > MAX_LIST_GAP_BYTES)
		return false;

	const char *p = after_name(last->span.end, end);

	if (p == end)
		return are_people;

	gunichar separator = fold_char(text_next(&p));

	if (separator == U'、')
		return p == end || last->type == next->type;
	if (separator == U'和' || separator == U'及')
		return length > 1 && last->type == next->type;
	return are_people && (separator == ',' || (char_is_space(separator) && p == end));
}

/* Returns a new array with the length of the list that each occurrence of a sentence is in. */
static uint32_t *measure_lists(const Occurrence *at, size_t count)
{
	/* For each occurrence, the index of the first item of its list. */
	g_autofree uint32_t *heads = g_new(uint32_t, count);
	uint32_t *lengths = g_new0(uint32_t, count);
	size_t last_of_type[TYPE_COUNT] = { 0 }; /* These are indexes plus one. */

	for (size_t i = 0; i < count; i++) {
		const size_t candidates[] = { last_of_type[at[i].type], i };

		heads[i] = i;
		for (size_t k = 0; k < G_N_ELEMENTS(candidates) && heads[i] == i; k++) {
			size_t last = candidates[k] - 1;

			if (candidates[k] &&
			    continues_list(at + last, at + i, lengths[heads[last]]))
				heads[i] = heads[last];
		}
		lengths[heads[i]]++;
		last_of_type[at[i].type] = i + 1;
	}
	for (size_t i = 0; i < count; i++)
		lengths[i] = lengths[heads[i]];
	return lengths;
}

typedef struct {
	Placement *placements;
	float *weights; /* For each name, the weighted number of its mentions. */
	uint32_t bit;	/* The bit of the next sentence with two names, or 0 if none is left. */
} Tally;

/* The items of a list share the weight of one mention. */
static void add_sentence(Tally *tally, const Occurrence *at, size_t count, float weight)
{
	g_autofree uint32_t *lengths = measure_lists(at, count);
	uint32_t bit = 0;

	for (size_t i = 1; i < count; i++)
		if (at[i].name != at->name)
			bit = tally->bit;
	for (size_t i = 0; i < count; i++) {
		Placement *placement = &tally->placements[at[i].name];

		*placement =
			placement_join(*placement, (Placement){ bit, lengths[i] > 1 ? bit : 0, 0 });
		tally->weights[at[i].name] += weight / lengths[i];
	}
	tally->bit <<= bit != 0;
}

/* Adds the sentences of a text. Returns the first occurrence that is in another field. */
static const Occurrence *add_field(Tally *tally, const char *text, const Occurrence *at,
				   const Occurrence *end)
{
	TextField field = at->field;
	const char *opening_end = field == FIELD_TITLE ? strchr(text, '\0') : sentence_end(text);

	while (at < end && at->field == field) {
		const Occurrence *first = at++;
		const char *stop = sentence_end(first->span.end);

		while (at < end && at->field == field && at->span.start < stop)
			at++;
		add_sentence(tally, first, at - first,
			     first->span.start < opening_end ? OPENING_WEIGHT : 1);
	}
	return at;
}

Placement *placements_find(const Record *article, GArray *occurrences, size_t count)
{
	g_autofree float *weights = g_new0(float, count);
	Tally tally = { g_new0(Placement, count), weights, 1 };
	float full = MIN_FULL_WEIGHT;

	if (!occurrences->len)
		return tally.placements;
	g_array_sort(occurrences, compare_occurrences);

	const Occurrence *at = (const Occurrence *)occurrences->data, *end = at + occurrences->len;

	while (at < end)
		at = add_field(&tally, record_text_or_empty(article, text_field_names[at->field]),
			       at, end);
	for (size_t i = 0; i < count; i++)
		full = CLAMP(weights[i], full, MAX_FULL_WEIGHT);
	for (size_t i = 0; i < count; i++)
		tally.placements[i].prominence = ceilf(MAX_PROMINENCE * MIN(weights[i] / full, 1));
	return tally.placements;
}
