/*
 * Reads and writes an article's `entities` field, and the `entityStamp` field that records which
 * model and which text the entities came from.
 */
#pragma once

#include "gaoku/core/record.h"
#include "gaoku/nlp/tagger.h"

/* The fields of an article that are segmented into words and searched for entities. */
typedef enum { FIELD_TITLE, FIELD_CONTENT, TEXT_FIELDS } TextField;
/* The names of an article's text fields: "title" and "content". */
extern const char *const text_field_names[];
/* The names of the fields that hold an article's segmented words: "titleNLP" and "contentNLP". */
extern const char *const words_field_names[];

/* Fails with EX_DATAERR if the article's title or content is present but is not text. */
bool article_check_text(const Record *article, GError **error);

/* Returns the entityStamp for an article's present text as a new string, "MODEL:HASH". */
char *entities_stamp(const Record *article);
/* Returns whether the article has entities that were found in its present text, by any model. */
bool entities_fit_text(const Record *article);
/* Returns whether the article's entities were found in its present text by the current model. */
bool entities_are_current(const Record *article);
void entities_remove(Record *article);

/* The named entities of an article, as one array of Entity for each text field. */
typedef struct {
	GArray *in[TEXT_FIELDS];
} Entities;

void entities_clear(Entities *entities);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entities, entities_clear)

/*
 * Returns the article's stored entities, in order and without overlaps. The arrays are empty if the
 * article's text has changed since the entities were found.
 */
Entities entities_read(const Record *article);
/* Runs the tagger on `count` articles, and sets found[i] to the new entities of articles[i]. */
void entities_find(const Tagger *tagger, const Record *const *articles, size_t count,
		   Entities *found);
void entities_write(Record *article, const Entities *entities);
