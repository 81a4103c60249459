/*
 * The build tool mkfold prints the C tables behind fold_char(), match_text_set() and
 * pinyin_spell(), from ICU's character data.
 */
#include "gaoku/core/pinyin.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/match_text.h"

#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uspoof.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

enum { PAGE = 256, PAGES = 0x1100 };

static UChar32 only_char(const UChar *text, int32_t length, UChar32 fallback)
{
	int32_t used = 0;
	UChar32 c;

	if (length <= 0)
		return fallback;
	U16_NEXT(text, used, length, c);
	return used == length ? c : fallback;
}

static UChar32 usual_width(UChar32 c, UErrorCode *status)
{
	int type = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE);
	bool variant = type == U_DT_WIDE || type == U_DT_NARROW || type == U_DT_NOBREAK ||
		       (type == U_DT_CANONICAL && char_is_han(c));
	UChar text[32];

	if (!variant)
		return c;

	int32_t length = unorm2_getRawDecomposition(unorm2_getNFKCInstance(status), c, text,
						    G_N_ELEMENTS(text), status);

	return only_char(text, length, c);
}

/*
 * Converts one Traditional character to Simplified on its own, so context cannot affect the result.
 */
static UChar32 simplified(UTransliterator *rules, UChar32 c, UErrorCode *status)
{
	UChar text[32];
	int32_t length = 0;

	if (!char_is_han(c))
		return c;
	U16_APPEND_UNSAFE(text, length, c);

	int32_t limit = length;

	utrans_transUChars(rules, text, &length, G_N_ELEMENTS(text), 0, &limit, status);
	return only_char(text, length, c);
}

/*
 * Applies the conversions until nothing changes, so that folding twice equals folding once. ICU
 * maps a few characters to each other in a cycle; those fold to the lowest code point of the cycle.
 */
static UChar32 fold(UTransliterator *rules, UChar32 c, UErrorCode *status)
{
	UChar32 lowest = UCHAR_MAX_VALUE;

	for (int round = 0; round < 16; round++) {
		UChar32 lower = u_foldCase(usual_width(c, status), U_FOLD_CASE_DEFAULT);
		UChar32 next = simplified(rules, lower, status);

		if (next == c)
			return c;
		c = next;
		if (round >= 8)
			lowest = MIN(lowest, c);
	}
	return lowest;
}

/* The state of the generator. */
typedef struct {
	UTransliterator *rules;
	USpoofChecker *confusables;
	GString *spellings; /* The rows of char_spellings so far. */
	int spelling_count;
	UTransliterator *romaniser;
	GPtrArray *syllables; /* The entries of pinyin_syllables so far. */
	UErrorCode status;
} Tables;

static int fold_delta(Tables *tables, UChar32 c)
{
	return fold(tables->rules, c, &tables->status) - c;
}

static int dropped_class(UChar32 c)
{
	static const UChar title_marks_and_dots[] = u"《》〈〉\u2329\u232a`｀·\u0387•‧∙⋅・･";

	if (u_strchr32(u"\n\v\f\r\x85\u2028\u2029", c) && c)
		return CHAR_LINE_BREAK;
	if (u_isUWhiteSpace(c))
		return CHAR_SPACE;
	if (u_hasBinaryProperty(c, UCHAR_DASH))
		return CHAR_HYPHEN;
	if (u_charType(c) == U_CONTROL_CHAR || u_strchr32(title_marks_and_dots, c) ||
	    u_hasBinaryProperty(c, UCHAR_QUOTATION_MARK) ||
	    u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
		return CHAR_IGNORED;
	return CHAR_FOLDED;
}

/*
 * Writes the usual spelling of a look-alike character, and returns its length in UTF-16 units, or 0
 * if the character is no look-alike. Text that is copied from a PDF file often has radicals in
 * place of Han characters, and years are often written with a circle for 〇.
 */
static int32_t usual_spelling(Tables *tables, UChar32 c, UChar *text, int32_t capacity)
{
	int type = u_getIntPropertyValue(c, UCHAR_DECOMPOSITION_TYPE);
	UChar given[2];
	int32_t length = 0;

	U16_APPEND_UNSAFE(given, length, c);
	if (c == u'○' || c == u'◯' || c == u'￮') {
		text[0] = u'〇';
		return 1;
	}
	if (ublock_getCode(c) == UBLOCK_CJK_RADICALS_SUPPLEMENT) {
		length = uspoof_getSkeleton(tables->confusables, 0, given, length, text, capacity,
					    &tables->status);
		return char_is_han(only_char(text, length, c)) ? length : 0;
	}
	if (type == U_DT_NONE || type == U_DT_CANONICAL || type == U_DT_FRACTION)
		return 0;
	return unorm2_normalize(unorm2_getNFKCInstance(&tables->status), given, length, text,
				capacity, &tables->status);
}

static int char_class(Tables *tables, UChar32 c)
{
	UChar text[64];
	gunichar spelling[MAX_SPELLING_CHARACTERS] = { 0 };
	int count = 0;

	if (dropped_class(c))
		return dropped_class(c);
	for (int32_t i = 0, length = usual_spelling(tables, c, text, G_N_ELEMENTS(text));
	     i < length;) {
		UChar32 part;

		U16_NEXT(text, i, length, part);
		if (count == MAX_SPELLING_CHARACTERS || dropped_class(part))
			return CHAR_FOLDED;
		spelling[count++] = part + fold_delta(tables, part);
	}
	if (!count || (count == 1 && (UChar32)spelling[0] == c + fold_delta(tables, c)))
		return CHAR_FOLDED;
	g_string_append_printf(tables->spellings, "{ %u, %u, %u, %u },\n", spelling[0], spelling[1],
			       spelling[2], spelling[3]);
	return CHAR_RESPELLED + tables->spelling_count++;
}

/* Returns the index of a character's pinyin in tables->syllables, or 0 if it has none. */
static int reading(Tables *tables, UChar32 c)
{
	UChar text[32] = { c };
	int32_t length = 1, limit = 1;
	char syllable[G_N_ELEMENTS(text)] = "";
	unsigned index;

	if (!char_is_han(c) || !U_IS_BMP(c) || fold_delta(tables, c))
		return 0;
	utrans_transUChars(tables->romaniser, text, &length, G_N_ELEMENTS(text), 0, &limit,
			   &tables->status);
	if (U_FAILURE(tables->status) || length > MAX_SYLLABLE_LETTERS || text[0] > 'z')
		return 0;
	u_UCharsToChars(text, syllable, length);
	if (g_ptr_array_find_with_equal_func(tables->syllables, syllable, g_str_equal, &index))
		return index;
	g_ptr_array_add(tables->syllables, g_strdup(syllable));
	return tables->syllables->len - 1;
}

/* Prints a two-level table with a value for each code point. Pages of zeros share one row. */
static void print_table(Tables *tables, const char *declaration, const char *pages_name,
			int (*value_of)(Tables *tables, UChar32 c))
{
	int pages[PAGES] = { 0 }, used = 1;

	printf("const %s[][256] = { { 0 },\n", declaration);
	for (UChar32 c = 0; c < PAGES * PAGE && U_SUCCESS(tables->status); c++) {
		int value = value_of(tables, c);

		if (!value)
			continue;
		pages[c / PAGE] = pages[c / PAGE] ?: used++;
		printf("[%d][%d] = %d,\n", pages[c / PAGE], c % PAGE, value);
	}
	printf("};\nconst uint16_t %s[0x1100] = {\n", pages_name);
	for (int page = 0; page < PAGES; page++)
		printf("%d,\n", pages[page]);
	puts("};");
}

static void print_pinyin(Tables *tables)
{
	g_autoptr(GPtrArray) syllables = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_add(syllables, g_strdup(""));
	tables->syllables = syllables;
	tables->romaniser = utrans_openU(u"Han-Latin; Latin-ASCII", -1, UTRANS_FORWARD, NULL, 0,
					 NULL, &tables->status);
	puts("#include \"gaoku/core/pinyin.h\"");
	print_table(tables, "uint16_t pinyin_readings", "pinyin_pages", reading);
	puts("const char pinyin_syllables[][MAX_SYLLABLE_LETTERS + 1] = {");
	for (size_t i = 0; i < syllables->len; i++)
		printf("\"%s\",\n", (char *)syllables->pdata[i]);
	puts("};");
	utrans_close(tables->romaniser);
}

int main(void)
{
	Tables tables = { .spellings = g_string_new(NULL) };

	tables.rules = utrans_openU(u"Traditional-Simplified", -1, UTRANS_FORWARD, NULL, 0, NULL,
				    &tables.status);
	tables.confusables = uspoof_open(&tables.status);
	puts("#include \"gaoku/core/text.h\"\n#include \"gaoku/nlp/match_text.h\"");
	print_table(&tables, "int32_t fold_deltas", "fold_pages", fold_delta);
	print_table(&tables, "uint16_t char_classes", "char_class_pages", char_class);
	printf("const gunichar char_spellings[][MAX_SPELLING_CHARACTERS] = {\n%s};\n",
	       tables.spellings->str);
	print_pinyin(&tables);
	g_string_free(tables.spellings, true);
	uspoof_close(tables.confusables);
	utrans_close(tables.rules);
	if (U_FAILURE(tables.status))
		fprintf(stderr, "mkfold: ICU failed: %s\n", u_errorName(tables.status));
	return U_FAILURE(tables.status) || fflush(stdout) != 0;
}
