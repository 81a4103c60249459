/*
 * Requests a feed and follows its redirects. gaoku contacts no host that the user did not name, so
 * a redirect may change the host only by a leading "www.", and may not give up https.
 */
#include "fetch.h"

enum { MAX_REDIRECTS = 5 };

#define URI_FLAGS (G_URI_FLAGS_ENCODED | G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_PARSE_RELAXED)

static bool is_https(GUri *uri)
{
	return strcmp(g_uri_get_scheme(uri), "https") == 0;
}

static const char *site_of(GUri *uri)
{
	const char *host = g_uri_get_host(uri) ?: "";

	return g_ascii_strncasecmp(host, "www.", 4) == 0 ? host + 4 : host;
}

static char *address_of(GUri *uri, GUriHideFlags hidden)
{
	return g_uri_to_string_partial(uri, hidden | G_URI_HIDE_USERINFO | G_URI_HIDE_FRAGMENT);
}

static GUri *follow_redirect(GUri *from, const HttpReply *reply, GError **error)
{
	g_autofree char *location = http_reply_header(reply, "Location");
	g_autoptr(GUri) to =
		location ? g_uri_parse_relative(from, location, URI_FLAGS, NULL) : NULL;
	g_autofree char *url = to ? address_of(to, G_URI_HIDE_NONE) : NULL;
	g_autofree char *origin = url ? http_origin(url, NULL) : NULL;

	if (!origin)
		return fail_null(error, EX_PROTOCOL,
				 "will not follow a redirect that is not to an http or https URL");
	if (g_ascii_strcasecmp(site_of(from), site_of(to)) == 0 && is_https(to) >= is_https(from))
		return g_steal_pointer(&to);
	error_set(error, EX_CONFIG, "will not follow a redirect to %s", origin);
	return fail_hint_null(error, "if you trust it, set url to the feed's new address");
}

static bool check_status(const char *url, long status, GError **error)
{
	if (status == 200 || status == 304)
		return true;

	g_autofree char *origin = http_origin(url, NULL);
	int cause = status == 401 || status == 403 ? EX_NOPERM : EX_UNAVAILABLE;

	return fail(error, http_status_is_transient(status) ? EX_TEMPFAIL : cause,
		    "%s answered with status %ld", origin, status);
}

/* Another port may be another service, and gets no password. */
static bool may_get_credentials(GUri *first, GUri *uri)
{
	return g_uri_get_port(first) == g_uri_get_port(uri);
}

char *feed_fetch(const char *url, const HttpOptions *options, const char *const *headers,
		 HttpReply *reply, GError **error)
{
	g_autofree char *origin = http_origin(url, error);
	g_autoptr(GUri) first = origin ? g_uri_parse(url, URI_FLAGS, NULL) : NULL;

	if (!first)
		return origin ? fail_null(error, EX_CONFIG, "could not use the URL of %s", origin)
			      : NULL;

	g_autoptr(GUri) uri = g_uri_ref(first);
	g_autofree char *user = g_uri_unescape_string(g_uri_get_user(first), NULL);
	g_autofree char *password = g_uri_unescape_string(g_uri_get_password(first), NULL);
	Time deadline = g_get_monotonic_time() / 1000 + options->timeout;

	for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
		g_autofree char *address = address_of(uri, G_URI_HIDE_NONE);
		HttpOptions hop = *options;

		hop.timeout = MAX(deadline - g_get_monotonic_time() / 1000, 1);
		hop.user = may_get_credentials(first, uri) ? options->user ?: user : NULL;
		hop.password = options->password ?: password;

		g_autoptr(Http) http = http_new(&hop);

		if (!http_send(http, &(HttpRequest){ "GET", address, .headers = headers }, reply,
			       error))
			return NULL;
		if (reply->status / 100 != 3 || reply->status == 304)
			return check_status(address, reply->status, error)
				       ? address_of(uri, G_URI_HIDE_QUERY)
				       : NULL;

		g_autoptr(GUri) from = uri;

		if (!(uri = follow_redirect(from, reply, error)))
			return NULL;
	}
	return fail_null(error, EX_PROTOCOL, "%s sent more than %d redirects", origin,
			 MAX_REDIRECTS);
}
