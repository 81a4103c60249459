/*
 * Collects the text of the articles that are to be purged, and runs the steps of a purge in order.
 */
#include "gaoku/core/text.h"
#include "gaoku/docflow/erase.h"
#include "gaoku/nlp/title_names.h"
#include "gaoku/store/event_merges.h"
#include "gaoku/store/journal.h"
#include "gaoku/store/learned_words.h"
#include "gaoku/store/media_text.h"
#include "gaoku/store/tombstones.h"
#include "gaoku/store/withdrawn_events.h"
#include "gaoku/stories/stories.h"
#include "purge_private.h"

void purge_remains_clear(PurgeRemains *remains)
{
	g_clear_pointer(&remains->article_ids, g_ptr_array_unref);
	g_clear_pointer(&remains->paths, g_ptr_array_unref);
}

static void purge_clear(Purge *purge)
{
	g_clear_pointer(&purge->store, store_free);
	g_clear_pointer(&purge->analyzer, analyzer_free);
	purged_text_free(purge->text);
	g_hash_table_unref(purge->names);
	g_hash_table_unref(purge->ids);
	g_hash_table_unref(purge->purged_before);
	g_hash_table_unref(purge->filed_events);
	g_hash_table_unref(purge->renamed_events);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Purge, purge_clear)

static void collect_headline(Purge *purge, Json value)
{
	g_autofree char *title = json_type(value) == JSON_STRING ? json_text(value) : NULL;
	g_auto(GStrv) names = title ? title_names(title) : NULL;

	for (char **name = names; name && *name; name++)
		purged_text_add_headline(purge->text, *name);
}

/*
 * Adds the title of a story's round-up to the purged text. A title that lists several stories is
 * purged whole, since it may give this story's headline in other words.
 */
static void collect_parent_title(Purge *purge, const Record *story)
{
	g_autofree char *title = text_fold(record_text_or_empty(story, PARENT_TITLE));

	if (g_hash_table_contains(purge->ids, record_text_or_empty(story, PARENT_ID)))
		collect_headline(purge, record_get(story, PARENT_TITLE));
	else if (strchr(title, ';'))
		purged_text_add(purge->text, title, strlen(title));
}

/*
 * Adds an article's headlines and text to the purged text. A user-defined field, such as a summary,
 * counts as text if it contains Chinese.
 */
static void collect_text(Purge *purge, const Record *article)
{
	g_autofree char *media = article_media_text(article);

	collect_headline(purge, record_get(article, "title"));
	collect_headline(purge, record_get(article, "repairTitle"));
	collect_headline(purge, json_member(record_get(article, "archiveReason"), "title"));
	for (size_t i = 0; i < record_field_count(article); i++) {
		const char *field = record_name_at(article, i);

		if (!is_own_text(article, field))
			continue;

		const char *text = record_text(article, field);
		bool is_standard = strcmp(field, "content") == 0 || strcmp(field, "subTitle") == 0;

		if (is_standard || text_has_han(text, strlen(text)))
			purged_text_add(purge->text, text, strlen(text));
	}
	if (media)
		purged_text_add(purge->text, media, strlen(media));
}

static bool collect_filing(Purge *purge, EventNames *names, const Record *article, GError **error)
{
	g_autofree char *id = article_event_id(article);
	const Record *event = NULL;

	if (id && !event_names_resolve(names, id, &event, error))
		return false;
	if (event && (record_is(event, NAMED_BY, "AI") || event_is_named_after(event, article)))
		g_hash_table_add(purge->filed_events, g_strdup(record_text(event, "id")));
	return true;
}

static bool collect_version(Purge *purge, const Record *article, bool is_earlier, GError **error)
{
	collect_text(purge, article);
	collect_parent_title(purge, article);
	return collect_names(purge, article, is_earlier, error);
}

/*
 * Collects the text to purge from a batch of articles and their earlier versions. It must run
 * before the round-ups that contain these articles are added to purge->ids.
 */
static bool collect_batch(Purge *purge, EventNames *names, const char *const *ids, size_t count,
			  GError **error)
{
	g_autoptr(GPtrArray) stored =
		store_get_with_tombstones(purge->store, ARTICLES, ids, count, error);
	g_autoptr(GPtrArray) earlier =
		stored ? journal_earlier_versions(purge->store, ARTICLES, ids, count, error) : NULL;

	if (!earlier)
		return false;
	for (size_t i = 0; i < count; i++) {
		const Record *article = stored->pdata[i];

		if (record_is_tombstone(article))
			g_hash_table_add(purge->purged_before, (char *)ids[i]);
		else if (article && !collect_version(purge, article, false, error))
			return false;
		if (!collect_filing(purge, names, article, error))
			return false;
	}
	for (size_t i = 0; i < earlier->len; i++)
		if (!collect_version(purge, earlier->pdata[i], true, error))
			return false;
	return true;
}

static void add_to_set(GHashTable *set, const GPtrArray *ids)
{
	for (size_t i = 0; i < ids->len; i++)
		g_hash_table_add(set, ids->pdata[i]);
}

static bool collect_articles(Purge *purge, const PurgeRequest *request, GError **error)
{
	const GPtrArray *ids = request->ids, *versions = request->other_versions;
	g_autoptr(EventNames) names = event_names_new(purge->store);

	add_to_set(purge->ids, ids);
	for (size_t done = 0; done < ids->len; done += MAX_BATCH_RECORDS)
		if (!collect_batch(purge, names, (const char *const *)ids->pdata + done,
				   MIN(MAX_BATCH_RECORDS, ids->len - done), error))
			return false;
	for (size_t i = 0; versions && i < versions->len; i++) {
		if (!collect_version(purge, versions->pdata[i], false, error) ||
		    !collect_filing(purge, names, versions->pdata[i], error))
			return false;
	}
	add_to_set(purge->ids, request->roundup_ids);
	return true;
}

static bool is_copy_in_flow(Json line, bool is_article, void *data)
{
	const Purge *purge = data;

	return is_article ? has_id_in(purge->ids, line) : is_purged_copy(purge, line);
}

static GString *redact_in_flow(Json line, void *data)
{
	const Purge *purge = data;

	return purged_text_redact_json(purge->text, line);
}

static bool clear_copies(Purge *purge, GError **error)
{
	const FlowErasure in_flows = { is_copy_in_flow, redact_in_flow, purge };
	const GraphErasure in_graph = graph_erasure_for(purge);

	/*
	 * Handle the remaining articles and events first. They show which purged text also occurs
	 * in surviving records, and the later steps need to know that.
	 */
	if (!clear_other_articles(purge, error) || !clear_event_names(purge, error))
		return false;
	if (!graph_erase_from_versions(purge->store, &in_graph, error))
		return fail_prefix(error, "could not clear the graph: ");
	if (!flow_runs_erase_text(purge->store, &in_flows, error))
		return fail_prefix(error, "could not clear docflow's runs: ");
	return clear_other_collections(purge, error) && clear_home_files(purge, error);
}

static bool write_tombstones(Store *store, const char *collection, const GPtrArray *ids,
			     GError **error)
{
	for (size_t done = 0; done < ids->len; done += MAX_BATCH_RECORDS)
		if (!store_purge(store, collection, (const char *const *)ids->pdata + done,
				 MIN(MAX_BATCH_RECORDS, ids->len - done), error))
			return false;
	return true;
}

static bool write_article_tombstones(Store *store, const PurgeRequest *request, GError **error)
{
	return write_tombstones(store, ARTICLES, request->roundup_ids, error) &&
	       write_tombstones(store, ARTICLES, request->ids, error);
}

static bool run_steps(Purge *purge, Store *journalled, const PurgeRequest *request, GError **error)
{
	g_autoptr(GPtrArray) locks = lock_pipelines(error);

	if (!locks || !collect_articles(purge, request, error) || !clear_copies(purge, error))
		return false;
	if (!write_article_tombstones(journalled, request, error) ||
	    !store_refresh(purge->store, ARTICLES, error) ||
	    !stories_erase_articles(purge->store, purge->ids, error) ||
	    !learned_words_withdraw_unsupported(purge->store, error))
		return false;
	/* Clear the journal again, since the reason given for this purge may quote the text. */
	return clear_collection(purge, JOURNAL_CHANGES, error) &&
	       store_erase_remnants(purge->store, error);
}

bool purge_articles(Store *store, const PurgeRequest *request, PurgeRemains *remains,
		    GError **error)
{
	remains->article_ids = g_ptr_array_new_with_free_func(g_free);
	remains->paths = g_ptr_array_new_with_free_func(g_free);
	if (!request->ids->len || journal_is_dry_run(store))
		return write_article_tombstones(store, request, error);

	g_auto(Purge) purge = {
		.store = store_open(error),
		.text = purged_text_new(),
		.names = string_map_new(NULL),
		.ids = g_hash_table_new(g_str_hash, g_str_equal),
		.purged_before = g_hash_table_new(g_str_hash, g_str_equal),
		.filed_events = string_map_new(NULL),
		.renamed_events = string_map_new(g_free),
		.remains = remains,
	};

	if (!purge.store)
		return false;
	return run_steps(&purge, store, request, error) ||
	       fail_hint(error, "the purge is not complete; run the same command again");
}

bool purge_plain_records(Store *store, const char *collection, const GPtrArray *ids, GError **error)
{
	if (!write_tombstones(store, collection, ids, error))
		return false;
	if (!ids->len || journal_is_dry_run(store) || !store_keeps_history(collection))
		return true;
	return store_erase_remnants(store, error);
}
