/* A damaged words.img. It is a cache, so one that cannot be used must not pass for current. */
#include "lists.h"

static GBytes *library;
static Lexicon *lexicon;

static void use(void)
{
	if (!lexicon_image_has_label(library, "label"))
		return;
	g_assert_true(lexicon_add(lexicon, library, NULL));
	check_lists(lexicon);
}

static void fuzz(Sample sample)
{
	sound_analyzer();
	library = library ?: library_new();
	lexicon = lexicon_new(NULL);
	while_damaged("gaoku lexicon", sample, use);
	lexicon_free(lexicon);
}
