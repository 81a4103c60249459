/*
 * Finds the terms by which articles are compared: the names and telling words of the headline and
 * of the lead, which is the start of the content.
 */
#pragma once

#include "gaoku/nlp/analyzer.h"
#include "gaoku/nlp/boilerplate.h"

typedef enum {
	TERM_NONE, /* A function word, a number or punctuation. */
	TERM_WORD,
	TERM_PERSON,
	TERM_PLACE,
	TERM_ORG,
	/* A numbered or quoted name that tells things of a kind apart: 神舟二十号, 台风“桦加沙”. */
	TERM_DESIGNATOR,
} TermKind;

/* A token is a word, or several that make one name. */
typedef struct {
	TextSpan span;
	TextSpan meaning; /* The main name, or the text without its quotation marks. */
	TextSpan family; /* What kind of thing a designator names, such as 神舟. It may be empty. */
	TextSpan place; /* The place that begins an organisation's name. It may be empty. */
	TermKind kind;
	Tag tag;
} Token;

/* The tokens point into the article, the analyzer and `texts`. */
typedef struct {
	GArray *in[TEXT_FIELDS]; /* The tokens of the headline, without its label, and of the lead.
				  */
	GPtrArray *texts;
} ArticleTokens;

/* Reads the tokens of the headline, and of about `lead_characters` of the content. */
ArticleTokens article_tokens(const Analyzer *analyzer, const Record *article,
			     size_t lead_characters);
void article_tokens_clear(ArticleTokens *tokens);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ArticleTokens, article_tokens_clear)

/* Returns a hash of a text's folded form, which is never 0. */
uint32_t term_hash(TextSpan text);

enum { MAX_ARTICLE_TERMS = 48 };

typedef struct {
	uint32_t hash;
	uint16_t family; /* A hash of a designator's family, or 0. */
	/* Eight times the binary logarithm of the term's count in the dictionary's corpus. */
	uint8_t commonness;
	TermKind kind : 3;
	bool in_title : 1, in_lead : 1;
	/* True if the term was new to the thread that the article joined; see threads.h. */
	bool is_novel : 1;
	bool is_long : 1; /* True if it has more than the two characters of a usual town's name. */
	char *text;	  /* This is NULL in a term that was read from the store. */
} ArticleTerm;

/* What an article's headline says of its kind. */
typedef enum {
	GENRE_NEWS,
	GENRE_HAPPENING, /* It names a kind of story, such as an earthquake or talks. */
	GENRE_ATTACK,	 /* It tells of fighting. */
	GENRE_ROUTINE,	 /* It is of an official's diary, statistics or the like. */
} Genre;

/*
 * Returns a new array of an article's distinct terms, those of its headline first. A round-up has
 * none, since its lead is only the first of many items.
 */
GArray *article_terms(const Analyzer *analyzer, const Record *article, Genre *genre);
