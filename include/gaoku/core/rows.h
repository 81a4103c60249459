/*
 * Reads records from NDJSON, from JSON objects or arrays in any layout, from tables separated
 * by commas, semicolons or tabs, and from .xlsx workbooks. The format is detected from the content.
 *
 * A table row becomes a record of strings that are named by the header. Empty cells are omitted.
 */
#pragma once

#include "gaoku/core/column_mapping.h"
#include "gaoku/core/office_package.h"
#include "gaoku/core/reader.h"

/*
 * Reads records from a table or from JSON, given a RowSchema as its settings. Columns that match
 * the schema are renamed to its fields, and other columns are kept. A table with none of the
 * required (key) columns fails with EX_DATAERR, listing its columns; a JSON record with none is
 * rejected. The callback may change the record, because a rejected record is saved as it was read.
 */
bool read_rows(InputSource *source, Sink *sink, void *rows, GError **error);
/* Reads a workbook that is already open, as read_rows() does. */
bool read_workbook(OfficePackage *package, Sink *sink, const RowSchema *rows, GError **error);

/*
 * Callbacks that add XML feeds and wrapped JSON to the formats of read_rows(). The JSON that they
 * are shown may be cut short, malformed, or followed by more text.
 */
typedef struct {
	Reader read_feed;
	void *feed_settings;
	/* Returns true if an object is no record itself, but has records in its members. */
	bool (*is_wrapper)(Json object, void *data);
	/* Returns true if a wrapper's member is a record or a wrapper, or a list of those. */
	bool (*holds_records)(Json key, Json value, void *data);
	/* Receives an outermost wrapper before its records, and a missing value after them. */
	void (*enter)(Json wrapper, void *data);
	/* May change a JSON record before its columns are chosen. */
	void (*adapt)(Record *record, void *data);
	void *data;
} ExportFormats;

bool rows_read_with_exports(InputSource *source, Sink *sink, const RowSchema *rows,
			    const ExportFormats *exports, GError **error);

/* A cell's trimmed UTF-8 text, not NUL-terminated. The size is 0 for a missing or blank cell. */
typedef struct {
	const char *text;
	size_t size;
} CellText;

typedef struct {
	/* The columns to read. This schema must have no FIELD=COLUMN mappings. */
	const RowSchema *rows;
	/*
	 * A callback that receives one cell for each wanted column, in order. EX_DATAERR rejects
	 * the row, and any other error ends the run.
	 */
	bool (*take)(const CellText *cells, Origin origin, void *data, GError **error);
	void *data;
} CellHandler;

/*
 * Reads only the wanted columns of each row, several times as fast as read_rows(). The settings are
 * a CellHandler, whose callback replaces the sink's. A rejected row may be reported without its raw
 * bytes.
 */
bool read_cells(InputSource *source, Sink *sink, void *cells, GError **error);

/* Sets *is_rows if the input clearly starts with JSON or a table header. Consumes nothing. */
bool rows_recognise(InputSource *source, const RowSchema *rows, bool *is_rows, GError **error);
/* Sets *resembles if nearly all the first lines have one number of cells. Consumes nothing. */
bool rows_resemble_table(InputSource *source, bool *resembles, GError **error);
