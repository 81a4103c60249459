/*
 * Loads a shared library at its first use, so that a program which seldom calls it starts without
 * it. A package must then list that library as a dependency by hand.
 *
 *     #define CURL_CALLS(X) X(curl_, easy_init) X(curl_, easy_cleanup)
 *     LAZY_LIBRARY(curl, "libcurl.so.4", CURL_CALLS)
 *
 * This defines `bool load_curl(GError **error)`, which any thread may call any number of times.
 * Once it has succeeded, curl.easy_init() calls curl_easy_init(). The prefix may be empty.
 */
#pragma once

#include "gaoku/core/error.h"

typedef struct {
	const char *file;
	const char *const *names; /* The names of the functions, ending with NULL. */
	void *pointers;		  /* A struct with one function pointer for each name, in order. */
	GOnce loading;
} LazyLibrary;

/* Loads the library unless that is done. Fails with EX_UNAVAILABLE. */
bool lazy_library_load(LazyLibrary *library, GError **error);

#define LAZY_POINTER(prefix, name) typeof(prefix##name) *(name);
#define LAZY_NAME(prefix, name) #prefix #name,
#define LAZY_LIBRARY(variable, file, CALLS)                                             \
	static struct {                                                                 \
		CALLS(LAZY_POINTER)                                                     \
	}(variable);                                                                    \
	static bool load_##variable(GError **error)                                     \
	{                                                                               \
		static const char *const names[] = { CALLS(LAZY_NAME) NULL };           \
		static LazyLibrary library = { file, names, &(variable), G_ONCE_INIT }; \
                                                                                        \
		return lazy_library_load(&library, error);                              \
	}
