/* Counts noun phrases by the hashes of their words, and keeps those that hold together. */
#include "compounds.h"
#include "gaoku/core/containers.h"
#include "gaoku/core/text.h"
#include "news_words.h"

enum {
	MAX_PARTS = 6,
	MAX_COMPOUND_CHARS = 12,
	MAX_QUOTED_CHARS = 6,
	/* The longest noun that a verbal noun may stand before, as in 工作报告. */
	MAX_MODIFIED_CHARS = 3,
	MIN_OCCURRENCES = 3,
};

/* The share of its rarer side's occurrences that a compound must hold, wherever it is split. */
#define MIN_COHESION 0.5
/* A phrase is a fragment if one neighbour leads its vote by this share of its occurrences. */
#define MIN_FRAGMENT_LEAD 0.75

/* The hash of a sequence of words. */
typedef uint64_t PhraseKey;

/* A Boyer-Moore majority vote on the word beside a phrase. 0 stands for a boundary. */
typedef struct {
	PhraseKey leader;
	size_t lead;
} Vote;

typedef struct {
	PhraseKey key;
	size_t count;
	Vote before, after;
	/* The phrase's words are known only if it has the form of a term. */
	size_t part_count;
	PhraseKey parts[MAX_PARTS];
} Tally;

struct Compounds {
	const Analyzer *analyzer;
	GHashTable *tallies; /* The set of the batch's words and phrases, as Tally structs. */
	/* The sets of the compounds' keys, and of the keys of their first words. */
	GHashTable *found, *first_words;
};

static GHashTable *key_set_new(void)
{
	return g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
}

Compounds *compounds_new(const Analyzer *analyzer)
{
	Compounds compounds = { analyzer, key_set_new(), key_set_new(), key_set_new() };

	return g_memdup2(&compounds, sizeof(compounds));
}

void compounds_free(Compounds *compounds)
{
	g_hash_table_unref(compounds->tallies);
	g_hash_table_unref(compounds->found);
	g_hash_table_unref(compounds->first_words);
	g_free(compounds);
}

static PhraseKey key_of_word(const Word *word)
{
	return text_hash(word->text, word->size, 0);
}

static PhraseKey key_of_phrase(const PhraseKey *parts, size_t count)
{
	return count == 1 ? *parts : text_hash((const char *)parts, count * sizeof(*parts), 0);
}

static bool has_tag(const Word *word, const char *tag)
{
	return strcmp(word->tag.name, tag) == 0;
}

static bool is_text(const Word *word, const char *text)
{
	return word->size == strlen(text) && memcmp(word->text, text, word->size) == 0;
}

static bool is_person(const Word *word)
{
	return g_str_has_prefix(word->tag.name, "nr");
}

/*
 * Returns true for a noun, an adjective, an abbreviation, a Latin word or a Chinese numeral. The
 * tag of a single character says little, so it is enough that it is no function word.
 */
static bool can_be_part(const Compounds *compounds, const Word *word)
{
	bool is_nominal =
		strchr("nabjltm", word->tag.name[0]) || has_tag(word, "vn") || has_tag(word, "eng");
	bool is_morpheme = word->end - word->start == 1 && !strchr("cpruvwxy", word->tag.name[0]);

	if (!(is_nominal || is_morpheme) || is_person(word) || g_ascii_isdigit(*word->text))
		return false;

	WordFlags flags = lexicon_find(compounds->analyzer->lexicon, word->text, word->size);

	/* The stop word 中 is also the abbreviation of 中国. */
	return !flags.black && (!flags.stop || is_text(word, "中"));
}

/* Returns true for a single character after digits, as in 3枚. It must not be the first word. */
static bool is_measure_word(const Word *word)
{
	return word->end - word->start == 1 && g_ascii_isdigit(*word[-1].text);
}

/* Returns how many of the words from `first` on are adjacent, and short enough for a compound. */
static size_t count_adjacent(const Word *first, const Word *end)
{
	size_t count = 1;

	while (count < MAX_PARTS && first + count < end &&
	       first[count].start == first[count - 1].end &&
	       first[count].end - first->start <= MAX_COMPOUND_CHARS)
		count++;
	return count;
}

/* Returns true if a sequence of possible parts is a noun phrase. `next` may be NULL. */
static bool has_form_of_term(const Word *first, const Word *last, const Word *next)
{
	bool is_verb_and_object =
		has_tag(first, "vn") && last->end - first->end > MAX_MODIFIED_CHARS;
	bool is_title_of_person = next && next->start == last->end && is_person(next);
	bool is_serial_number = g_utf8_get_char(g_utf8_prev_char(last->text + last->size)) == U'号';
	bool is_unfinished =
		strchr("abdf", last->tag.name[0]) || (has_tag(last, "m") && !is_serial_number);
	bool begins_with_time = has_tag(first, "t") || has_tag(first, "d");

	return !is_verb_and_object && !is_title_of_person && !is_unfinished && !begins_with_time;
}

static void cast_vote(Vote *vote, PhraseKey neighbour)
{
	if (!vote->lead)
		vote->leader = neighbour;
	vote->lead = vote->leader == neighbour ? vote->lead + 1 : vote->lead - 1;
}

/* Counts a phrase, and returns its tally. */
static Tally *tally_phrase(Compounds *compounds, const PhraseKey *parts, size_t count)
{
	PhraseKey key = key_of_phrase(parts, count);
	Tally *tally = g_hash_table_lookup(compounds->tallies, &key);

	if (!tally) {
		tally = g_new0(Tally, 1);
		tally->key = key;
		g_hash_table_add(compounds->tallies, tally);
	}
	tally->count++;
	return tally;
}

static void keep(Compounds *compounds, const PhraseKey *parts, size_t count)
{
	PhraseKey key = key_of_phrase(parts, count);

	g_hash_table_add(compounds->found, g_memdup2(&key, sizeof(key)));
	g_hash_table_add(compounds->first_words, g_memdup2(parts, sizeof(*parts)));
}

/* Returns true if the words are an outlet's name, or a short phrase within quotation marks. */
static bool is_named_whole(const Words *words, const Word *first, const Word *last, GString *folded)
{
	bool is_quoted = first > words->at && last + 1 < words->at + words->count &&
			 is_text(first - 1, "“") && is_text(last + 1, "”");

	if (is_quoted)
		return last->end - first->start <= MAX_QUOTED_CHARS;
	if (last != first + 1 || last->tag.name[0] != 'n' || first->tag.name[0] != 'n')
		return false;
	text_append_folded(g_string_truncate(folded, 0), first->text, first->size + last->size);
	return word_is_credit(folded->str);
}

void compounds_observe(Compounds *compounds, const Words *words)
{
	g_autofree PhraseKey *keys = g_new0(PhraseKey, words->count);
	g_autofree bool *is_part = g_new0(bool, words->count);
	g_autoptr(GString) scratch = g_string_new(NULL);

	for (size_t i = 0; i < words->count; i++) {
		keys[i] = key_of_word(&words->at[i]);
		is_part[i] = can_be_part(compounds, &words->at[i]) &&
			     !(i && is_measure_word(&words->at[i]));
	}
	for (size_t i = 0; i < words->count; i++) {
		const Word *first = &words->at[i], *end = words->at + words->count;
		bool is_nominal = true;

		for (size_t count = 1, most = count_adjacent(first, end); count <= most; count++) {
			const Word *last = first + count - 1;

			if (has_tag(last, "w"))
				break;
			if (count > 1 && is_named_whole(words, first, last, scratch))
				keep(compounds, keys + i, count);
			is_nominal &= is_part[i + count - 1];
			if (!is_nominal)
				continue;

			Tally *tally = tally_phrase(compounds, keys + i, count);

			cast_vote(&tally->before, i && is_part[i - 1] ? keys[i - 1] : 0);
			cast_vote(&tally->after,
				  last + 1 < end && is_part[i + count] ? keys[i + count] : 0);
			if (count > 1 &&
			    has_form_of_term(first, last, last + 1 < end ? last + 1 : NULL)) {
				tally->part_count = count;
				memcpy(tally->parts, keys + i, count * sizeof(*keys));
			}
		}
	}
}

static size_t count_of(const Compounds *compounds, const PhraseKey *parts, size_t count)
{
	PhraseKey key = key_of_phrase(parts, count);
	const Tally *tally = g_hash_table_lookup(compounds->tallies, &key);

	return tally ? tally->count : 0;
}

static bool holds_together(const Compounds *compounds, const Tally *tally)
{
	for (size_t split = 1; split < tally->part_count; split++) {
		size_t left = count_of(compounds, tally->parts, split);
		size_t right = count_of(compounds, tally->parts + split, tally->part_count - split);

		if ((double)tally->count < MIN_COHESION * (double)MIN(left, right))
			return false;
	}
	return true;
}

/* Returns true if a phrase nearly always goes on with the same word, as 发展新质 does. */
static bool is_fragment(const Tally *tally)
{
	double min_lead = MIN_FRAGMENT_LEAD * (double)tally->count;

	return (tally->before.leader && (double)tally->before.lead >= min_lead) ||
	       (tally->after.leader && (double)tally->after.lead >= min_lead);
}

void compounds_end_batch(Compounds *compounds)
{
	EACH_ENTRY(key, value, compounds->tallies) {
		const Tally *tally = value;

		if (tally->part_count && tally->count >= MIN_OCCURRENCES && !is_fragment(tally) &&
		    holds_together(compounds, tally))
			keep(compounds, tally->parts, tally->part_count);
	}
	g_hash_table_remove_all(compounds->tallies);
}

/* Returns how many words the longest compound that begins at `first` has, or 1 if none does. */
static size_t match_compound(const Compounds *compounds, const Word *first, const Word *end)
{
	PhraseKey parts[MAX_PARTS] = { key_of_word(first) };
	size_t longest = 1;

	if (!g_hash_table_contains(compounds->first_words, parts))
		return 1;
	for (size_t count = 2, most = count_adjacent(first, end); count <= most; count++) {
		parts[count - 1] = key_of_word(first + count - 1);

		PhraseKey key = key_of_phrase(parts, count);

		if (g_hash_table_contains(compounds->found, &key))
			longest = count;
	}
	return longest;
}

void compounds_join(const Compounds *compounds, Words *words)
{
	size_t kept = 0;

	for (size_t i = 0, count; i < words->count; i += count) {
		Word whole = words->at[i];

		count = match_compound(compounds, &words->at[i], words->at + words->count);

		const Word *last = &words->at[i + count - 1];

		whole.size = last->text + last->size - whole.text;
		whole.end = last->end;
		words->at[kept++] = whole;
	}
	words->count = kept;
}
