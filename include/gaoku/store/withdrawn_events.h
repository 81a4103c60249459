/*
 * These functions hide an event whose articles have all been taken down.
 *
 * The name of a suggested event is a headline. When no enabled article is left under the event,
 * that name must not be shown. This is computed on reading, so it holds however the articles were
 * taken down, and ends when one of them is enabled again.
 */
#pragma once

#include "gaoku/store/articles.h"

/* This field says who named an event: "PERSON" or "AI". An event from a file may lack it. */
#define NAMED_BY "namedBy"
/* This field is true if the scheduled job created the event. */
#define AUTOMATIC "automatic"
/* This field lists the names that an event had before it was renamed. */
#define FORMER_NAMES "formerNames"

/* Returns true if the event's own fields show that a person named it. */
bool event_is_named_by_person(const Record *event);
/* Returns true if `events suggest` could have made the event's name from the article's headline. */
bool event_is_named_after(const Record *event, const Record *article);

/* Finds whether an event that has no enabled article must be hidden. */
bool empty_event_is_withdrawn(Store *store, EventNames *names, const Record *event, bool *withdrawn,
			      GError **error);
/* Finds whether a stored event must be hidden. The answer is cached in `names`. */
bool event_is_withdrawn(EventNames *names, const char *id, bool *withdrawn, GError **error);
