/* Reads the sheets of an .xlsx workbook as rows of text. */
#pragma once

#include "../rows_private.h"
#include "gaoku/core/office_package.h"

typedef struct {
	/* An interned name such as "news.xlsx[Sheet1]", which stands for the file in messages. */
	const char *name;
	const char *part;
	bool is_hidden;
} Sheet;

typedef struct Workbook Workbook;

/* Reads a workbook's list of sheets, its styles and its shared strings. */
Workbook *workbook_open(OfficePackage *package, GError **error);
void workbook_free(Workbook *workbook);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workbook, workbook_free)

/* Returns the array of Sheet, in the order of their tabs. */
const GArray *workbook_sheets(const Workbook *workbook);

/*
 * Receives a row that is not empty, and may take its cells. A row over the size limit of a record
 * has `is_broken` set, and lacks the cells that did not fit. Returning false without an error skips
 * the rest of the sheet.
 */
typedef bool (*SheetRowFn)(Row *row, size_t number, void *data, GError **error);

/* The cells of one kind that a sheet's reader should be warned about. */
typedef struct {
	size_t count, first_row;
} CellTally;

typedef struct {
	CellTally errors;     /* Cells such as #N/A, which are read as empty. */
	CellTally uncomputed; /* Formulas with no stored result, which are read as empty. */
	CellTally rounded;    /* Numbers whose last digits the spreadsheet has lost. */
} SheetFlaws;

bool workbook_read_sheet(Workbook *workbook, const Sheet *sheet, SheetRowFn take, void *data,
			 SheetFlaws *flaws, GError **error);
