/* What the files that build a search's store query share. */
#pragma once

#include "gaoku/search/search.h"

/* Returns a query for a text in the search's scope, compared as the search's options say. */
Query *search_phrase(Search *search, const char *text);
/* Adds a text to those that are highlighted in hits. */
void search_add_mark(Search *search, const char *text);
/* Returns a query for some of a text's words. `min_match` is as in SearchRequest. */
Query *search_fuzzy(Search *search, const char *text, const char *min_match, GError **error);
