/* Decides how a JSON value is held in a cell of a workbook: as text, a number or a date. */
#pragma once

#include "gaoku/core/json.h"

typedef enum {
	CELL_TEXT,
	CELL_INTEGER,
	CELL_DECIMAL,
	CELL_BOOLEAN,
	CELL_DATE,
	CELL_DATE_TIME,
	CELL_TYPE_COUNT,
} CellType;

typedef struct {
	CellType type;
	double number; /* The value, unless it is text. A date counts days as Excel does. */
} Cell;

/* Returns the most specific type that holds a value without loss. */
Cell cell_of(Json value);

/*
 * Sets `part` to as much of the text as one cell holds, with the escapes of ECMA-376's ST_Xstring,
 * and returns the rest of the text.
 */
const char *cell_take_text(GString *part, const char *text);
