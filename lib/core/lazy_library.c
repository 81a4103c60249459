/* Loads a shared library at its first use. */
#include "gaoku/core/lazy_library.h"

#include <dlfcn.h>

/* Loads a library for g_once(). Returns an error message, or NULL on success. */
static void *load(void *data)
{
	const LazyLibrary *library = data;
	void *handle = dlopen(library->file, RTLD_LAZY);

	if (!handle)
		return g_strdup(dlerror());
	for (size_t i = 0; library->names[i]; i++) {
		void *function = dlsym(handle, library->names[i]);

		if (!function)
			return g_strdup(dlerror());
		memcpy((char *)library->pointers + i * sizeof(function), &function,
		       sizeof(function));
	}
	return NULL;
}

bool lazy_library_load(LazyLibrary *library, GError **error)
{
	const char *problem = g_once(&library->loading, load, library);

	return !problem ||
	       fail(error, EX_UNAVAILABLE, "could not load %s: %s", library->file, problem);
}
