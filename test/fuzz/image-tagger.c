/* A damaged tagger.img is refused, or else its names still lie in the text. */
#include "analysis.h"
#include "damage.h"

static void use(void)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(Tagger) tagger = tagger_open(sound_analyzer()->dictionary, &error);

	if (explained(tagger, &error))
		g_array_unref(
			checked_entities(tagger, "记者张伟明在上海市、北京见国务院的泽连斯基。"));
}

static void fuzz(Sample sample)
{
	while_damaged("gaoku tagger", sample, use);
}
