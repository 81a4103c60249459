/*
 * Follows threads of similar articles through the days, and tells which of them are stories.
 *
 * Each article joins the thread whose recent articles it is most like, by the cosine of weighted
 * terms, or else begins one. A term weighs less the more threads have it, so a long story does not
 * wear out its own terms. Most threads stay small or are routine; founding.c picks the stories.
 *
 * A Tracker holds a window of recent days. What it decides depends only on the summaries of those
 * days, so it decides alike whether it has assigned them itself or they were read from the store.
 */
#pragma once

#include "days.h"

enum { MAX_WINDOW_DAYS = 120, MIN_WINDOW_DAYS = 7, MAX_WINDOW_ARTICLES = 30000 };

/* Receives an article that has become a member of a story. */
typedef void (*MemberFn)(const FoundedStory *story, const Member *member, void *data);

typedef struct Tracker Tracker;

Tracker *tracker_new(MemberFn report, void *data);
void tracker_free(Tracker *tracker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tracker, tracker_free)

/* The next two functions take over a summary. Days must be given in order. */

/* Adds a day whose articles are already assigned. */
void tracker_recall(Tracker *tracker, DaySummary *summary);
/* Assigns a day's articles, and notes the result in the summary, which lasts until it is forgotten.
 */
void tracker_assign(Tracker *tracker, DaySummary *summary);
/* Forgets the days before this one. */
void tracker_forget(Tracker *tracker, Day first_kept);
