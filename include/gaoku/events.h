/*
 * Events: {id, eventName, eventTime, status}. An id is the event's day and a sequence number, as in
 * 20171229003. Two events with the same folded name on the same day are one.
 */
#pragma once

#include "gaoku/reader.h"
#include "gaoku/store.h"

/* Derived when events are listed, and never stored. */
#define ARTICLE_COUNT "articleCount"

typedef struct {
	char *const *map; /* as in Rows */
	DateOrder date_order;
} EventLayout;

/* A Reader of rows with the usual column names. Its settings are an EventLayout, or NULL. */
bool read_events(Source *source, Sink *sink, void *layout, GError **error);

/* Checks and normalises an event, as read_events() does. Fails with EX_DATAERR. */
bool event_clean(Record *event, DateOrder date_order, GError **error);

bool event_is_same(const Record *a, const Record *b);

/*
 * Stores those of some clean events that are new, and returns what is stored for each, in order.
 * An id that is given is kept; if another event has it, that one is returned in its place.
 * Any number of programs may add at once.
 */
GPtrArray *events_add(Store *store, const GPtrArray *events, GError **error);

/* Gives those that lack one the id that events_add() would give them now. It writes nothing. */
bool events_number(Store *store, const GPtrArray *events, GError **error);

/* The events, of any status, of the day that holds `time`. */
GPtrArray *events_of_day(Store *store, Time time, GError **error);

/* Counts the enabled articles that are filed under an event. */
bool event_count_articles(Store *store, const Record *event, size_t *count, GError **error);
