/* The settings that say where the cluster is and how to speak to it; gaoku.conf(5) has them. */
#include "gaoku/config.h"
#include "opensearch.h"

#include <unistd.h>

enum { LONGEST_PREFIX = 100, LARGEST_REPLY = 1 << 30 };

static bool read_urls(Cluster *cluster, const char *urls, const char *role, GError **error)
{
	cluster->urls = g_strsplit(urls, ",", -1);
	for (char **url = cluster->urls; *url; url++) {
		g_autofree char *origin = http_origin(g_strstrip(*url), error);

		if (!origin)
			return fail_prefix(error, "%s: ", role);
		if (strchr(*url, '?'))
			return fail(error, EX_CONFIG, "%s: the URL of %s has a query", role,
				    origin);
		while (g_str_has_suffix(*url, "/"))
			(*url)[strlen(*url) - 1] = '\0';
	}
	return true;
}

static bool read_prefix(Cluster *cluster, GError **error)
{
	const char *prefix = cluster->prefix = config_text("store-prefix") ?: "gaoku_";
	size_t size = strspn(prefix, "abcdefghijklmnopqrstuvwxyz0123456789-_");

	if (g_ascii_isalnum(prefix[0]) && !prefix[size] && size <= LONGEST_PREFIX)
		return true;
	error_set(error, EX_CONFIG, "store-prefix: \"%s\" cannot begin the name of an index",
		  prefix);
	return fail_hint(
		error, "begin with a lower-case letter or a digit, and go on with those, - and _");
}

static bool read_numbers(Cluster *cluster, GError **error)
{
	cluster->shards = 1;
	cluster->replicas = SIZE_MAX;
	cluster->retries = 6;
	cluster->timeout = TIME_MINUTE;
	return config_number(MAIN_SECTION, "store-shards", 1, 1024, &cluster->shards, error) &&
	       config_number(MAIN_SECTION, "store-replicas", 0, 100, &cluster->replicas, error) &&
	       config_number(MAIN_SECTION, "store-retries", 0, 1000, &cluster->retries, error) &&
	       config_span(MAIN_SECTION, "store-timeout", &cluster->timeout, error) &&
	       ((cluster->timeout > 0 && cluster->timeout <= TIME_DAY) ||
		fail(error, EX_CONFIG, "store-timeout must be from 1s to 1d"));
}

/* A key is handed out both as "id:secret" and as the Base64 of that, which has no colon. */
static char *key_header(const char *key)
{
	g_autofree char *encoded = strchr(key, ':')
					   ? g_base64_encode((const guchar *)key, strlen(key))
					   : g_strdup(key);

	return g_strconcat("Authorization: ApiKey ", encoded, NULL);
}

static const char *setting_of(const char *role, const char *name)
{
	g_autofree char *key = g_strjoin("-", role, name, NULL);

	return config_text(key);
}

static bool read_credentials(Cluster *cluster, const char *role, HttpOptions *options,
			     GError **error)
{
	const char *key = setting_of(role, "api-key");
	g_autofree char *ca = g_strconcat(role, "-ca", NULL);

	options->user = setting_of(role, "user");
	options->password = setting_of(role, "password");
	options->ca_file = cluster->ca_file = config_path(ca);
	cluster->authorization = key ? key_header(key) : NULL;
	if (key && options->user)
		return fail(error, EX_CONFIG, "set %s-user or %s-api-key, not both", role, role);
	if (options->password && !options->user)
		return fail(error, EX_CONFIG, "%s-password is set, but %s-user is not", role, role);
	return !cluster->ca_file || access(cluster->ca_file, R_OK) == 0 ||
	       fail_errno(error, EX_CONFIG, "%s: could not read \"%s\"", ca, cluster->ca_file);
}

bool cluster_configure(Cluster *cluster, const char *urls, const char *role, GError **error)
{
	HttpOptions options = { .largest_reply = LARGEST_REPLY };

	if (!read_urls(cluster, urls, role, error) || !read_prefix(cluster, error) ||
	    !read_numbers(cluster, error) || !read_credentials(cluster, role, &options, error))
		return false;
	options.timeout = cluster->timeout;
	cluster->http = http_new(&options);
	return true;
}

void cluster_unconfigure(Cluster *cluster)
{
	g_clear_pointer(&cluster->http, http_free);
	g_strfreev(cluster->urls);
	g_free(cluster->authorization);
	g_free(cluster->ca_file);
}
