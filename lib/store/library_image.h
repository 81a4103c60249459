/* The word library's compiled copy. */
#pragma once

#include "gaoku/library.h"

/* *image stays NULL if there never was a library. It never waits for another program. */
bool library_image_open(Store *store, GBytes **image, GError **error);

/* Returns once the file holds every change that was made before the call. */
bool library_image_refresh(Store *store, GError **error);
