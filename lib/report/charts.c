/*
 * Draws a report's bar and column charts. Their labels are HTML text, so they keep their size when
 * a chart is stretched.
 */
#include "section.h"

#include <math.h>
#include <stdlib.h>

enum { MAX_LABELLED_COLUMNS = 12, MAX_SPACED_COLUMNS = 120 };
/* A Word document cannot fold the figures of a chart away, so it leaves out a long list of them. */
enum { MAX_UNFOLDED_FIGURES = 62 };

static double percent(double value, double max)
{
	return max > 0 ? 100 * fmin(value / max, 1) : 0;
}

void chart_bar(Page *page, const Bar *bar)
{
	PAGE_PRINTF(
		page,
		"<span class=\"label\">%s</span><span class=\"bar\"><i style=\"width:%.1f%%%s%s\">",
		bar->label, percent(bar->value, bar->max), bar->colour ? ";background:" : "",
		bar->colour ?: "");
	if (bar->part > 0)
		PAGE_PRINTF(page, "<i style=\"width:%.1f%%\"></i>", percent(bar->part, bar->value));
	PAGE_PRINTF(page, "</i></span><span class=\"figure\">%s</span><small>%s</small>",
		    bar->figure, bar->note ?: "");
}

void chart_legend(Page *page, const char *first, const char *second)
{
	PAGE_PRINTF(page,
		    "<ul class=\"legend\"><li><i class=\"first\"></i>%s</li>"
		    "<li><i class=\"second\"></i>%s</li></ul>\n",
		    first, second);
}

const char *period_field(const Record *record)
{
	for (const char *const *name = period_names; *name; name++)
		if (record_get(record, *name).bytes)
			return *name;
	return record_get(record, "period").bytes ? "period" : NULL;
}

Period period_of_name(const char *text)
{
	size_t length = strlen(text);

	if (length < strlen("2024-03"))
		return length == strlen("2024Q1") && text[4] == 'Q' ? PERIOD_QUARTER : PERIOD_YEAR;
	if (length < strlen("2024-03-01"))
		return PERIOD_MONTH;
	return length == strlen("2024-03-01T09") ? PERIOD_HOUR : PERIOD_DAY;
}

int period_number(const char *text)
{
	int year = text && strlen(text) >= strlen("2024") ? atoi(text) : 0;

	if (year < 1 || year > 9999)
		return -1;

	Period period = period_of_name(text);
	int month = period <= PERIOD_MONTH ? atoi(text + strlen("2024-")) : 1;
	int day = period <= PERIOD_DAY ? atoi(text + strlen("2024-03-")) : 1;
	GDate date = { 0 };

	if (period == PERIOD_QUARTER)
		return strchr("1234", text[5]) ? year * 4 + text[5] - '1' : -1;
	if (!g_date_valid_dmy(day, month, year))
		return -1;
	if (period >= PERIOD_MONTH)
		return period == PERIOD_YEAR ? year : year * 12 + month;
	g_date_set_dmy(&date, day, month, year);

	int days = (int)g_date_get_julian(&date);

	return period == PERIOD_HOUR ? days * 24 + atoi(text + strlen("2024-03-01T")) : days;
}

static int by_number(const void *a, const void *b)
{
	return ((const ChartColumn *)a)->number - ((const ChartColumn *)b)->number;
}

void chart_renumber_weeks(ChartColumn *columns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (period_of_name(columns[i].period) != PERIOD_DAY || columns[i].number % 7 != 1)
			return;
	for (size_t i = 0; i < count; i++)
		columns[i].number /= 7;
}

static GArray *columns_of(const GPtrArray *records, const ColumnFields *stack)
{
	GArray *columns = g_array_new(false, false, sizeof(ChartColumn));

	for (size_t i = 0; i < records->len; i++) {
		const Record *record = records->pdata[i];
		const char *period = record_text(record, period_field(record));
		ChartColumn column = { period_number(period), period,
				       amount_of(record, stack->value),
				       stack->part ? amount_of(record, stack->part) : 0,
				       stack->foot ? amount_of(record, stack->foot) : 0 };

		if (column.number >= 0)
			g_array_append_val(columns, column);
	}
	g_array_sort(columns, by_number);
	chart_renumber_weeks((ChartColumn *)columns->data, columns->len);
	return columns;
}

/* Returns the top of a chart's scale: a round, even number no less than the tallest column. */
static double top_of_scale(const GArray *columns)
{
	double max = 2;

	for (size_t i = 0; i < columns->len; i++)
		max = fmax(max, g_array_index(columns, ChartColumn, i).value);

	double step = 2 * pow(10, floor(log10(max / 2)));

	return ceil(max / step) * step;
}

static void write_column(Page *page, const ChartColumn *column, int first, int span, double top,
			 Unit unit)
{
	PAGE_PRINTF(page, "<i style=\"left:%.3f%%;height:%.1f%%\" title=\"%s: %s\">",
		    percent(column->number - first, span), percent(column->value, top),
		    column->period, phrase_count(page, column->value, unit).text);
	if (column->part > 0)
		PAGE_PRINTF(page, "<i style=\"height:%.1f%%\"></i>",
			    percent(column->part, column->value));
	if (column->foot > 0)
		PAGE_PRINTF(page, "<i class=\"foot\" style=\"height:%.1f%%\"></i>",
			    percent(column->foot, column->value));
	if (span <= MAX_LABELLED_COLUMNS)
		PAGE_PRINTF(page, "<b>%s</b>", phrase_number(column->value).text);
	PAGE_PRINTF(page, "</i>\n");
}

void chart_columns(Page *page, const GPtrArray *records, const ColumnFields *stack, Unit unit)
{
	g_autoptr(GArray) columns = columns_of(records, stack);

	if (!columns->len)
		return;

	const ChartColumn *first = &g_array_index(columns, ChartColumn, 0),
			  *last = first + columns->len - 1;
	int span = last->number - first->number + 1;
	double top = top_of_scale(columns);

	if (page->docx) {
		docx_chart(page, columns, stack, top);
		return;
	}
	PAGE_PRINTF(page,
		    "<div class=\"columns\" style=\"--span:%d;--fill:%s\">\n<div class=\"scale\">"
		    "<span>%s</span><span>%s</span><span>0</span></div>\n<div class=\"plot\">\n",
		    span, span > MAX_SPACED_COLUMNS ? "1" : ".72", phrase_number(top).text,
		    phrase_number(top / 2).text);
	for (const ChartColumn *column = first; column <= last; column++)
		write_column(page, column, first->number, span, top, unit);
	PAGE_PRINTF(page, "</div>\n<div class=\"axis\"><span>%s</span>", first->period);
	if (span > 1)
		PAGE_PRINTF(page, "<span>%s</span>", last->period);
	PAGE_PRINTF(page, "</div>\n</div>\n");
}

void chart_figures(Page *page, const Section *section, const char *const *fields,
		   const char *const *labels)
{
	if (!page->docx || section->records->len <= MAX_UNFOLDED_FIGURES) {
		PAGE_PRINTF(page, "<details><summary>%s</summary>\n",
			    PAGE_TEXT(page, "各时段的数字", "The figures"));
		page_table(page, section->records, fields, labels);
		PAGE_PRINTF(page, "</details>\n");
	}
	page_left_out(page, section->records->len, section->count, UNIT_RECORD);
}
