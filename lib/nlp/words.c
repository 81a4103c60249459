/* Implements the array of words, and writes and parses the "word/tag" notation. */
#include "gaoku/nlp/words.h"
#include "gaoku/core/text.h"

#define INNER_SPACE "\u00a0"

static const char *skip_chars(const char *p, uint32_t count)
{
	for (; count > 0 && p; count--)
		p = text_next(&p) ? p : NULL;
	return p;
}

bool word_move(Word *word, uint32_t start, uint32_t end)
{
	const char *text = skip_chars(word->text, start - word->start);
	const char *after = skip_chars(text, end - start);

	if (after)
		*word = (Word){ text, after - text, false, true, start, end, word->tag };
	return after;
}

void words_clear(Words *words)
{
	g_free(words->at);
	*words = (Words){ 0 };
}

Word *words_reserve(Words *words, size_t more)
{
	if (!words->at || words->count + more > words->capacity) {
		words->capacity = MAX(2 * (words->count + more), 1);
		words->at = g_renew(Word, words->at, words->capacity);
	}
	return words->at + words->count;
}

void words_add(Words *words, Word word)
{
	*words_reserve(words, 1) = word;
	words->count++;
}

void words_drain(Words *words)
{
	if (!words->drain)
		return;
	words->drain(words, words->data);
	words->count = 0;
}

static char *put_with_spaces(char *out, const Word *word)
{
	for (const char *p = word->text, *end = p + word->size; p < end;) {
		const char *at = p;

		if (char_is_space(text_next(&p)))
			out = stpcpy(out, INNER_SPACE);
		else
			out = mempcpy(out, at, p - at);
	}
	return out;
}

/*
 * Copies a word to `out`. A short word is copied as a fixed 16 bytes, which may read past the word
 * but never past `limit`.
 */
static inline char *put_word(char *out, const Word *word, const char *limit)
{
	if (word->may_have_space || word->size > 16 || limit - word->text < 16)
		return put_with_spaces(out, word);
	memcpy(out, word->text, 16);
	return out + word->size;
}

void words_append(GString *out, const Words *words, bool tags)
{
	if (!words->count)
		return;

	const Word *last = &words->at[words->count - 1];
	const char *limit = last->text + last->size;
	size_t used = out->len;

	g_string_set_size(out, used + 2 * (limit - words->at->text) + 5 * words->count + 16);

	char *p = out->str + used;

	for (const Word *word = words->at; word <= last; word++) {
		p = put_word(p, word, limit);
		if (tags) {
			const char *tag = word->tag.name;

			*p++ = '/';
			memcpy(p, tag, sizeof(Tag));
			p += !!tag[0] + !!tag[1] + !!tag[2];
		}
		*p++ = ' ';
	}
	g_string_truncate(out, p - out->str);
}

/* A position in a text, as a pointer and as an offset in code points. */
typedef struct {
	const char *p;
	uint32_t position;
} Cursor;

static void skip_spaces(Cursor *text)
{
	for (const char *p = text->p; *p && char_is_space(text_next(&p)); text->position++)
		text->p = p;
}

/* Advances the cursor over a word's spelling. Returns false if the text there is different. */
static bool take_spelling(Cursor *text, const char *spelling, const char *end)
{
	for (; spelling < end; text->position++) {
		gunichar written = text_next(&spelling), found = text_next(&text->p);

		if (written != found && !(written == 0xa0 && found && char_is_space(found)))
			return false;
	}
	return true;
}

bool words_parse(Words *words, const char *notation, const char *text)
{
	Cursor cursor = { text, 0 };

	words->count = 0;
	for (const char *p = notation;;) {
		skip_spaces(&cursor);
		while (*p == ' ')
			p++;
		if (!*p)
			return !*cursor.p;

		const char *end = strchrnul(p, ' '), *slash = end - 1;
		Word word = { .text = cursor.p, .may_have_space = true, .start = cursor.position };

		while (slash > p && *slash != '/')
			slash--;
		if (slash == p || !take_spelling(&cursor, p, slash))
			return false;
		word.size = cursor.p - word.text;
		word.end = cursor.position;
		for (size_t i = 0; i < 3 && slash + 1 + i < end && slash[1 + i] > ' '; i++)
			word.tag.name[i] = slash[1 + i];
		words_add(words, word);
		p = end;
	}
}
