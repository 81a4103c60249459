/* Divides an article's headline and lead into tokens, and picks its terms from them. */
#include "terms.h"
#include "gaoku/article/article_words.h"
#include "gaoku/headline/headline.h"
#include "gaoku/nlp/aliases.h"
#include "gaoku/nlp/article_names.h"
#include "gaoku/nlp/number_words.h"
#include "gaoku/nlp/title_names.h"
#include "vocabulary.h"

#include <math.h>

enum {
	MAX_LEAD_NAME_CHARACTERS = 300,
	MAX_LEAD_WORD_TOKENS = 70,
	MAX_TITLE_TOKENS = 60,
	MAX_QUOTED_CHARACTERS = 8,
	MAX_LABEL_CHARACTERS = 8,
	MIN_STANDING_FREQUENCY = 500,
};

static size_t size_of(TextSpan span)
{
	return span.end - span.start;
}

static size_t length_of(TextSpan span)
{
	return text_length(span.start, size_of(span));
}

static bool is_among(const char *characters, const char *p)
{
	return *p && g_utf8_strchr(characters, -1, g_utf8_get_char(p));
}

uint32_t term_hash(TextSpan text)
{
	uint32_t hash = 2166136261U; /* The constants are those of FNV-1a. */

	while (text.start < text.end)
		hash = (hash ^ fold_char(text_next(&text.start))) * 16777619U;
	return hash ?: 1;
}

static TermKind kind_of_word(const Analyzer *analyzer, const Word *word)
{
	bool may_tell = word->tag.name[0] && strchr("nvjlibeazt", word->tag.name[0]);

	if (!may_tell || word->end - word->start < 2)
		return TERM_NONE;

	WordFlags flags = lexicon_find(analyzer->lexicon, word->text, word->size);
	g_autofree char *text = g_strndup(word->text, word->size);

	return flags.stop || flags.black || word_is_number(text) ? TERM_NONE : TERM_WORD;
}

static TermKind kind_of_name(const WrittenName *name)
{
	if (name->type == (EntityType)TYPE_PERSON)
		return TERM_PERSON;
	return name->type == (EntityType)TYPE_ORG ? TERM_ORG : TERM_PLACE;
}

/* Replaces the tokens from `first` on by one that reaches to the end of the last. */
static Token *join_tail(GArray *tokens, size_t first, TermKind kind)
{
	Token *joined = &g_array_index(tokens, Token, first);

	joined->span.end = g_array_index(tokens, Token, tokens->len - 1).span.end;
	*joined = (Token){ joined->span, joined->span, .kind = kind, .tag = { "nz" } };
	g_array_set_size(tokens, first + 1);
	return joined;
}

/* Joins a noun, a number and 号 at the end of the tokens, however they were segmented. */
static void join_numbered(GArray *tokens)
{
	const Token *all = (const Token *)tokens->data;
	size_t first = tokens->len - 1;
	const char *suffix = g_utf8_prev_char(all[first].span.end), *number = suffix;

	if (!is_among("号號", suffix))
		return;
	while (number > all[0].span.start &&
	       is_among("0123456789〇一二三四五六七八九十百", g_utf8_prev_char(number)))
		number = g_utf8_prev_char(number);
	if (number == suffix || number == all[0].span.start)
		return;

	TextSpan family = text_span_widen((TextSpan){ number, number },
					  (TextSpan){ all[0].span.start, number }, 2);

	while (all[first].span.start > family.start)
		first--;
	family.start = all[first].span.start;

	bool is_noun = strchr("nj", all[first].tag.name[0]) || all[first].kind > TERM_WORD;

	if (is_noun && length_of(family) >= 2 && !is_among("第月年", g_utf8_prev_char(number)) &&
	    char_is_han(g_utf8_get_char(g_utf8_prev_char(number))))
		join_tail(tokens, first, TERM_DESIGNATOR)->family = family;
}

/* Joins a short quotation at the end of the tokens. The noun before it may be its family. */
static void join_quoted(GArray *tokens)
{
	const Token *all = (const Token *)tokens->data;
	size_t last = tokens->len - 1, first = last;

	if (!is_among("”」", all[last].span.start))
		return;
	while (first && last - first <= MAX_QUOTED_CHARACTERS &&
	       !is_among("“「", all[first].span.start))
		first--;

	TextSpan quoted = { all[first].span.end, all[last].span.start };

	if (first == last || !is_among("“「", all[first].span.start) || length_of(quoted) < 2 ||
	    length_of(quoted) > MAX_QUOTED_CHARACTERS)
		return;

	TextSpan family = last == first + 2 ? all[first + 1].family : (TextSpan){ 0 };

	if (!family.start && first)
		family = vocabulary_suffix(VOCABULARY_FAMILIES, all[first - 1].span);

	Token *joined = join_tail(tokens, first, TERM_DESIGNATOR);

	joined->meaning = quoted;
	joined->family = family;
}

static bool is_abbreviated_place(const Token *token)
{
	return length_of(token->span) == 1 &&
	       (g_str_equal(token->tag.name, "ns") || g_str_equal(token->tag.name, "j"));
}

/* Joins two countries that are written with one character each, as in 中美. */
static void join_countries(GArray *tokens)
{
	const Token *last = &g_array_index(tokens, Token, tokens->len - 1);

	if (tokens->len > 1 && last[-1].span.end == last->span.start &&
	    is_abbreviated_place(last) && is_abbreviated_place(last - 1))
		join_tail(tokens, tokens->len - 2, TERM_PLACE)->tag = (Tag){ "j" };
}

/*
 * Returns where a headline begins, after the label of its column or a speaker's name and a colon. A
 * label that names a happening is part of the headline.
 */
static const char *skip_label(const char *title)
{
	bool is_labelled = false;
	g_autofree char *name = name_from_title(title, &is_labelled);
	const char *colon = strstr(title, "："), *start = title;

	if (name && is_labelled)
		start = strstr(title, name) ?: title;
	else if (colon && length_of((TextSpan){ title, colon }) <= MAX_LABEL_CHARACTERS)
		start = g_utf8_next_char(colon);

	TextSpan label = { title, start };
	bool is_subject = vocabulary_occurs(VOCABULARY_HAPPENINGS, label) ||
			  vocabulary_occurs(VOCABULARY_FAMILIES, label) ||
			  (!is_labelled && g_strstr_len(title, start - title, "号"));

	return is_subject ? title : start;
}

static void read_tokens(GArray *tokens, const Analyzer *analyzer, const Record *article,
			const ArticleNames *names, TextField field, size_t characters)
{
	g_auto(ArticleWords) segmented = { 0 };
	const WrittenName *name = (const WrittenName *)names->list->data,
			  *names_end = name + names->list->len;

	article_words_read(&segmented, analyzer, article, field);
	article_words_join_terms(&segmented, analyzer->lexicon);

	const char *done = field == FIELD_TITLE ? skip_label(segmented.text) : segmented.text;

	for (size_t i = 0; i < segmented.words.count; i++) {
		const Word *word = &segmented.words.at[i];
		TextSpan span = { word->text, word->text + word->size };

		if (word->start > segmented.words.at[0].start + characters)
			break;
		if (span.start < done)
			continue;
		while (name < names_end && (name->field < field || (name->field == field &&
								    name->span.start < span.start)))
			name++;

		Token token = { span, span, .kind = kind_of_word(analyzer, word),
				.tag = word->tag };

		if (name < names_end && name->field == field && name->span.start == span.start &&
		    name->span.end >= span.end)
			token = (Token){ name->span, name->meaning, .kind = kind_of_name(name),
					 .tag = { "nz" } };
		if (token.kind == TERM_ORG && token.span.end > span.end && length_of(span) > 1 &&
		    g_str_equal(word->tag.name, "ns"))
			token.place = span;
		done = token.span.end;
		g_array_append_val(tokens, token);
		join_numbered(tokens);
		join_quoted(tokens);
		join_countries(tokens);
	}
}

ArticleTokens article_tokens(const Analyzer *analyzer, const Record *article,
			     size_t lead_characters)
{
	g_auto(ArticleNames) names = article_names_find(analyzer->lexicon, article);
	ArticleTokens tokens = { 0 };

	article_names_resolve(&names, analyzer->lexicon);
	for (TextField field = 0; field < TEXT_FIELDS; field++) {
		tokens.in[field] = g_array_new(false, false, sizeof(Token));
		read_tokens(tokens.in[field], analyzer, article, &names, field,
			    field == FIELD_TITLE ? 2 * MAX_TITLE_TOKENS : lead_characters);
	}
	tokens.texts = g_steal_pointer(&names.texts);
	return tokens;
}

void article_tokens_clear(ArticleTokens *tokens)
{
	for (TextField field = 0; field < TEXT_FIELDS; field++)
		g_clear_pointer(&tokens->in[field], g_array_unref);
	g_clear_pointer(&tokens->texts, g_ptr_array_unref);
}

/* Returns true for an office or a pair of countries, which the dictionary may not know. */
static bool is_standing_name(const Token *token)
{
	if (token->kind == TERM_ORG)
		return vocabulary_suffix(VOCABULARY_OFFICES, token->meaning).start;
	return token->kind == TERM_PLACE && g_str_equal(token->tag.name, "j");
}

static void add_term(GArray *terms, const Analyzer *analyzer, const Token *token, TextField field)
{
	ArticleTerm term = { term_hash(token->meaning), .kind = token->kind,
			     .in_title = field == FIELD_TITLE, .in_lead = field == FIELD_CONTENT };
	double frequency = 1;

	if (size_of(token->family))
		term.family = (uint16_t)term_hash(token->family) ?: 1;
	EACH(ArticleTerm, known, terms) {
		if (known->hash != term.hash)
			continue;
		known->in_lead |= term.in_lead;
		known->kind = MAX(known->kind, term.kind);
		known->family = known->family ?: term.family;
		return;
	}
	if (terms->len == MAX_ARTICLE_TERMS)
		return;
	dictionary_find(analyzer->dictionary, token->meaning.start, size_of(token->meaning), NULL,
			&frequency);
	if (is_standing_name(token))
		frequency = MAX(frequency, MIN_STANDING_FREQUENCY);
	term.commonness = (uint8_t)(8 * log2(MAX(frequency, 1)));
	term.is_long = length_of(token->meaning) > 2;
	term.text = g_strndup(token->meaning.start, size_of(token->meaning));
	g_array_append_val(terms, term);
}

static void term_clear(void *term)
{
	g_free(((ArticleTerm *)term)->text);
}

/* Adds the terms of a token. 青溪县 counts as 青溪, and 俄罗斯国防部 as 俄罗斯 too. */
static void add_terms(GArray *terms, const Analyzer *analyzer, const Token *token, TextField field)
{
	Token plain = *token;
	const char *last = g_utf8_prev_char(token->meaning.end);

	if (token->kind == TERM_PLACE && length_of(token->meaning) > 2 &&
	    is_among("国省市县镇", last))
		plain.meaning.end = last;
	add_term(terms, analyzer, &plain, field);
	if (token->place.start)
		add_term(terms, analyzer, &(Token){ .meaning = token->place, .kind = TERM_PLACE },
			 field);
}

static Genre genre_of(const GArray *headline, const char *title)
{
	bool has_person = false;

	if (!headline->len)
		return GENRE_NEWS;

	TextSpan text = { g_array_index(headline, Token, 0).span.start,
			  g_array_index(headline, Token, headline->len - 1).span.end };

	EACH(const Token, token, headline)
		has_person |= token->kind == TERM_PERSON &&
			      text_has_han(token->span.start, size_of(token->span));
	if (has_person && vocabulary_occurs(VOCABULARY_DIARY, text))
		return GENRE_ROUTINE;
	if (vocabulary_occurs(VOCABULARY_ATTACKS, text))
		return GENRE_ATTACK;
	if (vocabulary_occurs(VOCABULARY_HAPPENINGS, text))
		return GENRE_HAPPENING;
	text.start = title;
	return vocabulary_occurs(VOCABULARY_REGULAR, text) ? GENRE_ROUTINE : GENRE_NEWS;
}

GArray *article_terms(const Analyzer *analyzer, const Record *article, Genre *genre)
{
	g_auto(ArticleTokens) tokens = article_tokens(analyzer, article, MAX_LEAD_NAME_CHARACTERS);
	const GArray *lead = tokens.in[FIELD_CONTENT];
	GArray *terms = g_array_new(false, false, sizeof(ArticleTerm));

	g_array_set_clear_func(terms, term_clear);
	*genre = GENRE_ROUTINE;
	if (article_is_roundup(article))
		return terms;
	EACH(const Token, token, tokens.in[FIELD_TITLE])
		if (token->kind)
			add_terms(terms, analyzer, token, FIELD_TITLE);
	for (size_t i = 0; i < lead->len; i++) {
		const Token *token = &g_array_index(lead, Token, i);

		if (token->kind > TERM_WORD || (token->kind && i < MAX_LEAD_WORD_TOKENS))
			add_terms(terms, analyzer, token, FIELD_CONTENT);
	}
	*genre = genre_of(tokens.in[FIELD_TITLE], record_text_or_empty(article, "title"));
	return terms;
}
