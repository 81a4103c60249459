/*
 * Holds the rules that pair a name with a likely alias. A wrong pair costs an editor more than a
 * missing one, so a short form that fits two different names is paired with neither.
 */
#include "gaoku/hotwords/alias_suggestions.h"
#include "evidence.h"
#include "gaoku/core/compare.h"
#include "gaoku/core/embedded_file.h"
#include "gaoku/core/pinyin.h"
#include "gaoku/core/text.h"
#include "name_profiles.h"

#define DOT "·"
/* Two names that share no article must have company or titles that are this similar. */
#define MIN_CONTEXT_SIMILARITY 0.25
#define MIN_TITLE_SIMILARITY 0.5
/* The share of the articles about a body without its country that must name that country. */
#define MIN_COUNTRY_SHARE 0.7

enum {
	MIN_ABBREVIATION_CHARACTERS = 3,
	MAX_NAME_CHARACTERS = 30,
	MIN_FOREIGN_CHARACTERS = 4,
	MIN_USUAL_NAME_RATIO = 5,
	MAX_SURNAME_ARTICLES = 2000,
};

EMBED(country_lines, "share/words/countries.txt");

typedef struct {
	const Analyzer *analyzer;
	const NameProfiles *names;
	GHashTable *paired;   /* The NameProfile that have been suggested as aliases. */
	GHashTable *rejected; /* The ids of the library's rejected entries. */
	GPtrArray *found;
} Suggester;

static bool is_listed(const Suggester *suggester, const NameProfile *name)
{
	return alias_main_name(suggester->analyzer->lexicon, name->key, strlen(name->key));
}

static bool is_parted(const Suggester *suggester, const NameProfile *name)
{
	g_autofree char *id = learned_alias_id(name->key);

	return g_hash_table_contains(suggester->rejected, id) ||
	       alias_is_parted(suggester->analyzer->lexicon, name->key, strlen(name->key));
}

static bool is_common_word(const Suggester *suggester, const NameProfile *name)
{
	return dictionary_find(suggester->analyzer->dictionary, name->key, strlen(name->key), NULL,
			       NULL) &&
	       is_free_word(suggester->analyzer, name->key, strlen(name->key));
}

static void suggest(Suggester *suggester, const NameProfile *name, const NameProfile *alias,
		    const char *rule)
{
	if (is_parted(suggester, name) || is_parted(suggester, alias))
		return;
	/* A name that has aliases stays the main name. Two such names are known to differ. */
	if (is_listed(suggester, alias)) {
		if (!is_listed(suggester, name))
			suggest(suggester, alias, name, rule);
		return;
	}
	if (!g_hash_table_add(suggester->paired, (void *)alias))
		return;

	Record *pair = record_new();

	record_set_text(pair, "name", name->text);
	record_set_text(pair, "alias", alias->text);
	record_set_text(pair, "rule", rule);
	record_set_int(pair, "nameArticles", name->articles->len);
	record_set_int(pair, "aliasArticles", alias->articles->len);
	record_set_int(pair, "sharedArticles", name_shared_articles(name, alias));
	record_set_text(pair, "example", alias->example);
	record_set_text(pair, "exampleId", alias->example_id);
	g_ptr_array_add(suggester->found, pair);
}

static bool has_same_company(const Suggester *suggester, const NameProfile *a, const NameProfile *b)
{
	return name_context_similarity(suggester->names, a, b) >= MIN_CONTEXT_SIMILARITY;
}

static bool are_related(const Suggester *suggester, const NameProfile *a, const NameProfile *b)
{
	return name_shared_articles(a, b) || has_same_company(suggester, a, b);
}

/* Returns a table from texts to arrays of NameProfile, for add_to_group(). */
static GHashTable *groups_new(void)
{
	return string_map_new(g_ptr_array_unref);
}

static void add_to_group(GHashTable *groups, const char *key, NameProfile *name)
{
	if (!g_hash_table_contains(groups, key))
		g_hash_table_insert(groups, g_strdup(key), g_ptr_array_new());
	g_ptr_array_add(g_hash_table_lookup(groups, key), name);
}

static bool is_subsequence(const char *part, const char *whole)
{
	while (*part && *whole)
		if (text_next(&whole) == g_utf8_get_char(part))
			part = g_utf8_next_char(part);
	return !*part;
}

/*
 * Returns the commonest of some names, provided that they are all shorter spellings of the longest.
 * Returns NULL if there are none, or if they may be different things.
 */
static const NameProfile *sole_name(const GPtrArray *names)
{
	const NameProfile *longest = NULL, *commonest = NULL;

	for (size_t i = 0; names && i < names->len; i++) {
		const NameProfile *name = names->pdata[i];

		if (!longest || name->length > longest->length)
			longest = name;
		if (!commonest || name->articles->len > commonest->articles->len)
			commonest = name;
	}
	for (size_t i = 0; longest && i < names->len; i++)
		if (!is_subsequence(((const NameProfile *)names->pdata[i])->key, longest->key))
			return NULL;
	return commonest;
}

/* Pairs a name with the short form that an article defines in brackets, unless that is 公司. */
static void suggest_definitions(Suggester *suggester)
{
	for (size_t i = 0; i < suggester->names->all->len; i++) {
		const NameProfile *alias = suggester->names->all->pdata[i],
				  *name = alias->full_name;

		if (name && !alias->is_ambiguous && name->type != TYPE_PERSON &&
		    !is_common_word(suggester, alias))
			suggest(suggester, name, alias, "definition");
	}
}

/*
 * Returns true if a surname on its own means this person. The only 特朗普 with a full name may be
 * the president's wife, so the titles must agree too, unless most uses follow the full name.
 */
static bool is_same_person(const Suggester *suggester, const NameProfile *name,
			   const NameProfile *surname)
{
	size_t shared = name_shared_articles(name, surname);
	bool is_linked = surname->full_name == name;

	if (shared && !is_linked)
		return false;
	if (name_title_similarity(name, surname) >= MIN_TITLE_SIMILARITY)
		return are_related(suggester, name, surname);
	return is_linked && 2 * shared >= surname->articles->len;
}

/* Returns true if a surname is joined to a full name already, and that is someone else's. */
static bool has_other_bearer(const Suggester *suggester, const NameProfile *name,
			     const NameProfile *surname)
{
	g_autoptr(GPtrArray) spellings = alias_group(suggester->analyzer->lexicon, surname->key);

	for (size_t i = 0; i < spellings->len; i++) {
		g_autofree char *known = text_fold(spellings->pdata[i]);

		if (strstr(known, DOT) && !is_subsequence(known, name->key) &&
		    !is_subsequence(name->key, known))
			return true;
	}
	return false;
}

static void suggest_surnames(Suggester *suggester)
{
	g_autoptr(GHashTable) by_surname = groups_new();
	g_autoptr(GHashTable) given_names = string_map_new(NULL);
	const GPtrArray *all = suggester->names->all;

	for (size_t i = 0; i < all->len; i++) {
		NameProfile *name = all->pdata[i];
		const char *last_dot = g_strrstr(name->key, DOT);

		if (name->type != TYPE_PERSON || !last_dot)
			continue;
		add_to_group(by_surname, last_dot + strlen(DOT), name);
		g_hash_table_add(given_names,
				 g_strndup(name->key, strstr(name->key, DOT) - name->key));
	}
	for (size_t i = 0; i < all->len; i++) {
		const NameProfile *surname = all->pdata[i];
		const NameProfile *name = sole_name(g_hash_table_lookup(by_surname, surname->key));

		if (!name || surname->type != TYPE_PERSON ||
		    g_hash_table_contains(given_names, surname->key) ||
		    has_other_bearer(suggester, name, surname) ||
		    !is_same_person(suggester, name, surname))
			continue;
		/* Someone who is nearly always called 普京 should be counted under that name. */
		if (surname->articles->len >= MIN_USUAL_NAME_RATIO * name->articles->len)
			suggest(suggester, surname, name, "surname");
		else
			suggest(suggester, name, surname, "surname");
	}
}

/* Returns a new table from each country's name to the character that stands for it. */
static GHashTable *read_countries(void)
{
	g_auto(GStrv) lines = g_strsplit(country_lines, "\n", -1);
	GHashTable *countries = string_map_new(g_free);

	for (char **line = lines; *line; line++) {
		const char *space = strchr(*line, ' ');

		if (space && **line != '#')
			g_hash_table_insert(countries, g_strndup(*line, space - *line),
					    g_strdup(space + 1));
	}
	return countries;
}

/* Returns the longest place that an organisation's name begins with, or NULL. */
static const NameProfile *leading_place(const NameProfiles *names, const NameProfile *body)
{
	for (size_t length = MIN(body->length - 1, MAX_NAME_CHARACTERS); length > 1; length--) {
		g_autofree char *start = g_utf8_substring(body->key, 0, (long)length);
		const NameProfile *place = g_hash_table_lookup(names->by_key, start);

		if (place && place->type == TYPE_POSITION)
			return place;
	}
	return NULL;
}

/* Suggests a body's name without its country, if its articles are about that country anyway. */
static void suggest_without_country(Suggester *suggester, const NameProfile *name,
				    const NameProfile *country, const NameProfile *alias)
{
	if (!alias || alias->type != TYPE_ORG || is_common_word(suggester, alias))
		return;

	size_t placed = name_shared_articles(alias, country) + name_shared_articles(alias, name);

	if (placed >= MIN_COUNTRY_SHARE * alias->articles->len &&
	    are_related(suggester, name, alias))
		suggest(suggester, name, alias, "country");
}

/* Pairs 黎巴嫩真主党 with 真主党, if no other place has a body of that name. */
static void suggest_countries(Suggester *suggester)
{
	g_autoptr(GHashTable) countries = read_countries();
	g_autoptr(GHashTable) by_body = groups_new();
	const NameProfiles *names = suggester->names;

	for (size_t i = 0; i < names->all->len; i++) {
		NameProfile *name = names->all->pdata[i];
		const NameProfile *place =
			name->type == TYPE_ORG ? leading_place(names, name) : NULL;

		if (place)
			add_to_group(by_body, name->key + strlen(place->key), name);
	}
	EACH_ENTRY(body, group, by_body) {
		const NameProfile *name = ((GPtrArray *)group)->pdata[0];
		const NameProfile *place = leading_place(names, name);

		if (((GPtrArray *)group)->len == 1 && g_hash_table_contains(countries, place->key))
			suggest_without_country(suggester, name, place,
						g_hash_table_lookup(names->by_key, body));
	}
}

/*
 * Returns true if `part` takes its characters in order from the words, and the first of each but a
 * stop word. A name that lacks a whole word is usually that of a parent body, as 中国银行 is of
 * 中国银行上海分行, or of another body, as it is beside 中国农业银行.
 */
static bool abbreviates(const Lexicon *lexicon, const char *part, const Words *words)
{
	long length;
	g_autofree gunichar *wanted = g_utf8_to_ucs4_fast(part, -1, &length);
	/* Bit i is set if the words so far can supply exactly the first i characters of `part`. */
	uint64_t supplied = 1;

	for (const Word *word = words->at; word < words->at + words->count; word++) {
		uint64_t with_word = 0;

		for (const char *p = word->text; p < word->text + word->size;) {
			uint64_t before = p == word->text ? supplied : with_word;
			gunichar c = text_next(&p);

			for (long i = 0; i < length; i++)
				if (wanted[i] == c && before >> i & 1)
					with_word |= (uint64_t)2 << i;
		}
		supplied = with_word |
			   (lexicon_find(lexicon, word->text, word->size).stop ? supplied : 0);
	}
	return supplied >> length & 1;
}

static bool is_abbreviation(const Suggester *suggester, const NameProfile *alias,
			    const NameProfile *name)
{
	g_auto(Words) words = { 0 };

	if (alias->length >= name->length || !is_subsequence(alias->key, name->key) ||
	    strstr(name->key, alias->key))
		return false;
	analyzer_segment(suggester->analyzer, name->key, strlen(name->key), NULL, &words);

	/* It ends as the name does, or as 委 stands for 委员会, but not as 美联邦 ends a 调查局. */
	const char *last = g_utf8_prev_char(strchr(alias->key, 0));
	bool has_ending = g_str_has_suffix(name->key, last) ||
			  g_str_has_prefix(words.at[words.count - 1].text, last);

	return has_ending && abbreviates(suggester->analyzer->lexicon, alias->key, &words);
}

/* Suggests abbreviations among organisations that begin with the same character. */
static void suggest_abbreviations_in(Suggester *suggester, const GPtrArray *group)
{
	for (size_t i = 0; i < group->len; i++) {
		const NameProfile *alias = group->pdata[i];
		g_autoptr(GPtrArray) fitting = g_ptr_array_new();

		for (size_t j = 0; j < group->len; j++)
			if (is_abbreviation(suggester, alias, group->pdata[j]))
				g_ptr_array_add(fitting, group->pdata[j]);

		const NameProfile *name = sole_name(fitting);

		if (name && are_related(suggester, name, alias))
			suggest(suggester, name, alias, "abbreviation");
	}
}

static void suggest_abbreviations(Suggester *suggester)
{
	g_autoptr(GHashTable) by_initial = groups_new();

	for (size_t i = 0; i < suggester->names->all->len; i++) {
		NameProfile *name = suggester->names->all->pdata[i];
		g_autofree char *initial = g_utf8_substring(name->key, 0, 1);

		if (name->type == TYPE_ORG && name->length >= MIN_ABBREVIATION_CHARACTERS &&
		    name->length <= MAX_NAME_CHARACTERS)
			add_to_group(by_initial, initial, name);
	}
	EACH_ENTRY(initial, group, by_initial)
		suggest_abbreviations_in(suggester, group);
}

static const char *reading_of(gunichar c)
{
	return pinyin_syllables[pinyin_readings[pinyin_pages[c >> 8]][c & 0xff]];
}

/*
 * Returns a new key that the transliterations of one foreign name share: its type, its first
 * character, and the first letter of each further syllable.
 */
static char *sound_key(const NameProfile *name)
{
	const char *p = name->key;
	GString *key =
		g_string_append_unichar(g_string_new(word_type_name(name->type)), text_next(&p));

	while (*p) {
		gunichar c = text_next(&p);

		g_string_append_unichar(key, *reading_of(c) ? (gunichar)*reading_of(c) : c);
	}
	return g_string_free(key, false);
}

/* Returns true if two names with one sound_key() differ in one character, as 泽伦斯基 may. */
static bool is_variant(const NameProfile *a, const NameProfile *b)
{
	size_t differences = 0;

	for (const char *p = a->key, *q = b->key; *p && *q;) {
		gunichar in_a = text_next(&p), in_b = text_next(&q);

		/* Many places differ in one character, so theirs must sound the same. */
		if (a->type != TYPE_PERSON && strcmp(reading_of(in_a), reading_of(in_b)) != 0)
			return false;
		differences += in_a != in_b;
	}
	return differences == 1;
}

static void suggest_transliterations(Suggester *suggester)
{
	g_autoptr(GHashTable) by_sound = groups_new();

	for (size_t i = 0; i < suggester->names->all->len; i++) {
		NameProfile *name = suggester->names->all->pdata[i];
		g_autofree char *key = sound_key(name);

		if (name->type == TYPE_ORG || name->length < MIN_FOREIGN_CHARACTERS)
			continue;
		add_to_group(by_sound, key, name);

		const GPtrArray *group = g_hash_table_lookup(by_sound, key);

		for (size_t j = 0; j + 1 < group->len; j++) {
			const NameProfile *other = group->pdata[j];
			bool is_commoner = name->articles->len > other->articles->len;

			/* One article spells a name one way, so two spellings in it are two names.
			 */
			if (is_variant(name, other) && !name_shared_articles(name, other) &&
			    has_same_company(suggester, name, other))
				suggest(suggester, is_commoner ? name : other,
					is_commoner ? other : name, "transliteration");
		}
	}
}

static int64_t count_in(const Record *pair, const char *field)
{
	return json_int(record_get(pair, field), 0);
}

/* Returns how many articles a pair would add to a search for its commoner spelling. */
static int64_t gain_of(const Record *pair)
{
	return MIN(count_in(pair, "nameArticles"), count_in(pair, "aliasArticles")) -
	       count_in(pair, "sharedArticles");
}

static int most_useful_first(const void *left, const void *right)
{
	const Record *a = *(Record *const *)left, *b = *(Record *const *)right;

	return COMPARE(gain_of(b), gain_of(a)) ?:
	       COMPARE(count_in(b, "aliasArticles"), count_in(a, "aliasArticles")) ?:
	       strcmp(record_text(a, "alias"), record_text(b, "alias"));
}

GPtrArray *alias_suggestions_find(Store *store, const Analyzer *analyzer, GError **error)
{
	g_autoptr(NameProfiles) names =
		name_profiles_read(store, analyzer->lexicon, NULL, MAX_SUGGESTION_ARTICLES, error);
	g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
	g_autoptr(GHashTable) rejected = names ? learned_words_rejected_ids(store, error) : NULL;

	if (!rejected)
		return NULL;

	Suggester suggester = { analyzer, names, paired, rejected, record_array_new() };

	suggest_definitions(&suggester);
	suggest_surnames(&suggester);
	suggest_abbreviations(&suggester);
	suggest_countries(&suggester);
	suggest_transliterations(&suggester);
	g_ptr_array_sort(suggester.found, most_useful_first);
	return suggester.found;
}

bool learn_full_name(Store *store, const Analyzer *analyzer, const char *surname,
		     GHashTable *rejected, GPtrArray *learned, GError **error)
{
	g_autoptr(NameProfiles) names =
		name_profiles_read(store, analyzer->lexicon, surname, MAX_SURNAME_ARTICLES, error);
	g_autoptr(GHashTable) paired = g_hash_table_new(NULL, NULL);
	g_autoptr(GPtrArray) pairs = record_array_new();

	if (!names)
		return false;
	suggest_surnames(&(Suggester){ analyzer, names, paired, rejected, pairs });
	for (size_t i = 0; i < pairs->len; i++) {
		const Record *pair = pairs->pdata[i];
		g_autoptr(Record) evidence = record_new();
		bool is_usual = count_in(pair, "nameArticles") >=
				MIN_USUAL_NAME_RATIO * count_in(pair, "aliasArticles");

		if (!is_usual || strstr(record_text(pair, "name"), DOT) ||
		    !alias_is_same(record_text(pair, "name"), surname))
			continue;
		g_hash_table_add(rejected, learned_alias_id(record_text(pair, "alias")));
		record_copy_field(evidence, pair, "rule");
		record_set(evidence, "articles", record_get(pair, "aliasArticles"));
		record_copy_field(evidence, pair, "nameArticles");
		g_ptr_array_add(learned, learned_alias_new(record_text(pair, "alias"),
							   record_text(pair, "name"), evidence));
	}
	return true;
}
