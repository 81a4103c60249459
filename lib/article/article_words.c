/* Segments a field of an article, reusing the stored segmentation where it is still valid. */
#include "gaoku/article/article_words.h"
#include "gaoku/nlp/addresses.h"

/*
 * Sets `listed` on each word that is on the user's whitelist. Returns false if the segmentation in
 * `words` does not keep such a word whole.
 */
static bool mark_white(Words *words, const Words *white)
{
	Word *word = words->at, *end = words->at + words->count;

	for (size_t i = 0; i < white->count; i++) {
		while (word < end && word->start < white->at[i].start)
			word++;
		if (word == end || word->start != white->at[i].start ||
		    word->end != white->at[i].end)
			return false;
		word->listed = white->at[i].listed;
	}
	return true;
}

/*
 * Reuses the word segmentation stored in the article, unless it splits a whitelisted word, as it
 * may if the whitelist has changed since. Otherwise segments the text again.
 */
static void read_words(ArticleWords *segmented, const Analyzer *analyzer, const Record *article,
		       TextField field)
{
	const char *notation = record_text(article, words_field_names[field]);
	size_t size = strlen(segmented->text);

	if (notation && words_parse(&segmented->words, notation, segmented->text)) {
		g_auto(Words) white = { 0 };

		lexicon_find_white(analyzer->lexicon, segmented->text, size, &white);
		if (mark_white(&segmented->words, &white))
			return;
	}

	g_auto(Entities) entities = entities_read(article);

	segmented->words.count = 0;
	analyzer_segment(analyzer, segmented->text, size, entities.in[field], &segmented->words);
}

/* Drops the words that overlap the spans, except a whitelisted word that covers a whole span. */
static void drop_spans(ArticleWords *segmented, const GArray *spans)
{
	if (!segmented->words.count)
		return;

	Word *word = segmented->words.at, *end = word + segmented->words.count, *kept = word;

	for (size_t i = 0; i < spans->len; i++) {
		TextSpan span = g_array_index(spans, TextSpan, i);

		while (word < end && word->text + word->size <= span.start)
			*kept++ = *word++;
		if (word < end && word->listed && word->text <= span.start &&
		    word->text + word->size >= span.end)
			continue;
		while (word < end && word->text < span.end)
			word++;
	}
	if (kept < word) {
		memmove(kept, word, (end - word) * sizeof(Word));
		segmented->words.count -= word - kept;
	}
}

void article_words_read(ArticleWords *segmented, const Analyzer *analyzer, const Record *article,
			TextField field)
{
	if (!segmented->boilerplate)
		segmented->boilerplate = g_array_new(false, false, sizeof(TextSpan));
	segmented->text = record_text_or_empty(article, text_field_names[field]);
	read_words(segmented, analyzer, article, field);
	/* The array is used for the addresses first, and keeps the boilerplate afterwards. */
	addresses_find(segmented->text, segmented->boilerplate);
	drop_spans(segmented, segmented->boilerplate);
	boilerplate_find(segmented->text, segmented->boilerplate);
	drop_spans(segmented, segmented->boilerplate);
}

void article_words_clear(ArticleWords *segmented)
{
	words_clear(&segmented->words);
	g_clear_pointer(&segmented->boilerplate, g_array_unref);
}

void article_words_join_terms(ArticleWords *segmented, const Lexicon *lexicon)
{
	Word *words = segmented->words.at;
	size_t count = segmented->words.count, kept = 0;

	for (size_t i = 0; i < count; i++) {
		size_t plain = lexicon_skip_unshipped(lexicon, words + i, count - i);

		if (kept < i)
			memmove(words + kept, words + i, plain * sizeof(Word));
		kept += plain;
		if ((i += plain) == count)
			break;

		size_t parts = lexicon_match_shipped(lexicon, words + i, count - i);
		Word term = words[i];

		if (parts) {
			i += parts - 1;
			term.size = words[i].text + words[i].size - term.text;
			term.end = words[i].end;
			term.listed = true;
		}
		words[kept++] = term;
	}
	segmented->words.count = kept;
}

static int compare_to_span(const void *place, const void *item)
{
	const TextSpan *span = item;

	return ((const char *)place >= span->end) - ((const char *)place < span->start);
}

bool article_words_is_boilerplate(const ArticleWords *segmented, const char *p)
{
	return segmented->boilerplate->len &&
	       bsearch(p, segmented->boilerplate->data, segmented->boilerplate->len,
		       sizeof(TextSpan), compare_to_span);
}
