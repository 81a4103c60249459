/*
 * Suggests aliases from the names in the archive. A pair needs both a form that fits, such as an
 * abbreviation's, and evidence from the articles that the two spellings name one thing.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

/* Only this many of the newest enabled articles are read, which bounds the time and the memory. */
enum { MAX_SUGGESTION_ARTICLES = 50000 };

/* Returns a new array of the records that wordlib(1) describes, the most useful first. */
GPtrArray *alias_suggestions_find(Store *store, const Analyzer *analyzer, GError **error);
