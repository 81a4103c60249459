/* Ranks known names by their similarity to a mistyped name, for "did you mean" hints. */
#include "gaoku/core/near_names.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/pinyin.h"
#include "gaoku/core/text.h"

enum { MAX_COMPARED_CHARS = 64 };

/* A name is suggested only if its score is within this distance of the best score. */
#define MAX_SCORE_GAP 0.25

typedef struct {
	gunichar at[MAX_COMPARED_CHARS];
	size_t length;
} FoldedName;

struct NearNames {
	FoldedName typed;
	char *pinyin; /* The typed name in pinyin, or NULL if it has no such spelling. */
	GArray *near;
};

static void fold_name(FoldedName *folded, const char *name)
{
	for (folded->length = 0; *name && folded->length < MAX_COMPARED_CHARS;)
		folded->at[folded->length++] = fold_char(text_next(&name));
}

NearNames *near_names_new(const char *typed)
{
	NearNames *names = g_new(NearNames, 1);

	fold_name(&names->typed, typed);
	names->pinyin = names->typed.length < MAX_COMPARED_CHARS ? pinyin_spell(typed) : NULL;
	names->near = g_array_new(false, false, sizeof(NearName));
	return names;
}

void near_names_free(NearNames *names)
{
	g_free(names->pinyin);
	g_array_unref(names->near);
	g_free(names);
}

/* Returns the length of the longest common subsequence of two names. */
static size_t common_length(const FoldedName *a, const FoldedName *b)
{
	uint8_t row[MAX_COMPARED_CHARS + 1] = { 0 };

	for (size_t i = 0; i < a->length; i++) {
		uint8_t diagonal = 0;

		for (size_t j = 1; j <= b->length; j++) {
			uint8_t above = row[j];

			row[j] = a->at[i] == b->at[j - 1] ? diagonal + 1 : MAX(above, row[j - 1]);
			diagonal = above;
		}
	}
	return row[b->length];
}

void near_names_add(NearNames *names, const char *name, size_t frequency, const void *item)
{
	FoldedName known;

	fold_name(&known, name);

	size_t common = common_length(&names->typed, &known);
	size_t longer = MAX(names->typed.length, known.length);
	bool sounds_same = names->pinyin && pinyin_spells(names->pinyin, name);
	bool looks_alike = common && (common == names->typed.length || 2 * common >= longer);

	if (!sounds_same && !looks_alike)
		return;

	double similarity = sounds_same ? 1 : (double)common / longer;
	NearName near = { item, similarity, similarity + g_bit_storage(frequency) / 40.0 };

	g_array_append_val(names->near, near);
}

static int compare_scores(const void *left, const void *right)
{
	const NearName *a = left, *b = right;

	return COMPARE(b->score, a->score);
}

bool near_names_offer(NearNames *names, NearNameFn callback, void *data, GError **error)
{
	size_t count = 0;
	double best = 0;

	g_array_sort(names->near, compare_scores);
	EACH(NearName, next, names->near) {
		bool taken = false;

		best = count ? best : next->score;
		if (count == MAX_SUGGESTIONS || next->score < best - MAX_SCORE_GAP)
			break;
		if (!callback(next, &taken, data, error))
			return false;
		count += taken;
	}
	return true;
}
