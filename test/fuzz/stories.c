/* What is read out of prose: headlines and their amounts, digests, datelines and cited works. */
#include "../../lib/article/cited_titles.h"
#include "analysis.h"
#include "gaoku/headline/headline.h"
#include "gaoku/ingest/debris.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/nlp/title_names.h"

static void compare_headlines(const char *title, const char *name)
{
	g_autoptr(Headline) a = headline_new(sound_analyzer(), title);
	g_autoptr(Headline) b = headline_new(sound_analyzer(), name);
	double score = headline_compare(NULL, a, b).score;

	g_assert_true(score >= 0 && score <= 1);
}

static void check_name(const char *title)
{
	bool is_labelled, reports_act;
	g_autofree char *name = name_from_title(title, &is_labelled);
	g_autofree char *shorter = name ? name_shorten(name) : NULL;

	g_assert_true(!name || g_utf8_validate(name, -1, NULL));
	g_assert_true(!shorter || strstr(name, shorter));
	g_assert_true(name || !news_weight(title, title, &reports_act));
	g_assert_true(!name || title_gives_name(title, name));
}

static void fuzz(Sample sample)
{
	g_auto(GStrv) lines = g_strsplit(sample.text, "\n", 3);
	g_autoptr(Record) article = record_new();
	g_auto(ArticleWords) story = { 0 };

	if (lines[0] && lines[1])
		compare_headlines(lines[0], lines[1]);
	check_name(lines[0] ?: "");
	record_set_text(article, "title", lines[0]);
	article_is_roundup(article);
	record_set_text(article, "title", "国内联播快讯");
	record_set_text(article, "content", sample.text);
	article_words_read(&story, sound_analyzer(), article, FIELD_CONTENT);
	article_words_join_terms(&story, sound_analyzer()->lexicon);
	check_words(story.text, &story.words);

	g_autoptr(GArray) works = cited_titles_find(&story, lines[0] ?: "");
	g_autoptr(GPtrArray) items = roundup_items(article);
	g_autofree char *stripped = boilerplate_strip(sample.text);

	g_assert_true(g_utf8_validate(stripped, -1, NULL));
	for (size_t i = 0; i < items->len; i++)
		check_record(items->pdata[i]);
	record_set_text(article, "title", lines[0]);
	record_set_text(article, "author", lines[0]);
	article_is_page_credit(article);
	article_remove_debris(article);
	check_record(article);
}
