#include "gaoku/headline.h"
#include "classic.h"

struct Headline {
	Classic classic;
};

Headline *headline_new(const Analyzer *analyzer, const char *text)
{
	return g_memdup2(&(Headline){ classic_new(analyzer, text) }, sizeof(Headline));
}

void headline_free(Headline *headline)
{
	classic_clear(&headline->classic);
	g_free(headline);
}

Likeness headline_compare(const Headline *title, const Headline *name)
{
	ClassicFit fit = classic_compare(&title->classic, &name->classic);

	if (fit.rule == CLASSIC_NOT || (fit.rule == CLASSIC_EDITS && fit.gap))
		return (Likeness){ 0, "words", NULL };
	return fit.gap ? (Likeness){ 0.8, "words", NULL } : (Likeness){ 1, "same", NULL };
}
