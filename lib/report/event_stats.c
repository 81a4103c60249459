/*
 * Shows the output of `events stats` in a report: article counts over time or by type, with the
 * articles that are filed as supplementary material in a second colour.
 */
#include "section.h"

static bool has_counts(const Record *record)
{
	return has_number(record, "events") && has_number(record, "articles");
}

static bool is_by_period(const Record *record)
{
	return has_counts(record) && record_get(record, "period").bytes;
}

static bool is_by_type(const Record *record)
{
	return has_counts(record) && record_get(record, "materialType").bytes;
}

static const char *length_of_period(const Record *record)
{
	return period_names[period_of_name(record_text_or_empty(record, "period"))];
}

#define NORMAL_LABEL(page) PAGE_TEXT(page, "正常稿", "Normal")
#define SUPPLEMENT_LABEL(page) PAGE_TEXT(page, "补充稿", "Supplement")

static bool write_by_period(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	const char *const fields[] = {
		"period", "events", "articles", "normal", "supplement", NULL
	};
	const char *const labels[] = { PAGE_TEXT(page, "时段", "Period"),
				       PAGE_TEXT(page, "事件", "Events"),
				       PAGE_TEXT(page, "稿件", "Articles"), NORMAL_LABEL(page),
				       SUPPLEMENT_LABEL(page) };

	page_note(page, PAGE_TEXT(page, "已归档的稿件，按事件的时间计。",
				  "Filed articles, counted at the time of their event."));
	PAGE_PRINTF(page, "<dl class=\"totals\">");
	for (size_t i = 1; fields[i]; i++)
		page_total(page, labels[i], phrase_number(section_sum(section, fields[i])));
	PAGE_PRINTF(page, "</dl>\n");
	chart_legend(page, NORMAL_LABEL(page), SUPPLEMENT_LABEL(page));
	chart_columns(page, section->records, &(ColumnFields){ "articles", .part = "supplement" },
		      UNIT_ARTICLE);
	chart_figures(page, section, fields, labels);
	return true;
}

static bool write_by_type(Page *page, const Section *section, G_GNUC_UNUSED GError **error)
{
	double max = section_max(section, "articles");

	chart_legend(page, NORMAL_LABEL(page), SUPPLEMENT_LABEL(page));
	PAGE_PRINTF(page, "<ol class=\"bars\">\n");
	for (size_t i = 0; i < section->records->len; i++) {
		const Record *row = section->records->pdata[i];
		const char *type = record_text(row, "materialType");
		double articles = amount_of(row, "articles");

		PAGE_PRINTF(page, "<li>");
		chart_bar(page,
			  &(Bar){ type ?: PAGE_TEXT(page, "未分类", "No type"), articles, max,
				  amount_of(row, "supplement"),
				  .figure = phrase_number(articles).text,
				  .note = phrase_count(page, amount_of(row, "events"), UNIT_EVENT)
						  .text });
		PAGE_PRINTF(page, "</li>\n");
	}
	PAGE_PRINTF(page, "</ol>\n");
	page_left_out(page, section->records->len, section->count, UNIT_RECORD);
	return true;
}

const SectionKind stats_by_period_kind = {
	.headings = { "事件与稿件", "Events and articles" },
	.matches = is_by_period,
	.subject = "materialType",
	.variant = length_of_period,
	.limit = 5000,
	.write = write_by_period,
};

const SectionKind stats_by_type_kind = {
	.headings = { "稿件类型", "Material types" },
	.matches = is_by_type,
	.limit = 50,
	.write = write_by_type,
};
