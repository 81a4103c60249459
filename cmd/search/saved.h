/* The options and steps of saved searches. */
#pragma once

#include "output.h"

extern const Flag saved_flags[];

/* This Command.expand function puts the arguments of the search in --saved before the given ones.
 */
bool expand_saved(Cli *cli, GStrvBuilder *arguments, GError **error);

/* Returns whether --list-saved or --forget was given, which manage_saved() carries out. */
bool wants_to_manage_saved(void);
bool manage_saved(Cli *cli, Store *store, GError **error);

/* Calls `print`, and does before and after it what --save and --new ask for. */
bool print_with_saved(Context *context, bool (*print)(Context *context, GError **error),
		      GError **error);
