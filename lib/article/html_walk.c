/* Walks HTML with libxml2, and lays out its text. */
#include "gaoku/core/text.h"
#include "html_private.h"

/*
 * Nesting is limited because libxml2 scans all open elements for each tag. The limit is generous
 * because old pages leave a few thousand elements open.
 */
enum { MAX_DEPTH = 10000 };
/* A misplaced tag scans all the open elements in vain, and this limits the sum of those scans. */
enum { MAX_SCANNED_ELEMENTS = 50000000 };

static const char *const hidden_elements[] = { "script",   "style",  "title", "noscript",
					       "template", "iframe", "svg",   "select",
					       "button",   "rt",     "rp",    NULL };
static const char *const block_elements[] = {
	"p",	   "br",      "div",	 "li",	    "tr",	  "h1",	    "h2",      "h3",
	"h4",	   "h5",      "h6",	 "hr",	    "ul",	  "ol",	    "dl",      "dt",
	"dd",	   "pre",     "table",	 "caption", "blockquote", "center", "address", "section",
	"article", "main",    "header",	 "footer",  "nav",	  "aside",  "figure",  "figcaption",
	"form",	   "details", "summary", NULL
};

static void mark_boundary(PlainText *plain, const char *element)
{
	if (html_name_is_in(block_elements, element))
		plain->paragraph_ended = true;
	else if (strcmp(element, "td") == 0 || strcmp(element, "th") == 0)
		plain->gap = ' ';
}

void plain_text_open(PlainText *plain, const char *element)
{
	plain->hidden += html_name_is_in(hidden_elements, element);
	plain->verbatim += strcmp(element, "pre") == 0;
	mark_boundary(plain, element);
}

void plain_text_close(PlainText *plain, const char *element)
{
	plain->hidden -= plain->hidden && html_name_is_in(hidden_elements, element);
	plain->verbatim -= plain->verbatim && strcmp(element, "pre") == 0;
	mark_boundary(plain, element);
}

/*
 * Appends the separator that is due before the next character. A line of Chinese that was merely
 * wrapped in the HTML source gets no space at the break.
 */
static void append_separator(PlainText *plain, gunichar next)
{
	GString *text = plain->text;

	if (text->len && plain->paragraph_ended)
		g_string_append_c(text, '\n');
	else if (text->len &&
		 (plain->gap == ' ' || !g_unichar_iswide(next) ||
		  !g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(text->str + text->len)))))
		g_string_append_c(text, ' ');
	plain->gap = 0;
	plain->paragraph_ended = false;
}

void plain_text_add(PlainText *plain, const char *text, size_t size)
{
	for (const char *end = text + size; text < end && !plain->hidden;) {
		const char *start = text;
		gunichar c = text_next(&text);

		if (c == '\n' && plain->verbatim) {
			plain->paragraph_ended = true;
		} else if (char_is_space(c)) {
			plain->gap = c == '\n' || plain->gap == '\n' ? '\n' : ' ';
		} else if (c != 0xfeff && c != 0x200b) {
			if (plain->gap || plain->paragraph_ended)
				append_separator(plain, c);
			g_string_append_len(plain->text, start, text - start);
		}
	}
}

/*
 * Escapes each "<" that starts no tag, as in "a<b" or "<红楼梦>". libxml2 would read it as a tag
 * and drop the text that follows.
 */
static char *escape_stray_brackets(const char *html)
{
	static GRegex *cache;
	const GRegex *stray =
		html_pattern(&cache, "<(?![!?]"
				     /*
				      * This part of the pattern matches a tag without attributes,
				      * such as <p> or </p>.
				      */
				     "|/?[a-z][\\w:-]*+\\s*+/?>"
				     /*
				      * This part of the pattern matches a tag with attributes, such
				      * as <td nowrap>.
				      */
				     "|[a-z][\\w:-]++\\s[^<>]*+>"
				     /*
				      * The pattern's last alternative matches a tag whose attribute
				      * value may contain "<", such as <a href="a<b">.
				      */
				     "|[a-z][\\w:-]*+\\s[^<>=]*+=\\s*+(?:[\"']|[^<>]*+>))");

	return g_regex_replace_literal(stray, html, -1, 0, "&lt;", 0, NULL) ?: g_strdup(html);
}

/* Removes <![CDATA[ ]]> and Word's <![endif]> markers, which libxml2 would treat as text. */
static char *drop_section_marks(const char *html)
{
	static GRegex *cache;
	const GRegex *mark = html_pattern(&cache, "<!\\[(?:cdata\\[|[^<>\\]]*+]>)|]]>");

	return g_regex_replace_literal(mark, html, -1, 0, "", 0, NULL) ?: g_strdup(html);
}

static HtmlVisitor *visitor_of(void *parser)
{
	return ((htmlParserCtxt *)parser)->_private;
}

static void on_open(void *parser, const xmlChar *element, const xmlChar **attributes)
{
	HtmlVisitor *visitor = visitor_of(parser);

	if (visitor->open)
		visitor->open(visitor->data, (const char *)element,
			      (const char **)attributes ?: (const char *[]){ NULL });
	if (((htmlParserCtxt *)parser)->nameNr > MAX_DEPTH)
		xmlStopParser(parser);
}

static void on_close(void *parser, const xmlChar *element)
{
	HtmlVisitor *visitor = visitor_of(parser);

	visitor->close(visitor->data, (const char *)element);
}

static void on_text(void *parser, const xmlChar *text, int size)
{
	HtmlVisitor *visitor = visitor_of(parser);

	visitor->text(visitor->data, (const char *)text, size);
}

static void on_error(void *data, G_GNUC_UNUSED const char *format, ...)
{
	htmlParserCtxt *parser = data;
	HtmlVisitor *visitor = visitor_of(parser);

	if (parser->errNo == XML_ERR_TAG_NAME_MISMATCH || parser->errNo == XML_HTML_STRUCURE_ERROR)
		visitor->scanned += parser->nameNr;
	/* xmlStopParser() would free the input, which the caller of this function still reads. */
	if (visitor->scanned > MAX_SCANNED_ELEMENTS)
		parser->instate = XML_PARSER_EOF;
}

bool html_walk(const char *html, HtmlVisitor *visitor, GError **error)
{
	g_autofree char *unmarked = drop_section_marks(html);
	g_autofree char *escaped = escape_stray_brackets(unmarked);
	htmlParserCtxt *parser = htmlNewParserCtxt();

	*parser->sax = (htmlSAXHandler){ .startElement = on_open,
					 .endElement = visitor->close ? on_close : NULL,
					 .characters = visitor->text ? on_text : NULL,
					 .ignorableWhitespace = visitor->text ? on_text : NULL,
					 .error = on_error };
	parser->_private = visitor;
	htmlCtxtReadMemory(parser, escaped, strlen(escaped), NULL, "UTF-8",
			   HTML_PARSE_RECOVER | HTML_PARSE_IGNORE_ENC | HTML_PARSE_NONET |
				   HTML_PARSE_NOWARNING | XML_PARSE_HUGE);

	bool is_whole = parser->errNo != XML_ERR_USER_STOP;

	htmlFreeParserCtxt(parser);
	if (visitor->scanned > MAX_SCANNED_ELEMENTS)
		return fail(error, EX_DATAERR,
			    "the HTML has too many misplaced tags for its depth");
	return is_whole || fail(error, EX_DATAERR,
				"the HTML is nested deeper than the limit of %d levels", MAX_DEPTH);
}

bool html_check_depth(const char *text, GError **error)
{
	size_t tags = 0;

	for (const char *p = text; (p = strchr(p, '<')); p++)
		tags++;
	/*
	 * Skip parsing if the text has too few tags to exceed the nesting limit, even with the
	 * <html>, <body> and <p> that libxml2 adds.
	 */
	return tags + 3 <= MAX_DEPTH || html_walk(text, &(HtmlVisitor){ 0 }, error);
}
