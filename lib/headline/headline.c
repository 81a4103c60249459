/*
 * Parses a headline into terms. The text is segmented with the dictionary, but amounts and the
 * words of the vocabulary override the dictionary's word boundaries.
 */
#include "gaoku/core/regex_once.h"
#include "gaoku/headline/terms.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/boilerplate.h"

#include <math.h>

/* The rarity of the terms that do not come from the dictionary. */
static const float LISTED_RARITY = 0.5F;

typedef struct {
	const Analyzer *analyzer;
	const char *text;
	TextSpan body; /* The headline's text without labels such as the name of a news column. */
	Words words;
	Letter letters[MAX_LETTERS];
	Term terms[MAX_LETTERS];
	int letter_count, term_count, clause;
} TermParser;

static const char without_labels[] =
	"^(?:\\s*(?:【[^】]*】|\\[[^]]*]|[^丨|]{1,16}[丨|]|应\\p{Han}{2,12}邀请[ ,]|"
	"\\p{Han}{0,8}(?:快讯|消息|快评|时评|社论|综述|特写|文章|独家):))*+\\s*"
	"(.*?\\p{L}.*?)(?:\\((?![第上中下]|[^)]*\\d)[^)]{2,}\\))?$";

/*
 * Returns the headline without labels such as 【领航中国】, 新华社消息丨, 应…邀请 and a closing
 * (人民时评). A headline that consists only of a label is returned whole.
 */
static TextSpan find_body(const char *text)
{
	static GRegex *cache;
	const GRegex *regex = regex_once(&cache, without_labels, G_REGEX_DOTALL | G_REGEX_OPTIMIZE);
	g_autoptr(GMatchInfo) match = NULL;
	int start = 0, end = strlen(text);

	if (g_regex_match(regex, text, 0, &match))
		g_match_info_fetch_pos(match, 1, &start, &end);
	return (TextSpan){ text + start, text + end };
}

static gunichar letter_before(const TermParser *parser, const Term *term)
{
	return term->start ? parser->letters[term->start - 1].c : 0;
}

/*
 * Gives titles such as 副总统 (vice president), 前总统 (former president) and 总统特使 (president's
 * envoy) their own keys, so that they do not match 总统 (president).
 */
static void distinguish_office(TermParser *parser, Term *term)
{
	gunichar before = letter_before(parser, term);

	if (char_is_among(before, "副前代"))
		term->sense.key += before;
	if (!char_is_among(parser->letters[term->start].c, "特顾助夫发"))
		return;
	for (int i = parser->term_count; i-- > 0 && parser->terms[i].end + 4 >= term->start;)
		if (parser->terms[i].sense.kind == KIND_OFFICE)
			parser->terms[i].sense.key += term->sense.key;
}

static void add_term(TermParser *parser, const char *start, const char *end, Term term)
{
	int index = term.sense.kind == KIND_FILLER ? -1 : parser->term_count;

	term.in_label = start < parser->body.start || start >= parser->body.end;
	term.start = parser->letter_count;
	term.rarity = term.rarity ?: LISTED_RARITY;
	for (const char *p = start; p < end && parser->letter_count < MAX_LETTERS;) {
		gunichar c = text_next(&p);

		if (char_is_letter(c) && c != U'丨')
			parser->letters[parser->letter_count++] =
				(Letter){ c, index, parser->clause };
		else if (end == p && term.start == parser->letter_count)
			parser->clause += char_is_among(c, ",;:!?。—丨|】") && parser->clause < 255;
	}
	term.end = parser->letter_count;
	if (index < 0 || term.end == term.start)
		return;
	/* The dictionary tags many towns, such as 金华, as people. A name after 在 is a place. */
	if (term.sense.kind == KIND_PERSON && letter_before(parser, &term) == U'在')
		term.sense.kind = KIND_PLACE;
	term.venue = term.sense.kind == KIND_PLACE && letter_before(parser, &term) == U'在';
	if (term.sense.kind == KIND_OFFICE)
		distinguish_office(parser, &term);
	parser->terms[parser->term_count++] = term;
}

/*
 * Classifies a word by its part-of-speech tag. The dictionary tags many common words as names, so a
 * short word counts as a name only if it is also rare.
 */
static WordKind kind_of(const Word *word, double frequency)
{
	const char *tag = word->tag.name;
	size_t length = word->end - word->start;
	bool is_long = length > 2, is_rare = frequency < 60;

	if (length < 2)
		return KIND_WORD;
	if (g_str_has_prefix(tag, "nr") && (is_rare || length == 3 || (is_long && tag[2])))
		return KIND_PERSON;
	if (length < 4 && strchr("nx", tag[0]) && tag[1] != 's' &&
	    (is_rare || g_str_has_prefix(tag, "nrf")) &&
	    vocabulary_is_surname(g_utf8_get_char(word->text)))
		return KIND_PERSON;
	if (g_str_has_prefix(tag, "ns") && (is_long || frequency < 1000))
		return KIND_PLACE;
	return KIND_WORD;
}

/* Splits abbreviations such as 中美, 俄乌 and 美方 into one term for each country. */
static bool add_short_places(TermParser *parser, const Word *word)
{
	const char *end = word->text + word->size, *last = g_utf8_prev_char(end);
	bool is_party = char_is_among(g_utf8_get_char(last), "方军媒");

	if (last == word->text || !strchr("njx", word->tag.name[0]))
		return false;
	for (const char *p = word->text; p < (is_party ? last : end);)
		if (!vocabulary_is_country(text_next(&p)))
			return false;
	for (const char *p = word->text; p < end; p = g_utf8_next_char(p)) {
		WordKind kind = is_party && p == last ? KIND_WORD : KIND_PLACE;

		add_term(parser, p, g_utf8_next_char(p),
			 (Term){ .sense = { text_hash(p, 3, 0), kind, 0 },
				 .weight = kind == KIND_PLACE ? 1 : 0.3 });
	}
	return true;
}

static void add_word(TermParser *parser, const Word *word)
{
	const char *end = word->text + word->size, *last = g_utf8_prev_char(end);
	int length = word->end - word->start;
	double frequency = 1;

	if (add_short_places(parser, word))
		return;
	dictionary_find(parser->analyzer->dictionary, word->text, word->size, NULL, &frequency);

	Term term = { .sense = { text_hash(word->text, word->size, 0), kind_of(word, frequency),
				 0 },
		      .weight = MIN(length, 4) * CLAMP(log10(6e7 / frequency), 3, 5) / 8,
		      .rarity = CLAMP(log10(6e7 / frequency), 2, 7) / 7,
		      .verb = word->tag.name[0] == 'v' };

	if (length > 2 && char_is_among(g_utf8_get_char(last), "省市县队")) {
		const WordSense *stem = vocabulary_find(word->text, last - word->text);

		if (stem && stem->kind == KIND_PLACE)
			term.sense = *stem;
		else if (term.sense.kind == KIND_PLACE)
			term.sense.key = text_hash(word->text, last - word->text, 0);
	}
	add_term(parser, word->text, end, term);
}

/*
 * Adds to the parsed headline the longest phrase in the vocabulary that starts at the word `first`.
 * Returns the phrase's end, or NULL if there is none.
 */
static const char *add_listed(TermParser *parser, size_t first)
{
	const Word *words = parser->words.at;

	for (size_t i = MIN(first + 4, parser->words.count); i-- > first;) {
		const char *start = words[first].text, *end = words[i].text + words[i].size;
		const WordSense *sense = vocabulary_find(start, end - start);

		if (sense) {
			add_term(parser, start, end,
				 (Term){ .sense = *sense,
					 .weight = sense->kind == KIND_WORD ? 0.9 : 1.2,
					 .verb = sense->kind == KIND_ACT ||
						 words[i].tag.name[0] == 'v' });
			return end;
		}
	}
	return NULL;
}

/*
 * Splits a phrase that the dictionary has as one word, such as 举行会谈, 访华 or 德国总理, by
 * adding its first part as a term. Returns the end of that part, or NULL.
 */
static const char *add_phrase_start(TermParser *parser, const Word *word)
{
	const char *end = word->text + word->size;

	for (const char *p = g_utf8_next_char(word->text); p < end; p = g_utf8_next_char(p)) {
		const WordSense *head = vocabulary_find(word->text, p - word->text);

		if (!head)
			continue;
		const WordSense *rest = vocabulary_find(p, end - p);
		bool halves = word->size == strlen("举行会谈") && p - word->text == end - p;
		bool visits = p - word->text == strlen("访") && g_str_has_prefix(word->text, "访");

		if ((halves && head->kind == KIND_FILLER) ||
		    (visits && rest && rest->kind == KIND_PLACE) ||
		    (rest && head->kind == KIND_PLACE && rest->kind == KIND_OFFICE)) {
			add_term(parser, word->text, p, (Term){ .sense = *head, .weight = 1.2 });
			return p;
		}
	}
	return NULL;
}

/*
 * Adds a two-character personal name that opens a headline, as in 韩正会见…, which the dictionary
 * would split. Returns the end of the name, or NULL.
 */
static const char *add_short_name(TermParser *parser, const Word *word)
{
	static const char *const verbs[] = { "会见", "出席", "主持", "参加", "同", "在" };
	const char *end = word->text;

	if (word->text != parser->body.start || word->end - word->start > 1)
		return NULL;
	gunichar surname = text_next(&end), given = g_utf8_get_char(end);

	if (!vocabulary_is_surname(surname) || !char_is_han(given) ||
	    char_is_among(given, "方军媒称将已拟") || vocabulary_is_country(given))
		return NULL;
	end = g_utf8_next_char(end);
	for (size_t i = 0; i < G_N_ELEMENTS(verbs); i++) {
		if (g_str_has_prefix(end, verbs[i])) {
			WordSense sense = { text_hash(word->text, end - word->text, 0), KIND_PERSON,
					    0 };

			add_term(parser, word->text, end, (Term){ .sense = sense, .weight = 1.2 });
			return end;
		}
	}
	return NULL;
}

/*
 * Adds the amount that starts at a word, and returns its end or NULL. A Chinese numeral counts only
 * if it has a unit and is not the start of a longer word.
 */
static const char *add_amount(TermParser *parser, const Word *word)
{
	Term term = { 0 };
	const char *end = amount_read(parser->text, word->text, &term.amount);

	if (!end)
		return NULL;
	bool in_word = end < word->text + word->size && word->tag.name[0] != 'm';
	bool is_one = term.amount.value == 1 && term.amount.kind == KIND_NUMBER;
	bool is_doubtful = !term.amount.certain && term.amount.kind != KIND_ORDINAL;

	if (is_doubtful && (in_word || !term.amount.unit || is_one))
		return NULL;
	term.sense = (WordSense){ text_hash(word->text, end - word->text, 0), term.amount.kind, 0 };
	term.weight = term.amount.kind == KIND_NUMBER ? 1.2 : 0.4;
	if (term.amount.kind == KIND_NUMBER)
		term.rarity = term.amount.value / term.amount.step > 100 ? 1 : 0.7F;
	if (term.amount.kind == KIND_ORDINAL && term.amount.certain)
		term.weight = 0.8;
	add_term(parser, word->text, end, term);
	return end;
}

static void read_terms(TermParser *parser)
{
	const char *done = parser->text;

	for (size_t i = 0; i < parser->words.count; i++) {
		Word word = parser->words.at[i];
		const char *end = word.text + word.size;

		if (done < word.text && done > parser->text && !g_ascii_isalnum(done[-1]) &&
		    !g_ascii_isalnum(*word.text))
			parser->clause += parser->clause < 255;
		while (done < end) {
			if (done > word.text)
				word.start += text_length(word.text, done - word.text);
			word.text = MAX(word.text, done);
			word.size = end - word.text;
			parser->words.at[i] = word;
			done = add_short_name(parser, &word) ?: add_amount(parser, &word);
			done = done ?: add_listed(parser, i) ?: add_phrase_start(parser, &word);
			if (!done) {
				add_word(parser, &word);
				done = end;
			}
		}
	}
}

static void summarise(Headline *headline)
{
	for (int i = 0; i < headline->letter_count; i++) {
		Letter letter = headline->letters[i];

		headline->passive |= letter.c == U'被' || letter.c == U'遭';
	}
	for (int i = 0; i < headline->term_count; i++)
		headline->weight += headline->terms[i].in_label ? 0 : headline->terms[i].weight;
}

/* Returns a text folded and with main names in place of aliases, and finds its words. */
static char *normalise(const Analyzer *analyzer, const char *text, Words *words)
{
	g_autofree char *folded = text_fold(text);

	analyzer_segment(analyzer, folded, strlen(folded), NULL, words);

	g_autofree char *replaced = aliases_replace(analyzer->lexicon, folded, words);

	if (!replaced)
		return g_steal_pointer(&folded);

	char *normal = text_fold(replaced);

	words->count = 0;
	analyzer_segment(analyzer, normal, strlen(normal), NULL, words);
	return normal;
}

Headline *headline_new(const Analyzer *analyzer, const char *text)
{
	g_autofree char *start =
		g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 2 * MAX_LETTERS));
	g_autofree char *stripped = boilerplate_strip(start);
	g_autofree char *trimmed = text_trimmed(stripped);
	TermParser parser = { .analyzer = analyzer };
	g_autofree char *normal = normalise(analyzer, trimmed, &parser.words);
	Headline *headline = g_new0(Headline, 1);

	parser.text = normal;
	parser.body = find_body(normal);
	read_terms(&parser);
	words_clear(&parser.words);
	headline->text = g_strndup(parser.body.start, parser.body.end - parser.body.start);
	headline->letters = g_memdup2(parser.letters, parser.letter_count * sizeof(Letter));
	headline->terms = g_memdup2(parser.terms, parser.term_count * sizeof(Term));
	headline->letter_count = parser.letter_count;
	headline->term_count = parser.term_count;
	summarise(headline);
	headline_list_grams(headline);
	return headline;
}

Headline *headline_of_lead(const Analyzer *analyzer, const Record *article)
{
	enum { MAX_OPENING_CHARS = 250, MAX_LEAD_CHARS = 100 };
	const char *content = record_text_or_empty(article, "content"), *end = content;

	for (int i = 0; i < MAX_OPENING_CHARS && *end; i++)
		text_next(&end);

	g_autofree char *opening = g_strndup(content, end - content);
	g_autofree char *body = boilerplate_strip(opening);

	end = body;
	for (int i = 0; i < MAX_LEAD_CHARS && *end && text_next(&end) != U'。'; i++)
		;

	g_autofree char *lead = g_strdup_printf("%s %.*s", record_text_or_empty(article, "title"),
						(int)(end - body), body);

	return *body ? headline_new(analyzer, lead) : NULL;
}

void headline_free(Headline *headline)
{
	if (!headline)
		return;
	g_free(headline->text);
	g_free(headline->letters);
	g_free(headline->terms);
	g_free(headline->grams);
	g_free(headline);
}
