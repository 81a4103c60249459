/*
 * Finds the boilerplate that news outlets put around an article: the dateline, the credits of
 * reporters and editors, and the copyright notice. Boilerplate is recognised by its form and
 * position, so no outlet is named here and each article is judged on its own.
 */
#pragma once

#include "gaoku/core/text.h"

typedef struct {
	const char *start, *end;
} TextSpan;

/* Returns a span with up to `characters` more on each side, as far as `whole` reaches. */
static inline TextSpan text_span_widen(TextSpan span, TextSpan whole, size_t characters)
{
	for (size_t i = 0; i < characters; i++) {
		if (span.start > whole.start)
			span.start = g_utf8_prev_char(span.start);
		if (span.end < whole.end)
			span.end = g_utf8_next_char(span.end);
	}
	return span;
}

/*
 * Fills `found`, an array of TextSpan, with the text's boilerplate, in order and without overlaps.
 */
void boilerplate_find(const char *text, GArray *found);

/* Returns a new string that holds the text without its boilerplate. */
char *boilerplate_strip(const char *text);
