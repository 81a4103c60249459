/*
 * These functions keep editors' corrections when an article is reloaded.
 *
 * A corrected field is listed in the article's CORRECTED_FIELDS, with a hash of the value that its
 * source gave. A load that brings that value again leaves the correction alone. A load that brings
 * another value shows that the source itself has changed the field, and replaces the correction.
 */
#pragma once

#include "gaoku/core/record.h"

#define CORRECTED_FIELDS "correctedFields"

bool article_came_through_ingest(const Record *article);

typedef enum {
	WRITE_LOAD,	 /* the article as its source has it */
	WRITE_AMENDMENT, /* an editor's values for a few fields, which ingest read from a file */
	WRITE_EDIT,	 /* any other change by an editor */
} WriteKind;

/* Decides whether an incoming record is a reload of the stored article or an editor's change. */
WriteKind article_write_kind(const Record *given, const Record *stored);

bool article_is_corrected(const Record *article, const char *field);
/*
 * Returns true if a field of `loaded` has the value that the stored article last received from its
 * source, before any correction by an editor.
 */
bool article_was_loaded_with(const Record *stored, const char *field, const Record *loaded);

/* Marks as corrected each field that an editor changed between `stored` and `next`. */
void corrections_note(Record *next, const Record *stored);
/*
 * Puts editors' corrections back into `next`, the result of merging a reloaded article into
 * `stored`. A correction is dropped if the source has changed that field.
 */
void corrections_keep(Record *next, const Record *stored, const Record *given);
/*
 * Settles the corrections of `next`, the result of merging `given` into `stored`, which may be
 * NULL. A load keeps the stored corrections, and an editor's change adds to them.
 */
void corrections_merge(Record *next, const Record *stored, const Record *given);
