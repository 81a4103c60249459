/*
 * This file turns a QUERY_TEXT into clauses. Each character is a token, so a phrase query finds a
 * substring. A text matches whole words if some way of cutting it is a phrase of indexed words.
 */
#include "query_dsl.h"

enum {
	/* Every way of cutting a text is tried up to this length. Each character doubles them. */
	MAX_CUT_CHARACTERS = 5,
	/* They are tried only until a query has this many leaves, to leave room for its rest. */
	MAX_LEAVES_FOR_CUTS = 150,
	/* An outdated index is asked for at most this many of a text's characters. */
	MAX_REQUIRED_CHARACTERS = 8,
};

/* Sets the fields that a query looks in and their weights, and returns their number. */
static size_t fields_of(const Index *index, const Query *query, const char **fields, int *weights)
{
	const char *const *texts = index->schema->texts;
	size_t count = 0;

	if (query_is_of_media(query) && index_has_media(index)) {
		fields[count] = MEDIA_TEXT;
		weights[count++] = 1;
	}
	for (int i = 0; texts[i]; i++) {
		if (query->field && strcmp(query->field, texts[i]) != 0)
			continue;
		fields[count] = texts[i];
		weights[count++] = schema_text_weight(i);
	}
	return count;
}

/* The field weights match those of the SQLite back end. */
Clause clause_boosted_phrase(Translator *translator, const Query *query, BoostFn boost, void *data)
{
	const char *fields[MAX_TEXT_FIELDS];
	int weights[MAX_TEXT_FIELDS];
	size_t count = fields_of(translator->index, query, fields, weights);
	char digits[G_ASCII_DTOSTR_BUF_SIZE];

	if (!count || !*query->value)
		return match_none;

	GString *json = g_string_new("{\"multi_match\":{\"type\":\"phrase\",\"tie_breaker\":1,"
				     "\"analyzer\":\"one_character\",\"fields\":[");

	for (size_t i = 0; i < count; i++) {
		g_ascii_formatd(digits, sizeof(digits), "%.6g",
				weights[i] * (boost ? boost(fields[i], data) : 1));
		g_string_append_printf(json, "%s\"%s" TEXT_SUFFIX "^%s\"", i ? "," : "", fields[i],
				       digits);
	}
	json_append_string(g_string_append(json, "],\"query\":"), query->value);
	return clause_take(translator, g_string_append(json, "}}"), count);
}

Clause clause_phrase(Translator *translator, const Query *query)
{
	return clause_boosted_phrase(translator, query, NULL, NULL);
}

/* Matches a phrase in one field. The analyzer is that with which the field was indexed. */
static Clause phrase_in(Translator *translator, const char *field, bool of_words, const char *text)
{
	GString *json = g_string_new(NULL);

	g_string_printf(json, "{\"match_phrase\":{\"%s%s\":{\"analyzer\":\"%s\",\"query\":", field,
			of_words ? WORDS_SUFFIX : TEXT_SUFFIX,
			of_words ? "one_word" : "one_character");
	json_append_string(json, text);
	return clause_take(translator, g_string_append(json, "}}}"), 1);
}

/* Adds every way of cutting a short text into words to an array of new strings. */
static void add_all_cuts(GPtrArray *cuts, const Query *query)
{
	for (unsigned places = 0; places < (1u << query->wanted.count) / 2; places++) {
		GString *cut = g_string_new(NULL);

		for (size_t i = 0; i < query->wanted.count; i++) {
			g_string_append_unichar(cut, query->wanted.chars[i]);
			if (places >> i & 1)
				g_string_append_c(cut, WORD_SEPARATOR);
		}
		g_ptr_array_add(cuts, g_string_free(cut, false));
	}
}

/* Returns a text as the analyzer cuts it on its own, which is how most records have it too. */
static char *likeliest_cut(const Query *query)
{
	GString *cut = g_string_new(NULL);
	const char *rest = query->value;
	g_auto(Words) words = { 0 };

	analyzer_segment(query->analyzer, rest, strlen(rest), NULL, &words);
	for (const Word *word = words.at; word < words.at + words.count; word++) {
		g_string_append_c(g_string_append_len(cut, rest, word->text - rest),
				  WORD_SEPARATOR);
		g_string_append_c(g_string_append_len(cut, word->text, word->size), WORD_SEPARATOR);
		rest = word->text + word->size;
	}
	return g_string_free(g_string_append(cut, rest), false);
}

static Bounds whole_word_bounds(Translator *translator, const Query *query,
				const char *const *fields, size_t count)
{
	bool tries_all = query->wanted.count <= MAX_CUT_CHARACTERS &&
			 translator->leaves <= MAX_LEAVES_FOR_CUTS;
	g_autoptr(GPtrArray) cuts = g_ptr_array_new_with_free_func(g_free);
	Clause phrases[MAX_TEXT_FIELDS << (MAX_CUT_CHARACTERS - 1)], unsegmented[MAX_TEXT_FIELDS];
	size_t phrase_count = 0;

	if (tries_all)
		add_all_cuts(cuts, query);
	else
		g_ptr_array_add(cuts, likeliest_cut(query));
	for (size_t i = 0; i < count; i++) {
		unsegmented[i] = clause_and(translator, clause_unindexed(translator, fields[i]),
					    phrase_in(translator, fields[i], false, query->value));
		for (size_t j = 0; field_has_words(fields[i]) && j < cuts->len; j++)
			phrases[phrase_count++] =
				phrase_in(translator, fields[i], true, cuts->pdata[j]);
	}

	Clause certain = clause_some(translator, phrases, phrase_count, 1);

	if (!tries_all)
		return (Bounds){ certain, clause_phrase(translator, query), match_all };

	Clause doubtful = clause_some(translator, unsegmented, count, 1);

	return (Bounds){ certain, clause_or(translator, certain, doubtful), doubtful };
}

typedef struct {
	gunichar folded;
	const gunichar *spelling;
} Respelling;

static GArray *list_respellings(void)
{
	GArray *all = g_array_new(false, false, sizeof(Respelling));

	for (gunichar c = 0; c < G_N_ELEMENTS(char_class_pages) << 8; c++) {
		unsigned class = char_classes[char_class_pages[c >> 8]][c & 0xff];

		if (class >= CHAR_RESPELLED)
			g_array_append_vals(all,
					    &(Respelling){ fold_char(c),
							   char_spellings[class - CHAR_RESPELLED] },
					    1);
	}
	return all;
}

static void add_character(GPtrArray *texts, gunichar c)
{
	g_ptr_array_add(texts, g_ucs4_to_utf8(&c, 1, NULL, NULL, NULL));
}

/* Returns the folded characters that match_key() may turn into `c`, as an array of new strings. */
static GPtrArray *sources_of(Translator *translator, gunichar c)
{
	GPtrArray *sources = g_ptr_array_new_with_free_func(g_free);

	if (!translator->respelled)
		translator->respelled = list_respellings();
	add_character(sources, c);
	EACH(Respelling, other, translator->respelled)
		for (size_t i = 0; i < MAX_SPELLING_CHARACTERS; i++)
			if (other->spelling[i] == c)
				add_character(sources, other->folded);
	return sources;
}

/*
 * Matches the documents of an outdated index that have a text's characters in a field, in any
 * order. Its texts keep their typography, so anything may stand between the characters.
 */
static Clause has_characters(Translator *translator, const char *field, const char *text)
{
	g_autofree char *name = g_strconcat(field, TEXT_SUFFIX, NULL);
	Clause required[MAX_REQUIRED_CHARACTERS];
	size_t count = 0;

	for (const char *p = text; *p && count < MAX_REQUIRED_CHARACTERS; p = g_utf8_next_char(p)) {
		bool is_separator = strchr("\n- ", *p);

		if (is_separator)
			continue;

		g_autoptr(GPtrArray) sources = sources_of(translator, g_utf8_get_char(p));

		required[count++] = clause_terms(translator, name,
						 (const char *const *)sources->pdata, sources->len);
	}
	return clause_some(translator, required, count, count);
}

static Bounds outdated_bounds(Translator *translator, const Query *query, const char *const *fields,
			      size_t count)
{
	bool is_plain = !query->literal && !query->analyzer;
	Clause in_field[MAX_TEXT_FIELDS];

	for (size_t i = 0; i < count; i++)
		in_field[i] = has_characters(translator, fields[i], query->value);
	return (Bounds){ is_plain ? clause_phrase(translator, query) : match_none,
			 clause_some(translator, in_field, count, 1), match_all };
}

Bounds text_bounds(Translator *translator, const Query *query)
{
	const char *fields[MAX_TEXT_FIELDS];
	size_t count = fields_of(translator->index, query, fields, (int[MAX_TEXT_FIELDS]){ 0 });

	index_advise_upgrade(translator->index);
	if (!count || !*query->value)
		return UNKNOWN_BOUNDS;
	if (index_is_outdated(translator->index))
		return outdated_bounds(translator, query, fields, count);
	if (query->literal)
		return (Bounds){ match_none, clause_phrase(translator, query), match_all };
	if (query->analyzer && !query_is_of_media(query))
		return whole_word_bounds(translator, query, fields, count);

	Clause phrase = clause_phrase(translator, query);

	return (Bounds){ phrase, phrase, match_none };
}
