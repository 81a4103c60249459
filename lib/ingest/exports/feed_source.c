/*
 * Runs one poll of a feed. The position in its checkpoint is the headers of the next conditional
 * request, one a line.
 */
#include "gaoku/ingest/feed_source.h"
#include "fetch.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"
#include "gaoku/core/text.h"
#include "gaoku/core/urls.h"
#include "gaoku/ingest/clean.h"
#include "gaoku/ingest/derived_ids.h"
#include "gaoku/ingest/exports.h"
#include "gaoku/ingest/source_checkpoint.h"
#include "gaoku/ingest/source_section.h"
#include "gaoku/store/articles.h"

#include <unistd.h>

enum { DEFAULT_TIMEOUT_MS = 30 * TIME_SECOND, DEFAULT_FEED_MIB = 64, MAX_FEED_MIB = 2047 };

typedef struct {
	const SourceRequest *request;
	Store *store;
	char *section, *ca_file, *id_scope;
	const char *url;
	GStrv map;
	CleanOptions cleaning;
	HttpOptions http;
	size_t left_out;
	GQueue latest; /* The ids of the last few articles read. */
} FeedSource;

bool source_is_feed(const char *name)
{
	g_autofree char *section = g_strconcat("source ", name, NULL);

	return url_is_http(config_text_in(section, "url"));
}

static bool check_no_table_keys(const char *section, GError **error)
{
	static const char *const keys[] = { "host",  "port",  "socket", "database",
					    "table", "query", "cursor" };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
		if (config_text_in(section, keys[i]))
			return fail(error, EX_CONFIG,
				    "%s is for a database, but the url is a feed's", keys[i]);
	return true;
}

static bool read_settings(FeedSource *feed, GError **error)
{
	const char *section = feed->section, *prefix = source_section_prefix(section, error);
	size_t mebibytes = DEFAULT_FEED_MIB;
	Time timeout = 0;

	if (!prefix || !check_no_table_keys(section, error) ||
	    !config_number(section, "max-mib", 1, MAX_FEED_MIB, &mebibytes, error) ||
	    !config_span(section, "timeout", &timeout, error) ||
	    !(feed->map = source_section_map(section, feed->request->map, error)) ||
	    !(feed->cleaning.zone = source_section_zone(section, error)))
		return fail_as(error, EX_CONFIG);
	feed->url = config_text_in(section, "url");
	feed->id_scope = *prefix ? g_strdup(prefix) : g_strconcat(feed->request->name, ":", NULL);
	feed->ca_file = config_path_in(section, "ca");
	feed->cleaning.date_order = feed->request->date_order;
	feed->http = (HttpOptions){ .timeout = timeout ?: DEFAULT_TIMEOUT_MS,
				    .max_reply_bytes = mebibytes << 20,
				    .ca_file = feed->ca_file,
				    .user = config_text_in(section, "user"),
				    .password = config_text_in(section, "password"),
				    .gzip = true };
	return true;
}

/* Hashes the settings that decide what is read. The user and password are not among them. */
static char *hash_settings(const FeedSource *feed)
{
	g_autoptr(GUri) uri = g_uri_parse(feed->url, G_URI_FLAGS_ENCODED, NULL);
	g_autofree char *address = uri ? g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO) : NULL;
	g_autofree char *map = g_strjoinv("\n", feed->map);
	g_autofree char *all =
		g_strdup_printf("%s\n%s\n%s\n%s\n%s %d %d", address ?: "", feed->id_scope, map,
				config_text_in(feed->section, "encoding") ?: "",
				g_time_zone_get_identifier(feed->cleaning.zone),
				feed->request->date_order, feed->request->splits);

	return g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
}

static char *next_conditions(const HttpReply *reply)
{
	static const char *const pairs[][2] = { { "ETag", "If-None-Match" },
						{ "Last-Modified", "If-Modified-Since" } };
	GString *headers = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
		g_autofree char *value = http_reply_header(reply, pairs[i][0]);

		if (value && *value && g_str_is_ascii(value))
			g_string_append_printf(headers, "%s%s: %s", headers->len ? "\n" : "",
					       pairs[i][1], value);
	}
	return g_string_free(headers, false);
}

static char *reply_charset(const HttpReply *reply)
{
	g_autofree char *type = http_reply_header(reply, "Content-Type");
	const char *label = strcasestr(type ?: "", "charset=");

	if (!label)
		return NULL;
	label += strlen("charset=");
	label += strspn(label, "\"'");
	return g_strndup(label, strcspn(label, "\"';, "));
}

/*
 * Returns, as a new string, the id under which an article is almost always stored. If none of a
 * checkpoint's ids is right, the next poll merely fetches the whole feed.
 */
static char *likely_id(const Record *article)
{
	const char *id = record_text(article, "id"), *url = record_text(article, "url");

	if (id || !url_is_address(url))
		return id ? g_strdup(id) : article_derive_id(article);

	g_autofree char *address = url_without_tracking(url);

	return url_derive_id(address);
}

static bool take_article(Record *article, void *data, GError **error)
{
	FeedSource *feed = data;
	const Sink *sink = feed->request->sink;

	if (!article_clean(article, &feed->cleaning, error))
		return false;

	g_autofree char *id = likely_id(article);

	source_checkpoint_note(&feed->latest, id);
	/* The store treats a feed's article as it does a file's, since no row stands behind it. */
	record_remove(article, SOURCE_STAMP);
	record_set_text(article, LOAD_ORIGIN, "file");
	return sink->take(article, sink->data, error);
}

static InputSource *open_body(const FeedSource *feed, const GString *body, GError **error)
{
	g_autoptr(FILE) spool = spool_new(error);

	if (!spool || !spool_write(spool, body->str, body->len, error) ||
	    !spool_rewind(spool, error))
		return NULL;

	InputSource *input = source_adopt(dup(fileno(spool)), feed->request->name,
					  config_text_in(feed->section, "encoding"), error);

	/* The body may be a gzip file, which is larger once it is read. */
	if (input)
		source_limit(input, feed->http.max_reply_bytes, "max-mib raises the limit");
	return input;
}

static bool read_reply(FeedSource *feed, const HttpReply *reply, const char *url, GError **error)
{
	g_autoptr(InputSource) input = open_body(feed, reply->body, error);
	g_autofree char *charset = reply_charset(reply);
	RowSchema rows = {
		article_columns, feed->map,
		.hint = "name the column with map.title or map.content in the source's section"
	};
	Exports exports = { &rows, feed->id_scope, url, charset, .needs_feed = true };
	Sink *outer = feed->request->sink, sink = *outer;

	sink.take = take_article;
	sink.data = feed;

	bool ok = input && read_exports(input, &sink, &exports, error);

	outer->seen = sink.seen;
	outer->stopped = sink.stopped;
	feed->left_out = exports.left_out;
	return ok;
}

static Record *poll_feed(FeedSource *feed, GError **error)
{
	g_autofree char *hash = hash_settings(feed);
	g_autoptr(Record) stored = NULL;
	g_auto(HttpReply) reply = { 0 };
	bool is_valid = false;

	if (!source_checkpoint_load(feed->store, feed->request->name, &stored, error))
		return NULL;
	if (feed->request->mode == READ_NEW_ROWS &&
	    !source_checkpoint_is_valid(feed->store, stored, hash, &is_valid, error))
		return NULL;

	g_auto(GStrv) conditions =
		g_strsplit(is_valid ? record_text_or_empty(stored, "position") : "", "\n", -1);
	g_autofree char *url =
		feed_fetch(feed->url, &feed->http, (const char *const *)conditions, &reply, error);

	if (!url)
		return NULL;
	if (reply.status == 304 && !*conditions)
		return fail_null(error, EX_PROTOCOL, "the server answered with status 304 unasked");
	/* Committing a checkpoint with the stored version changes nothing. */
	if (reply.status == 304)
		return g_steal_pointer(&stored);
	if (!read_reply(feed, &reply, url, error))
		return NULL;

	g_autofree char *position = next_conditions(&reply);
	int64_t version = MAX(time_clock(), json_int(record_get(stored, "version"), 0) + 1);
	SourceProgress progress = { feed->request->name, hash, position, version,
				    .is_whole = true };
	Record *checkpoint = source_checkpoint_new(&progress, stored);

	source_checkpoint_set_latest(checkpoint, &feed->latest);
	return checkpoint;
}

Record *feed_source_read(Store *store, const SourceRequest *request, size_t *left_out,
			 GError **error)
{
	FeedSource feed = { request, store,
			    .section = g_strconcat("source ", request->name, NULL) };
	Record *checkpoint = read_settings(&feed, error) ? poll_feed(&feed, error) : NULL;

	if (!checkpoint && !request->sink->stopped)
		g_prefix_error(error, "[%s]: ", feed.section);
	*left_out += feed.left_out;
	g_free(feed.section);
	g_free(feed.ca_file);
	g_free(feed.id_scope);
	g_strfreev(feed.map);
	g_queue_clear_full(&feed.latest, g_free);
	g_clear_pointer(&feed.cleaning.zone, g_time_zone_unref);
	return checkpoint;
}
