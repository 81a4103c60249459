/*
 * What ingest shares with ingest-source, to which it hands over for a database: the options, the
 * printing and the warnings. Apart, the first starts without loading any client library.
 */
#pragma once

#include "gaoku/cli.h"
#include "gaoku/repeats.h"
#include "gaoku/times.h"

typedef struct {
	char **map;
	Choice date_order;
	Window window;
	const char *source, *checkpoint, *commit;
	bool full, reconcile;
} IngestOptions;

extern IngestOptions ingest_options;

/* Runs the command "ingest". */
int ingest_main(bool (*run)(Cli *cli, GError **error), int argc, char **argv);

typedef struct {
	Cli *cli;
	Repeats ids;
	size_t undated;
} Ingestion;

/* Prints a clean article, if it lies in the window. */
bool ingestion_print(Ingestion *ingestion, Record *article, GError **error);
bool ingestion_warn(Ingestion *ingestion, GError **error);
void ingestion_clear(Ingestion *ingestion);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ingestion, ingestion_clear)
