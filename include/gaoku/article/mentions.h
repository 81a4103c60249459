/*
 * Finds the names in an article, each with its type: named entities, words from the user's word
 * lists, and titles of cited works.
 */
#pragma once

#include "gaoku/article/article_words.h"
#include "gaoku/nlp/article_names.h"

typedef struct {
	/*
	 * The main name of what is mentioned. It points into the article, its ArticleNames or
	 * the lexicon, and is not NUL-terminated.
	 */
	const char *name;
	size_t size;
	WordType type;
	bool listed;   /* True if the user's own word list has this name with the same type. */
	TextSpan span; /* Where the field's text has the mention, however it is spelled there. */
} Mention;

/* Returns true if the user's blacklist or stop list excludes a name of this type. */
bool mention_is_barred(const Lexicon *lexicon, const char *name, WordType type);

/*
 * Appends a Mention to `found` for each name in one field of an article, unless it is blacklisted
 * or a stop word. `names` come from article_names_find(). `segmented` is scratch space.
 */
void mentions_find(const Analyzer *analyzer, const Record *article, const ArticleNames *names,
		   TextField field, ArticleWords *segmented, GArray *found);
