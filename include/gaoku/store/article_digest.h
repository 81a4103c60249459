/*
 * An article's digest has a hash of each of its fields. A back end may keep it beside the article,
 * so that a load can recognise an unchanged article without decompressing the stored one.
 *
 * A digest only ever proves that nothing would change. Any other record is merged as usual.
 */
#pragma once

#include "gaoku/store/store.h"

/*
 * Appends the digest of an article that is being written. Appends nothing if loading the article's
 * own values could change it, as that does to a corrected article.
 */
void article_digest_append(GString *out, const Record *article);

/*
 * Returns true if merging `given` into the stored article with this digest would change nothing,
 * provided that the stored words are current. The digest may be NULL.
 */
bool article_digest_covers(GBytes *digest, const Record *given);
