/* Questions about names that other programs ask of the stored articles. */
#pragma once

#include "gaoku/store/store.h"

/*
 * Sets *is_found if some article uses `short_form` for a full name that it gives. That must be
 * `name`, unless `name` is NULL.
 */
bool search_finds_short_form(Store *store, const char *name, const char *short_form, bool *is_found,
			     GError **error);
