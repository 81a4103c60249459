/* Divides running text into the sentences that a reader sees. */
#pragma once

/*
 * Returns the end of the sentence that `p` is in, after its closing quotation marks. A line break
 * also ends a sentence.
 */
const char *sentence_end(const char *p);
