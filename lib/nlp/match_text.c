/* Converts texts to the form in which searches compare them, and finds one text in another. */
#include "gaoku/nlp/match_text.h"
#include "gaoku/core/text.h"

void match_text_clear(MatchText *text)
{
	g_free(text->chars);
	g_free(text->offsets);
	g_free(text->boundaries);
	*text = (MatchText){ 0 };
}

static void reserve(MatchText *text, size_t capacity)
{
	if (capacity <= text->capacity)
		return;
	text->capacity = capacity + capacity / 2;
	text->chars = g_renew(gunichar, text->chars, text->capacity);
	text->offsets = g_renew(uint32_t, text->offsets, text->capacity);
}

static void add(MatchText *text, gunichar c, uint32_t offset)
{
	text->chars[text->count] = c;
	text->offsets[text->count++] = offset;
}

static unsigned class_of(gunichar c)
{
	return char_classes[char_class_pages[c >> 8]][c & 0xff];
}

bool char_is_hyphen(gunichar c)
{
	return class_of(c) == CHAR_HYPHEN;
}

bool char_is_typography(gunichar c)
{
	return class_of(c) != CHAR_FOLDED && class_of(c) < CHAR_RESPELLED;
}

static bool is_digit(gunichar c)
{
	return c >= '0' && c <= '9';
}

static bool is_spaced_letter(gunichar c)
{
	return !char_is_han(c) && g_unichar_isalnum(c);
}

/*
 * Returns the character that stands for a run of dropped characters between `before` and `after`,
 * or 0 if none does. `classes` has a bit for each class in the run.
 */
static gunichar separator(gunichar before, unsigned classes, gunichar after)
{
	if (classes & 1 << CHAR_LINE_BREAK)
		return '\n';
	if (classes & 1 << CHAR_HYPHEN && is_digit(before) && is_digit(after))
		return '-';
	if (classes & 1 << CHAR_SPACE && is_spaced_letter(before) && is_spaced_letter(after))
		return ' ';
	return 0;
}

/* Adds the characters from `p` on that are only folded, and returns the first other one. */
static const char *add_folded(MatchText *text, const char *p, bool literal)
{
	gunichar *chars = text->chars + text->count;
	uint32_t *offsets = text->offsets + text->count;

	for (const char *next = p; *p; p = next) {
		gunichar c = text_next(&next);

		if (class_of(c) != CHAR_FOLDED && !literal)
			break;
		*chars++ = fold_char(c);
		*offsets++ = p - text->source;
	}
	text->count = chars - text->chars;
	return p;
}

/* Steps over a run of dropped characters, and adds the separator that it leaves, if any. */
static const char *skip_dropped(MatchText *text, const char *run)
{
	unsigned classes = 0;

	for (const char *p = run, *next = run; *p; p = next) {
		gunichar c = text_next(&next);
		unsigned class = class_of(c);

		if (class != CHAR_FOLDED && class < CHAR_RESPELLED) {
			classes |= 1 << class;
			continue;
		}

		gunichar after = class ? char_spellings[class - CHAR_RESPELLED][0] : fold_char(c);
		gunichar kept =
			text->count ? separator(text->chars[text->count - 1], classes, after) : 0;

		if (kept)
			add(text, kept, run - text->source);
		return p;
	}
	return run + strlen(run);
}

void match_text_set(MatchText *text, const char *source, bool literal)
{
	size_t size = strlen(source);

	text->source = source;
	text->count = 0;
	reserve(text, size + 1);
	for (const char *p = source; *(p = add_folded(text, p, literal));) {
		unsigned class = class_of(g_utf8_get_char(p));

		if (class < CHAR_RESPELLED) {
			p = skip_dropped(text, p);
			continue;
		}

		const gunichar *spelling = char_spellings[class - CHAR_RESPELLED];

		reserve(text, text->count + MAX_SPELLING_CHARACTERS + (source + size - p));
		for (size_t i = 0; i < MAX_SPELLING_CHARACTERS && spelling[i]; i++)
			add(text, spelling[i], p - source);
		p = g_utf8_next_char(p);
	}
	/* This offset lies after every word, and so ends the search for a word's characters. */
	text->offsets[text->count] = UINT32_MAX;
}

/* Marks a boundary before the first character from `index` on that is not before `place`. */
static size_t mark_boundary(MatchText *text, size_t index, const char *place)
{
	while (text->offsets[index] < (size_t)(place - text->source))
		index++;
	text->boundaries[index / 8] |= 1 << index % 8;
	return index;
}

void match_text_mark_words(MatchText *text, const Words *words)
{
	size_t index = 0;

	g_free(text->boundaries);
	text->boundaries = g_malloc0(text->count / 8 + 1);
	for (size_t i = 0; i < words->count; i++) {
		if (!i || words->at[i].start != words->at[i - 1].end)
			index = mark_boundary(text, index, words->at[i].text);
		index = mark_boundary(text, index, words->at[i].text + words->at[i].size);
	}
}

bool match_text_mark_notation(MatchText *text, const char *notation)
{
	g_auto(Words) words = { 0 };

	words_reserve(&words, text->count / 2);
	if (!words_parse(&words, notation, text->source))
		return false;
	match_text_mark_words(text, &words);
	return true;
}

void match_text_read(MatchText *text, const Record *record, const char *field, bool literal,
		     const Analyzer *analyzer)
{
	const char *source = record_text_or_empty(record, field);
	int stored = text_choice(text_field_names, field);
	g_auto(Words) words = { 0 };

	match_text_set(text, source, literal);
	if (!analyzer)
		return;
	if (stored >= 0)
		analyzer_read_words(analyzer, record, stored, &words);
	else
		analyzer_segment(analyzer, source, strlen(source), NULL, &words);
	match_text_mark_words(text, &words);
}

bool match_text_find(const MatchText *text, const MatchText *wanted, bool whole_words,
		     size_t *index)
{
	size_t count = wanted->count;

	for (size_t i = *index; count && i + count <= text->count; i++) {
		if (text->chars[i] != wanted->chars[0] ||
		    memcmp(text->chars + i, wanted->chars, count * sizeof(gunichar)) != 0)
			continue;
		if (!whole_words || (boundary_is_at(text->boundaries, i) &&
				     boundary_is_at(text->boundaries, i + count))) {
			*index = i;
			return true;
		}
	}
	return false;
}

void match_text_append(GString *out, const MatchText *text)
{
	for (size_t i = 0; i < text->count; i++)
		g_string_append_unichar(out, text->chars[i]);
}

char *match_key(const char *text)
{
	g_auto(MatchText) converted = { 0 };
	GString *key = g_string_sized_new(strlen(text));

	match_text_set(&converted, text, false);
	match_text_append(key, &converted);
	return g_string_free(key, false);
}
