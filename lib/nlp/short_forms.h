/* Links the short forms in an article to the full names that it gives. */
#pragma once

#include "gaoku/nlp/article_names.h"

/*
 * Sets the `meaning` of each short form, and adds a name for a short form that is defined in
 * brackets but was not tagged. A spelling that the lexicon has as parted is not linked. The lexicon
 * may be NULL.
 */
void short_forms_link(ArticleNames *names, const Lexicon *lexicon, const Record *article);
