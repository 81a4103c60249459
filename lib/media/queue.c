/* Putting tasks into the queue, listing them, and putting them back. */
#include "gaoku/text.h"
#include "scan.h"

enum { LONGEST_URL = 8192 };

const char *const stage_names[] = { "FETCH", "VCA", "VCR", "DONE", NULL };

static const struct {
	const char *field, *name;
} media[] = { { "videoUrl", "video" }, { "audioUrl", "audio" } };

Stage task_stage(const Record *task)
{
	int stage = text_choice(stage_names, record_text_or_empty(task, "stage"));

	return stage < 0 ? STAGE_FETCH : (Stage)stage;
}

char *media_task_id(const char *url)
{
	g_autofree char *trimmed = text_trimmed(url);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, trimmed, -1);

	return g_strdup_printf(MEDIA_QUEUE "/%.24s", hash);
}

char *media_shown_url(const char *url)
{
	const char *host = strstr(url, "://");

	if (!host)
		return g_strdup(url);
	host += strlen("://");

	const char *at = memrchr(host, '@', strcspn(host, "/"));
	const char *rest = at ? at + 1 : host;
	size_t size = strcspn(rest, "?#");

	return g_strdup_printf("%.*s%.*s%s", (int)(host - url), url, (int)size, rest,
			       rest[size] ? "?…" : "");
}

bool media_admit(const Record *article, GError **error)
{
	for (size_t i = 0; i < G_N_ELEMENTS(media); i++) {
		if (!record_check_text(article, media[i].field, error))
			return false;
		if (strlen(record_text_or_empty(article, media[i].field)) > LONGEST_URL)
			return fail(error, EX_DATAERR, "the field \"%s\" is longer than %d bytes",
				    media[i].field, LONGEST_URL);
	}
	return store_require_id(article, error);
}

/* One URL of one article. */
typedef struct {
	const Record *article;
	const char *medium;
	char *url, *task_id;
	bool done;
} Request;

static void request_clear(void *data)
{
	Request *request = data;

	g_free(request->url);
	g_free(request->task_id);
}

static void add_article(Record *task, const char *id)
{
	g_autoptr(GString) list = g_string_new("[");

	for (JsonIter it = json_iter(record_get(task, "articles")); json_next(&it);) {
		if (json_is_text(it.value, id))
			return;
		g_string_append_c(g_string_append_len(list, it.value.bytes, it.value.size), ',');
	}
	json_quote(list, id, strlen(id));
	record_take_bytes(task, "articles", g_string_append_c(g_steal_pointer(&list), ']'));
}

/*
 * The article joins in the same write that shows the stage, so either it is there when the worker
 * finishes, or the submitter sees that the worker has.
 */
static bool join(Record **task, size_t index, void *requests, G_GNUC_UNUSED GError **error)
{
	Request *request = (Request *)requests + index;

	if (!*task) {
		g_autoptr(Record) fields = record_new();

		record_set_text(fields, "url", request->url);
		record_set_text(fields, "medium", request->medium);
		record_set_text(fields, "title", record_text(request->article, "title"));
		record_set_text(fields, "stage", stage_names[STAGE_FETCH]);
		*task = task_new(MEDIA_QUEUE, request->task_id, fields);
	}
	add_article(*task, record_text(request->article, "id"));
	request->done = task_stage(*task) == STAGE_DONE;
	return true;
}

static GArray *list_requests(const GPtrArray *articles)
{
	GArray *requests = g_array_new(false, false, sizeof(Request));

	g_array_set_clear_func(requests, request_clear);
	for (size_t i = 0; i < articles->len; i++) {
		for (size_t m = 0; m < G_N_ELEMENTS(media); m++) {
			const Record *article = articles->pdata[i];
			char *url = text_trimmed(record_text_or_empty(article, media[m].field));

			if (*url)
				g_array_append_vals(requests,
						    &(Request){ article, media[m].name, url,
								.task_id = media_task_id(url) },
						    1);
			else
				g_free(url);
		}
	}
	return requests;
}

bool media_submit(Store *store, const GPtrArray *articles, size_t *queued, GError **error)
{
	g_autoptr(GArray) list = list_requests(articles);
	Request *requests = (Request *)list->data;
	g_autofree const char **ids = g_new(const char *, list->len);
	g_autofree Change *changes = g_new(Change, list->len);
	size_t done = 0;

	for (size_t i = 0; i < list->len; i++)
		ids[i] = requests[i].task_id;
	if (!store_edit(store,
			&(Edits){ TASKS, ids, list->len, join, requests, .changes = changes },
			error))
		return false;
	for (size_t i = 0; i < list->len; i++) {
		*queued += changes[i] == CHANGE_CREATED;
		if (requests[i].done)
			ids[done++] = record_text(requests[i].article, "id");
	}
	return media_deliver(store, ids, done, error);
}

bool media_each(Store *store, const char *state, RecordFn take, void *data, GError **error)
{
	g_autoptr(Query) query = query_add(query_all_of(), query_equals("queue", MEDIA_QUEUE));

	if (state)
		query_add(query, query_equals("state", state));
	/* A worker that was killed may have written what selections do not show yet. */
	return store_publish(store, TASKS, error) &&
	       store_each(store, &(Selection){ TASKS, query, .order = ORDER_OLDEST }, take, data,
			  error);
}

typedef struct {
	bool afresh, retried;
} Retry;

static bool put_back(Record **stored, G_GNUC_UNUSED size_t index, void *data,
		     G_GNUC_UNUSED GError **error)
{
	Retry *retry = data;
	Record *task = *stored;

	retry->retried = task && (task_state(task) != TASK_RUNNING || task_is_open(task)) &&
			 (task_state(task) != TASK_SUCCEEDED || retry->afresh);
	if (!retry->retried)
		return true;
	if (retry->afresh || task_state(task) == TASK_FAILED)
		record_remove(task, "waitStart");
	if (retry->afresh) {
		record_set_text(task, "stage", stage_names[STAGE_FETCH]);
		record_set_text(task, "redo", stage_names[STAGE_VCA]);
		record_remove(task, "found");
	}
	record_remove(task, "retryTime");
	record_remove(task, "failures");
	task_reset(task);
	return true;
}

bool media_retry(Store *store, const char *id, bool afresh, bool *retried, GError **error)
{
	Retry retry = { afresh, false };
	bool ok = store_edit(store, &(Edits){ TASKS, &id, 1, put_back, .data = &retry }, error);

	*retried = retry.retried;
	return ok;
}
