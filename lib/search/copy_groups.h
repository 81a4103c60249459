/*
 * Groups hits into copies of one text. The hits wait in a temporary file, and each takes about 300
 * bytes of memory. The groups do not depend on the order in which the hits are added.
 */
#pragma once

#include "gaoku/nlp/tagger.h"
#include "gaoku/store/store.h"

typedef struct CopyGroups CopyGroups;

/* Creates empty groups for the hits that a selection will read. The selection must outlive them. */
CopyGroups *copy_groups_new(const Selection *selection, GError **error);
void copy_groups_free(CopyGroups *groups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CopyGroups, copy_groups_free)

/* This RecordFn adds a hit. */
bool copy_groups_add(Record *hit, void *groups, GError **error);
/* Groups the hits once all have been added, and sets *count to the number of groups. */
bool copy_groups_form(CopyGroups *groups, const Tagger *tagger, size_t *count, GError **error);
/*
 * Passes on each group's earliest hit with COPIES_FIELD, up to the selection's limit. Such a hit
 * keeps its place among those added. In ORDER_RELEVANCE, it takes that of its group's first hit,
 * and that hit's score.
 */
bool copy_groups_each(CopyGroups *groups, RecordFn callback, void *data, GError **error);
