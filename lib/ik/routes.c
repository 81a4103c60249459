/*
 * Answers IK. It sends HEAD with the ETag that the last HEAD gave it; on any other ETag or
 * Last-Modified it fetches all its lists, installs whatever comes, and keeps the HEAD's ETag.
 */
#include "ik.h"

static const struct {
	const char *path;
	IkList list;
} list_routes[] = {
	{ "/dict/main", IK_MAIN },
	{ "/dict/stop", IK_STOP },
	{ "/syncMainIkDic", IK_MAIN },
	{ "/syncStopIkDic", IK_STOP },
};

static const struct {
	const char *path;
	void (*answer)(HttpCall *call, IkServer *server);
} status_routes[] = {
	{ "/healthz", ik_answer_health },
	{ "/nodes", ik_answer_nodes },
	{ "/metrics", ik_answer_metrics },
};

/* A proxy may have made the ETag weak, and a client may leave out the quotes. */
static bool names_etag(const char *header, const char *etag)
{
	static const char separators[] = " \t,\"/";
	size_t size = strlen(etag) - 2;

	for (const char *p = header; p && *(p += strspn(p, separators));) {
		size_t length = strcspn(p, separators);

		if ((length == size && memcmp(p, etag + 1, size) == 0) ||
		    (length == 1 && *p == '*'))
			return true;
		p += length;
	}
	return false;
}

typedef struct {
	IkServer *server;
	IkList list;
	Version version; /* none, if it is refused */
	Time began;
	char node[];
} Fetch;

static void note_fetch(bool whole, void *data)
{
	g_autofree Fetch *fetch = data;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&fetch->server->lock);
	Node *node = g_hash_table_lookup(fetch->server->nodes, fetch->node);

	if (!node)
		return;

	Holding *holding = &node->lists[fetch->list];

	whole &= *fetch->version.text != '\0';
	holding->due = 0;
	/* Several clients may share an address, and one's mishap says nothing of the others. */
	holding->misled = node->named && !(whole && version_equal(&fetch->version, &holding->told));
	if (!whole && !node->named)
		return;
	holding->fetched = whole ? fetch->version : (Version){ "" };
	holding->fetch_time = fetch->began;
	fetch->server->nodes_changed = true;
}

static void follow_fetch(HttpCall *call, const Shelf *shelf, const Node *node)
{
	size_t size = strlen(node->name) + 1;
	Fetch *fetch = g_malloc(sizeof(Fetch) + size);

	*fetch = (Fetch){ shelf->server, shelf->list, shelf->version, time_clock() };
	memcpy(fetch->node, node->name, size);
	call_on_end(call, note_fetch, fetch);
}

typedef struct {
	Answer answer;
	HttpBody *body;
	char etag[64];
	bool nudge; /* the node must reload, though it has this ETag */
} Decision;

/*
 * A node can hold the right ETag with the wrong words: if its GET failed, or if it fetched a
 * change that was undone before its next HEAD. It would then stay so until the next change.
 */
static void note_poll(Decision *decision, const Shelf *shelf, Holding *holding)
{
	if (decision->answer == ANSWER_UNCHANGED && holding->misled &&
	    (!*holding->fetched.text || version_equal(&holding->told, &shelf->version))) {
		decision->answer = ANSWER_CHANGED;
		decision->nudge = true;
	}
	if (decision->answer == ANSWER_CHANGED)
		holding->due = time_clock();
	else if (!holding->fetch_time && !*holding->told.text)
		holding->fetched = shelf->version; /* from before we knew it */
	holding->told = shelf->version;
	holding->misled = false;
}

static Decision decide(HttpCall *call, Shelf *shelf, const char *machine)
{
	IkServer *server = shelf->server;
	g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
	Node *node =
		call_argument(call, "peek") ? NULL : nodes_visit(server, machine, call_peer(call));
	int64_t tag = tags_get(server, machine, shelf->list);
	bool is_head = call_is(call, "HEAD");
	Decision decision = { .answer = ANSWER_NONE };

	if (node)
		node->lists[shelf->list].wanted = true;
	/* A server that is about to stop must not start a reload whose GET would fail. */
	if (shelf->body && !(is_head && server->closing)) {
		char *end = g_stpcpy(g_stpcpy(decision.etag, "\""), shelf->version.text);

		g_stpcpy(end + (tag ? g_snprintf(end, 24, "-%" G_GINT64_FORMAT, tag) : 0), "\"");
		decision.body = http_body_ref(shelf->body);
		decision.answer = names_etag(call_header(call, "If-None-Match"), decision.etag)
					  ? ANSWER_UNCHANGED
				  : is_head ? ANSWER_CHANGED
					    : ANSWER_SENT;
	}
	if (node && !is_head && decision.answer != ANSWER_UNCHANGED)
		follow_fetch(call, shelf, node);
	else if (node && decision.body)
		note_poll(&decision, shelf, &node->lists[shelf->list]);
	shelf->answers[decision.answer]++;
	return decision;
}

static char *http_date(Time time)
{
	g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(time / TIME_SECOND);

	return g_date_time_format(date, "%a, %d %b %Y %T GMT");
}

static char *date_other_than(const char *known)
{
	Time now = time_clock();
	g_autofree char *date = http_date(now);

	return g_strcmp0(date, known) ? g_steal_pointer(&date) : http_date(now - TIME_SECOND);
}

static void answer_list(HttpCall *call, Shelf *shelf, const char *machine)
{
	if (machine && !node_name_is_valid(machine))
		return call_refuse(call, 400,
				   "a machine's name is at most 128 bytes of text, without /");

	Decision decision = decide(call, shelf, machine);
	g_autoptr(HttpBody) body = decision.body;
	g_autofree char *date =
		decision.nudge ? date_other_than(call_header(call, "If-Modified-Since")) : NULL;
	const char *headers[] = {
		"ETag", decision.etag, "Cache-Control", "no-cache", date ? "Last-Modified" : NULL,
		date,	NULL
	};

	if (body)
		call_reply_body(call, decision.answer == ANSWER_UNCHANGED ? 304 : 200, TEXT_TYPE,
				body, headers);
	else
		call_refuse(call, 503, "there is no list to serve; see /healthz");
}

static void refuse_method(HttpCall *call)
{
	g_autoptr(GString) cause = g_string_new("only GET and HEAD are served\n");

	call_reply(call, 405, TEXT_TYPE, cause, (const char *[]){ "Allow", "GET, HEAD", NULL });
}

void ik_route(HttpCall *call, void *data)
{
	IkServer *server = data;
	const char *path = call_path(call);

	if (strcmp(path, WORDS_PATH) == 0)
		return answer_words(call, server);
	if (!call_is(call, "HEAD") && !call_is(call, "GET"))
		return refuse_method(call);
	for (size_t i = 0; i < G_N_ELEMENTS(list_routes); i++) {
		if (!g_str_has_prefix(path, list_routes[i].path))
			continue;

		const char *rest = path + strlen(list_routes[i].path);

		if (!*rest || *rest == '/')
			return answer_list(call, &server->shelves[list_routes[i].list],
					   *rest && rest[1] ? rest + 1 : NULL);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(status_routes); i++)
		if (strcmp(path, status_routes[i].path) == 0)
			return status_routes[i].answer(call, server);
	call_refuse(call, 404,
		    "the paths are /dict/main, /dict/stop, /words, /healthz, /nodes and /metrics");
}
