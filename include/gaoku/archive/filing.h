/*
 * Files each article under the news event that it reports. The candidates are the enabled events of
 * the article's day and of the days before and after. archive(1) describes the rules, and how one
 * of several events is chosen.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/embedding_cache.h"

typedef enum { RULES_SCORED, RULES_CLASSIC } Rules;
extern const char *const rules_names[];

typedef enum {
	FILING_PLAIN,
	/*
	 * In this mode, each article's archiveReason field also lists every event that was
	 * considered for it.
	 */
	FILING_EXPLAIN,
	/*
	 * In this mode, the callback receives not the articles but their near misses: events that
	 * almost matched an article.
	 */
	FILING_REVIEW,
} FilingReport;

/*
 * The settings of a Filer, which assigns articles to events. The objects that they point to must
 * outlive it. The "classic" matching rules ignore `report` and `embedder`.
 */
typedef struct {
	const Analyzer *analyzer;
	Store *store;
	/*
	 * If true, the candidate events are supplied through filer_add() and not loaded from the
	 * store.
	 */
	bool has_own_events;
	Rules rules;
	FilingReport report;
	/* The text embedding model that helps to match articles to events, or NULL to use none. */
	Embedder *embedder;
	/* If true, every article is given to filer_preview() before any is given to filer_file().
	 */
	bool has_preview;
	/*
	 * If true, archiveReason names no event, which saves asking which names were taken down.
	 * The store does not keep those names anyway.
	 */
	bool omits_names;
} FilerSettings;

typedef struct Filer Filer;

/*
 * Creates a Filer, which assigns articles to events. If it uses an embedding model, fails with
 * EX_CONFIG when the setting "embeddings-threshold" is invalid.
 */
Filer *filer_new(const FilerSettings *settings, GError **error);
void filer_free(Filer *filer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Filer, filer_free)

/* Adds an event that articles may be assigned to. The event must have an id and a time. */
void filer_add(Filer *filer, Record *event);

/*
 * Notes which event's name an article's title matches, so that other articles can be compared with
 * it whatever batch they are in. Usable as a RecordFn.
 */
bool filer_preview(Record *article, void *filer, GError **error);

/*
 * Assigns a batch of articles to events, and passes the articles to the callback in order. The
 * result does not depend on the order within the batch; articles of earlier batches count as
 * already assigned. An article is left unchanged if a person assigned it, if it is not enabled, or
 * if it has no time. If the embedding model fails, no article is passed on.
 */
bool filer_file(Filer *filer, const GPtrArray *articles, RecordFn take, void *data, GError **error);
