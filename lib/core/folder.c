/* Lists a folder in a locale-independent order, removes a folder tree, and locks a staging folder.
 */
#include "gaoku/core/folder.h"
#include "gaoku/core/config.h"
#include "gaoku/core/files.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

enum { MAX_OPEN_FOLDERS = 16 };

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* Orders folder entries by bytes, unlike alphasort(), which follows the locale. */
static int by_bytes(const struct dirent **a, const struct dirent **b)
{
	return strcmp((*a)->d_name, (*b)->d_name);
}

GStrv folder_names(int base, const char *path)
{
	struct dirent **entries;
	int count = scandirat(base, path, &entries, is_visible, by_bytes);

	if (count < 0)
		return NULL;

	GStrv names = g_new0(char *, count + 1);

	for (int i = 0; i < count; i++) {
		names[i] = g_strdup(entries[i]->d_name);
		free(entries[i]);
	}
	free(entries);
	return names;
}

/* Removes one entry and ignores failure, which shows later when the top folder is not empty. */
static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
			G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *place)
{
	remove(path);
	return 0;
}

bool folder_remove(const char *path, GError **error)
{
	nftw(path, remove_entry, MAX_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
	if (rmdir(path) == 0 || errno == ENOENT)
		return true;
	return fail_errno(error, EX_IOERR, "could not remove \"%s\"", path);
}

FILE *staging_lock(const char *name, GError **error)
{
	g_autofree char *folder = config_home_file("staging");
	g_autofree char *path = g_strdup_printf("%s/%s.lock", folder, name);

	if (!file_make_folder(folder, error))
		return NULL;

	g_autoptr(FILE) lock = fopen(path, "ae");

	if (!lock || flock(fileno(lock), LOCK_EX) != 0)
		return fail_errno_null(error, EX_CANTCREAT, "could not lock \"%s\"", path);
	return g_steal_pointer(&lock);
}
