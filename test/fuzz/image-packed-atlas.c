/* A damaged atlas, as the store keeps it. */
#include "atlas.h"

static void fuzz(Sample sample)
{
	while_damaged("gaoku packed graph", sample, use);
}
