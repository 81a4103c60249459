/*
 * Shows records as one HTML page that needs no network and no script, or as a Word document.
 *
 * A record's fields tell which kind of section it belongs to. The records of one kind from one part
 * of the input, such as a file, make a section. A section keeps only as many records as it will
 * show, and says how many it left out.
 */
#pragma once

#include "gaoku/core/language.h"
#include "gaoku/core/record.h"

typedef enum { REPORT_HTML, REPORT_DOCX } ReportFormat;

typedef struct {
	ReportFormat format;
	Language language;
	const char *title;    /* The report's title, or NULL for the default title. */
	const char *subtitle; /* The report's subtitle, or NULL for none. */
	/* The folder of the stories' timeline pages, relative to the report, or NULL for none. */
	const char *story_pages;
	/*
	 * The most items to show in a section of the report, or 0 to use the default for each kind
	 * of section.
	 */
	size_t limit;
} ReportStyle;

typedef struct Report Report;

Report *report_new(const ReportStyle *style);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/*
 * Begins a new part of the input, such as a file. If `heading` is not NULL, it names the part's
 * first section, which is shown even if it has no records.
 */
void report_begin_part(Report *report, const char *heading);
/* Adds any record to the report. It has the signature of a RecordFn. */
bool report_add(Record *record, void *report, GError **error);

/* Returns the report's bytes. It fails if a graph cannot be drawn or a temporary file written. */
GString *report_write(const Report *report, GError **error);
