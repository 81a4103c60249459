/* Finds out which of someone's columns stand for the fields that a program wants. */
#pragma once

#include "gaoku/record.h"

/* A field, and the columns that stand for it. Names match whatever their case, width or spacing. */
typedef struct {
	const char *field;
	const char *const *aliases; /* the likeliest first; NULL-terminated, or NULL */
	bool key;		    /* a file must have a column for at least one key field */
} Column;

typedef struct Matcher Matcher;

/*
 * `columns` ends with { 0 }. Each item of `map`, which may be NULL, is "FIELD=COLUMN" to name the
 * one column that stands for a field, or "FIELD=" for none; a bad one fails with EX_USAGE. Both
 * must outlive the matcher.
 */
Matcher *matcher_new(const Column *columns, char *const *map, GError **error);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

/* Chooses a column for each field among these names, and returns how many fields have one. */
size_t matcher_choose(Matcher *matcher, char *const *names);
/* The same among a record's fields. It costs little if they are those of the last call. */
void matcher_choose_in(Matcher *matcher, const Record *record);

/* Fails with EX_DATAERR, and a list of the names, if no key field has a column now. */
bool matcher_check_key(const Matcher *matcher, GError **error);
/* The same if a column of the map was not among the names of any choice so far. */
bool matcher_check_map(const Matcher *matcher, GError **error);

/*
 * A new record in which the chosen columns are named for their fields. One that has a field's name
 * and was passed over makes way: "status" becomes "originalStatus".
 */
Record *matcher_rename(const Matcher *matcher, const Record *record);
