/* A HitSorter selects, ranks and sorts records that no index knows, in a temporary database. */
#pragma once

#include "gaoku/store/backend.h"

typedef struct HitSorter HitSorter;

/* The selection must outlive the sorter, and its order must not be ORDER_ANY. */
HitSorter *hit_sorter_new(const Selection *selection, GError **error);
void hit_sorter_free(HitSorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HitSorter, hit_sorter_free)

/* Keeps a record if it is selected. Add the others too, since scores depend on them. */
bool hit_sorter_add(HitSorter *sorter, const Record *record, GError **error);
/* Passes the hits to the callback in order. Those that tie keep the order of their arrival. */
bool hit_sorter_each(HitSorter *sorter, ScanFn callback, void *data, GError **error);
