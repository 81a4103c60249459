/*
 * Declares the options, output and warnings that ingest and ingest-source share. ingest runs
 * ingest-source to read a database; they are separate programs so that ingest can start without
 * loading a database client library.
 */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/core/duplicate_count.h"
#include "gaoku/ingest/derived_ids.h"
#include "gaoku/ingest/feed_items.h"
#include "gaoku/store/store.h"

typedef struct {
	char **map;
	char **columns; /* The names of the columns of a table that has no header, or NULL. */
	Choice date_order;
	Window window;
	const char *source, *checkpoint, *commit;
	/* The prefix for the ids of articles. It may be empty but is never NULL. */
	const char *id_prefix;
	bool full, reconcile, confirms_deletions, overwrites;
	/*
	 * True if round-up articles are split into their items, as --split-digests or the setting
	 * of that name asks.
	 */
	bool split;
} IngestOptions;

extern IngestOptions ingest_options;

/* Parses the options of ingest, calls `run`, and returns the exit status. */
int ingest_main(bool (*run)(Cli *cli, GError **error), int argc, char **argv);

/* The state of ingest's output, which assigns ids, splits round-ups and counts warnings. */
typedef struct {
	Cli *cli;
	DuplicateCounter ids;
	size_t undated, page_credits;
	Store *store; /* The store, which is opened when first needed unless the caller sets it. */
	Store *own_store;
	UrlIds *url_ids;
	FeedItems feed_items;
	GPtrArray *pending; /* The articles that wait for a batch lookup in the store. */
	size_t pending_bytes;
} IngestOutput;

/*
 * Gives a cleaned article an id, removes its debris, and prints it if it lies in the requested time
 * range and is no page credit. A round-up that is split is printed as its items. The article may
 * be buffered and printed by a later call.
 */
bool ingest_output_print(IngestOutput *output, Record *article, GError **error);
/* Prints a record that only changes an article's status; usable as a RecordFn. */
bool ingest_output_withdraw(Record *withdrawal, void *output, GError **error);
/* Prints the articles that are still buffered, and then the warnings. */
bool ingest_output_finish(IngestOutput *output, GError **error);
void ingest_output_clear(IngestOutput *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(IngestOutput, ingest_output_clear)
