/*
 * Parses a report's HTML. A page lays out some lists in columns with its style sheet, which a Word
 * document cannot, so each of those becomes a table: rows of cells, of which the first is a header.
 */
#include "element_tree.h"

#include <string.h>

/* The lists that become tables. Each child of an item is a cell, and "#" is the item's number. */
static const struct {
	const char *selector, *headers[LANGUAGE_COUNT];
} list_headers[] = {
	{ ".bars", { "#,名称,,数量,", "#,Name,,Count," } },
	{ ".trends", { "词,次数,走势,", "Word,Times,Trend," } },
	{ ".timeline", { "日期,事件,稿件", "Day,Event,Articles" } },
	{ ".jobs", { "任务,状态,详情", "Job,State,Details" } },
	{ ".negatives", { "日期,品牌,页面", "Day,Brand,Page" } },
};

typedef struct {
	GPtrArray *open; /* The elements that have begun and not ended, the outermost first. */
	Language language;
} Parser;

void element_free(void *data)
{
	Element *element = data;

	g_ptr_array_unref(element->children);
	g_strfreev(element->attributes);
	g_free(element->text);
	g_free(element);
}

/* Adds an element to the end of `parent`, which may be NULL. */
static Element *add_element(Element *parent, const char *name)
{
	Element *element = g_new0(Element, 1);

	element->name = g_intern_string(name);
	element->children = g_ptr_array_new_with_free_func(element_free);
	if (parent)
		g_ptr_array_add(parent->children, element);
	return element;
}

const char *element_attribute(const Element *element, const char *name)
{
	for (char **pair = element->attributes; pair && *pair; pair += 2)
		if (g_str_equal(pair[0], name))
			return pair[1];
	return "";
}

bool element_is(const Element *element, const char *selector)
{
	if (*selector != '.')
		return g_str_equal(element->name, selector);

	size_t size = strlen(++selector);

	for (const char *p = element_attribute(element, "class"); *p; p += strspn(p, " ")) {
		if (strcspn(p, " ") == size && strncmp(p, selector, size) == 0)
			return true;
		p += strcspn(p, " ");
	}
	return false;
}

/* Moves the children of an item to `cells`, with those of a part that a page folds away. */
static void take_cells(Element *item, GPtrArray *cells)
{
	while (item->children->len) {
		Element *child = g_ptr_array_steal_index(item->children, 0);

		if (!element_is(child, "details") && !element_is(child, "summary")) {
			g_ptr_array_add(cells, child);
			continue;
		}
		take_cells(child, cells);
		element_free(child);
	}
}

/* Adds the row of a list's item. What the columns do not hold goes in one wide cell below. */
static void add_item_rows(Element *table, Element *item, size_t number, char **headers)
{
	Element *row = add_element(table, "tr"), *below = NULL;
	size_t columns = g_strv_length(headers);

	if (g_str_equal(headers[0], "#"))
		add_element(add_element(row, "small"), "")->text = g_strdup_printf("%zu", number);
	take_cells(item, row->children);
	while (row->children->len < columns)
		add_element(row, "td");
	while (row->children->len > columns) {
		if (!below) {
			g_autofree char *span = g_strdup_printf("%zu", columns);

			below = add_element(add_element(table, "tr"), "td");
			below->attributes = g_strdupv((char *[]){ "colspan", span, NULL });
		}
		g_ptr_array_add(below->children, g_ptr_array_steal_index(row->children, columns));
	}
}

/* Turns an element into an empty table, and returns its former children. */
static GPtrArray *replace_by_table(Element *element)
{
	GPtrArray *children = element->children;

	element->name = g_intern_static_string("table");
	element->children = g_ptr_array_new_with_free_func(element_free);
	return children;
}

static void tabulate_list(Element *list, const char *header_line)
{
	g_autoptr(GPtrArray) items = replace_by_table(list);
	g_auto(GStrv) headers = g_strsplit(header_line, ",", -1);
	Element *header = add_element(list, "tr");

	for (char **text = headers; *text; text++)
		add_element(add_element(header, "th"), "")->text = g_strdup(*text);
	for (size_t i = 0; i < items->len; i++)
		add_item_rows(list, items->pdata[i], i + 1, headers);
}

/* Makes a row of the labels of a <dl>, and a row of their figures. */
static void tabulate_totals(Element *list)
{
	g_autoptr(GPtrArray) pairs = replace_by_table(list);
	Element *labels = add_element(list, "tr"), *figures = add_element(list, "tr");

	for (size_t i = 0; i < pairs->len; i++) {
		GPtrArray *pair = ((Element *)pairs->pdata[i])->children;

		g_ptr_array_add(labels->children, g_ptr_array_steal_index(pair, 0));
		g_ptr_array_add(figures->children, g_ptr_array_steal_index(pair, 0));
	}
}

/* Makes the rows of a table's head and body its own children. */
static void ungroup_rows(Element *table)
{
	g_autoptr(GPtrArray) groups = replace_by_table(table);

	for (size_t i = 0; i < groups->len; i++)
		take_cells(groups->pdata[i], table->children);
}

static Element *innermost(const Parser *parser)
{
	return parser->open->pdata[parser->open->len - 1];
}

static void begin_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *name,
			  const char **names, const char **values, void *data,
			  G_GNUC_UNUSED GError **error)
{
	Parser *parser = data;
	Element *element = add_element(innermost(parser), name);
	g_autoptr(GStrvBuilder) attributes = g_strv_builder_new();

	for (; *names; names++, values++)
		g_strv_builder_add_many(attributes, *names, *values, NULL);
	element->attributes = g_strv_builder_end(attributes);
	g_ptr_array_add(parser->open, element);
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *name, void *data,
			G_GNUC_UNUSED GError **error)
{
	Parser *parser = data;
	Element *element = g_ptr_array_steal_index(parser->open, parser->open->len - 1);

	if (g_str_equal(name, "table"))
		ungroup_rows(element);
	if (element_is(element, ".totals"))
		tabulate_totals(element);
	for (size_t i = 0; i < G_N_ELEMENTS(list_headers); i++)
		if (element_is(element, list_headers[i].selector))
			tabulate_list(element, list_headers[i].headers[parser->language]);
}

static void add_text(G_GNUC_UNUSED GMarkupParseContext *context, const char *text, size_t size,
		     void *parser, G_GNUC_UNUSED GError **error)
{
	bool is_between_tags = !size || (size == 1 && *text == '\n');

	if (!is_between_tags)
		add_element(innermost(parser), "")->text = g_strndup(text, size);
}

Element *element_tree_parse(const GString *html, Language language, GError **error)
{
	static const GMarkupParser callbacks = { begin_element, end_element, .text = add_text };
	g_autoptr(Element) root = add_element(NULL, "html");
	g_autoptr(GPtrArray) open = g_ptr_array_new();
	Parser parser = { open, language };
	g_autoptr(GMarkupParseContext) context =
		g_markup_parse_context_new(&callbacks, 0, &parser, NULL);

	g_ptr_array_add(open, root);
	if (g_markup_parse_context_parse(context, html->str, html->len, error) &&
	    g_markup_parse_context_end_parse(context, error))
		return g_steal_pointer(&root);
	fail_as(error, EX_SOFTWARE);
	return NULL;
}
