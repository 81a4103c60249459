/*
 * Writes documents back to a foreign index. The spool has a line for each: the sequence number that
 * it was found with, and the members that address it. Every try reads its documents anew and leaves
 * out those that have changed, so the spool needs no source, and no stale write is repeated.
 */
#include "foreign_write.h"
#include "gaoku/files.h"

enum { BATCH = 500, BATCHES_A_SECOND = 10 };

static void append_member(GString *out, const char *name, Json value)
{
	if (value.size)
		g_string_append_printf(out, ",\"%s\":%.*s", name, (int)value.size, value.bytes);
}

bool foreign_spool(FILE *spool, Json hit, GError **error)
{
	g_autoptr(GString) line = g_string_new(NULL);

	json_append_int(line, json_int(json_member(hit, "_seq_no"), -1));
	append_member(line, "_index", json_member(hit, "_index"));
	append_member(line, "_id", json_member(hit, "_id"));
	append_member(line, "routing", json_member(hit, "_routing"));
	g_string_append_c(line, '\n');
	return spool_write(spool, line->str, line->len, error);
}

static void item_clear(void *item)
{
	g_free(((Item *)item)->line);
}

static bool read_anew(Writer *writer, Reply *reply, GError **error)
{
	g_autoptr(GString) body = g_string_new("{\"docs\":[");

	for (size_t i = 0; i < writer->items->len; i++)
		g_string_append_printf(body, "%s{%s}", i ? "," : "",
				       item_address(&g_array_index(writer->items, Item, i)));
	g_string_append(body, "]}");
	return cluster_call(writer->cluster, &(Call){ "POST", "/_mget", body->str, true }, reply,
			    error);
}

/* False if it is not to be written in this try. */
static bool is_unchanged(Writer *writer, Item *item)
{
	Json found = json_member(item->document, "found");

	if (!found.size && !failure_is(item->document, NO_SUCH_INDEX)) {
		g_autofree char *cause = failure_text(item->document);

		writer_put_off(writer, cause);
		return false;
	}
	if (json_is_text(found, "true") && json_int(json_member(item->document, "_seq_no"), -1) ==
						   g_ascii_strtoll(item->line, NULL, 10))
		return true;
	item_settle(item, &writer->rewrite->skipped);
	return false;
}

static bool try_batch(Writer *writer, GError **error)
{
	g_auto(Reply) reply = { 0 };
	Item *together[BATCH];
	size_t count = 0;

	if (!read_anew(writer, &reply, error))
		return false;

	JsonIter documents = json_iter(json_member(reply.json, "docs"));

	for (size_t i = 0; i < writer->items->len; i++) {
		Item *item = &g_array_index(writer->items, Item, i);

		item->document = json_next(&documents) ? documents.value : (Json){ 0 };
		if (!is_unchanged(writer, item))
			continue;

		Json source = json_member(item->document, "_source");

		if (json_type(source) != JSON_OBJECT)
			return fail(error, EX_PROTOCOL,
				    "the cluster gave a document without its source");
		if (!memchr(source.bytes, '\n', source.size))
			together[count++] = item;
		else if (!writer_send_alone(writer, item, source, error))
			return false;
	}
	return !count || writer_send_together(writer, together, count, error);
}

static size_t drop_settled(GArray *items)
{
	size_t before = items->len;

	for (size_t i = before; i-- > 0;)
		if (!g_array_index(items, Item, i).line)
			g_array_remove_index(items, i);
	return before - items->len;
}

static void keep_rate(Writer *writer)
{
	int64_t now = g_get_monotonic_time();

	if (now < writer->resume)
		g_usleep(writer->resume - now);
	writer->resume =
		MAX(now, writer->resume) +
		(int64_t)(writer->items->len * (size_t)G_USEC_PER_SEC / writer->rewrite->rate);
}

/* The tries are counted anew whenever some documents get through. */
static bool write_batch(Writer *writer, GError **error)
{
	size_t nodes = g_strv_length(writer->cluster->urls), tries = 0;

	if (writer->rewrite->rate && writer->items->len)
		keep_rate(writer);
	while (writer->items->len) {
		g_autoptr(GError) cause = NULL;

		if (!try_batch(writer, &cause)) {
			if (!error_is(cause, EX_TEMPFAIL))
				return fail_with(error, &cause);
			g_clear_error(&writer->delay);
			writer->delay = g_steal_pointer(&cause);
		}
		tries = drop_settled(writer->items) ? 0 : tries + 1;
		if (tries == nodes * (writer->cluster->retries + 1))
			return fail_with(error, &writer->delay);
		if (writer->items->len && tries % nodes == 0)
			cluster_pause(tries / nodes);
	}
	return true;
}

static bool add_line(char *line, size_t size, void *data, GError **error)
{
	Writer *writer = data;
	size_t rate = writer->rewrite->rate;

	g_array_append_vals(writer->items, &(Item){ .line = g_strndup(line, size) }, 1);
	return writer->items->len < (rate ? MIN(rate / BATCHES_A_SECOND, BATCH) : BATCH) ||
	       write_batch(writer, error);
}

bool foreign_write(Cluster *cluster, Rewrite *rewrite, FILE *spool, GError **error)
{
	g_autoptr(GArray) items = g_array_new(false, false, sizeof(Item));
	Writer writer = { cluster, rewrite, .items = items };

	g_array_set_clear_func(items, item_clear);

	bool ok = spool_each_line(spool, add_line, &writer, error) && write_batch(&writer, error);

	g_clear_error(&writer.delay);
	return ok;
}
