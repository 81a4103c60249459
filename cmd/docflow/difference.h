/* A document's changes, for a person at a terminal. */
#pragma once

#include "gaoku/flow_writeback.h"

void append_finding(GString *out, const Finding *finding);
