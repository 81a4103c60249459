/*
 * Declares the internal functions of the table and JSON reader, read_rows(). They peek at input and
 * consume it only once it is understood.
 */
#pragma once

#include "gaoku/core/rows.h"

/* A line of unread text, without its ending. It is valid until the input is next used. */
typedef struct {
	const char *text; /* The text of the line, or NULL at the end of the input. */
	/*
	 * The line's length in bytes. For an oversized line it exceeds the size limit for records,
	 * but may be less than the full length.
	 */
	size_t size;
	size_t next; /* The offset of the next line in the unread input. */
} Line;

/* Peeks at the line that begins `offset` bytes into the unread text, skipping any BOM. */
bool line_peek(InputSource *source, size_t offset, Line *line, GError **error);
/* Consumes and rejects an oversized line. `known` holds a table row's first fields, or is NULL. */
bool line_reject_long(InputSource *source, Sink *sink, const Record *known, GError **error);

/* One row of a table, split into cells. */
typedef struct {
	GStrv cells;   /* The text of the row's cells, which may be invalid UTF-8. */
	size_t count;  /* The number of cells in the row. */
	size_t filled; /* the number of cells, not counting empty cells at the end */
	size_t next;   /* The offset of the next row in the unread input. */
	/*
	 * True if the row's quoting is malformed: a quote is unclosed, or text follows a closing
	 * quote.
	 */
	bool is_broken;
	bool had_nul; /* a NUL byte in a cell was replaced with a space */
} Row;

void row_clear(Row *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, row_clear)

/* Peeks at the row at `offset`. Without `quoting`, quotes are plain text and a row is one line. */
bool row_peek(InputSource *source, size_t offset, char separator, bool quoting, Row *row,
	      GError **error);
/* Returns the cells as column names: trimmed, and with invalid UTF-8 replaced by U+FFFD. */
GStrv row_names(const Row *row);
/* Returns a row that borrows the names, which may be NULL, as its cells. */
Row row_of_names(char *const *names);

enum { MAX_HEADER_SEARCH_LINES = 50 };

/* Describes the line that is most likely to be a table's header. */
typedef struct {
	size_t offset;
	/* The character that separates the table's cells, or 0 if the input has no text. */
	char separator;
	/*
	 * How many cells the header line has, and how many of them are the name of a wanted field.
	 */
	size_t filled, known;
	bool has_key;
	/* True if the search for a table header stopped at a line that starts a JSON object. */
	bool met_json;
} Header;

bool header_find(InputSource *source, const RowSchema *rows, Header *header, GError **error);
/* Sets what a header holds from a row's cells, for which it chooses the matcher's columns. */
void header_score(const Row *row, ColumnMatcher *matcher, Header *header);
/* Returns true if no later row need be tried. */
bool header_is_certain(const Header *header);
bool header_is_likelier(const Header *later, const Header *earlier);

/* The fast path of read_cells(), for simple lines. See rows_fast_path.c. */
typedef struct RowFastPath RowFastPath;

RowFastPath *fast_path_new(const CellHandler *wanted, Sink *sink);
void fast_path_free(RowFastPath *fast_path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RowFastPath, fast_path_free)

/*
 * To tell the fast row parser which columns to expect, reset it and then add each column. The
 * columns must already have been matched to fields.
 */
void fast_path_reset(RowFastPath *fast_path);
void fast_path_add_column(RowFastPath *fast_path, ColumnMatcher *matcher, const char *column);
/*
 * The split functions return true if a line is simple enough for the fast row parser.
 * fast_path_take() then consumes `size` bytes and passes the cells to the callback.
 */
bool fast_path_split_row(RowFastPath *fast_path, Line line, char separator);
bool fast_path_split_object(RowFastPath *fast_path, Line line);
bool fast_path_take(RowFastPath *fast_path, InputSource *source, size_t size, GError **error);
/*
 * Passes the wanted cells of a record to the callback, for a row that the fast parser could not
 * handle. The record's columns must already be renamed.
 */
bool fast_path_take_record(RowFastPath *fast_path, const Record *record, GError **error);

/* Where the rows of a table go. The fast path may be NULL. */
typedef struct {
	const RowSchema *rows;
	Sink *sink;
	ColumnMatcher *matcher;
	RowFastPath *fast_path;
} TableTarget;

/* Turns rows into records. read_table() uses one for text, and read_sheets() one for each sheet. */
typedef struct TableReader TableReader;

TableReader *table_reader_new(const TableTarget *target);
void table_reader_free(TableReader *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TableReader, table_reader_free)

/* Matches a header's columns to the wanted fields, and fails if one that is needed is missing. */
bool table_choose_columns(TableReader *table, const Row *header, GError **error);
bool table_take_sheet_row(TableReader *table, const Row *row, Origin origin, GError **error);

/*
 * These functions read a table, a workbook or JSON, and pass each record to the sink with its
 * original column names. Simple lines go to the fast parser instead, if one is given. The first two
 * also match the header's columns to the wanted fields.
 */
bool read_table(InputSource *source, const Header *header, const TableTarget *target,
		GError **error);
bool read_sheets(OfficePackage *package, const TableTarget *target, GError **error);
bool read_json(InputSource *source, Sink *sink, RowFastPath *fast_path,
	       const ExportFormats *exports, GError **error);
