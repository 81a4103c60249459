/*
 * Records from files as people keep them: NDJSON, JSON objects or an array of them in any layout,
 * or a table with commas, semicolons or tabs. The content tells which. A table's row becomes a
 * record of strings, named by the header, without the cells that are empty.
 */
#pragma once

#include "gaoku/columns.h"
#include "gaoku/reader.h"

/*
 * A Reader, whose settings are Rows. Columns that stand for a field are renamed to it; others are
 * kept as they are. A table with no key column fails with EX_DATAERR and a list of the columns
 * that it has; a JSON record with none is rejected so. The sink may change the record that it
 * takes: a reject is the record as it was read.
 */
bool read_rows(Source *source, Sink *sink, void *rows, GError **error);

/* Whether the text plainly begins with JSON or with a table's header. Nothing is taken. */
bool rows_recognise(Source *source, const Rows *rows, bool *is_rows, GError **error);
