/* What a prune needs of the releases' files. */
#pragma once

#include "gaoku/releases.h"

/* The parts of every file under a pointer, as records with an id and their `release`. */
GPtrArray *release_parts(const Releases *releases, GError **error);
