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
	MAX_LONE_TERM_CHARACTERS = 5,
	MIN_CONFLICT_ARTICLES = 4,
	MAX_ADDED_BYTES = 15,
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
	TermKind kind;			  /* A term's kind, or that of a phrase's last token. */
	/* Before and after a phrase: the hash of the token that always continues it there, or 0. */
	uint32_t neighbours[2];
	size_t occurrences;
	bool has_name; /* True if one of a phrase's tokens is a name. */
} Tally;

typedef struct {
	GHashTable *terms, *phrases; /* Each Tally under its text. */
	size_t articles,
		attacks; /* The sample's articles, and those whose headline tells of an attack. */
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

static const Tally *tally_of(const Naming *naming, TextSpan term)
{
	g_autofree char *text = g_strndup(term.start, term.end - term.start);

	return g_hash_table_lookup(naming->terms, text);
}

static bool is_happening(TextSpan text)
{
	return vocabulary_suffix(VOCABULARY_HAPPENINGS, text).start;
}

static bool is_verb(const Token *token)
{
	return g_str_equal(token->tag.name, "v") && !is_happening(token->span);
}

/* Returns whether a token may be in a name. A lone character may be part of an unknown word. */
static bool is_nameable(const Token *token)
{
	bool is_character = g_utf8_next_char(token->span.start) == token->span.end;

	if (token->kind || is_happening(token->span) ||
	    vocabulary_is_general(term_hash(token->span)) || token->tag.name[0] == 'm')
		return true;
	return is_character && strchr("nvjqxab", token->tag.name[0]) &&
	       !vocabulary_has(VOCABULARY_SPEECH, term_hash(token->span));
}

/* Returns what a token adds to a name. */
static double value_of(const Naming *naming, const Token *token)
{
	static const double of_kind[] = {
		[TERM_NONE] = 0.12, [TERM_WORD] = 0.5, [TERM_PERSON] = 0.5,
		[TERM_PLACE] = 1.1, [TERM_ORG] = 1.0,  [TERM_DESIGNATOR] = 1.6
	};
	double support = support_of(naming, tally_of(naming, token->meaning));
	uint32_t hash = term_hash(token->meaning);
	bool is_key = hash == naming->key[0] || hash == naming->key[1];

	if (vocabulary_has(VOCABULARY_SPEECH, hash))
		return -0.5;
	if (vocabulary_is_general(hash))
		return is_verb(token) ? -0.3 : 0.05;
	if (token->family.start)
		support *= 2;
	return support * (of_kind[token->kind] + (is_key ? 0.4 : 0)) * (is_verb(token) ? 0.5 : 1);
}

static double merit_of(const Token *first, const Token *last, double value)
{
	TextSpan span = { first->span.start, last->span.end };
	size_t length = text_length(span.start, span.end - span.start);
	double merit = value - 0.02 * (double)length - 0.08 * (double)(MAX(length, 9) - 9);

	bool is_numbered =
		first->tag.name[0] == 'm' && g_strstr_len(span.start, span.end - span.start, "届");
	bool is_one_word = vocabulary_has(VOCABULARY_HAPPENINGS, term_hash(span));

	/* An ordinal other than that of an edition, such as 第二轮, fits only a part of a story. */
	if (!is_numbered && g_strstr_len(span.start, span.end - span.start, "第"))
		merit /= 2;
	if (!is_one_word && !is_numbered && (!first->kind || is_verb(first)))
		merit -= 0.4;
	if (last->family.start)
		return (first->span.end == last->family.end ? 3 : 2) * merit;
	if (is_happening(span))
		return (is_numbered ? 2.8 : 2) * merit;
	if (last->kind <= TERM_WORD && vocabulary_is_general(term_hash(last->meaning)))
		merit /= 3;
	if (is_verb(last))
		merit -= 0.3;
	return first == last && length <= MAX_LONE_TERM_CHARACTERS ? 0.6 * merit : merit;
}

/* Notes the tokens around a phrase that would belong to it, if they were always there. */
static void note_neighbours(Tally *tally, const Token *before, TextSpan phrase, const Token *after)
{
	bool is_cut_before = before && before->span.end == phrase.start && is_nameable(before) &&
			     g_utf8_next_char(before->span.start) == before->span.end;
	bool is_cut_after = after && after->span.start == phrase.end && is_nameable(after) &&
			    !is_happening(phrase) && tally->kind != TERM_DESIGNATOR &&
			    !(after->kind && is_verb(after));
	uint32_t hashes[] = { is_cut_before ? term_hash(before->span) : 0,
			      is_cut_after ? term_hash(after->span) : 0 };

	for (size_t side = 0; side < G_N_ELEMENTS(hashes); side++)
		if (!tally->occurrences || tally->neighbours[side] != hashes[side])
			tally->neighbours[side] = tally->occurrences ? 0 : hashes[side];
	tally->occurrences++;
}

static void add_phrases(Naming *naming, const GArray *tokens, TextField field, size_t article)
{
	const Token *all = (const Token *)tokens->data;
	g_autofree double *values = g_new(double, tokens->len);

	for (size_t i = 0; i < tokens->len; i++)
		values[i] = value_of(naming, &all[i]);
	for (size_t first = 0; first < tokens->len; first++) {
		size_t end = MIN(first + MAX_PHRASE_TOKENS, tokens->len);
		double value = 0;
		bool has_name = false;

		for (size_t last = first; last < end && is_nameable(&all[last]); last++) {
			TextSpan span = { all[first].span.start, all[last].span.end };
			bool has_gap =
				last > first && all[last - 1].span.end != all[last].span.start;

			if (has_gap ||
			    text_length(span.start, span.end - span.start) > MAX_NAME_CHARACTERS)
				break;
			value += values[last];
			has_name |= all[last].kind > TERM_WORD;

			double merit = merit_of(&all[first], &all[last], value);

			if (merit <= 0)
				continue;

			Tally *tally = count_in(naming->phrases, span, field, article);

			tally->merit = merit;
			tally->has_name = has_name;
			tally->kind = all[last].kind;
			note_neighbours(tally, first ? &all[first - 1] : NULL, span,
					last + 1 < tokens->len ? &all[last + 1] : NULL);
		}
	}
}

static TextSpan span_of(const char *text)
{
	return (TextSpan){ text, strchr(text, 0) };
}

/* Scores a term or a phrase for some use. The score is 0 if it is unfit. `name` is the name so far.
 */
typedef double (*ScoreFn)(const Naming *naming, const char *text, const Tally *tally,
			  const char *name);

static const char *best_of(const Naming *naming, GHashTable *tallies, ScoreFn score_of,
			   const char *name)
{
	const char *best = NULL;
	double best_score = 0;

	EACH_ENTRY(text, tally, tallies) {
		double score = score_of(naming, text, tally, name);

		if (score > best_score || (best && score == best_score && strcmp(text, best) < 0)) {
			best = text;
			best_score = score;
		}
	}
	return best;
}

static size_t articles_with(const Tally *tally)
{
	return MAX(tally->counts[FIELD_TITLE], tally->counts[FIELD_CONTENT]);
}

static double score_phrase(const Naming *naming, G_GNUC_UNUSED const char *text, const Tally *tally,
			   G_GNUC_UNUSED const char *name)
{
	bool is_cut_off = tally->neighbours[0] || tally->neighbours[1];

	return tally->merit * sqrt(support_of(naming, tally)) *
	       (articles_with(tally) > 1 ? 1 : 0.5) * (is_cut_off ? 0.6 : 1);
}

static double score_term(const Naming *naming, G_GNUC_UNUSED const char *text, const Tally *tally,
			 G_GNUC_UNUSED const char *name)
{
	return tally->kind ? support_of(naming, tally) : 0;
}

/* Scores a phrase that adds a happening to a name. */
static double score_longer(const Naming *naming, const char *text, const Tally *tally,
			   const char *name)
{
	bool is_fit = g_str_has_prefix(text, name) && is_happening(span_of(text)) &&
		      strlen(text) <= strlen(name) + MAX_ADDED_BYTES && articles_with(tally) > 1 &&
		      4 * articles_with(tally) >= naming->articles;

	return is_fit ? score_phrase(naming, text, tally, name) : 0;
}

/* Scores a phrase that qualifies a happening, as 秋粮收购 does 收购. */
static double score_qualified(const Naming *naming, const char *text, const Tally *tally,
			      const char *name)
{
	bool is_fit = g_str_has_suffix(text, name) && strlen(text) > strlen(name) &&
		      4 * articles_with(tally) > naming->articles;

	return is_fit ? score_phrase(naming, text, tally, name) : 0;
}

static double score_place(const Naming *naming, const char *text, const Tally *tally,
			  const char *name)
{
	bool is_fit = tally->kind == TERM_PLACE && !strstr(name, text) && !strstr(text, name) &&
		      !vocabulary_is_general(term_hash(span_of(text))) &&
		      2 * articles_with(tally) > naming->articles;

	return is_fit ? support_of(naming, tally) : 0;
}

/* Scores a name that says whom or where a phrase without one is about. */
static double score_subject(const Naming *naming, const char *text, const Tally *tally,
			    const char *name)
{
	bool is_vague =
		g_utf8_strlen(name, -1) == 2 && 6 * articles_with(tally) >= 5 * naming->articles;
	bool is_fit = (tally->kind == TERM_PLACE ||
		       (tally->kind == TERM_PERSON && !is_happening(span_of(name)))) &&
		      !strstr(name, text) && !strstr(text, name) &&
		      !vocabulary_is_general(term_hash(span_of(text))) &&
		      (is_vague || 2 * tally->counts[FIELD_TITLE] >= naming->articles);

	return is_fit ? support_of(naming, tally) * (tally->kind == TERM_PLACE ? 1.2 : 1) : 0;
}

/* Scores a word that says what happened to a name. */
static double score_addition(const Naming *naming, const char *text, const Tally *tally,
			     const char *name)
{
	uint32_t hash = term_hash(span_of(text));

	if (tally->kind > TERM_WORD || (!tally->kind && !is_happening(span_of(text))) ||
	    strstr(name, text) || strstr(text, name) ||
	    5 * articles_with(tally) < 2 * naming->articles || vocabulary_is_general(hash) ||
	    vocabulary_has(VOCABULARY_SPEECH, hash) || vocabulary_has(VOCABULARY_VAGUE, hash))
		return 0;
	if (is_happening(span_of(text)))
		return 4 * support_of(naming, tally);
	return 5 * tally->counts[FIELD_TITLE] >= naming->articles ? support_of(naming, tally) : 0;
}

/* Scores an armed group that most headlines name. Two characters, as in 俄军, mean a country. */
static double score_group(const Naming *naming, const char *text, const Tally *tally,
			  G_GNUC_UNUSED const char *name)
{
	bool is_fit = tally->kind == TERM_ORG && g_utf8_strlen(text, -1) > 2 &&
		      2 * tally->counts[FIELD_TITLE] > naming->articles;

	return is_fit ? support_of(naming, tally) : 0;
}

/* Scores a word for a visit, which the headlines of its meetings seldom have. */
static double score_visit(const Naming *naming, const char *text, const Tally *tally,
			  G_GNUC_UNUSED const char *name)
{
	bool is_fit = vocabulary_has(VOCABULARY_VISITS, term_hash(span_of(text))) &&
		      4 * articles_with(tally) >= naming->articles;

	return is_fit ? support_of(naming, tally) : 0;
}

static double score_pair(const Naming *naming, const char *text, const Tally *tally,
			 const char *initials)
{
	gunichar first = g_utf8_get_char(text), second = g_utf8_get_char(g_utf8_next_char(text));
	bool is_fit = g_utf8_strlen(text, -1) == 2 && first != second &&
		      g_utf8_strchr(initials, -1, first) && g_utf8_strchr(initials, -1, second);

	return is_fit ? support_of(naming, tally) : 0;
}

/* Returns the short form of two places that the articles use most, such as 俄乌, or NULL. */
static const char *abbreviate(const Naming *naming, const char *first, const char *second)
{
	g_autofree char *initials =
		g_strdup_printf("%.*s%.*s", (int)(g_utf8_next_char(first) - first), first,
				(int)(g_utf8_next_char(second) - second), second);

	return best_of(naming, naming->terms, score_pair, initials);
}

/* Names an armed conflict after its place or its two sides, as its headlines only tell of attacks.
 */
static char *name_conflict(const Naming *naming)
{
	const char *place = best_of(naming, naming->terms, score_place, "/");

	if (!place || naming->articles < MIN_CONFLICT_ARTICLES ||
	    5 * naming->attacks < 2 * naming->articles)
		return NULL;

	const char *phrase = best_of(naming, naming->phrases, score_phrase, NULL);

	if (phrase && g_str_has_suffix(phrase, "冲突") &&
	    ((const Tally *)g_hash_table_lookup(naming->phrases, phrase))->has_name)
		return g_strdup(phrase);

	const char *other = best_of(naming, naming->terms, score_place, place);
	const Tally *tally = g_hash_table_lookup(naming->terms, place);
	const char *sides = NULL;

	if (other && 3 * tally->counts[FIELD_TITLE] < naming->articles)
		sides = abbreviate(naming, place, other);
	if (sides)
		return g_strconcat(sides, "冲突", NULL);
	if (vocabulary_has(VOCABULARY_POWERS, term_hash(span_of(place))))
		place = best_of(naming, naming->terms, score_group, NULL) ?: place;
	return g_strconcat(place, 5 * naming->attacks >= 4 * naming->articles ? "战事" : "局势",
			   NULL);
}

/* Returns a new name. A place or a kind of happening alone would not tell the story from others. */
static char *choose_name(const Naming *naming)
{
	const char *name = best_of(naming, naming->phrases, score_phrase, NULL);

	if (!name)
		return g_strdup(best_of(naming, naming->terms, score_term, NULL) ?: "");

	const Tally *phrase = g_hash_table_lookup(naming->phrases, name);
	bool is_lone = g_hash_table_contains(naming->terms, name) &&
		       g_utf8_strlen(name, -1) <= MAX_LONE_TERM_CHARACTERS;

	const char *subject = best_of(naming, naming->terms, score_subject, name);

	if (!phrase->has_name && subject && g_utf8_strlen(name, -1) < MAX_LONE_TERM_CHARACTERS)
		return g_strconcat(subject, name, NULL);
	if (g_utf8_strlen(name, -1) == 2 && is_happening(span_of(name)))
		return g_strdup(best_of(naming, naming->phrases, score_qualified, name) ?: name);
	if (phrase->kind == TERM_DESIGNATOR || is_happening(span_of(name)) ||
	    (!is_lone && phrase->kind <= TERM_WORD))
		return g_strdup(name);

	const char *longer = best_of(naming, naming->phrases, score_longer, name);
	const char *addition = best_of(naming, naming->terms, score_addition, name)
				       ?: best_of(naming, naming->terms, score_visit, NULL);
	const Tally *added = addition ? g_hash_table_lookup(naming->terms, addition) : NULL;
	bool is_bare = is_lone && phrase->kind != TERM_ORG;
	bool is_in_headlines = added && 4 * added->counts[FIELD_TITLE] >= naming->articles;

	if (longer || !addition ||
	    !(is_bare || (is_in_headlines && is_happening(span_of(addition)))))
		return g_strdup(longer ?: name);
	return g_strconcat(name, addition, NULL);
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

		if (tally->kind > TERM_WORD && 4 * count > naming->articles &&
		    !vocabulary_is_general(term_hash(span_of(text))))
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
		naming.attacks += vocabulary_occurs(
			VOCABULARY_ATTACKS,
			span_of(record_text_or_empty(articles->pdata[i], "title")));
		for (TextField field = 0; field < TEXT_FIELDS; field++)
			EACH(const Token, token, tokens.in[field]) {
				Tally *tally =
					count_in(terms, token->meaning, field, naming.articles);

				tally->kind = MAX(tally->kind, token->kind);
				if (token->place.start)
					count_in(terms, token->place, field, naming.articles)
						->kind = TERM_PLACE;
			}
	}
	for (size_t i = 0; i < read->len; i++)
		for (TextField field = 0; field < TEXT_FIELDS; field++)
			add_phrases(&naming, g_array_index(read, ArticleTokens, i).in[field], field,
				    i + 1);
	record_take_text(story, "name", name_conflict(&naming) ?: choose_name(&naming));
	set_main_names(&naming, story);
	return true;
}
