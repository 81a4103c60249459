/*
 * This file counts hits in groups with a composite aggregation, which is exact and comes in pages.
 *
 * The cluster groups by period with its own time zone rules, which may differ from this host's. So
 * each bucket also gives its earliest and latest time, and counts only if both lie in one period
 * here. Otherwise the count starts again, with a bucket for each distinct time.
 */
#include "query_dsl.h"

/* A cluster allows 65,535 buckets in a reply. */
enum { PAGE_BUCKETS = 20000 };

typedef struct {
	Cluster *cluster;
	const Index *index;
	const char *query;
	Counts *counts;
	bool uses_calendar; /* True if the cluster groups times by period. */
	bool is_calendar_wrong;
	int64_t total;
} Aggregation;

bool index_can_group(const Index *index, const Counts *counts)
{
	for (const Dimension *by = counts->by; by < counts->by + counts->dimensions; by++) {
		if (!by->field)
			continue;
		if (schema_term_field(index->schema, by->field) < 0 ||
		    strcmp(by->field, ENTITY_NAMES) == 0)
			return false;
		if (!index_has_terms(index, by->field)) {
			index_advise_upgrade(index);
			return false;
		}
	}
	return true;
}

/* Appends a script that gives a record's distinct merged values. The values are only its data. */
static void append_merging_script(GString *body, const Dimension *by)
{
	g_string_append_printf(
		body,
		"\"terms\":{\"value_type\":\"string\",\"script\":{\"source\":\""
		"Set found = new HashSet(); for (String term : doc['%s']) { "
		"def value = params.merges[term]; if (value != null) found.add(value); } "
		"return new ArrayList(found);\",\"params\":{\"merges\":{",
		by->field);
	EACH_ENTRY(term, value, by->merges) {
		json_append_string(
			g_string_append(body, body->str[body->len - 1] == '{' ? "" : ","), term);
		json_append_string(g_string_append_c(body, ':'), value);
	}
	g_string_append(body, "}}}");
}

static void append_source(GString *body, const Aggregation *aggregation, const Dimension *by)
{
	if (by->merges) {
		append_merging_script(body, by);
	} else if (by->field || !aggregation->uses_calendar) {
		g_string_append_printf(body, "\"terms\":{\"field\":\"%s\"",
				       by->field ?: "sortTime");
	} else {
		g_string_append_printf(body,
				       "\"date_histogram\":{\"field\":\"%s\","
				       "\"calendar_interval\":\"%s\",\"time_zone\":",
				       aggregation->index->schema->time, period_names[by->period]);
		json_append_string(body, g_time_zone_get_identifier(time_zone()));
	}
	g_string_append(body, ",\"missing_bucket\":true}");
}

/* Appends the aggregation for the page after a bucket's key, which is missing for the first. */
static void append_composite(GString *body, const Aggregation *aggregation, Json after)
{
	const Counts *counts = aggregation->counts;

	g_string_append_printf(body,
			       ",\"aggs\":{\"groups\":{\"composite\":{\"size\":%d,\"sources\":[",
			       PAGE_BUCKETS);
	for (size_t i = 0; i < counts->dimensions; i++) {
		g_string_append_printf(body, "%s{\"%zu\":{", i ? "," : "", i);
		append_source(body, aggregation, &counts->by[i]);
		g_string_append(body, "}}");
	}
	g_string_append_c(body, ']');
	if (after.size)
		g_string_append_len(g_string_append(body, ",\"after\":"), after.bytes, after.size);
	g_string_append_c(body, '}');
	if (aggregation->uses_calendar)
		g_string_append(body, ",\"aggs\":{\"first\":{\"min\":{\"field\":\"sortTime\"}},"
				      "\"last\":{\"max\":{\"field\":\"sortTime\"}}}");
	g_string_append(body, "}}");
}

/* Returns the start of the period that holds a `sortTime`, or TIME_NONE for an undated record. */
static Time period_start(Counts *counts, size_t dimension, Json sort_time)
{
	Time time = reply_number(sort_time, UNDATED);

	return time == UNDATED ? TIME_NONE : counts_period(counts, dimension, time).since;
}

static void append_period(GString *key, Aggregation *aggregation, size_t dimension, Json bucket,
			  Json value)
{
	Json first = json_member(json_member(bucket, "first"), "value");
	Json last = json_member(json_member(bucket, "last"), "value");
	Time start = period_start(aggregation->counts, dimension,
				  aggregation->uses_calendar ? first : value);

	if (aggregation->uses_calendar)
		aggregation->is_calendar_wrong |=
			period_start(aggregation->counts, dimension, last) != start;
	if (start == TIME_NONE)
		g_string_append(key, "null");
	else
		json_append_int(key, start);
}

/* Appends a value spelled as in other keys, since the cluster escapes characters differently. */
static void append_value(GString *key, Json value)
{
	g_autofree char *text = json_text(value);

	if (text && *text)
		json_append_string(key, text);
	else
		g_string_append(key, "null");
}

static void add_bucket(Aggregation *aggregation, Json bucket, GString *key)
{
	Counts *counts = aggregation->counts;
	Json values = json_member(bucket, "key");

	g_string_truncate(key, 0);
	for (size_t i = 0; i < counts->dimensions; i++) {
		Json value = json_member(values, (char[]){ '0' + i, '\0' });

		g_string_append(key, i ? "," : "");
		if (counts->by[i].field)
			append_value(key, value);
		else
			append_period(key, aggregation, i, bucket, value);
	}
	counts_add_group(counts, key->str, json_int(json_member(bucket, "doc_count"), 0));
}

/*
 * Replaces the previous page in `reply` by the next, and adds its buckets. This is a search even
 * without dimensions, because _count would silently ignore missing shards.
 */
static bool read_page(Aggregation *aggregation, Reply *reply, size_t *buckets, GError **error)
{
	g_autoptr(GString) body = g_string_new(NULL);
	g_autoptr(GString) key = g_string_new(NULL);
	Json groups = json_member(json_member(reply->json, "aggregations"), "groups");
	bool has_groups = aggregation->counts->dimensions;

	g_string_printf(body, "{\"size\":0,\"track_total_hits\":true,\"query\":%s",
			aggregation->query);
	if (has_groups)
		append_composite(body, aggregation, json_member(groups, "after_key"));
	if (!cluster_request(aggregation->cluster, reply, error, "POST",
			     g_string_append_c(body, '}')->str, SEARCH_PATH,
			     aggregation->index->alias))
		return false;
	groups = json_member(json_member(reply->json, "aggregations"), "groups");

	Json list = json_member(groups, "buckets");

	*buckets = 0;
	for (JsonIter it = json_iter(list); json_next(&it); ++*buckets)
		add_bucket(aggregation, it.value, key);
	aggregation->total = reply_total(reply);

	bool lacks_next = *buckets == PAGE_BUCKETS && !json_member(groups, "after_key").size;

	if (aggregation->total < 0 || (has_groups && !list.size) || lacks_next)
		return fail(error, EX_PROTOCOL, "the cluster's answer has no count");
	return true;
}

static bool read_pages(Aggregation *aggregation, GError **error)
{
	g_auto(Reply) reply = { 0 };
	size_t buckets = PAGE_BUCKETS;

	aggregation->is_calendar_wrong = false;
	while (buckets == PAGE_BUCKETS && !aggregation->is_calendar_wrong) {
		if (read_page(aggregation, &reply, &buckets, error))
			continue;
		/* The cluster answers 400 for a time zone that it does not know. */
		aggregation->is_calendar_wrong =
			aggregation->uses_calendar && reply.http.status == 400;
		return false;
	}
	return true;
}

bool cluster_aggregate(Cluster *cluster, const Index *index, const char *query, Counts *counts,
		       GError **error)
{
	Aggregation aggregation = { cluster, index, query, .counts = counts };
	g_autoptr(GHashTable) earlier = g_steal_pointer(&counts->groups);
	g_autoptr(GError) cause = NULL;

	for (size_t i = 0; i < counts->dimensions; i++)
		aggregation.uses_calendar |= !counts->by[i].field;

	bool ok = read_pages(&aggregation, &cause);

	if (aggregation.is_calendar_wrong) {
		g_clear_error(&cause);
		g_clear_pointer(&counts->groups, g_hash_table_unref);
		aggregation.uses_calendar = false;
		ok = read_pages(&aggregation, &cause);
	}
	if (!ok)
		return fail_with(error, &cause);
	counts->total += aggregation.total;
	if (earlier)
		EACH_ENTRY(key, group, earlier)
			counts_add_group(counts, key, ((CountGroup *)group)->count);
	return true;
}
