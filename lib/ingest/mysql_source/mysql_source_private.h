/* Declares the types and functions that the files of lib/ingest/mysql_source share. */
#pragma once

#include "gaoku/ingest/clean.h"
#include "gaoku/ingest/mysql_source.h"
#include "gaoku/ingest/source_checkpoint.h"
#include "gaoku/net/mysql.h"
#include "gaoku/store/articles.h"

#include <stdio.h>

/* settings.c reads a [source NAME] section, and checks what it can without the server. */

typedef struct {
	char *section;
	DatabaseAddress address;
	char *from; /* The table name or subquery that follows FROM in the source's SQL queries. */
	const char *cursor, *deleted, *prefix;
	/*
	 * True if the setting "deleted" is unset, so that the column that marks deleted rows is
	 * detected by its name.
	 */
	bool detects_deleted;
	bool ignores_deletions;
	GStrv map;
	/*
	 * Maps each normalised value of the source's status column to the name of an article
	 * status.
	 */
	GHashTable *statuses;
	GTimeZone *zone;
	size_t batch;
	/*
	 * How far before the checkpoint an incremental read starts, as a time span. It is negative
	 * if the overlap is not given in that form.
	 */
	Time overlap_span;
	/*
	 * How far before the checkpoint an incremental read starts, as a plain number. It is
	 * negative if the overlap is not given in that form.
	 */
	int64_t overlap_count;
	/* A hash of the settings that decide how a row becomes an article. */
	uint64_t mapping_hash;
	/*
	 * A hash of the settings that a checkpoint depends on: mapping_hash, where the rows are,
	 * and the cursor column.
	 */
	char *settings_hash;
} SourceSettings;

bool source_settings_read(SourceSettings *settings, const SourceRequest *request, GError **error);
void source_settings_clear(SourceSettings *settings);

/* table.c opens the connection and finds the role of each column. */

typedef struct {
	char *name;
	char *quoted;
	CellKind kind;
	size_t index;
	bool is_nullable;
	bool is_article_text; /* True if the column supplies the title or the content. */
} SourceColumn;

typedef struct {
	const SourceRequest *request;
	Store *store;
	SourceSettings settings;

	Database *database;
	GTimeZone *session_zone;
	Time began; /* When the read began, by the server's clock. */
	SourceColumn *columns;
	size_t width;
	/*
	 * The table's id column, the column that tracks changed rows, and the column that marks
	 * deleted rows. The last two may be NULL.
	 */
	const SourceColumn *id, *cursor, *deleted;
	RowSchema wanted;
	ColumnMatcher *matcher;

	int64_t min_version, last_version;
	/*
	 * A temporary file of the deletions and takedowns that wait until the read has counted them
	 * all, or NULL.
	 */
	FILE *removals;
	size_t removal_count;
	GQueue sample; /* The ids of the last few articles read. */
} MysqlSource;

/* SQL for the time at which a statement begins, in microseconds since 1970. */
#define SERVER_CLOCK "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))"

bool source_connect(MysqlSource *source, GError **error);
void source_disconnect(MysqlSource *source);
/* Returns the zone in which the server formats a column's times. */
GTimeZone *source_column_zone(const MysqlSource *source, const SourceColumn *column);
/*
 * Returns the version number for a row that was read at the database server's time `clock`. It is
 * greater than the stored checkpoint's version even if the server's clock was set back.
 */
int64_t source_version(MysqlSource *source, const char *clock);
/* Sets *found to whether any row of the source meets an SQL condition. */
bool source_has_row(MysqlSource *source, const char *condition, bool *found, GError **error);

/* cursor.c decides how far a read reaches, and which rows the next read must cover. */

/*
 * Finds how far the coming read will reach in the cursor column, which tracks changed rows. Sets
 * *position to a new string, or to NULL if no row has a usable value. Call this before reading any
 * row.
 */
bool cursor_find_position(MysqlSource *source, char **position, GError **error);
/* Returns a new SQL condition for the rows since a stored position, or NULL to read all rows. */
char *cursor_since(const MysqlSource *source, const char *stored, const char *position);
/*
 * Returns a new SQL condition that selects the rows whose change-tracking column is NULL, zero or
 * not a valid date.
 */
char *cursor_undated(const MysqlSource *source);

/* rows.c converts MySQL rows to articles. */

/*
 * A database row whose columns have been mapped to article fields, with its origin noted in the
 * field sourceReading. Its values are not cleaned yet.
 */
typedef struct {
	Record *record;
	GError *problem; /* The error, if the row is already known not to make a valid article. */
} SourceRow;

/*
 * Converts the cells of a MySQL row to a SourceRow. The last cell must hold the server's time, as
 * selected by SERVER_CLOCK.
 */
SourceRow source_row_new(MysqlSource *source, const Cell *cells);
void source_row_clear(void *data); /* A GArray clear function for SourceRow. */
Record *source_row_clean(const MysqlSource *source, const SourceRow *row, GError **error);
/*
 * The following two functions return new strings: a row's id cell as text, and the article id for
 * that text. Both return NULL for a blank id.
 */
char *source_row_key(const MysqlSource *source, Cell id);
char *source_article_id(const MysqlSource *source, const char *key);

/* paged_queries.c reads rows a page at a time, in key order. */

typedef struct {
	const char *condition; /* An SQL condition that selects the rows. */
	/*
	 * If true, rows are read in order of the cursor column and then the id, instead of by id
	 * alone.
	 */
	bool by_cursor;
	/* If true, rows whose articles are already stored unchanged are skipped. */
	bool only_changed;
} RowScan;

bool source_scan(MysqlSource *source, const RowScan *scan, GError **error);

/* filter_rows.c passes an array of SourceRow to the request's sink. */

bool source_route_rows(MysqlSource *source, const GArray *rows, bool only_changed, GError **error);

/* deletions.c takes down the source's articles whose rows are gone. */

bool source_find_deletions(MysqlSource *source, GError **error);

/* mass_deletion.c defers deletions and takedowns until all of them have been counted. */

#define CONFIRMATION_HINT                                                                       \
	"if that is meant, run this again with --confirm-deletions; if the source expires old " \
	"rows, set deletions = never in its section"

/*
 * Returns true if an incoming row or status change would delete or disable the article `stored`,
 * which may be NULL.
 */
bool source_would_remove(const Record *given, const Record *stored);
/*
 * Passes a cleaned article or a status change to the caller's callback. A record that would delete
 * or disable a stored article is deferred until the read ends.
 */
bool source_send(MysqlSource *source, Record *given, const Record *stored, GError **error);
/*
 * Passes the deferred deletions and takedowns to the caller's callback, or fails if there are too
 * many and the user has not confirmed them.
 */
bool source_flush_removals(MysqlSource *source, GError **error);

/* Remembers an article by which the checkpoint will detect that the store was emptied. */
static inline void checkpoint_note(MysqlSource *source, const char *article_id)
{
	source_checkpoint_note(&source->sample, article_id);
}
