/*
 * Waits for the nodes. Behind a balancer a node fetches from any replica, so its latest fetch at
 * any of them counts.
 */
#include "gaoku/http.h"
#include "gaoku/ik_client.h"

#define PAUSE 100
#define LEAST_PATIENCE (2 * TIME_SECOND)

enum { LARGEST_LIST = 1 << 30, MOST_NAMED = 20 };

const char *const ik_list_names[] = { "main", "stop", NULL };

void ik_words_clear(IkWords *words)
{
	for (IkList list = 0; list < IK_LISTS; list++)
		if (words->lists[list])
			g_string_free(g_steal_pointer(&words->lists[list]), true);
}

typedef struct {
	Http *http;
	GStrv urls;
	int64_t began;
	Record *versions;   /* what the replicas serve, by the list's name */
	GPtrArray *reports; /* their lines of /nodes */
} Round;

static void round_clear(Round *round)
{
	g_clear_pointer(&round->versions, record_unref);
	g_clear_pointer(&round->reports, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Round, round_clear)

static bool get(const Round *round, const char *url, const char *path, HttpReply *reply,
		GError **error)
{
	g_autofree char *full = g_strconcat(url, path + g_str_has_suffix(url, "/"), NULL);

	if (!http_send(round->http, &(HttpRequest){ "GET", .url = full }, reply, error))
		return false;
	return reply->status == 200 || (reply->status == 503 && *reply->body->str == '{') ||
	       fail(error, reply->status >= 500 ? EX_TEMPFAIL : EX_PROTOCOL,
		    "%s was answered with status %ld", path, reply->status);
}

static bool check_list(Round *round, const Record *state, const char *name, Time waited,
		       GError **error)
{
	const char *version = record_text_or_empty(state, "version");

	if (!state)
		return fail(error, EX_PROTOCOL, "it is no ik-dict-server");
	if (record_text(state, "problem"))
		return fail(error, EX_TEMPFAIL, "the %s list is not current: %s", name,
			    record_text(state, "problem"));
	if (record_text(round->versions, name) && !record_is(round->versions, name, version))
		return fail(error, EX_TEMPFAIL, "its %s list differs from another replica's", name);
	record_set_text(round->versions, name, version);
	return json_int(record_get(state, "ageMillis"), TIME_END) <= waited ||
	       fail(error, EX_TEMPFAIL, "it has yet to read the source of the %s list again", name);
}

static bool ask_health(Round *round, const char *url, GError **error)
{
	Time waited = (g_get_monotonic_time() - round->began) / G_TIME_SPAN_MILLISECOND;
	g_auto(HttpReply) reply = { 0 };

	if (!get(round, url, "/healthz", &reply, error))
		return false;

	g_autoptr(Record) health = record_parse(reply.body->str, reply.body->len, NULL);
	g_autoptr(Record) lists = record_member(health, "lists");

	for (const char *const *name = ik_list_names; *name; name++) {
		g_autoptr(Record) state = record_member(lists, *name);

		if (!check_list(round, state, *name, waited, error))
			return false;
	}
	return true;
}

static bool ask_nodes(Round *round, const char *url, GError **error)
{
	g_auto(HttpReply) reply = { 0 };

	if (!get(round, url, "/nodes", &reply, error))
		return false;
	for (char *line = reply.body->str, *end; (end = strchr(line, '\n')); line = end + 1) {
		Record *report = record_parse(line, end - line, error);

		if (!report)
			return fail_as(error, EX_PROTOCOL);
		g_ptr_array_add(round->reports, report);
	}
	return true;
}

static bool ask_replicas(Round *round, GError **error)
{
	for (char **url = round->urls; *url; url++) {
		g_autofree char *origin = http_origin(*url, error);

		if (!origin)
			return false;
		if (!ask_health(round, *url, error) || !ask_nodes(round, *url, error))
			return fail_prefix(error, "%s: ", origin);
	}
	return true;
}

static bool holds(const Round *round, const char *node, const char *list)
{
	g_autoptr(Record) latest = NULL;

	for (size_t i = 0; i < round->reports->len; i++) {
		const Record *report = round->reports->pdata[i];
		g_autoptr(Record) holding =
			record_is(report, "node", node) ? record_member(report, list) : NULL;

		if (holding && (!latest || record_time(holding, "fetchTime") >
						   record_time(latest, "fetchTime"))) {
			record_unref(latest);
			latest = g_steal_pointer(&holding);
		}
	}
	return !latest || record_is(round->versions, list, record_text_or_empty(latest, "version"));
}

static bool check_nodes(const Round *round, size_t *live, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) names = g_string_new(NULL);
	size_t behind = 0;

	for (size_t i = 0; i < round->reports->len; i++) {
		const Record *report = round->reports->pdata[i];
		const char *node = record_text_or_empty(report, "node");

		if (record_is_true(report, "live") && g_hash_table_add(seen, (char *)node) &&
		    !(holds(round, node, "main") && holds(round, node, "stop")) &&
		    behind++ < MOST_NAMED)
			g_string_append_printf(names, "%s%s", behind > 1 ? ", " : "", node);
	}
	*live = g_hash_table_size(seen);
	return !behind || fail(error, EX_TEMPFAIL, "%zu of %zu live nodes %s behind: %s%s", behind,
			       *live, behind == 1 ? "is" : "are", names->str,
			       behind > MOST_NAMED ? ", and more that /nodes lists" : "");
}

static bool fetch_list(const Round *round, IkList list, IkWords *words, GError **error)
{
	const char *version = record_text(round->versions, ik_list_names[list]);
	g_autofree char *path = g_strconcat("/dict/", ik_list_names[list], "?peek", NULL);
	g_auto(HttpReply) reply = { 0 };

	if (!*version) {
		words->lists[list] = g_string_new(NULL);
		return true;
	}
	if (!get(round, round->urls[0], path, &reply, error))
		return false;

	g_autofree char *sum = g_compute_checksum_for_data(
		G_CHECKSUM_SHA256, (guchar *)reply.body->str, reply.body->len);

	words->lists[list] = g_steal_pointer(&reply.body);
	return g_str_has_prefix(sum, version) ||
	       fail(error, EX_TEMPFAIL, "the %s list keeps changing", ik_list_names[list]);
}

static bool try_once(Round start, IkWait *wait, IkWords *words, GError **error)
{
	g_auto(Round) round = start;

	round.versions = record_new();
	round.reports = record_array_new();
	if (words)
		ik_words_clear(words);
	return ask_replicas(&round, error) && check_nodes(&round, &wait->nodes, error) &&
	       (!words || (fetch_list(&round, IK_MAIN, words, error) &&
			   fetch_list(&round, IK_STOP, words, error)));
}

bool ik_wait(IkWait *wait, IkWords *words, GError **error)
{
	/* The server needs a moment to read its source, however impatient the caller is. */
	Time patience = MAX(wait->timeout, TIME_SECOND);
	g_autoptr(Http) http = http_new(&(HttpOptions){
		CLAMP(patience, LEAST_PATIENCE, TIME_MINUTE), .largest_reply = LARGEST_LIST });
	g_auto(GStrv) urls = g_regex_split_simple("\\s*,\\s*", wait->servers, 0, 0);
	Round round = { http, urls, .began = g_get_monotonic_time() };

	if (!*urls)
		return fail(error, EX_CONFIG, "the server's URL is empty");
	for (;;) {
		g_autoptr(GError) cause = NULL;

		if (try_once(round, wait, words, &cause))
			return true;
		if (!error_is(cause, EX_TEMPFAIL))
			return fail_with(error, &cause);
		if (g_get_monotonic_time() - round.began > patience * G_TIME_SPAN_MILLISECOND) {
			fail_with(error, &cause);
			return fail_prefix(error, "gave up waiting: ");
		}
		g_usleep(PAUSE * G_TIME_SPAN_MILLISECOND);
	}
}
