/*
 * This file selects and counts OpenSearch records, and computes a token that changes with every
 * write to a collection. Searches see only writes that have been refreshed.
 */
#include "opensearch.h"

bool cluster_publish(Backend *backend, const char *collection, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	Index index;

	return index_find(cluster, collection, &index, error) &&
	       (!*index.name || index_refresh(cluster, index.alias, error));
}

/*
 * Appends a shard's progress: the last write that all its copies finished, and the last one begun.
 */
static void append_progress(GString *mark, Json copies)
{
	int64_t written = INT64_MAX, begun = -1;

	for (JsonIter it = json_iter(copies); json_next(&it);) {
		Json numbers = json_member(it.value, "seq_no");

		if (json_is_text(json_member(json_member(it.value, "routing"), "state"),
				 "INITIALIZING"))
			continue;
		written = MIN(written, json_int(json_member(numbers, "local_checkpoint"), -1));
		begun = MAX(begun, json_int(json_member(numbers, "max_seq_no"), -1));
	}
	json_append_int(g_string_append_c(mark, ' '), written);
	json_append_int(g_string_append_c(mark, '-'), begun);
}

static char *mark_of(Json statistics)
{
	g_autoptr(GString) mark = g_string_new(NULL);

	for (JsonIter index = json_iter(json_member(statistics, "indices")); json_next(&index);) {
		Json shards = json_member(index.value, "shards"), copies;
		char number[16] = "0";

		json_append_text(mark, json_member(index.value, "uuid"));
		for (int i = 1; (copies = json_member(shards, number)).size; i++) {
			append_progress(mark, copies);
			g_snprintf(number, sizeof(number), "%d", i);
		}
	}
	return g_compute_checksum_for_string(G_CHECKSUM_MD5, mark->str, mark->len);
}

/*
 * Builds the token that changes with every write to a collection, from the shards' sequence
 * numbers. These also count the writes of a crashed writer, which were never refreshed, so the next
 * search must refresh the index first.
 */
char *cluster_change_mark(Backend *backend, const char *collection, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	Index index = index_named(cluster, collection, 0);
	g_auto(Reply) reply = { 0 };
	g_autoptr(GError) cause = NULL;

	g_hash_table_add(cluster->to_refresh, g_strdup(collection));
	if (cluster_request(cluster, &reply, &cause, "GET", NULL,
			    "/%s/_stats/docs?level=shards&filter_path=_shards,indices.*.uuid,"
			    "indices.*.shards.*.seq_no,indices.*.shards.*.routing.state",
			    index.alias))
		return mark_of(reply.json);
	if (failure_is(reply.json, NO_SUCH_INDEX))
		return g_strdup("");
	return fail_with_null(error, &cause);
}

static bool prepare_search(Cluster *cluster, const char *collection, Index *index, GError **error)
{
	if (!index_find(cluster, collection, index, error))
		return false;
	bool needs_refresh = *index->name && g_hash_table_remove(cluster->to_refresh, collection);

	return !needs_refresh || index_refresh(cluster, index->alias, error);
}

static GString *query_body(const Index *index, const Query *query, bool scored)
{
	GString *body = g_string_new(scored ? "\"query\":" : "\"query\":{\"bool\":{\"filter\":");

	clause_append(body, &index->schema, query);
	return g_string_append(body, scored ? "" : "}}");
}

typedef struct {
	/*
	 * The one field that the caller wants from each record. It is set only if that field is
	 * indexed.
	 */
	const char *field;
	const char *column; /* The name that the requested field has in the index. */
	bool is_exact; /* Whether the cluster's hits match the selection without a further test. */
	ScanFn callback;
	void *data;
} Scan;

/* Returns a new query that the cluster can answer, and that matches all that a selection does. */
static Query *widen(const Selection *selection, bool *is_exact)
{
	*is_exact = true;
	return query_trim(query_widen(selection->query, schema_of(selection->collection), is_exact),
			  MAX_QUERY_TERMS, is_exact);
}

static Record *partial_record(const Scan *scan, Json hit)
{
	Json fields = json_member(hit, "fields");
	Json value = json_first(json_member(fields, scan->column));
	Record *record = record_new();

	record_set(record, "id", json_first(json_member(fields, "id")));
	if (json_type(value) != JSON_NUMBER)
		record_set(record, scan->field, value);
	else if (json_int(value, UNDATED) != UNDATED)
		record_set_time(record, scan->field, json_int(value, UNDATED));
	return record;
}

static bool emit_record(Json hit, bool *stop, void *data, GError **error)
{
	const Scan *scan = data;
	g_autoptr(Record) record =
		scan->column ? partial_record(scan, hit) : document_record(hit, error);

	return record && scan->callback(record, !scan->is_exact, stop, scan->data, error);
}

static const char *column_of(const Schema *schema, const char *field)
{
	if (!field || !strcmp(field, "id") || schema_key(schema, field) >= 0)
		return field;
	return strcmp(field, schema->time) == 0 ? "sortTime" : NULL;
}

bool cluster_scan(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		  GError **error)
{
	static const char *const sorts[] = {
		[ORDER_NEWEST] = "{\"sortTime\":\"desc\"},\"id\"",
		[ORDER_OLDEST] = "\"sortTime\",\"id\"",
		[ORDER_ID] = "\"id\"",
		[ORDER_RELEVANCE] = "\"_score\",{\"sortTime\":\"desc\"},\"id\"",
		[ORDER_ANY] = "\"_doc\"",
	};
	Cluster *cluster = (Cluster *)backend;
	bool is_exact;
	g_autoptr(Query) query = widen(selection, &is_exact);
	const char *field = is_exact ? selection->only_field : NULL;
	bool scored = selection->order == ORDER_RELEVANCE;
	bool resumable = !scored && selection->order != ORDER_ANY;
	Scan scan = { field, column_of(schema_of(selection->collection), field), is_exact, callback,
		      data };
	Index index;

	if (!prepare_search(cluster, selection->collection, &index, error))
		return false;

	g_autoptr(GString) body = query_body(&index, query, scored);

	g_string_append_printf(body, ",\"sort\":[%s]", sorts[selection->order]);
	if (scan.column)
		g_string_append_printf(
			body, ",\"stored_fields\":\"_none_\",\"docvalue_fields\":[\"id\",\"%s\"]",
			scan.column);
	Scroll scroll = { index.alias, body->str, is_exact ? selection->limit : 0,
			  .resumable = resumable };

	return !*index.name || cluster_scroll(cluster, &scroll, emit_record, &scan, error);
}

/* Counts with a search, because _count would silently ignore missing shards. */
bool cluster_count(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		   void *data, GError **error)
{
	Cluster *cluster = (Cluster *)backend;
	bool is_exact;
	g_autoptr(Query) query = widen(selection, &is_exact);
	g_auto(Reply) reply = { 0 };
	Index index;

	if (!is_exact || counts->dimensions)
		return cluster_scan(backend, selection, callback, data, error);
	if (!prepare_search(cluster, selection->collection, &index, error))
		return false;
	if (!*index.name)
		return true;

	g_autoptr(GString) body = query_body(&index, query, false);

	g_string_append_c(g_string_prepend(body, "{\"size\":0,\"track_total_hits\":true,"), '}');
	if (!cluster_request(cluster, &reply, error, "POST", body->str, SEARCH_PATH, index.alias))
		return false;

	int64_t total = reply_total(&reply);

	counts->total += MAX(total, 0);
	return total >= 0 || fail(error, EX_PROTOCOL, "the cluster's answer has no count");
}
