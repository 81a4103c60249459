/* Adds entities and words to a stream of articles, using every core and keeping their order. */
#pragma once

#include "gaoku/nlp/analyzer.h"

typedef enum {
	/*
	 * Find the entities of articles whose entities are missing or stale, and segment those
	 * articles.
	 */
	ANNOTATE_ENTITIES = 1 << 0,
	/* Segment every article, even one that already has words. */
	ANNOTATE_WORDS = 1 << 1,
} Annotations;

typedef struct Annotator Annotator;

/*
 * Creates an annotator that passes each finished article to the callback `take`, which must not
 * reject it. `jobs` is the number of threads, as for pool_new().
 */
Annotator *annotator_new(const Analyzer *analyzer, Annotations wanted, size_t jobs, RecordFn take,
			 void *data);
void annotator_free(Annotator *annotator);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotator, annotator_free)

/* Queues an article to be annotated. This function can be used as a RecordFn. */
bool annotator_add(Record *article, void *annotator, GError **error);
/* Queues an article that keeps its place in the order, but is not annotated. */
bool annotator_pass(Annotator *annotator, Record *article, GError **error);
/* Finishes all queued articles and passes them to the callback. More may be added afterwards. */
bool annotator_flush(Annotator *annotator, GError **error);

/* Adds entities and words to a single article, on the caller's thread. */
bool annotate_article(const Analyzer *analyzer, Record *article, GError **error);
