/* The guarded writes to a foreign index, each sent once, and what their answers mean. */
#include "foreign_write.h"

#include <inttypes.h>

enum { REQUEST_SIZE = 8 << 20 };

const char *item_address(const Item *item)
{
	return strchr(item->line, ',') + 1;
}

bool item_settle(Item *item, size_t *count)
{
	++*count;
	g_clear_pointer(&item->line, g_free);
	return true;
}

bool writer_put_off(Writer *writer, const char *cause)
{
	g_clear_error(&writer->delay);
	error_set(&writer->delay, EX_TEMPFAIL, "could not write: %s", cause);
	return true;
}

static bool take_result(Writer *writer, Item *item, long status, Json result, GError **error)
{
	Rewrite *rewrite = writer->rewrite;

	if (status / 100 == 2 || status == 409)
		return item_settle(item, status == 409 ? &rewrite->skipped : &rewrite->updated);

	g_autofree char *cause =
		status == 413 ? g_strdup("it is too large for a request") : failure_text(result);

	if (failure_is_passing(status) || failure_is(result, "cluster_block_exception"))
		return writer_put_off(writer, cause);
	if ((status != 400 && status != 413) || failure_is(result, "index_closed_exception"))
		return fail(error, status == 401 || status == 403 ? EX_NOPERM : EX_PROTOCOL,
			    "could not write: %s", cause);

	Json id = json_member(item->document, "_id"), index = json_member(item->document, "_index");
	g_autofree char *message =
		g_strdup_printf("could not write %.*s back to %.*s: %s", (int)id.size, id.bytes,
				(int)index.size, index.bytes, cause);

	rewrite->refuse(message, rewrite->data);
	return item_settle(item, &rewrite->refused);
}

/*
 * A write that is guarded by sequence number raises the version, and an application that sets its
 * own would then have its next write refused. Such a version is written again instead, which also
 * fails after an edit, and for a minute after a deletion. No other exceeds the shard's writes.
 */
static void append_guard(GString *out, const Writer *writer, Json document, bool in_url)
{
	int64_t version = json_int(json_member(document, "_version"), -1);
	int64_t sequence = json_int(json_member(document, "_seq_no"), -1);
	int64_t term = json_int(json_member(document, "_primary_term"), -1);

	if (writer->rewrite->keep_versions || version > sequence + 1)
		g_string_append_printf(
			out,
			in_url ? "&version_type=external_gte&version=%" PRId64
			       : ",\"version_type\":\"external_gte\",\"version\":%" PRId64,
			version);
	else
		g_string_append_printf(out,
				       in_url ? "&if_seq_no=%" PRId64 "&if_primary_term=%" PRId64
					      : ",\"if_seq_no\":%" PRId64
						",\"if_primary_term\":%" PRId64,
				       sequence, term);
}

/* Every byte is escaped, since an id such as ".." would else be a step in the path. */
static void append_escaped(GString *out, const char *before, Json value)
{
	g_autofree char *text = json_text(value);

	if (text)
		g_string_append(out, before);
	for (const char *p = text; p && *p; p++)
		g_string_append_printf(out, "%%%02X", (unsigned char)*p);
}

bool writer_send_alone(Writer *writer, Item *item, Json source, GError **error)
{
	g_autoptr(GString) path = g_string_new(NULL);
	g_autofree char *body = g_strndup(source.bytes, source.size);
	g_autoptr(GError) cause = NULL;
	g_auto(Reply) reply = { 0 };

	append_escaped(path, "/", json_member(item->document, "_index"));
	append_escaped(path, "/_doc/", json_member(item->document, "_id"));
	g_string_append(path, "?pipeline=_none");
	append_escaped(path, "&routing=", json_member(item->document, "_routing"));
	append_guard(path, writer, item->document, true);
	if (!cluster_call(writer->cluster, &(Call){ "PUT", path->str, body, true }, &reply,
			  &cause) &&
	    !json_member(reply.json, "error").size && reply.http.status != 413)
		return fail_with(error, &cause);
	return take_result(writer, item, reply.http.status, reply.json, error);
}

static char *bulk_body(const Writer *writer, Item **items, size_t count)
{
	GString *body = g_string_new(NULL);

	for (size_t i = 0; i < count; i++) {
		Json source = json_member(items[i]->document, "_source");

		g_string_append(g_string_append(body, "{\"index\":{"), item_address(items[i]));
		append_guard(body, writer, items[i]->document, false);
		g_string_append_len(g_string_append(body, "}}\n"), source.bytes, source.size);
		g_string_append_c(body, '\n');
	}
	return g_string_free(body, false);
}

static bool take_results(Writer *writer, Item **items, size_t count, Json reply, GError **error)
{
	JsonIter results = json_iter(json_member(reply, "items"));

	for (size_t i = 0; i < count; i++) {
		JsonIter action = json_iter(json_next(&results) ? results.value : (Json){ 0 });

		if (!json_next(&action))
			return writer_put_off(writer,
					      "the cluster did not answer for every document");
		if (!take_result(writer, items[i], json_int(json_member(action.value, "status"), 0),
				 action.value, error))
			return false;
	}
	return true;
}

/* A request that is too large is halved. The documents went through their pipeline already. */
bool writer_send_together(Writer *writer, Item **items, size_t count, GError **error)
{
	g_autofree char *body = bulk_body(writer, items, count);
	Call call = { "POST", "/_bulk?pipeline=_none&filter_path=items.*.status,items.*.error",
		      body, true };
	g_autoptr(GError) cause = NULL;
	g_auto(Reply) reply = { 0 };

	if (count == 1 || strlen(body) <= REQUEST_SIZE) {
		if (cluster_call(writer->cluster, &call, &reply, &cause))
			return take_results(writer, items, count, reply.json, error);
		if (reply.http.status != 413)
			return fail_with(error, &cause);
	}
	g_clear_pointer(&body, g_free);
	if (count == 1)
		return take_result(writer, items[0], reply.http.status, reply.json, error);
	return writer_send_together(writer, items, count / 2, error) &&
	       writer_send_together(writer, items + count / 2, count - count / 2, error);
}
