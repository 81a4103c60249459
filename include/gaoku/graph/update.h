/*
 * Brings the graph's files in the home folder, and the live release, up to date with the store.
 *
 * The result is that of `search | graphgen` and `graphwalk publish --force`. Only new and changed
 * articles are read and analysed. The files and the release are then written whole, from cached
 * summaries. If nothing that they depend on has changed, nothing is written.
 */
#pragma once

#include "gaoku/graph/csv_writer.h"
#include "gaoku/store/store.h"

typedef struct {
	Window window;
	bool all_orgs;
	Dialect dialect;
	/* The path of a glossary, or NULL. A file that cannot be read is ignored. */
	const char *glossary;
	const char *command; /* A shell command that loads an external database, or NULL. */
	/* The callback for a stored article that cannot be analysed, and its data. */
	RejectFn reject;
	void *data;
} GraphUpdateOptions;

/* Updates the graph. *release is the new release, or NULL if the live one was up to date. */
bool graph_update(Store *store, const GraphUpdateOptions *options, Record **release,
		  GError **error);
