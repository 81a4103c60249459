/*
 * Removes what a page never shows before libxml2 reads it. Scripts, styles and attributes are most
 * of a saved page's bytes, and libxml2 takes some of the tags in a script's strings for markup.
 */
#include "gaoku/core/config.h"
#include "page.h"

/* A longer tag loses its attributes, because libxml2 compares each with all those before it. */
enum { MAX_TAG_BYTES = 8192 };

/* Returns true if the text starts with a whole name, which is given in lower case. */
static bool opens_with(const char *text, const char *tag)
{
	for (; *tag; text++, tag++)
		if (*text != *tag && (!g_ascii_isupper(*text) || *text - 'A' + 'a' != *tag))
			return false;
	return !g_ascii_isalnum(*text) && *text != '-';
}

/* Returns true if parse.c reads the attribute whose name ends at `equals`. */
static bool is_read(const char *equals, const char *value_end)
{
	static const char *const names[] = { "class",	 "id",	    "role", "itemprop",
					     "datetime", "content", NULL };
	const char *name = equals;

	while (g_ascii_isalpha(name[-1]) || name[-1] == '-')
		name--;
	for (const char *const *known = names; *known; known++)
		if (opens_with(name, *known))
			return true;
	if (!opens_with(name, "style"))
		return false;
	return memmem(equals, value_end - equals, "none", 4) ||
	       memmem(equals, value_end - equals, "NONE", 4);
}

/*
 * Returns the end of the tag that starts at `tag`, in which a quoted value may hold "<" and ">".
 * Unless `out` is NULL, appends the tag with the values that nothing reads left empty.
 */
static const char *copy_tag(const char *tag, GString *out)
{
	const char *p = tag + 1, *copied = tag;
	size_t start = out ? out->len : 0;
	bool is_metadata = opens_with(tag, "<meta") || opens_with(tag, "<link");

	while (*(p += strcspn(p, "<>=")) == '=') {
		const char *closing = p[1] == '"' || p[1] == '\'' ? strchr(p + 2, p[1]) : NULL;

		if (out && closing && !is_metadata && !is_read(p, closing)) {
			g_string_append_len(out, copied, p + 2 - copied);
			copied = closing;
		}
		p = closing ?: p + 1;
	}
	p += *p == '>';
	if (!out)
		return p;
	g_string_append_len(out, copied, p - copied);
	if (p[-1] == '>' && out->len - start > MAX_TAG_BYTES)
		g_string_append_c(g_string_truncate(out, start + strcspn(tag, " \t\n=>")), '>');
	return p;
}

static const char *find_end_tag(const char *p, const char *tag)
{
	while (*(p = strchrnul(p, '<')) && !opens_with(p, tag))
		p++;
	return p;
}

/* Keeps a JSON-LD value, which may be text, a thing with a name, or a list of those. */
static void add_linked_value(Page *page, const char *name, Json value)
{
	if (json_type(value) == JSON_ARRAY) {
		JsonIter it = json_iter(value);

		value = json_next(&it) ? it.value : (Json){ 0 };
	}
	if (json_type(value) == JSON_OBJECT)
		value = json_member(value, "name");

	g_autofree char *text = json_type(value) == JSON_STRING ? json_text(value) : NULL;

	page_add_metadata(page, name, text);
}

/* Reads the things at the top of JSON-LD. Those nested deeper are comments or other articles. */
static void read_linked_data(Page *page, Json value)
{
	if (json_type(value) == JSON_ARRAY)
		for (JsonIter it = json_iter(value); json_next(&it);)
			read_linked_data(page, it.value);
	if (json_type(value) != JSON_OBJECT ||
	    json_is_text(json_member(value, "@type"), "Comment") ||
	    json_is_text(json_member(value, "@type"), "WebSite"))
		return;
	add_linked_value(page, "ld:headline", json_member(value, "headline"));
	add_linked_value(page, "ld:published", json_member(value, "datePublished"));
	add_linked_value(page, "ld:published", json_member(value, "pubDate"));
	add_linked_value(page, "ld:author", json_member(value, "author"));
	add_linked_value(page, "ld:publisher", json_member(value, "publisher"));
	read_linked_data(page, json_member(value, "@graph"));
}

/* Returns the end of a script or style. `body` is the end of its start tag. */
static const char *skip_code(Page *page, const char *tag, const char *body)
{
	/* XHTML allows <script src="a.js"/>. */
	if (body[-2] == '/' && body[-1] == '>')
		return body;

	const char *end = find_end_tag(body, opens_with(tag, "<style") ? "</style" : "</script");
	Json value;

	if (g_strstr_len(tag, body - tag, "ld+json") &&
	    json_scan(&body, end, limits.depth, &value, NULL))
		read_linked_data(page, value);
	return *end ? copy_tag(end, NULL) : end;
}

static const char *skip_comment(const char *comment)
{
	for (const char *p = comment + strlen("<!"); (p = strstr(p, "--")); p++)
		if (p[2] == '>' || (p[2] == '!' && p[3] == '>'))
			return strchr(p, '>') + 1;
	return comment + strlen(comment);
}

/* Appends what is kept of the markup that starts at a "<", and returns its end. */
static const char *prune_markup(Page *page, const char *p, GString *out)
{
	if (strncmp(p, "<!--", 4) == 0)
		return skip_comment(p);
	if (opens_with(p, "<script") || opens_with(p, "<style"))
		return skip_code(page, p, copy_tag(p, NULL));
	if (opens_with(p, "</body") || opens_with(p, "</html"))
		return copy_tag(p, NULL);
	if (g_ascii_isalpha(p[1]))
		return copy_tag(p, out);
	g_string_append_c(out, '<');
	return p + 1;
}

char *page_prune(Page *page, const char *html)
{
	GString *out = g_string_new(NULL);

	for (const char *tag; (tag = strchr(html, '<')); html = prune_markup(page, tag, out))
		g_string_append_len(out, html, tag - html);
	return g_string_free(g_string_append(out, html), false);
}
