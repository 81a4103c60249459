/* The parts of read_rows(). They look ahead in a source, and take text only once it is understood.
 */
#pragma once

#include "gaoku/rows.h"

/* A line of the unread text, without its ending. It is valid until the source is used again. */
typedef struct {
	const char *text; /* NULL at the end */
	size_t size;	  /* over the record limit if the line is, and then not the whole */
	size_t next;	  /* where the next line begins */
} Line;

/* Shows the line that begins `offset` bytes into the unread text, without any BOM. */
bool line_peek(Source *source, size_t offset, Line *line, GError **error);
/* Takes the next line, which is over the limit, and rejects it. */
bool line_reject_long(Source *source, Sink *sink, GError **error);

/* One row of a table. */
typedef struct {
	GStrv cells;	/* not checked to be UTF-8 */
	size_t count;	/* of cells */
	size_t filled;	/* the same, without the empty ones at the end */
	size_t next;	/* where the next row begins */
	bool is_broken; /* a quote is not closed, or more of the cell follows it */
	bool had_nul;	/* it is a space now, since it would cut its cell short */
} Row;

void row_clear(Row *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, row_clear)

/* Splits the row that begins at `offset`. If `quoting` is off, quotes are text, and a row a line.
 */
bool row_peek(Source *source, size_t offset, char separator, bool quoting, Row *row,
	      GError **error);
/* The cells as names: trimmed, and with U+FFFD for what is not UTF-8. */
GStrv row_names(const Row *row);

/* The line that is likeliest to be a table's header. */
typedef struct {
	size_t offset;
	char separator;	      /* 0 if there is no text at all */
	size_t filled, known; /* its cells, and the fields that they stand for */
	bool has_key;
	bool met_json; /* the search ended at a line that opens an object */
} Header;

bool header_find(Source *source, const Rows *rows, Header *header, GError **error);

/* These hand over records as they were read. The first makes the matcher's choice. */
bool read_table(Source *source, Sink *sink, const Header *header, Matcher *matcher, GError **error);
bool read_json(Source *source, Sink *sink, GError **error);
