/* These functions edit the records that a user names, by id in the arguments or on stdin. */
#pragma once

#include "gaoku/core/cli.h"
#include "gaoku/store/articles.h"
#include "gaoku/store/store.h"

typedef bool (*IdsFn)(const char *const *ids, size_t count, void *data, GError **error);

/*
 * Passes ids to the callback in batches, of which the last may be empty. `ids` is NULL-terminated;
 * if it is empty, the ids come from the records on stdin.
 */
bool each_given_id(Cli *cli, char **ids, IdsFn callback, void *data, GError **error);

/* Edits the named records, and reports ids that are not stored. `edit` must ignore its index. */
bool edit_by_id(Cli *cli, char **ids, Store *store, const char *collection, EditFn edit, void *data,
		GError **error);

/*
 * A callback that handles the ids that stand for several records, such as the id of a round-up that
 * was split into items. It sets `done` for each id that it handles.
 */
typedef bool (*GroupFn)(Store *store, const char *const *ids, size_t count, bool *done, void *data,
			GError **error);

/*
 * Changes the status of the records with the given ids, by calling `edit` with a pointer to the
 * status. `groups`, unless NULL, first handles ids that stand for several records. When enabling,
 * `edit` also receives the tombstones of purged records.
 */
bool edit_statuses_by_id(Cli *cli, char **ids, Store *store, const char *collection, GroupFn groups,
			 EditFn edit, Status status, GError **error);

void report_missing(Cli *cli, const char *collection, const char *id);
