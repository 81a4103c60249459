/* Formats records as text for a person at a terminal. */
#pragma once

#include "gaoku/search/search.h"

/* Appends a record's title, its other fields except the bulky derived ones, and its content. */
void display_record(GString *out, const Record *record);

/*
 * Appends a search hit: a line with the date, title and id, and then a snippet that shows the match
 * or the passages that the hit was given.
 */
void display_hit(GString *out, const Record *article, const Search *search, bool with_passages);

/*
 * Appends the term, abstract and link of a record from definitions_find(). Control characters are
 * not removed, so print the result with cli_print_plain().
 */
void display_definition(GString *out, const Record *definition);
/*
 * Appends two lines about an event from event_describe(), and a line for each of its articles.
 * Control characters are not removed, so print the result with cli_print_plain().
 */
void display_event(GString *out, const Record *event);

/* Appends a journal entry from journal_describe_entry(), with each field's old and new value. */
void display_journal_entry(GString *out, const Record *entry);
/*
 * Prepares the record of one change in the undo journal for display in a table: shortens its time
 * and ids, and adds a `note` field.
 */
void display_prepare_change(Record *change);
