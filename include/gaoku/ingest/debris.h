/* Removes what a publishing system or a terminal has left in a clean article. */
#pragma once

#include "gaoku/core/record.h"

/*
 * Removes colour codes, a printed page's number before the title, leaked page metadata and the
 * padding in authors' names. Derive the article's id first: a derived id is a hash of the text with
 * its debris, so that no change to these rules can make a reload duplicate the article.
 */
void article_remove_debris(Record *article);

/*
 * Returns true for a record that only credits the editors of a printed page, as in 本版责编：王岚,
 * unless it takes a stored article down.
 */
bool article_is_page_credit(const Record *article);
