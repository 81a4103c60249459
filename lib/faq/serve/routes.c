/* Every request comes in through server_route(), which alone decides whether it is let in. */
#include "server.h"

static const struct {
	const char *path;
	void (*answer)(HttpCall *call, FaqServer *server);
} pages[] = {
	{ "/healthz", answer_health },
	{ "/status", answer_status },
	{ "/metrics", answer_metrics },
};

static void reply_with_headers(HttpCall *call, unsigned status, const Record *record,
			       const char *const *headers)
{
	g_autoptr(GString) line = g_string_append_c(record_json(record), '\n');

	call_reply(call, status, JSON_TYPE, line, headers);
}

void reply_record(HttpCall *call, unsigned status, const Record *record)
{
	reply_with_headers(call, status, record, NULL);
}

/* Hints name options and settings, which are not the client's. */
void reply_error(HttpCall *call, unsigned status, const char *format, ...)
{
	g_autoptr(Record) record = record_new();
	va_list args;

	va_start(args, format);
	g_autofree char *message = g_strdup_vprintf(format, args);
	va_end(args);
	record_take_text(record, "error",
			 g_utf8_make_valid(message, (gssize)strcspn(message, "\n")));
	reply_record(call, status, record);
}

/* The APP of /apps/APP/ask, or NULL. */
static char *app_in(const char *path)
{
	const char *name = g_str_has_prefix(path, "/apps/") ? path + strlen("/apps/") : "";
	size_t size = strcspn(name, "/");

	return size && g_str_equal(name + size, "/ask") ? g_strndup(name, size) : NULL;
}

/* `app` is NULL for the pages about the instance. If it is false, it has replied. */
static bool admit(HttpCall *call, const char *app)
{
	if (call_is(call, "GET") || call_is(call, "HEAD") || (app && call_is(call, "POST")))
		return true;

	g_autoptr(Record) refusal = record_new();

	record_set_text(refusal, "error", "this path does not take that method");
	reply_with_headers(
		call, 405, refusal,
		(const char *[]){ "Allow", app ? "GET, HEAD, POST" : "GET, HEAD", NULL });
	return false;
}

void server_route(HttpCall *call, void *server)
{
	g_autofree char *app = app_in(call_path(call));
	size_t page = 0;

	while (page < G_N_ELEMENTS(pages) && !g_str_equal(call_path(call), pages[page].path))
		page++;
	if (!app && page == G_N_ELEMENTS(pages))
		reply_error(call, 404, "there is no such path; ask /apps/APP/ask?question=TEXT");
	else if (!admit(call, app))
		return;
	else if (app)
		answer_question(call, server, app);
	else
		pages[page].answer(call, server);
}
