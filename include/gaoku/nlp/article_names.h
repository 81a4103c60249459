/*
 * Lists the people, places and organisations that an article names. Searches, counts and analyses
 * all start from this list, and pass each name through name_resolve().
 *
 * The list is the article's entities, corrected by the user's white words. A short form stands for
 * the full name that the article gives, as 沃什 does after 凯文·沃什.
 */
#pragma once

#include "gaoku/nlp/boilerplate.h"
#include "gaoku/nlp/entities.h"
#include "gaoku/nlp/lexicon.h"

/*
 * The store's index cannot consult the word library. An article whose names the library changes
 * therefore keeps them in this field, as a list of {text, type, field, name}.
 */
#define CORRECTED_NAMES "correctedNames"

typedef struct {
	TextField field;
	EntityType type;
	TextSpan span;	  /* The name as it is written. */
	TextSpan meaning; /* The name that it stands for, with regular typography. */
} WrittenName;

/* The names point into the article and into `texts`. */
typedef struct {
	GArray *list; /* The WrittenNames of the title and then of the content, in order. */
	GPtrArray *texts;
	bool is_corrected; /* True if the word library has made a difference. */
} ArticleNames;

void article_names_clear(ArticleNames *names);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArticleNames, article_names_clear)

/* Finds an article's names. Without a lexicon, they are found as if the library were empty. */
ArticleNames article_names_find(const Lexicon *lexicon, const Record *article);

/* Replaces what each name stands for by its main name and types, and drops those not counted. */
void article_names_resolve(ArticleNames *names, const Lexicon *lexicon);

/* Sets or removes an article's CORRECTED_NAMES. */
void article_names_write(const Lexicon *lexicon, Record *article);
/*
 * Returns the names as article_names_write() last found them, perhaps without repeats. Their spans
 * need not point into the article's text.
 */
ArticleNames article_names_read(const Record *article);

/*
 * Returns false for a name of one character, such as 中 in 中美, which is too ambiguous to count
 * unless the user has listed it.
 */
bool name_is_counted(const Lexicon *lexicon, TextSpan name);

/*
 * Returns a name with regular typography as a new string, or NULL if it has that already. Spaces
 * between Han characters are dropped. The parts of a person's name are joined by a middle dot, and
 * those of another name by a hyphen.
 */
char *name_tidy(TextSpan name, EntityType type);
