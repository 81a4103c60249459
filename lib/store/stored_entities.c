/* This file finds the incoming articles that need no tagging; see stored_entities.h. */
#include "gaoku/store/stored_entities.h"
#include "gaoku/nlp/entities.h"
#include "gaoku/store/article_digest.h"
#include "gaoku/store/backend.h"
#include "gaoku/store/corrections.h"
#include "gaoku/store/visibility.h"

static bool is_tagged(const Record *given, const Record *stored)
{
	for (const char *const *field = text_field_names; *field; field++)
		if (record_get(given, *field).bytes && !record_field_equal(given, stored, *field) &&
		    !article_was_loaded_with(stored, *field, given))
			return false;
	return entities_are_current(stored);
}

/* Returns true if a digest has the stamp that tagging the article's text would give. */
static bool has_current_stamp(GBytes *digest, const Record *given)
{
	g_autoptr(Record) stamp = record_new();

	record_take_text(stamp, "entityStamp", entities_stamp(given));
	return article_digest_covers(digest, stamp);
}

bool stored_entities_find(Store *store, const GPtrArray *articles, bool *are_tagged, GError **error)
{
	Backend *backend = store->backend;
	g_autofree const char **ids = g_new(const char *, articles->len + 1);
	g_autofree GBytes **digests = g_new0(GBytes *, articles->len + 1);
	size_t unsure = 0;

	for (size_t i = 0; i < articles->len; i++)
		ids[i] = record_text_or_empty(articles->pdata[i], "id");

	bool uses_digests = backend->get_digests && !visibility_filters(ARTICLES);
	bool ok =
		!uses_digests || backend->get_digests(backend, ids, articles->len, digests, error);

	/* Only the articles that their digests do not settle are read. */
	for (size_t i = 0; i < articles->len; i++) {
		g_autoptr(GBytes) digest = digests[i];

		are_tagged[i] = digest && has_current_stamp(digest, articles->pdata[i]);
		if (!are_tagged[i])
			ids[unsure++] = ids[i];
	}

	g_autoptr(GPtrArray) stored = ok ? store_get(store, ARTICLES, ids, unsure, error) : NULL;

	for (size_t i = 0, next = 0; stored && i < articles->len; i++)
		if (!are_tagged[i])
			are_tagged[i] = is_tagged(articles->pdata[i], stored->pdata[next++]);
	return stored;
}
