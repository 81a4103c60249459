/* Finds the first sentence of an article that is about its headline. */
#include "lead_sentence.h"
#include "gaoku/core/text.h"
#include "gaoku/nlp/boilerplate.h"
#include "gaoku/nlp/sentences.h"

enum { MAX_READ_SENTENCES = 6, MIN_SENTENCE_CHARS = 12, MAX_SENTENCE_CHARS = 200 };

/* Later sentences depend on earlier ones, so the first with this share of the headline is taken. */
#define MIN_OVERLAP 0.1

double headline_overlap(const char *headline, const char *text)
{
	size_t pairs = 0, shared = 0, size = strlen(text);

	for (const char *p = headline; *p && *g_utf8_next_char(p); p = g_utf8_next_char(p)) {
		pairs++;
		shared += !!memmem(text, size, p, g_utf8_offset_to_pointer(p, 2) - p);
	}
	return pairs ? (double)shared / (double)pairs : 0;
}

/* Returns true for a statement of a readable length, as opposed to a heading or a question. */
static bool is_statement(const char *sentence)
{
	size_t length = text_length(sentence, strlen(sentence));
	bool has_full_stop = g_str_has_suffix(sentence, "。") ||
			     g_str_has_suffix(sentence, "。”") ||
			     g_str_has_suffix(sentence, "！") || g_str_has_suffix(sentence, ".");

	return has_full_stop && MIN_SENTENCE_CHARS <= length && length <= MAX_SENTENCE_CHARS;
}

char *lead_sentence(const Record *article)
{
	g_autofree char *content = boilerplate_strip(record_text_or_empty(article, "content"));
	const char *title = record_text_or_empty(article, "title");
	char *best = NULL;
	double best_score = 0;
	size_t position = 0;

	for (const char *p = content, *end; *p && position < MAX_READ_SENTENCES; p = end) {
		end = MAX(sentence_end(p), g_utf8_next_char(p));

		g_autofree char *raw = g_strndup(p, end - p);
		/* A dateline that follows several headings is found only in a text of its own. */
		g_autofree char *stripped = boilerplate_strip(raw);
		g_autofree char *sentence = text_trimmed(stripped);

		if (!*sentence)
			continue;

		double score = MIN(headline_overlap(title, sentence), MIN_OVERLAP);

		position++;
		if (is_statement(sentence) && (!best || score > best_score)) {
			g_free(best);
			best = g_steal_pointer(&sentence);
			best_score = score;
		}
	}
	return best;
}
