/* Writes records as NDJSON, CSV, an aligned table or a workbook, and checks every write. */
#pragma once

#include "gaoku/core/files.h"
#include "gaoku/core/language.h"
#include "gaoku/core/record.h"

typedef enum { FORMAT_AUTO = -1, FORMAT_NDJSON, FORMAT_CSV, FORMAT_TABLE, FORMAT_XLSX } Format;
extern const char *const format_names[];

typedef struct {
	/*
	 * The output format, as a Format value. FORMAT_AUTO prints a list as a table on a terminal.
	 */
	int format;
	const char *fields; /* the field paths to print, separated by commas; NULL for all */
	/*
	 * The fields that a table shows by default, or "" for all fields. It is NULL if the output
	 * is not a list.
	 */
	const char *columns;
	/* If true, a table or a workbook has every field, even those that only programs read. */
	bool all_fields;
	Language language; /* the language of the headers */
	bool bom;
	AtomicFile *file; /* where to write, or NULL for stdout; the caller commits and frees it */
} OutputStyle;

typedef struct Output Output;

/* Fails if the style cannot be written, as a workbook cannot to a terminal. */
bool output_check_style(const OutputStyle *style, GError **error);

Output *output_new(const OutputStyle *style);
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)

bool output_record(Output *output, const Record *record, GError **error);
/* Writes text that the program has formatted itself. A workbook cannot hold it. */
bool output_text(Output *output, const char *text, size_t size, GError **error);
/* Writes all buffered output. Nothing may be added afterwards. */
bool output_finish(Output *output, GError **error);
/* Passes on a warning for each of OutputStyle.fields that none of the written records had. */
void output_warn_of_absent_fields(const Output *output, void (*say)(const char *, void *),
				  void *data);

/* Appends a CSV cell, quoted if it holds the separator, a quote or a line break. */
void csv_append_cell(GString *out, const char *text, char separator);
/* Returns a CSV cell without the apostrophe that stops a spreadsheet running it as a formula. */
const char *csv_unguarded(const char *cell);
