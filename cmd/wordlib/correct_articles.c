/* This file brings the names of stored articles up to date after a change to the word library. */
#include "gaoku/nlp/aliases.h"
#include "gaoku/reindex/reindex.h"
#include "verbs.h"

/* Returns a number for all that article_names_find() asks the lexicon about a word. */
static unsigned listing_of(const Lexicon *lexicon, const char *word)
{
	WordFlags flags = lexicon_find(lexicon, word, strlen(word));

	return (flags.white_types & NAME_TYPES) << 2 | flags.white << 1 |
	       alias_is_parted(lexicon, word, strlen(word));
}

static void show_progress(size_t records, void *cli)
{
	cli_progress(cli, records);
}

bool correct_articles(Cli *cli, Store *store, const Analyzer *before, const GArray *words,
		      GError **error)
{
	g_autoptr(Analyzer) after = wordlib_settled_analyzer(store, error);
	g_autoptr(GPtrArray) changed = g_ptr_array_new();
	Reindex run = { store, .progress = show_progress, .data = cli };
	bool is_left;

	if (!after)
		return false;
	EACH(ListedWord, word, words)
		if (listing_of(before->lexicon, word->word) !=
		    listing_of(after->lexicon, word->word))
			g_ptr_array_add(changed, word->word);
	if (!changed->len)
		return true;
	if (!reindex_correct_names(&run, after, changed, &is_left, error))
		return fail_hint(error, "the words are stored; reindex --changed applies them");
	if (is_left)
		cli_say(cli,
			"the change concerns over %d articles, so search counts their names as "
			"before until reindex --changed has run",
			MAX_CORRECTED_ARTICLES);
	return true;
}
