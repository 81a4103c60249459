/*
 * Finds the days on which anything that filing reads has changed since the last run.
 *
 * The checkpoint holds a summary of each day: a digest of its articles and events, and their
 * counts. A written record only makes its day a suspect, and the digest decides, so a write to
 * another field files nothing again. A record that was purged or retimed does not tell which day it
 * left, but that day's count does.
 */
#pragma once

#include "gaoku/reindex/backlog.h"

typedef struct ChangedDays ChangedDays;

ChangedDays *changed_days_find(Store *store, Backlog *backlog, GError **error);
void changed_days_free(ChangedDays *days);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ChangedDays, changed_days_free)

/* Returns a new sorted array with the Time at which each changed day starts. */
GArray *changed_days_list(const ChangedDays *days);

/*
 * Notes that an article is about to be stored as `next`, so that the next run does not count that
 * write as a change unless it can affect other articles.
 */
void changed_days_expect(ChangedDays *days, const Record *stored, const Record *next);

/* Adds the days' summaries to the next checkpoint. */
void changed_days_save(const ChangedDays *days, Record *checkpoint);
