/* Downloads a feed. Messages show only a URL's host, since the rest may hold a secret. */
#pragma once

#include "gaoku/net/http.h"

/*
 * Sends a GET with these headers, and follows redirects on the same host. `options` limit the whole
 * exchange. Fails unless the status is 200 or 304. Returns, as a new string, the address that
 * answered, without its credentials and its query.
 */
char *feed_fetch(const char *url, const HttpOptions *options, const char *const *headers,
		 HttpReply *reply, GError **error);
