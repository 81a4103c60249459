/*
 * Streams an XML feed. Each item is cut out, repaired, and parsed by libxml2 as a document of its
 * own, inside copies of the start tags around it. So only one item is in memory, a malformed item
 * costs no other, and the parser never sees a document type that could name a file or a host.
 */
#include "gaoku/core/config.h"
#include "gaoku/core/markup_start.h"
#include "gaoku/core/text.h"
#include "gaoku/ingest/feed_items.h"
#include "xml_articles.h"
#include "xml_tokens.h"

#include <libxml/parser.h>

enum { MAX_XML_DEPTH = 256, MAX_OUTER_TAG_BYTES = 16 << 10 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* An open element outside the items. */
typedef struct {
	XmlToken tag;
	size_t offset; /* Where its start tag begins in `outer_tags`. */
} OuterElement;

typedef struct {
	XmlScanner scanner;
	Sink *sink;
	Exports *exports;
	GArray *outer;	     /* The OuterElement structs, outermost first. */
	GString *outer_tags; /* Their start tags, which declare namespaces and xml:base. */
	Feed feed;
	/* The articles that wait for the feed's title, which may follow them. */
	GPtrArray *waiting;
	size_t waiting_bytes;
	bool has_items, has_unknown_items;
} FeedReader;

static const char *local_name(const XmlToken *tag)
{
	const char *colon = strchr(tag->name, ':');

	return colon ? colon + 1 : tag->name;
}

/* Returns true for an element that holds text, in which feeds often leave HTML unescaped. */
static bool holds_text(const XmlToken *tag)
{
	static const char *const names[] = { "title",	 "description", "encoded",
					     "content",	 "summary",	"contenttitle",
					     "subtitle", "fulltext",	NULL };
	bool is_xhtml = memmem(tag->text, tag->size, "\"xhtml", 6) ||
			memmem(tag->text, tag->size, "'xhtml", 6) ||
			memmem(tag->text, tag->size, "xhtml+xml", 9);

	return tag->kind == TOKEN_START_TAG && text_choice(names, local_name(tag)) >= 0 &&
	       !is_xhtml;
}

static bool fail_cut_short(const FeedReader *reader, const char *name, GError **error)
{
	g_autofree char *shown = g_utf8_make_valid(name, -1);

	return fail(error, EX_DATAERR, "%s: the XML is cut short: it has no closing </%s>",
		    source_origin(reader->scanner.source).file, shown);
}

/*
 * Appends the element that `token` starts. If its end tag is missing and another item begins,
 * `token` is set to that item's start tag, and otherwise to a token that needs no attention.
 */
static bool cut_element(FeedReader *reader, XmlToken *token, GString *xml, size_t *deepest,
			GError **error)
{
	const XmlToken start = *token;
	g_autofree char *text_element = holds_text(token) ? g_strdup(token->name) : NULL;
	bool is_open = token->kind == TOKEN_START_TAG;
	size_t depth = 0;

	xml_append_token(&reader->scanner, token, xml);
	while (is_open) {
		if (!xml_next_token(&reader->scanner, text_element, token, error))
			return false;
		if (token->kind == TOKEN_END_OF_INPUT)
			return fail_cut_short(reader, start.name, error);
		if (token->kind == TOKEN_START_TAG && strcmp(token->name, start.name) == 0)
			return true;
		if (token->kind == TOKEN_START_TAG) {
			depth++;
			*deepest = MAX(*deepest, depth);
			text_element = holds_text(token) ? g_strdup(token->name) : NULL;
		} else if (token->kind == TOKEN_END_TAG) {
			is_open = g_ascii_strcasecmp(token->name, start.name) != 0;
			if (is_open && text_element && strcmp(token->name, text_element) != 0) {
				token->kind = TOKEN_TEXT;
			} else {
				g_clear_pointer(&text_element, g_free);
				depth -= depth > 0;
			}
		}
		xml_append_token(&reader->scanner, token, xml);
	}
	token->kind = TOKEN_IGNORED;
	return true;
}

static void keep_first_error(void *parser, xmlError *error)
{
	char **message = ((xmlParserCtxt *)parser)->_private;

	if (!*message && error->level == XML_ERR_FATAL)
		*message = g_strchomp(g_utf8_make_valid(error->message ?: "", -1));
}

static xmlDoc *parse(const FeedReader *reader, GString *xml, size_t depth, GError **error)
{
	if (xml->len > limits.record) {
		error_set(error, EX_DATAERR, "the item is longer than the limit of %zu bytes",
			  limits.record);
		return fail_hint_null(error, "GAOKU_MAX_RECORD raises the limit");
	}
	if (depth > MAX_XML_DEPTH)
		return fail_null(error, EX_DATAERR,
				 "the item is nested deeper than the limit of %d levels",
				 MAX_XML_DEPTH);
	for (size_t i = reader->outer->len; i-- > 0;)
		g_string_append_printf(xml, "</%s>",
				       g_array_index(reader->outer, OuterElement, i).tag.name);
	if (!text_check(xml->str, xml->len, error))
		return NULL;

	g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
	g_autofree char *message = NULL;

	parser->_private = &message;
	parser->sax->serror = (xmlStructuredErrorFunc)keep_first_error;
	return xmlCtxtReadMemory(parser, xml->str, xml->len, NULL, "UTF-8",
				 XML_PARSE_NONET | XML_PARSE_HUGE | XML_PARSE_NOERROR |
					 XML_PARSE_NOWARNING)
		       ?: fail_null(error, EX_DATAERR, "the item is malformed XML: %.*s",
				    (int)strcspn(message ?: "", "\n"), message ?: "");
}

static bool pass_waiting(FeedReader *reader, GError **error)
{
	g_autoptr(GPtrArray) articles = reader->waiting;

	reader->waiting = record_array_new();
	for (size_t i = 0; i < articles->len; i++) {
		feed_complete_article(&reader->feed, reader->exports, articles->pdata[i]);
		if (!sink_take(reader->sink, articles->pdata[i], error))
			return false;
	}
	return true;
}

static bool is_inside(const FeedReader *reader, const char *name)
{
	size_t depth = reader->outer->len;

	return depth &&
	       g_ascii_strcasecmp(
		       local_name(&g_array_index(reader->outer, OuterElement, depth - 1).tag),
		       name) == 0;
}

static bool is_in_channel(const FeedReader *reader)
{
	return is_inside(reader, "channel") || is_inside(reader, "feed");
}

static bool take_item(FeedReader *reader, const xmlNode *item, Origin origin, GError **error)
{
	Record *article = xml_item_article(item);

	reader->exports->left_out += !article || record_is_true(article, UNPUBLISHED);
	if (!article)
		return true;
	/* An item with no text may still be a takedown, so cleaning decides whether it is bad. */
	if (!record_text(article, "title"))
		record_set_text(article, "title", "");
	record_set_origin(article, origin);
	g_ptr_array_add(reader->waiting, article);
	reader->waiting_bytes += record_size(article) + sizeof(XmlToken);

	bool title_may_follow = !reader->feed.title && is_in_channel(reader) &&
				reader->waiting_bytes < limits.record;

	return title_may_follow || pass_waiting(reader, error);
}

/* Reads an item, or an element that describes the feed. `token` is set as by cut_element(). */
static bool take_element(FeedReader *reader, XmlToken *token, GError **error)
{
	Origin origin = source_origin(reader->scanner.source);
	bool is_item = xml_is_item(local_name(token));
	g_autoptr(GString) xml = g_string_new(reader->outer_tags->str);
	g_autoptr(GError) cause = NULL;
	size_t depth = 0;

	reader->has_items |= is_item;
	if (!cut_element(reader, token, xml, &depth, error))
		return false;

	g_autoptr(xmlDoc) document = parse(reader, xml, depth, &cause);
	xmlNode *element = document ? xmlDocGetRootElement(document) : NULL;

	for (size_t i = 0; element && i < reader->outer->len; i++)
		element = xmlFirstElementChild(element);
	if (!element && !cause)
		error_set(&cause, EX_DATAERR, "the item is malformed XML");
	if (!element)
		return sink_reject(reader->sink, &(Reject){ origin, .cause = cause }, error);
	if (is_item)
		return take_item(reader, element, origin, error);
	xml_describe_feed(element, &reader->feed);
	return true;
}

static bool open_outer(FeedReader *reader, const XmlToken *tag, GError **error)
{
	OuterElement element = { *tag, reader->outer_tags->len };
	Origin origin = source_origin(reader->scanner.source);

	g_array_append_val(reader->outer, element);
	xml_append_token(&reader->scanner, tag, reader->outer_tags);
	if (reader->outer->len <= MAX_XML_DEPTH && reader->outer_tags->len <= MAX_OUTER_TAG_BYTES)
		return true;
	return fail(error, EX_DATAERR,
		    "%s:%zu: the XML around the items is over the limit of %d levels or %d bytes",
		    origin.file, origin.line, MAX_XML_DEPTH, MAX_OUTER_TAG_BYTES);
}

/* Closes an open element and any inside it. Another feed may follow the outermost one. */
static bool close_outer(FeedReader *reader, const XmlToken *tag, GError **error)
{
	for (size_t i = reader->outer->len; i-- > 0;) {
		const OuterElement *element = &g_array_index(reader->outer, OuterElement, i);

		if (g_ascii_strcasecmp(element->tag.name, tag->name) != 0)
			continue;
		g_string_truncate(reader->outer_tags, element->offset);
		g_array_set_size(reader->outer, i);
		if (i > 0)
			return true;

		bool ok = pass_waiting(reader, error);

		feed_clear(&reader->feed);
		reader->waiting_bytes = 0;
		return ok;
	}
	if (!xml_is_item(local_name(tag)))
		return true;

	g_autoptr(GError) cause = NULL;

	error_set(&cause, EX_DATAERR, "the item is malformed XML: it has no start tag");
	return sink_reject(reader->sink,
			   &(Reject){ source_origin(reader->scanner.source), .cause = cause },
			   error);
}

static bool is_wanted(const FeedReader *reader, const XmlToken *token)
{
	static const char *const described[] = { "title", "link", "id", NULL };

	if (token->kind != TOKEN_START_TAG && token->kind != TOKEN_EMPTY_TAG)
		return false;
	if (xml_is_item(local_name(token)))
		return token->kind == TOKEN_START_TAG;
	return is_in_channel(reader) && text_choice(described, local_name(token)) >= 0;
}

static bool read_tokens(FeedReader *reader, GError **error)
{
	XmlToken token;

	while (xml_next_token(&reader->scanner, false, &token, error)) {
		while (is_wanted(reader, &token))
			if (!take_element(reader, &token, error))
				return false;
		if (token.kind == TOKEN_END_OF_INPUT)
			return !reader->outer->len ||
			       fail_cut_short(reader,
					      ((OuterElement *)reader->outer->data)->tag.name,
					      error);
		if (token.kind == TOKEN_END_TAG && !close_outer(reader, &token, error))
			return false;
		if (token.kind != TOKEN_START_TAG)
			continue;
		reader->has_unknown_items |= strcmp(token.name, "title") == 0 &&
					     !is_inside(reader, "image") &&
					     !is_inside(reader, "textInput");
		if (!open_outer(reader, &token, error))
			return false;
	}
	return false;
}

bool read_xml_feed(InputSource *source, Sink *sink, void *settings, GError **error)
{
	Exports *exports = settings;
	MarkupStart start;

	if (!markup_start_peek(source, &start, error) ||
	    !source_use_declared_encoding(
		    source, *start.encoding ? start.encoding : exports->encoding, error))
		return false;

	g_autoptr(GHashTable) entities = string_map_new(g_free);
	g_autoptr(GArray) outer = g_array_new(false, false, sizeof(OuterElement));
	g_autoptr(GString) outer_tags = g_string_new(NULL);
	FeedReader reader = { { source, entities },	    sink, exports, outer, outer_tags,
			      .waiting = record_array_new() };
	bool ok = read_tokens(&reader, error);

	/* The whole items of a feed that is cut short are still passed on. */
	if (!sink->stopped)
		ok = pass_waiting(&reader, ok ? error : NULL) && ok;
	g_ptr_array_unref(reader.waiting);
	feed_clear(&reader.feed);
	start.kind = MARKUP_XML;
	if (ok && reader.has_unknown_items && !reader.has_items)
		return markup_start_refuse(source, &start, error);
	return ok;
}
