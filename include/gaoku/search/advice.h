/* Explains a search that found nothing, or that named a field which no record has. */
#pragma once

#include "gaoku/core/field_check.h"
#include "gaoku/search/search.h"

/* Returns a new string that tells a person the likely reason why a search found nothing. */
char *search_explain_nothing(Store *store, const SearchRequest *request, const Search *search,
			     GError **error);
/*
 * Appends a hint for each of a search's terms that no enabled article has, with the near names that
 * enabled articles do have.
 */
bool search_suggest_names(GString *hints, Store *store, const SearchRequest *request,
			  const Search *search, GError **error);

/*
 * Appends a hint for each text of a search whose aliases would find more articles, and for each
 * name that is blacklisted.
 */
bool search_explain_names(GString *hints, Store *store, Search *search, GError **error);

/*
 * Makes the check see every record that the search tests. This suits given records, which are all
 * tested and cannot be read again.
 */
void search_watch_fields(Search *search, FieldCheck *check);
/* Leaves in the check only the fields that no record of a stored collection has. */
bool store_check_fields(Store *store, const char *collection, FieldCheck *check, GError **error);
