/* For the targets of compiled word lists. */
#pragma once

#include "analysis.h"
#include "damage.h"
#include "gaoku/article/article_words.h"
#include "gaoku/nlp/aliases.h"

static void check_white(const char *spelling, TypeSet types, G_GNUC_UNUSED void *data)
{
	g_assert_true(!spelling || g_utf8_validate(spelling, -1, NULL));
	g_assert_cmpuint(types, <, TYPE_BIT(TYPE_COUNT));
}

static void check_alias(const char *spelling, const char *main_name, G_GNUC_UNUSED void *data)
{
	g_assert_true(g_utf8_validate(spelling, -1, NULL) && g_utf8_validate(main_name, -1, NULL));
}

/* Whatever the lists hold, they name only real types and spell only valid text. */
static void check_lists(Lexicon *lexicon)
{
	g_autoptr(Record) article = record_new();
	g_auto(ArticleWords) story = { 0 };

	record_set_text(article, "title", PROBE);
	article_words_read(&story, &(Analyzer){ sound_analyzer()->dictionary, lexicon }, article,
			   FIELD_TITLE);
	article_words_join_terms(&story, lexicon);
	check_words(story.text, &story.words);
	for (size_t i = 0; i < story.words.count; i++) {
		WordFlags listing =
			lexicon_find(lexicon, story.words.at[i].text, story.words.at[i].size);

		check_white(listing.spelling, listing.types, NULL);
	}
	lexicon_each_white(lexicon, check_white, NULL);
	alias_each(lexicon, check_alias, NULL);
	g_free(aliases_replace(lexicon, story.text, &story.words));
}
