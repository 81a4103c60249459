/* A damaged semantic index. */
#include "faq.h"

static void fuzz(Sample sample)
{
	while_damaged("gaoku faq semantic", sample, use);
}
