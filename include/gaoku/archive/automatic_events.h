/* Creates events for the unfiled articles that report a happening. events(1) describes the rules.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/store/store.h"

typedef struct {
	/*
	 * Unless it is WINDOW_ALL, the articles of this window are examined, and no checkpoint is
	 * used. Otherwise those around the articles that were written since the last run are.
	 */
	Window window;
	bool is_full;	  /* Whether to examine every article, whatever the checkpoint says. */
	bool allows_lone; /* Whether one report can be enough for an event. */
} AutomaticRequest;

/*
 * Stores the new events and passes them to the callback. It files no article. The checkpoint moves
 * last, and a run that is repeated creates nothing twice.
 */
bool events_create_automatic(Store *store, const Analyzer *analyzer,
			     const AutomaticRequest *request, RecordFn take, void *data,
			     GError **error);
