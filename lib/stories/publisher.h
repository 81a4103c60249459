/*
 * Writes the members that a Tracker reports to the stored stories.
 *
 * Assigning a day replaces all the members that were linked on that day, so it is safe to repeat.
 * A story's id is made from its origin. After a late or corrected article the origin may differ, so
 * a story that is founded again takes the id of the stored one with which it shares most articles.
 */
#pragma once

#include "threads.h"

typedef struct Publisher Publisher;

/* Prepares to assign the days from `first` on. */
Publisher *publisher_new(Store *store, const Analyzer *analyzer, Day first);
void publisher_free(Publisher *publisher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Publisher, publisher_free)

/* This is a MemberFn. */
void publisher_add_member(const FoundedStory *story, const Member *member, void *publisher);
/* Stores the members of the days up to `last`, and adds the stories that changed to *written. */
bool publisher_flush(Publisher *publisher, Day last, size_t *written, GError **error);
/* Notes a day whose articles have changed, so that the stories with such a day are named again. */
void publisher_note_changed(Publisher *publisher, Day day);
