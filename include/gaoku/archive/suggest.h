/*
 * Proposes new events for articles that belong to no event yet. events(1) describes the rules.
 *
 * The titles and openings go to a temporary file. Memory holds three days of them, and about 50
 * bytes for every other article. The result does not depend on their order.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

typedef struct Suggester Suggester;

/*
 * Creates a Suggester, which proposes new events and never writes to the store. The analyzer and
 * the store must outlive it.
 */
Suggester *suggester_new(const Analyzer *analyzer, Store *store);
void suggester_free(Suggester *suggester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Suggester, suggester_free)

/*
 * A record callback that adds an article to those for which events will be proposed. It skips
 * round-ups, and articles that are undated, disabled or already assigned to an event.
 */
bool suggester_add(Record *article, void *suggester, GError **error);
/*
 * Adds an article as suggester_add() does, for a headline that is known to report a happening. Such
 * a headline may recur, as that of a weekly meeting does, and is a column's only if it is daily.
 */
bool suggester_add_news(Record *article, Suggester *suggester, GError **error);

/*
 * Passes {eventName, eventTime, articleCount, articleIds, suggestedName, titleHashes} to the
 * callback for each group of at least `min_articles` articles, largest first. Call it only once.
 */
bool suggester_finish(Suggester *suggester, size_t min_articles, RecordFn take, void *data,
		      GError **error);
