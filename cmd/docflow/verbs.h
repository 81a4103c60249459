/* The verbs of `docflow`, and what they share. */
#pragma once

#include "gaoku/cli.h"
#include "gaoku/flow.h"

extern const Command check_verb;

/* Reads the flow file that is the verb's one argument. */
Flow *named_flow(Cli *cli, GError **error);
