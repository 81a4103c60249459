/* What the parts of the search program share: its output options, and the search being run. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/search/search.h"

/* The options that say what to print. Those that say what to find are in SearchRequest. */
typedef struct {
	bool count, passages;
	const char *by;
	Choice order; /* An Order, or -1 if --sort was not given. */
	size_t limit; /* It is SIZE_MAX if --limit was not given. */
} OutputOptions;

typedef struct {
	Cli *cli;
	Store *store;
	const SearchRequest *request;
	const OutputOptions *options;
	Search *search;
	size_t hits; /* How many hits were printed or counted. */
} Context;

/* Prints the hits, as records or as snippets for a person. */
bool print_hits(Context *context, GError **error);
/* Prints the number of hits for --count, or the table of counts for --by. */
bool print_counts(Context *context, GError **error);
