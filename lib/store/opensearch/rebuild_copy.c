/* This file copies the live index's documents to a new version, which only its build writes to. */
#include "rebuild.h"

enum { MAX_LOOKUP_IDS = 1000 };

static GString *action_line(const char *action, const char *id)
{
	GString *line = g_string_new("{\"");

	json_append_string(g_string_append(g_string_append(line, action), "\":{\"_id\":"), id);
	return g_string_append(line, "}}\n");
}

/*
 * Returns the bulk item that copies a record. The ids of its last writes are copied too, so that a
 * writer can still tell whether its own write took effect.
 */
static BulkItem copy_of(const ClusterBuild *build, const StoredRecord *stored, bool quoted)
{
	GString *lines = action_line("index", record_text_or_empty(stored->record, "id"));

	document_append(lines, &build->to, stored->record, revision_of(stored).writes, quoted);
	return (BulkItem){ .lines = g_string_append_c(lines, '\n') };
}

static bool send_items(const ClusterBuild *build, GArray *items, GError **error)
{
	g_autoptr(GError) cause = NULL;

	if (!cluster_bulk(build->cluster, &build->write_target, items, &cause))
		return build_failed(build, &cause, error);
	for (size_t i = 0; i < items->len; i++)
		if (g_array_index(items, BulkItem, i).outcome == BULK_MISSED)
			return build_lost(&build->base, error);
	return true;
}

/* Copies a record as a string after the cluster refused it as JSON, as its first write did. */
static bool copy_quoted(const ClusterBuild *build, const StoredRecord *stored, GError **error)
{
	g_autoptr(GArray) items = g_array_set_size(bulk_items_new(), 1);
	BulkItem *item = &g_array_index(items, BulkItem, 0);

	*item = copy_of(build, stored, true);
	return send_items(build, items, error) &&
	       (item->outcome == BULK_DONE ||
		fail(error, EX_CANTCREAT, "could not copy \"%s\" to \"%s\": %s",
		     record_text(stored->record, "id"), build->to.name,
		     item->cause ?: "a conflict"));
}

bool cluster_fill(IndexBuild *base, const StoredRecord *records, size_t count, GError **error)
{
	const ClusterBuild *build = (ClusterBuild *)base;
	g_autoptr(GArray) items = g_array_set_size(bulk_items_new(), count);

	for (size_t i = 0; i < count; i++)
		g_array_index(items, BulkItem, i) = copy_of(build, &records[i], false);
	if (!send_items(build, items, error))
		return false;
	for (size_t i = 0; i < count; i++)
		if (g_array_index(items, BulkItem, i).outcome != BULK_DONE &&
		    !copy_quoted(build, &records[i], error))
			return false;
	return true;
}

static bool count_documents(const ClusterBuild *build, const Index *index, int64_t *count,
			    GError **error)
{
	g_autoptr(GError) cause = NULL;
	g_auto(Reply) reply = { 0 };

	if (!index_refresh(build->cluster, index->name, &cause) ||
	    !cluster_request(build->cluster, &reply, &cause, "POST",
			     "{\"size\":0,\"track_total_hits\":true}", SEARCH_PATH, index->name))
		return build_failed(build, &cause, error);
	*count = reply_total(&reply);
	return *count >= 0 || fail(error, EX_PROTOCOL, "the cluster's answer has no count");
}

bool cluster_surplus(const ClusterBuild *build, int64_t *surplus, GError **error)
{
	int64_t old = 0, new = 0;

	if (!count_documents(build, &build->from, &old, error) ||
	    !count_documents(build, &build->to, &new, error))
		return false;
	*surplus = new - old;
	return true;
}

typedef struct {
	const ClusterBuild *build;
	/*
	 * A batch of ids still to be looked up to see whether their records were erased. Each id is
	 * preceded by a comma.
	 */
	GString *lookup;
	size_t count;
} ErasedIdScan;

static bool delete_missing(ErasedIdScan *sweep, GError **error)
{
	const ClusterBuild *build = sweep->build;
	g_autofree char *body = g_strconcat("{\"ids\":[", sweep->lookup->str + 1, "]}", NULL);
	g_autoptr(GArray) items = bulk_items_new();
	g_auto(Reply) reply = { 0 };

	g_string_truncate(sweep->lookup, 0);
	sweep->count = 0;
	if (!cluster_request(build->cluster, &reply, error, "POST", body,
			     "/%s/_mget?_source=false&filter_path=docs._id,docs.found",
			     build->from.name))
		return false;
	for (JsonIter it = json_iter(json_member(reply.json, "docs")); json_next(&it);) {
		g_autofree char *id = json_text(json_member(it.value, "_id"));

		if (id && json_is_text(json_member(it.value, "found"), "false"))
			g_array_append_vals(items,
					    &(BulkItem){ .lines = action_line("delete", id) }, 1);
	}
	return send_items(build, items, error);
}

static bool look_up(const char *id, void *data, GError **error)
{
	ErasedIdScan *sweep = data;

	json_append_string(g_string_append_c(sweep->lookup, ','), id);
	return ++sweep->count < MAX_LOOKUP_IDS || delete_missing(sweep, error);
}

/*
 * Deletes erased records from the new version. Once every live document is copied, equal counts
 * mean equal ids, so the ids are compared only if the new version has more documents.
 */
bool cluster_sweep(IndexBuild *base, GError **error)
{
	const ClusterBuild *build = (ClusterBuild *)base;
	g_autoptr(GString) lookup = g_string_new(NULL);
	g_autoptr(GError) cause = NULL;
	ErasedIdScan sweep = { build, lookup, 0 };
	int64_t surplus;

	if (!cluster_surplus(build, &surplus, error))
		return false;
	if (surplus > 0 && !index_each_id(build->cluster, (Scroll){ .index = build->to.name }, -1,
					  look_up, &sweep, &cause))
		return build_failed(build, &cause, error);
	return !sweep.count || delete_missing(&sweep, error);
}
