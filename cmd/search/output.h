/* What the parts of the search program share: its output options, and the search being run. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/search/advice.h"
#include "gaoku/search/arrivals.h"
#include "gaoku/search/hit_counts.h"

/* The options that say what to print. Those that say what to find are in SearchRequest. */
typedef struct {
	bool count, passages;
	const char *by, *entity_type;
	HitCounts groups; /* The dimensions that those two options give, and then the counts. */
	Choice order;	  /* An Order, or -1 if --sort was not given. */
	size_t limit;	  /* It is SIZE_MAX if --limit was not given. */
} OutputOptions;

typedef struct {
	Cli *cli;
	Store *store;
	const SearchRequest *request;
	OutputOptions *options;
	Search *search;
	size_t hits;	    /* How many hits were printed or counted. */
	Arrivals *arrivals; /* What --new found, or NULL without that option. */
} Context;

/* Prints the hits, as records or as snippets for a person. */
bool print_hits(Context *context, GError **error);
/* Prints the number of hits for --count, or the table of counts for --by. */
bool print_counts(Context *context, GError **error);

/* Starts the check of the fields in --by and --where, before given records are read. */
void watch_fields(Context *context, FieldCheck *check);
/* Warns of the fields in --by and --where that no record has, after the search has run. */
bool warn_of_fields(Context *context, FieldCheck *check, GError **error);
