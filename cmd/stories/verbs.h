/* Declares the subcommands of `stories`, and what they share. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/stories/stories.h"

extern const Command update_verb, list_verb, show_verb, why_verb, add_verb, rename_verb, merge_verb,
	delete_verb, exclude_verb;

/* The values of --since and --until, which `window_flags` parses. */
extern Window story_window;
extern const Flag window_flags[];
