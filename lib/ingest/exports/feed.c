/* Holds the rules for ids, links and text that every kind of feed follows. */
#include "feed.h"
#include "gaoku/article/html.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"
#include "gaoku/core/urls.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/store.h"

enum { SCOPE_DIGITS = 12, MAX_GUID_BYTES = MAX_ID_BYTES / 2 };

void feed_clear(Feed *feed)
{
	g_free(feed->id);
	g_free(feed->title);
	g_free(feed->link);
	*feed = (Feed){ 0 };
}

/* Returns true for an id that names its publisher or is a UUID, so that no other feed uses it. */
static bool is_global(const char *guid)
{
	static GRegex *cache;
	const GRegex *global =
		regex_once(&cache, "^(?:https?://[^/]+/.|tag:[^,]+,\\d{4}|urn:(?:uuid|newsml):)",
			   G_REGEX_CASELESS);

	return g_regex_match(global, guid, 0, NULL);
}

/* Stores hold these ids, so a change to them would duplicate every article of a feed. */
char *feed_scoped_id(const Feed *feed, const Exports *exports, const char *guid)
{
	g_autofree char *local =
		strlen(guid) > MAX_GUID_BYTES ? url_derive_id(guid) : g_strdup(guid);

	if (is_global(guid))
		return g_steal_pointer(&local);
	if (exports->id_scope)
		return g_strconcat(exports->id_scope, local, NULL);

	/* The feeds of one site's sections often have the same link, so the title counts too. */
	g_autofree char *name = feed->id && is_global(feed->id)
					? g_strdup(feed->id)
					: g_strjoin("\n", feed->id ?: "", feed->link ?: "",
						    feed->title ?: "", NULL);
	g_autofree char *hash = url_derive_id(name);

	return g_strdup_printf("%.*s:%s", SCOPE_DIGITS, hash, local);
}

char *feed_resolve_link(const char *base, const char *link)
{
	if (!link)
		return NULL;
	if (!base || g_uri_peek_scheme(link) || g_str_has_prefix(link, "www."))
		return g_strdup(link);
	return g_uri_resolve_relative(base, link, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED,
				      NULL)
		       ?: g_strdup(link);
}

void feed_complete_article(const Feed *feed, const Exports *exports, Record *article)
{
	static const char *const links[] = { "url", "videoUrl", "audioUrl" };
	g_autofree char *site = feed_resolve_link(exports->url, feed->link);
	g_autofree char *guid = text_trimmed(record_text_or_empty(article, "guid"));

	record_set_text(article, "guid", *guid ? guid : NULL);
	if (*guid)
		record_take_text(article, "id", feed_scoped_id(feed, exports, guid));
	if (feed->title && !record_text(article, "source"))
		record_set_text(article, "source", feed->title);
	for (size_t i = 0; i < G_N_ELEMENTS(links); i++) {
		const char *link = record_text_or_empty(article, links[i]);

		if (*link)
			record_take_text(article, links[i],
					 feed_resolve_link(site ?: exports->url, link));
	}
}

void feed_add_enclosure(Record *article, const char *media_type, const char *url)
{
	bool is_video = g_str_has_prefix(media_type ?: "", "video/");
	bool is_audio = g_str_has_prefix(media_type ?: "", "audio/");
	const char *field = is_video ? "videoUrl" : "audioUrl";

	if ((is_video || is_audio) && !record_text(article, field))
		record_set_text(article, field, url);
}

char *feed_escape_text(const char *text)
{
	if (!text)
		return NULL;

	GString *html = g_string_new(NULL);

	for (; *text; text++) {
		if (*text == '&' || *text == '<')
			g_string_append(html, *text == '&' ? "&amp;" : "&lt;");
		else
			g_string_append_c(html, *text);
	}
	return g_string_free(html, false);
}

void feed_set_text(Record *article, const char *content, const char *summary)
{
	bool has_content = content && *content;

	record_set_text(article, "content", has_content ? content : summary);
	if (!has_content && summary)
		record_set_text(article, CONTENT_FROM, "summary");
	if (!has_content || !summary || strcmp(content, summary) == 0)
		return;

	g_autofree char *plain = html_strip(summary);

	if (*(plain ?: summary))
		record_set_text(article, "summary", plain ?: summary);
}
