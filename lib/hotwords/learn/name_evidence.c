/*
 * Decides whether a string that the tagger takes for a name is none. Barring a true name is worse
 * than keeping a false one. A name that is also an ordinary word, as 高峰 is, is therefore barred
 * only if its mentions have the neighbours that the ordinary word has.
 */
#include "evidence.h"
#include "gaoku/core/text.h"

/* The share of a name's mentions that must be inside the same word or phrase. */
#define MIN_INSIDE_SHARE 0.9
/* The largest share of a string's occurrences that a false name or a false type may have. */
#define MAX_MINORITY_SHARE 0.25
/* The share of a name's mentions whose context must be that of the other reading. */
#define MIN_CONTRADICTED_SHARE 0.6
/* A barred name needs less to stay so, or it would come and go with the sample. */
#define MIN_STILL_CONTRADICTED_SHARE 0.4

typedef struct {
	const Analyzer *analyzer;
	const char *name;
	WordType type;
	bool is_barred;
	const GArray *all;
	GArray *mentions; /* The occurrences that are tagged with `type`. */
} Case;

static GArray *select_by_type(const GArray *occurrences, WordType type)
{
	GArray *selected = g_array_new(false, false, sizeof(Occurrence));

	EACH(Occurrence, at, occurrences) {
		bool is_in_other_word = at->overlaps_name || *at->sides[LEFT].crossing ||
					*at->sides[RIGHT].crossing;

		if (at->type == type && (type != TYPE_NONE || !is_in_other_word))
			g_array_append_vals(selected, at, 1);
	}
	return selected;
}

static Record *evidence_new(const Case *c, const char *rule)
{
	Record *evidence = record_new();

	record_set_text(evidence, "rule", rule);
	record_set_int(evidence, "articles", occurrences_count_articles(c->mentions));
	record_set_int(evidence, "mentions", c->mentions->len);
	return evidence;
}

/* Returns the neighbour that nearly all the mentions have on one side, or NULL. */
static const Neighbour *fixed_neighbour(const Case *c, int side)
{
	const Neighbour *neighbour = NULL;
	size_t count = occurrences_top_neighbour(c->mentions, side, &neighbour);

	return count >= MIN_INSIDE_SHARE * c->mentions->len ? neighbour : NULL;
}

/*
 * Returns true if a neighbour shows that a name's edge is inside a word. A word that merely extends
 * the name, as 琼州海峡 does, shows nothing.
 */
static bool cuts_word(const Case *c, const Neighbour *neighbour)
{
	return neighbour && *neighbour->crossing && !strstr(neighbour->crossing, c->name) &&
	       is_free_word(c->analyzer, neighbour->crossing, strlen(neighbour->crossing));
}

/* Returns true for a piece of a noun, which is neither a title nor what a person does. */
static bool is_stray_noun(const Case *c, const Neighbour *neighbour)
{
	return neighbour->tag.name[0] == 'n' &&
	       !is_free_word(c->analyzer, neighbour->text, strlen(neighbour->text));
}

static Record *inside_phrase(const Case *c)
{
	const Neighbour *left = fixed_neighbour(c, LEFT), *right = fixed_neighbour(c, RIGHT);
	bool is_enclosed_person =
		c->type == TYPE_PERSON && left && right && is_stray_noun(c, right);

	if (!is_enclosed_person && !cuts_word(c, left) && !cuts_word(c, right))
		return NULL;

	Record *evidence = evidence_new(c, "inside-phrase");

	record_take_text(
		evidence, "inside",
		g_strconcat(left ? left->text : "", c->name, right ? right->text : "", NULL));
	return evidence;
}

static bool shares_neighbour(const Case *c, const Occurrence *a, const Occurrence *b, int side)
{
	const char *text = a->sides[side].text;

	return *text && strcmp(text, b->sides[side].text) == 0 &&
	       !lexicon_find(c->analyzer->lexicon, text, strlen(text)).stop;
}

/*
 * Returns true if the mentions are few beside the occurrences of another reading, and most of them
 * share an article or a neighbouring word with that reading.
 */
static bool is_contradicted(const Case *c, const GArray *others)
{
	size_t contradicted = 0;

	if (c->mentions->len > MAX_MINORITY_SHARE * (c->mentions->len + others->len))
		return false;
	EACH(Occurrence, mention, c->mentions) {
		bool is_shared = false;

		EACH(Occurrence, other, others)
			is_shared = is_shared || other->article == mention->article ||
				    shares_neighbour(c, mention, other, LEFT) ||
				    shares_neighbour(c, mention, other, RIGHT);
		contradicted += is_shared;
	}

	double needed = c->is_barred ? MIN_STILL_CONTRADICTED_SHARE : MIN_CONTRADICTED_SHARE;

	return contradicted >= needed * c->mentions->len;
}

/*
 * Returns true if untagged occurrences say little. The tagger misses many true places and
 * organisations, so those need more mentions, and must not be names in the dictionary.
 */
static bool is_often_missed(const Case *c)
{
	static const char *const name_tags[] = { "ns", "nt", "nz", "j", NULL };
	Tag tag;

	if (c->type == TYPE_PERSON || c->is_barred)
		return false;
	return occurrences_count_articles(c->mentions) < 2 * MIN_LEARNED_ARTICLES ||
	       (dictionary_find(c->analyzer->dictionary, c->name, strlen(c->name), &tag, NULL) &&
		g_strv_contains(name_tags, tag.name));
}

static Record *other_reading(const Case *c, WordType usual)
{
	g_autoptr(GArray) others = select_by_type(c->all, usual);

	if (!is_contradicted(c, others))
		return NULL;

	Record *evidence = evidence_new(c, usual == TYPE_NONE ? "seldom-a-name" : "other-type");

	record_set_text(evidence, "usually", word_type_name(usual));
	record_set_int(evidence, "others", others->len);
	return evidence;
}

Record *evidence_against_name(const Analyzer *analyzer, const char *name, WordType type,
			      bool is_barred, const GArray *occurrences)
{
	g_autoptr(GArray) mentions = select_by_type(occurrences, type);
	Case c = { analyzer, name, type, is_barred, occurrences, mentions };

	if (!is_barred && occurrences_count_articles(mentions) < MIN_LEARNED_ARTICLES)
		return NULL;

	Record *evidence = inside_phrase(&c);

	if (!evidence && !is_often_missed(&c))
		evidence = other_reading(&c, TYPE_NONE);
	/* A place may stand for an organisation, as 白宫 does, but neither can be a person. */
	for (WordType usual = TYPE_PERSON; !evidence && usual <= TYPE_ORG; usual++)
		if ((usual == TYPE_PERSON) != (type == TYPE_PERSON))
			evidence = other_reading(&c, usual);
	return evidence;
}
