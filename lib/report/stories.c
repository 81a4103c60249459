/*
 * Shows the output of `briefing` and `stories list` as a report's leading items, and that of
 * `stories show` as a timeline. Whatever comes from one article is on one line, in an element whose
 * data-article attribute is the article's id, so that a purge can blank it.
 */
#include "gaoku/core/compare.h"
#include "section.h"

enum { MAX_NAME_CHARS = 80, MAX_TITLE_CHARS = 120, MAX_SENTENCE_CHARS = 300 };
enum { MAX_REPORTS = 10, DEFAULT_TIMELINE_DAYS = 1000 };

static bool is_item(const Record *record)
{
	bool is_story = record_text(record, "state") && has_number(record, "outletCount");

	return record_text(record, "name") && (is_story || has_number(record, "periodOutlets"));
}

static bool has_timeline(const Record *record)
{
	return is_item(record) && json_type(record_get(record, "timeline")) == JSON_ARRAY;
}

/* Returns the objects of a list as a new array of records. */
static GPtrArray *records_of(Json list)
{
	GPtrArray *records = record_array_new();

	for (JsonIter it = json_iter(list); json_next(&it);)
		if (json_type(it.value) == JSON_OBJECT)
			g_ptr_array_add(records, record_from_json(it.value, NULL));
	return records;
}

static void write_line(Page *page, const char *text, size_t max_chars)
{
	g_autofree char *line = g_strdelimit(g_strdup(text), "\r\n", ' ');

	page_text_truncated(page, line, max_chars);
}

/* Writes a report's title, as a link if it has a URL, and its source. */
static void write_citation(Page *page, const Record *report)
{
	const char *url = record_text(report, "url"), *title = record_text(report, "title");

	if (url_is_http(url))
		PAGE_PRINTF(page, "<a href=\"%s\">", url);
	write_line(page, title ?: PAGE_TEXT(page, "（无标题）", "(no title)"), MAX_TITLE_CHARS);
	if (url_is_http(url))
		PAGE_PRINTF(page, "</a>");
	if (!record_text(report, "source"))
		return;
	PAGE_PRINTF(page, "<small>\u2002");
	write_line(page, record_text(report, "source"), MAX_NAME_CHARS);
	PAGE_PRINTF(page, "</small>");
}

static int newest_first(const void *a, const void *b)
{
	return COMPARE(record_time(*(Record *const *)b, "publishTime"),
		       record_time(*(Record *const *)a, "publishTime"));
}

GPtrArray *reports_newest_first(const Record *item)
{
	GPtrArray *reports = records_of(record_get(item, "reports"));

	g_ptr_array_sort(reports, newest_first);
	return reports;
}

static void write_reports(Page *page, const Record *item)
{
	g_autoptr(GPtrArray) reports = reports_newest_first(item);

	PAGE_PRINTF(page, "<ul class=\"headlines\">\n");
	for (size_t i = 0; i < MIN(reports->len, MAX_REPORTS); i++) {
		const Record *report = reports->pdata[i];

		PAGE_PRINTF(page, "<li data-article=\"%s\"><time>%.10s</time><span>",
			    record_text_or_empty(report, "id"),
			    phrase_time(record_time(report, "publishTime")).text);
		write_citation(page, report);
		PAGE_PRINTF(page, "</span></li>\n");
	}
	PAGE_PRINTF(page, "</ul>\n");
}

/* Writes the sentence after the day of its report, since it may say "today". */
static void write_sentence(Page *page, const Record *item)
{
	g_autoptr(GPtrArray) reports = records_of(record_get(item, "reports"));
	const char *id = record_text_or_empty(item, "sentenceFrom");

	if (!record_text(item, "sentence"))
		return;
	PAGE_PRINTF(page, "<p class=\"text\" lang=\"zh-CN\" data-article=\"%s\">", id);
	for (size_t i = 0; i < reports->len; i++)
		if (record_is(reports->pdata[i], "id", id))
			PAGE_PRINTF(
				page, "<time>%.10s</time>",
				phrase_time(record_time(reports->pdata[i], "publishTime")).text);
	write_line(page, record_text(item, "sentence"), MAX_SENTENCE_CHARS);
	PAGE_PRINTF(page, "</p>\n");
}

/* Returns a story's trend or state in the page's language, or NULL if it has neither. */
static const char *trend_label(const Page *page, const Record *item)
{
	/* The first row that fits is used. */
	static const struct {
		const char *field, *value, *labels[LANGUAGE_COUNT];
	} rows[] = {
		{ "kind", "event", { "事件", "Event" } },
		{ "state", "new", { "新出现", "New" } },
		{ "trend", "rising", { "↑ 升温", "↑ Rising" } },
		{ "trend", "falling", { "↓ 降温", "↓ Falling" } },
		{ "trend", "steady", { "→ 持平", "→ Steady" } },
		{ "state", "continuing", { "持续中", "Continuing" } },
		{ "state", "over", { "已结束", "Over" } },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
		if (record_is(item, rows[i].field, rows[i].value))
			return rows[i].labels[page->language];
	return NULL;
}

static Phrase articles_in(const Page *page, const Record *item, const char *field)
{
	return phrase_count(page, amount_of(item, field), UNIT_ARTICLE);
}

static void write_figures(Page *page, const Record *item)
{
	bool has_period = has_number(item, "periodCount");
	double outlets = amount_of(item, has_period ? "periodOutlets" : "outletCount");
	bool is_growing = record_is(item, "state", "new") || record_is(item, "trend", "rising");

	PAGE_PRINTF(page, "<span class=\"tag%s\">%s</span><span>%s</span>",
		    is_growing ? " hot" : "", trend_label(page, item) ?: "",
		    articles_in(page, item, has_period ? "periodCount" : "articleCount").text);
	if (outlets > 1)
		PAGE_SAY(page, "<span>%s 家来源</span>", "<span>%s outlets</span>",
			 phrase_number(outlets).text);
	if (has_number(item, "previousCount") && !record_is(item, "state", "new"))
		PAGE_SAY(page, "<span>上期 %s 篇</span>", "<span>%s in the period before</span>",
			 phrase_number(amount_of(item, "previousCount")).text);
}

/* Returns the relative URL of a story's timeline page as a new string, or NULL if it has none. */
static char *timeline_url(const Page *page, const Record *item)
{
	if (!page->story_pages || !record_text(item, "state"))
		return NULL;

	g_autofree char *folder = g_uri_escape_string(page->story_pages, "/", false);
	g_autofree char *id = g_uri_escape_string(record_text_or_empty(item, "id"), NULL, false);

	return g_strdup_printf("./%s/%s.%s", folder, id, page->docx ? "docx" : "html");
}

static void write_item(Page *page, const Record *item)
{
	g_autofree char *url = timeline_url(page, item);

	PAGE_PRINTF(page, "<div class=\"story\">\n<h3>");
	write_line(page, record_text(item, "name"), MAX_NAME_CHARS);
	PAGE_PRINTF(page, "</h3>\n<p class=\"meta\">");
	write_figures(page, item);
	if (url)
		PAGE_SAY(page, "<a href=\"%s\">时间线（共 %s）</a>",
			 "<a href=\"%s\">Timeline (%s)</a>", url,
			 articles_in(page, item, "articleCount").text);
	PAGE_PRINTF(page, "</p>\n");
	write_sentence(page, item);
	write_reports(page, item);
	PAGE_PRINTF(page, "</div>\n");
}

static bool write_items(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	PAGE_PRINTF(page, "<div class=\"stories\">\n");
	for (size_t i = 0; i < section->records->len; i++)
		write_item(page, section->records->pdata[i]);
	PAGE_PRINTF(page, "</div>\n");
	page_left_out(page, section->records->len, section->count, UNIT_RECORD);
	return true;
}

static void gather_story(Section *section, Record *story)
{
	section_set_name(section, record_text(story, "name"));
	if (!section->records->len)
		g_ptr_array_add(section->records, record_ref(story));
}

static void write_summary(Page *page, const Record *story)
{
	PAGE_PRINTF(page, "<p class=\"meta\">");
	write_figures(page, story);
	for (JsonIter it = json_iter(record_get(story, "names")); json_next(&it);) {
		g_autofree char *name = json_text(it.value);

		PAGE_PRINTF(page, "<span class=\"tag\">%s</span>", name ?: "");
	}
	PAGE_PRINTF(page, "</p>\n");
}

static void write_development(Page *page, const Record *day)
{
	g_autoptr(Record) report = record_member(day, "keyReport");

	PAGE_PRINTF(page, "<li data-article=\"%s\"><time>%s</time><div class=\"label\">",
		    record_text_or_empty(report, "id"), record_text_or_empty(day, "day"));
	write_citation(page, report);
	PAGE_PRINTF(page, "</div><small>%s</small></li>\n",
		    articles_in(page, day, "articleCount").text);
}

static bool write_timeline(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	const Record *story = section->records->pdata[0];
	g_autoptr(GPtrArray) days = records_of(record_get(story, "timeline"));
	size_t shown = MIN(days->len, section->limit);

	/* A chart finds a column's time in the field that is named after the kind of period. */
	for (size_t i = 0; i < days->len; i++)
		record_take_text(days->pdata[i], "day",
				 g_strdup(record_text_or_empty(days->pdata[i], "date")));
	write_summary(page, story);
	if (days->len > 1)
		chart_columns(page, days, &(ColumnFields){ .value = "articleCount" }, UNIT_ARTICLE);
	PAGE_PRINTF(page, "<ol class=\"timeline developments\">\n");
	for (size_t i = 1; i <= shown; i++)
		write_development(page, days->pdata[days->len - i]);
	PAGE_PRINTF(page, "</ol>\n");
	page_left_out(page, shown, days->len, UNIT_DAY);
	return true;
}

const SectionKind stories_kind = {
	.headings = { "要闻", "Top stories" },
	.matches = is_item,
	.limit = 50,
	.wide = true,
	.write = write_items,
};

const SectionKind story_timeline_kind = {
	.headings = { "时间线", "Timeline" },
	.matches = has_timeline,
	.subject = "id",
	.limit = DEFAULT_TIMELINE_DAYS,
	.wide = true,
	.names_page = true,
	.gather = gather_story,
	.write = write_timeline,
};
