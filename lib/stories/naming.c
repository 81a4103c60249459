/*
 * Chooses a story's name among the short phrases of its articles. A good phrase is in many of the
 * articles, is made of terms that many of their headlines have, and says what kind of story it is.
 */
#include "naming.h"
#include "terms.h"
#include "vocabulary.h"

#include <math.h>

enum {
	MAX_SAMPLE_ARTICLES = 32,
	MAX_READ_CHARACTERS = 600,
	MAX_PHRASE_TOKENS = 6,
	MAX_NAME_CHARACTERS = 16,
	MAX_MAIN_NAMES = 6,
};

/*
 * Returns a new array of the members to name a story from. They are spread over the first 8, 16, 32
 * or more members, so the sample changes only when the story has doubled.
 */
static GPtrArray *sample_of(const GArray *members)
{
	size_t range =
		members->len < 8 ? members->len : (size_t)1 << (g_bit_storage(members->len) - 1);
	GPtrArray *sample = g_ptr_array_new();

	for (size_t i = 0; i < range; i += MAX(range / MAX_SAMPLE_ARTICLES, 1))
		g_ptr_array_add(sample, &g_array_index(members, Member, i));
	return sample;
}

uint32_t story_naming_digest(const GArray *members)
{
	g_autoptr(GPtrArray) sample = sample_of(members);
	uint64_t digest = 0;

	for (size_t i = 0; i < sample->len; i++) {
		const Member *member = sample->pdata[i];

		digest = text_hash(member->id, strlen(member->id), digest);
	}
	return (uint32_t)digest;
}

/* How many of the sample's articles have a term or a phrase. */
typedef struct {
	size_t counts[TEXT_FIELDS];
	size_t last_article[TEXT_FIELDS]; /* The number, from 1, of the last that was counted. */
	double merit;			  /* A phrase's merit, apart from these counts. */
	TermKind kind;
} Tally;

typedef struct {
	GHashTable *terms, *phrases; /* Each Tally under its text. */
	size_t articles;
	uint32_t key[MAX_KEY_TERMS];
} Naming;

static Tally *count_in(GHashTable *tallies, TextSpan span, TextField field, size_t article)
{
	g_autofree char *text = g_strndup(span.start, span.end - span.start);
	Tally *tally = g_hash_table_lookup(tallies, text);

	if (!tally)
		g_hash_table_insert(tallies, g_steal_pointer(&text), tally = g_new0(Tally, 1));
	tally->counts[field] += tally->last_article[field] != article;
	tally->last_article[field] = article;
	return tally;
}

/* Returns how common something is in the sample, from 0 to 1. Headlines count most. */
static double support_of(const Naming *naming, const Tally *tally)
{
	double titles = (double)tally->counts[FIELD_TITLE],
	       leads = (double)tally->counts[FIELD_CONTENT];

	return (0.75 * titles + 0.25 * MAX(titles, leads)) / (double)naming->articles;
}

/* Returns what a token adds to a name. */
static double value_of(const Naming *naming, const Token *token)
{
	static const double of_kind[] = { [TERM_WORD] = 0.6,
					  [TERM_PERSON] = 0.5,
					  [TERM_PLACE] = 1.1,
					  [TERM_ORG] = 1.0,
					  [TERM_DESIGNATOR] = 1.5 };

	if (!token->kind)
		return 0;

	g_autofree char *text =
		g_strndup(token->meaning.start, token->meaning.end - token->meaning.start);
	double support = support_of(naming, g_hash_table_lookup(naming->terms, text));
	uint32_t hash = term_hash(token->meaning);

	if (vocabulary_has(VOCABULARY_ROUTINE, hash))
		return 0.2 * support;
	return support * (of_kind[token->kind] +
			  (hash == naming->key[0] || hash == naming->key[1] ? 0.5 : 0));
}

static void add_phrases(Naming *naming, const GArray *tokens, TextField field, size_t article)
{
	const Token *all = (const Token *)tokens->data;
	g_autofree double *values = g_new(double, tokens->len);

	for (size_t i = 0; i < tokens->len; i++)
		values[i] = value_of(naming, &all[i]);
	for (size_t first = 0; first < tokens->len; first++) {
		double value = 0;

		for (size_t last = first;
		     all[first].kind && last < MIN(first + MAX_PHRASE_TOKENS, tokens->len);
		     last++) {
			TextSpan span = { all[first].span.start, all[last].span.end };
			size_t length = text_length(span.start, span.end - span.start);

			if (length > MAX_NAME_CHARACTERS || all[last].tag.name[0] == 'w' ||
			    (last > first && all[last - 1].span.end != all[last].span.start))
				break;
			value += values[last];
			if (!all[last].kind)
				continue;

			double merit = value - 0.05 * (double)length;

			if (vocabulary_suffix(VOCABULARY_HAPPENINGS, all[last].span).start)
				merit *= 2;
			count_in(naming->phrases, span, field, article)->merit = merit;
		}
	}
}

static const char *best_phrase(const Naming *naming)
{
	const char *best = "";
	double best_score = -INFINITY;

	EACH_ENTRY(phrase, value, naming->phrases) {
		const Tally *tally = value;
		double score = tally->merit * sqrt(support_of(naming, tally));

		if (score > best_score || (score == best_score && strcmp(phrase, best) < 0)) {
			best = phrase;
			best_score = score;
		}
	}
	return best;
}

static int compare_names(const void *left, const void *right, void *data)
{
	const Naming *naming = data;
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	const Tally *of_a = g_hash_table_lookup(naming->terms, a),
		    *of_b = g_hash_table_lookup(naming->terms, b);
	size_t count_a = 2 * of_a->counts[FIELD_TITLE] + of_a->counts[FIELD_CONTENT],
	       count_b = 2 * of_b->counts[FIELD_TITLE] + of_b->counts[FIELD_CONTENT];

	return (count_a < count_b) - (count_a > count_b) ?: strcmp(a, b);
}

static void set_main_names(const Naming *naming, Record *story)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	EACH_ENTRY(text, value, naming->terms) {
		const Tally *tally = value;
		size_t count = MAX(tally->counts[FIELD_TITLE], tally->counts[FIELD_CONTENT]);

		if (tally->kind > TERM_WORD && 4 * count > naming->articles)
			g_ptr_array_add(names, text);
	}
	g_ptr_array_sort_with_data(names, compare_names, (void *)naming);
	record_set_texts(story, "names", (const char *const *)names->pdata,
			 MIN(names->len, MAX_MAIN_NAMES));
}

bool story_set_name(Store *store, const Analyzer *analyzer, const GArray *members, Record *story,
		    GError **error)
{
	g_autoptr(GPtrArray) sample = sample_of(members);
	g_autoptr(GPtrArray) articles = members_fetch(store, sample, error);
	g_autoptr(GArray) read = g_array_new(false, false, sizeof(ArticleTokens));
	g_autoptr(GHashTable) terms = string_map_new(g_free), phrases = string_map_new(g_free);
	Naming naming = { terms, .phrases = phrases };

	if (!articles)
		return false;
	g_array_set_clear_func(read, (GDestroyNotify)article_tokens_clear);
	hashes_read(record_get(story, "key"), naming.key, MAX_KEY_TERMS);
	for (size_t i = 0; i < articles->len; i++) {
		if (!articles->pdata[i])
			continue;

		ArticleTokens tokens =
			article_tokens(analyzer, articles->pdata[i], MAX_READ_CHARACTERS);

		g_array_append_val(read, tokens);
		naming.articles++;
		for (TextField field = 0; field < TEXT_FIELDS; field++)
			EACH(const Token, token, tokens.in[field]) {
				Tally *tally =
					count_in(terms, token->meaning, field, naming.articles);

				tally->kind = MAX(tally->kind, token->kind);
			}
	}
	for (size_t i = 0; i < read->len; i++)
		for (TextField field = 0; field < TEXT_FIELDS; field++)
			add_phrases(&naming, g_array_index(read, ArticleTokens, i).in[field], field,
				    i + 1);
	record_set_text(story, "name", best_phrase(&naming));
	set_main_names(&naming, story);
	return true;
}
