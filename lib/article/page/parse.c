/* Turns a page's HTML into lines, blocks and metadata, and tells each line's kind by itself. */
#include "../html_private.h"
#include "gaoku/core/text.h"
#include "page.h"

enum {
	MIN_PROSE_BYTES = 24,
	MIN_UNPUNCTUATED_PROSE_BYTES = 180,
	/* A longer line is taken for text, whatever words it has. */
	MAX_LABEL_BYTES = 300,
	MAX_CONTROL_BYTES = 150,
	MAX_NAME_BYTES = 200,
	MAX_DETAILS_LINES = 3,
};

/* The state inside an open element. */
typedef struct {
	int block;
	bool opens_block, is_hidden, is_link, is_title, is_heading, in_furniture;
} Context;

typedef struct {
	Page *page;
	bool shows_hidden;
	GArray *contexts;
	GHashTable *names; /* the BlockNames for each list of words */
	PlainText plain, items, title;
	PageLine line; /* the line that `plain` is collecting */
} Parser;

void page_add_metadata(Page *page, const char *name, const char *value)
{
	if (!name || !value || !g_utf8_validate(value, -1, NULL))
		return;

	g_autofree char *key = g_ascii_strdown(name, -1);
	g_autofree char *trimmed = g_strdelimit(text_trimmed(value), "\n\t", ' ');

	if (*trimmed && !g_hash_table_contains(page->metadata, key))
		g_hash_table_insert(page->metadata, g_steal_pointer(&key),
				    g_steal_pointer(&trimmed));
}

const char *page_metadata(const Page *page, const char *const *names)
{
	const char *value = NULL;

	for (; *names && !value; names++)
		value = g_hash_table_lookup(page->metadata, *names);
	return value;
}

static bool has_full_stop(const char *text)
{
	return strstr(text, "。") || strstr(text, "！") || strstr(text, "？");
}

static bool is_prose(const PageLine *line)
{
	const char *text = line->text;
	int size = line->size - line->link_size;

	if (size >= MIN_UNPUNCTUATED_PROSE_BYTES || has_full_stop(text))
		return true;
	return size >= MIN_PROSE_BYTES && (strstr(text, "，") || strstr(text, "；") ||
					   strchr(text, ',') || text[line->size - 1] == '.');
}

/* Returns true if a line has a byline's label, or is a date with little beside it. */
static bool is_byline(const PageLine *line)
{
	enum { MAX_BYTES_BESIDE_DATE = 45 };
	g_autoptr(GMatchInfo) match = NULL;
	int start, end;

	if (has_full_stop(line->text))
		return false;

	bool has_comma = strstr(line->text, "，");
	bool has_label = line->datetime || page_matches(PATTERN_BYLINE, line->text);

	if (has_label && !has_comma)
		return true;
	if (!g_regex_match(page_pattern(PATTERN_DATE), line->items, 0, &match))
		return false;
	if (has_comma)
		return has_label;
	g_match_info_fetch_pos(match, 0, &start, &end);

	const char *after = line->items + end;
	bool has_clock = g_match_info_get_match_count(match) > 2;

	/* A date that runs on into words is a part of a sentence. */
	if (char_is_han(g_utf8_get_char(after)) && !page_matches(PATTERN_CLOCK, after))
		return false;
	return has_clock || line->size - (end - start) <= MAX_BYTES_BESIDE_DATE;
}

static LineKind classify(const PageLine *line)
{
	const char *text = line->text;
	bool is_short = line->size <= MAX_LABEL_BYTES;
	int unlinked = line->size - line->link_size;
	bool is_sentence = unlinked > (int)strlen("。") && g_str_has_suffix(text, "。");
	bool is_link = unlinked < MIN(line->link_size, MAX_CONTROL_BYTES) && !is_sentence;
	bool has_colon = strchr(text, ':') || strstr(text, "：");

	if (is_link && !(is_short && has_colon && page_matches(PATTERN_BYLINE, text)))
		return is_short && page_matches(PATTERN_ATTACHMENT, text) ? LINE_PHRASE : LINE_LINK;
	if (line->size <= MAX_CONTROL_BYTES && page_matches(PATTERN_END, text))
		return LINE_END;
	if (is_short && page_matches(PATTERN_CREDIT, text))
		return LINE_CREDIT;
	if (is_short && is_byline(line))
		return LINE_BYLINE;
	if ((line->size <= MAX_CONTROL_BYTES && !strstr(text, "。") &&
	     page_matches(PATTERN_CONTROL, text)) ||
	    (line->size <= 2 * MAX_LABEL_BYTES && page_matches(PATTERN_IMPRINT, text)))
		return LINE_CONTROL;
	return is_prose(line) ? LINE_PROSE : LINE_PHRASE;
}

static void end_line(Parser *parser)
{
	GString *text = parser->plain.text;
	PageLine *line = &parser->line;

	if (!text->len)
		return;
	line->text = g_string_chunk_insert_len(parser->page->strings, text->str, text->len);
	line->items = g_string_chunk_insert(parser->page->strings, parser->items.text->str);
	line->size = (int)text->len;
	line->kind = classify(line);
	g_array_append_val(parser->page->lines, *line);
	*line = (PageLine){ .continues_row = true };
	g_string_truncate(text, 0);
	g_string_truncate(parser->items.text, 0);
}

static bool is_cell(const char *element)
{
	return strcmp(element, "td") == 0 || strcmp(element, "th") == 0;
}

/* Ends the line if the tag that was just laid out is a block's or a cell's, and says whether. */
static bool break_line(Parser *parser, const char *element)
{
	bool ends_paragraph = parser->plain.paragraph_ended;

	parser->plain.paragraph_ended = false;
	parser->items.gap = ' ';
	if (!ends_paragraph && !is_cell(element))
		return false;
	end_line(parser);
	parser->line.continues_row &= !ends_paragraph;
	return true;
}

static const char *attribute(const char **attributes, const char *name)
{
	for (; *attributes; attributes += 2)
		if (*attributes[0] == *name && strcmp(attributes[0], name) == 0)
			return attributes[1] ?: "";
	return NULL;
}

/* Appends a name such as "mainNav_2" as the words "main Nav", each followed by a space. */
static void append_words(GString *words, const char *name)
{
	for (const char *p = name; p && *p && p - name < MAX_NAME_BYTES; p++) {
		if (!g_ascii_isalpha(*p) && words->str[words->len - 1] == ' ')
			continue;
		if (p > name && g_ascii_isupper(*p) && g_ascii_islower(p[-1]))
			g_string_append_c(words, ' ');
		g_string_append_c(words, g_ascii_isalpha(*p) ? *p : ' ');
	}
	g_string_append_c(words, ' ');
}

static bool is_heading(const char *element)
{
	return element[0] == 'h' && g_ascii_isdigit(element[1]);
}

/* Returns what an element's names suggest. Pages repeat their names, so the answers are kept. */
static BlockNames read_names(const Parser *parser, const char *element, const char **attributes)
{
	static const char *const naming[] = { "class", "id", "role", "itemprop", NULL };
	g_autoptr(GString) words = g_string_append_c(g_string_new(element), ' ');

	for (const char *const *name = naming; *name; name++)
		append_words(words, attribute(attributes, *name));

	BlockNames *names = g_hash_table_lookup(parser->names, words->str);

	if (names)
		return *names;
	names = g_new(BlockNames, 1);
	*names = (BlockNames){ page_matches(PATTERN_REMARKS, words->str),
			       page_matches(PATTERN_FURNITURE, words->str),
			       page_matches(PATTERN_STORY, words->str),
			       page_matches(PATTERN_HEADLINE, words->str),
			       page_matches(PATTERN_DETAILS, words->str) };
	names->furniture |= names->remarks;
	g_hash_table_insert(parser->names, g_strdup(words->str), names);
	return *names;
}

static void open_block(const Parser *parser, Context *context, const char *element,
		       const char **attributes)
{
	const Page *page = parser->page;
	PageBlock block = { context->block,
			    page_line_count(page),
			    page_line_count(page),
			    .is_paragraph = strcmp(element, "p") == 0,
			    .is_h1 = strcmp(element, "h1") == 0,
			    .names = read_names(parser, element, attributes) };

	context->block = (int)page->blocks->len;
	context->opens_block = true;
	context->is_heading = is_heading(element);
	context->in_furniture |= block.names.furniture;
	g_array_append_val(page->blocks, block);
}

/* "visibility: hidden" does not count, because pages use it for a story that a script reveals. */
static bool is_hidden(const char *element, const char **attributes)
{
	static const char *const unshown[] = { "textarea", "video", "audio", "canvas", NULL };
	static GRegex *style_cache, *class_cache;
	const GRegex *by_style = html_pattern(&style_cache, "display\\s*+:\\s*+none");
	const GRegex *by_class = html_pattern(&class_cache, "(?<!\\S)hid(?:e|den)(?!\\S)");
	const char *style = attribute(attributes, "style"),
		   *classes = attribute(attributes, "class");

	if (strcmp(element, "body") == 0 || strcmp(element, "html") == 0)
		return false;
	return attribute(attributes, "hidden") || html_name_is_in(unshown, element) ||
	       (style && strcasestr(style, "none") && g_regex_match(by_style, style, 0, NULL)) ||
	       (classes && strstr(classes, "hid") && g_regex_match(by_class, classes, 0, NULL));
}

static void read_metadata(Page *page, const char *element, const char **attributes)
{
	bool is_meta = strcmp(element, "meta") == 0, is_link = strcmp(element, "link") == 0;
	const char *value = attribute(attributes, is_link ? "href" : "content");
	const char *name = attribute(attributes, is_link ? "rel" : "property");
	const char *item = attribute(attributes, "itemprop");

	if (item && g_str_has_prefix(item, "date"))
		page_add_metadata(page, item, value);
	if (!value || !(is_meta || is_link))
		return;
	name = name ?: attribute(attributes, "name");
	if (is_meta)
		page_add_metadata(page, name, value);
	/* Ids are derived from the URL, so the choice of the last one must not change. */
	if (name && (strcmp(name, "og:url") == 0 || strcmp(name, "canonical") == 0) &&
	    strstr(value, "://")) {
		g_hash_table_remove(page->metadata, "<url>");
		page_add_metadata(page, "<url>", value);
	}
}

static Context *innermost(const Parser *parser)
{
	return &g_array_index(parser->contexts, Context, parser->contexts->len - 1);
}

static void open_element(void *data, const char *element, const char **attributes)
{
	Parser *parser = data;
	Context context = *innermost(parser);
	bool is_break = strcmp(element, "br") == 0;
	const char *datetime = attribute(attributes, "datetime");

	context.opens_block = false;
	context.is_hidden |= !parser->shows_hidden && is_hidden(element, attributes);
	context.is_link |= strcmp(element, "a") == 0 && attribute(attributes, "href");
	context.is_title =
		strcmp(element, "title") == 0 && !parser->plain.hidden && !parser->title.text->len;
	if (!context.in_furniture)
		read_metadata(parser->page, element, attributes);
	/* A headline that is set on two lines is still one headline. */
	if (is_break && context.is_heading && parser->plain.text->len < MAX_CONTROL_BYTES)
		parser->plain.gap = ' ';
	else
		plain_text_open(&parser->plain, element);
	if (break_line(parser, element) && !is_break)
		open_block(parser, &context, element, attributes);
	if (datetime && strcmp(element, "time") == 0 && !context.is_hidden &&
	    !parser->line.datetime)
		parser->line.datetime = g_string_chunk_insert(parser->page->strings, datetime);
	g_array_append_val(parser->contexts, context);
}

static void close_block(const Page *page, PageBlock *block)
{
	block->end = page_line_count(page);
	if (!block->names.details || block->end - block->first > MAX_DETAILS_LINES)
		return;
	for (int i = block->first; i < block->end; i++)
		if (page_line(page, i)->kind == LINE_PHRASE &&
		    !page_block_of(page, i)->names.headline)
			page_line(page, i)->kind = LINE_BYLINE;
}

static void leave_context(Parser *parser)
{
	const Context *context = innermost(parser);

	if (context->opens_block)
		close_block(parser->page, page_block(parser->page, context->block));
	g_array_set_size(parser->contexts, parser->contexts->len - 1);
}

static void close_element(void *data, const char *element)
{
	Parser *parser = data;

	if (strcmp(element, "br") != 0)
		plain_text_close(&parser->plain, element);
	break_line(parser, element);
	if (parser->contexts->len > 1)
		leave_context(parser);
}

/* Icon fonts draw characters of the private use area, each in an element of its own. */
static bool is_icon(const char *text, size_t size)
{
	return size == 3 && g_unichar_type(g_utf8_get_char(text)) == G_UNICODE_PRIVATE_USE;
}

static void add_text(void *data, const char *text, size_t size)
{
	Parser *parser = data;
	const Context *context = innermost(parser);
	size_t before = parser->plain.text->len;

	if (context->is_title)
		plain_text_add(&parser->title, text, size);
	if (context->is_hidden || parser->plain.hidden || is_icon(text, size))
		return;
	if (before <= MAX_LABEL_BYTES)
		plain_text_add(&parser->items, text, size);
	plain_text_add(&parser->plain, text, size);
	parser->line.block = context->block;
	if (context->is_link)
		parser->line.link_size += (int)(parser->plain.text->len - before);
}

Page *page_parse(const char *html, bool shows_hidden, GError **error)
{
	g_autoptr(Page) page = g_new(Page, 1);
	g_autoptr(GArray) contexts = g_array_new(false, true, sizeof(Context));
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GString) title = g_string_new(NULL);
	g_autoptr(GString) items = g_string_new(NULL);
	g_autoptr(GHashTable) names = string_map_new(g_free);
	Parser parser = { page,
			  shows_hidden,
			  contexts,
			  names,
			  .plain.text = text,
			  .items.text = items,
			  .title.text = title };

	*page = (Page){ g_array_new(false, false, sizeof(PageLine)),
			g_array_new(false, true, sizeof(PageBlock)), g_string_chunk_new(16 << 10),
			string_map_new(g_free), .headline = -1 };
	g_array_set_size(page->blocks, 1);
	g_array_append_val(contexts, ((Context){ .opens_block = true }));

	g_autofree char *pruned = page_prune(page, html);

	if (!html_walk(pruned,
		       &(HtmlVisitor){ open_element, close_element, add_text, .data = &parser },
		       error))
		return NULL;
	end_line(&parser);
	while (contexts->len)
		leave_context(&parser);
	page_add_metadata(page, "<title>", title->str);
	return g_steal_pointer(&page);
}

void page_free(Page *page)
{
	g_array_unref(page->lines);
	g_array_unref(page->blocks);
	g_string_chunk_free(page->strings);
	g_hash_table_unref(page->metadata);
	g_free(page);
}
