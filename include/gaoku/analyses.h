/*
 * Saved analyses: {id, name, owner, words}, where `words` is a list of the records that were
 * printed. Every call sees only those of account_acting(); the operator's have no owner.
 */
#pragma once

#include "gaoku/store.h"

/* Replaces any of that name, in one write. */
bool analysis_save(Store *store, const char *name, const GPtrArray *rows, GError **error);
/* These two fail with EX_NOINPUT if there is none of that name. */
GPtrArray *analysis_rows(Store *store, const char *name, GError **error);
bool analysis_forget(Store *store, const char *name, GError **error);

/* Hands over {name, words, updateTime} for each, newest first; here `words` is their number. */
bool analyses_list(Store *store, RecordFn take, void *data, GError **error);
