/* This header declares the verbs of `wordlib` and the options that they share. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/store/wordlib.h"

#define TYPE_HELP \
	"PERSON, POSITION (a place), ORG, GOODS, EVENT, PHRASE, LITERARY, IDIOM, VERSE or another"

/* These hold the values of --list and --type, or -1 for an option that was not given. */
extern Choice chosen_list, chosen_type;

/* The options of the verbs that change the library. */
typedef struct {
	const char *encoding;
	bool verbose, dry_run;
} ChangeOptions;
extern ChangeOptions options;

/* clang-format off */
#define CHANGE_FLAGS \
	{ "verbose", 'v', NULL, flag_switch, &options.verbose, "Print how many words changed" }, \
	{ "dry-run", 'n', NULL, flag_switch, &options.dry_run, \
	  "Count what would change, and change nothing" }
/* clang-format on */

/* Adds an array of ListedWord to the library, and prints the counts. */
bool store_words(Cli *cli, GArray *words, GError **error);
/* Prints two counts under their names, if the options or a terminal call for that. */
bool summarise(Cli *cli, const char *what, size_t count, const char *other, size_t rest,
	       GError **error);
/*
 * Corrects the names of the stored articles after a change to some words. `before` has the library
 * as it was.
 */
bool correct_articles(Cli *cli, Store *store, const Analyzer *before, const GArray *words,
		      GError **error);

extern const Command add_verb, alias_verb, unalias_verb, remove_verb, import_verb, list_verb,
	export_verb, feedback_verb, learn_verb, suggest_verb, wait_verb;

/* Prints the named fields of a record in the given order, with null for each missing field. */
bool emit_fields(Cli *cli, const Record *stored, const char *const *fields, GError **error);
