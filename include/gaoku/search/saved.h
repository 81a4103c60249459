/*
 * Keeps the current account's saved searches. Each is a record {id, owner, name, options, queries}
 * with a mark, which says what the account has seen; see arrivals.h.
 */
#pragma once

#include "gaoku/store/store.h"

enum { MAX_SEARCH_NAME_CHARS = 100, MAX_SAVED_ARGUMENT_BYTES = 64 << 10 };

/* Returns a new saved search that is not stored yet. Fails with EX_USAGE if it is past a limit. */
Record *saved_search_new(const char *name, char **options, char **queries, GError **error);
/* Returns a new list of the "options" or "queries" of a saved search, which may be NULL. */
GStrv saved_search_arguments(const Record *saved, const char *field);
/* Stores a saved search in place of any that has its name. */
bool saved_search_put(Store *store, const Record *saved, GError **error);
/* Stores a new mark, unless the search was replaced, forgotten or marked since it was read. */
bool saved_search_set_mark(Store *store, const Record *saved, const Record *mark, GError **error);

/* These functions fail with EX_NOINPUT if no search has the name. */
Record *saved_search_get(Store *store, const char *name, GError **error);
bool saved_search_forget(Store *store, const char *name, GError **error);

/* Passes a {name, command, lookTime} record for each saved search to the callback, by name. */
bool saved_searches_list(Store *store, RecordFn take, void *data, GError **error);
