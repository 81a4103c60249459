/* A damaged keyword index. */
#include "faq.h"

static void fuzz(Sample sample)
{
	while_damaged("gaoku faq keyword", sample, use);
}
