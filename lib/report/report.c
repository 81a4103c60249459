/* Sorts records into a report's sections, and writes the page or the document around them. */
#include "gaoku/core/embedded_file.h"
#include "section.h"

EMBED(report_style, "share/report/style.css");

/*
 * The most report sections that one input file can create for separate subjects, each of which may
 * need a drawing. Beyond this limit, records go into one plain table.
 */
enum { MAX_SECTIONS_PER_PART = 30 };
enum { MAX_SUBJECT_CHARS = 40 };

struct Report {
	ReportStyle style;
	GPtrArray *sections;
	/*
	 * The index of the first report section for the current part of the input, such as a file.
	 * That section's kind is NULL until a record arrives.
	 */
	size_t part;
};

static void section_free(void *data)
{
	Section *section = data;

	if (section->gathered)
		section->kind->free_gathered(section->gathered);
	g_ptr_array_unref(section->records);
	g_free(section->heading);
	g_free(section->subject);
	g_free(section->variant);
	g_free(section->about);
	g_free(section);
}

Report *report_new(const ReportStyle *style)
{
	Report *report = g_new(Report, 1);

	*report = (Report){ *style, .sections = g_ptr_array_new_with_free_func(section_free) };
	return report;
}

void report_free(Report *report)
{
	g_ptr_array_unref(report->sections);
	g_free(report);
}

static Section *add_section(Report *report)
{
	Section *section = g_new0(Section, 1);

	section->records = record_array_new();
	g_ptr_array_add(report->sections, section);
	return section;
}

void report_begin_part(Report *report, const char *heading)
{
	report->part = report->sections->len;
	if (heading)
		add_section(report)->heading = g_strdup(heading);
}

static Section *section_for(Report *report, const SectionKind *kind, const char *subject,
			    const char *variant)
{
	Section *section = NULL;

	for (size_t i = report->part; i < report->sections->len; i++) {
		section = report->sections->pdata[i];
		if (section->kind == kind && !g_strcmp0(section->subject, subject) &&
		    !g_strcmp0(section->variant, variant))
			return section;
	}
	if ((subject || variant) && report->sections->len - report->part >= MAX_SECTIONS_PER_PART)
		return section_for(report, &table_kind, NULL, NULL);
	if (!section || section->kind)
		section = add_section(report);
	section->kind = kind;
	section->subject = g_strdup(subject);
	section->about = g_strdup(subject);
	section->variant = g_strdup(variant);
	section->limit = report->style.limit ?: kind->limit;
	return section;
}

bool report_add(Record *record, void *report, G_GNUC_UNUSED GError **error)
{
	const SectionKind *kind = section_kind_of(record);
	bool has_subject = kind->subject && record_get(record, kind->subject).bytes;
	const char *subject = has_subject ? record_text(record, kind->subject) ?: "—" : NULL;
	Section *section =
		section_for(report, kind, subject, kind->variant ? kind->variant(record) : NULL);

	section->count++;
	if (section->kind->gather)
		section->kind->gather(section, record);
	else if (section->records->len < section->limit)
		g_ptr_array_add(section->records, record_ref(record));
	return true;
}

static void write_heading(Page *page, const Section *section)
{
	const char *default_heading = section->kind ? section->kind->headings[page->language] : "";

	PAGE_PRINTF(page, "%s", section->heading ?: default_heading);
	if (!section->about || section->heading)
		return;
	PAGE_SAY(page, "：", ": ");
	page_text_truncated(page, section->about, MAX_SUBJECT_CHARS);
}

/*
 * Writes the page's head. The Content-Security-Policy is a second guard after escaping: whatever a
 * record holds, the browser loads nothing and runs nothing.
 */
static void write_head(Page *page, const char *title)
{
	PAGE_PRINTF(page,
		    "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
		    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		    "style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'\">\n"
		    "<meta http-equiv=\"x-dns-prefetch-control\" content=\"off\">\n"
		    "<meta name=\"referrer\" content=\"no-referrer\">\n"
		    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		    "<title>%s</title>\n",
		    PAGE_TEXT(page, "zh-CN", "en"), title);
	g_string_append_printf(page->html, "<style>\n%s</style>\n</head>\n", report_style);
}

static void write_header(Page *page, const char *title, const Report *report)
{
	const GPtrArray *sections = report->sections;

	PAGE_PRINTF(page,
		    "<header>\n<h1>%s</h1>\n<p class=\"meta\"><span>%s</span><span>%s "
		    "%s</span></p>\n</header>\n",
		    title, report->style.subtitle ?: "", PAGE_TEXT(page, "生成于", "Made on"),
		    phrase_time(time_clock()).text);
	if (sections->len < 2)
		return;
	PAGE_PRINTF(page, "<nav>\n");
	for (size_t i = 0; i < sections->len; i++) {
		PAGE_PRINTF(page, "<a href=\"#section-%zu\">", i + 1);
		write_heading(page, sections->pdata[i]);
		PAGE_PRINTF(page, "</a>\n");
	}
	PAGE_PRINTF(page, "</nav>\n");
}

static void write_nothing(Page *page)
{
	PAGE_PRINTF(page, "<p class=\"nothing\">%s</p>\n",
		    PAGE_TEXT(page, "没有可显示的记录。", "There are no records to show."));
}

static bool write_section(Page *page, const Section *section, size_t number, GError **error)
{
	PAGE_PRINTF(page, "<section id=\"section-%zu\" class=\"%s\">\n<h2>", number,
		    section->kind && section->kind->wide ? "wide" : "half");
	write_heading(page, section);
	PAGE_PRINTF(page, "</h2>\n");
	if (!section->kind)
		write_nothing(page);
	else if (!section->kind->write(page, section, error))
		return false;
	PAGE_PRINTF(page, "</section>\n");
	return true;
}

static bool write_body(Page *page, const char *title, const Report *report, GError **error)
{
	PAGE_PRINTF(page, "<body>\n");
	write_header(page, title, report);
	PAGE_PRINTF(page, "<main>\n");
	for (size_t i = 0; i < report->sections->len; i++)
		if (!write_section(page, report->sections->pdata[i], i + 1, error))
			return false;
	if (!report->sections->len)
		write_nothing(page);
	PAGE_PRINTF(page, "</main>\n</body>\n");
	return true;
}

static const char *default_title(const Page *page, const Report *report)
{
	const Section *only = report->sections->len == 1 ? report->sections->pdata[0] : NULL;

	if (only && only->kind && only->kind->names_page && only->about)
		return only->about;
	return PAGE_TEXT(page, "稿库报告", "gaoku report");
}

GString *report_write(const Report *report, GError **error)
{
	g_autoptr(GString) html = g_string_new(NULL);
	Page *page = &(Page){ html, .language = report->style.language,
			      .story_pages = report->style.story_pages };
	const char *title = report->style.title ?: default_title(page, report);

	if (report->style.format == REPORT_DOCX) {
		g_autoptr(Docx) docx = page->docx = docx_new(page->language, title);

		return write_body(page, title, report, error) ? docx_finish(docx, html, error)
							      : NULL;
	}
	write_head(page, title);
	if (!write_body(page, title, report, error))
		return NULL;
	PAGE_PRINTF(page, "</html>\n");
	return g_steal_pointer(&html);
}
