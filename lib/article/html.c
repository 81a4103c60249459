/* Strips HTML from a field, and leaves alone plain text that merely contains "<" or "&". */
#include "html_private.h"

#include <stdlib.h>

/*
 * Returns true if the text has unmistakable HTML tags. A bare <b> or <title> is not enough without
 * its closing tag, because it may be mathematics or a mention of the tag.
 */
static bool has_tags(const char *text)
{
	static GRegex *cache;
	const GRegex *tag =
		html_pattern(&cache, "</[a-z][\\w:-]*+\\s*+>"
				     "|<(?:p|br|hr|div|li|html|body)\\s*+/?>"
				     "|<[a-z]\\w*+\\s++[\\w:-]++\\s*+=\\s*+[\"'][^<>]*+>"
				     "|<(?:p|div|img|font|span)\\s++[\\w-]++=[^<>]*+>"
				     "|<!--[^<>]*-->|<!doctype\\s|<!\\[cdata\\[");

	return strchr(text, '<') && g_regex_match(tag, text, 0, NULL);
}

static bool has_paragraph_tags(const char *text)
{
	static GRegex *cache;

	return g_regex_match(html_pattern(&cache, "<(?:p|br|div|li|tr|section|body)[\\s/>]"), text,
			     0, NULL);
}

static void open_element(void *plain, const char *element, G_GNUC_UNUSED const char **attributes)
{
	plain_text_open(plain, element);
}

static void close_element(void *plain, const char *element)
{
	plain_text_close(plain, element);
}

static void add_text(void *plain, const char *text, size_t size)
{
	plain_text_add(plain, text, size);
}

/*
 * Removes the tags. Text without paragraph tags, such as plain text with one link, keeps its line
 * breaks as paragraph breaks.
 */
static char *strip_tags(const char *html)
{
	PlainText plain = { g_string_new(NULL), .verbatim = !has_paragraph_tags(html) };

	html_walk(html, &(HtmlVisitor){ open_element, close_element, add_text, .data = &plain },
		  NULL);
	return g_string_free(plain.text, false);
}

/* Returns the character for an entity name such as "amp", "#38" or "#x26", or 0 if unknown. */
static gunichar entity_value(const char *name)
{
	if (name[0] != '#') {
		const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);

		return entity ? entity->value : 0;
	}

	bool is_hex = !g_ascii_isdigit(name[1]);
	gunichar c = strtoul(name + 1 + is_hex, NULL, is_hex ? 16 : 10);

	return g_unichar_validate(c) ? c : 0;
}

static gboolean append_entity(const GMatchInfo *match, GString *out, G_GNUC_UNUSED void *data)
{
	g_autofree char *name = g_match_info_fetch(match, 1);
	gunichar c = entity_value(name);

	if (c)
		g_string_append_unichar(out, c == 0xa0 ? ' ' : c);
	else
		g_string_append_printf(out, "&%s;", name);
	return false;
}

/*
 * Decodes character entities, which often remain in text whose tags were removed elsewhere. Returns
 * NULL if there is nothing to decode.
 */
static char *decode_entities(const char *text)
{
	static GRegex *cache;
	const GRegex *entity = html_pattern(&cache, "&([a-z]\\w{1,9}|#\\d{1,7}|#x[\\da-f]{1,6});");
	g_autofree char *decoded =
		g_regex_replace_eval(entity, text, -1, 0, 0, append_entity, NULL, NULL);

	return decoded && strcmp(decoded, text) != 0 ? g_steal_pointer(&decoded) : NULL;
}

char *html_strip(const char *text)
{
	if (has_tags(text))
		return strip_tags(text);
	return strchr(text, '&') ? decode_entities(text) : NULL;
}
