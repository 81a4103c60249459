/* Corrects each mention of a name by the other mentions of it in the same article. */
#pragma once

#include "name_support.h"

/*
 * Retypes or removes the entities of one article's `count` texts. `supports` holds the Support of
 * each entity, in order, from index `first`. Returns how many entities there were.
 */
size_t article_evidence_apply(const TaggerText *texts, size_t count, const GByteArray *supports,
			      size_t first);
