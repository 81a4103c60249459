#include "gaoku/foreign.h"
#include "opensearch.h"

struct Foreign {
	Cluster cluster;
};

Foreign *foreign_new(const char *urls, const char *role, GError **error)
{
	g_autoptr(Foreign) foreign = g_new0(Foreign, 1);

	return cluster_configure(&foreign->cluster, urls, role, error) ? g_steal_pointer(&foreign)
								       : NULL;
}

void foreign_free(Foreign *foreign)
{
	cluster_unconfigure(&foreign->cluster);
	g_free(foreign);
}

typedef struct {
	DocumentFn take;
	void *data;
} Taker;

static bool take_hit(Json hit, G_GNUC_UNUSED bool *stop, void *data, GError **error)
{
	const Taker *taker = data;
	g_autofree char *id = json_text(json_member(hit, "_id"));
	Json document = json_member(hit, "_source");

	if (!id || json_type(document) != JSON_OBJECT)
		return fail(error, EX_PROTOCOL, "the index does not keep its documents' source");
	return taker->take(id, document, taker->data, error);
}

bool foreign_each(Foreign *foreign, const char *index, DocumentFn take, void *data, GError **error)
{
	g_autofree char *name = g_uri_escape_string(index, NULL, false);
	g_auto(Reply) reply = { 0 };

	if (!cluster_ask(&foreign->cluster, &reply, error, "POST", "{\"size\":0}", SEARCH_PATH,
			 name))
		return failure_is(reply.json, NO_SUCH_INDEX) && fail_as(error, EX_NOINPUT);
	return cluster_scroll(
		&foreign->cluster,
		&(Scroll){ name, .body = "\"sort\":[\"_doc\"],\"track_total_hits\":true" },
		take_hit, &(Taker){ take, data }, error);
}
