/*
 * Learns from the archive which strings are words, and which tagged names are false.
 *
 * A run reads the articles that were added since its checkpoint, in batches of bounded size, to
 * find candidates. It judges each candidate on a bounded sample of the enabled articles that
 * contain it. Its time therefore follows what is new, and its memory does not follow the archive.
 */
#pragma once

#include "gaoku/store/store.h"

typedef struct {
	bool full;    /* Ignore the checkpoint, and look for candidates in every article. */
	bool dry_run; /* Store nothing. */
	/* Learn nothing, but still withdraw the words that have lost their articles. */
	bool is_off;
} LearnOptions;

/*
 * Updates the learned words, and then the checkpoint. Appends the new entries of the word library
 * to `learned`, and the erased ones to `withdrawn`. Both arrays come from record_array_new().
 */
bool learn_words(Store *store, const LearnOptions *options, GPtrArray *learned,
		 GPtrArray *withdrawn, GError **error);
