/* Maps the elements of RSS, WordPress, Atom, NewsML-G2 and Sogou items to an article's fields. */
#include "xml_articles.h"
#include "gaoku/article/html.h"
#include "gaoku/core/regex_once.h"
#include "gaoku/core/text.h"
#include "gaoku/core/times.h"
#include "gaoku/core/urls.h"
#include "gaoku/ingest/feed_items.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared, not evaluated. */
#define EACH_CHILD(child, parent)                                                \
	for (const xmlNode *child = (parent) ? (parent)->children : NULL; child; \
	     child = child->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Returns the customary prefix of an element's namespace, whichever prefix the feed chose. */
static const char *usual_prefix(const xmlNode *node)
{
	/* The first row whose part the namespace contains applies. */
	static const struct {
		const char *part, *prefix;
	} known[] = {
		{ "/excerpt/", "excerpt" },	  { "wordpress.org/export", "wp" },
		{ "modules/content", "content" }, { "purl.org/dc/", "dc" },
		{ "w3.org/2005/Atom", "atom" },
	};

	for (size_t i = 0; node->ns->href && i < G_N_ELEMENTS(known); i++)
		if (strstr((const char *)node->ns->href, known[i].part))
			return known[i].prefix;
	return (const char *)node->ns->prefix ?: "";
}

/*
 * Tests an element's name, ignoring case. A name without a prefix matches only in the namespace of
 * the parent, so "title" does not match media:title.
 */
static bool is_named(const xmlNode *node, const char *name)
{
	if (node->type != XML_ELEMENT_NODE)
		return false;

	const char *own = (const char *)node->name, *colon = strchr(name, ':');

	/* An element whose prefix was never declared has that prefix in its name. */
	if (!node->ns)
		return g_ascii_strcasecmp(own, name) == 0;
	if (g_ascii_strcasecmp(own, colon ? colon + 1 : name) != 0)
		return false;
	if (!colon)
		return !node->ns->prefix ||
		       (node->parent->ns && xmlStrEqual(node->ns->href, node->parent->ns->href));

	const char *prefix = usual_prefix(node);

	return strlen(prefix) == (size_t)(colon - name) && g_str_has_prefix(name, prefix);
}

static const xmlNode *child(const xmlNode *parent, const char *name)
{
	EACH_CHILD(node, parent)
		if (is_named(node, name))
			return node;
	return NULL;
}

static const xmlNode *descendant(const xmlNode *parent, const char *name)
{
	EACH_CHILD(node, parent) {
		if (node->type != XML_ELEMENT_NODE)
			continue;

		const xmlNode *found = xmlStrEqual(node->name, (const xmlChar *)name)
					       ? node
					       : descendant(node, name);

		if (found)
			return found;
	}
	return NULL;
}

/* Frees a string from libxml2 and returns it trimmed as a new one, or NULL if it is blank. */
static char *take_trimmed(xmlChar *text)
{
	g_autofree char *trimmed = text_trimmed((char *)text ?: "");

	xmlFree(text);
	return *trimmed ? g_steal_pointer(&trimmed) : NULL;
}

static char *text_of(const xmlNode *node)
{
	return node ? take_trimmed(xmlNodeGetContent(node)) : NULL;
}

static char *attribute(const xmlNode *node, const char *name)
{
	return node ? take_trimmed(xmlGetProp(node, (const xmlChar *)name)) : NULL;
}

static bool has_attribute(const xmlNode *node, const char *name, const char *ending)
{
	g_autofree char *value = attribute(node, name);

	return value && g_str_has_suffix(value, ending);
}

static char *first_text(const xmlNode *parent, const char *const *names)
{
	for (; *names; names++)
		EACH_CHILD(node, parent) {
			char *text = is_named(node, *names) ? text_of(node) : NULL;

			if (text)
				return text;
		}
	return NULL;
}

/* Returns, as a new string, the text of the first of the named children that is not blank. */
#define TEXT(parent, ...) first_text(parent, (const char *const[]){ __VA_ARGS__, NULL })

static bool child_is(const xmlNode *parent, const char *name, const char *wanted)
{
	g_autofree char *text = TEXT(parent, name);

	return g_strcmp0(text, wanted) == 0;
}

/* Takes ownership of a link, and returns it resolved against the xml:base of its element. */
static char *with_base(const xmlNode *node, char *link)
{
	g_autofree char *relative = link;
	g_autofree char *base = node ? take_trimmed(xmlNodeGetBase(node->doc, node)) : NULL;

	return feed_resolve_link(base, relative);
}

static void append_html(GString *html, const xmlNode *parent)
{
	EACH_CHILD(node, parent) {
		const char *name = (const char *)node->name;

		if (node->type == XML_TEXT_NODE) {
			g_autofree char *text = feed_escape_text((const char *)node->content);

			g_string_append(html, text ?: "");
		} else if (node->type == XML_ELEMENT_NODE) {
			/* NITF has its own names for subheadings, and names with full stops. */
			name = g_str_has_prefix(name, "hl") || strchr(name, '.') ? "div" : name;
			g_string_append_printf(html, "<%s>", name);
			append_html(html, node);
			g_string_append_printf(html, "</%s>", name);
		}
	}
}

/* Returns the XHTML or NITF inside an element as a new string of HTML, or NULL if it is blank. */
static char *inner_html(const xmlNode *node)
{
	g_autofree char *text = text_of(node);

	if (!text)
		return NULL;

	GString *html = g_string_new("<div>");

	append_html(html, node);
	return g_string_free(g_string_append(html, "</div>"), false);
}

/* Returns an Atom text as HTML. A text with no type is left for cleaning to recognise. */
static char *atom_html(const xmlNode *node)
{
	if (has_attribute(node, "type", "xhtml") || has_attribute(node, "type", "xhtml+xml"))
		return inner_html(node);

	g_autofree char *type = attribute(node, "type");
	g_autofree char *text = text_of(node);

	if (!type || strstr(type, "html"))
		return g_steal_pointer(&text);
	/* Content of any other media type is in Base64, and is no text. */
	return g_str_has_prefix(type, "text") ? feed_escape_text(text) : NULL;
}

/* Returns the address in a <link> of RSS or Atom, or NULL if it leads to something else. */
static char *link_address(const xmlNode *link)
{
	g_autofree char *relation = attribute(link, "rel");

	if (relation && strcmp(relation, "alternate") != 0)
		return NULL;
	return with_base(link, attribute(link, "href") ?: text_of(link));
}

static void add_links(Record *article, const xmlNode *item)
{
	EACH_CHILD(node, item) {
		bool is_link = is_named(node, "link") || is_named(node, "atom:link");

		if (is_named(node, "enclosure") ||
		    (is_link && has_attribute(node, "rel", "enclosure"))) {
			g_autofree char *type = attribute(node, "type");
			g_autofree char *url =
				with_base(node, attribute(node, is_link ? "href" : "url"));

			feed_add_enclosure(article, type, url);
		} else if (is_link && !record_text(article, "url")) {
			record_take_text(article, "url", link_address(node));
		}
	}
}

static void add_categories(Record *article, const xmlNode *item)
{
	g_autoptr(GPtrArray) tags = g_ptr_array_new_with_free_func(g_free);

	EACH_CHILD(node, item) {
		if (!is_named(node, "category") && !is_named(node, "dc:subject"))
			continue;

		char *tag = attribute(node, "label") ?: attribute(node, "term") ?: text_of(node);

		if (tag)
			g_ptr_array_add(tags, tag);
	}
	if (tags->len)
		record_set_texts(article, "tags", (const char *const *)tags->pdata, tags->len);
}

/*
 * Takes ownership of a WordPress post's text, and returns it as the site shows it: without the
 * codes for media, and with its lines as paragraphs unless it has <p> elements.
 */
static char *wordpress_html(char *post)
{
	static GRegex *cache;
	const GRegex *shortcode = regex_once(
		&cache, "\\[/?(?:caption|gallery|embed|audio|video|playlist)\\b[^][]*+]", 0);
	g_autofree char *text = post;
	g_autofree char *html = g_regex_replace_literal(shortcode, text ?: "", -1, 0, "", 0, NULL);

	if (!html || !strchr(html, '<') || strstr(html, "<p>"))
		return g_steal_pointer(&html);

	g_auto(GStrv) paragraphs = g_strsplit(html, "\n\n", -1);

	return g_strjoinv("<br>", paragraphs);
}

static void add_post_status(Record *article, const xmlNode *item)
{
	bool is_public =
		child_is(item, "wp:status", "publish") && child_is(item, "wp:post_password", NULL);

	post_apply_status(article, is_public ? "publish" : "private");
}

static char *rss_time(const xmlNode *item)
{
	g_autofree char *utc = TEXT(item, "wp:post_date_gmt");

	if (utc && !g_str_has_prefix(utc, "0000"))
		return g_strconcat(utc, "Z", NULL);
	return TEXT(item, "wp:post_date", "pubDate", "dc:date", "dc:issued", "dc:created",
		    "atom:published", "published", "date", "pubTime", "atom:updated", "updated");
}

/* Returns the description that Media RSS gives a video, in the item or in its group. */
static char *media_description(const xmlNode *item)
{
	return TEXT(child(item, "media:group") ?: item, "media:description");
}

static Record *rss_article(const xmlNode *item)
{
	bool is_wordpress = child(item, "wp:post_type");

	if (is_wordpress && !child_is(item, "wp:post_type", "post"))
		return NULL;

	Record *article = record_new();
	const xmlNode *guid = child(item, "guid");
	g_autofree char *id = text_of(guid) ?: attribute(item, "about");
	g_autofree char *content =
		TEXT(item, "content:encoded", "content", "fulltext", "text", "body");
	g_autofree char *summary =
		TEXT(item, "description", "excerpt:encoded", "dc:description", "itunes:summary")
			?: media_description(item);

	if (is_wordpress)
		content = wordpress_html(content);
	record_take_text(article, "title", TEXT(item, "title", "dc:title"));
	feed_set_text(article, content, summary);
	record_take_text(article, "publishTime", rss_time(item));
	add_links(article, item);
	if (!record_text(article, "url") && url_is_http(id) &&
	    !has_attribute(guid, "isPermaLink", "false"))
		record_set_text(article, "url", id);
	record_take_text(article, "author", TEXT(item, "dc:creator", "author"));
	record_take_text(article, "originalSource", TEXT(item, "source"));
	record_set_text(article, "guid", id);
	add_categories(article, item);
	if (is_wordpress)
		add_post_status(article, item);
	return article;
}

static Record *atom_article(const xmlNode *entry)
{
	Record *article = record_new();
	g_autofree char *content = atom_html(child(entry, "content"));
	g_autofree char *summary = atom_html(child(entry, "summary")) ?: media_description(entry);

	record_take_text(article, "title", atom_html(child(entry, "title")));
	feed_set_text(article, content, summary);
	record_take_text(article, "publishTime",
			 TEXT(entry, "published", "issued", "dc:date", "updated", "modified"));
	add_links(article, entry);
	record_take_text(article, "author", TEXT(child(entry, "author"), "name"));
	record_take_text(article, "originalSource", TEXT(child(entry, "source"), "title"));
	record_take_text(article, "guid", TEXT(entry, "id"));
	add_categories(article, entry);
	return article;
}

/* Returns the name of a NewsML-G2 provider or creator, or else its code without the scheme. */
static char *party_name(const xmlNode *party)
{
	g_autofree char *code = attribute(party, "qcode");
	const char *colon = code ? strchr(code, ':') : NULL;

	return TEXT(party, "name") ?: attribute(party, "literal") ?: g_strdup(colon ? colon + 1 : code);
}

static char *newsml_content(const xmlNode *set)
{
	const xmlNode *markup = child(set, "inlineXML"), *data = child(set, "inlineData");

	if (markup)
		return inner_html(descendant(markup, "body.content")
					  ?: descendant(markup, "body") ?: markup);
	return has_attribute(data, "encoding", "base64") ? NULL : text_of(data);
}

static bool is_embargoed(const xmlNode *meta)
{
	g_autofree char *text = TEXT(meta, "embargoed");
	Time end;

	return text && time_parse(text, &end, NULL) && end > time_now();
}

static const char *newsml_status(const xmlNode *status)
{
	if (has_attribute(status, "qcode", ":canceled"))
		return "DELETE";
	return has_attribute(status, "qcode", ":withheld") ? "DISABLE" : "ENABLE";
}

static Record *newsml_article(const xmlNode *item)
{
	const xmlNode *meta = child(item, "itemMeta"), *about = child(item, "contentMeta");
	const xmlNode *class = child(meta, "itemClass"), *set = child(item, "contentSet");
	const char *status = newsml_status(child(meta, "pubStatus"));

	if (has_attribute(class, "qcode", ":picture") ||
	    has_attribute(class, "qcode", ":graphic") ||
	    (is_embargoed(meta) && g_str_equal(status, "ENABLE")))
		return NULL;

	Record *article = record_new();
	g_autofree char *content = newsml_content(set);
	g_autofree char *summary = TEXT(about, "description");

	record_take_text(article, "title",
			 TEXT(about, "headline") ?: text_of(descendant(set, "hl1"))
						 ?: TEXT(meta, "title"));
	feed_set_text(article, content, summary);
	record_take_text(article, "publishTime",
			 TEXT(meta, "firstCreated") ?: TEXT(about, "contentCreated")
						    ?: TEXT(meta, "versionCreated"));
	record_take_text(
		article, "source",
		party_name(child(meta, "provider"))
			?: party_name(child(child(item, "rightsInfo"), "copyrightHolder")));
	record_take_text(article, "author",
			 TEXT(about, "by") ?: party_name(child(about, "creator")));
	record_set_text(article, "status", status);
	/* A cancellation is final, so an earlier version that is loaded later must not undo it. */
	if (g_str_equal(status, "DELETE"))
		record_set_bool(article, "statusHeld", true);
	record_take_text(article, "guid", attribute(item, "guid"));
	EACH_CHILD(node, set) {
		g_autofree char *type =
			is_named(node, "remoteContent") ? attribute(node, "contenttype") : NULL;
		g_autofree char *url = type ? attribute(node, "href") : NULL;

		feed_add_enclosure(article, type, url);
	}
	return article;
}

static Record *sogou_article(const xmlNode *doc)
{
	Record *article = record_new();
	g_autofree char *content = TEXT(doc, "content");
	/* The corpus separates paragraphs with a character for private use. */
	g_auto(GStrv) paragraphs = g_strsplit(content ?: "", "\ue40c", -1);

	record_take_text(article, "id", TEXT(doc, "docno"));
	record_take_text(article, "title", TEXT(doc, "contenttitle"));
	record_take_text(article, "content", g_strjoinv("\n", paragraphs));
	record_take_text(article, "url", TEXT(doc, "url"));
	return article;
}

static const char *const item_names[] = { "item", "entry", "newsItem", "doc", NULL };

bool xml_is_item(const char *name)
{
	return text_choice(item_names, name) >= 0;
}

Record *xml_item_article(const xmlNode *item)
{
	static Record *(*const converters[])(const xmlNode *) = { rss_article, atom_article,
								  newsml_article, sogou_article };

	return converters[MAX(text_choice(item_names, (const char *)item->name), 0)](item);
}

void xml_describe_feed(const xmlNode *element, Feed *feed)
{
	if (!feed->title && is_named(element, "title")) {
		g_autofree char *html = atom_html(element);

		feed->title = html ? html_strip(html) ?: g_strdup(html) : NULL;
	} else if (!feed->link && is_named(element, "link")) {
		feed->link = link_address(element);
	} else if (!feed->id && is_named(element, "id")) {
		feed->id = text_of(element);
	}
}
