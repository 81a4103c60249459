/* Declares the subcommands of the `events` program, and the options that they share. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/events/events.h"
#include "gaoku/search/search.h"

#define EVENT_COLUMNS "id,eventTime," ARTICLE_COUNT ",eventName"
#define LIMIT_HELP "Print at most N events (default: 0, for all)"

extern const Command add_verb, list_verb, search_verb, show_verb, stats_verb, rename_verb,
	merge_verb, delete_verb, link_verb, unlink_verb, suggest_verb, auto_verb, retime_verb,
	split_verb;

/* Reads the time that a user typed for an event. Fails with EX_USAGE. */
bool parse_event_time(const char *text, DateOrder order, Time *time, GError **error);

/* The window that --since and --until set, which is applied to the events' times. */
extern Window event_window;
extern const Flag window_flags[];
