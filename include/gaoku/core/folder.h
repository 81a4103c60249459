/* Lists and removes folders, and locks those in which pipelines stage their results. */
#pragma once

#include "gaoku/core/error.h"

#include <stdio.h>

/*
 * Returns the names in a folder in byte order, without hidden files, or NULL with errno set. A
 * relative path starts from the open folder `base`, which may be AT_FDCWD.
 */
GStrv folder_names(int base, const char *path);

/* Removes a folder and its contents, without following links. A missing folder is not an error. */
bool folder_remove(const char *path, GError **error);

/* Waits for the lock on staging/NAME in the home folder. Closing the result releases the lock. */
FILE *staging_lock(const char *name, GError **error);
