/*
 * This file selects and counts OpenSearch records, and computes a token that changes with every
 * write to a collection. Searches see only writes that have been refreshed.
 */
#include "query_dsl.h"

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

/* When a limited search finds too few hits, the next one asks for this many times as many. */
enum { LIMIT_GROWTH = 8 };

typedef struct {
	Cluster *cluster;
	const Index *index;
	const Selection *selection;
	bool is_exact; /* Whether the cluster's hits match the selection without a further test. */
	ScanFn callback;
	void *data;
	/* The indexed field that the selection's only_field is read from, or NULL for records. */
	const char *column;
	/* The ids that earlier, limited searches passed on, or NULL if there is just one search. */
	GHashTable *seen;
	size_t limit, hits; /* The limit of the current search, and its number of hits so far. */
	bool is_stopped;
} Scan;

static Record *partial_record(const Scan *scan, Json hit)
{
	const char *field = scan->selection->only_field;
	Json fields = json_member(hit, "fields");
	Json value = json_first(json_member(fields, scan->column));
	Record *record = record_new();

	record_set(record, "id", json_first(json_member(fields, "id")));
	if (json_type(value) != JSON_NUMBER)
		record_set(record, field, value);
	else if (json_int(value, UNDATED) != UNDATED)
		record_set_time(record, field, json_int(value, UNDATED));
	return record;
}

/* Returns true if an earlier search had the hit. Only the hits of a limited search are kept. */
static bool is_repeated(const Scan *scan, Json hit)
{
	g_autofree char *id = scan->seen ? json_text(json_member(hit, "_id")) : NULL;

	if (!id)
		return false;
	if (!scan->limit)
		return g_hash_table_contains(scan->seen, id);
	return !g_hash_table_add(scan->seen, g_steal_pointer(&id));
}

static bool emit_record(Json hit, bool *stop, void *data, GError **error)
{
	Scan *scan = data;

	scan->hits++;
	if (is_repeated(scan, hit))
		return true;

	g_autoptr(Record) record =
		scan->column ? partial_record(scan, hit) : document_record(hit, error);

	if (!record)
		return false;
	if (scan->selection->with_scores && scan->selection->order == ORDER_RELEVANCE)
		record_set_score(record, reply_number(json_member(hit, "_score"), 0));

	bool ok = scan->callback(record, !scan->is_exact, stop, scan->data, error);

	scan->is_stopped = *stop;
	return ok;
}

static const char *column_of(const Schema *schema, const char *field)
{
	if (!field || !strcmp(field, "id") || schema_key(schema, field) >= 0)
		return field;
	return strcmp(field, schema->time) == 0 ? "sortTime" : NULL;
}

static bool search(Scan *scan, const char *body, size_t limit, GError **error)
{
	Order order = scan->selection->order;
	Scroll scroll = { scan->index->alias, body, limit,
			  .resumable = order != ORDER_RELEVANCE && order != ORDER_ANY };

	scan->limit = limit;
	scan->hits = 0;
	return cluster_scroll(scan->cluster, &scroll, emit_record, scan, error);
}

/*
 * Passes on the hits of a query in the cluster's language. If the callback may reject hits, it is
 * unknown how many are needed, so the search is repeated with a growing limit and at last with
 * none.
 */
static bool read_hits(Scan *scan, const char *query, size_t limit, GError **error)
{
	static const char *const sorts[] = {
		[ORDER_NEWEST] = "{\"sortTime\":\"desc\"},\"id\"",
		[ORDER_OLDEST] = "\"sortTime\",\"id\"",
		[ORDER_ID] = "\"id\"",
		[ORDER_RELEVANCE] = "\"_score\",{\"sortTime\":\"desc\"},\"id\"",
		[ORDER_ANY] = "\"_doc\"",
	};
	g_autoptr(GString) body = g_string_new(NULL);

	g_string_printf(body, "\"query\":%s,\"sort\":[%s]", query, sorts[scan->selection->order]);
	if (scan->is_exact)
		scan->column = column_of(scan->index->schema, scan->selection->only_field);
	if (scan->column)
		g_string_append_printf(
			body, ",\"stored_fields\":\"_none_\",\"docvalue_fields\":[\"id\",\"%s\"]",
			scan->column);
	if (scan->is_exact || !limit)
		return search(scan, body->str, limit, error);

	g_autoptr(GHashTable) seen = string_map_new(NULL);

	for (scan->seen = seen; limit <= PAGE_HITS; limit *= LIMIT_GROWTH) {
		if (!search(scan, body->str, limit, error))
			return false;
		if (scan->is_stopped || scan->hits < limit)
			return true;
	}
	return search(scan, body->str, 0, error);
}

bool cluster_scan(Backend *backend, const Selection *selection, ScanFn callback, void *data,
		  GError **error)
{
	Index index;
	Scan scan = { (Cluster *)backend, &index, selection, .callback = callback, data };

	if (!prepare_search(scan.cluster, selection->collection, &index, error))
		return false;
	if (!*index.name)
		return true;

	g_autofree char *query = dsl_for_hits(scan.cluster, &index, selection, &scan.is_exact);

	return read_hits(&scan, query, selection->limit, error);
}

bool cluster_count(Backend *backend, const Selection *selection, Counts *counts, ScanFn callback,
		   void *data, GError **error)
{
	/* Few records are undecided as a rule, and a limited search is cheaper than a scroll. */
	enum { FIRST_LIMIT = PAGE_HITS / 4 };
	Index index;
	Scan scan = { (Cluster *)backend, &index, selection, .callback = callback, data };

	if (!prepare_search(scan.cluster, selection->collection, &index, error))
		return false;
	if (!*index.name)
		return true;
	if (!index_can_group(&index, counts))
		return cluster_scan(backend, selection, callback, data, error);

	g_autofree char *undecided = NULL;
	g_autofree char *decided = dsl_for_counts(&index, selection->query, counts, &undecided);

	if (decided && !cluster_aggregate(scan.cluster, &index, decided, counts, error))
		return false;
	return !undecided || read_hits(&scan, undecided, FIRST_LIMIT, error);
}
