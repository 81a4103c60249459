/* Buffers articles, looks their terms up in the wiki in batches, and writes their notes. */
#include "gaoku/pedia/wiki_notes.h"
#include "gaoku/article/article_words.h"
#include "gaoku/core/pinyin.h"
#include "gaoku/nlp/annotator.h"
#include "gaoku/store/articles.h"

enum { MAX_PENDING_BYTES = 4 << 20 };

typedef struct {
	Record *article;
	/*
	 * The article with its named entities, which is a copy if the entities had to be found
	 * first. It is NULL if the article has no text.
	 */
	Record *tagged;
	GArray *terms; /* The WikiTerms from the article that are to be looked up in the wiki. */
} PendingArticle;

struct WikiNotes {
	const Analyzer *analyzer;
	const Glossary *glossary;
	Wiki *wiki;
	RecordFn callback;
	void *data;
	Annotator *annotator;
	GArray *pending;
	size_t bytes, skipped;
	ArticleWords segmented;
};

static void pending_clear(void *data)
{
	PendingArticle *pending = data;

	record_unref(pending->article);
	record_unref(pending->tagged);
	g_clear_pointer(&pending->terms, g_array_unref);
}

/* The annotator's callback has nothing to do, because the copies are changed in place. */
static bool do_nothing(G_GNUC_UNUSED Record *copy, G_GNUC_UNUSED void *data,
		       G_GNUC_UNUSED GError **error)
{
	return true;
}

WikiNotes *wiki_notes_new(const Analyzer *analyzer, const Glossary *glossary, Wiki *wiki,
			  RecordFn callback, void *data)
{
	WikiNotes *notes = g_new(WikiNotes, 1);

	*notes = (WikiNotes){
		analyzer,
		glossary,
		wiki,
		callback,
		data,
		.annotator = annotator_new(analyzer, ANNOTATE_ENTITIES, 0, do_nothing, NULL),
		.pending = g_array_new(false, false, sizeof(PendingArticle)),
	};
	g_array_set_clear_func(notes->pending, pending_clear);
	return notes;
}

void wiki_notes_free(WikiNotes *notes)
{
	annotator_free(notes->annotator);
	g_array_unref(notes->pending);
	article_words_clear(&notes->segmented);
	g_free(notes);
}

size_t wiki_notes_skipped(const WikiNotes *notes)
{
	return notes->skipped;
}

bool wiki_notes_add(Record *article, void *data, GError **error)
{
	WikiNotes *notes = data;
	bool has_text = article_has_text(article);

	if (!article_check_text(article, error))
		return false;

	bool untagged = has_text && !entities_fit_text(article);
	PendingArticle pending = { .article = record_ref(article) };

	if (has_text)
		pending.tagged = untagged ? record_copy(article) : record_ref(article);
	g_array_append_val(notes->pending, pending);
	notes->bytes += record_size(article) + 1024;
	if (untagged && !annotator_add(pending.tagged, notes->annotator, error))
		return false;
	return notes->bytes < MAX_PENDING_BYTES || wiki_notes_flush(notes, error);
}

static void entry_free(void *data)
{
	GlossaryEntry *entry = data;

	g_free((char *)entry->members);
	g_free((char *)entry->respelled);
	g_free(entry);
}

/*
 * Looks up the terms of all buffered articles. Returns a table from each word that the wiki
 * answered to its GlossaryEntry, whose `members` is NULL for a miss.
 */
static GHashTable *look_up(WikiNotes *notes, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) words = g_ptr_array_new();

	EACH(PendingArticle, pending, notes->pending) {
		pending->terms =
			pending->tagged ? wiki_terms(notes->analyzer, pending->tagged) : NULL;
		for (size_t j = 0; pending->terms && j < pending->terms->len; j++) {
			char *term = g_array_index(pending->terms, WikiTerm, j).title;

			if (g_hash_table_add(seen, term) && !glossary_get(notes->glossary, term))
				g_ptr_array_add(words, term);
		}
	}

	g_autoptr(GPtrArray) pages =
		wiki_look_up(notes->wiki, (const char **)words->pdata, words->len, error);

	if (!pages)
		return NULL;

	GHashTable *answers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, entry_free);

	for (size_t i = 0; i < pages->len; i++) {
		const Record *page = pages->pdata[i];
		bool hit = record_text(page, "abstract");
		GlossaryEntry entry = { words->pdata[i], hit ? glossary_members(page) : NULL,
					.respelled = hit ? pinyin_respell(words->pdata[i]) : NULL };

		if (page)
			g_hash_table_insert(answers, words->pdata[i],
					    g_memdup2(&entry, sizeof(entry)));
	}
	return answers;
}

/*
 * Adds an entry to a table that maps each folded spelling to its first entry, and each prefix of a
 * spelling to NULL.
 */
static void add_candidate(GHashTable *candidates, const char *spelling, const GlossaryEntry *entry)
{
	g_autofree char *key = text_fold(spelling);

	if (g_hash_table_lookup(candidates, key))
		return;
	g_hash_table_insert(candidates, g_strdup(key), (void *)entry);
	for (char *end = key + strlen(key); (end = g_utf8_find_prev_char(key, end)) && end > key;) {
		*end = '\0';
		if (!g_hash_table_contains(candidates, key))
			g_hash_table_insert(candidates, g_strdup(key), NULL);
	}
}

/*
 * Finds known terms among an article's words, as glossary_find() does. It uses a hash table, since
 * building a trie for each article would cost too much.
 */
static GArray *find_candidates(GHashTable *candidates, const Words *words)
{
	GArray *matches = g_array_new(false, false, sizeof(TermMatch));
	g_autoptr(GString) key = g_string_new(NULL);

	for (size_t first = 0, next; first < words->count; first = next) {
		const char *from = words->at[first].text;
		TermMatch match = { .start = words->at[first].start };

		next = first + 1;
		g_string_truncate(key, 0);
		for (size_t i = first; i < words->count; i++) {
			const char *to = words->at[i].text + words->at[i].size;
			void *entry;

			text_append_folded(key, from, to - from);
			if (!g_hash_table_lookup_extended(candidates, key->str, NULL, &entry))
				break;
			if (entry) {
				match = (TermMatch){ entry,
						     match.start,
						     words->at[i].end,
						     { words->at[first].text, to } };
				next = i + 1;
			}
			from = to;
		}
		if (match.entry)
			g_array_append_val(matches, match);
	}
	return matches;
}

/*
 * Attaches encyclopedia notes to an article. Returns false, keeping the old notes, if the wiki gave
 * no answer for one of the terms.
 */
static bool annotate(WikiNotes *notes, const PendingArticle *pending, GHashTable *answers)
{
	g_autoptr(GHashTable) candidates = string_map_new(NULL);

	EACH(WikiTerm, term, pending->terms) {
		const GlossaryEntry *entry = glossary_get(notes->glossary, term->spelling)
			?: glossary_get(notes->glossary, term->title) ?: g_hash_table_lookup(answers, term->title);

		if (!entry)
			return false;
		if (entry->members)
			add_candidate(candidates, term->spelling, entry);
	}
	article_words_read(&notes->segmented, notes->analyzer, pending->tagged, FIELD_CONTENT);

	g_autoptr(GArray) listed = glossary_find(notes->glossary, &notes->segmented.words);

	EACH(TermMatch, match, listed) {
		g_autofree char *spelling =
			g_strndup(match->text.start, match->text.end - match->text.start);

		add_candidate(candidates, spelling, match->entry);
	}

	g_autoptr(GArray) found = find_candidates(candidates, &notes->segmented.words);

	glossary_write_notes(found, notes->analyzer->lexicon, pending->article);
	return true;
}

bool wiki_notes_flush(WikiNotes *notes, GError **error)
{
	if (!annotator_flush(notes->annotator, error))
		return false;

	g_autoptr(GHashTable) answers = look_up(notes, error);

	if (!answers)
		return false;
	EACH(const PendingArticle, pending, notes->pending) {
		notes->skipped += pending->tagged && !annotate(notes, pending, answers);
		if (!notes->callback(pending->article, notes->data, error))
			return false;
	}
	g_array_set_size(notes->pending, 0);
	notes->bytes = 0;
	return true;
}
