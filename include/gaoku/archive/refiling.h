/* Files again the stored articles whose filing may have changed since the last run. */
#pragma once

#include "gaoku/archive/filing.h"

/*
 * Passes each article whose filing has to change to the callback, and then stages the next
 * checkpoint; see backlog.h. The settings must be for the scored rules and the store's events.
 */
bool refile_changed(const FilerSettings *settings, RecordFn take, void *data, GError **error);
