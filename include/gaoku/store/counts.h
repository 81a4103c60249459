/*
 * Counts hold the number of records that a query selects, in total and in groups. A back end adds
 * what its index can count, and the store adds the other records one by one.
 */
#pragma once

#include "gaoku/store/store.h"

enum { MAX_DIMENSIONS = 4 };

/* A Dimension groups records by the values of a field, or by a period of their time field. */
typedef struct {
	const char *field; /* The path of the field, or NULL to group by `period`. */
	Period period;
	/*
	 * If this table is set, only the values that are its keys are counted, and each as the text
	 * that it is mapped to. A record counts once for that text. The count under null is
	 * undefined.
	 */
	GHashTable *merges;
	/* If this is set, counts_add_record() finds and resolves a record's COUNTED_NAMES afresh.
	 */
	const Lexicon *lexicon;
} Dimension;

/* The records that have the same value in each dimension. A record may be in several groups. */
typedef struct CountGroup {
	const struct CountGroup *older; /* The group that was added before this one, or NULL. */
	size_t count;
	/*
	 * A JSON value for each dimension, joined by commas: a field's value, the Time at which a
	 * period starts, or null for none.
	 */
	char key[];
} CountGroup;

struct Counts {
	Dimension by[MAX_DIMENSIONS];
	size_t dimensions;
	size_t total;
	GHashTable *groups; /* Each CountGroup under its key, or NULL while there is none. */
	/* The last of `groups` to be added. To follow its links is faster than to walk the table.
	 */
	const CountGroup *newest;
	GArray *periods[MAX_DIMENSIONS]; /* The periods met so far, as sorted Windows. */
};

void counts_clear(Counts *counts);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Counts, counts_clear)

/* Returns the count of one group, which is 0 if there is no such group. */
size_t counts_of(const Counts *counts, const char *key);
/* Adds to the count of one group, but not to the total. */
void counts_add_group(Counts *counts, const char *key, size_t more);
/*
 * Adds 1 to the count of every group that a combination of values names, but not to the total.
 * `values` has an array of distinct JSON strings for each dimension.
 */
void counts_add_combinations(Counts *counts, GPtrArray *const *values);
/* Adds a record to the total and to its groups. */
void counts_add_record(Counts *counts, const char *collection, const Record *record);

/* Returns the period of a dimension that holds a time, which must not be TIME_NONE. */
Window counts_period(Counts *counts, size_t dimension, Time time);

/* Adds the records that a query selects to counts whose dimensions are set. */
bool store_count_by(Store *store, const char *collection, const Query *query, Counts *counts,
		    GError **error);
