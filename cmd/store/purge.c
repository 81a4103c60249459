/* This file implements `store delete --purge`, which erases records for good. */
#include "gaoku/purge/purge.h"
#include "gaoku/ingest/roundups.h"
#include "gaoku/store/change_command.h"
#include "gaoku/store/edit_by_id.h"
#include "gaoku/store/event_merges.h"
#include "gaoku/store/tombstones.h"
#include "verbs.h"

enum { MAX_SHOWN_IDS = 10 };

typedef struct {
	Cli *cli;
	Store *store;
	GPtrArray *ids; /* the ids that get a tombstone; some may have no record */
	/* The ids of the round-ups that are purged because they contain a purged item. */
	GPtrArray *roundup_ids;
} Purge;

/* Adds the ids of a split round-up's items to the purge. Returns true if there are any. */
static bool add_items(Purge *purge, const GPtrArray *items)
{
	for (size_t i = items->len; i-- > 0;)
		if (items->pdata[i])
			g_ptr_array_add(purge->ids, g_strdup(record_text(items->pdata[i], "id")));
	return items->len > 0;
}

/*
 * Adds an item's round-up to the purge, since it holds the item's text too. The round-up may be
 * stored as superseded, or be loaded later.
 */
static bool add_roundup(Purge *purge, const Record *item, GError **error)
{
	const char *parent = record_text(item, PARENT_ID);
	g_autofree char *first = parent ? roundup_item_id(parent, 1) : NULL;
	g_autoptr(Record) roundup = NULL;

	/*
	 * An item's id is derived from its parentId. A user's own record may have a parentId too,
	 * but its id is not, so it is not treated as an item.
	 */
	if (!first || strncmp(record_text(item, "id"), first, strlen(first) - 1) != 0)
		return true;
	if (!store_get_one(purge->store, ARTICLES, parent, &roundup, error))
		return false;
	if (!roundup || record_is_true(roundup, SUPERSEDED))
		g_ptr_array_add(purge->roundup_ids, g_strdup(parent));
	return true;
}

static bool add_ids(const char *const *ids, size_t count, void *data, GError **error)
{
	Purge *purge = data;
	Store *store = purge->store;
	bool of_articles = strcmp(collection(), ARTICLES) == 0;
	g_autoptr(GPtrArray) found =
		store_get_with_tombstones(store, collection(), ids, count, error);
	g_autoptr(GPtrArray) items = NULL;

	if (!found)
		return false;
	if (of_articles && !(items = roundups_stored_items(store, ids, count, error)))
		return false;
	for (size_t i = 0; i < count; i++) {
		bool has_items = items && add_items(purge, items->pdata[i]);

		if (!found->pdata[i] && !has_items) {
			report_missing(purge->cli, collection(), ids[i]);
			continue;
		}
		if (strcmp(collection(), EVENTS) == 0 && !event_check_unused(store, ids[i], error))
			return false;
		if (of_articles && !add_roundup(purge, found->pdata[i], error))
			return false;
		g_ptr_array_add(purge->ids, g_strdup(ids[i]));
	}
	return true;
}

static void warn_of_remains(Cli *cli, const PurgeRemains *remains)
{
	const GPtrArray *ids = remains->article_ids;
	g_autoptr(GString) list = g_string_new(NULL);

	for (size_t i = 0; i < MIN(ids->len, MAX_SHOWN_IDS); i++)
		g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", (char *)ids->pdata[i]);
	if (ids->len)
		cli_say(cli,
			"warning: a purged headline or paragraph is also in %u other article%s: "
			"%s%s",
			ids->len, plural(ids->len), list->str,
			ids->len > MAX_SHOWN_IDS ? ", ..." : "");
	for (size_t i = 0; i < remains->paths->len; i++)
		cli_say(cli, "warning: \"%s\" has purged text, and is yours to delete or edit",
			(char *)remains->paths->pdata[i]);
}

bool purge_and_warn(Cli *cli, Store *store, const char *name, const PurgeRequest *request,
		    GError **error)
{
	if (strcmp(name, ARTICLES) != 0)
		return purge_plain_records(store, name, request->ids, error);

	g_auto(PurgeRemains) remains = { 0 };
	bool ok = purge_articles(store, request, &remains, error);

	warn_of_remains(cli, &remains);
	return ok;
}

bool purge_given_ids(Cli *cli, Store *store, G_GNUC_UNUSED void *data, GError **error)
{
	g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) roundup_ids = g_ptr_array_new_with_free_func(g_free);

	if (!each_given_id(cli, cli_args(cli), add_ids, &(Purge){ cli, store, ids, roundup_ids },
			   error))
		return false;
	return purge_and_warn(cli, store, collection(),
			      &(PurgeRequest){ ids, .roundup_ids = roundup_ids }, error);
}
