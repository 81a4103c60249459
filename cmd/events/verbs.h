/* The verbs of `events`. */
#pragma once

#include "gaoku/cli.h"
#include "gaoku/events.h"

extern const Command add_verb, list_verb, link_verb, unlink_verb;
