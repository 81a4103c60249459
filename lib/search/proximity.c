/*
 * Evaluates NEAR. The distance between two matches is the number of characters between them in the
 * original text. Matches that overlap are not near each other, so a term is not near itself.
 */
#include "build.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/text.h"
#include "gaoku/store/schema.h"

typedef struct {
	GPtrArray *marks; /* The alternative texts, each as a Query of the kind QUERY_TEXT. */
	size_t distance;
} Operand;

struct Proximity {
	const Search *search;
	GArray *operands;
};

/* A match, with its start and end as offsets in characters. */
typedef struct {
	Match match;
	int64_t start, end;
} Span;

static void operand_clear(void *operand)
{
	g_ptr_array_unref(((Operand *)operand)->marks);
}

void proximity_free(Proximity *proximity)
{
	g_array_unref(proximity->operands);
	g_free(proximity);
}

Proximity *search_add_proximity(Search *search)
{
	Proximity *proximity = g_new(Proximity, 1);

	*proximity = (Proximity){ search, g_array_new(false, false, sizeof(Operand)) };
	g_array_set_clear_func(proximity->operands, operand_clear);
	g_ptr_array_add(search->proximities, proximity);
	return proximity;
}

GPtrArray *proximity_add_operand(Proximity *proximity, size_t distance)
{
	Operand operand = { g_ptr_array_new_with_free_func((GDestroyNotify)query_free), distance };

	g_array_append_val(proximity->operands, operand);
	return operand.marks;
}

/* Returns every occurrence of an operand, those that overlap included, as a new array of Span. */
static GArray *spans_of(const Operand *operand, SearchedField *field)
{
	g_autoptr(GArray) matches = g_array_new(false, false, sizeof(Match));
	GArray *spans = g_array_new(false, false, sizeof(Span));
	const char *counted = record_text_or_empty(field->record, field->name);
	int64_t offset = 0;

	for (size_t i = 0; i < operand->marks->len; i++)
		searched_field_find(field, operand->marks->pdata[i], matches);
	g_array_sort(matches, match_compare);
	EACH(Match, match, matches) {
		offset += text_length(counted, match->start - counted);
		counted = match->start;

		Span span = { *match, offset, offset + text_length(counted, match->end - counted) };

		g_array_append_val(spans, span);
	}
	return spans;
}

static int compare_offsets(const void *a, const void *b)
{
	return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* Returns whether a sorted array has an offset from `least` to `most`. */
static bool has_offset(const int64_t *offsets, size_t count, int64_t least, int64_t most)
{
	size_t low = 0;

	for (size_t high = count; low < high;) {
		size_t middle = low + (high - low) / 2;

		if (offsets[middle] < least)
			low = middle + 1;
		else
			high = middle;
	}
	return low < count && offsets[low] <= most;
}

/* Removes the spans that have none of `others` within a distance. */
static void keep_near(GArray *spans, const GArray *others, int64_t distance)
{
	size_t count = others->len, kept = 0;
	g_autofree int64_t *starts = g_new(int64_t, count + 1), *ends = g_new(int64_t, count + 1);

	for (size_t i = 0; i < count; i++) {
		starts[i] = g_array_index(others, Span, i).start;
		ends[i] = g_array_index(others, Span, i).end;
	}
	qsort(ends, count, sizeof(*ends), compare_offsets);
	EACH(Span, span, spans)
		if (has_offset(starts, count, span->end, span->end + distance) ||
		    has_offset(ends, count, span->start - distance, span->start))
			g_array_index(spans, Span, kept++) = *span;
	g_array_set_size(spans, kept);
}

/*
 * In a chain, one occurrence of an operand must be near both its neighbours. The forward pass
 * decides whether there is such a chain, and the backward pass drops what leads to none.
 */
void proximity_find(const Proximity *proximity, SearchedField *field, GArray *matches)
{
	const Operand *operands = (const Operand *)proximity->operands->data;
	g_autoptr(GPtrArray) spans = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

	for (size_t i = 0; i < proximity->operands->len; i++) {
		GArray *found = spans_of(&operands[i], field);

		g_ptr_array_add(spans, found);
		if (i)
			keep_near(found, spans->pdata[i - 1], operands[i].distance);
		if (!found->len)
			return;
	}
	for (size_t i = spans->len; i-- > 0;) {
		GArray *found = spans->pdata[i];

		if (i + 1 < spans->len)
			keep_near(found, spans->pdata[i + 1], operands[i + 1].distance);
		EACH(Span, span, found)
			g_array_append_val(matches, span->match);
	}
}

static bool holds_in(const Proximity *proximity, const Record *record, const char *name)
{
	g_auto(SearchedField) field = { proximity->search, record, .name = name };
	g_autoptr(GArray) matches = g_array_new(false, false, sizeof(Match));

	proximity_find(proximity, &field, matches);
	return matches->len;
}

bool proximity_holds(const Record *record, G_GNUC_UNUSED const char *value, void *data)
{
	const Proximity *proximity = data;

	for (const char *const *name = proximity->search->schema->texts; *name; name++)
		if (holds_in(proximity, record, *name))
			return true;
	if (proximity->search->scope != IN_MEDIA)
		return false;

	g_autoptr(GArray) captions = article_captions(record);
	g_autoptr(Record) holder = record_new();

	EACH(Json, caption, captions) {
		record_take_text(holder, MEDIA_TEXT, caption_text(*caption));
		if (holds_in(proximity, holder, MEDIA_TEXT))
			return true;
	}
	return false;
}
