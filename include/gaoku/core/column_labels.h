/* Chooses the columns that people see of a record, and the headers above them. */
#pragma once

#include "gaoku/core/language.h"
#include "gaoku/core/record.h"

/* Returns true if people see only some fields of a record: an article or an event, not dumped. */
bool record_is_abridged(const Record *record);
/*
 * Returns the path of what people see of such a record's field: the field, a part of it, or NULL
 * for a field that only programs read.
 */
const char *field_shown_path(const char *field);
/* Returns true if a header stands above such a part of a field, which cannot be loaded again. */
bool header_is_of_shown_part(const char *header);

/* Returns a new list with the header of each field. In English, that is the field's own name. */
GStrv column_headers(const GPtrArray *fields, Language language);

/* Returns the new header of a column that continues the text under `header`, counting from 1. */
char *continuation_header(const char *header, size_t number, Language language);
/*
 * Returns a new array with the number of columns that make up the value under each header of a
 * sheet. It is 0 for a column that continues another, or that shows only a part of a field.
 */
size_t *column_spans(char **headers);

/* Renames the columns that have the Chinese headers of an article's optional fields. */
void column_headers_restore(Record *article);
