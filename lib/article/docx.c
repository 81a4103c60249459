/*
 * Reads a Word document as an article. Each paragraph of its body becomes a line, and so does each
 * row of a table, with tabs between the cells. Headers, footers, notes and comments are other parts
 * of the package, and are not read.
 */
#include "gaoku/article/documents.h"
#include "gaoku/core/config.h"
#include "gaoku/core/text.h"

enum {
	/* The XML in a .docx file may be at most this many times the size limit of a record. */
	MAX_XML_RATIO = 16,
	/* How many of the first paragraphs may be the title by their style. */
	MAX_TITLE_PARAGRAPHS = 10,
	MAX_HEADING_PARAGRAPHS = 3,
	/* A longer first line is the start of the story. */
	MAX_TITLE_CHARACTERS = 200,
};

typedef enum { STYLE_OTHER, STYLE_TITLE, STYLE_SUBTITLE, STYLE_HEADING, STYLES } Style;

/* The names of the built-in styles, which are English in every language's edition of Word. */
static const char *const style_names[] = { "Normal", "Title", "Subtitle", "heading 1", NULL };

/* A range of bytes in the document's text. */
typedef struct {
	size_t start, end;
} Span;

typedef struct {
	OfficePackage *package;
	char *style_ids[STYLES]; /* The ids by which paragraphs refer to the styles, or NULL. */
	char *open_style_id;
	GString *text;
	size_t open_paragraphs; /* A text box puts paragraphs inside a paragraph. */
	size_t open_cells;
	size_t paragraph_start, run_start;
	Style style;
	bool is_run_hidden;
	/* How many paragraphs have text, and how many of them are top-level headings. */
	size_t paragraphs, headings;
	Span first_of_style[STYLES];
} DocxParser;

static void docx_parser_clear(DocxParser *docx)
{
	for (size_t i = 0; i < STYLES; i++)
		g_free(docx->style_ids[i]);
	g_free(docx->open_style_id);
	g_string_free(docx->text, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DocxParser, docx_parser_clear)

static bool open_in_styles(void *data, const char *name, const char **attributes,
			   G_GNUC_UNUSED GError **error)
{
	DocxParser *docx = data;

	if (g_str_equal(name, "style")) {
		g_free(docx->open_style_id);
		docx->open_style_id = g_strdup(office_attribute(attributes, "styleId"));
	} else if (g_str_equal(name, "name")) {
		int style = text_choice(style_names, office_attribute(attributes, "val"));

		if (style > STYLE_OTHER && !docx->style_ids[style])
			docx->style_ids[style] = g_steal_pointer(&docx->open_style_id);
	}
	return true;
}

static Style style_of(const DocxParser *docx, const char *id)
{
	static const char *const usual_ids[STYLES] = { "Normal", "Title", "Subtitle", "Heading1" };
	Style style = STYLES - 1;

	while (style > STYLE_OTHER && !g_str_equal(id, docx->style_ids[style] ?: usual_ids[style]))
		style--;
	return style;
}

/* Ends a line or a cell with a separator, in place of any blanks. An empty line is dropped. */
static void separate(GString *text, char separator)
{
	const char *blanks = separator == '\n' ? " \t" : " ";

	while (text->len && strchr(blanks, text->str[text->len - 1]))
		g_string_truncate(text, text->len - 1);
	if (text->len && text->str[text->len - 1] != '\n')
		g_string_append_c(text, separator);
}

static void break_line(DocxParser *docx)
{
	separate(docx->text, docx->open_cells ? ' ' : '\n');
}

static void begin_paragraph(DocxParser *docx)
{
	if (docx->open_paragraphs++) {
		break_line(docx);
		return;
	}
	docx->paragraph_start = docx->text->len;
	docx->style = STYLE_OTHER;
}

static bool open_in_body(void *data, const char *name, const char **attributes,
			 G_GNUC_UNUSED GError **error)
{
	static const char *const off[] = { "0", "false", "off", NULL };
	DocxParser *docx = data;

	if (g_str_equal(name, "p")) {
		begin_paragraph(docx);
	} else if (g_str_equal(name, "pStyle") && docx->open_paragraphs == 1 && !docx->open_cells) {
		docx->style = style_of(docx, office_attribute(attributes, "val"));
	} else if (g_str_equal(name, "r")) {
		docx->run_start = docx->text->len;
		docx->is_run_hidden = false;
	} else if (g_str_equal(name, "vanish")) {
		docx->is_run_hidden = !g_strv_contains(off, office_attribute(attributes, "val"));
	} else if (g_str_equal(name, "tc")) {
		docx->open_cells++;
	} else if (g_str_equal(name, "br") || g_str_equal(name, "cr")) {
		break_line(docx);
	} else if (g_str_equal(name, "tab") || g_str_equal(name, "noBreakHyphen")) {
		g_string_append_c(docx->text, *name == 't' ? ' ' : '-');
	}
	return true;
}

/* Drops a paragraph of the body if it is blank, and otherwise notes whether it may be a title. */
static void end_paragraph(DocxParser *docx)
{
	size_t start = MIN(docx->paragraph_start, docx->text->len), size = docx->text->len - start;
	const char *text = docx->text->str + start;
	bool is_heading = docx->style == STYLE_HEADING;
	Span *first = &docx->first_of_style[docx->style];

	text_trim(&text, &size);
	if (!size) {
		g_string_truncate(docx->text, start);
		return;
	}
	docx->headings += is_heading;
	if (++docx->paragraphs > (is_heading ? MAX_HEADING_PARAGRAPHS : MAX_TITLE_PARAGRAPHS))
		return;
	/* A title may be typed as several paragraphs, one for each of its lines. */
	if (!first->end)
		*first = (Span){ start, docx->text->len };
	else if (first->end == start && docx->style == STYLE_TITLE)
		first->end = docx->text->len;
}

static bool close_in_body(void *data, const char *name, GError **error)
{
	DocxParser *docx = data;

	if (docx->text->len > limits.record)
		return office_fail(docx->package, error,
				   "it is over the limit of %zu bytes of text", limits.record);
	if (g_str_equal(name, "p")) {
		break_line(docx);
		if (--docx->open_paragraphs == 0 && !docx->open_cells)
			end_paragraph(docx);
	} else if (g_str_equal(name, "r") && docx->is_run_hidden) {
		g_string_truncate(docx->text, docx->run_start);
		docx->is_run_hidden = false;
	} else if (g_str_equal(name, "tc")) {
		docx->open_cells--;
		separate(docx->text, '\t');
	} else if (g_str_equal(name, "tr")) {
		break_line(docx);
	}
	return true;
}

static bool parse_document(DocxParser *docx, GError **error)
{
	/*
	 * These hold tracked deletions, moves and earlier formats; pronunciations; tab stops; and
	 * text that is repeated for older programs.
	 */
	static const char *const ignored[] = { "del", "moveFrom", "pPrChange", "rPrChange",
					       "rt",  "tabs",	  "Fallback",  NULL };
	OfficePackage *package = docx->package;
	g_autoptr(GHashTable) parts = office_related_parts(package, error);
	const char *styles = parts ? g_hash_table_lookup(parts, "/styles") : NULL;
	PartHandler for_styles = { open_in_styles, .data = docx };
	PartHandler for_body = { open_in_body, close_in_body, docx, ignored, docx->text };

	office_limit_xml(package, MAX_XML_RATIO * limits.record);
	return parts && (!styles || office_parse(package, styles, &for_styles, error)) &&
	       office_parse(package, office_main_part(package), &for_body, error);
}

/*
 * Finds the title: the paragraph in the Title style, else an early top-level heading if there is no
 * other, else the first line.
 */
static Span find_title(const DocxParser *docx)
{
	const char *text = docx->text->str;
	size_t first_line = strcspn(text, "\n");

	if (docx->first_of_style[STYLE_TITLE].end)
		return docx->first_of_style[STYLE_TITLE];
	if (docx->first_of_style[STYLE_HEADING].end && docx->headings == 1)
		return docx->first_of_style[STYLE_HEADING];
	if (text_length(text, first_line) > MAX_TITLE_CHARACTERS)
		return (Span){ 0 };
	return (Span){ 0, first_line + (text[first_line] == '\n') };
}

/* Moves a span from the text to a field. Its bytes become NULs, so that other spans stay valid. */
static void move_to_field(GString *text, Span span, Record *article, const char *field)
{
	size_t end = MIN(span.end, text->len);

	if (span.start >= end || !text->str[span.start])
		return;

	g_autofree char *lines = g_strndup(text->str + span.start, end - span.start);

	record_take_text(article, field, text_trimmed(g_strdelimit(lines, "\n\t", ' ')));
	memset(text->str + span.start, '\0', end - span.start);
}

bool read_word_package(OfficePackage *package, Sink *sink, GError **error)
{
	g_auto(DocxParser) docx = { package, .text = g_string_new(NULL) };
	GString *text = docx.text;

	if (!office_require(package, OFFICE_DOCUMENT, error) || !parse_document(&docx, error))
		return false;

	g_autoptr(Record) article = record_new();
	g_autoptr(GString) content = g_string_new(NULL);

	move_to_field(text, find_title(&docx), article, "title");
	move_to_field(text, docx.first_of_style[STYLE_SUBTITLE], article, "subTitle");
	for (size_t i = 0; i < text->len; i += strlen(text->str + i) + 1)
		g_string_append(content, text->str + i);
	record_set_text(article, "content", content->str);
	record_set_origin(article, (Origin){ office_name(package), 1 });
	return sink_take(sink, article, error);
}

bool read_word(InputSource *source, Sink *sink, G_GNUC_UNUSED void *settings, GError **error)
{
	g_autoptr(OfficePackage) package = NULL;

	if (!office_open_if_binary(source, &package, error))
		return false;
	if (package)
		return read_word_package(package, sink, error);
	error_set(error, EX_DATAERR, "could not read \"%s\": it is not in the .docx format",
		  source_origin(source).file);
	return fail_hint(error, "save it as .docx or .txt");
}
