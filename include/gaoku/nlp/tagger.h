/*
 * The entity tagger finds the names of people, places and organisations with a GRU-CRF network.
 *
 * The entities found in an article depend only on its texts, not on the other articles in its batch
 * or on the processor.
 */
#pragma once

#include "gaoku/nlp/dictionary.h"

/*
 * The model's name, which is stored in each article's entityStamp. Raise its number whenever a
 * change makes the tagger find different entities in the same text.
 */
#define TAGGER_MODEL "lac4"

typedef enum { ENTITY_PERSON, ENTITY_POSITION, ENTITY_ORG } EntityType;

typedef struct {
	/* The entity's start and end offsets in the text, counted in code points. */
	uint32_t start, end;
	EntityType type;
} Entity;

typedef struct {
	const char *text;
	size_t size;
	/*
	 * An empty array of Entity, which receives the entities in order and without overlaps.
	 */
	GArray *entities;
} TaggerText;

typedef struct Tagger Tagger;

/* Loads the entity tagger. The dictionary must outlive the tagger. */
Tagger *tagger_open(const Dictionary *dictionary, GError **error);
void tagger_free(Tagger *tagger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tagger, tagger_free)

/*
 * Finds the entities of `count` texts. Passing many texts in one call is faster than passing them
 * one by one. Threads may share a tagger.
 */
void tagger_run(const Tagger *tagger, const TaggerText *texts, size_t count);
/*
 * Does the same for `count` articles, each made of `fields` consecutive texts. What one text shows
 * about a name then counts in the article's other texts too.
 */
void tagger_run_articles(const Tagger *tagger, const TaggerText *texts, size_t count,
			 size_t fields);
