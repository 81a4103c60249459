/* Implements checked writes, temporary spool files and atomic file replacement. */
#include "gaoku/core/files.h"
#include "gaoku/core/permissions.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct AtomicFile {
	char *path;
	char *temporary; /* the path of the temporary file; NULL after the commit */
	FILE *stream;
};

bool file_write_all(int fd, const char *name, const void *bytes, size_t size, GError **error)
{
	for (const char *p = bytes; size > 0;) {
		ssize_t written = TEMP_FAILURE_RETRY(write(fd, p, size));

		if (written < 0)
			return fail_errno(error, EX_IOERR, "could not write to %s", name);
		p += written;
		size -= written;
	}
	return true;
}

bool file_has_extension(const char *path, const char *extension)
{
	return g_ascii_strcasecmp(strrchr(path, '.') ?: "", extension) == 0;
}

bool file_make_folder(const char *path, GError **error)
{
	return g_mkdir_with_parents(path, 0777) == 0 ||
	       fail_errno(error, EX_CANTCREAT, "could not create the folder \"%s\"", path);
}

bool file_make_output_folder(const char *path, GError **error)
{
	if (path_is_in_home(path))
		return file_make_folder(path, error);

	mode_t private_umask = umask(permissions_caller_umask());
	bool ok = file_make_folder(path, error);

	umask(private_umask);
	return ok;
}

bool spool_fail(GError **error)
{
	error_set_errno(error, EX_IOERR, "could not use a temporary file in \"%s\"",
			g_get_tmp_dir());
	return fail_hint(error, "TMPDIR names another folder");
}

FILE *spool_new(GError **error)
{
	g_autofree char *path = g_build_filename(g_get_tmp_dir(), "gaoku.XXXXXX", NULL);
	int fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
	FILE *spool = fd >= 0 && unlink(path) == 0 ? fdopen(fd, "w+") : NULL;

	if (!spool)
		spool_fail(error);
	return spool;
}

char *spool_path(FILE *spool)
{
	return g_strdup_printf("/proc/self/fd/%d", fileno(spool));
}

bool spool_write(FILE *spool, const void *bytes, size_t size, GError **error)
{
	return fwrite(bytes, 1, size, spool) == size || spool_fail(error);
}

bool spool_rewind(FILE *spool, GError **error)
{
	return (fflush(spool) == 0 && fseek(spool, 0, SEEK_SET) == 0) || spool_fail(error);
}

bool spool_each_line(FILE *spool,
		     bool (*callback)(char *line, size_t size, void *data, GError **error),
		     void *data, GError **error)
{
	g_autofree char *line = NULL;
	size_t capacity = 0;
	ssize_t size;

	if (!spool_rewind(spool, error))
		return false;
	while ((size = getline(&line, &capacity, spool)) > 0) {
		line[size - 1] = '\0';
		if (!callback(line, size - 1, data, error))
			return false;
	}
	return feof(spool) || spool_fail(error);
}

/* Gives a temporary file the permissions that `path` would have after a shell's ">PATH". */
static void set_output_mode(int fd, const char *path)
{
	struct stat old;

	if (stat(path, &old) != 0)
		fchmod(fd, DEFFILEMODE & ~permissions_caller_umask());
	else if (fchown(fd, -1, old.st_gid) == 0)
		fchmod(fd, old.st_mode & ACCESSPERMS);
	else
		fchmod(fd, old.st_mode & (S_IRWXU | S_IRWXO));
}

AtomicFile *atomic_file_new(const char *path, GError **error)
{
	g_autofree char *temporary = g_strconcat(path, ".XXXXXX", NULL);
	int fd = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
	FILE *stream = fd < 0 ? NULL : fdopen(fd, "w");

	if (!stream)
		return fail_errno_null(error, EX_CANTCREAT, "could not create \"%s\"", path);
	if (!path_is_in_home(path))
		set_output_mode(fd, path);

	AtomicFile *file = g_new(AtomicFile, 1);

	*file = (AtomicFile){ g_strdup(path), g_steal_pointer(&temporary), stream };
	return file;
}

static bool fail_to_write(const AtomicFile *file, GError **error)
{
	return fail_errno(error, EX_IOERR, "could not write to \"%s\"", file->path);
}

bool atomic_file_write(AtomicFile *file, const void *bytes, size_t size, GError **error)
{
	return fwrite(bytes, 1, size, file->stream) == size || fail_to_write(file, error);
}

bool atomic_file_sync(AtomicFile *file, GError **error)
{
	return (fflush(file->stream) == 0 && fsync(fileno(file->stream)) == 0) ||
	       fail_to_write(file, error);
}

bool atomic_file_commit(AtomicFile *file, GError **error)
{
	if (!atomic_file_sync(file, error))
		return false;
	if (rename(file->temporary, file->path) != 0)
		return fail_to_write(file, error);
	g_clear_pointer(&file->temporary, g_free);
	return true;
}

void atomic_file_free(AtomicFile *file)
{
	fclose(file->stream);
	if (file->temporary)
		unlink(file->temporary);
	g_free(file->temporary);
	g_free(file->path);
	g_free(file);
}

bool file_replace(const char *path, const void *bytes, size_t size, GError **error)
{
	g_autoptr(AtomicFile) file = atomic_file_new(path, error);

	return file && atomic_file_write(file, bytes, size, error) &&
	       atomic_file_commit(file, error);
}
