/*
 * Segments a text into words. Whitelisted words and names are kept whole, and the rest goes to the
 * dictionary-based segmenter.
 */
#include "gaoku/nlp/analyzer.h"
#include "gaoku/nlp/article_names.h"
#include "lattice.h"

enum { LEARNED_CONTEXT_CHARACTERS = 6 };

Analyzer *analyzer_new(GError **error)
{
	g_autoptr(Analyzer) analyzer = g_new0(Analyzer, 1);

	analyzer->dictionary = dictionary_open(error);
	if (!analyzer->dictionary)
		return NULL;
	analyzer->lexicon = lexicon_new(error);
	return analyzer->lexicon ? g_steal_pointer(&analyzer) : NULL;
}

void analyzer_free(Analyzer *analyzer)
{
	g_clear_pointer(&analyzer->dictionary, dictionary_free);
	g_clear_pointer(&analyzer->lexicon, lexicon_free);
	g_free(analyzer);
}

/* How far the segmentation of a text has got, and where its words go. */
typedef struct {
	const Dictionary *dictionary;
	const char *text;
	uint32_t position;
	Words *words;
} Progress;

static void add_whole_word(Progress *progress, Word whole)
{
	lattice_segment(progress->dictionary, progress->text, whole.text - progress->text,
			progress->position, progress->words);
	words_add(progress->words, whole);
	progress->text = whole.text + whole.size;
	progress->position = whole.end;
}

/*
 * Returns whether a name has no space at either end. A name that someone edited may have such a
 * space, and then cannot be a word.
 */
static bool is_trimmed(Word name)
{
	return !char_is_space(g_utf8_get_char(name.text)) &&
	       !char_is_space(g_utf8_get_char(g_utf8_prev_char(name.text + name.size)));
}

/* Returns whether a learned word would cut a name in two, in which case the name is kept. */
static bool is_learned_in_name(Word word, Word name)
{
	bool covers_name = word.start <= name.start && word.end >= name.end;

	return !word.listed && word.end > name.start && !covers_name;
}

/* Returns whether the dictionary finds a word across an edge of a learned word: 预算 in 预算力度.
 */
static bool cuts_known_word(const Dictionary *dictionary, Word learned, TextSpan text)
{
	TextSpan span = { learned.text, learned.text + learned.size };
	TextSpan context = text_span_widen(span, text, LEARNED_CONTEXT_CHARACTERS);
	g_auto(Words) words = { 0 };

	lattice_segment(dictionary, context.start, context.end - context.start, 0, &words);
	for (const Word *word = words.at; word < words.at + words.count; word++) {
		const char *end = word->text + word->size;
		bool crosses = (word->text < span.start && end > span.start) ||
			       (word->text < span.end && end > span.end);

		if (crosses && dictionary_find(dictionary, word->text, word->size, NULL, NULL))
			return true;
	}
	return false;
}

/* Finds the white words of a text, except the learned ones that would break a neighbour. */
static void find_whole_words(const Analyzer *analyzer, TextSpan text, Words *white)
{
	size_t kept = 0;

	lexicon_find_white(analyzer->lexicon, text.start, text.end - text.start, white);
	for (size_t i = 0; i < white->count; i++)
		if (white->at[i].listed ||
		    !cuts_known_word(analyzer->dictionary, white->at[i], text))
			white->at[kept++] = white->at[i];
	white->count = kept;
}

void analyzer_segment(const Analyzer *analyzer, const char *text, size_t size,
		      const GArray *entities, Words *words)
{
	Progress progress = { analyzer->dictionary, text, 0, words };
	g_auto(Words) white = { 0 };
	Word name = { .text = text };
	size_t next = 0;

	find_whole_words(analyzer, (TextSpan){ text, text + size }, &white);
	for (size_t i = 0; entities && i < entities->len; i++) {
		Entity entity = g_array_index(entities, Entity, i);

		if (entity.type == ENTITY_ORG || !word_move(&name, entity.start, entity.end))
			continue;
		name.tag = word_type_tag((WordType)entity.type);
		for (; next < white.count && white.at[next].start < name.end; next++) {
			Word word = white.at[next];
			bool is_name = word.start == name.start && word.end == name.end;

			if (!word.listed && is_name)
				word.tag = name.tag;
			if (!is_learned_in_name(word, name))
				add_whole_word(&progress, word);
		}
		if (name.start >= progress.position && is_trimmed(name))
			add_whole_word(&progress, name);
	}
	while (next < white.count)
		add_whole_word(&progress, white.at[next++]);
	lattice_segment(progress.dictionary, progress.text, text + size - progress.text,
			progress.position, words);
	words_drain(words);
}

static void append_notation(const Words *words, void *notation)
{
	words_append(notation, words, true);
}

void analyzer_write_words(const Analyzer *analyzer, Record *article)
{
	g_auto(Entities) entities = entities_read(article);
	g_auto(Words) words = { .drain = append_notation };
	bool has_names = entities.in[FIELD_TITLE]->len || entities.in[FIELD_CONTENT]->len;

	/* Entities that could be read fit the text, which need not be hashed again. */
	if (!has_names && !entities_fit_text(article))
		entities_remove(article);
	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		const char *text = record_text(article, text_field_names[field]);

		if (!text) {
			record_remove(article, words_field_names[field]);
			continue;
		}

		size_t size = strlen(text);
		GString *notation = words.data = g_string_sized_new(2 * size);

		analyzer_segment(analyzer, text, size, entities.in[field], &words);
		g_string_truncate(notation, notation->len - (notation->len > 0));
		record_take_text(article, words_field_names[field], g_string_free(notation, false));
	}
	article_names_write(analyzer->lexicon, article);
}

void analyzer_read_words(const Analyzer *analyzer, const Record *article, TextField field,
			 Words *words)
{
	const char *text = record_text_or_empty(article, text_field_names[field]);
	const char *notation = record_text(article, words_field_names[field]);

	if (notation && words_parse(words, notation, text))
		return;

	g_auto(Entities) entities = entities_read(article);

	words->count = 0;
	analyzer_segment(analyzer, text, strlen(text), entities.in[field], words);
}
