/* Chooses the stories and events that tell a period's news, as briefing(1) describes them. */
#pragma once

#include "gaoku/store/store.h"

/* Returns a new array of at most `limit` records, the most important first. */
GPtrArray *briefing_make(Store *store, Window window, size_t limit, GError **error);
