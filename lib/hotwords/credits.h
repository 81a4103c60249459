/* Recognises source credits, such as 新华社 and 记者, from share/words/credits.txt. */
#pragma once

#include <stdbool.h>

/* Returns true if a folded word is the name of an outlet, or a word of bylines and datelines. */
bool word_is_credit(const char *folded);
