/*
 * Records from files as people keep them: NDJSON, a JSON array, or a table with commas,
 * semicolons or tabs. A table's row becomes a record of strings, named by the header.
 */
#pragma once

#include "gaoku/reader.h"

/* A field, and the columns that stand for it. Names match whatever their case, width or spacing. */
typedef struct {
	const char *field;
	const char *const *aliases; /* the likeliest first; NULL-terminated, or NULL */
	bool key;		    /* a file must have a column for at least one key field */
} Column;

/* The settings of read_rows(). */
typedef struct {
	const Column *columns; /* ends with { 0 } */
} Rows;

/*
 * A Reader. Columns that stand for a field are renamed to it; others are kept as they are. A file
 * with no key column fails with EX_DATAERR and a list of the columns that it has.
 */
bool read_rows(Source *source, Sink *sink, void *rows, GError **error);
