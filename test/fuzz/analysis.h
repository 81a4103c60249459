/* For the targets that cut text and find names in it. */
#pragma once

#include "fuzz.h"
#include "gaoku/nlp/analyzer.h"

#define PROBE                                                                                                                        \
	"新华社北京3月1日电（记者张伟明）国务院总理在上海市会见泽连斯基、王毅，Blue Harbor论坛"  \
	"说：“改革开放让中华人民共和国的大米涨了3.5%……”春风又绿江南岸，明月何时照我还。 " \
	"６Ｇ é́ "                                                                                                               \
	"👍🏽🇨🇳𠮷龘犇淼，張偉明從廣州飛往東京——云岭新港。"

/* A library with a word of every sort. */
static inline GBytes *library_new(void)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();

	lexicon_builder_add(builder, "Blue Harbor论坛", LIST_WHITE, TYPE_EVENT);
	lexicon_builder_add(builder, "云岭新港", LIST_WHITE, TYPE_POSITION);
	lexicon_builder_add(builder, "6G", LIST_WHITE, TYPE_NONE);
	lexicon_builder_add(builder, "春风又绿江南岸，明月何时照我还", LIST_WHITE, TYPE_VERSE);
	lexicon_builder_add(builder, "大米", LIST_BLACK, TYPE_NONE);
	lexicon_builder_add_alias(builder, "新港", "云岭新港");
	lexicon_builder_add(builder, "会见", LIST_STOP, TYPE_NONE);
	return lexicon_compile(builder, "label", NULL);
}

/* With that library. It is made once. */
static inline const Analyzer *sound_analyzer(void)
{
	static Analyzer *analyzer;

	if (!analyzer) {
		g_autoptr(GBytes) library = library_new();

		analyzer = analyzer_new(NULL);
		g_assert_true(analyzer && lexicon_add(analyzer->lexicon, library, NULL));
	}
	return analyzer;
}

/* The words are in order, and each is where its position says. */
static inline void check_words(const char *text, const Words *words)
{
	Word place = { .text = text };

	for (size_t i = 0; i < words->count; i++) {
		const Word *word = &words->at[i];

		g_assert_true(word->start >= place.end && word->end > word->start);
		g_assert_true(word_move(&place, word->start, word->end));
		g_assert_true(place.text == word->text && place.size == word->size);
	}
}

/* A new array of the text's entities, which have been checked. */
static inline GArray *checked_entities(const Tagger *tagger, const char *text)
{
	GArray *entities = g_array_new(false, false, sizeof(Entity));
	size_t reached = 0;

	tagger_run(tagger, &(TaggerText){ text, strlen(text), entities }, 1);
	for (size_t i = 0; i < entities->len; i++) {
		Entity entity = g_array_index(entities, Entity, i);

		g_assert_true(entity.start >= reached && entity.end > entity.start);
		g_assert_cmpuint(entity.type, <=, ENTITY_ORG);
		reached = entity.end;
	}
	g_assert_cmpuint(reached, <=, text_length(text, strlen(text)));
	return entities;
}
