/* Matches the column names of an input file to the fields that a program wants. */
#pragma once

#include "gaoku/core/record.h"

/*
 * In a list of aliases, this precedes the names of columns that only stand in for the field, as a
 * summary does for a text. Such a column is also kept under its own name, which is given in a
 * further field, such as "contentFrom" for "content".
 */
#define FALLBACK_NAMES ""

/* A wanted field and its accepted column names. Matching ignores case, width and spacing. */
typedef struct {
	const char *field;
	/*
	 * Other column names that are accepted for the field, the likeliest first. The list is
	 * NULL-terminated, or NULL.
	 */
	const char *const *aliases;
	/*
	 * True for a key field. An input file must have a column for at least one of the key
	 * fields.
	 */
	bool key;
} Column;

/* Describes the fields to read from the rows of a file. */
typedef struct {
	const Column *columns; /* The fields to read, in an array that ends with { 0 }. */
	/*
	 * The user's explicit choice of input columns, as a list of "FIELD=COLUMN" items, or NULL.
	 * "FIELD=" reads a field from no column.
	 */
	char *const *map;
	/* The hint to print if an input file has none of the required columns, or NULL. */
	const char *hint;
	/* The names of the columns of a table that has no header, or NULL if it has one. */
	char *const *names;
	/* The field to read from a workbook that has one column and no header, or NULL. */
	const char *list_column;
} RowSchema;

/*
 * Returns a new string with the normalised form in which column names are compared: " Publish_Time:
 * " gives "publishtime". A leading underscore is kept, since it marks a private field.
 */
char *column_plain_name(const char *name);

typedef struct ColumnMatcher ColumnMatcher;

/*
 * Creates an object that matches input columns to the fields in `rows`, which must outlive it.
 * Fails with EX_USAGE if a FIELD=COLUMN mapping is invalid.
 */
ColumnMatcher *column_matcher_new(const RowSchema *rows, GError **error);
void column_matcher_free(ColumnMatcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ColumnMatcher, column_matcher_free)

/* Chooses a column from `names` for each field, and returns how many fields got a column. */
size_t column_matcher_choose(ColumnMatcher *matcher, char *const *names);
/*
 * Chooses an input column for each wanted field, taking a record's field names as the columns. This
 * is cheap if the names have not changed.
 */
void column_matcher_choose_in(ColumnMatcher *matcher, const Record *record);

/* Returns the name of the column that is chosen for a field, or NULL. */
const char *column_matcher_column(ColumnMatcher *matcher, const char *field);

/* Returns true if a column was chosen by one of a field's fallback names. */
bool column_matcher_uses_fallback(const ColumnMatcher *matcher);

/*
 * Returns true if the user's column mapping says "FIELD=", so that the field is read from no
 * column.
 */
bool column_matcher_is_unmapped(ColumnMatcher *matcher, const char *field);

/*
 * Fails with EX_DATAERR, listing the input's column names, if the input has a column for none of
 * the key fields, of which one is required.
 */
bool column_matcher_check_key(const ColumnMatcher *matcher, GError **error);
/*
 * Fails with EX_DATAERR if a FIELD=COLUMN mapping names a column that has not been seen in any
 * input so far.
 */
bool column_matcher_check_map(const ColumnMatcher *matcher, GError **error);

/*
 * Returns a copy of the record with each chosen column renamed to its field. An unchosen column
 * whose name would clash with a field gets a prefix: "status" becomes "originalStatus".
 */
Record *column_matcher_rename(const ColumnMatcher *matcher, const Record *record);
