/* Writes files, folders and temporary files so that a crash or a full disk loses nothing. */
#pragma once

#include "gaoku/core/error.h"

#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

/* Writes all the bytes to a descriptor. `name` identifies the file in an error message. */
bool file_write_all(int fd, const char *name, const void *bytes, size_t size, GError **error);
/* Returns true if a name ends with an extension such as ".xlsx", in any case. */
bool file_has_extension(const char *path, const char *extension);
/* Creates a private folder and any missing parents. */
bool file_make_folder(const char *path, GError **error);
/*
 * Creates a folder for results. Outside the home folder the caller's umask applies. The umask is
 * changed for a moment, so no other thread may create files during the call.
 */
bool file_make_output_folder(const char *path, GError **error);

/* Opens a spool: an unnamed temporary file in TMPDIR, for data too large to hold in memory. */
FILE *spool_new(GError **error);
/* Returns a new path by which this process can open a spool, for a library that takes a name. */
char *spool_path(FILE *spool);
/* Fails with the cause in errno, as when a spool could not be written. */
bool spool_fail(GError **error);
bool spool_write(FILE *spool, const void *bytes, size_t size, GError **error);
/* Flushes a temporary spool file and seeks to its start for reading. */
bool spool_rewind(FILE *spool, GError **error);
/* Rewinds a temporary spool file and passes each line, without its line ending, to the callback. */
bool spool_each_line(FILE *spool,
		     bool (*callback)(char *line, size_t size, void *data, GError **error),
		     void *data, GError **error);

/*
 * A temporary file that replaces its target path only when committed. Freeing it without a commit
 * deletes it. Outside the home folder it keeps the mode of the file that it replaces, or else
 * follows the caller's umask.
 */
typedef struct AtomicFile AtomicFile;

AtomicFile *atomic_file_new(const char *path, GError **error);
bool atomic_file_write(AtomicFile *file, const void *bytes, size_t size, GError **error);
/* Flushes the file to disk. To replace several files, sync all of them before the first commit. */
bool atomic_file_sync(AtomicFile *file, GError **error);
bool atomic_file_commit(AtomicFile *file, GError **error);
/* Replaces the whole content of a file in one step, so that no reader sees a part of it. */
bool file_replace(const char *path, const void *bytes, size_t size, GError **error);
void atomic_file_free(AtomicFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AtomicFile, atomic_file_free)
