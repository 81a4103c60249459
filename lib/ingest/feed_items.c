/*
 * Matches feeds' items with stored articles. One story may arrive as a polled item, in a saved
 * feed, as a saved page and in a table, each time with another id. Its link tells that they are
 * one, so that it is stored once and a takedown holds.
 */
#include "gaoku/ingest/feed_items.h"
#include "gaoku/core/text.h"
#include "gaoku/core/urls.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/article_similarity.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/bulk_edit.h"
#include "gaoku/store/tombstones.h"

/* This bounds the work for a feed whose items all have one link. */
enum { MAX_LINKED_ARTICLES = 1024 };

bool post_status_is_known(const char *status)
{
	static const char *const statuses[] = { "publish",    "future",	 "draft",
						"auto-draft", "pending", "private",
						"inherit",    "trash",	 NULL };

	return status && g_strv_contains(statuses, status);
}

bool post_apply_status(Record *post, const char *status)
{
	bool is_public = g_strcmp0(status, "publish") == 0;

	if (!is_public)
		record_set_bool(post, UNPUBLISHED, true);
	else if (!record_text(post, "status"))
		record_set_text(post, "status", "ENABLE");
	return is_public;
}

bool article_is_feed_item(const Record *article)
{
	const char *guid = record_text(article, "guid");

	return guid && g_str_has_suffix(record_text_or_empty(article, "id"), guid);
}

bool article_is_takedown(const Record *article)
{
	return record_is_true(article, UNPUBLISHED) ||
	       (article_is_feed_item(article) && !record_is_enabled(article));
}

/* Returns, as a new string, the link of an article whose id may give way to another, or NULL. */
static char *matchable_link(const Record *article)
{
	const char *url = record_text(article, "url");

	if (!url_is_address(url) || record_get(article, SOURCE_STAMP).size)
		return NULL;

	g_autofree char *link = url_without_tracking(url), *derived = url_derive_id(link);

	if (!article_is_feed_item(article) &&
	    !g_str_has_suffix(record_text(article, "id"), derived))
		return NULL;
	return g_steal_pointer(&link);
}

/* Returns true if two articles with one link are the same. At least one must be from a feed. */
static bool is_same_story(const Record *article, const Record *other)
{
	const char *guid = record_text(article, "guid"), *other_guid = record_text(other, "guid");

	if (!guid && !other_guid)
		return false;
	if (guid && other_guid) {
		g_autofree char *own = url_without_tracking(guid);
		g_autofree char *others = url_without_tracking(other_guid);

		return g_str_equal(own, others);
	}
	return !article_has_other_day(article, other) && article_resemblance(article, other) > 0;
}

/* The articles of one batch that are not stored under their own ids. */
typedef struct {
	const FeedItems *items;
	GPtrArray *articles, *links;
	GHashTable *by_link; /* For each link, an array of the other articles that have it. */
} NewArticles;

static bool add_by_link(Record *article, void *data, G_GNUC_UNUSED GError **error)
{
	const NewArticles *new = data;
	g_autofree char *link = url_without_tracking(record_text_or_empty(article, "url"));
	GPtrArray *others = g_hash_table_lookup(new->by_link, link);

	/* An article from a database belongs to its row. */
	if (others && !record_get(article, SOURCE_STAMP).size &&
	    g_str_has_prefix(record_text(article, "id"), new->items->id_prefix))
		g_ptr_array_add(others, record_ref(article));
	return true;
}

static bool find_linked(NewArticles *new, GError **error)
{
	g_autoptr(Query) query = query_some_of(1);

	for (size_t i = 0; i < new->articles->len; i++) {
		const char *link = new->links->pdata[i];
		const char *url = record_text(new->articles->pdata[i], "url");

		if (g_hash_table_replace(new->by_link, g_strdup(link), record_array_new()))
			query_add(query, query_equals("url", link));
		if (!g_str_equal(url, link))
			query_add(query, query_equals("url", url));
	}
	return store_each(new->items->store,
			  &(Selection){ ARTICLES, query, ORDER_ID, .limit = MAX_LINKED_ARTICLES },
			  add_by_link, new, error);
}

/* Gives an article the id of the same story, which no other article of the batch can then get. */
static bool take_id_of_same(Record *article, GPtrArray *others)
{
	for (size_t i = 0; i < others->len; i++) {
		const Record *other = others->pdata[i];

		if (!is_same_story(article, other))
			continue;
		record_set_text(article, "id",
				record_text(other, PARENT_ID) ?: record_text(other, "id"));
		g_ptr_array_remove_index(others, i);
		return true;
	}
	return false;
}

/*
 * Looks up each article under the id that its link gives in the other kind of input. A purged
 * article has no URL any more, so it can be found in no other way.
 */
static GPtrArray *get_under_other_ids(const NewArticles *new, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);

	for (size_t i = 0; i < new->articles->len; i++) {
		const char *link = new->links->pdata[i];
		bool is_hashed = article_is_feed_item(new->articles->pdata[i]) ||
				 strlen(link) > MAX_ID_BYTES / 2;
		g_autofree char *id = is_hashed ? url_derive_id(link) : g_strdup(link);

		g_ptr_array_add(ids, g_strconcat(new->items->id_prefix, id, NULL));
	}
	return store_get_with_tombstones(new->items->store, ARTICLES,
					 (const char *const *)ids->pdata, ids->len, error);
}

static bool take_stored_ids(NewArticles *new, GError **error)
{
	g_autoptr(GPtrArray) others = get_under_other_ids(new, error);

	if (!others || !find_linked(new, error))
		return false;
	for (size_t i = 0; i < new->articles->len; i++) {
		Record *article = new->articles->pdata[i];

		if (take_id_of_same(article,
				    g_hash_table_lookup(new->by_link, new->links->pdata[i])))
			continue;
		if (tombstone_is_held(others->pdata[i]))
			record_copy_field(article, others->pdata[i], "id");
		else if (!record_is_true(article, UNPUBLISHED))
			add_by_link(article, new, NULL);
	}
	return true;
}

static GPtrArray *get_stored(const FeedItems *items, const GPtrArray *articles, GError **error)
{
	g_autofree const char **ids = record_ids(articles);
	g_autoptr(GPtrArray) stored =
		store_get_with_tombstones(items->store, ARTICLES, ids, articles->len, error);

	if (stored && items->splits && !roundups_reassemble(items->store, ids, stored, error))
		return NULL;
	return g_steal_pointer(&stored);
}

static bool match_by_link(const FeedItems *items, const GPtrArray *articles,
			  const GPtrArray *stored, GError **error)
{
	g_autoptr(GPtrArray) waiting = g_ptr_array_new();
	g_autoptr(GPtrArray) links = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GHashTable) by_link = string_map_new((GDestroyNotify)g_ptr_array_unref);

	for (size_t i = 0; i < articles->len; i++) {
		char *link = stored->pdata[i] ? NULL : matchable_link(articles->pdata[i]);

		if (!link)
			continue;
		g_ptr_array_add(waiting, articles->pdata[i]);
		g_ptr_array_add(links, link);
	}
	return !waiting->len ||
	       take_stored_ids(&(NewArticles){ items, waiting, links, by_link }, error);
}

/*
 * Returns true if an item is stored from another feed, with a text that is no shorter. Two feeds
 * that carry one article would otherwise overwrite it in turn.
 */
static bool is_lesser_copy(const Record *item, const Record *stored, bool has_own_id)
{
	return !has_own_id && record_text(item, "source") && record_is_enabled(item) &&
	       !article_has_same_field(item, stored, "source") &&
	       strlen(record_text_or_empty(item, "content")) <=
		       strlen(record_text_or_empty(stored, "content"));
}

/* Returns true if a stored article is the post, and not another that has the same number as id. */
static bool is_same_post(const Record *post, const Record *stored)
{
	return article_has_same_field(post, stored, "guid") || article_has_same_url(post, stored) ||
	       article_has_same_field(post, stored, "title") ||
	       article_resemblance(post, stored) > 0;
}

static Record *takedown_of(const Record *post)
{
	Record *takedown = record_new();

	record_copy_field(takedown, post, "id");
	record_set_text(takedown, "status", "DISABLE");
	record_copy_field(takedown, post, LOAD_ORIGIN);
	return takedown;
}

/* Returns a new reference to what is printed for an article, or NULL. `stored` may be NULL. */
static Record *to_print(FeedItems *items, Record *article, const Record *stored, bool has_own_id)
{
	bool is_stored = stored && !record_is_tombstone(stored);

	if (!record_is_true(article, UNPUBLISHED)) {
		bool is_copy = items->is_polled && is_stored &&
			       is_lesser_copy(article, stored, has_own_id);

		return is_copy ? NULL : record_ref(article);
	}
	if (!is_stored && g_hash_table_contains(items->published, record_text(article, "id")))
		return takedown_of(article);
	if (!is_stored || !is_same_post(article, stored) || record_is(stored, "status", "DELETE"))
		return NULL;
	items->taken_down += record_is_enabled(stored);
	return takedown_of(article);
}

/* Returns true for an item whose id has its feed's prefix, so that no other feed has it. */
static bool has_scoped_id(const Record *article)
{
	return article_is_feed_item(article) &&
	       !record_is(article, "id", record_text(article, "guid"));
}

static bool depends_on_stored(const FeedItems *items, const GPtrArray *articles)
{
	for (size_t i = 0; i < articles->len; i++)
		if (record_is_true(articles->pdata[i], UNPUBLISHED))
			return true;
	return items->is_polled;
}

/* Remembers public posts, which a later export in the same run may show to be private. */
static void note_published(FeedItems *items, const GPtrArray *articles)
{
	items->published = items->published ?: string_map_new(NULL);
	for (size_t i = 0; i < articles->len; i++) {
		const Record *post = articles->pdata[i];

		if (article_is_feed_item(post) && record_is(post, "status", "ENABLE"))
			g_hash_table_add(items->published, g_strdup(record_text(post, "id")));
	}
}

bool feed_items_match(FeedItems *items, GPtrArray *articles, bool are_stored, GError **error)
{
	if (are_stored && !depends_on_stored(items, articles))
		return true;

	g_autoptr(GPtrArray) own = get_stored(items, articles, error);

	if (!own || !match_by_link(items, articles, own, error))
		return false;
	note_published(items, articles);
	if (!depends_on_stored(items, articles))
		return true;

	g_autoptr(GPtrArray) stored = get_stored(items, articles, error);

	if (!stored)
		return false;

	size_t count = articles->len;

	for (size_t i = 0; i < count; i++) {
		Record *article = articles->pdata[i];
		bool has_own_id = own->pdata[i] && has_scoped_id(article);
		Record *printed = to_print(items, article, stored->pdata[i], has_own_id);

		if (printed)
			g_ptr_array_add(articles, printed);
	}
	g_ptr_array_remove_range(articles, 0, count);
	return true;
}
