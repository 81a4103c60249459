/* HitCounts are the hits of a search, counted by periods and by the values of fields. */
#pragma once

#include "gaoku/search/search.h"

/* Initialise HitCounts with { 0 }. */
typedef struct {
	GStrv names; /* The name of each dimension: a period, or the path of a field. */
	Window window;
	TypeSet name_types; /* The types of names that are counted, or none for all. */
	size_t limit;	    /* The most rows that are wanted. Set it before reading. */
	Counts counts;
} HitCounts;

void hit_counts_clear(HitCounts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HitCounts, hit_counts_clear)

/* Sets the dimensions from --by and --entity-type, which may be NULL. Fails with EX_USAGE. */
bool hit_counts_parse(HitCounts *counts, const char *by, const char *entity_type, GError **error);
/* Counts the hits of the search that was built for a request. */
bool hit_counts_read(HitCounts *counts, Store *store, const SearchRequest *request, Search *search,
		     GError **error);
/* Returns whether none of the counted records had a value in a dimension. */
bool hit_counts_is_blank(const HitCounts *counts, size_t dimension);
/*
 * Passes at most counts->limit rows to the callback, each with its dimensions' values and a count.
 * They are sorted by each dimension in turn: periods in time order, values with the commonest
 * first, and null last. If the only dimension is a period, empty periods get rows too, and a series
 * that is too long fails with EX_USAGE.
 */
bool hit_counts_each(const HitCounts *counts, RecordFn take, void *data, GError **error);
