/*
 * The word library: the user's white, black and stop lists, kept in the store.
 *
 * Programs map a compiled copy, words.img in the home folder, so a large library costs nothing at
 * their start. Whoever finds that copy behind the store compiles it again.
 */
#pragma once

#include "gaoku/analyzer.h"
#include "gaoku/store.h"

/* An analyzer that knows the library. */
Analyzer *library_analyzer(Store *store, GError **error);

/* A new entry, {id, word, list, type}. A white word without a type is a PHRASE. */
Record *library_entry(const char *word, WordList list, WordType type);

/* Reads a stored entry. False if it is none. */
bool library_read_entry(const Record *entry, WordList *list, WordType *type);

/* Adds entries, or removes those with their ids, in one write. Counts those that made a change. */
bool library_add(Store *store, const GPtrArray *entries, size_t *added, GError **error);
bool library_remove(Store *store, const GPtrArray *entries, size_t *removed, GError **error);
