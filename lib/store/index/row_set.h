/* A RowSet is a set of the rows of one partition of the index, with a bit for each row. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PARTITION_ROWS = 1 << 14, ROW_SET_WORDS = PARTITION_ROWS / 64 };

typedef struct {
	uint64_t words[ROW_SET_WORDS];
} RowSet;

static inline bool rows_have(const RowSet *set, unsigned row)
{
	return set->words[row / 64] >> row % 64 & 1;
}

static inline void rows_add(RowSet *set, unsigned row)
{
	set->words[row / 64] |= (uint64_t)1 << row % 64;
}

static inline void rows_unite(RowSet *set, const RowSet *other)
{
	for (int i = 0; i < ROW_SET_WORDS; i++)
		set->words[i] |= other->words[i];
}

static inline void rows_intersect(RowSet *set, const RowSet *other)
{
	for (int i = 0; i < ROW_SET_WORDS; i++)
		set->words[i] &= other->words[i];
}

static inline void rows_subtract(RowSet *set, const RowSet *other)
{
	for (int i = 0; i < ROW_SET_WORDS; i++)
		set->words[i] &= ~other->words[i];
}

static inline unsigned rows_count(const RowSet *set)
{
	unsigned count = 0;

	for (int i = 0; i < ROW_SET_WORDS; i++)
		count += __builtin_popcountll(set->words[i]);
	return count;
}

/* Returns the first row of the set that is not before `row`, or PARTITION_ROWS if there is none. */
static inline int rows_next(const RowSet *set, int row)
{
	for (; row < PARTITION_ROWS; row = (row | 63) + 1) {
		uint64_t rest = set->words[row / 64] >> row % 64;

		if (rest)
			return row + __builtin_ctzll(rest);
	}
	return PARTITION_ROWS;
}

static inline bool rows_are_empty(const RowSet *set)
{
	return rows_next(set, 0) == PARTITION_ROWS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is declared, not evaluated. */
/* Loops over a set in ascending order, declaring `row` as an int. */
#define EACH_ROW(row, set) \
	for (int row = rows_next(set, 0); row < PARTITION_ROWS; row = rows_next(set, row + 1))
/* NOLINTEND(bugprone-macro-parentheses) */
