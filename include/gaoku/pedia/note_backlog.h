/*
 * Finds the stored articles whose notes may be out of date: those written since the last run, and
 * those that contain a word whose entry or listing has changed. See backlog.h.
 */
#pragma once

#include "gaoku/article/glossary.h"
#include "gaoku/pedia/wiki.h"
#include "gaoku/reindex/backlog.h"

typedef struct NoteBacklog NoteBacklog;

/* `wiki` may be NULL. The arguments must outlive the result. */
NoteBacklog *note_backlog_open(Store *store, const Analyzer *analyzer, const Glossary *glossary,
			       Wiki *wiki, GError **error);
void note_backlog_free(NoteBacklog *notes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NoteBacklog, note_backlog_free)

/*
 * Passes each of those articles to the callback once, with its words up to date. First it asks the
 * wiki again for the answers that have expired since the last run.
 */
bool note_backlog_read(NoteBacklog *notes, RecordFn callback, void *data, GError **error);
/*
 * Returns true if an annotated article differs from the stored one. Call it once for each article
 * that was read, in the same order.
 */
bool note_backlog_is_update(NoteBacklog *notes, const Record *article);
bool note_backlog_stage(NoteBacklog *notes, GError **error);
