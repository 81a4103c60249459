/*
 * Collects the names that an article mentions, from its named entities, the user's word lists and
 * the titles that it cites.
 */
#include "gaoku/article/mentions.h"
#include "cited_titles.h"

typedef struct {
	const Lexicon *lexicon;
	const ArticleWords *segmented;
	GArray *found;
} MentionFinder;

static bool is_barred(WordFlags flags, WordType type)
{
	return flags.black || flags.stop || flags.barred & TYPE_BIT(type);
}

/*
 * Checks whether a work's title is blacklisted when wrapped in 《》, since editors may list it with
 * or without those marks.
 */
static bool is_barred_work(const Lexicon *lexicon, const char *title, size_t size)
{
	g_autofree char *marked = g_strdup_printf("《%.*s》", (int)size, title);
	WordFlags flags = lexicon_find(lexicon, marked, strlen(marked));

	return flags.black || flags.barred & TYPE_BIT(TYPE_LITERARY);
}

bool mention_is_barred(const Lexicon *lexicon, const char *name, WordType type)
{
	return is_barred(lexicon_find(lexicon, name, strlen(name)), type) ||
	       (type == TYPE_LITERARY && is_barred_work(lexicon, name, strlen(name)));
}

static TextSpan span_of(const Word *word)
{
	return (TextSpan){ word->text, word->text + word->size };
}

static void add_mention(const MentionFinder *finder, const char *name, size_t size, WordType type,
			TextSpan span)
{
	WordFlags flags = lexicon_find(finder->lexicon, name, size);
	bool listed = flags.types & TYPE_BIT(type);

	if (is_barred(flags, type))
		return;
	if (listed) {
		name = flags.spelling;
		size = strlen(name);
	}
	g_array_append_vals(finder->found, &(Mention){ name, size, type, listed, span }, 1);
}

/*
 * Adds a mention of each word from the user's word list, once per type. A word that is listed as
 * the title of a work is skipped where it is also cited between 《 and 》, so that it is not
 * counted twice.
 */
static void add_listed(const MentionFinder *finder, const GArray *works)
{
	const Words *words = &finder->segmented->words;
	const Citation *work = (const Citation *)works->data;
	size_t next = 0;

	for (size_t i = 0; i < words->count; i++) {
		const Word *word = &words->at[i];

		if (!word->listed)
			continue;

		TypeSet types = lexicon_find(finder->lexicon, word->text, word->size).types;

		while (next < works->len && work[next].cited.end <= word->text)
			next++;
		if (next < works->len && work[next].cited.start <= word->text + strlen("《"))
			types &= ~TYPE_BIT(TYPE_LITERARY);
		for (WordType type = 0; type < TYPE_COUNT; type++)
			if (types & TYPE_BIT(type))
				add_mention(finder, word->text, word->size, type, span_of(word));
	}
}

static void add_work(const MentionFinder *finder, Citation work)
{
	TextSpan title = work.title;

	if (!is_barred_work(finder->lexicon, title.start, title.end - title.start))
		add_mention(finder, title.start, title.end - title.start, TYPE_LITERARY,
			    work.cited);
}

/*
 * Returns true if a word on the user's whitelist overrides a detected named entity. A word that
 * partly overlaps the entity always does; one with the same span does only if it is listed as a
 * type of name.
 */
static bool is_overruled(const MentionFinder *finder, const Word *name, size_t *next)
{
	const Words *words = &finder->segmented->words;

	while (*next < words->count && words->at[*next].end <= name->start)
		++*next;
	for (size_t i = *next; i < words->count && words->at[i].start < name->end; i++) {
		const Word *word = &words->at[i];

		if (word->listed)
			return word->start != name->start || word->end != name->end ||
			       lexicon_find(finder->lexicon, word->text, word->size).types &
				       NAME_TYPES;
	}
	return false;
}

/*
 * Adds a mention for each named entity, except those of one character, such as 中 (China) in 中美,
 * which are too ambiguous.
 */
static void add_entities(const MentionFinder *finder, const GArray *entities)
{
	Word name = { .text = finder->segmented->text };
	size_t next = 0;

	for (size_t i = 0; i < entities->len; i++) {
		Entity entity = g_array_index(entities, Entity, i);

		if (entity.end - entity.start > 1 && word_move(&name, entity.start, entity.end) &&
		    !article_words_is_boilerplate(finder->segmented, name.text) &&
		    !is_overruled(finder, &name, &next))
			add_mention(finder, name.text, name.size, (WordType)entity.type,
				    span_of(&name));
	}
}

void mentions_find(const Analyzer *analyzer, const Record *article, const Entities *entities,
		   TextField field, ArticleWords *segmented, GArray *found)
{
	TextField other = field == FIELD_TITLE ? FIELD_CONTENT : FIELD_TITLE;
	MentionFinder finder = { analyzer->lexicon, segmented, found };

	article_words_read(segmented, analyzer, article, field);
	add_entities(&finder, entities->in[field]);

	g_autoptr(GArray) works = cited_titles_find(
		segmented, record_text_or_empty(article, text_field_names[other]));

	article_words_join_terms(segmented, analyzer->lexicon);
	add_listed(&finder, works);
	for (size_t i = 0; i < works->len; i++)
		add_work(&finder, g_array_index(works, Citation, i));
}
