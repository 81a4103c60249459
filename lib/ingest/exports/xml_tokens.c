/* Finds the tokens of XML, and writes them again without bare ampersands or illegal characters. */
#include "xml_tokens.h"
#include "gaoku/core/config.h"
#include "gaoku/core/regex_once.h"

#include <libxml/HTMLparser.h>
#include <libxml/chvalid.h>

enum {
	/* The time that libxml2 takes for a tag grows with the square of this. */
	MAX_ATTRIBUTES = 256,
	MAX_ENTITY_BYTES = 256,
	MAX_REFERENCE_BYTES = 32,
	/* A token may be this many times the size limit for records, and cost only its own item. */
	MAX_TOKEN_RECORD_LIMITS = 4,
};

#define CDATA_START "<![CDATA["
#define CDATA_END "]]>"

static bool starts_with(const char *p, const char *end, const char *prefix)
{
	return (size_t)(end - p) >= strlen(prefix) &&
	       g_ascii_strncasecmp(p, prefix, strlen(prefix)) == 0;
}

static const char *find_after(const char *p, const char *end, const char *mark)
{
	const char *found = memmem(p, end - p, mark, strlen(mark));

	return found ? found + strlen(mark) : NULL;
}

/*
 * Finds the end of a CDATA section. If an item ends and another section starts inside it, its own
 * end mark is missing, and it must not take in the next item.
 */
static const char *find_cdata_end(const char *p, const char *end)
{
	const char *item_end = NULL;

	for (; p < end; p++) {
		if (*p == ']' && starts_with(p, end, CDATA_END))
			return p + strlen(CDATA_END);
		if (*p != '<')
			continue;
		if (item_end && starts_with(p, end, CDATA_START))
			return item_end;
		if (!item_end &&
		    (starts_with(p, end, "</item>") || starts_with(p, end, "</entry>")))
			item_end = p;
	}
	return NULL;
}

/* Finds the end of a tag or a document type, skipping quoted values and text in brackets. */
static const char *find_tag_end(const char *p, const char *end)
{
	bool in_brackets = false;

	for (; p < end; p++) {
		if (in_brackets && starts_with(p, end, "<!--"))
			p = find_after(p, end, "--");
		else if (*p == '"' || *p == '\'')
			p = memchr(p + 1, *p, end - p - 1);
		else if (*p == '[' || *p == ']')
			in_brackets = *p == '[';
		else if (*p == '>' && !in_brackets)
			return p + 1;
		if (!p)
			break;
	}
	return NULL;
}

static size_t count_attributes(const char *p, const char *end)
{
	size_t count = 0;

	for (; p < end; p++) {
		if (*p != '"' && *p != '\'')
			continue;
		p = memchr(p + 1, *p, end - p - 1) ?: end - 1;
		count++;
	}
	return count;
}

/* Reads a tag that ends before `end`. Returns its end, or NULL if its "<" is only text. */
static const char *scan_tag(const char *start, const char *end, bool in_text, XmlToken *token)
{
	bool is_end_tag = starts_with(start, end, "</");
	const char *name = start + 1 + is_end_tag, *p = name;

	if ((in_text && !is_end_tag) || p >= end || (!g_ascii_isalpha(*p) && *p != '_'))
		return NULL;
	while (p < end && !g_ascii_isspace(*p) && *p != '/' && *p != '>')
		p++;

	const char *stop = find_tag_end(p, end);

	if (!stop || p - name > MAX_XML_NAME_BYTES || count_attributes(p, stop) > MAX_ATTRIBUTES)
		return NULL;
	*(char *)mempcpy(token->name, name, p - name) = '\0';
	if (is_end_tag)
		token->kind = TOKEN_END_TAG;
	else
		token->kind = stop[-2] == '/' ? TOKEN_EMPTY_TAG : TOKEN_START_TAG;
	return stop;
}

/* Returns the end of the token at `p`, or NULL if it does not end in the text that is given. */
static const char *scan_token(const char *p, const char *end, bool is_last, bool in_text,
			      XmlToken *token)
{
	token->kind = TOKEN_CDATA;
	if (starts_with(p, end, CDATA_START))
		return find_cdata_end(p + strlen(CDATA_START), end);
	token->kind = TOKEN_IGNORED;
	if (!in_text && starts_with(p, end, "<!--"))
		return find_after(p, end, "-->");
	if (!in_text && starts_with(p, end, "<?"))
		return find_after(p, end, ">");
	if (!in_text && starts_with(p, end, "<!DOCTYPE"))
		return find_tag_end(p, end);

	const char *next = memchr(p + 1, '<', end - p - 1);
	const char *tag_end = *p == '<' ? scan_tag(p, next ?: end, in_text, token) : NULL;

	if (tag_end)
		return tag_end;
	token->kind = TOKEN_TEXT;
	return next || !is_last ? next : end;
}

static bool declare_entities(XmlScanner *scanner, const XmlToken *doctype, GError **error)
{
	static GRegex *cache;
	/* The value is matched only if it is plain text or character references. */
	const GRegex *declaration = regex_once(&cache,
					       "<!ENTITY\\s++([\\w.:-]++)\\s*+"
					       "(?:([\"'])((?:(?!\\2)[^&<]|&#\\w++;|&amp;)*+)\\2)?",
					       G_REGEX_RAW);
	g_autoptr(GMatchInfo) match = NULL;

	g_regex_match_full(declaration, doctype->text, doctype->size, 0, 0, &match, NULL);
	for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
		g_autofree char *name = g_match_info_fetch(match, 1);
		g_autofree char *value = g_match_info_fetch(match, 3);

		if (g_match_info_get_match_count(match) <= 3 || strlen(value) > MAX_ENTITY_BYTES)
			return fail(error, EX_DATAERR,
				    "could not read \"%s\": its XML entity \"%.40s\" is external, "
				    "nested, or longer than the limit of %d bytes",
				    source_origin(scanner->source).file, name, MAX_ENTITY_BYTES);
		if (g_hash_table_size(scanner->entities) < limits.fields)
			g_hash_table_insert(scanner->entities, g_steal_pointer(&name),
					    g_steal_pointer(&value));
	}
	return true;
}

bool xml_next_token(XmlScanner *scanner, bool in_text, XmlToken *token, GError **error)
{
	const char *text, *stop = NULL;
	size_t size = 0;

	while (!stop) {
		size_t want = 2 * size + 1;

		if (size / MAX_TOKEN_RECORD_LIMITS > limits.record) {
			error_set(error, EX_IOERR,
				  "%s:%zu: an XML element is longer than the limit of %zu bytes",
				  source_origin(scanner->source).file,
				  source_origin(scanner->source).line, limits.record);
			return fail_hint(error, "GAOKU_MAX_RECORD raises the limit");
		}
		if (!source_peek(scanner->source, want, &text, &size, error))
			return false;
		stop = size ? scan_token(text, text + size, size < want, in_text, token) : NULL;
		if (!stop && size < want) {
			token->kind = TOKEN_END_OF_INPUT;
			stop = text + size;
		}
	}
	token->text = text;
	token->size = stop - text;
	source_skip(scanner->source, token->size);
	if (token->kind == TOKEN_IGNORED && starts_with(text, stop, "<!DOCTYPE"))
		return declare_entities(scanner, token, error);
	return true;
}

/* Reads a reference such as &#38; or &nbsp; and advances past it. Returns -1 if there is none. */
static int64_t take_reference(const char **cursor, const char *end)
{
	const char *start = *cursor;
	const char *stop = memchr(start, ';', MIN(end - start, MAX_REFERENCE_BYTES));
	char name[MAX_REFERENCE_BYTES];
	guint64 number;

	if (!stop || *start != '&')
		return -1;
	*(char *)mempcpy(name, start + 1, stop - start - 1) = '\0';
	if (name[0] == '#') {
		bool is_hex = g_ascii_tolower(name[1]) == 'x';

		if (!g_ascii_string_to_unsigned(name + 1 + is_hex, is_hex ? 16 : 10, 0, 0x10ffff,
						&number, NULL))
			return -1;
	} else {
		const htmlEntityDesc *entity = htmlEntityLookup((const xmlChar *)name);

		if (!entity)
			return -1;
		number = entity->value;
	}
	*cursor = stop + 1;
	return number;
}

/* Appends a character as a reference. Of those that XML forbids, page breaks become line breaks. */
static void append_character(GString *out, gunichar c)
{
	if (c == '\v' || c == '\f' || c == '\r')
		g_string_append_c(out, '\n');
	else if (xmlIsCharQ(c))
		g_string_append_printf(out, "&#%u;", c == 0xa0 ? ' ' : c);
}

static void append_repaired(GHashTable *entities, XmlTokenKind kind, const char *p, const char *end,
			    GString *out);

/* Appends what an "&" stands for, and returns where the text goes on. */
static const char *append_reference(GHashTable *entities, const char *p, const char *end,
				    GString *out)
{
	int64_t c = take_reference(&p, end);

	if (c >= 0) {
		const char *after = p;
		/* Java programs write a character beyond the first plane as two references. */
		int64_t low = c >> 10 == 0xd800 >> 10 ? take_reference(&after, end) : -1;
		bool is_pair = low >= 0xdc00 && low <= 0xdfff;

		append_character(out, is_pair ? 0x10000 + ((c & 0x3ff) << 10) + (low & 0x3ff) : c);
		return is_pair ? after : p;
	}

	const char *stop = memchr(p, ';', MIN(end - p, MAX_XML_NAME_BYTES));
	g_autofree char *name = stop && entities ? g_strndup(p + 1, stop - p - 1) : NULL;
	const char *value = name ? g_hash_table_lookup(entities, name) : NULL;

	if (!value) {
		g_string_append(out, "&amp;");
		return p + 1;
	}
	append_repaired(NULL, TOKEN_TEXT, value, value + strlen(value), out);
	return stop + 1;
}

static bool needs_no_repair(unsigned char c)
{
	return c >= ' ' ? c != '&' && c != '<' && c != '>' && c != 0xef : c == '\n' || c == '\t';
}

static void append_repaired(GHashTable *entities, XmlTokenKind kind, const char *p, const char *end,
			    GString *out)
{
	bool is_tag = kind != TOKEN_TEXT && kind != TOKEN_CDATA;

	while (p < end && out->len <= limits.record) {
		const char *start = p;

		while (p < end && needs_no_repair(*p))
			p++;
		g_string_append_len(out, start, p - start);
		if (p == end)
			return;
		if (*p == '&' && kind != TOKEN_CDATA)
			p = append_reference(entities, p, end, out);
		else if (starts_with(p, end, "\xef\xbf\xbe") || starts_with(p, end, "\xef\xbf\xbf"))
			p += 3;
		else if (*p == '\xef' || (is_tag && (*p == '<' || *p == '>')))
			g_string_append_c(out, *p++);
		else
			append_character(out, *p++);
	}
}

void xml_append_token(const XmlScanner *scanner, const XmlToken *token, GString *out)
{
	const char *start = token->text, *end = start + token->size;

	if (token->kind == TOKEN_IGNORED)
		return;
	if (token->kind == TOKEN_CDATA) {
		start += strlen(CDATA_START);
		if (end - start >= 3 && starts_with(end - 3, end, CDATA_END))
			end -= strlen(CDATA_END);
	}
	append_repaired(scanner->entities, token->kind, start, end, out);
}
