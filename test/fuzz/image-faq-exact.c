/* A damaged exact index. */
#include "faq.h"

static void fuzz(Sample sample)
{
	while_damaged("gaoku faq exact", sample, use);
}
