/*
 * This file reads and writes OpenSearch records by id.
 *
 * A write whose reply was lost is sent again, and then conflicts with itself. So each document
 * lists the random ids of its last writes, and a conflict counts only if this write's id is not
 * there.
 */
#include "gaoku/core/text.h"
#include "opensearch.h"

enum { MAX_LOOKUP_IDS = 1000 };

G_STATIC_ASSERT(sizeof(Revision) <= sizeof((StoredRecord){ 0 }.revision));

Revision revision_of(const StoredRecord *stored)
{
	Revision revision;

	memcpy(&revision, stored->revision, sizeof(revision));
	return revision;
}

/* Returns true if the id could be stored. Asking for an invalid id would fail the whole request. */
static bool is_possible_id(const char *id)
{
	return *id && strlen(id) <= MAX_ID_BYTES && g_utf8_validate(id, -1, NULL);
}

static char *lookup_body(const Lookup *lookup)
{
	GString *body = g_string_new("{\"ids\":[");

	for (size_t i = 0; i < lookup->count; i++) {
		const char *id = is_possible_id(lookup->ids[i]) ? lookup->ids[i] : "-";

		json_append_string(g_string_append(body, i ? "," : ""), id);
	}
	return g_string_free(g_string_append(body, "]}"), false);
}

/* Parses an item of _mget. A missing shard fails only its own items, inside a reply of 200. */
static bool read_document(Json document, StoredRecord *stored, GError **error)
{
	Json found = json_member(document, "found");

	if (json_is_text(found, "false") || (!found.size && failure_is(document, NO_SUCH_INDEX)))
		return true;
	if (!found.size) {
		g_autofree char *text = failure_text(document);

		return fail(error,
			    failure_is(document, "security_exception") ? EX_NOPERM : EX_TEMPFAIL,
			    "could not read from the store: %s", text);
	}

	Revision revision = document_revision(document);

	memcpy(stored->revision, &revision, sizeof(revision));
	stored->record = document_record(document, error);
	return stored->record;
}

static bool read_documents(const Reply *reply, const Lookup *lookup, GError **error)
{
	JsonIter it = json_iter(json_descend(reply->json, "docs"));

	for (size_t i = 0; i < lookup->count; i++) {
		Json document = json_next(&it) ? it.value : (Json){ 0 };

		g_clear_pointer(&lookup->found[i].record, record_unref);
		if (is_possible_id(lookup->ids[i]) &&
		    !read_document(document, &lookup->found[i], error))
			return false;
	}
	return true;
}

static bool get_batch(Cluster *cluster, const Index *index, const Lookup *lookup, GError **error)
{
	g_autofree char *body = lookup_body(lookup);
	g_auto(Reply) reply = { 0 };

	for (size_t retry = 0;
	     cluster_request(cluster, &reply, error, "POST", body, "/%s/_mget", index->alias);
	     retry++) {
		g_autoptr(GError) cause = NULL;

		if (read_documents(&reply, lookup, &cause))
			return true;
		if (retry == cluster->retries || !error_is(cause, EX_TEMPFAIL))
			return fail_with(error, &cause);
		cluster_pause(retry);
	}
	return false;
}

bool cluster_get(Backend *backend, const char *collection, const char *const *ids, size_t count,
		 StoredRecord *found, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	Index index;
	bool ok = index_find(cluster, collection, &index, error);

	for (size_t at = 0; ok && *index.name && at < count; at += MAX_LOOKUP_IDS)
		ok = get_batch(cluster, &index,
			       &(Lookup){ ids + at, MIN(count - at, MAX_LOOKUP_IDS), found + at },
			       error);
	return ok;
}

typedef struct {
	Cluster *cluster;
	const char *collection;
	Index index;
	int64_t write_id; /* the random id of this write */
	RecordWrite *writes;
	GArray *items; /* a BulkItem for each write */
} Writer;

static void append_action(GString *out, const RecordWrite *write)
{
	Revision old = revision_of(&write->old);

	g_string_append(out, !write->next	 ? "{\"delete\":{\"_id\":"
			     : write->old.record ? "{\"index\":{\"_id\":"
						 : "{\"create\":{\"_id\":");
	json_append_string(out, write->id);
	if (write->old.record) {
		json_append_int(g_string_append(out, ",\"if_seq_no\":"), old.sequence);
		json_append_int(g_string_append(out, ",\"if_primary_term\":"), old.term);
	}
	g_string_append(out, "}}\n");
}

static void make_item(const Writer *w, size_t position, bool quoted)
{
	BulkItem *item = &g_array_index(w->items, BulkItem, position);
	const RecordWrite *write = &w->writes[position];
	Revision old = revision_of(&write->old);
	int64_t write_ids[MAX_WRITE_IDS] = { w->write_id };
	bool same_index = old.index == text_hash(w->index.name, strlen(w->index.name), 0);

	item->outcome = !write->old.record || same_index ? BULK_PENDING : BULK_MISSED;
	if (!item->lines)
		item->lines =
			g_string_sized_new(write->next ? record_size(write->next) * 3 / 2 : 0);
	g_string_truncate(item->lines, 0);
	g_clear_pointer(&item->cause, g_free);
	append_action(item->lines, write);
	if (!write->next)
		return;
	memcpy(write_ids + 1, old.writes, sizeof(write_ids) - sizeof(*write_ids));
	document_append(item->lines, &w->index, write->next, write_ids, quoted);
	g_string_append_c(item->lines, '\n');
}

/*
 * Sends the writes, and resends refused records as strings. The cluster's JSON parser refuses some
 * valid records, such as those with a repeated nested key or a huge number.
 */
static bool send_writes(const Writer *w, GError **error)
{
	for (size_t i = 0; i < w->items->len; i++)
		make_item(w, i, false);
	if (!cluster_bulk(w->cluster, &w->index, w->items, error))
		return false;
	for (size_t i = 0; i < w->items->len; i++)
		if (g_array_index(w->items, BulkItem, i).outcome == BULK_REFUSED)
			make_item(w, i, true);
	return cluster_bulk(w->cluster, &w->index, w->items, error);
}

static bool took_effect(const Writer *w, size_t position, const StoredRecord *now)
{
	Revision revision = revision_of(now);

	if (!w->writes[position].next)
		return !now->record && g_array_index(w->items, BulkItem, position).repeated;
	for (size_t i = 0; now->record && i < MAX_WRITE_IDS; i++)
		if (revision.writes[i] == w->write_id)
			return true;
	return false;
}

static bool confirm_conflicts(const Writer *w, GError **error)
{
	g_autofree const char **ids = g_new(const char *, w->items->len);
	g_autofree StoredRecord *now = g_new0(StoredRecord, w->items->len);
	size_t count = 0;

	for (size_t i = 0; i < w->items->len; i++)
		if (w->writes[i].lost)
			ids[count++] = w->writes[i].id;

	bool ok =
		!count || cluster_get(&w->cluster->backend, w->collection, ids, count, now, error);

	for (size_t i = 0, next = 0; next < count; i++) {
		if (!w->writes[i].lost)
			continue;
		w->writes[i].lost = !took_effect(w, i, &now[next]);
		record_unref(now[next++].record);
	}
	return ok;
}

bool cluster_write(Backend *backend, const char *collection, RecordWrite *writes, size_t count,
		   GError **error)
{
	g_autoptr(GArray) items = g_array_set_size(bulk_items_new(), count);
	int64_t write_id = ((int64_t)g_random_int() << 20 ^ g_random_int()) + 1;
	Writer w = { (Cluster *)backend, collection, .write_id = write_id, writes, items };
	bool missed = false;

	if (!index_require(w.cluster, collection, &w.index, error) || !send_writes(&w, error))
		return false;
	for (size_t i = 0; i < count; i++) {
		BulkItem *item = &g_array_index(items, BulkItem, i);

		missed |= item->outcome == BULK_MISSED;
		writes[i].lost = item->outcome == BULK_CONFLICT || item->outcome == BULK_MISSED;
		writes[i].refusal = g_steal_pointer(&item->cause);
	}
	if (missed)
		index_forget(w.cluster, collection);
	return confirm_conflicts(&w, error);
}
