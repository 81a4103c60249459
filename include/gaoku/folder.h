/* Listing a folder. */
#pragma once

#include <glib.h>

/*
 * The names that are not hidden, in byte order; or NULL, with errno set. The path starts from the
 * open folder `base`, or from AT_FDCWD.
 */
GStrv folder_names(int base, const char *path);
