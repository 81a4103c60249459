/*
 * Segments an article's title or content for analysis, using the current word library and leaving
 * out boilerplate such as bylines, and links and e-mail addresses.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/nlp/boilerplate.h"

/*
 * The words of one field of an article. Initialise the struct with { 0 }; it can be reused for the
 * next field. Its pointers refer into the article.
 */
typedef struct {
	const char *text;
	/*
	 * The words of the text, without boilerplate. A word on the user's whitelist is kept whole
	 * and flagged as `listed`.
	 */
	Words words;
	/* The ranges of `text` that are boilerplate, such as bylines, as an array of TextSpan. */
	GArray *boilerplate;
} ArticleWords;

void article_words_read(ArticleWords *segmented, const Analyzer *analyzer, const Record *article,
			TextField field);
void article_words_clear(ArticleWords *segmented);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArticleWords, article_words_clear)

/* Joins adjacent words that spell a built-in term, such as 改革 and 开放, into one `listed` word.
 */
void article_words_join_terms(ArticleWords *segmented, const Lexicon *lexicon);

/* Returns true if `p`, a pointer into the segmented text, lies within boilerplate. */
bool article_words_is_boilerplate(const ArticleWords *segmented, const char *p);
