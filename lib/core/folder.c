#include "gaoku/folder.h"

#include <dirent.h>
#include <stdlib.h>

static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

/* alphasort() would follow the locale. */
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
