/* A damaged lists.img. */
#include "lists.h"

static void use(void)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Lexicon) lexicon = lexicon_new(&error);

	if (explained(lexicon, &error))
		check_lists(lexicon);
}

static void fuzz(Sample sample)
{
	sound_analyzer();
	while_damaged("gaoku lexicon", sample, use);
}
