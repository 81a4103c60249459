/* This file makes both kinds of posting lists for a batch of rows. */
#include "new_lists.h"

NewLists new_lists(const Schema *schema, const IndexedRow *rows, size_t count)
{
	NewLists lists = { text_lists_new(schema), value_lists_new(schema), .earliest = TIME_END,
			   .latest = TIME_NONE };

	for (const IndexedRow *indexed = rows; indexed < rows + count; indexed++) {
		int row = indexed->row % PARTITION_ROWS;

		if (!indexed->record)
			continue;
		if (!indexed->keeps_text) {
			text_lists_add(lists.texts, indexed->record, row);
			rows_add(&lists.rows[SEGMENT_TEXT], row);
		}

		Time time = value_lists_add(lists.values, indexed->record, row);

		rows_add(&lists.rows[SEGMENT_VALUES], row);
		if (time != TIME_NONE)
			lists.earliest = MIN(lists.earliest, time);
		lists.latest = MAX(lists.latest, time);
	}
	return lists;
}

void new_lists_emit(NewLists *lists, SegmentKind kind, ListFn callback, void *data)
{
	if (kind == SEGMENT_TEXT)
		text_lists_emit(g_steal_pointer(&lists->texts), callback, data);
	else
		value_lists_emit(g_steal_pointer(&lists->values), callback, data);
}
