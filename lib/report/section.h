/*
 * Declares the kinds of section in a report, and the helpers that write their HTML. To add a kind,
 * define a SectionKind in a file of its own and list it in section_kinds.c. All markup is written
 * by markup_printf(), which escapes text. It must be well-formed XML, since a Word document is made
 * from it.
 */
#pragma once

#include "docx.h"
#include "gaoku/core/times.h"
#include "gaoku/core/urls.h"
#include "gaoku/graph/drawing.h"
#include "gaoku/report/report.h"

typedef struct SectionKind SectionKind;

typedef struct {
	const SectionKind *kind;
	/* The section's heading, or NULL to use the default heading for its kind of section. */
	char *heading;
	/*
	 * The value that all the section's records have in the field by which they are grouped, or
	 * NULL if they are not grouped.
	 */
	char *subject;
	/*
	 * The value that separates this section from others of its kind, such as days rather than
	 * months, or NULL. It comes from the `variant` callback.
	 */
	char *variant;
	/*
	 * The text that is shown after the section's heading. It defaults to the value by which the
	 * section's records are grouped.
	 */
	char *about;
	size_t count; /* how many records the section has received */
	size_t limit; /* The most items to show in this section of the report. */
	/*
	 * The section's first `limit` records. They are not kept here if the kind of section has
	 * its own `gather` callback.
	 */
	GPtrArray *records;
	void *gathered;
} Section;

typedef struct {
	GString *html;
	Language language;
	const char *story_pages; /* as in ReportStyle */
	Docx *docx;		 /* The Word document that the HTML is for, or NULL for a page. */
} Page;

struct SectionKind {
	const char *headings[LANGUAGE_COUNT];
	bool (*matches)(const Record *record);
	/*
	 * The name of a field by which records are grouped, or NULL. Each value of the field gets a
	 * report section of its own.
	 */
	const char *subject;
	/*
	 * An optional callback that returns a key for a record. Records with different keys, such
	 * as daily and monthly counts, cannot share a chart and go into separate sections.
	 */
	const char *(*variant)(const Record *record);
	size_t limit;
	bool wide;	 /* true if the section takes the full width of the page */
	bool names_page; /* true if a page with only this section is titled with its `about` */
	/*
	 * An optional callback that receives every record of a report section, and keeps what the
	 * section needs in `gathered`.
	 */
	void (*gather)(Section *section, Record *record);
	GDestroyNotify free_gathered;
	bool (*write)(Page *page, const Section *section, GError **error);
};

/* The fallback kind of report section: a plain table of the records that no other kind matches. */
extern const SectionKind table_kind;

/* Returns the kind of section that a record belongs to, which is never NULL. */
const SectionKind *section_kind_of(const Record *record);

static inline bool has_number(const Record *record, const char *name)
{
	return json_type(record_get(record, name)) == JSON_NUMBER;
}

/* Returns a field's number, or 0 if the field is missing, not a number, or negative. */
double amount_of(const Record *record, const char *name);
/*
 * Returns a record's tenant. It is used to give each tenant separate report sections, since two
 * tenants' projects may share an id.
 */
const char *tenant_of(const Record *record);
/*
 * Shows `name` in a report section's heading, instead of the value by which its records are
 * grouped. It has an effect only when called for the section's first record.
 */
void section_set_name(Section *section, const char *name);
/* Returns the `reports` of a story or an event as a new array of records. */
GPtrArray *reports_newest_first(const Record *item);
double section_max(const Section *section, const char *name);
double section_sum(const Section *section, const char *name);

/*
 * The following helpers format numbers, times, links and tables. The functions are defined in
 * formatting.c.
 */

#define PAGE_TEXT(page, chinese, english) ((page)->language == LANGUAGE_ZH ? (chinese) : (english))
#define PAGE_PRINTF(page, ...) markup_printf((page)->html, __VA_ARGS__)
/*
 * Writes formatted text to the page, using the Chinese or the English format string according to
 * the page's language. Both formats must take the same arguments.
 */
#define PAGE_SAY(page, chinese, english, ...) \
	PAGE_PRINTF(page, PAGE_TEXT(page, chinese, english), ##__VA_ARGS__)

typedef struct {
	char text[64];
} Phrase;

typedef enum {
	UNIT_ARTICLE,
	UNIT_EVENT,
	UNIT_TIME,
	UNIT_WORD,
	UNIT_NAME,
	UNIT_RECORD,
	UNIT_DAY,
	UNIT_MENTION
} Unit;

/* Formats a number with thousands separators, as in "18,358". */
Phrase phrase_number(double number);
/* Formats a number with its unit, as in "18,358 篇" or "18,358 articles". */
Phrase phrase_count(const Page *page, double number, Unit unit);
/* Formats a time as "2024-03-01 08:30", midnight as the day alone, and TIME_NONE as "". */
Phrase phrase_time(Time time);

/* Writes a paragraph of small print. */
void page_note(Page *page, const char *text);
/* Writes one labelled figure of a <dl class="totals">. */
void page_total(Page *page, const char *label, Phrase figure);
/* Writes a note on how many items were left out of a section, if any were. */
void page_left_out(Page *page, size_t shown, size_t count, Unit unit);
/* Writes at most `max_chars` characters of a text, and an ellipsis if there are more. */
void page_text_truncated(Page *page, const char *text, size_t max_chars);
/* Writes a text, as a link if the URL is HTTP or HTTPS. */
void page_link(Page *page, const char *text, const char *url);
/* Writes a list of articles' days and titles, or nothing if there are no articles. */
void page_headlines(Page *page, Json articles);
/* Draws a graph with its legend. It fails if Graphviz does. */
bool page_drawing(Page *page, const Drawing *drawing, GError **error);
/* Writes a table of the records' fields. If `labels` is NULL, the field names head the columns. */
void page_table(Page *page, const GPtrArray *records, const char *const *fields,
		const char *const *labels);

/*
 * The following types and functions draw bar and column charts. The functions are defined in
 * charts.c.
 */

typedef struct {
	const char *label;
	double value, max;
	/* The portion of the bar's `value` that is drawn in a second colour. */
	double part;
	const char *colour; /* The bar's colour, or NULL for the default colour. */
	/* The number and the remark that are shown after a bar of the chart. `note` may be NULL. */
	const char *figure, *note;
} Bar;

/* Writes the contents of one item of an <ol class="bars">. */
void chart_bar(Page *page, const Bar *bar);
/* Writes a legend that says what the two colours of a chart mean. */
void chart_legend(Page *page, const char *first, const char *second);

/* Returns the name of the field that holds a record's day, month or other period, or NULL. */
const char *period_field(const Record *record);
/* Returns the kind of period that a name such as "2024Q1" has. A week is named like a day. */
Period period_of_name(const char *text);
/*
 * Numbers a period, such as "2024-03", so that consecutive periods differ by one.
 * Returns -1 if the text is not a period.
 */
int period_number(const char *text);

/*
 * Names the record fields that a column chart draws: one for a column's height, and optional ones
 * for the segments at its top and bottom.
 */
typedef struct {
	const char *value, *part, *foot;
} ColumnFields;

typedef struct {
	int number; /* The column's place on the time axis. */
	const char *period;
	double value, part, foot;
} ChartColumn;

/* If every column is of a Monday, renumbers them as weeks so that they stand side by side. */
void chart_renumber_weeks(ChartColumn *columns, size_t count);
/* Draws a column for each record, along a time axis. */
void chart_columns(Page *page, const GPtrArray *records, const ColumnFields *stack, Unit unit);
/* Writes the numbers behind a column chart as a table that is folded away. */
void chart_figures(Page *page, const Section *section, const char *const *fields,
		   const char *const *labels);

/* The following functions draw for a Word document. They are defined in docx_figures.c. */

/* Draws ChartColumns on a scale that ends at `top`. With no `stack`, it is small and has no axes.
 */
void docx_chart(Page *page, const GArray *columns, const ColumnFields *stack, double top);
bool docx_drawing(Page *page, const Drawing *drawing, GError **error);
