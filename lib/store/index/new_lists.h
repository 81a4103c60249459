/* These functions make the posting lists of a batch of rows of one partition, in memory. */
#pragma once

#include "segments.h"

/* Records are added in the order of their rows. Emitting passes on the lists, and frees them. */
typedef struct TextLists TextLists;
TextLists *text_lists_new(const Schema *schema);
void text_lists_add(TextLists *lists, const Record *record, int row);
void text_lists_emit(TextLists *lists, ListFn callback, void *data);

typedef struct ValueLists ValueLists;
ValueLists *value_lists_new(const Schema *schema);
/* Returns the record's time. */
Time value_lists_add(ValueLists *lists, const Record *record, int row);
void value_lists_emit(ValueLists *lists, ListFn callback, void *data);

/* The lists of a batch. Each kind must be emitted once. */
typedef struct {
	TextLists *texts;
	ValueLists *values;
	RowSet rows[SEGMENT_KINDS];
	Time earliest, latest;
} NewLists;

/* Makes both kinds of lists in one pass, so that each record is read while it is in the cache. */
NewLists new_lists(const Schema *schema, const IndexedRow *rows, size_t count);
void new_lists_emit(NewLists *lists, SegmentKind kind, ListFn callback, void *data);
