/* Derives event names from article titles, as `events suggest` proposes them. */
#pragma once

#include "gaoku/core/error.h"

/*
 * Returns an event name made from a headline, as a new string, or NULL if the headline is unusable.
 * *is_labelled is set to whether the headline carried the label of a news column.
 */
char *name_from_title(const char *title, bool *is_labelled);
/*
 * Returns the part of a long event name that says what happened, as a new string. Returns NULL if
 * the name is already short or has no such part.
 */
char *name_shorten(const char *name);

/* Reports make an event when their weights add up to this. */
enum { NEWS_WEIGHT_OF_EVENT = 2 };

/*
 * Returns how surely an article reports a happening: NEWS_WEIGHT_OF_EVENT for hard news, 0 for a
 * comment or a column's feature, and 1 if it takes a second report to tell. *reports_act is set to
 * whether the headline itself says that something was done.
 */
int news_weight(const char *title, const char *content, bool *reports_act);

/*
 * Returns a new array with an article's title and every event name derived from it, all normalised
 * for comparison.
 */
GStrv title_names(const char *title);
/* Returns whether `name` is the title or an event name derived from it. `title` may be NULL. */
bool title_gives_name(const char *title, const char *name);
