/*
 * The inverted index answers the queries on a SQLite collection that has text. It lives in three
 * tables of the same database, so it changes in the same transaction as the records. segments.h
 * describes its layout.
 *
 * An open index remembers its first error, after which its functions do nothing. inverted_close()
 * reports that error.
 */
#pragma once

#include "../sqlite/sqlite.h"

typedef struct InvertedIndex InvertedIndex;

bool inverted_create(Sqlite *s, const Collection *collection, int version, GError **error);
/* Opens a version of a collection's index, for use within one transaction. */
InvertedIndex *inverted_open(Sqlite *s, const Collection *collection, int version);
bool inverted_close(InvertedIndex *index, GError **error);

/* Returns whether two states of a record, which may be NULL, have the same texts and words. */
bool inverted_text_is_same(const Schema *schema, const Record *old, const Record *next);
/* Indexes rows, which must be in ascending order. A row may be removed and then added again. */
void inverted_update(InvertedIndex *index, const IndexedRow *rows, size_t count);
/* Sorts an array of IndexedRow, and indexes the rows in one version of a collection's index. */
bool inverted_update_version(Sqlite *s, const Collection *collection, int version, GArray *rows,
			     GError **error);
/* A write of this many rows counts as part of a load, which should end with the call below. */
enum { MIN_LOAD_ROWS = 256 };
/* Does the merging that a load has put off. */
void inverted_finish_load(InvertedIndex *index);
/* Rewrites every part of the index that still holds the postings of changed or erased records. */
void inverted_compact(InvertedIndex *index);

/* Receives a row that matches a query or, unless `is_certain` is true, may match it. */
typedef bool (*HitFn)(int64_t row, double score, bool is_certain, void *data, GError **error);

/*
 * Passes a selection's hits to the callback, in no particular order. If the selection has a limit,
 * many of the hits that cannot come within it are left out.
 */
void inverted_select(InvertedIndex *index, const Selection *selection, HitFn callback, void *data);
/* Counts the hits that the index can decide and group, and passes the others to the callback. */
void inverted_count(InvertedIndex *index, const Query *query, Counts *counts, HitFn undecided,
		    void *data);

/* These functions return sums of hashes, which are equal if an index holds just the given rows. */
uint64_t inverted_checksum(InvertedIndex *index);
uint64_t inverted_checksum_rows(const Schema *schema, const IndexedRow *rows, size_t count);
