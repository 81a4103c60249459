/* Declares the subcommands of graphwalk, and the argument check that they share. */
#pragma once

#include "gaoku/core/cli.h"

extern const Command near_verb, expand_verb, path_verb;
extern const Command update_verb, publish_verb, versions_verb, rollback_verb, prune_verb;

/* Fails with EX_USAGE unless there are `min` to `max` arguments; `what` describes them. */
bool expect_arguments(const Cli *cli, size_t min, size_t max, const char *what, GError **error);
