/* This header declares the verbs of `store` and the options that they share. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/purge/purge.h"
#include "gaoku/store/loader.h"

extern const Command put_verb, restore_verb;
extern const Command get_verb, count_verb, mark_verb, dump_verb, check_verb;
extern const Command disable_verb, enable_verb, delete_verb;
extern const Command changes_verb, history_verb, undo_verb;
extern const Command upgrade_verb;

/* Makes the change of `store delete --purge`, as a ChangeFn. */
bool purge_given_ids(Cli *cli, Store *store, void *data, GError **error);
/* Purges records of the collection `name`, and warns about places where their text remains. */
bool purge_and_warn(Cli *cli, Store *store, const char *name, const PurgeRequest *request,
		    GError **error);

/* This is the value of -c NAME, or NULL if the option was not given. */
extern const char *named_collection;
extern const Flag collection_flags[];

static inline const char *collection(void)
{
	return named_collection ?: ARTICLES;
}

/* These are the values of --on-conflict. */
enum { CONFLICT_FAIL, CONFLICT_SKIP };
extern Choice on_conflict;

/* The verbs that load records share the option -v. */
extern bool verbose;
#define VERBOSE_FLAG                                                                 \
	{                                                                            \
		"verbose", 'v', NULL, flag_switch, &verbose,                         \
			"Print how many records were created, updated and unchanged" \
	}

/* Prints what a load did, if -v or --dry-run was given or a person is reading. */
bool print_counts(Cli *cli, const LoadCounts *counts, GError **error);
