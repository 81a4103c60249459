/* Describes the terms under which an article's names are indexed, for searches and for counts. */
#pragma once

#include "gaoku/nlp/article_names.h"

/*
 * This field for query_equals() has a name_search_term() for each name in an article, and for what
 * the name stands for. It also has UNTAGGED if the article has no entities that fit its text.
 */
#define ENTITY_NAMES "_names"
#define UNTAGGED "untagged"
char *name_search_term(EntityType type, TextField field, const char *name);

/*
 * This dimension for counts has one term for each distinct name of an article: a digit with a bit
 * for each of its types there, and then its spelling. So the counts of one spelling can be summed
 * over any choice of types. One more term is a digit alone, for the types of all the names.
 */
#define COUNTED_NAMES "_counted"

/* Returns a hash of a name that ignores case, width and script. */
uint64_t name_hash(TextSpan name);

typedef void (*NameTermFn)(const char *term, size_t size, void *data);

/* Passes each term of ENTITY_NAMES to the callback, perhaps more than once. */
void name_terms_for_search(const ArticleNames *names, NameTermFn callback, void *data);
/* Passes each term of COUNTED_NAMES to the callback. */
void name_terms_for_counts(const ArticleNames *names, const Record *article, NameTermFn callback,
			   void *data);
