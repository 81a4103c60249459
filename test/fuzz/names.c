/*
 * The sample is a text and then lines of aliases. Each spelling has one main name, each name in the
 * text is a part of it, and the names that are stored with an article read back alike.
 */
#include "analysis.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/nlp/word_file.h"

/* Returns a new lexicon with the aliases. Their names are white too, under varying types. */
static Lexicon *lexicon_of(const GArray *aliases)
{
	g_autoptr(LexiconBuilder) builder = lexicon_builder_new();
	Lexicon *lexicon = lexicon_new(NULL);

	EACH(ListedWord, alias, aliases) {
		if (!alias->name)
			continue;
		lexicon_builder_add_alias(builder, alias->word, alias->name);
		lexicon_builder_add(builder, alias->name, LIST_WHITE, strlen(alias->word) % 4);
	}

	g_autoptr(GBytes) image = lexicon_compile(builder, "label", NULL);

	g_assert_true(image && lexicon_add(lexicon, image, NULL));
	return lexicon;
}

static void check_alias(const Lexicon *lexicon, const ListedWord *alias)
{
	const char *main_name = alias_main_name(lexicon, alias->word, strlen(alias->word));

	g_assert_nonnull(main_name);
	g_assert_cmpstr(alias_main_name(lexicon, main_name, strlen(main_name)), ==, main_name);
}

static void check_names(const Lexicon *lexicon, Record *article)
{
	const char *text = record_text(article, "content");
	g_auto(ArticleNames) names = article_names_find(lexicon, article);

	EACH(WrittenName, name, names.list) {
		g_assert_true(text <= name->span.start && name->span.start < name->span.end);
		g_assert_true(name->span.end <= strchr(text, '\0'));
		g_assert_true(name->meaning.start < name->meaning.end);
		g_assert_true(g_utf8_validate(name->meaning.start,
					      name->meaning.end - name->meaning.start, NULL));
	}
	article_names_resolve(&names, lexicon);
}

static void check_stored(const Lexicon *lexicon, Record *article)
{
	article_names_write(lexicon, article);

	g_auto(ArticleNames) found = article_names_find(lexicon, article);
	g_auto(ArticleNames) stored = article_names_read(article);

	g_assert_cmpuint(stored.list->len, <=, found.list->len);
	g_assert_cmpuint(!stored.list->len, ==, !found.list->len);
}

static void fuzz(Sample sample)
{
	static Tagger *tagger;
	g_auto(GStrv) parts = g_strsplit(sample.text, "\n", 2);
	const char *lines = parts[0] && parts[1] ? parts[1] : "";
	g_autoptr(GArray) aliases = listed_words_new();
	g_autoptr(Record) article = record_new();
	g_auto(Entities) entities = { 0 };

	word_file_add(aliases, saved("aliases.txt", lines, strlen(lines)), NULL,
		      (WordLayout){ .has_aliases = true }, NULL);

	g_autoptr(Lexicon) lexicon = lexicon_of(aliases);

	EACH(ListedWord, alias, aliases)
		if (alias->name)
			check_alias(lexicon, alias);
	tagger = tagger ?: tagger_open(sound_analyzer()->dictionary, NULL);
	record_set_text(article, "content", parts[0] ?: "");
	entities_find(tagger, &(const Record *){ article }, 1, &entities);
	entities_write(article, &entities);
	check_names(lexicon, article);
	check_stored(lexicon, article);
}
