/* Declares what the readers of XML feeds and of exported JSON share. */
#pragma once

#include "gaoku/ingest/exports.h"

/* What a feed says about itself. It owns its strings, each of which may be NULL. */
typedef struct {
	char *id, *title, *link;
} Feed;

void feed_clear(Feed *feed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Feed, feed_clear)

/* Returns a new string with an item's id, made distinct from the ids of other feeds. */
char *feed_scoped_id(const Feed *feed, const Exports *exports, const char *guid);
/* Gives an item its feed's name as `source`, an `id` from its `guid`, and absolute links. */
void feed_complete_article(const Feed *feed, const Exports *exports, Record *article);

/* Returns a new string with a link resolved against `base`, which may be NULL. */
char *feed_resolve_link(const char *base, const char *link);
/* Keeps an attached file as the article's videoUrl or audioUrl, if it is the first of its type. */
void feed_add_enclosure(Record *article, const char *media_type, const char *url);
/* Returns a new string of HTML that cleaning turns back into `text`, or NULL if `text` is NULL. */
char *feed_escape_text(const char *text);
/* Sets the content and, if there is more than a summary, `summary`. Both are HTML, or NULL. */
void feed_set_text(Record *article, const char *content, const char *summary);

/* Reads an XML feed. The settings are an Exports. */
bool read_xml_feed(InputSource *source, Sink *sink, void *exports, GError **error);

/* The state of reading one input of exported JSON. The json_export functions take it as `data`. */
typedef struct {
	Exports *exports;
	ColumnMatcher *matcher;
	GHashTable *fields; /* A cache from the names of members to the fields that they supply. */
	Feed feed;
	bool in_feed; /* True while the items of a JSON Feed are read. */
} JsonExport;

/* Returns the article field that a member with this name would supply, "summary", or "". */
const char *json_export_field(JsonExport *export, const char *name);

/*
 * An envelope is an object that holds one document beside its key, as an Elasticsearch hit does.
 * Returns the name of the key if `member` is the name of such a document, and otherwise NULL.
 */
const char *json_envelope_key(const char *member);

/* These functions are the callbacks of ExportFormats. */
bool json_export_is_wrapper(Json object, void *data);
bool json_export_holds_articles(Json key, Json value, void *data);
void json_export_enter(Json wrapper, void *data);
void json_export_adapt(Record *record, void *data);
