/* This file checks that every shard is available, and that each document matches its record. */
#include "opensearch.h"

typedef struct {
	const char *collection;
	ProblemFn report;
	void *data;
	Index index;
} Checker;

static const char *document_problem(const Index *index, Json hit, const char *id)
{
	g_autoptr(Record) record = document_record(hit, NULL);
	g_autoptr(GString) expected = g_string_new(NULL);
	Json source = json_member(hit, "_source");

	if (!record)
		return "the record is missing or is not JSON";
	if (!record_is(record, "id", id))
		return "it is indexed under another id";
	document_append(expected, index, record, document_revision(hit).writes,
			json_type(json_member(source, "record")) == JSON_STRING);
	return json_equal(source, (Json){ expected->str, expected->len })
		       ? NULL
		       : "a field differs from what it is indexed under";
}

static bool check_document(Json hit, G_GNUC_UNUSED bool *stop, void *data,
			   G_GNUC_UNUSED GError **error)
{
	const Checker *checker = data;
	g_autofree char *id = json_text(json_member(hit, "_id"));
	const char *problem = document_problem(&checker->index, hit, id ?: "");

	if (problem)
		checker->report(checker->collection, id, problem, checker->data);
	return true;
}

static bool check_collection(Cluster *cluster, Checker *checker, GError **error)
{
	g_auto(Reply) health = { 0 };
	Index index;

	if (!index_find(cluster, checker->collection, &index, error) ||
	    !cluster_request(cluster, &health, error, "GET", NULL, "/_cluster/health/%s",
			     index.alias))
		return false;
	if (json_is_text(json_member(health.json, "status"), "red")) {
		checker->report(checker->collection, NULL, "a shard is on no node", checker->data);
		return true;
	}
	checker->index = index;
	index_advise_upgrade(&index);
	return cluster_scroll(cluster, &(Scroll){ index.alias, .body = "\"sort\":[\"_doc\"]" },
			      check_document, checker, error);
}

bool cluster_check(Backend *backend, ProblemFn report, void *data, GError **error)
{
	g_autoptr(GPtrArray) names = cluster_collections(backend, error);

	for (size_t i = 0; names && i < names->len; i++)
		if (!check_collection((Cluster *)backend,
				      &(Checker){ names->pdata[i], report, .data = data }, error))
			return false;
	return names;
}
