/* Parses numbers, dates, ordinals and the parts of a series, written in digits or in Chinese. */
#pragma once

#include "gaoku/headline/vocabulary.h"

typedef struct {
	WordKind kind;
	double value;
	/*
	 * The amount's precision, as the value of its last significant digit: 1000 for 2.4万
	 * (24,000), and 10 for 超50 (over 50).
	 */
	double step;
	gunichar unit; /* the unit's character, or 0 if the amount has no unit */
	/*
	 * False if what looks like a Chinese numeral may only be the start of a word, as in the
	 * place name 三亚 or in 一带一路.
	 */
	bool certain;
	bool rough;
	int side; /* 1 if the true figure is said to be larger, as with 超, and -1 if smaller. */
	/*
	 * True if the amount is a rising casualty count, as in 遇难人数升至48人 (death toll rises
	 * to 48).
	 */
	bool is_toll;
} Amount;

/*
 * Parses a number, date or ordinal at the position `at` in the normalised `text`. Returns where it
 * ends, or NULL if there is none.
 */
const char *amount_read(const char *text, const char *at, Amount *amount);

/*
 * Returns whether two amounts are equal, or one is the other in round figures (6.97亿 and 近7亿),
 * or one is a later casualty count.
 */
bool amounts_agree(const Amount *a, const Amount *b);

/* Returns whether an amount names a month, a quarter or half a year. */
static inline bool amount_is_period(const Amount *amount)
{
	return char_is_among(amount->unit, "月季半") && amount->kind != KIND_NUMBER;
}
