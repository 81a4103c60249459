/*
 * Sends HTTP requests through libcurl. The library is loaded on first use, because linking it would
 * slow the start of every program that can open a store.
 */
#include "gaoku/net/http.h"
#include "gaoku/core/lazy_library.h"
#include "libcurl.h"

#define CURL_CALLS(X)           \
	X(curl_, global_init)   \
	X(curl_, easy_init)     \
	X(curl_, easy_reset)    \
	X(curl_, easy_setopt)   \
	X(curl_, easy_perform)  \
	X(curl_, easy_getinfo)  \
	X(curl_, easy_strerror) \
	X(curl_, easy_cleanup)  \
	X(curl_, slist_append)  \
	X(curl_, slist_free_all)

LAZY_LIBRARY(curl, "libcurl.so.4", CURL_CALLS)

enum {
	CONNECT_TIMEOUT_MS = 5 * TIME_SECOND,
	RECEIVE_BUFFER_BYTES = 512 << 10,
	SEND_BUFFER_BYTES = 1 << 20,
	MAX_HEADER_BYTES = 64 << 10,
};

struct Http {
	HttpOptions options;
	GAsyncQueue *idle; /* idle libcurl handles, each with its open connections */
};

/* Starts libcurl for g_once(). Returns NULL on failure. */
static void *start_curl(G_GNUC_UNUSED void *data)
{
	return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK ? &curl : NULL;
}

CURL *libcurl_prepare(CURL *idle, Time timeout, const char *ca_file, GError **error)
{
	static GOnce starting = G_ONCE_INIT;

	if (!load_curl(error))
		return NULL;
	if (!g_once(&starting, start_curl, NULL))
		return fail_null(error, EX_UNAVAILABLE, "could not start libcurl");

	CURL *handle = idle ?: curl.easy_init();

	if (!handle)
		return fail_null(error, EX_OSERR, "could not start libcurl");
	curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
	curl.easy_setopt(handle, CURLOPT_USERAGENT, "gaoku/" GAOKU_VERSION);
	curl.easy_setopt(handle, CURLOPT_TIMEOUT_MS, (long)timeout);
	if (ca_file) {
		curl.easy_setopt(handle, CURLOPT_CAINFO, ca_file);
		curl.easy_setopt(handle, CURLOPT_CAPATH, NULL);
	}
	return handle;
}

static void close_handle(void *handle)
{
	curl.easy_cleanup(handle);
}

Http *http_new(const HttpOptions *options)
{
	Http *http = g_new(Http, 1);

	*http = (Http){ *options, g_async_queue_new_full(close_handle) };
	http->options.timeout = options->timeout ?: 30 * TIME_SECOND;
	http->options.max_reply_bytes = options->max_reply_bytes ?: 16 << 20;
	return http;
}

void http_free(Http *http)
{
	g_async_queue_unref(http->idle);
	g_free(http);
}

void http_reply_clear(HttpReply *reply)
{
	if (reply->body)
		g_string_free(reply->body, true);
	if (reply->head)
		g_string_free(reply->head, true);
	*reply = (HttpReply){ 0 };
}

char *http_reply_header(const HttpReply *reply, const char *name)
{
	g_autofree char *start = g_strconcat("\n", name, ":", NULL);
	const char *value = reply->head ? strcasestr(reply->head->str, start) : NULL;

	if (!value)
		return NULL;
	value += strlen(start);
	return g_strstrip(g_strndup(value, strcspn(value, "\r\n")));
}

bool http_status_is_transient(long status)
{
	return status == 408 || status == 429 || status >= 500;
}

/*
 * Returns true if an @ in the path suggests a password with an unescaped slash, whose start would
 * be printed as the host. A path such as example.org/@name is usual for feeds, and does not.
 */
static bool hides_password(GUri *uri)
{
	const char *at = strchr(g_uri_get_path(uri), '@');

	return at && (at[-1] != '/' || !strchr(g_uri_get_host(uri), '.'));
}

/* Parses an http or https URL. */
static GUri *parse_url(const char *url, GError **error)
{
	g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
	const char *scheme = uri ? g_uri_get_scheme(uri) : "";

	if ((!strcmp(scheme, "http") || !strcmp(scheme, "https")) && g_uri_get_host(uri) &&
	    *g_uri_get_host(uri) && !strchr(g_uri_get_host(uri), '@') && !hides_password(uri) &&
	    !g_uri_get_fragment(uri))
		return g_steal_pointer(&uri);
	error_set(error, EX_CONFIG, "not a URL of the form http://HOST:PORT or https://HOST:PORT");
	if (strchr(url, '@'))
		error_hint(error, "in a URL's password, write @ as %%40, / as %%2F, and so on");
	return NULL;
}

static char *origin_of(GUri *uri)
{
	return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
			  g_uri_get_port(uri), "", NULL, NULL);
}

char *http_origin(const char *url, GError **error)
{
	g_autoptr(GUri) uri = parse_url(url, error);

	return uri ? origin_of(uri) : NULL;
}

static bool is_loopback(const char *host)
{
	return !g_ascii_strcasecmp(host, "localhost") || !strcmp(host, "::1") ||
	       (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}

typedef struct {
	GString *body, *head;
	size_t max_bytes, head_size;
	bool sent;
	char cause[CURL_ERROR_SIZE];
	CURL *handle;
	/* The following members are used only when a reply's body is streamed as a download. */
	HttpSink sink;
	void *data;
	GError *sink_error; /* The error from the callback that receives the downloaded bytes. */
	char **location;
} Transfer;

static size_t receive(char *bytes, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
	Transfer *transfer = data;
	long status = 0;

	if (transfer->sink)
		curl.easy_getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &status);
	if (status == 200)
		return transfer->sink(bytes, size, transfer->data, &transfer->sink_error) ? size
											  : 0;
	/* The size check leaves room for the terminating NUL. */
	if (size >= transfer->max_bytes - transfer->body->len)
		return 0;
	g_string_append_len(transfer->body, bytes, size);
	return size;
}

static size_t receive_head(char *line, G_GNUC_UNUSED size_t one, size_t size, void *data)
{
	Transfer *transfer = data;

	/* A status line starts the headers anew, since a proxy's or an interim reply may come
	 * first. */
	if (size > 5 && memcmp(line, "HTTP/", 5) == 0)
		g_string_truncate(transfer->head, 0);
	g_string_append_len(transfer->head, line, size);
	transfer->head_size += size;
	return transfer->head_size > MAX_HEADER_BYTES ? 0 : size;
}

/* Aborts the silent resend that libcurl makes when a reused connection turns out to be closed. */
static int send_once(void *data, G_GNUC_UNUSED char *remote, G_GNUC_UNUSED char *local,
		     G_GNUC_UNUSED int remote_port, G_GNUC_UNUSED int local_port)
{
	Transfer *transfer = data;
	bool again = transfer->sent;

	transfer->sent = true;
	return again ? CURL_PREREQFUNC_ABORT : CURL_PREREQFUNC_OK;
}

static void set_options(CURL *handle, const HttpOptions *options)
{
	curl.easy_setopt(handle, CURLOPT_CONNECTTIMEOUT_MS,
			 (long)MIN(options->timeout, CONNECT_TIMEOUT_MS));
	curl.easy_setopt(handle, CURLOPT_BUFFERSIZE, (long)RECEIVE_BUFFER_BYTES);
	curl.easy_setopt(handle, CURLOPT_UPLOAD_BUFFERSIZE, (long)SEND_BUFFER_BYTES);
	if (options->gzip)
		curl.easy_setopt(handle, CURLOPT_ACCEPT_ENCODING, "gzip");
	if (options->user) {
		curl.easy_setopt(handle, CURLOPT_USERNAME, options->user);
		curl.easy_setopt(handle, CURLOPT_PASSWORD, options->password ?: "");
	}
}

static CURLcode perform(CURL *handle, const HttpRequest *request, Transfer *transfer)
{
	struct curl_slist *headers = NULL;

	for (const char *const *header = request->headers; header && *header; header++)
		headers = curl.slist_append(headers, *header);
	curl.easy_setopt(handle, CURLOPT_HTTPHEADER, headers);
	curl.easy_setopt(handle, CURLOPT_URL, request->url);
	curl.easy_setopt(handle, CURLOPT_CUSTOMREQUEST, request->method);
	curl.easy_setopt(handle, CURLOPT_NOBODY, (long)!strcmp(request->method, "HEAD"));
	if (request->body) {
		curl.easy_setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->size);
		curl.easy_setopt(handle, CURLOPT_POSTFIELDS, request->body);
	}
	curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, receive);
	curl.easy_setopt(handle, CURLOPT_WRITEDATA, transfer);
	curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, receive_head);
	curl.easy_setopt(handle, CURLOPT_HEADERDATA, transfer);
	curl.easy_setopt(handle, CURLOPT_PREREQFUNCTION, send_once);
	curl.easy_setopt(handle, CURLOPT_PREREQDATA, transfer);
	curl.easy_setopt(handle, CURLOPT_ERRORBUFFER, transfer->cause);
	if (transfer->sink) {
		curl.easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
		curl.easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, 60L);
	}

	CURLcode code = curl.easy_perform(handle);

	curl.slist_free_all(headers);
	return code;
}

static bool fail_transfer(CURLcode code, GUri *uri, const Transfer *transfer, GError **error)
{
	g_autofree char *origin = origin_of(uri);
	const char *cause = *transfer->cause ? transfer->cause : curl.easy_strerror(code);
	/* A single header of over 100 KiB is "too large" (100), or before libcurl 8.6 out of
	 * memory. */
	bool is_too_large = code == 100 || code == CURLE_OUT_OF_MEMORY;

	if (transfer->head_size > MAX_HEADER_BYTES ||
	    (is_too_large && transfer->sent && !transfer->body->len))
		return fail(error, EX_PROTOCOL, "the headers of %s are larger than %d bytes",
			    origin, MAX_HEADER_BYTES);
	switch (code) {
	case CURLE_WRITE_ERROR:
		return fail(error, EX_PROTOCOL, "the reply of %s is larger than %zu bytes", origin,
			    transfer->max_bytes);
	case CURLE_PEER_FAILED_VERIFICATION:
	case CURLE_SSL_CACERT_BADFILE:
		return fail(error, EX_CONFIG, "could not trust %s: %s", origin, cause);
	case CURLE_URL_MALFORMAT:
		return fail(error, EX_CONFIG, "could not use the URL of %s: %s", origin, cause);
	case CURLE_ABORTED_BY_CALLBACK:
		return fail(error, EX_TEMPFAIL, "no answer from %s: it closed the connection",
			    origin);
	default:
		return fail(error, EX_TEMPFAIL, "no answer from %s: %s", origin, cause);
	}
}

static bool check_headers(const char *const *headers, GError **error)
{
	for (; headers && *headers; headers++)
		if (strpbrk(*headers, "\r\n"))
			return fail(error, EX_CONFIG, "the header %.*s holds a line break",
				    (int)strcspn(*headers, ":\r\n"), *headers);
	return true;
}

static bool exchange(Http *http, const HttpRequest *request, Transfer *transfer, HttpReply *reply,
		     GError **error)
{
	const HttpOptions *options = &http->options;
	g_autoptr(GUri) uri = parse_url(request->url, error);

	reply->status = 0;
	reply->retry_after = 0;
	reply->body = reply->body ? g_string_truncate(reply->body, 0) : g_string_new(NULL);
	reply->head = reply->head ? g_string_truncate(reply->head, 0) : g_string_new(NULL);
	if (!uri || !check_headers(request->headers, error))
		return false;

	CURL *idle = g_async_queue_try_pop(http->idle);
	CURL *handle = libcurl_prepare(idle, options->timeout, options->ca_file, error);

	if (!handle)
		return false;
	transfer->handle = handle;
	transfer->body = reply->body;
	transfer->head = reply->head;
	transfer->max_bytes = options->max_reply_bytes;
	set_options(handle, options);
	if (is_loopback(g_uri_get_host(uri)))
		curl.easy_setopt(handle, CURLOPT_PROXY, "");

	CURLcode code = perform(handle, request, transfer);
	curl_off_t seconds = 0;
	const char *location = NULL;

	curl.easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &reply->status);
	curl.easy_getinfo(handle, CURLINFO_RETRY_AFTER, &seconds);
	reply->retry_after = CLAMP(seconds, 0, INT32_MAX) * TIME_SECOND;
	if (transfer->location && !curl.easy_getinfo(handle, CURLINFO_REDIRECT_URL, &location))
		*transfer->location = g_strdup(location);
	curl.easy_reset(handle);
	g_async_queue_push_front(http->idle, handle);
	if (transfer->sink_error)
		return fail_with(error, &transfer->sink_error);
	return code == CURLE_OK || fail_transfer(code, uri, transfer, error);
}

bool http_send(Http *http, const HttpRequest *request, HttpReply *reply, GError **error)
{
	return exchange(http, request, &(Transfer){ 0 }, reply, error);
}

bool http_download(Http *http, const char *url, HttpSink sink, void *data, long *status,
		   char **location, GError **error)
{
	g_auto(HttpReply) reply = { 0 };
	Transfer transfer = { .sink = sink, .data = data, .location = location };
	bool ok = exchange(http, &(HttpRequest){ "GET", .url = url }, &transfer, &reply, error);

	*status = reply.status;
	return ok;
}
