/*
 * Chooses the words of an article that deserve an encyclopedia note. A wiki has a page for almost
 * every noun, so most words are left out.
 */
#include "gaoku/article/mentions.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/pedia/wiki_notes.h"

/*
 * Bounds on a term's frequency in the dictionary. The lower bound excludes loose phrases, which the
 * dictionary lists with frequency 3 only to segment them well.
 */
enum { MIN_FREQUENCY = 5, COMMON_FREQUENCY = 1500 };

/* The part-of-speech tags of nouns, names, abbreviations, set phrases and idioms. */
static const char *const term_tags[] = { "n", "nz", "ns", "nt", "j", "l", "i", NULL };

static bool is_term(const Analyzer *analyzer, const Word *word)
{
	Tag tag;
	double frequency;

	return word->end - word->start > 2 &&
	       dictionary_find(analyzer->dictionary, word->text, word->size, &tag, &frequency) &&
	       frequency >= MIN_FREQUENCY && frequency < COMMON_FREQUENCY &&
	       g_strv_contains(term_tags, tag.name);
}

/*
 * Returns true for a work or product named by a common two-character word. The wiki's page for
 * 《自然》 would be about nature, and 汽车 needs no explanation.
 */
static bool is_everyday(const Analyzer *analyzer, const Mention *mention)
{
	Tag tag;
	double frequency;

	return (mention->type == TYPE_LITERARY || mention->type == TYPE_GOODS) &&
	       text_length(mention->name, mention->size) == 2 &&
	       dictionary_find(analyzer->dictionary, mention->name, mention->size, &tag,
			       &frequency) &&
	       frequency >= COMMON_FREQUENCY &&
	       !lexicon_find(analyzer->lexicon, mention->name, mention->size).white;
}

static void wiki_term_clear(void *data)
{
	g_free(((WikiTerm *)data)->title);
	g_free(((WikiTerm *)data)->spelling);
}

static void add_term(GArray *terms, const Analyzer *analyzer, const char *title, size_t size,
		     TextSpan spelling)
{
	if (!glossary_admits(analyzer->lexicon, title, size))
		return;

	WikiTerm term = { g_strndup(title, size),
			  g_strndup(spelling.start, spelling.end - spelling.start) };

	g_array_append_val(terms, term);
}

/* Adds a name under its main name and then, in case the wiki lacks that, as it is written. */
static void add_mention(GArray *terms, const Analyzer *analyzer, const Mention *mention)
{
	bool is_in_text = mention->name >= mention->span.start && mention->name < mention->span.end;
	TextSpan written = is_in_text ? (TextSpan){ mention->name, mention->name + mention->size }
				      : mention->span;
	size_t size = written.end - written.start;

	add_term(terms, analyzer, mention->name, mention->size, written);
	if (!is_in_text && alias_main_name(analyzer->lexicon, written.start, size))
		add_term(terms, analyzer, written.start, size, written);
}

GArray *wiki_terms(const Analyzer *analyzer, const Record *article)
{
	GArray *terms = g_array_new(false, false, sizeof(WikiTerm));
	g_autoptr(GArray) mentions = g_array_new(false, false, sizeof(Mention));
	g_auto(ArticleNames) names = article_names_find(analyzer->lexicon, article);
	g_auto(ArticleWords) segmented = { 0 };

	g_array_set_clear_func(terms, wiki_term_clear);
	mentions_find(analyzer, article, &names, FIELD_CONTENT, &segmented, mentions);
	EACH(const Mention, mention, mentions)
		if (!is_everyday(analyzer, mention))
			add_mention(terms, analyzer, mention);
	for (size_t i = 0; i < segmented.words.count; i++) {
		const Word *word = &segmented.words.at[i];

		if (!word->listed && is_term(analyzer, word))
			add_term(terms, analyzer, word->text, word->size,
				 (TextSpan){ word->text, word->text + word->size });
	}
	return terms;
}
