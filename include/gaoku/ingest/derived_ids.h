/*
 * Derives ids for clean articles that have none, so that every load gives them the same ids.
 *
 * An article without a URL gets a hash of its text. An article with a URL gets a hash of the URL,
 * so that an edited version replaces it, unless a different article already has that id.
 */
#pragma once

#include "gaoku/store/store.h"

/* Returns, as a new string, the id for an article that has no URL. */
char *article_derive_id(const Record *article);

/* Remembers the ids that one run has derived from URLs, at about 60 bytes each. */
typedef struct UrlIds UrlIds;

/*
 * Creates an object that derives article ids from URLs. It only reads the store. Every id starts
 * with `prefix`. `splits` says that round-ups are stored as separate items.
 */
UrlIds *url_ids_new(Store *store, const char *prefix, bool splits);
void url_ids_free(UrlIds *ids);

/*
 * Sets the id of each article that lacks one, and then removes its debris. Every such article must
 * have a URL. `stored_count` is set to how many of those ids the store already has.
 */
bool url_ids_assign(UrlIds *ids, const GPtrArray *articles, size_t *stored_count, GError **error);
