/*
 * Writes rows of JSON values as an Excel workbook (.xlsx), with a frozen header and a filter.
 *
 * Rows wait in a temporary file until the columns are known, so memory does not grow with them.
 * Nothing is cut: text too long for a cell continues in further columns, and rows that do not fit
 * in a sheet continue in another.
 */
#pragma once

#include "gaoku/core/files.h"
#include "gaoku/core/json.h"
#include "gaoku/core/language.h"

typedef struct Spreadsheet Spreadsheet;

/* Fails with EX_UNAVAILABLE if the library that writes workbooks cannot be loaded. */
bool spreadsheet_check_available(GError **error);

Spreadsheet *spreadsheet_new(void);
void spreadsheet_free(Spreadsheet *workbook);

/* Sets the next cell of the current row. A row may have more cells than those before it. */
void spreadsheet_add_cell(Spreadsheet *workbook, Json value);
bool spreadsheet_end_row(Spreadsheet *workbook, GError **error);

/*
 * Returns the workbook as a temporary file, ready to be read. `fields` has the name of each
 * column's field, which tells whether its values may be numbers or dates. `headers` has its header.
 */
FILE *spreadsheet_finish(Spreadsheet *workbook, const GPtrArray *fields, char **headers,
			 Language language, GError **error);
