/* Recognises the words that news uses whatever it is about. Both functions take a folded word. */
#pragma once

#include <stdbool.h>

/* Returns true for the name of an outlet, such as 新华社, or a word of bylines and datelines. */
bool word_is_credit(const char *folded);
/* Returns true for a stock word, such as 发力, that the dictionary takes for a rare one. */
bool word_is_stock(const char *folded);
