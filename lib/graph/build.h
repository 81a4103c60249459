/* Builds the graph of the store's own articles from their summaries. */
#pragma once

#include "article_summary.h"
#include "csv_reader.h"
#include "gaoku/graph/graph.h"

/*
 * Writes the graph of an array of ArticleSummary to `files`, and returns it as new tables with one
 * row for each pair of edges. An article that is filed under a merged event is joined to its
 * successor, as `search` shows it. The glossary must not be compiled yet.
 */
Tables *graph_build(const Analyzer *analyzer, Store *store, Glossary *glossary, GraphFiles *files,
		    const GPtrArray *summaries, TextTable *texts, GError **error);
