/* Names a story with a phrase from its articles, and lists its main names. */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "members.h"

/* Returns a hash of the members that a name would be made from. It changes ever more rarely. */
uint32_t story_naming_digest(const GArray *members);
/* Sets the fields `name` and `names` of a stored story, from a sample of its sorted members. */
bool story_set_name(Store *store, const Analyzer *analyzer, const GArray *members, Record *story,
		    GError **error);
