/*
 * Collects the names that an article mentions, from its named entities, the user's word lists and
 * the titles that it cites.
 */
#include "gaoku/article/mentions.h"
#include "cited_titles.h"
#include "gaoku/nlp/aliases.h"

typedef struct {
	const Lexicon *lexicon;
	const ArticleWords *segmented;
	GArray *found;
} MentionFinder;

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
	ResolvedName resolved = name_resolve(lexicon, name, strlen(name), TYPE_BIT(type));

	return resolved.is_stop_word || !(resolved.types & TYPE_BIT(type)) ||
	       (type == TYPE_LITERARY && is_barred_work(lexicon, name, strlen(name)));
}

static TextSpan span_of(const Word *word)
{
	return (TextSpan){ word->text, word->text + word->size };
}

/* Adds a mention for each type that a name has once it is resolved. */
static void add_mention(const MentionFinder *finder, TextSpan name, TypeSet types, TextSpan span)
{
	ResolvedName main = name_resolve(finder->lexicon, name.start, name.end - name.start, types);

	for (WordType type = 0; !main.is_stop_word && main.types >> type; type++) {
		Mention mention = { main.name, main.size, type, main.listed & TYPE_BIT(type),
				    span };

		if (main.types & TYPE_BIT(type))
			g_array_append_val(finder->found, mention);
	}
}

/*
 * Adds the listed words that are not people, places or organisations. A word that is listed as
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

		TypeSet types =
			lexicon_find(finder->lexicon, word->text, word->size).types & ~NAME_TYPES;

		while (next < works->len && work[next].cited.end <= word->text)
			next++;
		if (next < works->len && work[next].cited.start <= word->text + strlen("《"))
			types &= ~TYPE_BIT(TYPE_LITERARY);
		if (types)
			add_mention(finder, span_of(word), types, span_of(word));
	}
}

static void add_work(const MentionFinder *finder, Citation work)
{
	TextSpan title = work.title;

	if (!is_barred_work(finder->lexicon, title.start, title.end - title.start))
		add_mention(finder, title, TYPE_BIT(TYPE_LITERARY), work.cited);
}

static void add_names(const MentionFinder *finder, const ArticleNames *names, TextField field)
{
	EACH(WrittenName, name, names->list)
		if (name->field == field && name_is_counted(finder->lexicon, name->meaning) &&
		    !article_words_is_boilerplate(finder->segmented, name->span.start))
			add_mention(finder, name->meaning, TYPE_BIT(name->type), name->span);
}

/* Adds the cited works, except periodicals, which are tagged as organisations: 《华尔街日报》. */
static void add_works(const MentionFinder *finder, const GArray *works, const ArticleNames *names,
		      TextField field)
{
	g_autoptr(GHashTable) org_ends = g_hash_table_new(NULL, NULL);

	EACH(WrittenName, name, names->list)
		if (works->len && name->field == field && name->type == ENTITY_ORG)
			g_hash_table_insert(org_ends, (char *)name->span.start,
					    (char *)name->span.end);
	EACH(Citation, work, works)
		if (g_hash_table_lookup(org_ends, work->cited.start) != work->cited.end)
			add_work(finder, *work);
}

void mentions_find(const Analyzer *analyzer, const Record *article, const ArticleNames *names,
		   TextField field, ArticleWords *segmented, GArray *found)
{
	TextField other = field == FIELD_TITLE ? FIELD_CONTENT : FIELD_TITLE;
	MentionFinder finder = { analyzer->lexicon, segmented, found };

	article_words_read(segmented, analyzer, article, field);
	add_names(&finder, names, field);

	g_autoptr(GArray) works = cited_titles_find(
		segmented, record_text_or_empty(article, text_field_names[other]));

	article_words_join_terms(segmented, analyzer->lexicon);
	add_listed(&finder, works);
	add_works(&finder, works, names, field);
}
