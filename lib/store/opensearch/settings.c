/* The settings that say where the cluster is and how to speak to it; gaoku.conf(5) has them. */
#include "gaoku/config.h"
#include "opensearch.h"

#include <unistd.h>

enum { LONGEST_PREFIX = 100, LARGEST_REPLY = 1 << 30 };

static bool read_urls(Cluster *cluster, GError **error)
{
	cluster->urls = g_strsplit(config_text("store"), ",", -1);
	for (char **url = cluster->urls; *url; url++) {
		g_autofree char *origin = http_origin(g_strstrip(*url), error);

		if (!origin)
			return fail_prefix(error, "store: ");
		if (strchr(*url, '?'))
			return fail(error, EX_CONFIG, "store: the URL of %s has a query", origin);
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

static bool read_credentials(Cluster *cluster, HttpOptions *options, GError **error)
{
	const char *key = config_text("store-api-key");

	options->user = config_text("store-user");
	options->password = config_text("store-password");
	options->ca_file = cluster->ca_file = config_path("store-ca");
	cluster->authorization = key ? key_header(key) : NULL;
	if (key && options->user)
		return fail(error, EX_CONFIG, "set store-user or store-api-key, not both");
	if (options->password && !options->user)
		return fail(error, EX_CONFIG, "store-password is set, but store-user is not");
	return !cluster->ca_file || access(cluster->ca_file, R_OK) == 0 ||
	       fail_errno(error, EX_CONFIG, "store-ca: could not read \"%s\"", cluster->ca_file);
}

bool cluster_configure(Cluster *cluster, GError **error)
{
	HttpOptions options = { .largest_reply = LARGEST_REPLY };

	if (!read_urls(cluster, error) || !read_prefix(cluster, error) ||
	    !read_numbers(cluster, error) || !read_credentials(cluster, &options, error))
		return false;
	options.timeout = cluster->timeout;
	cluster->http = http_new(&options);
	return true;
}
