/* A damaged atlas, as a host caches it. */
#include "atlas.h"

static void fuzz(Sample sample)
{
	while_damaged("gaoku graph", sample, use);
}
