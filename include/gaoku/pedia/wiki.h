/*
 * Looks words up in a MediaWiki, through a cache in the store that keeps both hits and misses.
 *
 * Once the wiki has failed, it is not asked again in that run, and cached answers of any age are
 * used. Failed requests are not cached.
 */
#pragma once

#include "gaoku/core/urls.h"
#include "gaoku/store/store.h"

/* Returns the "wiki" setting, else the "glossary" setting if that is a URL, else NULL. */
const char *wiki_configured_url(void);
/* Returns the "glossary" setting as a new path, or NULL if it is unset or a URL. */
char *wiki_configured_glossary(void);

typedef struct {
	const char *url;
	/* The maximum number of requests per second, or SIZE_MAX to use the "wiki-rate" setting. */
	size_t rate;
	bool refresh; /* If true, every cached answer counts as expired. */
} WikiOptions;

typedef struct Wiki Wiki;

/* Creates a wiki client from the wiki-* settings, without any request. Fails with EX_CONFIG. */
Wiki *wiki_new(Store *store, const WikiOptions *options, GError **error);
void wiki_free(Wiki *wiki);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wiki, wiki_free)

/*
 * Returns the words' entries in order, in the format of mediawiki_ask(). An entry is NULL if the
 * wiki failed before answering for that word. The call itself fails only if the store does.
 */
GPtrArray *wiki_look_up(Wiki *wiki, const char *const *words, size_t count, GError **error);
/* Fails with the wiki's error if a request to the wiki has failed. */
bool wiki_check(const Wiki *wiki, GError **error);
/* If this run added to the cache, erases the cached answers of any wiki that expired months ago. */
bool wiki_prune(Wiki *wiki, GError **error);

/* Returns a text that identifies the wiki, and holds no credentials. */
const char *wiki_key(const Wiki *wiki);
/*
 * Asks again for the answers that have expired since the checkpoint `last`, if an article has their
 * word, and notes in `next` how far that went. If `last` is NULL, it only makes that note.
 */
bool wiki_renew_expired(Wiki *wiki, const Record *last, Record *next, GError **error);
/* Returns true for a cached answer of this wiki that has ever replaced a different answer. */
bool wiki_was_revised(const Wiki *wiki, const Record *answer);
