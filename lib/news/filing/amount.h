/* Numbers, dates, ordinals and the parts of a series, in digits or in Chinese. */
#pragma once

#include "vocabulary.h"

typedef struct {
	Kind kind;
	double value;
	double step;   /* what its last digit is worth: 1000 for 2.4万, and 10 for 超50 */
	gunichar unit; /* 0 if it has none */
	bool certain;  /* else it may be the start of a word, as in 三亚 and 一带一路 */
	bool rough;
} Amount;

/* Reads one at `at`, within a folded text. Returns its end, or NULL if there is none. */
const char *amount_read(const char *text, const char *at, Amount *amount);

/* Whether they are equal, or one is the other in round figures: 6.97亿 and 近7亿. */
bool amounts_agree(const Amount *a, const Amount *b);
