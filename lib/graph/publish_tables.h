/* Publishes a graph that is already in memory. */
#pragma once

#include "csv_reader.h"
#include "gaoku/graph/publish.h"

/*
 * Publishes tables that say which of their vertices are round-ups and which are stored. The folder
 * in `options` must hold the same graph, for the graph-command. This reorders the tables.
 */
Record *graph_publish_tables(Store *store, const GraphPublishOptions *options, Tables *tables,
			     GError **error);
