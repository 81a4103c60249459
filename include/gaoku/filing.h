/*
 * Files articles under events. The candidates are the enabled events of the article's day and of
 * the days before and after; archive(1) has the rules, and the order among several that fit.
 */
#pragma once

#include "gaoku/analyzer.h"
#include "gaoku/store.h"

typedef enum { RULES_CLASSIC } Rules;
extern const char *const rules_names[];

typedef struct Filer Filer;

/* With a store, it reads each day's events when they are first needed. Else filer_add() them. */
Filer *filer_new(const Analyzer *analyzer, Store *store);
void filer_free(Filer *filer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filer, filer_free)

/* Offers an event, which must have an id and a time. */
void filer_add(Filer *filer, Record *event);

/*
 * A RecordFn: sets archiveStatus, relationEvent and archiveReason if an event fits. It leaves alone
 * an article that a person filed, that is not enabled, or that has no time.
 */
bool filer_file(Record *article, void *filer, GError **error);
