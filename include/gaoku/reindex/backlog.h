/*
 * A Backlog tells a nightly step which records it has yet to handle.
 *
 * The step's checkpoint holds its settings, its word lists and a position in each collection's
 * writes. It says that every record not written after that position was handled with those settings
 * and words. That stays true whatever anyone writes later. A step cannot know whether its output
 * was stored, so it only stages its next checkpoint in a file, which the pipeline stores last.
 */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

/* The values of --changed, --full and --checkpoint, which `backlog_flags` parses. */
typedef struct {
	bool changed, full;
	const char *checkpoint;
} BacklogOptions;

extern BacklogOptions backlog_options;
extern const Flag backlog_flags[];

/* Fails with EX_USAGE if those options do not go with each other, or with the arguments. */
bool backlog_check_options(const Cli *cli, GError **error);

/* Returns a new string that changes with gaoku's version, its models and the time zone. */
char *backlog_environment(const Analyzer *analyzer);

typedef struct {
	const char *name; /* the id of the step's checkpoint */
	const Analyzer *analyzer;
	/* Describes the step's own settings. If it changes, every record is handled again. */
	const char *settings;
	/*
	 * Further words that the step depends on besides the white words, or NULL. Each line is a
	 * word, a tab, and a text that changes with the word's meaning to the step.
	 */
	const char *words;
} BacklogStep;

typedef struct Backlog Backlog;

Backlog *backlog_open(Store *store, const BacklogStep *step, GError **error);
void backlog_free(Backlog *backlog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Backlog, backlog_free)

/* Returns the last run's checkpoint, or NULL if every record has to be handled. */
const Record *backlog_last(const Backlog *backlog);
/* Returns the next checkpoint, to which the step may add fields of its own. */
Record *backlog_next(Backlog *backlog);
/* Returns queries that together match every text with a word that changed since the last run. */
const GPtrArray *backlog_word_queries(const Backlog *backlog);

/*
 * Passes the selected records that were written since the last run to the callback, and moves the
 * collection's position in the next checkpoint. Call it before any other read of the collection.
 */
bool backlog_each_written(Backlog *backlog, const Selection *selection, RecordFn callback,
			  void *data, GError **error);

/* Writes the next checkpoint to the file of --checkpoint, if that option was given. */
bool backlog_stage(Backlog *backlog, GError **error);
