/*
 * A small HTTP client that reuses its connections. Any number of threads may share a client.
 *
 * It speaks only http and https, follows no redirects and never repeats a request. It uses the
 * environment's proxy for every host except loopback. Messages show only a URL's host, since the
 * rest may hold a secret. libcurl is loaded on first use, which takes about 8 ms.
 */
#pragma once

#include "gaoku/core/times.h"

typedef struct {
	Time timeout;		/* The time limit for a whole HTTP request; 0 means 30 seconds. */
	size_t max_reply_bytes; /* The largest reply to accept, in bytes; 0 means 16 MiB. */
	const char *ca_file;	/* CA certificates to trust instead of the system's */
	/* The user name for HTTP basic authentication. A URL may supply the credentials instead. */
	const char *user;
	const char *password;
	bool gzip; /* accept gzip, and decompress the reply */
} HttpOptions;

typedef struct {
	const char *method;
	const char *url;
	/*
	 * The request headers as a NULL-terminated list of "Name: value" strings, or NULL for none.
	 */
	const char *const *headers;
	const char *body; /* The request body, or NULL for none. */
	size_t size;
} HttpRequest;

/* An HTTP reply, reusable across requests. Declare it as `g_auto(HttpReply) reply = { 0 }`. */
typedef struct {
	long status;
	GString *body;
	GString *head;	  /* The status line and the headers, as they were received. */
	Time retry_after; /* the wait that the Retry-After header asks for, or 0 */
} HttpReply;

void http_reply_clear(HttpReply *reply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HttpReply, http_reply_clear)

/* Returns the value of a reply's header as a new string, or NULL if it has no such header. */
char *http_reply_header(const HttpReply *reply, const char *name);

/* Returns true if an HTTP status means that the request may succeed when it is retried. */
bool http_status_is_transient(long status);

typedef struct Http Http;

/* Creates an HTTP client. The strings in the options must outlive the client. */
Http *http_new(const HttpOptions *options);
void http_free(Http *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Http, http_free)

/*
 * Sends a request and returns true if a whole reply arrived, whatever its status. Fails with
 * EX_TEMPFAIL if no reply arrived, although the server may have acted; with EX_CONFIG for a bad
 * URL, header or certificate; and with EX_PROTOCOL for a reply that is too large.
 */
bool http_send(Http *http, const HttpRequest *request, HttpReply *reply, GError **error);

/* A callback that receives each piece of a downloaded body. */
typedef bool (*HttpSink)(const char *bytes, size_t size, void *data, GError **error);

/*
 * Sends a GET and, if the status is 200, streams a body of any size to `sink`. Gives up after a
 * minute without data. For a redirect, sets *location to a new string with the absolute URL.
 */
bool http_download(Http *http, const char *url, HttpSink sink, void *data, long *status,
		   char **location, GError **error);

/*
 * Returns a URL's "scheme://host:port" as a new string that is safe to print. Fails with EX_CONFIG
 * for a bad URL.
 */
char *http_origin(const char *url, GError **error);
