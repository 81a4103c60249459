/*
 * Scans the articles that remain after a purge. Their own text is never changed. Only the text that
 * gaoku copied into them is cleared: a round-up's title, and the event names that version 0.1.0
 * stored with an article's link to its event.
 */
#include "gaoku/ingest/roundups.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/store/media_text.h"
#include "purge_private.h"

static const char *const copied_fields[] = { PARENT_TITLE, "archiveReason", "relationEvent", NULL };

bool is_own_text(const Record *article, const char *field)
{
	static const char *const derived[] = { "id",	     "titleNLP",
					       "contentNLP", CORRECTED_NAMES,
					       PARENT_TITLE, NULL };

	return json_type(record_get(article, field)) == JSON_STRING &&
	       !g_strv_contains(derived, field);
}

/*
 * Marks the text of an article that survives the purge, so that passages it has in common with
 * purged articles are kept. Returns whether the article quotes a purged article.
 */
static bool share_own_text(Purge *purge, const Record *article)
{
	g_autofree char *media = article_media_text(article);
	bool quotes = media && purged_text_share(purge->text, media, strlen(media), false);

	for (size_t i = 0; i < record_field_count(article); i++) {
		const char *field = record_name_at(article, i);
		Json value = record_value_at(article, i);

		if (is_own_text(article, field))
			quotes |= purged_text_share(purge->text, value.bytes, value.size,
						    strcmp(field, "title") == 0);
	}
	return quotes;
}

static FoundFlags find_in_field(const Purge *purge, const Record *article, const char *field)
{
	return purged_text_find_in_json(purge->text, record_get(article, field));
}

typedef struct {
	Purge *purge;
	/*
	 * The ids of the surviving articles that have purged text in a field which was copied from
	 * another record.
	 */
	GPtrArray *to_clear;
} ArticleScan;

static bool read_article(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	ArticleScan *scan = data;
	Purge *purge = scan->purge;
	const char *id = record_text_or_empty(article, "id");
	FoundFlags found = 0;

	if (g_hash_table_contains(purge->ids, id))
		return true;
	keep_shared_names(purge, article);
	if (share_own_text(purge, article))
		g_ptr_array_add(purge->remains->article_ids, g_strdup(id));
	for (const char *const *field = copied_fields; *field; field++)
		found |= find_in_field(purge, article, *field);
	if (found)
		g_ptr_array_add(scan->to_clear, g_strdup(id));
	return true;
}

static bool clear_article(Record **article, G_GNUC_UNUSED size_t index, void *data, GError **error)
{
	const Purge *purge = data;
	FoundFlags in_filing = find_in_field(purge, *article, "archiveReason") |
			       find_in_field(purge, *article, "relationEvent");

	if (find_in_field(purge, *article, PARENT_TITLE) & (FOUND_UNSHARED | FOUND_HEADLINE))
		record_remove(*article, PARENT_TITLE);
	if (!(in_filing & (FOUND_UNSHARED | FOUND_ANY_HEADLINE)))
		return true;

	g_autoptr(EventNames) names = event_names_new(purge->store);

	if (!event_names_strip(names, *article, error))
		return false;
	/*
	 * event_names_strip() leaves an event's name in the article if that event is not in the
	 * store, so redact any purged text that remains.
	 */
	redact_field(purge, *article, "archiveReason");
	redact_field(purge, *article, "relationEvent");
	return true;
}

bool clear_other_articles(Purge *purge, GError **error)
{
	g_autoptr(GPtrArray) to_clear = g_ptr_array_new_with_free_func(g_free);
	const Selection all = { ARTICLES, .order = ORDER_ID };

	if (!store_refresh(purge->store, ARTICLES, error) ||
	    !store_each(purge->store, &all, read_article, &(ArticleScan){ purge, to_clear }, error))
		return false;
	return edit_in_batches(purge, ARTICLES, to_clear, clear_article, error);
}
