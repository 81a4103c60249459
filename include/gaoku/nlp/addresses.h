/* Finds the ASCII text in an article that holds no words: links, e-mail addresses and colour codes.
 */
#pragma once

#include "gaoku/nlp/boilerplate.h"

/* Matches a terminal's control sequence, such as a colour code or the start or end of a link. */
#define TERMINAL_CODE_PATTERN \
	"\\e(?:\\[[0-9;:?]{0,64}[A-Za-z]|\\][^\\a\\e\\n]{0,2048}(?:\\a|\\e\\\\)|\\(B)"

/* Fills `found`, an array of TextSpan, with such text, in order and without overlaps. */
void addresses_find(const char *text, GArray *found);
