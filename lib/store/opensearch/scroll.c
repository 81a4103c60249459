/*
 * This file reads all the hits of a search. A scroll shows one snapshot, but it dies with its node,
 * expires under a slow reader, and skips a page if a request is repeated. So if a request fails, a
 * sorted search continues without the scroll, from the sort values of the last hit.
 */
#include "opensearch.h"

typedef struct {
	Reply reply;
	GArray *hits; /* The search hits on this page, as an array of Json. */
	GError *error;
} Page;

typedef struct {
	Cluster *cluster;
	const Scroll *scroll;
	const char *path;
	char *id;	/* the scroll's id as JSON, or NULL if no scroll is open */
	char *after;	/* the sort values of the last hit */
	size_t fetched; /* the number of hits so far */
	int64_t total;	/* the scroll's number of hits, or -1 if the cluster does not say */
	bool begun, done;
	/*
	 * True if the scroll ended early, and the missing hits may sort before the last hit
	 * received.
	 */
	bool has_gap;
	Page pages[2], *next_page;
} Cursor;

/*
 * Returns a scroll's lifetime. It is short where a lost scroll can be resumed, because a program
 * killed by a closed pipe leaves its scroll open, and a node allows only 500.
 */
static const char *lifetime(const Cursor *cursor)
{
	return cursor->scroll->resumable ? "1m" : "10m";
}

/* Closes the scroll. A failure is ignored, since a scroll expires by itself. */
static void close_scroll(Cursor *cursor)
{
	g_autofree char *id = g_steal_pointer(&cursor->id);
	g_autofree char *body = g_strconcat("{\"scroll_id\":[", id, "]}", NULL);
	g_auto(Reply) reply = { 0 };

	if (id)
		cluster_call(cursor->cluster, &(Call){ "DELETE", "/_search/scroll", body, true },
			     &reply, NULL);
}

static char *copy_member(Json object, const char *name)
{
	Json value = json_member(object, name);

	return g_strndup(value.bytes, value.size);
}

static bool read_hits(Cursor *cursor, Page *page, GError **error)
{
	Json hits = json_descend(json_descend(page->reply.json, "hits"), "hits");

	if (json_type(hits) != JSON_ARRAY)
		return fail(error, EX_PROTOCOL, "the cluster's answer has no list of hits");
	if (!cursor->begun)
		cursor->total = reply_total(&page->reply);
	for (JsonIter it = json_iter(hits); json_next(&it);)
		g_array_append_val(page->hits, it.value);
	return true;
}

/* Sets cursor->done, and fails if the scroll has ended before its last hit. */
static bool check_progress(Cursor *cursor, const Page *page, GError **error)
{
	int64_t fetched = cursor->fetched + page->hits->len;

	/* Without a plausible total, only an empty page shows the end of the scroll. */
	if (cursor->total < fetched) {
		cursor->done = !page->hits->len;
		if (cursor->done || cursor->id)
			return true;
		return fail(error, EX_PROTOCOL, "the cluster's answer has no scroll to go on with");
	}
	cursor->done = fetched == cursor->total;
	cursor->has_gap = !cursor->done && (page->hits->len < PAGE_HITS || !cursor->id);
	if (!cursor->has_gap)
		return true;
	return fail(error, EX_TEMPFAIL,
		    "the cluster gave only %" G_GINT64_FORMAT " of %" G_GINT64_FORMAT " hits",
		    fetched, cursor->total);
}

static bool fetch_by_scroll(Cursor *cursor, Page *page, GError **error)
{
	const Scroll *scroll = cursor->scroll;
	g_autofree char *path = cursor->id ? g_strdup("/_search/scroll")
					   : g_strdup_printf("%s%cscroll=%s", cursor->path,
							     strchr(cursor->path, '?') ? '&' : '?',
							     lifetime(cursor));
	g_autofree char *body =
		cursor->id ? g_strdup_printf("{\"scroll\":\"%s\",\"scroll_id\":%s}",
					     lifetime(cursor), cursor->id)
			   : g_strdup_printf("{\"size\":%d,%s}", PAGE_HITS, scroll->body);
	Call call = { "POST", path, body, cursor->id || scroll->resumable };

	if (!cluster_call(cursor->cluster, &call, &page->reply, error))
		return page->reply.http.status == 404 && fail_as(error, EX_TEMPFAIL);
	g_free(cursor->id);
	cursor->id = copy_member(page->reply.json, "_scroll_id");
	return read_hits(cursor, page, error) && check_progress(cursor, page, error);
}

static bool fetch_by_search(Cursor *cursor, Page *page, GError **error)
{
	const Scroll *scroll = cursor->scroll;
	size_t size = scroll->limit ? MIN(scroll->limit - cursor->fetched, PAGE_HITS) : PAGE_HITS;
	g_autofree char *body = g_strdup_printf(
		"{\"size\":%zu,\"track_total_hits\":false,%s%s%s}", size, scroll->body,
		cursor->after ? ",\"search_after\":" : "", cursor->after ?: "");

	if (!cluster_request(cursor->cluster, &page->reply, error, "POST", body, "%s",
			     cursor->path) ||
	    !read_hits(cursor, page, error))
		return false;
	cursor->done = page->hits->len < size;
	return true;
}

static bool fetch(Cursor *cursor, Page *page, GError **error)
{
	size_t limit = cursor->scroll->limit;
	g_autoptr(GError) cause = NULL;

	if (cursor->id || (!cursor->begun && (!limit || limit > PAGE_HITS))) {
		if (fetch_by_scroll(cursor, page, &cause))
			return true;
		close_scroll(cursor);
		if (!cursor->scroll->resumable || cursor->has_gap || !error_is(cause, EX_TEMPFAIL))
			return fail_with(error, &cause);
		g_array_set_size(page->hits, 0);
	}
	return fetch_by_search(cursor, page, error);
}

/* Fetches the next page, as a GThreadFunc. The scroll is closed before its last page is used. */
static void *fill_page(void *data)
{
	Cursor *cursor = data;
	Page *page = cursor->next_page;
	size_t limit = cursor->scroll->limit;

	g_array_set_size(page->hits, 0);
	if (!fetch(cursor, page, &page->error))
		return NULL;
	if (limit && cursor->fetched + page->hits->len >= limit) {
		g_array_set_size(page->hits, limit - cursor->fetched);
		cursor->done = true;
	}
	cursor->begun = true;
	cursor->fetched += page->hits->len;
	g_clear_pointer(&cursor->after, g_free);
	if (cursor->done)
		close_scroll(cursor);
	else
		cursor->after =
			copy_member(g_array_index(page->hits, Json, page->hits->len - 1), "sort");
	return NULL;
}

static void cursor_clear(Cursor *cursor)
{
	close_scroll(cursor);
	g_free(cursor->after);
	for (size_t i = 0; i < G_N_ELEMENTS(cursor->pages); i++) {
		reply_clear(&cursor->pages[i].reply);
		g_array_unref(cursor->pages[i].hits);
		g_clear_error(&cursor->pages[i].error);
	}
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cursor, cursor_clear)

/*
 * Returns the search's path. For an old cluster it omits the parameter that forbids partial
 * results, which is safe because cluster_call() detects them too.
 */
static char *search_path(const Scroll *scroll)
{
	if (scroll->any_release)
		return g_strdup_printf("/%s/_search", scroll->index);
	return g_strdup_printf(SEARCH_PATH "%s%s", scroll->index,
			       scroll->shard ? "&preference=_shards:" : "", scroll->shard ?: "");
}

bool cluster_scroll(Cluster *cluster, const Scroll *scroll, HitFn callback, void *data,
		    GError **error)
{
	g_autofree char *path = search_path(scroll);
	g_auto(Cursor) cursor = { cluster, scroll, path, .next_page = cursor.pages };
	bool ok = true, stop = false;

	for (size_t i = 0; i < G_N_ELEMENTS(cursor.pages); i++)
		cursor.pages[i].hits = g_array_new(false, false, sizeof(Json));
	fill_page(&cursor);
	for (size_t turn = 0; ok && !stop; turn++) {
		Page *page = cursor.next_page;

		if (page->error)
			return fail_with(error, &page->error);
		cursor.next_page = &cursor.pages[(turn + 1) % 2];

		GThread *next = cursor.done ? NULL : g_thread_new("scroll", fill_page, &cursor);

		for (size_t i = 0; ok && !stop && i < page->hits->len; i++)
			ok = callback(g_array_index(page->hits, Json, i), &stop, data, error);
		if (!next)
			break;
		g_thread_join(next);
	}
	return ok;
}
