/*
 * Reads a source, a MySQL table or query configured as [source NAME] in gaoku.conf, as articles.
 *
 * Reading writes nothing to the source or to the store. It returns a checkpoint, which the caller
 * commits once the articles are safely stored. ingest-source(1) describes the whole scheme.
 */
#pragma once

#include "gaoku/core/reader.h"
#include "gaoku/store/store.h"

typedef enum {
	/*
	 * This mode reads the rows changed since the stored checkpoint, or all rows if the
	 * checkpoint is invalid.
	 */
	READ_NEW_ROWS,
	READ_ALL_ROWS,
	/*
	 * This mode reads the rows that are missing or out of date in the store, and detects
	 * deleted rows.
	 */
	READ_RECONCILE,
} SourceReadMode;

typedef struct {
	const char *name;
	SourceReadMode mode;
	/*
	 * Column-to-field mappings from --map, which are added to those configured for the source.
	 */
	char *const *map;
	DateOrder date_order;
	/*
	 * Only stored articles in this time range are checked for having been deleted from the
	 * source.
	 */
	Window window;
	/* True if the receiver of the articles stores each round-up as separate items. */
	bool splits;
	/* True if the user has confirmed that the read may delete any number of articles. */
	bool confirms_deletions;
	/*
	 * The sink that receives cleaned articles. It also receives rejected rows, in a form that
	 * can be loaded again from a file.
	 */
	Sink *sink;
	/*
	 * A callback that receives the records that only change a stored article's status. It is
	 * passed the sink's user data.
	 */
	RecordFn withdraw;
} SourceRequest;

/* Reads a source and returns its new checkpoint. Error messages start with "[source NAME]". */
Record *mysql_source_read(Store *store, const SourceRequest *request, GError **error);
