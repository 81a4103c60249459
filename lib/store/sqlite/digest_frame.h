/* An article's digest is stored in front of its compressed form; see article_digest.h. */
#pragma once

#include "gaoku/core/record.h"

/* Appends the frame with a record's digest, or nothing if the record has no digest. */
void digest_frame_append(GString *out, const Record *record);
/* Returns the digest at the start of a stored record, if there is one, and moves *stored past it.
 */
Json digest_frame_take(Json *stored);
